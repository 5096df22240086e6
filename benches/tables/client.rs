//! Servers as child processes, and the clients that load them.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async_with_config};
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Message, Utf8Bytes};

/// The same for the relay and for every client, and the size that the server uses.
pub const READ_BUFFER: usize = 1 << 10;
/// A `classic` army with its marshal in the front corner.
pub const ROWS: &str = "1233444555/5666677778/8888999999/99SBBBBBBF";

/// The server of some build of the program, on a free port.
pub fn web(engine: &Path, data: &Path) -> Command {
    let mut command = Command::new(engine);
    command.args(["web", "--port", "0", "--data"]).arg(data);
    command
}

pub struct Server {
    pub child: Child,
    pub address: String,
}

impl Server {
    pub fn stratego(data: &Path) -> Self {
        Self::start(&mut web(Path::new(env!("CARGO_BIN_EXE_stratego")), data))
    }

    /// The command's first line is its address.
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let address = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Client(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Client {
    pub async fn new(address: &str) -> Self {
        let url = format!("{}socket", address.replacen("http", "ws", 1));
        let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER);
        Self(connect_async_with_config(url, Some(config), true).await.unwrap().0)
    }

    pub async fn send(&mut self, lines: &str) {
        self.0.send(Message::text(lines)).await.unwrap();
    }

    pub async fn line(&mut self) -> Utf8Bytes {
        loop {
            let message = self.0.next().await.unwrap().unwrap();
            if !message.is_ping() {
                return message.into_text().unwrap();
            }
        }
    }

    /// Reads a reply, which must be no error, and returns its first line.
    pub async fn reply(&mut self) -> Utf8Bytes {
        let first = self.line().await;
        assert!(!first.starts_with("error "), "{first}");
        if first != "ok" {
            while self.line().await != "ok" {}
        }
        first
    }

    /// The data lines of a command's reply.
    pub async fn ask(&mut self, command: &str) -> Vec<Utf8Bytes> {
        self.send(command).await;
        let mut lines = Vec::new();
        loop {
            let line = self.line().await;
            assert!(!line.starts_with("error "), "{command}: {line}");
            if line == "ok" {
                return lines;
            }
            lines.push(line);
        }
    }
}

pub fn field(lines: &[Utf8Bytes], name: &str) -> String {
    lines.iter().find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')).unwrap().to_owned()
}

/// Two players who take turns for as long as they are asked to.
pub struct Pair {
    players: [Client; 2],
    plies: usize,
    is_relayed: bool,
}

impl Pair {
    /// A game of `classic` with a clock, in which blue has a `wait` pending.
    pub async fn at_table(address: &str) -> Self {
        let mut red = Client::new(address).await;
        let invitation = field(&red.ask("table open red classic").await, "invite");
        red.ask("clock 3600000 inc 1000").await;
        let mut blue = Client::new(&invitation).await;
        blue.ask(&format!("table join {invitation}")).await;
        red.ask(&format!("setup red {ROWS}")).await;
        blue.ask(&format!("setup blue {ROWS}")).await;
        red.ask("wait 0").await;
        blue.ask("wait 0").await;
        blue.send("wait").await;
        Self { players: [red, blue], plies: 0, is_relayed: false }
    }

    pub async fn at_relay(address: &str, number: usize) -> Self {
        let address = format!("{address}{number}/");
        Self { players: [Client::new(&address).await, Client::new(&address).await], plies: 0, is_relayed: true }
    }

    /// Makes a move, and returns once the other player has been told of it.
    pub async fn play(&mut self) {
        // Each marshal steps out, and then walks round a square of four.
        const OPENING: [&str; 2] = ["a4a5", "j7j6"];
        const ROUND: [&str; 8] = ["a5b5", "j6i6", "b5b6", "i6i5", "b6a6", "i5j5", "a6a5", "j5j6"];
        let played = OPENING.get(self.plies).unwrap_or_else(|| &ROUND[(self.plies - OPENING.len()) % ROUND.len()]);
        self.plies += 1;
        let [mover, other] = &mut self.players;
        mover.send(&format!("move {played}\nwait")).await;
        if self.is_relayed {
            assert!(other.line().await.starts_with("move "));
        } else {
            assert!(other.reply().await.starts_with("ply "));
            assert!(mover.reply().await.starts_with("moved "));
        }
        self.players.swap(0, 1);
    }

    /// Has the player to move wait too.
    pub async fn rest(&mut self) {
        self.players[0].send("wait").await;
    }
}

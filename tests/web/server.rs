//! A server for one test, and clients of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use tungstenite::{Message, WebSocket};

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);
pub const START: &str = "newgame barrage\nsetup red auto\nsetup blue auto";

pub struct Server {
    child: Child,
    /// `127.0.0.1:PORT`
    pub host: String,
    pub token: String,
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(arguments: &[&str]) -> Self {
        let mut command = crate::common::engine();
        command.args(["web", "--port", "0"]).args(arguments).current_dir(std::env::temp_dir());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut address = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let (host, token) =
            address.strip_prefix("http://").unwrap().strip_suffix("/\n").unwrap().split_once('/').unwrap();
        Self { child, host: host.to_owned(), token: token.to_owned() }
    }

    pub fn port(&self) -> &str {
        self.host.strip_prefix("127.0.0.1:").unwrap()
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(&self.host).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The whole response to these bytes.
    pub fn exchange(&self, request: impl AsRef<[u8]>) -> String {
        let (mut stream, mut response) = (self.connect(), String::new());
        stream.write_all(request.as_ref()).unwrap();
        stream.read_to_string(&mut response).unwrap();
        response
    }

    /// `path` follows the token.
    pub fn get(&self, path: &str) -> String {
        self.exchange(format!("GET /{}{path} HTTP/1.1\r\nHost: {}\r\n\r\n", self.token, self.host))
    }

    pub fn socket(&self, query: &str) -> Client {
        let address = format!("ws://{}/{}/socket{query}", self.host, self.token);
        Client(tungstenite::client(address, self.connect()).unwrap().0)
    }

    /// Opens `new` or resumes an id, and returns the session's id too.
    pub fn session(&self, which: &str) -> (Client, String) {
        let mut client = self.socket(&format!("?session={which}"));
        let id = client.line().strip_prefix("session ").unwrap().to_owned();
        (client, id)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub struct Client(pub WebSocket<TcpStream>);

impl Client {
    pub fn send(&mut self, text: &str) {
        self.0.send(Message::text(text)).unwrap();
    }

    /// The next line, or else the code and reason with which the server closed the socket.
    pub fn next(&mut self) -> Result<String, (u16, String)> {
        loop {
            match self.0.read().unwrap() {
                Message::Text(line) => return Ok(line.to_string()),
                Message::Close(Some(frame)) => return Err((frame.code.into(), frame.reason.to_string())),
                Message::Pong(_) => {}
                other => panic!("unexpected {other:?}"),
            }
        }
    }

    pub fn line(&mut self) -> String {
        self.next().unwrap()
    }

    /// Sends lines, and returns the reply to the last.
    pub fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        lines.lines().map(|_| self.reply()).reduce(|_, later| later).unwrap()
    }

    pub fn reply(&mut self) -> String {
        let mut lines = vec![self.line()];
        while lines.last().is_some_and(|line| line != "ok" && !line.starts_with("error ")) {
            lines.push(self.line());
        }
        lines.join("\n")
    }

    /// Skips lines until the socket closes.
    pub fn farewell(&mut self) -> (u16, String) {
        std::iter::repeat_with(|| self.next()).find_map(Result::err).unwrap()
    }

    /// Closes the socket, and waits until the server has let go of it.
    pub fn close(mut self) {
        self.0.close(None).unwrap();
        while self.0.read().is_ok() {}
    }

    /// Sends a line over and over without reading, until the server stops taking more.
    pub fn flood(&mut self, line: &str) {
        let message = format!("{line}\n").repeat(10_000);
        self.0.get_ref().set_write_timeout(Some(Duration::from_secs(1))).unwrap();
        let sent = (0..10_000).take_while(|_| self.0.send(Message::text(&message)).is_ok()).count();
        assert!(sent * message.len() < 40 << 20, "the server holds no client back");
    }
}

pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[track_caller]
pub fn assert_response(response: &str, status: u16, text: &str) {
    assert!(response.starts_with(&format!("HTTP/1.1 {status} ")) && response.contains(text), "{response}");
}

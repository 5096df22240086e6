//! A server for one test, and clients of it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tempfile::TempDir;
use tungstenite::{Message, WebSocket};

use crate::common::engine;

/// Only a test that fails waits this long.
pub const PATIENCE: Duration = Duration::from_secs(120);
pub const MANUAL_CLOCK: &[&str] = &["--manual-clock"];
pub const START: &str = "newgame barrage\nsetup red auto\nsetup blue auto";

pub struct Server {
    pub child: Child,
    stdout: BufReader<ChildStdout>,
    /// What it printed.
    pub address: String,
    /// `127.0.0.1:PORT`
    pub host: String,
    pub token: String,
    /// Its `HOME`, which holds its default data folder.
    pub home: Arc<TempDir>,
}

/// The program with a home of its own, so that no test can touch the user's data folder.
pub fn at_home(home: &Path, mut command: Command) -> Command {
    command.env("HOME", home).env("XDG_DATA_HOME", home).current_dir(home);
    command
}

pub fn new_home() -> Arc<TempDir> {
    Arc::new(tempfile::tempdir().unwrap())
}

/// `stratego web` on a free port, with its data in `data` under its home.
pub fn web(arguments: &[&str]) -> Command {
    let mut command = engine();
    command.args(["web", "--port", "0", "--data", "data"]).args(arguments);
    command
}

/// Runs a command that ends by itself.
pub fn outcome(home: &TempDir, command: Command) -> (Option<i32>, String, String) {
    let output = at_home(home.path(), command).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code(), stdout, stderr)
}

impl Server {
    pub fn start() -> Self {
        Self::with(&[])
    }

    pub fn with(arguments: &[&str]) -> Self {
        Self::run(new_home(), web(arguments))
    }

    /// A server under these flags of the shell's `ulimit`.
    #[cfg(unix)]
    pub fn limited(home: Arc<TempDir>, limit: &str) -> Self {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh", crate::common::ENGINE]);
        shell.args(web(&[]).get_args());
        Self::run(home, shell)
    }

    pub fn run(home: Arc<TempDir>, command: Command) -> Self {
        let has_url = command.get_args().any(|argument| argument == "--url");
        let mut command = at_home(home.path(), command);
        if has_url {
            command.stderr(Stdio::piped());
        }
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut stdout = BufReader::new(child.stdout.take().unwrap());
        let address = first_line(&mut stdout);
        let direct = if has_url { first_line(child.stderr.take().unwrap()) } else { address.clone() };
        let host = direct.split_once("http://").unwrap().1.split('/').next().unwrap().to_owned();
        Self { child, stdout, host, token: secret_of(&address).to_owned(), address, home }
    }

    /// Moves on the clock of a server that was started with [`MANUAL_CLOCK`].
    pub fn advance(&mut self, milliseconds: u32) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{milliseconds}").unwrap();
        assert_eq!(first_line(&mut self.stdout), "ok");
    }

    /// Ends it as `kill -9` does, and returns what it wrote to a stderr that was piped.
    pub fn kill(&mut self) -> String {
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.child.stderr.take().map(|stderr| std::io::read_to_string(stderr).unwrap()).unwrap_or_default()
    }

    /// Stops it by a signal, as an operator does, and returns its exit status.
    #[cfg(unix)]
    pub fn stop(&mut self, signal: rustix::process::Signal) -> Option<i32> {
        rustix::process::kill_process(rustix::process::Pid::from_child(&self.child), signal).unwrap();
        self.child.wait().unwrap().code()
    }

    /// Kills it, and starts another on its data.
    pub fn restart(&mut self, arguments: &[&str]) {
        self.kill();
        *self = Self::run(Arc::clone(&self.home), web(arguments));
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
        self.socket_by(&self.address, query)
    }

    /// A socket by a link's secret, whatever port the link names.
    pub fn socket_by(&self, link: &str, query: &str) -> Client {
        let address = format!("ws://{}/{}/socket{query}", self.host, secret_of(link));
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
        self.kill();
    }
}

fn first_line(output: impl Read) -> String {
    BufReader::new(output).lines().next().expect("the server did not start").unwrap()
}

pub fn secret_of(link: &str) -> &str {
    link.trim_end_matches('/').rsplit('/').next().unwrap()
}

/// Anything that speaks the protocol in text.
pub trait Talk {
    fn send(&mut self, text: &str);
    fn line(&mut self) -> String;

    /// Sends lines, and returns the reply to the last.
    fn ask(&mut self, lines: &str) -> String {
        self.send(lines);
        lines.lines().map(|_| self.reply()).reduce(|_, later| later).unwrap()
    }

    fn reply(&mut self) -> String {
        let is_last = |line: &str| line == "ok" || line.starts_with("error ") || line.starts_with("{\"ok\":");
        let mut lines = vec![self.line()];
        while lines.last().is_some_and(|line| !is_last(line)) {
            lines.push(self.line());
        }
        lines.join("\n")
    }

    /// The reply to a command that must succeed.
    #[track_caller]
    fn ok(&mut self, line: &str) -> String {
        let reply = self.ask(line);
        assert!(reply.ends_with("ok"), "{line}: {reply}");
        reply
    }

    #[track_caller]
    fn refused(&mut self, line: &str, code: &str) {
        let reply = self.ask(line);
        assert!(reply.starts_with(&format!("error {code} ")), "{line}: {reply}");
    }

    /// Waits until the news has this line, and returns that reply.
    fn wait_for(&mut self, line: &str) -> String {
        std::iter::repeat_with(|| self.ok("wait")).find(|news| news.lines().any(|told| told == line)).unwrap()
    }
}

/// What follows `name` in a reply's line that begins with it.
#[track_caller]
pub fn field(reply: &str, name: &str) -> String {
    let value = reply.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(' '));
    value.unwrap_or_else(|| panic!("there is no {name} in {reply}")).to_owned()
}

pub struct Client(pub WebSocket<TcpStream>);

impl Talk for Client {
    fn send(&mut self, text: &str) {
        self.0.send(Message::text(text)).unwrap();
    }

    fn line(&mut self) -> String {
        self.next().unwrap()
    }
}

impl Client {
    /// The next line, or else the code and reason with which the server closed the socket.
    pub fn next(&mut self) -> Result<String, (u16, String)> {
        loop {
            match self.0.read().unwrap() {
                Message::Text(line) => return Ok(line.to_string()),
                Message::Close(Some(frame)) => return Err((frame.code.into(), frame.reason.to_string())),
                Message::Ping(_) | Message::Pong(_) => {}
                other => panic!("unexpected {other:?}"),
            }
        }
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

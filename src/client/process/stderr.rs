//! A child's last words.

use std::io::{self, Read};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::READ_SIZE;
use crate::client::Exit;
use crate::notation::Quoted;

/// How many bytes of the end of a bot's stderr are kept.
const TAIL: usize = 200;
/// How long the end of a bot's stderr may take to come once the bot is dead.
const TIME_FOR_STDERR: Duration = Duration::from_secs(1);

/// The last line of a stream that is not blank, once the stream has ended.
#[derive(Debug)]
pub(super) struct LastLine(Receiver<Option<String>>);

impl LastLine {
    /// Reads the stream on a thread of its own, in bounded memory.
    pub(super) fn of(stream: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, receiver) = mpsc::channel();
        thread::Builder::new().spawn(move || sender.send(last_line(stream)))?;
        Ok(Self(receiver))
    }

    /// How its process ended, with the status if it left by itself. Nothing of the process may still be running.
    pub(super) fn exit(&self, status: Option<ExitStatus>) -> Exit {
        let mut exit = Exit::of_process(status);
        if let Ok(Some(line)) = self.0.recv_timeout(TIME_FOR_STDERR) {
            exit.description += &format!("; last on stderr: {}", Quoted(&line));
        }
        exit
    }
}

fn last_line(mut stream: impl Read) -> Option<String> {
    let (mut chunk, mut tail) = (vec![0; READ_SIZE], Vec::new());
    loop {
        match stream.read(&mut chunk) {
            Ok(count @ 1..) => tail.extend_from_slice(&chunk[count.saturating_sub(TAIL)..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => break,
        }
        tail.drain(..tail.len().saturating_sub(TAIL));
    }
    String::from_utf8_lossy(&tail).trim().lines().next_back().map(str::to_owned)
}

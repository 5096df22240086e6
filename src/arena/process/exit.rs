//! How a child ended, and its last words.

use std::fmt;
use std::io::{self, Read};
use std::process::ExitStatus;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::READ_SIZE;
use crate::notation::Quoted;

/// How many bytes of the end of a bot's stderr are kept.
const TAIL: usize = 200;
/// How long the end of a bot's stderr may take to come once the bot is dead.
const TIME_FOR_STDERR: Duration = Duration::from_secs(1);

/// How a process ended.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Exit {
    status: Status,
    last_on_stderr: Option<String>,
}

#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
enum Status {
    /// It left by itself, with this raw status from the system.
    Left(i32),
    /// It had to be killed.
    Running,
    /// Its keeper was killed.
    #[default]
    Unknown,
}

impl Exit {
    /// `status` is the raw one of a process that left by itself. Nothing of the process may still be running.
    pub(super) fn new(status: Option<i32>, stderr: &LastLine) -> Self {
        let last_on_stderr = stderr.0.recv_timeout(TIME_FOR_STDERR).ok().flatten();
        Self { status: status.map_or(Status::Running, Status::Left), last_on_stderr }
    }

    /// Whether it left by itself, with status 0.
    pub(crate) fn is_success(&self) -> bool {
        self.status == Status::Left(0)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.status {
            Status::Left(raw) => from_raw(raw).fmt(f)?,
            Status::Running => f.write_str("it was still running")?,
            Status::Unknown => f.write_str("its exit status is not known")?,
        }
        match &self.last_on_stderr {
            Some(line) => write!(f, "; last on stderr: {}", Quoted(line)),
            None => Ok(()),
        }
    }
}

fn from_raw(status: i32) -> ExitStatus {
    #[cfg(unix)]
    return std::os::unix::process::ExitStatusExt::from_raw(status);
    #[cfg(windows)]
    return std::os::windows::process::ExitStatusExt::from_raw(status.cast_unsigned());
}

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

//! A child process as a source of lines, with a deadline on every wait and a bound on memory.

mod exit;
#[cfg(unix)]
pub(crate) mod keeper;
mod patience;
mod program;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::{Duration, Instant};

pub(crate) use exit::Exit;
pub(crate) use program::{Program, own_executable};
#[cfg(unix)]
use unix::Child;
#[cfg(windows)]
use windows::Child;

use super::bot::Silence;
use super::{Error, Monitor};

/// What a bot's line holds beyond this many bytes is dropped.
const LONGEST_LINE: usize = 64 * 1024;
/// The bytes that one read asks for, which is what a pipe holds.
const READ_SIZE: usize = 64 * 1024;

/// The time that a process has to leave by itself once it is dismissed.
const TIME_TO_LEAVE: Duration = Duration::from_millis(500);

/// Dropping it ends the process, and all that it started.
#[derive(Debug)]
pub(crate) struct Process {
    child: Child,
    /// What has been read, of which the first `taken` bytes are used up.
    unread: Vec<u8>,
    taken: usize,
    last_read: Instant,
    leave_by: Option<Instant>,
}

impl Process {
    pub(crate) fn start(program: &Program, monitor: &Monitor) -> Result<Self, Error> {
        let child = Child::start(program, monitor)?;
        Ok(Self { child, unread: Vec::new(), taken: 0, last_read: Instant::now(), leave_by: None })
    }

    /// Sends one or more lines. A process that has gone shows at the next read, after what it wrote first.
    pub(crate) fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Silence> {
        log::trace!("to {}: {lines:?}", self.child.id());
        self.child.queue(format!("{lines}\n").as_bytes());
        self.child.flush(deadline)
    }

    /// Sends any amount without waiting. What does not fit in the pipe follows while lines are read.
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.child.queue(bytes);
    }

    /// Ends the input after all that has been fed.
    pub(crate) fn close_input(&mut self) {
        self.child.close_input();
    }

    /// The next line, without a byte-order mark or its ending, and cut if it is very long.
    pub(crate) fn line(&mut self, deadline: Instant) -> Result<String, Silence> {
        let line = self.exact_line(LONGEST_LINE, deadline)?;
        Ok(line.trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned())
    }

    /// The first `longest` bytes of the next line, which ends at a line feed.
    pub(crate) fn exact_line(&mut self, longest: usize, deadline: Instant) -> Result<String, Silence> {
        let mut line = Vec::new();
        loop {
            let unread = &self.unread[self.taken..];
            let end = memchr::memchr(b'\n', unread);
            let length = end.unwrap_or(unread.len());
            let kept = length.min(longest - line.len());
            line.extend_from_slice(&unread[..kept]);
            if end.is_some() {
                self.taken += length + 1;
                break;
            }
            match self.refill(deadline) {
                Err(Silence::Gone) if !line.is_empty() => break,
                result => result?,
            }
        }
        let line = String::from_utf8_lossy(&line).into_owned();
        log::trace!("from {}: {line:?}", self.child.id());
        Ok(line)
    }

    fn refill(&mut self, deadline: Instant) -> Result<(), Silence> {
        self.unread.clear();
        self.taken = 0;
        // One read may come after the deadline, since it can be the host that was slow. A flood gets no second.
        if self.last_read > deadline && self.last_read > self.child.patience.extended(deadline) {
            return Err(Silence::Late);
        }
        self.last_read = Instant::now();
        self.child.read(&mut self.unread, deadline)
    }

    /// Sends the last lines and ends the input. The process then has a moment to tidy up before a drop ends it.
    pub(crate) fn dismiss(&mut self, lines: &str) {
        let deadline = Instant::now() + TIME_TO_LEAVE;
        self.leave_by = self.send(lines, deadline).is_ok().then_some(deadline);
        self.close_input();
    }

    /// Gives a process that has closed its output until the deadline to exit, and then ends it.
    pub(crate) fn end(&mut self, deadline: Instant) -> Exit {
        self.child.end(Some(deadline))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.end(self.leave_by);
    }
}

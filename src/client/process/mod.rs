//! A child process as a source of lines, with a deadline on every wait and a bound on memory.

#[cfg(unix)]
pub(crate) mod keeper;
mod patience;
mod program;
mod stderr;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::time::Instant;

pub(crate) use program::{Program, own_executable};
#[cfg(unix)]
use unix::Child;
#[cfg(windows)]
use windows::Child;

use super::transport::TIME_TO_LEAVE;
use super::{Error, Exit, Monitor, Silence, Transport};

/// What a bot's line holds beyond this many bytes is dropped.
const LONGEST_LINE: usize = 64 * 1024;
/// The bytes that one read asks for, which is what a pipe holds.
const READ_SIZE: usize = 64 * 1024;

/// Dropping it ends the process, and all that it started.
#[derive(Debug)]
pub(crate) struct Process {
    child: Child,
    /// What has been read, of which the first `taken` bytes are used up.
    unread: Vec<u8>,
    taken: usize,
    last_read: Instant,
    leave_by: Option<Instant>,
    /// The most that is kept of a line, if lines are to be exactly as they were written.
    exact_up_to: Option<usize>,
}

impl Process {
    pub(crate) fn start(program: &Program, monitor: &Monitor) -> Result<Self, Error> {
        let child = Child::start(program, monitor)?;
        Ok(Self { child, unread: Vec::new(), taken: 0, last_read: Instant::now(), leave_by: None, exact_up_to: None })
    }

    /// Its lines then keep any byte-order mark or carriage return, and are cut only after `longest` bytes.
    pub(crate) const fn read_exactly(&mut self, longest: usize) {
        self.exact_up_to = Some(longest);
    }

    /// The first `longest` bytes of the next line, which ends at a line feed.
    fn exact_line(&mut self, longest: usize, deadline: Instant) -> Result<String, Silence> {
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
}

impl Transport for Process {
    /// It never waits. What does not fit in the pipe follows while lines are read.
    fn feed(&mut self, bytes: &[u8]) {
        self.child.queue(bytes);
    }

    fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Silence> {
        log::trace!("to {}: {lines:?}", self.child.id());
        self.feed(format!("{lines}\n").as_bytes());
        self.child.flush(deadline)
    }

    /// The process then has a moment to tidy up before a drop ends it.
    fn close_input(&mut self) {
        self.leave_by = Some(Instant::now() + TIME_TO_LEAVE);
        self.child.close_input();
    }

    fn line(&mut self, deadline: Instant) -> Result<String, Silence> {
        if let Some(longest) = self.exact_up_to {
            return self.exact_line(longest, deadline);
        }
        let line = self.exact_line(LONGEST_LINE, deadline)?;
        Ok(line.trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned())
    }

    fn end(&mut self, deadline: Instant) -> Exit {
        self.child.end(Some(deadline))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.end(self.leave_by);
    }
}

/// Sends a bot its last lines. One that does not take them is not waited for.
pub(super) fn dismiss(bot: &mut dyn Transport, lines: &str) {
    if bot.send(lines, Instant::now() + TIME_TO_LEAVE).is_ok() {
        bot.close_input();
    }
}

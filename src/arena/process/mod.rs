//! A child process as a source of lines, with a deadline on every wait and a bound on memory.

mod child;
pub(crate) mod keeper;

use std::time::{Duration, Instant};

pub(crate) use child::Stop;

use super::{Entrant, Error};

/// What a line holds beyond this many bytes is dropped.
const LONGEST_LINE: usize = 64 * 1024;

/// The time that a process has to leave by itself once it is dismissed.
const TIME_TO_LEAVE: Duration = Duration::from_millis(500);

/// Why a process could not be read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Silence {
    Gone,
    Late,
    /// The host itself was told to stop.
    Stopped,
}

/// Dropping it ends the process, and all that it started.
#[derive(Debug)]
pub(super) struct Process {
    child: child::Child,
    /// What has been read, of which the first `taken` bytes are used up.
    unread: Vec<u8>,
    taken: usize,
    last_read: Instant,
    leave_by: Option<Instant>,
}

impl Process {
    pub(super) fn start(entrant: &Entrant, stop: &Stop) -> Result<Self, Error> {
        let child = child::Child::start(entrant, stop)?;
        Ok(Self { child, unread: Vec::new(), taken: 0, last_read: Instant::now(), leave_by: None })
    }

    /// Sends one or more lines. A process that has gone shows at the next read, after what it wrote first.
    pub(super) fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Silence> {
        log::trace!("to {}: {lines:?}", self.child.id());
        self.send_bytes(format!("{lines}\n").as_bytes(), deadline)
    }

    pub(super) fn send_bytes(&mut self, bytes: &[u8], deadline: Instant) -> Result<(), Silence> {
        match self.child.write(bytes, deadline) {
            Err(Silence::Gone) => Ok(()),
            result => result,
        }
    }

    /// The next line, without its ending.
    pub(super) fn line(&mut self, deadline: Instant) -> Result<String, Silence> {
        let mut line = Vec::new();
        loop {
            let unread = &self.unread[self.taken..];
            let end = memchr::memchr(b'\n', unread);
            let length = end.unwrap_or(unread.len());
            line.extend_from_slice(&unread[..length.min(LONGEST_LINE - line.len())]);
            if end.is_some() {
                self.taken += length + 1;
                break;
            }
            match self.refill(deadline) {
                Err(Silence::Gone) if !line.is_empty() => break,
                result => result?,
            }
        }
        let line = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned();
        log::trace!("from {}: {line:?}", self.child.id());
        Ok(line)
    }

    fn refill(&mut self, deadline: Instant) -> Result<(), Silence> {
        self.unread.clear();
        self.taken = 0;
        // One read may come after the deadline, since it can be the host that was slow. A flood gets no second.
        if self.last_read > deadline {
            return Err(Silence::Late);
        }
        self.last_read = Instant::now();
        self.child.read(&mut self.unread, deadline)
    }

    /// Sends the last lines and ends the input. The process then has a moment to tidy up before a drop ends it.
    pub(super) fn dismiss(&mut self, lines: &str) {
        let deadline = Instant::now() + TIME_TO_LEAVE;
        self.leave_by = self.send(lines, deadline).ok().map(|()| deadline);
        self.close_input();
    }

    pub(super) fn close_input(&mut self) {
        self.child.close_input();
    }

    /// Gives a process that has closed its output until the deadline to exit, and then ends it.
    ///
    /// Returns what is known of its end: its status, and its last line on stderr.
    pub(super) fn epitaph(&mut self, deadline: Instant) -> String {
        self.child.end(Some(deadline))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.end(self.leave_by);
    }
}

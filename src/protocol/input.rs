//! Splitting input into lines in bounded memory, and looking ahead for `stop` during a search.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};

use super::grammar::{LineKind, classify};
use super::search::Ahead;
use crate::host;
use crate::refusal::{Code, Refusal};

pub(crate) const LONGEST_LINE: usize = 1 << 20;
/// Once this many commands or bytes wait for a search, no more is read until it ends.
const MOST_QUEUED_COMMANDS: usize = 10_000;
const MOST_QUEUED_BYTES: usize = 4 << 20;
const CHUNK: usize = 64 << 10;

/// Lines from a reader, which is read on the caller's thread except during a search.
pub(super) struct Input<R> {
    /// `None` while the helper has it.
    reader: Option<R>,
    helper: Option<Helper<R>>,
    end: Option<io::Result<()>>,
    buffer: Vec<u8>,
    /// `buffer[start..filled]` is unread, and its first `checked` bytes hold no line break.
    start: usize,
    filled: usize,
    checked: usize,
    /// The stream offset of `buffer[0]`.
    base: u64,
    /// The line in progress is too long, and its start has been dropped.
    overlong: bool,
    queue: Queue,
}

/// What is known of the unread lines. Places are stream offsets.
#[derive(Default)]
struct Queue {
    /// Where each waiting command ends.
    ends: VecDeque<u64>,
    /// The start of the first line that has not been looked at, and how far it has no line break.
    scanned: u64,
    checked: u64,
    last_stop: u64,
    has_quit: bool,
}

impl<R: Read + Send + 'static> Input<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            reader: Some(reader),
            helper: None,
            end: None,
            buffer: Vec::new(),
            start: 0,
            filled: 0,
            checked: 0,
            base: 0,
            overlong: false,
            queue: Queue::default(),
        }
    }

    /// The next line, if a whole one has been read. Otherwise [`wait`](Self::wait) for more.
    #[inline]
    pub(super) fn line(&mut self) -> Option<Result<&[u8], Refusal>> {
        let unread = &self.buffer[self.start..self.filled];
        let Some(found) = memchr::memchr(b'\n', &unread[self.checked..]) else {
            self.checked = unread.len();
            if is_too_long(unread) {
                (self.start, self.checked, self.overlong) = (self.filled, 0, true);
            }
            return None;
        };
        let line = &unread[..self.checked + found];
        (self.start, self.checked) = (self.start + line.len() + 1, 0);
        Some(if std::mem::take(&mut self.overlong) { Err(too_long()) } else { within_limit(line) })
    }

    /// Blocks until there is more input. Returns false at its end.
    pub(super) fn wait(&mut self) -> io::Result<bool> {
        if let Some(end) = self.end.take() {
            return end.map(|()| false);
        }
        self.make_room();
        if let Some(reader) = &mut self.reader {
            let read = reader.read(&mut self.buffer[self.filled..self.filled + CHUNK]);
            self.account(read);
        } else {
            match self.helper.as_ref().and_then(|helper| helper.returns.recv().ok()) {
                Some(returned) => self.take_back(returned),
                None => return Ok(false),
            }
        }
        Ok(true)
    }

    /// Says what waits, without blocking. Reading goes on in the background.
    pub(super) fn ahead(&mut self) -> Ahead {
        if let Some(returned) = self.helper.as_ref().and_then(|helper| helper.returns.try_recv().ok()) {
            self.make_room();
            self.take_back(returned);
        }
        let here = self.base + self.start as u64;
        self.scan(here);
        let full = self.queue.ends.len() >= MOST_QUEUED_COMMANDS || self.filled - self.start >= MOST_QUEUED_BYTES;
        if self.queue.last_stop > here || matches!(self.end, Some(Err(_))) {
            Ahead::Stop
        } else if full || self.queue.has_quit || self.end.is_some() || !self.lend() {
            Ahead::Closed
        } else {
            Ahead::Open
        }
    }

    /// Looks at the whole lines after `here` that have not been looked at yet.
    fn scan(&mut self, here: u64) {
        let queue = &mut self.queue;
        queue.ends.drain(..queue.ends.partition_point(|&end| end <= here));
        queue.scanned = queue.scanned.max(here);
        queue.checked = queue.checked.max(here);
        let index = |offset: u64| (offset - self.base) as usize;
        while !queue.has_quit {
            let Some(found) = memchr::memchr(b'\n', &self.buffer[index(queue.checked)..self.filled]) else {
                queue.checked = self.base + self.filled as u64;
                break;
            };
            let line = &self.buffer[index(queue.scanned)..index(queue.checked) + found];
            queue.scanned += line.len() as u64 + 1;
            queue.checked = queue.scanned;
            match classify(line) {
                LineKind::Blank => continue,
                LineKind::Stop => queue.last_stop = queue.scanned,
                LineKind::Quit => queue.has_quit = true,
                LineKind::Other => {}
            }
            queue.ends.push_back(queue.scanned);
        }
    }

    /// Has the helper make one read, unless it is making one. Returns false if there can be no helper.
    fn lend(&mut self) -> bool {
        if self.helper.is_none() {
            self.helper = Helper::spawn().inspect_err(|error| log::warn!("cannot watch for stop: {error}")).ok();
        }
        let Some(helper) = &self.helper else { return false };
        self.reader.take().is_none_or(|reader| helper.loans.send(reader).is_ok())
    }

    fn take_back(&mut self, (reader, chunk): Returned<R>) {
        self.reader = Some(reader);
        let read = chunk.map(|chunk| {
            self.buffer[self.filled..self.filled + chunk.len()].copy_from_slice(&chunk);
            chunk.len()
        });
        self.account(read);
    }

    fn account(&mut self, read: io::Result<usize>) {
        match read {
            Ok(0) => {
                // This ends a last line that has no line break, or adds a blank one.
                self.buffer[self.filled] = b'\n';
                self.filled += 1;
                self.end = Some(Ok(()));
            }
            Ok(count) => self.filled += count,
            Err(error) => self.end = Some(Err(error)),
        }
    }

    /// Drops what has been read, and makes room for a chunk.
    fn make_room(&mut self) {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.filled, 0);
            self.base += self.start as u64;
            (self.start, self.filled) = (0, self.filled - self.start);
        }
        if self.buffer.len() < self.filled + CHUNK {
            self.buffer.resize(self.filled + CHUNK, 0);
        }
    }
}

fn is_too_long(line: &[u8]) -> bool {
    line.len() > LONGEST_LINE && line.strip_suffix(b"\r").unwrap_or(line).len() > LONGEST_LINE
}

#[inline]
pub(super) fn within_limit(line: &[u8]) -> Result<&[u8], Refusal> {
    if is_too_long(line) { Err(too_long()) } else { Ok(line) }
}

fn too_long() -> Refusal {
    Code::LineTooLong.because("a line has at most 1 MiB; this one was skipped")
}

type Returned<R> = (R, io::Result<Vec<u8>>);

/// A thread that borrows the reader for one read at a time, since a search cannot block on it.
struct Helper<R> {
    loans: Sender<R>,
    returns: Receiver<Returned<R>>,
}

impl<R: Read + Send + 'static> Helper<R> {
    fn spawn() -> io::Result<Self> {
        let (loans, borrowed) = mpsc::channel::<R>();
        let (give_back, returns) = mpsc::channel();
        host::spawn("input", move || {
            let mut buffer = vec![0; CHUNK];
            for mut reader in borrowed {
                let chunk = reader.read(&mut buffer).map(|count| buffer[..count].to_vec());
                if give_back.send((reader, chunk)).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self { loans, returns })
    }
}

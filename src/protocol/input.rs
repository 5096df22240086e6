//! Filling a [`Queue`] from a reader, also while a search runs.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};

use super::queue::{Ahead, Queue};
use crate::host;

const CHUNK: usize = 64 << 10;

/// Lines from a reader, which is read on the caller's thread except during a search.
pub(super) struct Input<R> {
    pub(super) queue: Queue,
    /// `None` while the helper has it.
    source: Option<Source<R>>,
    helper: Option<Helper<R>>,
    end: Option<io::Result<()>>,
}

struct Source<R> {
    reader: R,
    chunk: Vec<u8>,
}

/// A source, and how its last read went.
type Filled<R> = (Source<R>, io::Result<usize>);

impl<R: Read> Source<R> {
    fn fill(mut self) -> Filled<R> {
        let read = self.reader.read(&mut self.chunk);
        (self, read)
    }
}

impl<R: Read + Send + 'static> Input<R> {
    pub(super) fn new(reader: R) -> Self {
        Self {
            queue: Queue::default(),
            source: Some(Source { reader, chunk: vec![0; CHUNK] }),
            helper: None,
            end: None,
        }
    }

    /// Blocks until there is more input. Returns false at its end.
    pub(super) fn wait(&mut self) -> io::Result<bool> {
        if let Some(end) = self.end.take() {
            return end.map(|()| false);
        }
        let from_helper = || self.helper.as_ref()?.returns.recv().ok();
        let Some(filled) = self.source.take().map(Source::fill).or_else(from_helper) else { return Ok(false) };
        self.take_in(filled);
        Ok(true)
    }

    /// Says what waits, without blocking. Reading goes on in the background.
    pub(super) fn ahead(&mut self) -> Ahead {
        if let Some(filled) = self.helper.as_ref().and_then(|helper| helper.returns.try_recv().ok()) {
            self.take_in(filled);
        }
        match self.queue.ahead() {
            Ahead::Open if !self.lend() => Ahead::Closed,
            ahead => ahead,
        }
    }

    /// Has the helper make one read, unless it is making one. Returns false if there can be no helper.
    fn lend(&mut self) -> bool {
        if self.helper.is_none() {
            self.helper = Helper::spawn().inspect_err(|error| log::warn!("cannot watch for stop: {error}")).ok();
        }
        let Some(helper) = &self.helper else { return false };
        self.source.take().is_none_or(|source| helper.loans.send(source).is_ok())
    }

    fn take_in(&mut self, (source, read): Filled<R>) {
        match read {
            Ok(0) => {
                self.queue.end();
                self.end = Some(Ok(()));
            }
            Ok(count) => self.queue.push(&source.chunk[..count]),
            Err(error) => {
                self.queue.stop();
                self.end = Some(Err(error));
            }
        }
        self.source = Some(source);
    }
}

/// A thread that borrows the reader for one read at a time, since a search cannot block on it.
struct Helper<R> {
    loans: Sender<Source<R>>,
    returns: Receiver<Filled<R>>,
}

impl<R: Read + Send + 'static> Helper<R> {
    fn spawn() -> io::Result<Self> {
        let (loans, borrowed) = mpsc::channel::<Source<R>>();
        let (give_back, returns) = mpsc::channel();
        host::spawn("input", move || drop(borrowed.iter().try_for_each(|source| give_back.send(source.fill()))))?;
        Ok(Self { loans, returns })
    }
}

//! Filling a [`Queue`] from a reader, also while commands are running.

use std::io::{self, Read};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::queue::{Queue, Signal};
use crate::host;

const CHUNK: usize = 64 << 10;

/// A reader, which is read on the caller's thread unless the caller has more to do than to wait for it.
pub(super) struct Input<R> {
    /// `None` while the helper has it.
    source: Option<Source<R>>,
    helper: Option<Helper<R>>,
    /// It is told once the lines before it are answered.
    failure: Option<io::Error>,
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
        Self { source: Some(Source { reader, chunk: vec![0; CHUNK] }), helper: None, failure: None }
    }

    /// Blocks until there is more input, or its end.
    pub(super) fn wait(&mut self, queue: &mut Queue) -> io::Result<()> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let from_helper = || self.helper.as_ref()?.returns.recv().ok();
        match self.source.take().map(Source::fill).or_else(from_helper) {
            Some(filled) => self.take_in(filled, queue),
            None => queue.end(),
        }
        Ok(())
    }

    /// Takes what comes within that time. Reading goes on in the background.
    pub(super) fn poll(&mut self, queue: &mut Queue, patience: Duration) {
        if self.failure.is_some() || queue.is_closed() {
            return host::sleep(patience);
        }
        let Some(helper) = self.lend() else {
            queue.signal_all(Signal::Closed);
            return host::sleep(patience);
        };
        if let Ok(filled) = helper.returns.recv_timeout(patience) {
            self.take_in(filled, queue);
        }
    }

    /// Has the helper make one read, unless it is making one. There may be no helper to be had.
    fn lend(&mut self) -> Option<&Helper<R>> {
        if self.helper.is_none() {
            self.helper = Helper::spawn().inspect_err(|error| log::warn!("cannot watch for stop: {error}")).ok();
        }
        let helper = self.helper.as_ref()?;
        self.source.take().is_none_or(|source| helper.loans.send(source).is_ok()).then_some(helper)
    }

    fn take_in(&mut self, (source, read): Filled<R>, queue: &mut Queue) {
        match read {
            Ok(0) => queue.end(),
            Ok(count) => queue.push(&source.chunk[..count]),
            Err(error) => {
                queue.stop();
                self.failure = Some(error);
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

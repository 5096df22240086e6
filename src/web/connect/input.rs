//! The commands that the client's own user has sent, and that have not yet had their turn.

use std::io::{self, BufRead, BufReader, Read};
use std::thread;

use tokio::sync::mpsc::{self, Receiver};
use tungstenite::Bytes;

use crate::protocol::{Ahead, LONGEST_LINE, LineKind, classify};
use crate::web::queue::Queue;

/// A line that is too long is cut to this, which is still too long, so the server says so.
const LONGEST_KEPT: u64 = LONGEST_LINE as u64 + 3;

pub(super) struct Input {
    /// Each item is one or more whole lines. It is `None` after the end of input.
    source: Option<Receiver<Bytes>>,
    queue: Queue,
}

impl Input {
    pub(super) fn new(source: Receiver<Bytes>) -> Self {
        Self { source: Some(source), queue: Queue::default() }
    }

    /// Reads on a thread of its own, which may still be blocked when the program ends.
    pub(super) fn from_reader(reader: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, source) = mpsc::channel(1);
        let mut reader = BufReader::with_capacity(64 << 10, reader);
        thread::Builder::new().name("input".to_owned()).spawn(move || {
            while let Ok(Some(lines)) = read_lines(&mut reader) {
                if sender.blocking_send(lines.into()).is_err() {
                    break;
                }
            }
        })?;
        Ok(Self::new(source))
    }

    pub(super) fn next_command(&mut self) -> Option<Bytes> {
        std::iter::from_fn(|| self.queue.pop()).find(|line| classify(line) != LineKind::Blank)
    }

    /// Takes in more lines. It never completes if none can come or the queue is full, and is safe to cancel.
    pub(super) async fn receive(&mut self) {
        let is_closed = self.queue.is_closed();
        let Some(source) = self.source.as_mut().filter(|_| !is_closed) else { return std::future::pending().await };
        match source.recv().await {
            Some(lines) => self.queue.push(lines),
            None => self.source = None,
        }
    }

    pub(super) fn ahead(&mut self) -> Ahead {
        match self.queue.ahead() {
            Ahead::Open if self.has_ended() => Ahead::Closed,
            ahead => ahead,
        }
    }

    /// Whether the user will send nothing more.
    pub(super) fn has_ended(&self) -> bool {
        self.source.is_none() || self.queue.has_quit()
    }
}

/// The next line, and any more whole ones that have come with it.
fn read_lines(reader: &mut BufReader<impl Read>) -> io::Result<Option<Vec<u8>>> {
    let mut lines = Vec::new();
    let length = reader.take(LONGEST_KEPT).read_until(b'\n', &mut lines)?;
    if length as u64 == LONGEST_KEPT && !lines.ends_with(b"\n") {
        reader.skip_until(b'\n')?;
        lines.push(b'\n');
    }
    let whole = memchr::memrchr(b'\n', reader.buffer()).map_or(0, |end| end + 1);
    lines.extend_from_slice(&reader.buffer()[..whole]);
    reader.consume(whole);
    Ok((length > 0).then_some(lines))
}

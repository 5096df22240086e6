//! The commands that the client's own user has sent, and that have not yet had their turn.

use std::io::{self, Read};
use std::thread;

use tokio::sync::mpsc::{self, Receiver};
use tungstenite::Bytes;

use crate::protocol::Queue;

pub(super) struct Input {
    source: Receiver<Bytes>,
    pub(super) queue: Queue,
}

impl Input {
    /// Reads on a thread of its own, which may still be blocked when the program ends.
    pub(super) fn new(mut reader: impl Read + Send + 'static) -> io::Result<Self> {
        let (sender, source) = mpsc::channel(1);
        thread::Builder::new().name("input".to_owned()).spawn(move || {
            let mut chunk = vec![0; 64 << 10];
            while let Ok(count @ 1..) = reader.read(&mut chunk)
                && sender.blocking_send(Bytes::copy_from_slice(&chunk[..count])).is_ok()
            {}
        })?;
        Ok(Self { source, queue: Queue::default() })
    }

    /// Takes in more lines. It never completes if none can come or the queue is full, and is safe to cancel.
    pub(super) async fn receive(&mut self) {
        if self.queue.is_closed() {
            return std::future::pending().await;
        }
        match self.source.recv().await {
            Some(bytes) => self.queue.push(&bytes),
            None => self.queue.end(),
        }
    }
}

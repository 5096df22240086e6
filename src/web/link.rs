//! A WebSocket as two streams of lines, which two threads use at once.
//!
//! One thread does nothing but [`Link::receive`], so a closed socket is noticed even while the
//! session's thread is searching. Neither blocks for longer than a [`TICK`] after the link has ended.

use std::io::{self, Cursor, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Bytes, Error, Message};

/// More than the longest line, so that a line which is a little too long gets the protocol's own error.
const LARGEST_MESSAGE: usize = 2 << 20;
const CHUNK: usize = 64 << 10;
/// Once this many batches of lines wait for the session, no more is read.
const MOST_BATCHES: usize = 4;
const TICK: Duration = Duration::from_millis(100);

/// Why a socket closes, as its close frame tells the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Farewell {
    #[error("goodbye")]
    Done,
    #[error("this breaks the WebSocket protocol")]
    Garbled,
    #[error("a text message must be UTF-8")]
    NotUtf8,
    #[error("a message has at most {} MiB", LARGEST_MESSAGE >> 20)]
    TooLarge,
    #[error("this server takes {0} sockets at a time; close one and try again")]
    TooManySockets(usize),
    #[error("this server keeps {0} games; end one with quit, or start the server again")]
    TooManyGames(usize),
    #[error("there is no such session; it has ended or expired")]
    NoSuchSession,
    #[error("another connection has resumed this session")]
    Resumed,
}

impl Farewell {
    const fn code(self) -> u16 {
        match self {
            Self::Done => 1000,
            Self::Garbled => 1002,
            Self::NotUtf8 => 1007,
            Self::TooLarge => 1009,
            Self::TooManySockets(_) | Self::TooManyGames(_) => 1013,
            Self::NoSuchSession => 4404,
            Self::Resumed => 4409,
        }
    }
}

/// Ends a link from any thread. The first reason stands.
#[derive(Clone, Default)]
pub(super) struct Switch(Arc<OnceLock<Farewell>>);

impl Switch {
    pub(super) fn end(&self, reason: Farewell) {
        let _ = self.0.set(reason);
    }

    pub(super) fn is_open(&self) -> bool {
        self.0.get().is_none()
    }
}

pub(super) struct Link<'a> {
    stream: &'a TcpStream,
    frames: Mutex<WebSocketContext>,
    pub(super) switch: Switch,
}

impl<'a> Link<'a> {
    pub(super) fn new(stream: &'a TcpStream) -> io::Result<Self> {
        stream.set_read_timeout(Some(TICK))?;
        stream.set_write_timeout(Some(TICK))?;
        let config = WebSocketConfig::default()
            .read_buffer_size(CHUNK)
            .max_message_size(Some(LARGEST_MESSAGE))
            .max_frame_size(Some(LARGEST_MESSAGE));
        let frames = Mutex::new(WebSocketContext::new(Role::Server, Some(config)));
        Ok(Self { stream, frames, switch: Switch::default() })
    }

    /// Passes the client's lines on until the link ends. `first` was read along with the request.
    pub(super) fn receive(&self, first: &[u8], inbox: SyncSender<Vec<u8>>) {
        let (mut buffer, mut stream) = (vec![0; CHUNK], self.stream);
        self.deliver(self.decode(first), &inbox);
        while self.switch.is_open() {
            match stream.read(&mut buffer) {
                Err(error) if is_delay(&error) => {}
                Ok(0) | Err(_) => self.switch.end(Farewell::Done),
                Ok(count) => self.deliver(self.decode(&buffer[..count]), &inbox),
            }
        }
    }

    /// The lines of every message that these bytes complete.
    fn decode(&self, bytes: &[u8]) -> Vec<u8> {
        let (mut frames, mut wire, mut lines) = (self.frames(), self.wire(bytes), Vec::new());
        let farewell = loop {
            match frames.read(&mut wire) {
                Ok(message @ (Message::Text(_) | Message::Binary(_))) => {
                    let data = message.into_data();
                    lines.extend_from_slice(data.strip_suffix(b"\n").unwrap_or(&data));
                    lines.push(b'\n');
                }
                Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => return lines,
                Ok(Message::Close(_)) | Err(Error::Io(_)) => break Farewell::Done,
                Ok(_) => {}
                Err(Error::Capacity(_)) => break Farewell::TooLarge,
                Err(Error::Utf8(_)) => break Farewell::NotUtf8,
                Err(_) => break Farewell::Garbled,
            }
        };
        self.switch.end(farewell);
        lines
    }

    fn deliver(&self, mut lines: Vec<u8>, inbox: &SyncSender<Vec<u8>>) {
        let mut probed = Instant::now();
        while !lines.is_empty() {
            match inbox.try_send(lines) {
                Err(TrySendError::Full(waiting)) if self.switch.is_open() => lines = waiting,
                _ => return,
            }
            thread::sleep(Duration::from_millis(2));
            // The client's close would be stuck behind the lines that wait, but writing to a closed socket fails.
            if probed.elapsed() > TICK {
                probed = Instant::now();
                if self.write(Message::Pong(Bytes::new())).and_then(|()| self.flush()).is_err() {
                    self.switch.end(Farewell::Done);
                }
            }
        }
    }

    /// Sends the close frame.
    pub(super) fn close(&self) -> io::Result<()> {
        let farewell = *self.switch.0.get_or_init(|| Farewell::Done);
        let frame = CloseFrame { code: farewell.code().into(), reason: farewell.to_string().into() };
        match self.frames().close(&mut self.wire(&[]), Some(frame)) {
            Err(Error::ConnectionClosed) => Ok(()),
            sent => sent.map_err(io::Error::other),
        }
    }

    fn write(&self, message: Message) -> io::Result<()> {
        if !self.switch.is_open() {
            return Err(ErrorKind::BrokenPipe.into());
        }
        self.frames().write(&mut self.wire(&[]), message).map_err(io::Error::other)
    }

    fn flush(&self) -> io::Result<()> {
        self.frames().flush(&mut self.wire(&[])).map_err(io::Error::other)
    }

    fn frames(&self) -> MutexGuard<'_, WebSocketContext> {
        self.frames.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wire<'b>(&'b self, received: &'b [u8]) -> Wire<'b> {
        Wire { received, stream: self.stream, switch: &self.switch }
    }
}

fn is_delay(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted)
}

/// The socket as the framing sees it. It reads only what has been received, so no lock is held to wait for input.
struct Wire<'a> {
    received: &'a [u8],
    stream: &'a TcpStream,
    switch: &'a Switch,
}

impl Read for Wire<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.received.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.received.read(buffer) }
    }
}

impl Write for Wire<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        loop {
            match self.stream.write(bytes) {
                Err(error) if is_delay(&error) && self.switch.is_open() => {}
                Err(error) if is_delay(&error) => return Err(ErrorKind::BrokenPipe.into()),
                done => return done,
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The lines that the client has sent. It never ends, but fails once the link has.
pub(super) struct Inbox {
    batches: Receiver<Vec<u8>>,
    batch: Cursor<Vec<u8>>,
}

impl Inbox {
    pub(super) fn new() -> (SyncSender<Vec<u8>>, Self) {
        let (sender, batches) = mpsc::sync_channel(MOST_BATCHES);
        (sender, Self { batches, batch: Cursor::default() })
    }
}

impl Read for Inbox {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.batch.position() == self.batch.get_ref().len() as u64 {
            self.batch = Cursor::new(self.batches.recv().map_err(|_| ErrorKind::ConnectionAborted)?);
        }
        self.batch.read(buffer)
    }
}

/// Sends each line as one text message, without its line break.
pub(super) struct Outbox<'a> {
    link: &'a Link<'a>,
    line: Vec<u8>,
}

impl<'a> Outbox<'a> {
    pub(super) const fn new(link: &'a Link<'a>) -> Self {
        Self { link, line: Vec::new() }
    }
}

impl Write for Outbox<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(end) = memchr::memchr(b'\n', bytes) else { return self.line.write(bytes) };
        self.line.extend_from_slice(&bytes[..end]);
        let line = String::from_utf8(std::mem::take(&mut self.line)).map_err(io::Error::other)?;
        self.link.write(Message::text(line))?;
        Ok(end + 1)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.link.flush()
    }
}

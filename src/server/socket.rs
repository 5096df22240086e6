//! A WebSocket as lines that come in and replies that go out.

use std::sync::Arc;
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use futures_util::{SinkExt, StreamExt};
use tokio::sync::Notify;
use tungstenite::Error;

use super::budget::Charge;
use super::limits::memory::SMALL_MESSAGE;
use super::limits::{LARGEST_MESSAGE, LINGER};
use super::metered::Meter;
use super::numbered::{ClientMessage, ServerMessage};
use crate::Queue;
use crate::client::socket::messages::NO_SUCH_SESSION;
use crate::hosting::{Interruption, Running, Signal};
use crate::refusal::Refusal;

/// Small, since every open socket has one.
const READ_BUFFER: usize = 2 << 10;
const WRITE_BUFFER: usize = 2 << 10;
/// How often a client is pinged. One that sends nothing from one ping to the next counts as absent.
pub(super) const HEARTBEAT: Duration = Duration::from_secs(14);
/// How often a client that is not being read is checked for having gone.
const PROBE_INTERVAL: Duration = Duration::from_millis(100);

/// Why a socket closes, as its close frame tells the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum CloseReason {
    #[error("goodbye")]
    Quit,
    #[error("goodbye")]
    Gone,
    #[error("the server is stopping")]
    Stopping,
    #[error("limit: the server's memory has no room for this; try again later")]
    NoMemory,
    #[error("this breaks the WebSocket protocol")]
    Garbled,
    #[error("a text message must be UTF-8")]
    NotUtf8,
    #[error("a message has at most {} MiB", LARGEST_MESSAGE >> 20)]
    TooLarge,
    #[error("the server could not go on with this session")]
    Failed,
    #[error("this server takes {0} sockets at a time; close one and try again")]
    TooManySockets(usize),
    #[error("this server keeps {0} games; end one with quit")]
    TooManyGames(usize),
    #[error("there is no such session; it has ended or expired")]
    NoSuchSession,
    #[error("another connection has resumed this session")]
    Resumed,
}

impl CloseReason {
    pub(super) const fn code(self) -> u16 {
        match self {
            Self::Quit | Self::Gone => 1000,
            Self::Stopping => 1001,
            Self::Garbled => 1002,
            Self::NotUtf8 => 1007,
            Self::TooLarge => 1009,
            Self::Failed => 1011,
            Self::TooManySockets(_) | Self::TooManyGames(_) | Self::NoMemory => 1013,
            Self::NoSuchSession => NO_SUCH_SESSION,
            Self::Resumed => 4409,
        }
    }
}

impl From<axum::Error> for CloseReason {
    fn from(error: axum::Error) -> Self {
        let Ok(error) = error.into_inner().downcast() else { return Self::Failed };
        match *error {
            Error::Io(error) if error.get_ref().is_some_and(|cause| cause.is::<Refusal>()) => Self::NoMemory,
            Error::Io(_) | Error::ConnectionClosed | Error::AlreadyClosed => Self::Gone,
            Error::Capacity(_) => Self::TooLarge,
            Error::Utf8(_) => Self::NotUtf8,
            _ => Self::Garbled,
        }
    }
}

pub(super) fn configure(upgrade: WebSocketUpgrade) -> WebSocketUpgrade {
    let upgrade = upgrade.read_buffer_size(READ_BUFFER).write_buffer_size(WRITE_BUFFER);
    upgrade.max_message_size(LARGEST_MESSAGE).max_frame_size(LARGEST_MESSAGE)
}

/// Nothing here waits for the client once it is interrupted.
pub(super) struct Socket {
    frames: WebSocket,
    meter: Meter,
    /// For the queue, and for the buffer of output, which stays as large as the longest message that it has held.
    charge: Charge,
    longest_sent: usize,
    queue: Queue,
    /// A client that numbers its commands keeps the queue itself, and says what is in it.
    told_ahead: Option<Signal>,
    interruption: Arc<Notify>,
    beats_since_heard: u8,
}

impl Socket {
    pub(super) fn new(frames: WebSocket, meter: Meter, charge: Charge) -> Self {
        let (queue, interruption) = Default::default();
        Self { frames, meter, charge, longest_sent: 0, queue, told_ahead: None, interruption, beats_since_heard: 0 }
    }

    /// The bytes that it holds beyond those that any socket may.
    fn extra_memory(&mut self) -> usize {
        self.queue.memory().saturating_sub(SMALL_MESSAGE) + self.longest_sent.saturating_sub(SMALL_MESSAGE)
    }

    fn settle(&mut self) {
        let bytes = self.extra_memory();
        self.charge.settle(bytes);
    }

    /// Notifying this ends the socket with [`CloseReason::Resumed`].
    pub(super) fn interruption(&self) -> Arc<Notify> {
        Arc::clone(&self.interruption)
    }

    /// Reads the first message of a client that numbers its commands.
    pub(super) async fn begin_numbering(&mut self) -> Result<ClientMessage, CloseReason> {
        self.told_ahead = Some(Signal::Open);
        loop {
            if let Some(message) = self.read().await? {
                return serde_json::from_slice(&message.into_data()).map_err(|_| CloseReason::Garbled);
            }
        }
    }

    /// The next line that has come, and its number.
    pub(super) fn next_line(&mut self) -> Option<(u64, Bytes)> {
        let Some(line) = self.queue.pop().map(Bytes::copy_from_slice) else {
            self.settle();
            return None;
        };
        Some((self.queue.line_number(), line))
    }

    /// Gives the running commands their signals from what the client has sent.
    pub(super) fn signal(&mut self, running: &Running) {
        match self.told_ahead {
            Some(signal) => running.signal_blocking(signal),
            None => running.heed(&mut self.queue),
        }
    }

    /// Returns when there may be a new line or signal. It is safe to cancel.
    pub(super) async fn watch(&mut self, running: &Running) -> Result<(), CloseReason> {
        if !self.queue.is_closed() {
            return self.receive(running).await;
        }
        // The client's close would be stuck behind the lines that wait, but writing to a closed socket fails.
        tokio::time::sleep(PROBE_INTERVAL).await;
        unless_interrupted(&self.interruption, self.frames.send(Message::Pong(Bytes::new()))).await
    }

    /// Call it at each [`HEARTBEAT`]. The pings also keep a proxy from cutting a long `wait`.
    pub(super) async fn beat(&mut self) -> Result<(), CloseReason> {
        // A client that is not being read cannot be heard.
        self.beats_since_heard = self.beats_since_heard.saturating_add((!self.queue.is_closed()).into());
        unless_interrupted(&self.interruption, self.frames.send(Message::Ping(Bytes::new()))).await
    }

    /// Whether the client has stopped answering.
    pub(super) const fn is_silent(&self) -> bool {
        self.beats_since_heard > 1
    }

    async fn receive(&mut self, running: &Running) -> Result<(), CloseReason> {
        let Some(message) = self.read().await? else { return Ok(()) };
        match (message, &mut self.told_ahead) {
            (Message::Text(control), Some(told)) => match serde_json::from_str::<ClientMessage>(&control) {
                Ok(ClientMessage::Ahead(ahead)) => *told = ahead,
                Ok(ClientMessage::Signal { id, signal }) => running.signal(Interruption { signal, target: Some(id) }),
                Ok(ClientMessage::Resume { .. }) | Err(_) => return Err(CloseReason::Garbled),
            },
            (lines, _) => {
                self.queue.push(&lines.into_data());
                self.queue.finish_line();
            }
        }
        let bytes = self.extra_memory();
        self.charge.resize(bytes).map_err(|_| CloseReason::NoMemory)
    }

    /// The next message, unless it is a ping or a pong.
    async fn read(&mut self) -> Result<Option<Message>, CloseReason> {
        let next = async { self.frames.next().await.unwrap_or(Ok(Message::Close(None))) };
        let message = unless_interrupted(&self.interruption, next).await?;
        self.beats_since_heard = 0;
        match message {
            Message::Text(_) | Message::Binary(_) => {
                self.meter.finish_message();
                return Ok(Some(message));
            }
            Message::Close(_) => return Err(CloseReason::Gone),
            // A client that pings without reading the pongs is held back like any other.
            Message::Ping(ping) => {
                self.meter.finish_control(ping.len());
                self.flush().await?;
            }
            Message::Pong(pong) => {
                self.meter.finish_control(pong.len());
                tokio::task::consume_budget().await;
            }
        }
        Ok(None)
    }

    /// Queues a message for each line.
    pub(super) async fn write_lines(&mut self, text: String) -> Result<(), CloseReason> {
        let text = Bytes::from(text);
        for line in text.split(|&byte| byte == b'\n').filter(|line| !line.is_empty()) {
            self.write(text.slice_ref(line)).await?;
        }
        Ok(())
    }

    pub(super) async fn write_message(&mut self, message: &ServerMessage) -> Result<(), CloseReason> {
        let json = serde_json::to_string(message).map_err(|_| CloseReason::Failed)?;
        self.write(json.into()).await
    }

    async fn write(&mut self, text: Bytes) -> Result<(), CloseReason> {
        self.longest_sent = self.longest_sent.max(text.len());
        self.settle();
        let message = Message::Text(text.try_into().map_err(|_| CloseReason::Failed)?);
        unless_interrupted(&self.interruption, self.frames.feed(message)).await
    }

    pub(super) async fn flush(&mut self) -> Result<(), CloseReason> {
        unless_interrupted(&self.interruption, self.frames.flush()).await
    }

    pub(super) async fn close(mut self, reason: CloseReason) {
        let frame = CloseFrame { code: reason.code(), reason: reason.to_string().into() };
        // If the client has closed first, the first of these fails and the second sends the answer.
        let closing = async {
            let _ = self.frames.send(Message::Close(Some(frame))).await;
            self.frames.flush().await
        };
        let _ = tokio::time::timeout(LINGER, closing).await;
    }
}

async fn unless_interrupted<T>(
    interruption: &Notify,
    work: impl Future<Output = Result<T, axum::Error>>,
) -> Result<T, CloseReason> {
    tokio::select! {
        biased;
        done = work => Ok(done?),
        () = interruption.notified() => Err(CloseReason::Resumed),
    }
}

//! A WebSocket as lines that come in and replies that go out.

use std::future::poll_fn;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use axum::body::Bytes;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade};
use futures_util::{SinkExt, StreamExt};
use tokio::time::{Instant, Interval, MissedTickBehavior, interval_at};
use tungstenite::Error;

use super::budget::Charge;
use super::hangup::Hangup;
use super::limits::memory::SMALL_MESSAGE;
use super::limits::{LARGEST_MESSAGE, LINGER};
use super::listener::Peer;
use super::metered::Meter;
use super::numbered::{ClientMessage, ServerMessage};
use super::storage::to_json;
use crate::Queue;
use crate::client::socket::messages::NO_SUCH_SESSION;
use crate::hosting::{Interruption, Request, Running, Signal};
use crate::refusal::Refusal;

/// Small, since every open socket has one.
const READ_BUFFER: usize = 1 << 10;
const WRITE_BUFFER: usize = 2 << 10;
const HEARTBEAT: Duration = Duration::from_secs(7);
/// A client is pinged after so many beats without a word, and counts as absent after one more.
const BEATS_TO_PING: u32 = 3;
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

/// Sockets beat together on whole seconds, since waking a thread costs more than a ping.
pub(super) fn heartbeat() -> Interval {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    let last_second = *START + Duration::from_secs(START.elapsed().as_secs());
    let mut heartbeat = interval_at(last_second + HEARTBEAT, HEARTBEAT);
    heartbeat.set_missed_tick_behavior(MissedTickBehavior::Skip);
    heartbeat
}

/// Nothing here waits for the client once it is asked to hang up.
pub(super) struct Socket {
    frames: WebSocket,
    meter: Meter,
    /// For the queue, and for the buffer of output, which stays as large as the longest message that it has held.
    charge: Charge,
    longest_sent: usize,
    queue: Queue,
    /// A client that numbers its commands keeps the queue itself, and says what is in it.
    told_ahead: Option<Signal>,
    hangup: Arc<Hangup>,
    beats_since_heard: u32,
}

impl Socket {
    pub(super) fn new(frames: WebSocket, Peer { meter, hangup, .. }: Peer, charge: Charge) -> Self {
        let queue = Queue::default();
        Self { frames, meter, charge, longest_sent: 0, queue, told_ahead: None, hangup, beats_since_heard: 0 }
    }

    /// Begins the connection's charge anew, now that it is no request.
    pub(super) fn charge_connection(&self, charge: Charge) {
        self.meter.replace(charge);
    }

    /// The bytes that it holds beyond those that any socket may.
    fn extra_memory(&mut self) -> usize {
        self.queue.memory().saturating_sub(SMALL_MESSAGE) + self.longest_sent.saturating_sub(SMALL_MESSAGE)
    }

    fn settle(&mut self) {
        let bytes = self.extra_memory();
        self.charge.settle(bytes);
    }

    /// It ends the socket with [`CloseReason::Resumed`].
    pub(super) fn hangup(&self) -> Arc<Hangup> {
        Arc::clone(&self.hangup)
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

    /// The next line that has come, and its number. A blank line has no request.
    pub(super) fn next_request(&mut self) -> Option<(u64, Option<Request>)> {
        let Some(request) = self.queue.pop().map(Request::read) else {
            self.settle();
            return None;
        };
        Some((self.queue.line_number(), request))
    }

    /// Gives the running commands their signals from what the client has sent.
    pub(super) fn signal(&mut self, running: &mut Running) {
        match self.told_ahead {
            Some(signal) => running.signal_blocking(signal),
            None => running.heed(&mut self.queue),
        }
    }

    /// Returns when there may be a new line or signal. It is safe to cancel.
    pub(super) async fn watch(&mut self, running: &mut Running) -> Result<(), CloseReason> {
        if !self.queue.is_closed() {
            return self.receive(running).await;
        }
        // The client's close would be stuck behind the lines that wait, but writing to a closed socket fails.
        Box::pin(async {
            tokio::time::sleep(PROBE_INTERVAL).await;
            self.send(Message::Pong(Bytes::new())).await
        })
        .await
    }

    /// Call it at each tick of the [`heartbeat`]. The pings also keep a proxy from cutting a long `wait`.
    pub(super) async fn beat(&mut self) -> Result<(), CloseReason> {
        // A client that is not being read cannot be heard, and is being probed anyway.
        if self.queue.is_closed() {
            return Ok(());
        }
        self.beats_since_heard += 1;
        if self.beats_since_heard.is_multiple_of(BEATS_TO_PING) {
            self.send(Message::Ping(Bytes::new())).await?;
        }
        Ok(())
    }

    /// Whether the client has stopped answering.
    pub(super) const fn is_silent(&self) -> bool {
        self.beats_since_heard > BEATS_TO_PING
    }

    async fn receive(&mut self, running: &mut Running) -> Result<(), CloseReason> {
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
        let message = poll_fn(|cx| self.poll_message(cx)).await?;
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
    pub(super) fn write_lines(&mut self, text: String) -> impl Future<Output = Result<(), CloseReason>> {
        let mut rest = Bytes::from(text);
        poll_fn(move |cx| {
            while !rest.is_empty() {
                ready!(self.poll_ready(cx))?;
                let length = memchr::memchr(b'\n', &rest).unwrap_or(rest.len());
                let mut line = rest.split_to(rest.len().min(length + 1));
                line.truncate(length);
                if !line.is_empty() {
                    self.queue_text(line)?;
                }
            }
            Poll::Ready(Ok(()))
        })
    }

    /// Its JSON is one line.
    pub(super) fn write_message(
        &mut self,
        message: &ServerMessage,
    ) -> impl Future<Output = Result<(), CloseReason>> + use<'_> {
        self.write_lines(to_json(message))
    }

    fn queue_text(&mut self, text: Bytes) -> Result<(), CloseReason> {
        if text.len() > self.longest_sent {
            self.longest_sent = text.len();
            self.settle();
        }
        let message = Message::Text(text.try_into().map_err(|_| CloseReason::Failed)?);
        Ok(self.frames.start_send_unpin(message)?)
    }

    async fn send(&mut self, message: Message) -> Result<(), CloseReason> {
        poll_fn(|cx| self.poll_ready(cx)).await?;
        self.frames.start_send_unpin(message)?;
        self.flush().await
    }

    pub(super) fn flush(&mut self) -> impl Future<Output = Result<(), CloseReason>> {
        poll_fn(|cx| unless_hung_up(&self.hangup, self.frames.poll_flush_unpin(cx), cx))
    }

    fn poll_ready(&mut self, cx: &mut Context<'_>) -> Poll<Result<(), CloseReason>> {
        unless_hung_up(&self.hangup, self.frames.poll_ready_unpin(cx), cx)
    }

    fn poll_message(&mut self, cx: &mut Context<'_>) -> Poll<Result<Message, CloseReason>> {
        let next = self.frames.poll_next_unpin(cx).map(|next| next.unwrap_or(Ok(Message::Close(None))));
        unless_hung_up(&self.hangup, next, cx)
    }

    pub(super) async fn close(&mut self, reason: CloseReason) {
        let frame = CloseFrame { code: reason.code(), reason: reason.to_string().into() };
        // If the client has closed first, the first of these fails and the second sends the answer.
        let closing = async {
            let _ = self.frames.send(Message::Close(Some(frame))).await;
            self.frames.flush().await
        };
        let _ = tokio::time::timeout(LINGER, closing).await;
    }
}

fn unless_hung_up<T>(
    hangup: &Hangup,
    work: Poll<Result<T, axum::Error>>,
    cx: &Context<'_>,
) -> Poll<Result<T, CloseReason>> {
    match work {
        Poll::Pending if hangup.is_asked(cx) => Poll::Ready(Err(CloseReason::Resumed)),
        work => work.map_err(CloseReason::from),
    }
}

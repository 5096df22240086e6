//! One open socket to a server.

use std::collections::BTreeMap;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::time::timeout;
use tungstenite::{Bytes, Message};

use super::dial::{DIAL_TIME, Dialer, Frames, Outage};
use super::messages::{ClientMessage, NO_SUCH_SESSION, ServerMessage};
use super::printable;
use crate::protocol::{Id, Signal};

/// A server that has been silent this long is pinged, and after twice as long it is given up for lost.
const SILENCE: Duration = Duration::from_secs(10);

pub(super) struct Connection {
    frames: Frames,
    told: BTreeMap<Option<Id>, Signal>,
    /// The number of the last command that it has carried.
    last_sent: Option<u64>,
    is_pinged: bool,
}

impl Connection {
    /// Takes up a session, whose `next` command has this number.
    pub(super) async fn resume(dialer: &Dialer, next: u64, bookmark: Option<&Value>) -> Result<Self, Outage> {
        let mut connection =
            Self { frames: dialer.dial().await?, told: BTreeMap::new(), last_sent: None, is_pinged: false };
        connection.send_control(&ClientMessage::Resume { next, bookmark }).await?;
        let ServerMessage::Resumed { .. } = connection.receive().await? else { return Err(garbled()) };
        Ok(connection)
    }

    /// Notes that a command has finished, so that another may have its id.
    pub(super) fn forget(&mut self, id: Id) {
        self.told.remove(&Some(id));
    }

    async fn send(&mut self, message: Message) -> Result<(), Outage> {
        Ok(timeout(2 * DIAL_TIME, self.frames.send(message)).await.map_err(|_| silent())??)
    }

    async fn send_control(&mut self, control: &ClientMessage<&Value>) -> Result<(), Outage> {
        self.send(Message::text(serde_json::to_string(control).map_err(Outage::passing)?)).await
    }

    /// Tells the server of a signal for the command under way, or for a running one, unless it knows.
    pub(super) async fn tell(&mut self, id: Option<Id>, signal: Signal) -> Result<(), Outage> {
        if self.told.insert(id, signal).unwrap_or_default() == signal {
            return Ok(());
        }
        self.send_control(&id.map_or(ClientMessage::Ahead(signal), |id| ClientMessage::Signal { id, signal })).await
    }

    /// Sends a command, unless this connection has carried it already.
    pub(super) async fn send_once(&mut self, number: u64, line: &Bytes) -> Result<(), Outage> {
        if self.last_sent.replace(number) == Some(number) {
            return Ok(());
        }
        self.send(Message::Binary(line.clone())).await
    }

    /// The server's next report. It is safe to cancel.
    pub(super) async fn receive(&mut self) -> Result<ServerMessage<Value>, Outage> {
        loop {
            let Ok(message) = timeout(SILENCE, self.frames.next()).await else {
                if std::mem::replace(&mut self.is_pinged, true) {
                    return Err(silent());
                }
                self.send(Message::Ping(Bytes::new())).await?;
                continue;
            };
            self.is_pinged = false;
            match message.transpose()? {
                Some(Message::Text(json)) => return serde_json::from_str(&json).map_err(|_| garbled()),
                Some(Message::Close(Some(frame))) => {
                    let is_final = u16::from(frame.code) == NO_SUCH_SESSION;
                    return Err(Outage { cause: printable(&frame.reason), is_final });
                }
                Some(Message::Close(None)) | None => return Err(Outage::passing("it has closed the connection")),
                Some(_) => {}
            }
        }
    }
}

pub(super) fn silent() -> Outage {
    Outage::passing("it does not answer")
}

pub(super) fn garbled() -> Outage {
    Outage { cause: "it does not speak as this version of stratego does".to_owned(), is_final: true }
}

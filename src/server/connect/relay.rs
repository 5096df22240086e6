//! Passing commands to a server one at a time, and each of them exactly once.

use std::io;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use tungstenite::{Bytes, Message};

use super::dial::{Address, DIAL_TIME, Dialer, Fault, Frames};
use super::input::Input;
use super::{Error, Notify, printable};
use crate::protocol::{Ahead, LineKind};
use crate::server::numbered::{ClientMessage, ServerMessage};
use crate::server::socket::CloseReason;

/// A server that has been silent this long is pinged, and after twice as long it is given up for lost.
const SILENCE: Duration = Duration::from_secs(10);
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How long a server that was never reached is tried, in case it is just starting.
const FIRST_PATIENCE: Duration = Duration::from_secs(2);
/// How long a lost server is tried once the input has ended. Until then there is no limit.
const LAST_PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Relay {
    dialer: Dialer,
    input: Input,
    notify: Notify,
    line: Option<Line>,
    was_connected: bool,
    /// The number of the command that is under way, or else of the next.
    number: u64,
    bookmark: Option<Value>,
    /// The last reply was in JSON.
    speaks_json: bool,
}

/// An open socket.
struct Line {
    frames: Frames,
    told_ahead: Ahead,
    is_pinged: bool,
}

impl Line {
    async fn send(&mut self, message: Message) -> Result<(), Fault> {
        Ok(timeout(2 * DIAL_TIME, self.frames.send(message)).await.map_err(|_| silent())??)
    }

    async fn send_control(&mut self, control: &ClientMessage<&Value>) -> Result<(), Fault> {
        self.send(Message::text(serde_json::to_string(control).map_err(Fault::passing)?)).await
    }

    async fn tell_ahead(&mut self, ahead: Ahead) -> Result<(), Fault> {
        if std::mem::replace(&mut self.told_ahead, ahead) == ahead {
            return Ok(());
        }
        self.send_control(&ClientMessage::Ahead(ahead)).await
    }

    /// The server's next report. It is safe to cancel.
    async fn receive(&mut self) -> Result<ServerMessage<Value>, Fault> {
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
                    let is_final = u16::from(frame.code) == CloseReason::NoSuchSession.code();
                    return Err(Fault { cause: printable(&frame.reason), is_final });
                }
                Some(Message::Close(None)) | None => return Err(Fault::passing("it has closed the connection")),
                Some(_) => {}
            }
        }
    }
}

fn silent() -> Fault {
    Fault::passing("it does not answer")
}

fn garbled() -> Fault {
    Fault { cause: "it does not speak as this version of stratego does".to_owned(), is_final: true }
}

/// What ends an exchange early.
enum Break {
    Lost(Fault),
    Output(io::Error),
}

impl From<Fault> for Break {
    fn from(fault: Fault) -> Self {
        Self::Lost(fault)
    }
}

impl Relay {
    pub(super) fn new(address: &Address, input: Input, notify: Notify) -> Result<Self, Error> {
        let dialer = Dialer::new(address)?;
        Ok(Self {
            dialer,
            input,
            notify,
            line: None,
            was_connected: false,
            number: 1,
            bookmark: None,
            speaks_json: false,
        })
    }

    pub(super) fn run(mut self, settings: &[String], write: impl FnMut(&str) -> io::Result<()>) -> Result<(), Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let result = runtime.block_on(self.converse(settings, write));
        // A name that is still being looked up must not hold up the exit.
        runtime.shutdown_background();
        result
    }

    async fn converse(
        &mut self,
        settings: &[String],
        mut write: impl FnMut(&str) -> io::Result<()>,
    ) -> Result<(), Error> {
        self.connect(None, false).await?;
        for setting in settings {
            self.apply(setting).await?;
        }
        while let Some(command) = self.next_command().await? {
            if LineKind::of(&command) == LineKind::Quit {
                self.quit().await;
                // The server may be away, and the reply is always the same.
                return Ok(write(if self.speaks_json { "{\"ok\":true,\"type\":\"done\"}\n" } else { "ok\n" })?);
            }
            let reply = self.ask(command, &mut write).await?;
            write(&reply)?;
        }
        self.quit().await;
        Ok(())
    }

    async fn apply(&mut self, setting: &str) -> Result<(), Error> {
        let reply = self.ask(setting.to_owned().into(), &mut |_| Ok(())).await?;
        let json = serde_json::from_str::<Value>(&reply).unwrap_or_default();
        match reply.strip_prefix("error ").or(json["message"].as_str()) {
            Some(refusal) => Err(Error::Setting(printable(refusal))),
            None => Ok(()),
        }
    }

    /// Lets the server drop the session, if it can be told at once.
    async fn quit(&mut self) {
        let Some(mut line) = self.line.take() else { return };
        let reason = async {
            line.send(Message::binary(&b"quit"[..])).await?;
            line.receive().await
        };
        let _ = timeout(FIRST_PATIENCE, reason).await;
    }

    /// Waits for the user, and meanwhile keeps the connection up, so that the others see who is present.
    async fn next_command(&mut self) -> Result<Option<Bytes>, Error> {
        loop {
            let command = self.input.next_command();
            if command.is_some() || self.input.has_ended() {
                return Ok(command);
            }
            let Some(line) = &mut self.line else {
                self.connect(None, false).await?;
                continue;
            };
            tokio::select! {
                () = self.input.receive() => {}
                report = line.receive() => self.connect(Some(report.err().unwrap_or_else(garbled)), false).await?,
            }
        }
    }

    /// The reply to a command, however many connections that takes.
    async fn ask(
        &mut self,
        command: Bytes,
        write_info: &mut impl FnMut(&str) -> io::Result<()>,
    ) -> Result<String, Error> {
        loop {
            match self.exchange(command.clone(), write_info).await {
                Ok(reply) => return Ok(reply),
                Err(Break::Lost(fault)) => self.connect(Some(fault), true).await?,
                Err(Break::Output(error)) => return Err(error.into()),
            }
        }
    }

    async fn exchange(
        &mut self,
        command: Bytes,
        write_info: &mut impl FnMut(&str) -> io::Result<()>,
    ) -> Result<String, Break> {
        let line = self.line.as_mut().ok_or_else(silent)?;
        line.tell_ahead(self.input.ahead()).await?;
        line.send(Message::Binary(command)).await?;
        loop {
            tokio::select! {
                () = self.input.receive() => line.tell_ahead(self.input.ahead()).await?,
                report = line.receive() => match report? {
                    ServerMessage::Info(info) => write_info(&info).map_err(Break::Output)?,
                    ServerMessage::Reply { text, bookmark, warning } => {
                        if let Some(warning) = warning {
                            (self.notify)(&printable(&warning));
                        }
                        self.number += 1;
                        self.bookmark = Some(bookmark);
                        self.speaks_json = text.starts_with('{');
                        return Ok(text);
                    }
                    ServerMessage::Resumed { .. } => return Err(garbled().into()),
                },
            }
        }
    }

    /// Opens a socket, perhaps in place of one that was `lost`. Unless a command `is_due`, it may
    /// return without one when the user sends something, which may be `quit`.
    async fn connect(&mut self, lost: Option<Fault>, is_due: bool) -> Result<(), Error> {
        let server = self.dialer.server.clone();
        let give_up = |fault: Fault| Error::Unreachable { server: server.clone(), cause: fault.cause };
        match lost {
            Some(fault) if fault.is_final => return Err(give_up(fault)),
            Some(fault) if self.line.take().is_some() => {
                (self.notify)(&format!("lost the connection to {server} ({}); trying again", fault.cause));
            }
            _ => {}
        }
        let (mut pause, mut wanted_at) = (SHORTEST_PAUSE, Instant::now());
        loop {
            let fault = match timeout(DIAL_TIME, self.resume()).await.unwrap_or_else(|_| Err(silent())) {
                Ok(()) => return Ok(()),
                Err(fault) => fault,
            };
            if self.was_connected && !self.input.has_ended() {
                wanted_at = Instant::now();
            }
            let patience = if self.was_connected { LAST_PATIENCE } else { FIRST_PATIENCE };
            if fault.is_final || wanted_at.elapsed() > patience {
                return Err(give_up(fault));
            }
            tokio::select! {
                () = sleep(pause) => pause = LONGEST_PAUSE.min(pause * 3 / 2),
                () = self.input.receive() => if self.was_connected && !is_due {
                    return Ok(());
                },
            }
        }
    }

    async fn resume(&mut self) -> Result<(), Fault> {
        let mut line = Line { frames: self.dialer.dial().await?, told_ahead: Ahead::Open, is_pinged: false };
        line.send_control(&ClientMessage::Resume { next: self.number, bookmark: self.bookmark.as_ref() }).await?;
        let ServerMessage::Resumed { .. } = line.receive().await? else { return Err(garbled()) };
        if self.was_connected {
            (self.notify)("connected again");
        }
        self.was_connected = true;
        self.line = Some(line);
        Ok(())
    }
}

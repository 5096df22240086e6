//! Passing commands to a server one at a time, and each of them exactly once.

use std::io::{self, Write};
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use tungstenite::{Bytes, Message};

use super::dial::{Address, DIAL_TIME, Dialer, Frames, Outage};
use super::input::Input;
use super::messages::{ClientMessage, NO_SUCH_SESSION, ServerMessage};
use super::{Error, printable};
use crate::protocol::reply::read::Ending;
use crate::protocol::reply::{Format, Reply};
use crate::protocol::{Ahead, LineKind, Supervisor, echo};
use crate::refusal::Refusal;

/// A server that has been silent this long is pinged, and after twice as long it is given up for lost.
const SILENCE: Duration = Duration::from_secs(10);
const SHORTEST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);
/// How long a server that was never reached is tried, in case it is just starting.
const FIRST_PATIENCE: Duration = Duration::from_secs(2);
/// How long a lost server is tried once the input has ended. Until then there is no limit.
const LAST_PATIENCE: Duration = Duration::from_secs(30);

pub(super) struct Relay<'a, W> {
    dialer: Dialer,
    input: Input,
    output: W,
    supervisor: &'a mut dyn Supervisor,
    connection: Option<Connection>,
    was_connected: bool,
    /// The number of the command that is under way, or else of the next.
    number: u64,
    bookmark: Option<Value>,
    /// That of the last reply.
    format: Format,
}

/// An open socket.
struct Connection {
    frames: Frames,
    told_ahead: Ahead,
    is_pinged: bool,
}

impl Connection {
    async fn send(&mut self, message: Message) -> Result<(), Outage> {
        Ok(timeout(2 * DIAL_TIME, self.frames.send(message)).await.map_err(|_| silent())??)
    }

    async fn send_control(&mut self, control: &ClientMessage<&Value>) -> Result<(), Outage> {
        self.send(Message::text(serde_json::to_string(control).map_err(Outage::passing)?)).await
    }

    async fn tell_ahead(&mut self, ahead: Ahead) -> Result<(), Outage> {
        if std::mem::replace(&mut self.told_ahead, ahead) == ahead {
            return Ok(());
        }
        self.send_control(&ClientMessage::Ahead(ahead)).await
    }

    /// The server's next report. It is safe to cancel.
    async fn receive(&mut self) -> Result<ServerMessage<Value>, Outage> {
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

fn silent() -> Outage {
    Outage::passing("it does not answer")
}

fn garbled() -> Outage {
    Outage { cause: "it does not speak as this version of stratego does".to_owned(), is_final: true }
}

fn write(output: &mut impl Write, text: &str) -> io::Result<()> {
    output.write_all(text.as_bytes())?;
    output.flush()
}

fn refusal_in(reply: &str) -> Option<Refusal> {
    let Ending::Error(refusal) = Ending::of(reply.lines().next_back()?)? else { return None };
    Some(refusal)
}

/// What ends an exchange early.
enum Break {
    Lost(Outage),
    Output(io::Error),
}

impl From<Outage> for Break {
    fn from(outage: Outage) -> Self {
        Self::Lost(outage)
    }
}

impl<'a, W: Write> Relay<'a, W> {
    pub(super) fn new(
        address: &Address,
        input: Input,
        output: W,
        supervisor: &'a mut dyn Supervisor,
    ) -> Result<Self, Error> {
        let (dialer, format) = (Dialer::new(address)?, Format::Text);
        Ok(Self {
            dialer,
            input,
            output,
            supervisor,
            connection: None,
            was_connected: false,
            number: 1,
            bookmark: None,
            format,
        })
    }

    pub(super) fn run(mut self, settings: &[String]) -> Result<(), Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let result = runtime.block_on(self.converse(settings));
        // A name that is still being looked up must not hold up the exit.
        runtime.shutdown_background();
        result
    }

    async fn converse(&mut self, settings: &[String]) -> Result<(), Error> {
        self.connect(None, false).await?;
        for setting in settings {
            if let Some(refusal) = refusal_in(&self.ask(setting.clone().into()).await?) {
                return Err(Error::Setting(printable(refusal.message())));
            }
        }
        while let Some(command) = self.next_command().await? {
            if self.supervisor.echoes() {
                echo(&mut self.output, &command)?;
            }
            if LineKind::of(&command) == LineKind::Quit {
                self.quit().await;
                // The server may be away, and the reply is always the same.
                return Ok(write(&mut self.output, &self.format.render(&Ok(Reply::Done {})))?);
            }
            let reply = self.ask(command).await?;
            write(&mut self.output, &reply)?;
            if let Some(refusal) = refusal_in(&reply)
                && self.supervisor.refused(self.input.line_number(), &refusal).is_break()
            {
                break;
            }
        }
        self.quit().await;
        Ok(())
    }

    /// Lets the server drop the session, if it can be told at once.
    async fn quit(&mut self) {
        let Some(mut connection) = self.connection.take() else { return };
        let reason = async {
            connection.send(Message::binary(&b"quit"[..])).await?;
            connection.receive().await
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
            let Some(connection) = &mut self.connection else {
                self.connect(None, false).await?;
                continue;
            };
            tokio::select! {
                () = self.input.receive() => {}
                report = connection.receive() => self.connect(Some(report.err().unwrap_or_else(garbled)), false).await?,
            }
        }
    }

    /// The reply to a command, however many connections that takes.
    async fn ask(&mut self, command: Bytes) -> Result<String, Error> {
        loop {
            match self.exchange(command.clone()).await {
                Ok(reply) => return Ok(reply),
                Err(Break::Lost(outage)) => self.connect(Some(outage), true).await?,
                Err(Break::Output(error)) => return Err(error.into()),
            }
        }
    }

    async fn exchange(&mut self, command: Bytes) -> Result<String, Break> {
        let connection = self.connection.as_mut().ok_or_else(silent)?;
        connection.tell_ahead(self.input.ahead()).await?;
        connection.send(Message::Binary(command)).await?;
        loop {
            tokio::select! {
                () = self.input.receive() => connection.tell_ahead(self.input.ahead()).await?,
                report = connection.receive() => match report? {
                    ServerMessage::Info(info) => write(&mut self.output, &info).map_err(Break::Output)?,
                    ServerMessage::Reply { text, bookmark, warning } => {
                        if let Some(warning) = warning {
                            self.supervisor.warn(&printable(&warning));
                        }
                        self.number += 1;
                        self.bookmark = Some(bookmark);
                        self.format = if text.starts_with('{') { Format::Json } else { Format::Text };
                        return Ok(text);
                    }
                    ServerMessage::Resumed { .. } => return Err(garbled().into()),
                },
            }
        }
    }

    /// Opens a socket, perhaps in place of one that was `lost`. Unless a command `is_due`, it may
    /// return without one when the user sends something, which may be `quit`.
    async fn connect(&mut self, lost: Option<Outage>, is_due: bool) -> Result<(), Error> {
        let server = self.dialer.server.clone();
        let give_up = |outage: Outage| Error::Unreachable { server: server.clone(), cause: outage.cause };
        match lost {
            Some(outage) if outage.is_final => return Err(give_up(outage)),
            Some(outage) if self.connection.take().is_some() => {
                self.supervisor.warn(&format!("lost the connection to {server} ({}); trying again", outage.cause));
            }
            _ => {}
        }
        let (mut pause, mut wanted_at) = (SHORTEST_PAUSE, Instant::now());
        loop {
            let outage = match timeout(DIAL_TIME, self.resume()).await.unwrap_or_else(|_| Err(silent())) {
                Ok(()) => return Ok(()),
                Err(outage) => outage,
            };
            if self.was_connected && !self.input.has_ended() {
                wanted_at = Instant::now();
            }
            let patience = if self.was_connected { LAST_PATIENCE } else { FIRST_PATIENCE };
            if outage.is_final || wanted_at.elapsed() > patience {
                return Err(give_up(outage));
            }
            tokio::select! {
                () = sleep(pause) => pause = LONGEST_PAUSE.min(pause * 3 / 2),
                () = self.input.receive() => if self.was_connected && !is_due {
                    return Ok(());
                },
            }
        }
    }

    async fn resume(&mut self) -> Result<(), Outage> {
        let mut connection =
            Connection { frames: self.dialer.dial().await?, told_ahead: Ahead::Open, is_pinged: false };
        connection.send_control(&ClientMessage::Resume { next: self.number, bookmark: self.bookmark.as_ref() }).await?;
        let ServerMessage::Resumed { .. } = connection.receive().await? else { return Err(garbled()) };
        if self.was_connected {
            self.supervisor.warn("connected again");
        }
        self.was_connected = true;
        self.connection = Some(connection);
        Ok(())
    }
}

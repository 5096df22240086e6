//! Passing commands to a server one at a time, and each of them exactly once.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use tungstenite::Bytes;

use super::connection::{Connection, garbled, silent};
use super::dial::{Address, DIAL_TIME, Dialer, Outage};
use super::input::Input;
use super::messages::ServerMessage;
use super::{Error, printable};
use crate::protocol::reply::read::Ending;
use crate::protocol::reply::{Format, Reply};
use crate::protocol::{Command, Interruption, Origin, Request, Running, SharedSignal, Signal, Supervisor, echo};
use crate::refusal::Refusal;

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
    /// The commands that go first, and whose replies are not passed on.
    settings: VecDeque<String>,
    under_way: Option<Sent>,
    /// It applies the rules of `stop` and `quit` to the lines that wait here, which the server cannot see.
    running: Running,
    /// The commands with ids that the server has started.
    started: Vec<(Origin, SharedSignal)>,
    is_quitting: bool,
}

/// A command that is to be sent until the server has answered or started it.
struct Sent {
    line: Bytes,
    /// A setting has none.
    origin: Option<Origin>,
    /// It has one if it takes time and has no id.
    signal: Option<SharedSignal>,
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
    Failed(Error),
}

impl From<Outage> for Break {
    fn from(outage: Outage) -> Self {
        Self::Lost(outage)
    }
}

impl From<io::Error> for Break {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.into())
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
            settings: VecDeque::new(),
            under_way: None,
            running: Running::default(),
            started: Vec::new(),
            is_quitting: false,
        })
    }

    pub(super) fn run(mut self, settings: &[String]) -> Result<(), Error> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        self.settings.extend(settings.iter().cloned());
        let result = runtime.block_on(self.converse());
        // A name that is still being looked up must not hold up the exit.
        runtime.shutdown_background();
        result
    }

    async fn converse(&mut self) -> Result<(), Error> {
        self.connect(None).await?;
        while self.take_turns()?.is_continue() {
            match self.exchange().await {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => break,
                Err(Break::Lost(outage)) => self.connect(Some(outage)).await?,
                Err(Break::Failed(error)) => return Err(error),
            }
        }
        // The server may then drop the session, if it can be told at once.
        if let Some(mut connection) = self.connection.take() {
            let goodbye = async {
                connection.send_once(self.number, &Bytes::from_static(b"quit")).await?;
                connection.receive().await
            };
            let _ = timeout(FIRST_PATIENCE, goodbye).await;
        }
        Ok(())
    }

    /// Finds the next command to send, if it is time for one. It breaks when the session is over.
    fn take_turns(&mut self) -> io::Result<ControlFlow<()>> {
        while self.under_way.is_none() {
            if let Some(setting) = self.settings.pop_front() {
                self.under_way = Some(Sent { line: setting.into(), origin: None, signal: None });
            } else if let Some((quit, _)) = self.running.take_interruption() {
                // The server may be away, and the reply is always the same.
                let _ = self.pass_on(quit, &self.format.render_for(quit.id, &Ok(Reply::Done {})))?;
                return Ok(ControlFlow::Break(()));
            } else if self.is_quitting {
                break;
            } else if let Some(line) = self.input.queue.pop().map(Bytes::copy_from_slice) {
                if self.take_turn(line)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            } else if self.input.queue.has_ended() && self.running.is_empty() {
                return Ok(ControlFlow::Break(()));
            } else {
                break;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn take_turn(&mut self, line: Bytes) -> io::Result<ControlFlow<()>> {
        let Some(request) = Request::read(&line) else { return Ok(ControlFlow::Continue(())) };
        if self.supervisor.echoes() {
            echo(&mut self.output, &line)?;
        }
        let origin = Origin { line: self.input.queue.line_number(), id: request.id };
        if request.command != Ok(Command::Quit) {
            let blocks = origin.id.is_none() && request.command.is_ok_and(|command| command.takes_time());
            let signal = blocks.then(|| self.running.start_search(origin));
            self.under_way = Some(Sent { line, origin: Some(origin), signal });
        } else if let Err(refusal) = self.running.admit(request) {
            return self.pass_on(origin, &self.format.render_for(origin.id, &Err(refusal)));
        } else {
            self.running.interrupt(origin, Interruption::QUIT);
            self.is_quitting = true;
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Sends what the server has not had, and waits for it or for the user. So it also keeps an idle player present.
    async fn exchange(&mut self) -> Result<ControlFlow<()>, Break> {
        let connection = self.connection.as_mut().ok_or_else(silent)?;
        if !self.is_quitting {
            self.running.heed(&mut self.input.queue);
        }
        if let Some(Sent { line, signal, .. }) = &self.under_way {
            connection.tell(None, signal.as_ref().map_or(Signal::Open, SharedSignal::get)).await?;
            connection.send_once(self.number, line).await?;
        }
        // These come second, as a server that owes the reply to that command starts nothing again before it has it.
        for (origin, signal) in &self.started {
            connection.tell(origin.id, signal.get()).await?;
        }
        tokio::select! {
            () = self.input.receive(), if !self.is_quitting => Ok(ControlFlow::Continue(())),
            message = connection.receive() => self.hear(message?),
        }
    }

    fn hear(&mut self, message: ServerMessage<Value>) -> Result<ControlFlow<()>, Break> {
        match message {
            ServerMessage::Resumed { .. } => return Err(garbled().into()),
            ServerMessage::Info(info) => write(&mut self.output, &info)?,
            ServerMessage::Started { bookmark, .. } => {
                let origin = self.end_turn(bookmark)?.ok_or_else(garbled)?;
                self.started.push((origin, self.running.start_search(origin)));
            }
            ServerMessage::Finished { id, text, bookmark } => {
                self.bookmark = Some(bookmark);
                self.connection.iter_mut().for_each(|connection| connection.forget(id));
                let finished = self.started.extract_if(.., |(origin, _)| origin.id == Some(id)).next();
                return Ok(self.pass_on(finished.ok_or_else(garbled)?.0, &text)?);
            }
            ServerMessage::Reply { text, bookmark, warning } => {
                warning.inspect(|warning| self.supervisor.warn(&printable(warning)));
                self.format = if text.starts_with('{') { Format::Json } else { Format::Text };
                if let Some(origin) = self.end_turn(bookmark)? {
                    return Ok(self.pass_on(origin, &text)?);
                } else if let Some(refusal) = refusal_in(&text) {
                    return Err(Break::Failed(Error::Setting(printable(refusal.message()))));
                }
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Notes that the server has taken the command under way, and returns whose it is.
    fn end_turn(&mut self, bookmark: Value) -> Result<Option<Origin>, Outage> {
        let sent = self.under_way.take().ok_or_else(garbled)?;
        self.number += 1;
        self.bookmark = Some(bookmark);
        Ok(sent.origin)
    }

    fn pass_on(&mut self, origin: Origin, reply: &str) -> io::Result<ControlFlow<()>> {
        self.running.finish(origin);
        write(&mut self.output, reply)?;
        Ok(refusal_in(reply)
            .map_or(ControlFlow::Continue(()), |refusal| self.supervisor.refused(origin.line, &refusal)))
    }

    /// Opens a socket, perhaps in place of one that was `lost`. Unless a command is under way, it may
    /// return without one when the user sends something, which may be `quit`.
    async fn connect(&mut self, lost: Option<Outage>) -> Result<(), Error> {
        let server = self.dialer.server.clone();
        let give_up = |outage: Outage| Error::Unreachable { server: server.clone(), cause: outage.cause };
        match lost {
            Some(outage) if outage.is_final => return Err(give_up(outage)),
            Some(outage) if self.connection.take().is_some() => {
                self.supervisor.warn(&format!("connection lost to {server} ({}); trying again", outage.cause));
            }
            _ => {}
        }
        let (mut pause, mut wanted_at) = (SHORTEST_PAUSE, Instant::now());
        loop {
            let outage = match timeout(DIAL_TIME, self.resume()).await.unwrap_or_else(|_| Err(silent())) {
                Ok(()) => return Ok(()),
                Err(outage) => outage,
            };
            if self.was_connected && !self.is_quitting && !self.input.queue.has_ended() {
                wanted_at = Instant::now();
            }
            let patience = if self.was_connected { LAST_PATIENCE } else { FIRST_PATIENCE };
            if outage.is_final || wanted_at.elapsed() > patience {
                return Err(give_up(outage));
            }
            tokio::select! {
                () = sleep(pause) => pause = LONGEST_PAUSE.min(pause * 3 / 2),
                () = self.input.receive(), if !self.is_quitting => if self.was_connected && self.under_way.is_none() {
                    return Ok(());
                },
            }
        }
    }

    async fn resume(&mut self) -> Result<(), Outage> {
        let connection = Connection::resume(&self.dialer, self.number, self.bookmark.as_ref()).await?;
        if self.was_connected {
            self.supervisor.warn("connection restored");
        }
        self.was_connected = true;
        self.connection = Some(connection);
        Ok(())
    }
}

//! The other end of the protocol: a [`Client`] of an engine in this process, in another, or on a server.

pub(crate) mod bot;
mod monitor;
#[cfg(feature = "cli")]
pub(crate) mod process;
pub(crate) mod quoting;
#[cfg(feature = "web")]
pub(crate) mod socket;
mod streams;
mod transport;

use std::collections::VecDeque;
use std::time::{Duration, Instant};
use std::{fmt, io};

pub(crate) use monitor::Monitor;
use streams::Streams;
pub use transport::Exit;
pub(crate) use transport::{Silence, Transport};

use crate::notation::Quoted;
use crate::protocol::reply::read::{Ending, id_of};
use crate::protocol::reply::{Answer, Info, Reply, Unreadable};
use crate::protocol::{Command, Id, Session};
use crate::refusal::Refusal;

/// It stands for a wait with no limit, which an `Instant` cannot hold.
const CENTURY: Duration = Duration::from_secs(100 * 365 * 24 * 60 * 60);

/// Why a [`Client`] has no reply to give.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine refused the command, and has changed nothing.
    #[error("{}", .0.message())]
    Refused(#[from] Refusal),
    /// What the engine wrote is no reply to the command.
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    /// The engine could not be started.
    #[error("cannot start {}: {cause}", Quoted(engine))]
    Start {
        /// Its command line, or other words for it.
        engine: String,
        /// What stood in the way.
        cause: String,
    },
    /// The engine has gone, or the server cannot be reached.
    #[error("the session has ended ({0})")]
    Ended(Exit),
}

impl Error {
    fn start(engine: &str, cause: impl ToString) -> Self {
        Self::Start { engine: engine.to_owned(), cause: cause.to_string() }
    }
}

impl Unreadable {
    fn unasked() -> Self {
        Self("no command has asked for it".to_owned())
    }
}

/// Something that an engine has sent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Message {
    /// How far a search has come, with the id that it was sent with.
    Info(Option<Id>, Info),
    /// A command and its id, with its reply or its refusal.
    Answer(Option<Id>, Box<Command>, Answer),
}

/// Sends an engine [`Command`]s, and gives its [`Reply`]s. Dropping it ends the engine's session.
///
/// ```
/// use stratego::{Client, Command, Query, Reply, Session, Side, Status};
///
/// let mut client = Client::in_process(Session::new())?;
/// for side in Side::ALL {
///     client.ask(Command::AutoSetup(side, Default::default()))?;
/// }
/// assert_eq!(client.ask(Query::Status)?, Reply::Status { ply: 0, status: Status::Turn(Side::Red) });
/// # Ok::<(), stratego::client::Error>(())
/// ```
pub struct Client {
    pub(crate) transport: Box<dyn Transport>,
    unanswered: VecDeque<(Option<Id>, Command)>,
    /// The lines so far of the reply that is coming in.
    partial_reply: String,
    /// The answers that came while `ask` waited for a later one.
    set_aside: VecDeque<Message>,
}

/// A line of an engine's output.
pub(crate) struct Line {
    pub(crate) text: String,
    /// How it ends its reply, if it is the last.
    pub(crate) ending: Option<Ending>,
}

impl From<String> for Line {
    fn from(text: String) -> Self {
        Self { ending: Ending::of(&text), text }
    }
}

impl Client {
    pub(crate) fn new(transport: impl Transport + 'static) -> Self {
        let (unanswered, partial_reply, set_aside) = Default::default();
        Self { transport: Box::new(transport), unanswered, partial_reply, set_aside }
    }

    /// Runs a session on a thread of this process.
    ///
    /// # Errors
    /// The system would not give a thread or a pipe.
    pub fn in_process(mut session: Session) -> Result<Self, Error> {
        Self::begin("a session", Streams::of_thread(move |input, output| session.serve(input, output)))
    }

    /// Starts an engine, such as `stratego`, with pipes to its stdin and stdout.
    ///
    /// # Errors
    /// It could not be started, or it ended at once.
    pub fn spawn(engine: &mut std::process::Command) -> Result<Self, Error> {
        let streams = Streams::of_child(engine);
        Self::begin(&engine.get_program().to_string_lossy(), streams)
    }

    /// Asks for JSON, which says more than text. An engine that has only text is understood too.
    fn begin(engine: &str, streams: io::Result<Streams>) -> Result<Self, Error> {
        let mut client = Self::new(streams.map_err(|error| Error::start(engine, error))?);
        match client.ask(Command::SetOption { name: "Format".to_owned(), value: "json".to_owned() }) {
            Ok(_) | Err(Error::Refused(_)) => Ok(client),
            Err(error) => Err(error),
        }
    }

    /// Sends a command, and waits for its reply. The answers to earlier commands are kept for [`receive`](Self::receive).
    ///
    /// # Errors
    /// The command was refused, a reply cannot be read, or the engine has gone.
    pub fn ask(&mut self, command: impl Into<Command>) -> Result<Reply, Error> {
        self.send(command);
        loop {
            match self.next_message(CENTURY)? {
                Some(Message::Answer(None, _, answer)) if self.unanswered.iter().all(|(id, _)| id.is_some()) => {
                    return Ok(answer?);
                }
                Some(earlier @ Message::Answer(..)) => self.set_aside.push_back(earlier),
                Some(Message::Info(..)) | None => {}
            }
        }
    }

    /// Sends a command, and leaves its answer to [`receive`](Self::receive).
    pub fn send(&mut self, command: impl Into<Command>) {
        self.post(None, command.into());
    }

    /// The same under an id, so that later commands do not wait for a search or a `wait`.
    pub fn send_with_id(&mut self, id: Id, command: impl Into<Command>) {
        self.post(Some(id), command.into());
    }

    fn post(&mut self, id: Option<Id>, command: Command) {
        let line = id.map_or_else(|| command.to_string(), |id| format!("@{id} {command}"));
        // With no deadline it fails only if the engine has gone, which the next read tells.
        let _ = self.transport.send(&line, Instant::now() + CENTURY);
        self.unanswered.push_back((id, command));
    }

    /// The command that a reply is for.
    fn take_unanswered(&mut self, id: Option<Id>, ending: &Ending) -> Option<Command> {
        let mut with_that_id = (0..self.unanswered.len()).filter(|&index| self.unanswered[index].0 == id);
        Some(self.unanswered.remove(with_that_id.nth(ending.is_for_second().into())?)?.1)
    }

    /// The engine's next message, or `None` if there is none within `longest`.
    ///
    /// # Errors
    /// A reply cannot be read, or the engine has gone.
    pub fn receive(&mut self, longest: Duration) -> Result<Option<Message>, Error> {
        match self.set_aside.pop_front() {
            Some(message) => Ok(Some(message)),
            None => self.next_message(longest),
        }
    }

    fn next_message(&mut self, longest: Duration) -> Result<Option<Message>, Error> {
        let deadline = Instant::now() + longest.min(CENTURY);
        loop {
            let line = match self.line(deadline) {
                Ok(line) => line,
                Err(Silence::Late) => return Ok(None),
                Err(_) => return Err(Error::Ended(self.transport.end(Instant::now() + transport::TIME_TO_LEAVE))),
            };
            if line.ending.is_none()
                && let Some(info) = Info::read(&line.text)
            {
                return Ok(Some(Message::Info(id_of(&line.text), info)));
            }
            self.partial_reply.extend([&line.text, "\n"]);
            if let Some(ending) = &line.ending {
                let id = id_of(&line.text);
                let text = std::mem::take(&mut self.partial_reply);
                let command = self.take_unanswered(id, ending).ok_or_else(Unreadable::unasked)?;
                let answer = Reply::read(&command, &text)?;
                return Ok(Some(Message::Answer(id, Box::new(command), answer)));
            }
        }
    }

    /// The next line as it was written, for a caller that judges the engine by it.
    pub(crate) fn line(&mut self, deadline: Instant) -> Result<Line, Silence> {
        self.transport.line(deadline).map(Line::from)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // The end of input alone would let a search run to its limit.
        if !self.unanswered.is_empty() {
            self.send(Command::Stop(None));
        }
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client").field("unanswered", &self.unanswered.len()).finish_non_exhaustive()
    }
}

impl Ending {
    /// Whether it is for the second command with its id, which is refused before the first is answered.
    pub(crate) fn is_for_second(&self) -> bool {
        matches!(self, Self::Error(refusal) if refusal.code == crate::refusal::Code::IdInUse)
    }
}

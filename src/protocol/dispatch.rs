//! Takes a session's lines in their turn, and writes each reply when it is due. It reads nothing, and runs no search.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use super::cue::Cue;
use super::grammar::Request;
use super::id::Id;
use super::queue::Queue;
use super::reply::{Answer, Info, Reply};
use super::running::{Interruption, Origin, Running, SharedSignal};
use super::search::{Found, Search};
use super::session::{Context, Next, Session, no_server};
use crate::host::{self, rehearsal};
use crate::refusal::Refusal;

/// Where replies are written, and who hears where each begins and ends.
pub trait Output: Write {
    /// A line has its turn.
    fn begin(&mut self, _line: &[u8]) -> io::Result<()> {
        Ok(())
    }

    /// What was just written is the whole reply to the line of this number, and empty if that is blank.
    /// Breaking ends the session.
    fn replied(&mut self, _line: u64, _refusal: Option<&Refusal>) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// What was just written are `info` lines of the search that has this line number.
    fn informed(&mut self, _line: u64) {}

    /// Hears what the person who runs the engine should know.
    fn warn(&mut self, warning: &str) {
        log::warn!("{warning}");
    }
}

/// Why [`Dispatcher::advance`] has returned.
#[derive(Debug)]
pub enum Pause {
    /// Every line has its reply.
    Idle,
    /// Commands are running. Call again when there is input or a search has ended, and soon while a `wait` runs.
    Busy,
    /// Run this under its signal, and pass on its `info` and what it finds.
    Search(Origin, Search, SharedSignal),
    /// The session is over.
    Ended,
}

/// A session's input and its running commands. The session is lent for each call.
#[derive(Debug, Default)]
pub struct Dispatcher {
    /// The lines that wait their turn.
    pub queue: Queue,
    pub(super) running: Running,
    has_ended: bool,
}

impl Dispatcher {
    /// Does all that can be done at once.
    ///
    /// # Errors
    /// Writing failed.
    pub fn advance(&mut self, session: &mut Session, out: &mut impl Output) -> io::Result<Pause> {
        while !self.has_ended {
            if !self.running.is_empty() {
                self.answer_what_is_due(session, out)?;
                if self.has_ended {
                    break;
                } else if self.running.is_blocked() {
                    return Ok(Pause::Busy);
                }
            }
            let Some(line) = self.queue.pop() else {
                match (self.running.is_empty(), self.queue.has_ended()) {
                    (true, true) => break,
                    (true, false) => return Ok(Pause::Idle),
                    (false, _) => return Ok(Pause::Busy),
                }
            };
            out.begin(line)?;
            if rehearsal::is_on()
                && let Some(cue) = str::from_utf8(line).ok().and_then(Cue::read)
            {
                self.take_cue(cue, session, out)?;
                continue;
            }
            let request = if session.take_short_cut(line, out)? { None } else { Request::read(line) };
            let Some(request) = request else {
                self.has_ended = out.replied(self.queue.line_number(), None).is_break();
                continue;
            };
            if let Some(search) = self.start(request, session, out)? {
                return Ok(search);
            }
        }
        Ok(Pause::Ended)
    }

    /// Writes a report of a search.
    ///
    /// # Errors
    /// Writing failed.
    pub fn inform(&self, origin: Origin, info: &Info, session: &Session, out: &mut impl Output) -> io::Result<()> {
        if !self.has_ended {
            out.write_all(session.render_info(origin.id, info).as_bytes())?;
            out.informed(origin.line);
        }
        Ok(())
    }

    /// Answers a search that has ended.
    ///
    /// # Errors
    /// Writing failed.
    pub fn conclude(
        &mut self,
        origin: Origin,
        found: Found,
        session: &mut Session,
        out: &mut impl Output,
    ) -> io::Result<()> {
        if self.has_ended {
            return Ok(());
        }
        self.running.heed(&mut self.queue);
        let signal = self.running.finish(origin);
        let (answer, _) = session.conclude(found, signal, Context::alone(host::game_time()));
        self.reply(origin, &answer, session, out)
    }

    /// Whether a `wait` runs, whose end only the passing of time may bring.
    pub fn has_wait(&self) -> bool {
        self.running.has_wait()
    }

    /// How long it is until the passing of time ends a `wait`, if it ever does.
    pub fn time_to_wait(&self, session: &Session) -> Option<Duration> {
        let on_clock = session.deadline().filter(|_| self.has_wait()).map(|end| end.saturating_sub(host::game_time()));
        on_clock.into_iter().chain(self.running.time_to_wait()).min()
    }

    fn start(&mut self, request: Request, session: &mut Session, out: &mut impl Output) -> io::Result<Option<Pause>> {
        let origin = Origin { line: self.queue.line_number(), id: request.id };
        let (next, effects) = match self.running.admit(request) {
            Ok(command) => {
                let now = if session.needs_time_for(&command) { host::game_time() } else { Duration::ZERO };
                session.step(command, Context::alone(now))
            }
            Err(refusal) => (refusal.into(), Default::default()),
        };
        match next {
            Next::Answer(answer) => self.reply(origin, &answer, session, out)?,
            Next::Seating(_) => self.reply(origin, &Err(no_server()), session, out)?,
            Next::Interrupt(interruption) => self.running.interrupt(origin, interruption),
            Next::Wait(longest) => {
                self.running.start_wait(origin, longest);
                if rehearsal::is_on() && origin.id.is_none() && longest.is_some() {
                    self.let_time_pass(None, session);
                }
            }
            Next::Search(search) => return Ok(Some(Pause::Search(origin, search, self.running.start_search(origin)))),
        }
        effects.warning.inspect(|warning| out.warn(warning));
        Ok(None)
    }

    fn take_cue(&mut self, cue: Cue, session: &Session, out: &mut impl Output) -> io::Result<()> {
        match cue {
            Cue::Advance(time) => rehearsal::advance(time),
            Cue::Await(id) => self.let_time_pass(Some(id), session),
            Cue::AwaitNumber(_) | Cue::Settle(_) => {}
        }
        self.reply(Origin { line: self.queue.line_number(), id: None }, &Ok(Reply::Done {}), session, out)
    }

    /// Moves a rehearsal's time on to the end of the `wait` with this id, unless that has its answer already.
    fn let_time_pass(&mut self, id: Option<Id>, session: &Session) {
        self.running.heed(&mut self.queue);
        let to_flag = session.deadline().map(|deadline| deadline.saturating_sub(host::game_time()));
        let time = self.running.time_to_end(|origin| origin.id == id, to_flag);
        rehearsal::advance(time.filter(|_| !session.has_untold_timeout).unwrap_or_default());
    }

    fn answer_what_is_due(&mut self, session: &mut Session, out: &mut impl Output) -> io::Result<()> {
        self.running.heed(&mut self.queue);
        for (origin, signal) in self.running.waits() {
            if let (Some(answer), _) = session.news(Context::alone(host::game_time()), signal) {
                self.running.finish(origin);
                self.reply(origin, &answer, session, out)?;
            }
        }
        if let Some((origin, interruption)) = self.running.take_interruption() {
            self.reply(origin, &Ok(Reply::Done {}), session, out)?;
            self.has_ended |= interruption == Interruption::QUIT;
        }
        Ok(())
    }

    fn reply(&mut self, origin: Origin, answer: &Answer, session: &Session, out: &mut impl Output) -> io::Result<()> {
        if self.has_ended {
            return Ok(());
        }
        session.write(origin.id, answer, out)?;
        if out.replied(origin.line, answer.as_ref().err()).is_break() {
            self.has_ended = true;
            self.running.signal(Interruption::CANCEL_ALL);
        }
        Ok(())
    }
}

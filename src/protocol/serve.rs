//! A session's loop: a line in, a reply out.

use std::io::{self, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use super::Ahead;
use super::grammar::{self, LineKind};
use super::input::Input;
use super::patient::Patient;
use super::reply::{self, Answer};
use super::search::{Client, POLL};
use super::session::{Session, Step};
use crate::game::Move;
use crate::host;
use crate::notation::action;
use crate::refusal::{Code, Refusal};

const OUTPUT_BUFFER: usize = 64 << 10;
const NO_SERVER: &str = "tables need a server: start one with `stratego web`, and run `stratego connect ADDRESS` \
                         in place of this engine";

/// Whoever runs a session's loop, and what it wants of it beyond the replies.
pub(crate) trait Supervisor {
    /// Whether to print each command before its reply.
    fn echoes(&self) -> bool {
        false
    }

    /// Hears that the line with this number was refused, and may end the session.
    fn refused(&mut self, _line: u64, _refusal: &Refusal) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn warn(&mut self, warning: &str) {
        log::warn!("{warning}");
    }
}

impl Supervisor for () {}

/// How a line was answered.
#[derive(Debug)]
pub(crate) enum Responded {
    Done,
    Refused(Refusal),
    Quit,
}

impl Session {
    /// Answers each line of `input` on `output`, until `quit` or the end of input.
    ///
    /// Input is read on the calling thread. Only during a search or a `wait` does another thread
    /// read, to watch for `stop`; it may still be blocked on `input` when this returns.
    ///
    /// # Errors
    /// Reading or writing failed, which also ends any search.
    pub fn serve(&mut self, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
        self.serve_with(input, output, &mut ())
    }

    pub(crate) fn serve_with(
        &mut self,
        input: impl Read + Send + 'static,
        output: impl Write,
        supervisor: &mut impl Supervisor,
    ) -> io::Result<()> {
        let mut input = Input::new(Patient(input));
        let mut output = BufWriter::with_capacity(OUTPUT_BUFFER, Patient(output));
        let echoes = supervisor.echoes();
        loop {
            let Some(line) = input.queue.pop() else {
                output.flush()?;
                if input.wait()? {
                    continue;
                }
                return Ok(());
            };
            if echoes {
                echo(&mut output, line)?;
            }
            if self.take_short_cut(line, &mut output)? {
                continue;
            }
            let step = self.step(line, None);
            let responded = self.finish(step, &mut output, || input.ahead())?;
            if let Some(warning) = self.take_warning() {
                supervisor.warn(warning);
            }
            let flow = match responded {
                Responded::Done => ControlFlow::Continue(()),
                Responded::Refused(refusal) => supervisor.refused(input.queue.line_number(), &refusal),
                Responded::Quit => ControlFlow::Break(()),
            };
            if flow.is_break() {
                return output.flush();
            }
        }
    }

    /// The whole reply to one line, which is empty for a blank or comment line.
    ///
    /// Nothing can follow the line, so `go infinite` and `wait` answer at once.
    pub fn reply(&mut self, line: impl AsRef<[u8]>) -> String {
        let mut output = Vec::new();
        let written = self.respond(line.as_ref(), &mut output, || Ahead::Closed);
        debug_assert!(written.is_ok(), "writing to memory cannot fail");
        if let Some(warning) = self.take_warning() {
            ().warn(warning);
        }
        String::from_utf8_lossy(&output).into_owned()
    }

    /// Answers one line. A search or a `wait` asks `ahead` whether to go on.
    pub(crate) fn respond(
        &mut self,
        line: &[u8],
        out: &mut impl Write,
        ahead: impl FnMut() -> Ahead,
    ) -> io::Result<Responded> {
        if self.take_short_cut(line, out)? {
            return Ok(Responded::Done);
        }
        let step = self.step(line, None);
        self.finish(step, out, ahead)
    }

    /// Carries out a line that needs no reply, such as one made from a command-line flag.
    #[cfg(feature = "cli")]
    pub(crate) fn configure(&mut self, line: &str) -> Result<(), Refusal> {
        match self.step(line.as_bytes(), None) {
            Step::Answer(answer) => answer.into_refusal().map_or(Ok(()), Err),
            Step::Nothing | Step::Quit | Step::Search(_) | Step::Wait(_) | Step::Table(_) => Ok(()),
        }
    }

    /// What the last command has to say to the person who runs the engine.
    pub(crate) const fn take_warning(&mut self) -> Option<&'static str> {
        self.warning.take()
    }

    /// A short cut for a legal `move e4e5` or `undo` in a game with no clock, which is nearly every line.
    ///
    /// It returns false, with nothing changed or written, for a line that must go the long way.
    #[inline(always)]
    fn take_short_cut(&mut self, line: &[u8], out: &mut impl Write) -> io::Result<bool> {
        match action::bare_move(line) {
            _ if self.game.has_clock() => Ok(false),
            Some(played) => self.play_bare_move(played, out),
            None if line == b"undo" => self.undo_one(out),
            None => Ok(false),
        }
    }

    #[inline(always)]
    fn play_bare_move(&mut self, played: Move, out: &mut impl Write) -> io::Result<bool> {
        if self.seat.is_some() && self.role().check_turn(&self.own_status()).is_err() {
            return Ok(false);
        }
        let Ok(ply) = self.game.play(played, Duration::ZERO) else { return Ok(false) };
        log::debug!("command move");
        reply::write_move(self.options.format, self.game.game(), ply, out)?;
        Ok(true)
    }

    #[inline(never)]
    fn undo_one(&mut self, out: &mut impl Write) -> io::Result<bool> {
        if self.seat.is_some() || self.game.undo(1, Duration::ZERO).is_err() {
            return Ok(false);
        }
        log::debug!("command undo");
        self.write(&self.changed().into(), out)?;
        Ok(true)
    }

    /// Does what is left of a step, and writes its answer.
    fn finish(&mut self, step: Step, out: &mut impl Write, mut ahead: impl FnMut() -> Ahead) -> io::Result<Responded> {
        let answer = match step {
            Step::Nothing => return Ok(Responded::Done),
            Step::Quit => return self.write(&Answer::done(), out).map(|()| Responded::Quit),
            Step::Answer(answer) => answer,
            Step::Table(_) => Answer::refused(Code::NoTable.because(NO_SERVER)),
            Step::Wait(longest) => {
                out.flush()?;
                self.wait(longest, &mut ahead)
            }
            Step::Search(search) => {
                out.flush()?;
                let mut client = Connection { out, ahead, written: Ok(()) };
                let answer = self.search(search, &mut client);
                client.written?;
                answer
            }
        };
        self.write(&answer, out)?;
        Ok(answer.into_refusal().map_or(Responded::Done, Responded::Refused))
    }

    fn wait(&mut self, longest: Option<Duration>, mut ahead: impl FnMut() -> Ahead) -> Answer {
        let start = host::now();
        loop {
            let timed_out = longest.is_some_and(|longest| host::now().saturating_sub(start) >= longest);
            if let Some(answer) = self.news(None, timed_out || ahead() != Ahead::Open) {
                return answer;
            }
            host::sleep(POLL);
        }
    }
}

/// Prints a command as a transcript has it, with the transcript's words for what cannot be printed.
#[cold]
fn echo(out: &mut impl Write, line: &[u8]) -> io::Result<()> {
    if grammar::is_too_long(line) {
        return writeln!(out, "> $MIB$MIB");
    }
    if grammar::classify(line) == LineKind::Blank {
        return Ok(());
    }
    write!(out, "> ")?;
    for chunk in grammar::trimmed(line).trim_ascii_start().utf8_chunks() {
        let invalid = if chunk.invalid().is_empty() { "" } else { "$BADBYTE" };
        write!(out, "{}{invalid}", chunk.valid())?;
    }
    writeln!(out)
}

struct Connection<'a, W, A> {
    out: &'a mut W,
    ahead: A,
    /// A client that cannot be written to has gone, and its search ends.
    written: io::Result<()>,
}

impl<W: Write, A: FnMut() -> Ahead> Client for Connection<'_, W, A> {
    fn ahead(&mut self) -> Ahead {
        if self.written.is_ok() { (self.ahead)() } else { Ahead::Stop }
    }

    fn info(&mut self, lines: &[u8]) {
        if self.written.is_ok() {
            self.written = self.out.write_all(lines).and_then(|()| self.out.flush());
        }
    }
}

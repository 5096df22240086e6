//! A session's loop: a line in, a reply out.

use std::io::{self, BufWriter, Read, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use super::command::Command;
use super::grammar::{self, LineKind};
use super::input::Input;
use super::patient::Patient;
use super::queue::Ahead;
use super::reply::{self, Answer, Reply};
use super::search::{Listener, POLL};
use super::session::{Context, Next, Session};
use crate::game::Move;
use crate::host;
use crate::notation::action;
use crate::refusal::{Code, Refusal};

const OUTPUT_BUFFER: usize = 64 << 10;
const NO_SERVER: &str = "tables need a server: start one with `stratego web`, and run `stratego connect ADDRESS` \
                         in place of this engine";

/// Whoever runs a session's loop, and what it wants of it beyond the replies.
pub trait Supervisor {
    /// Whether to print each command before its reply.
    fn echoes(&self) -> bool {
        false
    }

    /// Hears that the line with this number was refused, and may end the session.
    fn refused(&mut self, _line: u64, _refusal: &Refusal) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Hears what the person who runs the engine should know.
    fn warn(&mut self, warning: &str) {
        log::warn!("{warning}");
    }
}

impl Supervisor for () {}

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

    #[doc(hidden)]
    pub fn serve_with(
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
            let (command, number) = (grammar::parse(line), input.queue.line_number());
            let flow = self.carry_out(command, number, &mut output, || input.ahead(), supervisor)?;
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
        let written = self.respond(line.as_ref(), &mut output, || Ahead::Closed, &mut ());
        debug_assert!(written.is_ok(), "writing to memory cannot fail");
        String::from_utf8_lossy(&output).into_owned()
    }

    /// Carries out a command, with no text in between. As with [`reply`](Self::reply), nothing can follow it.
    ///
    /// ```
    /// use stratego::{Query, Reply, Session};
    ///
    /// let reply = Session::new().ask(&Query::History.into())?;
    /// assert_eq!(reply, Reply::History { moves: Vec::new() });
    /// # Ok::<(), stratego::Refusal>(())
    /// ```
    ///
    /// # Errors
    /// The command was refused, and has changed nothing.
    pub fn ask(&mut self, command: &Command) -> Result<Reply, Refusal> {
        let ahead = || Ahead::Closed;
        match self.step(command.clone(), Context::alone(host::now())).0 {
            Next::Answer(answer) => answer,
            Next::Quit => Ok(Reply::Done {}),
            Next::Seating(_) => Err(Code::NoTable.because(NO_SERVER)),
            Next::Wait(longest) => self.wait(longest, ahead),
            Next::Search(search) => {
                let found = search.run(&mut Connection { out: &mut io::sink(), ahead, written: Ok(()) });
                self.conclude(found, host::now()).0
            }
        }
    }

    /// Answers one line, and breaks at `quit`. A search or a `wait` asks `ahead` whether to go on.
    #[doc(hidden)]
    pub fn respond(
        &mut self,
        line: &[u8],
        out: &mut impl Write,
        ahead: impl FnMut() -> Ahead,
        supervisor: &mut impl Supervisor,
    ) -> io::Result<ControlFlow<()>> {
        if self.take_short_cut(line, out)? {
            return Ok(ControlFlow::Continue(()));
        }
        self.carry_out(grammar::parse(line), 1, out, ahead, supervisor)
    }

    /// Carries out a line that needs no reply, such as one made from a command-line flag. Returns its warning.
    #[doc(hidden)]
    pub fn configure(&mut self, line: &str) -> Result<Option<&'static str>, Refusal> {
        match self.step(line.parse()?, Context::alone(host::now())) {
            (Next::Answer(answer), effects) => answer.map(|_| effects.warning),
            (Next::Quit | Next::Search(_) | Next::Wait(_) | Next::Seating(_), _) => Ok(None),
        }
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
        if self.seat.is_some() && self.role(&Context::alone(Duration::ZERO)).check_turn(&self.own_status()).is_err() {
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
        self.write(&Ok(self.changed(&Context::alone(Duration::ZERO))), out)?;
        Ok(true)
    }

    /// Does all of a command, and writes its answer.
    fn carry_out(
        &mut self,
        command: Result<Option<Command>, Refusal>,
        line_number: u64,
        out: &mut impl Write,
        mut ahead: impl FnMut() -> Ahead,
        supervisor: &mut impl Supervisor,
    ) -> io::Result<ControlFlow<()>> {
        let (next, effects) = match command {
            Ok(Some(command)) => self.step(command, Context::alone(host::now())),
            Ok(None) => return Ok(ControlFlow::Continue(())),
            Err(refusal) => (refusal.into(), Default::default()),
        };
        let answer = match next {
            Next::Quit => return self.write(&Ok(Reply::Done {}), out).map(ControlFlow::Break),
            Next::Answer(answer) => answer,
            Next::Seating(_) => Err(Code::NoTable.because(NO_SERVER)),
            Next::Wait(longest) => {
                out.flush()?;
                self.wait(longest, &mut ahead)
            }
            Next::Search(search) => {
                out.flush()?;
                let mut client = Connection { out, ahead, written: Ok(()) };
                let found = search.run(&mut client);
                client.written?;
                self.conclude(found, host::now()).0
            }
        };
        self.write(&answer, out)?;
        effects.warning.inspect(|warning| supervisor.warn(warning));
        Ok(answer.err().map_or(ControlFlow::Continue(()), |refusal| supervisor.refused(line_number, &refusal)))
    }

    fn wait(&mut self, longest: Option<Duration>, mut ahead: impl FnMut() -> Ahead) -> Answer {
        let start = host::now();
        loop {
            let timed_out = longest.is_some_and(|longest| host::now().saturating_sub(start) >= longest);
            let must_answer = timed_out || ahead() != Ahead::Open;
            if let (Some(answer), _) = self.news(Context::alone(host::now()), must_answer) {
                return answer;
            }
            host::sleep(POLL);
        }
    }
}

/// Prints a command as a transcript has it, with the transcript's words for what cannot be printed.
#[cold]
pub fn echo(out: &mut impl Write, line: &[u8]) -> io::Result<()> {
    if grammar::is_too_long(line) {
        return writeln!(out, "> $MIB$MIB");
    }
    if LineKind::of(line) == LineKind::Blank {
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

impl<W: Write, A: FnMut() -> Ahead> Listener for Connection<'_, W, A> {
    fn ahead(&mut self) -> Ahead {
        if self.written.is_ok() { (self.ahead)() } else { Ahead::Stop }
    }

    fn info(&mut self, lines: &[u8]) {
        if self.written.is_ok() {
            self.written = self.out.write_all(lines).and_then(|()| self.out.flush());
        }
    }
}

//! A session's loop: a line in, a reply out.

use std::io::{self, BufWriter, Read, Write};

use super::command::{Command, Search};
use super::input::{Ahead, Input, within_limit};
use super::options::Format;
use super::patient::Patient;
use super::reply::Reply;
use super::search::Client;
use super::{Session, grammar, json, text};
use crate::player::Progress;
use crate::refusal::Refusal;

/// What a line calls for.
enum Step {
    Nothing,
    Answer(Result<Reply, Refusal>),
    Search(Search),
    Quit,
}

impl Session {
    /// Answers each line of `input` on `output`, until `quit` or the end of input.
    ///
    /// Input is read on the calling thread. Only during a search does another thread read, to
    /// watch for `stop`; it may still be blocked on `input` when this returns.
    ///
    /// # Errors
    /// Reading or writing failed, which also ends any search.
    pub fn serve(&mut self, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
        self.serve_with(input, output, |_, _| false, || true)
    }

    /// As [`serve`](Self::serve), with two more ways to end things.
    ///
    /// It returns after a refusal for which `is_fatal`, given the line's number, says so. A search
    /// ends once `is_open` is false, which the reader cannot show from behind a full queue.
    pub(crate) fn serve_with(
        &mut self,
        input: impl Read + Send + 'static,
        output: impl Write,
        mut is_fatal: impl FnMut(u64, &Refusal) -> bool,
        is_open: impl Fn() -> bool,
    ) -> io::Result<()> {
        let mut input = Input::new(Patient(input));
        let mut output = BufWriter::with_capacity(64 << 10, Patient(output));
        let mut number = 0;
        loop {
            let Some(line) = input.line() else {
                output.flush()?;
                if input.wait()? {
                    continue;
                }
                return Ok(());
            };
            number += 1;
            let step = self.step(line);
            let quits = matches!(step, Step::Quit);
            let refusal = self.answer(step, &mut output, || if is_open() { input.ahead() } else { Ahead::Stop })?;
            if quits || refusal.is_some_and(|refusal| is_fatal(number, &refusal)) {
                return output.flush();
            }
        }
    }

    /// The whole reply to one line, which is empty for a blank or comment line.
    ///
    /// Nothing can follow the line, so `go infinite` answers at once.
    pub fn reply(&mut self, line: impl AsRef<[u8]>) -> String {
        let step = self.step(within_limit(line.as_ref()));
        let mut output = Vec::new();
        let written = self.answer(step, &mut output, || Ahead::Closed);
        debug_assert!(written.is_ok(), "writing to memory cannot fail");
        String::from_utf8_lossy(&output).into_owned()
    }

    /// Carries out a line that needs no reply, such as one made from a command-line flag.
    #[cfg(feature = "cli")]
    pub(crate) fn configure(&mut self, line: &str) -> Result<(), Refusal> {
        match self.step(Ok(line.as_bytes())) {
            Step::Answer(answer) => answer.map(drop),
            Step::Nothing | Step::Search(_) | Step::Quit => Ok(()),
        }
    }

    #[inline(always)]
    fn step(&mut self, line: Result<&[u8], Refusal>) -> Step {
        if log::log_enabled!(log::Level::Debug)
            && let Some(name) = line.as_deref().ok().and_then(grammar::name_of)
        {
            log::debug!("command {name}");
        }
        match line.as_deref().ok().and_then(grammar::bare_move) {
            Some(played) => Step::Answer(self.table.bare_move(played)),
            None => self.any_step(line),
        }
    }

    fn any_step(&mut self, line: Result<&[u8], Refusal>) -> Step {
        let command = match line.and_then(grammar::parse) {
            Ok(Some(command)) => command,
            Ok(None) => return Step::Nothing,
            Err(refusal) => return Step::Answer(Err(refusal)),
        };
        match (self.table.permit(&command), command) {
            (Err(refusal), _) => Step::Answer(Err(refusal)),
            (Ok(()), Command::Search(search)) => Step::Search(search),
            (Ok(()), Command::Quit) => Step::Quit,
            (Ok(()), command) => Step::Answer(self.execute(command)),
        }
    }

    /// Writes the reply, and returns it if it was a refusal.
    #[inline(always)]
    fn answer(
        &mut self,
        step: Step,
        out: &mut impl Write,
        ahead: impl FnMut() -> Ahead,
    ) -> io::Result<Option<Refusal>> {
        let format = self.options.format;
        let answer = match step {
            Step::Nothing => return Ok(None),
            Step::Answer(answer) => answer,
            Step::Quit => Ok(Reply::Done),
            Step::Search(search) => {
                out.flush()?;
                let mut client = Connection { out, ahead, format, written: Ok(()) };
                let answer = self.search(search, &mut client);
                client.written?;
                answer
            }
        };
        match (&answer, format) {
            (Ok(reply), Format::Text) => text::reply(out, self.table.rules(), reply)?,
            (Ok(reply), Format::Json) => json::reply(out, self.table.rules(), reply)?,
            (Err(refusal), Format::Text) => text::refusal(out, refusal)?,
            (Err(refusal), Format::Json) => json::refusal(out, refusal)?,
        }
        Ok(answer.err().inspect(|refusal| log::info!("refused a command: {}", refusal.code.name())))
    }
}

struct Connection<'a, W, A> {
    out: &'a mut W,
    ahead: A,
    format: Format,
    /// A client that cannot be written to has gone, and its search ends.
    written: io::Result<()>,
}

impl<W: Write, A: FnMut() -> Ahead> Client for Connection<'_, W, A> {
    fn ahead(&mut self) -> Ahead {
        if self.written.is_ok() { (self.ahead)() } else { Ahead::Stop }
    }

    fn inform(&mut self, progress: &Progress) {
        if self.written.is_ok() {
            let written = match self.format {
                Format::Text => text::info(self.out, progress),
                Format::Json => json::info(self.out, progress),
            };
            self.written = written.and_then(|()| self.out.flush());
        }
    }
}

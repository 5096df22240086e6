//! A session for a program that has its own queue of lines, such as a binding to another language.

use std::io::{self, Write};

use super::grammar::LineKind;
use super::queue::Ahead;
use super::session::Session;
use crate::refusal::Code;

impl Ahead {
    /// What a line in the queue means for the commands before it: [`Stop`](Self::Stop) if it is
    /// `stop`, [`Closed`](Self::Closed) if it is `quit`, and otherwise [`Open`](Self::Open).
    ///
    /// ```
    /// use stratego::Ahead;
    ///
    /// assert_eq!(Ahead::of("STOP # now"), Ahead::Stop);
    /// assert_eq!(Ahead::of("quit\n"), Ahead::Closed);
    /// assert_eq!(Ahead::of("stop it"), Ahead::Open);
    /// ```
    pub fn of(line: impl AsRef<[u8]>) -> Self {
        match one_line(line.as_ref()).map(LineKind::of) {
            Some(LineKind::Stop) => Self::Stop,
            Some(LineKind::Quit) => Self::Closed,
            Some(LineKind::Blank | LineKind::Other) | None => Self::Open,
        }
    }
}

impl Session {
    /// The reply to one line, for a caller that shows a search as it runs, or may stop it.
    ///
    /// A search or a `wait` asks `ahead` many times a second whether to go on. `info` gets each
    /// `info` line as it is made, and the reply leaves those out. Both end in a line feed. The line
    /// may end in one too, but text of several lines is refused with `error syntax`.
    ///
    /// ```
    /// use std::cell::Cell;
    /// use stratego::{Ahead, Session};
    ///
    /// let mut session = Session::new();
    /// session.reply("setup red auto");
    /// session.reply("setup blue auto");
    ///
    /// // Think until the first report.
    /// let ahead = Cell::new(Ahead::Open);
    /// let on_info = |line: &str| {
    ///     assert!(line.starts_with("info depth "));
    ///     ahead.set(Ahead::Stop);
    /// };
    /// let reply = session.reply_with("go infinite", || ahead.get(), on_info);
    /// assert!(reply.starts_with("bestmove "));
    /// ```
    pub fn reply_with(
        &mut self,
        line: impl AsRef<[u8]>,
        ahead: impl FnMut() -> Ahead,
        info: impl FnMut(&str),
    ) -> String {
        let mut output = Output { unflushed: Vec::new(), info };
        let written = match one_line(line.as_ref()) {
            Some(line) => self.respond(line, &mut output, ahead, &mut ()).map(drop),
            None => {
                let refusal = Code::Syntax.because("this text has several lines; send them one at a time");
                self.write(&Err(refusal), &mut output)
            }
        };
        debug_assert!(written.is_ok(), "writing to memory cannot fail");
        String::from_utf8_lossy(&output.unflushed).into_owned()
    }
}

/// The text without a last line feed, unless it has another.
fn one_line(text: &[u8]) -> Option<&[u8]> {
    let line = text.strip_suffix(b"\n").unwrap_or(text);
    (!line.contains(&b'\n')).then_some(line)
}

/// A session flushes its `info` lines and nothing else, so what is left here is the reply.
struct Output<F> {
    unflushed: Vec<u8>,
    info: F,
}

impl<F: FnMut(&str)> Write for Output<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unflushed.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        String::from_utf8_lossy(&self.unflushed).split_inclusive('\n').for_each(&mut self.info);
        self.unflushed.clear();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_of_several_lines_is_refused_whole() {
        let mut session = Session::new();
        let mut reply = |line| session.reply_with(line, || Ahead::Closed, |_| unreachable!());
        assert!(reply("tag Event a\nresign red").starts_with("error syntax this text has several lines"));
        assert_eq!(reply("isready\r\n"), "readyok\nok\n");
        assert_eq!(reply("# A comment.\n"), "");
        assert_eq!(Ahead::of("stop # now\nisready"), Ahead::Open);
    }
}

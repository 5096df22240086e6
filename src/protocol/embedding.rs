//! A session as a function: a call for each command, which returns when that has ended.

use super::command::Command;
use super::grammar::Request;
use super::queue::{Ahead, Signal};
use super::reply::{self, Answer, Info, Reply};
use super::search::{Listener, POLL};
use super::session::{Context, Next, Session, no_server};
use crate::host;
use crate::refusal::Refusal;

impl Session {
    /// The whole reply to one line, which is empty for a blank or comment line.
    ///
    /// Nothing can follow the line, so `go infinite` and `wait` answer at once.
    pub fn reply(&mut self, line: impl AsRef<[u8]>) -> String {
        let mut info_lines = String::new();
        let reply = self.reply_with(line, || Ahead::Closed, |info| info_lines.push_str(info));
        if info_lines.is_empty() { reply } else { info_lines + &reply }
    }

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
        mut ahead: impl FnMut() -> Ahead,
        mut info: impl FnMut(&str),
    ) -> String {
        reply::in_memory(|out| {
            let request = if self.take_short_cut(line.as_ref(), out)? { None } else { Request::read(line.as_ref()) };
            let Some(Request { id, command }) = request else { return Ok(()) };
            let format = self.options.format;
            let tell = |report| {
                let lines = format.render_info(id, &report);
                lines.split_inclusive('\n').for_each(&mut info);
            };
            let answer = command.and_then(|command| self.finish(command, &mut (|| ahead().into(), tell)));
            self.write(id, &answer, out)
        })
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
        self.finish(command.clone(), &mut (|| Signal::Closed, drop::<Info>))
    }

    /// Carries out a line that needs no reply, such as one made from a command-line flag. Returns its warning.
    #[doc(hidden)]
    pub fn configure(&mut self, line: &str) -> Result<Option<&'static str>, Refusal> {
        match self.step(line.parse()?, Context::alone(host::now())) {
            (Next::Answer(answer), effects) => answer.map(|_| effects.warning),
            (Next::Interrupt(_) | Next::Search(_) | Next::Wait(_) | Next::Seating(_), _) => Ok(None),
        }
    }

    fn finish(&mut self, command: Command, listener: &mut dyn Listener) -> Answer {
        let start = host::now();
        let (next, effects) = self.step(command, Context::alone(start));
        effects.warning.inspect(|warning| log::warn!("{warning}"));
        match next {
            Next::Answer(answer) => answer,
            Next::Interrupt(_) => Ok(Reply::Done {}),
            Next::Seating(_) => Err(no_server()),
            Next::Search(search) => self.conclude(search.run(listener), Signal::Open, Context::alone(host::now())).0,
            Next::Wait(longest) => loop {
                let is_over = longest.is_some_and(|longest| host::now().saturating_sub(start) >= longest);
                let signal = if is_over { Signal::Stop } else { listener.signal() };
                if let (Some(answer), _) = self.news(Context::alone(host::now()), signal) {
                    return answer;
                }
                host::sleep(POLL);
            },
        }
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
        assert_eq!(reply("@a isready"), "@a readyok\n@a ok\n");
    }
}

//! A bot that speaks our protocol, or the few lines of it that a match needs.

use std::time::Instant;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;
use nom::sequence::preceded;

use super::{Bot, Decision, Failure};
use crate::arena::process::Process;
use crate::game::{Outcome, Ply, Rules, Setup, Side, View};
use crate::notation::excerpt;
use crate::notation::setup::{self, SetupText};
use crate::notation::words::{self, argument, keyword};

pub(super) struct Native<'a> {
    pub(super) process: &'a mut Process,
    pub(super) rules: Rules,
    pub(super) side: Side,
}

impl Native<'_> {
    /// Sends a command, and hands each data line of its reply to `read`.
    fn ask(&mut self, command: &str, deadline: Instant, mut read: impl FnMut(String)) -> Result<(), Failure> {
        self.process.send(command, deadline)?;
        loop {
            let line = self.process.line(deadline)?;
            if keyword("ok")(&line).is_ok() {
                return Ok(());
            } else if keyword("error")(&line).is_ok() {
                return Err(Failure::wrong(&line, format_args!("an error in reply to {}", excerpt(command))));
            }
            read(line);
        }
    }

    /// Sends a command, and returns the data line of its reply that starts with the words `head`.
    fn ask_for(&mut self, command: &str, head: &[&'static str], deadline: Instant) -> Result<String, Failure> {
        let (mut wanted, mut other) = (None, None);
        self.ask(command, deadline, |line| {
            let fits = head.iter().try_fold(line.as_str(), |rest, word| Some(keyword(word)(rest).ok()?.0)).is_some();
            *(if fits { &mut wanted } else { &mut other }) = Some(line);
        })?;
        let cause = format_args!("the reply has no {} line", head.join(" "));
        wanted.ok_or_else(|| Failure::wrong(other.as_deref().unwrap_or("ok"), cause))
    }

    fn move_line(&self, ply: &Ply) -> String {
        match ply.ranks().map(|ranks| <[_; 2]>::from(ranks).map(|rank| self.rules.rank_name(rank))) {
            Some([attacker, defender]) => format!("move {} {attacker} {defender}", ply.played()),
            None => format!("move {}", ply.played()),
        }
    }
}

impl Bot for Native<'_> {
    fn set_up(&mut self, seed: Option<u64>, deadline: Instant) -> Result<Setup, Failure> {
        if let Some(seed) = seed
            && let Err(silent @ Failure::Silent(_)) = self.ask(&format!("setoption Seed {seed}"), deadline, drop)
        {
            return Err(silent);
        }
        self.ask(&format!("newgame {}", self.rules), deadline, drop)?;
        let side = self.side.name();
        let line = self.ask_for(&format!("setup {side} auto"), &["setup", side], deadline)?;
        let rows = preceded((keyword("setup"), keyword(side)), argument("rows", words::word)).parse(&line);
        let (_, rows) = rows.map_err(|_| Failure::wrong(&line, "the rows are missing"))?;
        SetupText::Rows(rows).resolve(&self.rules, self.side).map_err(|refusal| Failure::wrong(&line, refusal.message))
    }

    fn meet(&mut self, enemy: &Setup, deadline: Instant) -> Result<(), Failure> {
        self.ask(&setup::line(&self.rules, enemy), deadline, drop)
    }

    fn choose(&mut self, _: &View<'_>, go: &str, deadline: Instant) -> Result<Decision, Failure> {
        let line = self.ask_for(go, &["bestmove"], deadline)?;
        let choice = alt((value(None, keyword("resign")), argument("a move", words::a_move).map(Some)));
        let choice = preceded(keyword("bestmove"), choice).parse(&line).ok().map(|(_, choice)| choice);
        match choice {
            Some(Some(played)) => Ok(Decision::Play(played, line)),
            Some(None) => Ok(Decision::Resign),
            None => Err(Failure::wrong(&line, "that is no move")),
        }
    }

    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), Failure> {
        self.ask(&self.move_line(ply), deadline, drop)
    }

    fn dismiss(&mut self, last: Option<&Ply>, _: &Outcome) {
        let lines = last.map_or("quit".to_owned(), |ply| self.move_line(ply) + "\nquit");
        self.process.dismiss(&lines);
    }

    fn epitaph(&mut self, deadline: Instant) -> String {
        self.process.epitaph(deadline)
    }
}

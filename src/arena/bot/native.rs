//! A bot that speaks our protocol, or the few lines of it that a match needs.

use std::time::Instant;

use nom::Parser;
use nom::branch::alt;
use nom::combinator::value;
use nom::sequence::preceded;

use super::{Bot, Decision, Failure};
use crate::arena::Go;
use crate::arena::process::Process;
use crate::game::{Outcome, Ply, Rules, Setup, Side, View};
use crate::notation::excerpt;
use crate::notation::setup::{self, SetupText};
use crate::notation::words::{self, argument, keyword};

pub(in crate::arena) struct NativeBot {
    process: Process,
    rules: Rules,
    side: Side,
}

impl NativeBot {
    pub(in crate::arena) fn new(process: Process) -> Self {
        Self { process, rules: Rules::default(), side: Side::Red }
    }

    /// Sends a command, and hands each data line of its reply to `read`.
    fn ask(&mut self, command: &str, deadline: Instant, mut read: impl FnMut(String)) -> Result<(), Failure> {
        self.process.send(command, deadline)?;
        loop {
            let line = self.process.line(deadline)?;
            if starts_with(&line, &["ok"]) {
                return Ok(());
            } else if starts_with(&line, &["error"]) {
                return Err(Failure::wrong(&line, format_args!("an error in reply to {}", excerpt(command))));
            }
            read(line);
        }
    }

    /// Sends a command, and returns the data line of its reply that starts with the words `head`.
    fn ask_for(&mut self, command: &str, head: &[&'static str], deadline: Instant) -> Result<String, Failure> {
        let (mut wanted, mut other) = (None, None);
        self.ask(command, deadline, |line| {
            if starts_with(&line, head) {
                wanted = Some(line);
            } else {
                other = Some(line);
            }
        })?;
        let cause = format_args!("the reply has no {} line", head.join(" "));
        wanted.ok_or_else(|| Failure::wrong(other.as_deref().unwrap_or("ok"), cause))
    }

    /// Sends a `setup` command, and returns the setup in its reply, with the line that gave it.
    fn ask_for_setup(&mut self, command: &str, deadline: Instant) -> Result<(Setup, String), Failure> {
        let side = self.side.name();
        let line = self.ask_for(command, &["setup", side], deadline)?;
        let rows = preceded((keyword("setup"), keyword(side)), argument("rows", words::word)).parse(&line);
        let (_, rows) = rows.map_err(|_| Failure::wrong(&line, "the rows are missing"))?;
        let setup = SetupText::Rows(rows.to_owned()).resolve(&self.rules, self.side);
        let setup = setup.map_err(|refusal| Failure::wrong(&line, refusal.message))?;
        Ok((setup, line))
    }

    fn move_line(&self, ply: &Ply) -> String {
        let played = ply.played();
        let Some((attacker, defender)) = ply.ranks() else { return format!("move {played}") };
        format!("move {played} {} {}", self.rules.rank_name(attacker), self.rules.rank_name(defender))
    }
}

fn starts_with(line: &str, head: &[&'static str]) -> bool {
    let after_word = |rest, word: &&'static str| keyword(word)(rest).ok().map(|(rest, ())| rest);
    head.iter().try_fold(line, after_word).is_some()
}

impl Bot for NativeBot {
    fn new_game(&mut self, rules: Rules, side: Side, seed: Option<u64>, deadline: Instant) -> Result<(), Failure> {
        (self.rules, self.side) = (rules, side);
        if let Some(seed) = seed {
            match self.ask(&format!("setoption Seed {seed}"), deadline, drop) {
                // A bot need not know the option.
                Ok(()) | Err(Failure::Wrong(_)) => {}
                Err(silent) => return Err(silent),
            }
        }
        self.ask(&format!("newgame {rules}"), deadline, drop)
    }

    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, Failure> {
        let (setup, _) = self.ask_for_setup(&format!("setup {} auto", self.side), deadline)?;
        Ok(setup)
    }

    fn take_setup(&mut self, setup: &Setup, deadline: Instant) -> Result<(), Failure> {
        // Only the echo tells a bot that took the setup from one that says ok to anything.
        let (echoed, line) = self.ask_for_setup(&setup::line(&self.rules, setup), deadline)?;
        if echoed == *setup { Ok(()) } else { Err(Failure::wrong(&line, "that is not the setup that it was given")) }
    }

    fn meet(&mut self, enemy: &Setup, deadline: Instant) -> Result<(), Failure> {
        self.ask(&setup::line(&self.rules, enemy), deadline, drop)
    }

    fn choose_move(&mut self, _: &View<'_>, go: Go, deadline: Instant) -> Result<Decision, Failure> {
        let line = self.ask_for(&go.to_string(), &["bestmove"], deadline)?;
        let choice = alt((value(None, keyword("resign")), argument("a move", words::a_move).map(Some)));
        let choice = preceded(keyword("bestmove"), choice).parse(&line).ok().map(|(_, choice)| choice);
        match choice {
            Some(Some(played)) => Ok(Decision::Play(played, Some(line))),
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

    fn describe_exit(&mut self, deadline: Instant) -> String {
        self.process.end(deadline).to_string()
    }
}

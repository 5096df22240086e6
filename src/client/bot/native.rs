//! A bot that speaks our protocol, or the few lines of it that a match needs.

use std::fmt::Display;
use std::time::Instant;

use super::{BadAnswer, Bot, Choice};
use crate::client::process::{self, Process};
use crate::client::{Client, Exit, Line};
use crate::game::{Outcome, Ply, Position, Rules, Setup, Side, View};
use crate::notation::{Action, SetupText, excerpt, words};
use crate::protocol::reply::BestMove;
use crate::protocol::reply::read::{Ending, after, best_move};
use crate::protocol::{Command, GoLimits, Query};

pub(super) struct NativeBot {
    client: Client,
    rules: Rules,
    side: Side,
}

impl NativeBot {
    pub(super) fn new(process: Process) -> Self {
        Self { client: Client::new(process), rules: Rules::default(), side: Side::Red }
    }

    /// Sends a command, and hands each data line of its reply to `read`.
    fn ask(&mut self, command: impl Display, deadline: Instant, mut read: impl FnMut(String)) -> Result<(), BadAnswer> {
        let command = command.to_string();
        self.client.transport.send(&command, deadline)?;
        loop {
            match self.client.line(deadline)? {
                Line { text, ending: None } => read(text),
                Line { ending: Some(Ending::Ok | Ending::Json), .. } => return Ok(()),
                Line { text, ending: Some(Ending::Error(_)) } => {
                    return Err(BadAnswer::wrong(&text, format_args!("an error in reply to {}", excerpt(&command))));
                }
            }
        }
    }

    /// Sends a command, and returns the data line of its reply that starts with the words `head`.
    fn ask_for(&mut self, command: Command, head: &'static str, deadline: Instant) -> Result<String, BadAnswer> {
        let (mut wanted, mut other) = (None, None);
        self.ask(command, deadline, |line| {
            if after(head, &line).is_some() {
                wanted = Some(line);
            } else {
                other = Some(line);
            }
        })?;
        let cause = format_args!("the reply has no {head} line");
        wanted.ok_or_else(|| BadAnswer::wrong(other.as_deref().unwrap_or("ok"), cause))
    }

    /// Sends a `setup` command, and returns the setup in its reply, with the line that gave it.
    fn ask_for_setup(&mut self, command: Command, deadline: Instant) -> Result<(Setup, String), BadAnswer> {
        let head = if self.side == Side::Red { "setup red" } else { "setup blue" };
        let line = self.ask_for(command, head, deadline)?;
        let rows = after(head, &line).and_then(words::first_word);
        let (rows, _) = rows.ok_or_else(|| BadAnswer::wrong(&line, "the rows are missing"))?;
        let setup = SetupText::Rows(rows.to_owned()).resolve(&self.rules, self.side);
        let setup = setup.map_err(|refusal| BadAnswer::wrong(&line, refusal.message))?;
        Ok((setup, line))
    }

    /// Unlike a [`Command`], it calls each rank what the rules call it.
    fn move_line(&self, ply: &Ply) -> String {
        let played = ply.played();
        let Some((attacker, defender)) = ply.ranks() else { return format!("move {played}") };
        format!("move {played} {} {}", self.rules.rank_name(attacker), self.rules.rank_name(defender))
    }
}

impl Bot for NativeBot {
    fn new_game(&mut self, rules: Rules, side: Side, seed: Option<u64>, deadline: Instant) -> Result<(), BadAnswer> {
        (self.rules, self.side) = (rules, side);
        if let Some(seed) = seed {
            match self.ask(Command::SetOption { name: "Seed".to_owned(), value: seed.to_string() }, deadline, drop) {
                // A bot need not know the option.
                Ok(()) | Err(BadAnswer::Wrong(_)) => {}
                Err(silent) => return Err(silent),
            }
        }
        self.ask(Action::from(rules), deadline, drop)
    }

    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, BadAnswer> {
        let (setup, _) = self.ask_for_setup(Command::AutoSetup(self.side, SetupText::default()), deadline)?;
        Ok(setup)
    }

    fn take_setup(&mut self, setup: &Setup, deadline: Instant) -> Result<(), BadAnswer> {
        // Only the echo tells a bot that took the setup from one that says ok to anything.
        let (echoed, line) = self.ask_for_setup(Action::setup(&self.rules, setup).into(), deadline)?;
        if echoed == *setup { Ok(()) } else { Err(BadAnswer::wrong(&line, "that is not the setup that it was given")) }
    }

    fn take_position(&mut self, position: &Position, deadline: Instant) -> Result<(), BadAnswer> {
        self.ask(Action::from(position.clone()), deadline, drop)
    }

    fn meet(&mut self, enemy: &Setup, deadline: Instant) -> Result<(), BadAnswer> {
        self.ask(Action::setup(&self.rules, enemy), deadline, drop)
    }

    fn choose_move(&mut self, _: &View<'_>, go: GoLimits, deadline: Instant) -> Result<Option<Choice>, BadAnswer> {
        let line = self.ask_for(Query::Go(go).into(), "bestmove", deadline)?;
        let best = after("bestmove", &line).and_then(|rest| best_move(rest).ok());
        let (_, BestMove(best)) = best.ok_or_else(|| BadAnswer::wrong(&line, "that is no move"))?;
        Ok(best.map(|played| (played, Some(line))))
    }

    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), BadAnswer> {
        self.ask(self.move_line(ply), deadline, drop)
    }

    fn dismiss(&mut self, untold: &[Ply], _: &Outcome) {
        let moves: String = untold.iter().map(|ply| self.move_line(ply) + "\n").collect();
        process::dismiss(&mut *self.client.transport, &(moves + "quit"));
    }

    fn exit(&mut self, deadline: Instant) -> Exit {
        self.client.transport.end(deadline)
    }
}

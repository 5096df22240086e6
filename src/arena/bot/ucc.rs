//! A bot that speaks the protocol of the UCC 2012 contest.

use std::time::Instant;

use super::{Bot, Decision, Failure};
use crate::arena::Go;
use crate::arena::process::Process;
use crate::game::{Outcome, Ply, Rules, Setup, Side, Square, View};
use crate::record::ucc::wire::{self, Effect, Order, Response, Row};

pub(in crate::arena) struct UccBot {
    process: Process,
    side: Side,
    rules: Rules,
    /// Its last move as it wrote it, which is how it expects it back.
    written: String,
}

impl UccBot {
    /// The columns of the board, and its rows.
    pub(in crate::arena) const BOARD_SIZE: u8 = 10;
    /// Why it cannot be given a setup.
    pub(in crate::arena) const OWN_SETUP_ONLY: &str = "a UCC bot always chooses its own";

    pub(in crate::arena) fn new(process: Process) -> Self {
        Self { process, rules: Rules::default(), side: Side::Red, written: String::new() }
    }

    /// The rows that come before each turn.
    fn board(&self, view: &View<'_>) -> String {
        let mut rows = Vec::new();
        for y in 0..Self::BOARD_SIZE {
            let squares = (0..Self::BOARD_SIZE).filter_map(|x| wire::square(x, y));
            rows.push(squares.map(|square| self.cell(view, square)).collect::<String>());
        }
        rows.join("\n")
    }

    /// The board shows no enemy's rank, not even a revealed one.
    fn cell(&self, view: &View<'_>, square: Square) -> char {
        match view.piece_at(square) {
            Some(piece) => piece.rank.filter(|_| piece.side == self.side).map_or('#', wire::glyph),
            None if self.rules.is_lake(square) => '+',
            None => '.',
        }
    }
}

impl Bot for UccBot {
    fn new_game(&mut self, rules: Rules, side: Side, _: Option<u64>, deadline: Instant) -> Result<(), Failure> {
        (self.rules, self.side) = (rules, side);
        let (colour, size) = (side.name().to_uppercase(), Self::BOARD_SIZE);
        // The manager names the enemy by its path, and one of the contest's bots crashes on a name with no slash.
        Ok(self.process.send(&format!("{colour} ./opponent {size} {size}"), deadline)?)
    }

    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, Failure> {
        let mut rows = [Row::default(); wire::HOME_ROWS];
        for row in &mut rows {
            let line = self.process.line(deadline)?;
            *row = wire::line(wire::row, &line).ok_or_else(|| Failure::wrong(&line, "that is no row of ten glyphs"))?;
        }
        let setup = wire::setup(self.side, &rows);
        let as_sent = rows.map(|row| row.to_string()).join("/");
        setup.check(&self.rules).map_err(|error| Failure::wrong(&as_sent, error))?;
        Ok(setup)
    }

    fn take_setup(&mut self, _: &Setup, _: Instant) -> Result<(), Failure> {
        Err(Failure::Wrong(Self::OWN_SETUP_ONLY.to_owned()))
    }

    fn meet(&mut self, _: &Setup, deadline: Instant) -> Result<(), Failure> {
        if self.side == Side::Red {
            self.process.send("START", deadline)?;
        }
        Ok(())
    }

    fn choose_move(&mut self, view: &View<'_>, _: Go, deadline: Instant) -> Result<Decision, Failure> {
        self.process.send(&self.board(view), deadline)?;
        let line = self.process.line(deadline)?;
        let played = match wire::line(wire::response, &line) {
            Some(Response::Surrender) => return Ok(Decision::Resign),
            Some(Response::Order(order)) => order.to_move().ok_or("that is off the board"),
            Some(Response::NoMove) => Err("it has a legal move"),
            None => Err("that is no move"),
        };
        let played = played.map_err(|cause| Failure::wrong(&line, cause))?;
        self.written.clone_from(&line);
        Ok(Decision::Play(played, Some(line)))
    }

    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), Failure> {
        // Only a pass has no order, and rules that allow one are refused before the match.
        let Some(order) = Order::of(ply.played()) else { return Ok(()) };
        let order = if ply.side() == self.side { std::mem::take(&mut self.written) } else { order.to_string() };
        Ok(self.process.send(&format!("{order} {}", Effect::of(ply)), deadline)?)
    }

    /// The protocol has one game to a process.
    fn stay(&mut self, _: Option<&Ply>, _: Instant) -> bool {
        false
    }

    fn dismiss(&mut self, _: Option<&Ply>, outcome: &Outcome) {
        self.process.dismiss(&format!("QUIT {outcome}"));
    }

    fn describe_exit(&mut self, deadline: Instant) -> String {
        self.process.end(deadline).to_string()
    }
}

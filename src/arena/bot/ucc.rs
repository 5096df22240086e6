//! A bot that speaks the protocol of the UCC 2012 contest.

use std::time::Instant;

use super::{Bot, Decision, Failure};
use crate::arena::process::Process;
use crate::game::{Outcome, Ply, Rules, Setup, Side, View};
use crate::record::ucc::wire::{self, Effect, Order, Response, Row};

pub(super) struct Ucc<'a> {
    pub(super) process: &'a mut Process,
    pub(super) rules: Rules,
    pub(super) side: Side,
    /// Its last move as it wrote it, which is how it expects it back.
    pub(super) written: String,
}

impl Ucc<'_> {
    /// The ten rows that come before each turn. They show no enemy's rank, not even a revealed one.
    fn board(&self, view: &View<'_>) -> String {
        let cell = |square| match view.piece_at(square) {
            Some(piece) => piece.rank.filter(|_| piece.side == self.side).map_or('#', wire::glyph),
            None if self.rules.is_lake(square) => '+',
            None => '.',
        };
        let row = |y| (0..10).filter_map(|x| wire::square(x, y)).map(cell).collect::<String>();
        (0..10).map(row).collect::<Vec<_>>().join("\n")
    }
}

impl Bot for Ucc<'_> {
    fn set_up(&mut self, _: Option<u64>, deadline: Instant) -> Result<Setup, Failure> {
        // The manager names the enemy by its path, and one of the contest's bots crashes on a name with no slash.
        self.process.send(&format!("{} ./opponent 10 10", self.side.name().to_uppercase()), deadline)?;
        let mut rows = [Row::default(); wire::HOME_ROWS];
        for row in &mut rows {
            let line = self.process.line(deadline)?;
            *row = wire::line(wire::row, &line).ok_or_else(|| Failure::wrong(&line, "that is no row of ten glyphs"))?;
        }
        let setup = wire::setup(self.side, &rows);
        setup.check(&self.rules).map_err(|error| Failure::wrong(&rows.map(|row| row.to_string()).join("/"), error))?;
        Ok(setup)
    }

    fn meet(&mut self, _: &Setup, deadline: Instant) -> Result<(), Failure> {
        if self.side == Side::Red {
            self.process.send("START", deadline)?;
        }
        Ok(())
    }

    fn choose(&mut self, view: &View<'_>, _: &str, deadline: Instant) -> Result<Decision, Failure> {
        self.process.send(&self.board(view), deadline)?;
        let line = self.process.line(deadline)?;
        let played = match wire::line(wire::response, &line) {
            Some(Response::Surrender) => return Ok(Decision::Resign),
            Some(Response::Order(order)) => order.to_move().ok_or("that is off the board"),
            Some(Response::NoMove) => Err("it has a legal move"),
            None => Err("that is no move"),
        };
        self.written.clone_from(&line);
        Ok(Decision::Play(played.map_err(|cause| Failure::wrong(&line, cause))?, line))
    }

    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), Failure> {
        // Only a pass has no order, and rules that allow one are refused before the match.
        let Some(order) = Order::of(ply.played()) else { return Ok(()) };
        let order = if ply.side() == self.side { std::mem::take(&mut self.written) } else { order.to_string() };
        Ok(self.process.send(&format!("{order} {}", Effect::of(ply)), deadline)?)
    }

    fn dismiss(&mut self, _: Option<&Ply>, outcome: &Outcome) {
        self.process.dismiss(&format!("QUIT {outcome}"));
    }

    fn epitaph(&mut self, deadline: Instant) -> String {
        self.process.epitaph(deadline)
    }
}

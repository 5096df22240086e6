//! A bot that speaks the protocol of the UCC 2012 contest.

use std::time::Instant;

use super::{BadAnswer, Bot, Choice};
use crate::client::process::{self, Process};
use crate::client::{Exit, Transport};
use crate::game::{Outcome, Ply, Position, Rule, Rules, Ruleset, Setup, Side, Square, View};
use crate::protocol::GoLimits;
use crate::record::ucc::wire::{self, Effect, Order, Response, Row};
use crate::refusal::{Cause, Refusal};

/// The columns of the board, and its rows.
pub(crate) const BOARD_SIZE: u8 = 10;
pub(crate) const OWN_SETUP_ONLY: &str = "a UCC bot always chooses its own setup";

/// Refuses rules that the protocol cannot express.
pub(crate) fn check_rules(player: &str, rules: &Rules) -> Result<(), Refusal> {
    // A bot need not know of these keys to be held to them.
    let is_free = |rule| {
        matches!(rule, Rule::TwoSquare(_) | Rule::Chase(_) | Rule::FlagMate(_) | Rule::MaxQuiet(_) | Rule::MaxPlies(_))
    };
    let keys = rules.keys().zip(Rules::new(Ruleset::Ucc2012).keys());
    let foreign: Vec<_> =
        keys.filter(|&(rule, usual)| rule != usual && !is_free(rule)).map(|(rule, _)| rule.to_string()).collect();
    if foreign.is_empty() {
        return Ok(());
    }
    Err(Cause::NotUccRules { player: player.into(), rules: foreign }.into())
}

pub(super) struct UccBot {
    process: Process,
    side: Side,
    rules: Rules,
    /// Its last move as it wrote it, which is how it expects it back.
    written: String,
}

impl UccBot {
    pub(super) fn new(process: Process) -> Self {
        Self { process, rules: Rules::default(), side: Side::Red, written: String::new() }
    }

    /// The rows that come before each turn.
    fn board(&self, view: &View<'_>) -> String {
        let mut rows = Vec::new();
        for y in 0..BOARD_SIZE {
            let squares = (0..BOARD_SIZE).filter_map(|x| wire::square(x, y));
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
    fn new_game(&mut self, rules: Rules, side: Side, _: Option<u64>, deadline: Instant) -> Result<(), BadAnswer> {
        (self.rules, self.side) = (rules, side);
        let (colour, size) = (side.name().to_uppercase(), BOARD_SIZE);
        // The manager names the enemy by its path, and one of the contest's bots crashes on a name with no slash.
        Ok(self.process.send(&format!("{colour} ./opponent {size} {size}"), deadline)?)
    }

    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, BadAnswer> {
        let mut rows = [Row::default(); wire::HOME_ROWS];
        for row in &mut rows {
            let line = self.process.line(deadline)?;
            *row =
                wire::line(wire::row, &line).ok_or_else(|| BadAnswer::wrong(&line, "that is no row of ten glyphs"))?;
        }
        let setup = wire::setup(self.side, &rows);
        let as_sent = rows.map(|row| row.to_string()).join("/");
        setup.check(&self.rules).map_err(|error| BadAnswer::wrong(&as_sent, error))?;
        Ok(setup)
    }

    fn take_setup(&mut self, _: &Setup, _: Instant) -> Result<(), BadAnswer> {
        Err(BadAnswer::Wrong(OWN_SETUP_ONLY.to_owned()))
    }

    fn take_position(&mut self, _: &Position, _: Instant) -> Result<(), BadAnswer> {
        Err(BadAnswer::Wrong("a UCC bot cannot start from a position".to_owned()))
    }

    fn meet(&mut self, _: &Setup, deadline: Instant) -> Result<(), BadAnswer> {
        if self.side == Side::Red {
            self.process.send("START", deadline)?;
        }
        Ok(())
    }

    fn choose_move(&mut self, view: &View<'_>, _: GoLimits, deadline: Instant) -> Result<Option<Choice>, BadAnswer> {
        self.process.send(&self.board(view), deadline)?;
        let line = self.process.line(deadline)?;
        let played = match wire::line(wire::response, &line) {
            Some(Response::Surrender) => return Ok(None),
            Some(Response::Order(order)) => order.to_move().ok_or("that is off the board"),
            Some(Response::NoMove) => Err("it has a legal move"),
            None => Err("that is no move"),
        };
        let played = played.map_err(|cause| BadAnswer::wrong(&line, cause))?;
        self.written.clone_from(&line);
        Ok(Some((played, Some(line))))
    }

    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), BadAnswer> {
        // Only a pass has no order, and rules that allow one are refused before the match.
        let Some(order) = Order::of(ply.played()) else { return Ok(()) };
        let order = if ply.side() == self.side { std::mem::take(&mut self.written) } else { order.to_string() };
        Ok(self.process.send(&format!("{order} {}", Effect::of(ply)), deadline)?)
    }

    /// The protocol has one game to a process.
    fn plays_again(&self) -> bool {
        false
    }

    fn dismiss(&mut self, _: &[Ply], outcome: &Outcome) {
        process::dismiss(&mut self.process, &format!("QUIT {outcome}"));
    }

    fn exit(&mut self, deadline: Instant) -> Exit {
        self.process.end(deadline)
    }
}

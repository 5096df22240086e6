//! Whether a win by the tables, which know no repetition rules, still wins under them.
//!
//! The winner keeps to the tables' shortest ways and to the rules, and the loser may repeat as it likes.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::position::{Placement, Position, Value};
use super::sketch::{is_barred, series_after};
use super::table::{Table, Tables};
use super::{Halt, Halted};
use crate::game::{Bitboard, Move, Rank, Series, Side, View};

/// A position, by its table, squares and turn, and the winner's series.
type Key = (*const Table, Placement, Side, u64);

/// Plays out the wins of one side against every defence.
pub(super) struct Trial<'a, 'h> {
    tables: &'a Tables<'a>,
    root: &'a Position,
    winner: Side,
    series: Series,
    /// The placements of the winner's present chase.
    chased: FxHashSet<Placement>,
    tried: FxHashMap<Key, bool>,
    most_positions: usize,
    halt: &'a mut Halt<'h>,
}

impl<'a, 'h> Trial<'a, 'h> {
    pub(super) fn new(
        view: &View<'_>,
        tables: &'a Tables<'a>,
        root: &'a Position,
        winner: Side,
        most_positions: usize,
        halt: &'a mut Halt<'h>,
    ) -> Self {
        let (mut chased, mut past) = (FxHashSet::default(), *root);
        for step in view.chase(winner).iter().rev().filter_map(|ply| ply.step) {
            chased.insert(past.squares);
            past.slide(step.to, step.from);
        }
        let (series, tried) = (view.series(winner), FxHashMap::default());
        Self { tables, root, winner, series, chased, tried, most_positions, halt }
    }

    /// Whether the winner is sure to win after a legal move, which by the tables it does.
    pub(super) fn confirms(&mut self, played: Move) -> bool {
        let root = *self.root;
        self.wins_after(&root, self.series, played).unwrap_or(false)
    }

    fn wins_after(&mut self, position: &Position, mut series: Series, played: Move) -> Result<bool, Halted> {
        let rules = self.tables.rules;
        if position.turn == self.winner {
            series = series_after(rules, series, played);
        }
        match position.after(rules, played) {
            Continue(next) => self.wins(&next, series),
            Break(_) if matches!(played, Move::Piece { to, .. } if position.material.is_flag(to)) => Ok(true),
            // The loser has no piece left to move, which is a draw if the winner is barred from its only move.
            Break(_) => Ok(!rules.two_square().is_some_and(|limit| series.is_at(limit))),
        }
    }

    fn wins(&mut self, position: &Position, series: Series) -> Result<bool, Halted> {
        const POSITIONS_PER_LOOK: usize = 64;
        let table = self.tables.by_material.get(&position.material).ok_or(Halted)?;
        let key = (Arc::as_ptr(table), position.squares, position.turn, series.bits());
        if let Some(&wins) = self.tried.get(&key) {
            return Ok(wins);
        }
        if self.tried.len() >= self.most_positions {
            return Err(Halted);
        }
        if (self.tried.len() + 1).is_multiple_of(POSITIONS_PER_LOOK) {
            (self.halt)()?;
        }
        let wins = if position.turn == self.winner {
            self.has_a_way(position, series)
        } else {
            self.has_no_defence(position, series)
        }?;
        self.tried.insert(key, wins);
        Ok(wins)
    }

    fn has_a_way(&mut self, position: &Position, series: Series) -> Result<bool, Halted> {
        let (tables, value) = (self.tables, self.tables.value(position));
        for played in position.moves(tables.rules).filter(|&played| tables.value_of(position, played) == value) {
            let is_legal = !is_barred(tables.rules, series, played) && !self.may_repeat(position, played, value);
            if is_legal && self.wins_after(position, series, played)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn has_no_defence(&mut self, position: &Position, series: Series) -> Result<bool, Halted> {
        let rules = self.tables.rules;
        // If the rules should leave the loser without a move, it is a draw unless the winner has one.
        if position.moves_to(rules, self.winner, Bitboard::ALL).all(|played| is_barred(rules, series, played)) {
            return Ok(false);
        }
        if position.ending(rules).is_some() {
            return Ok(true);
        }
        for played in position.moves(rules) {
            if !self.wins_after(position, series, played)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Whether the chase rule might bar a move that keeps a win of some `value`.
    ///
    /// The win gets shorter with each ply, so no position of the trial comes twice. But the rule takes no heed of
    /// whose turn it is, and a scout's long move can bring a placement back with the other turn.
    fn may_repeat(&self, position: &Position, played: Move, value: Value) -> bool {
        let Move::Piece { from, to } = played else { return false };
        let enemy = position.of(self.winner.other());
        if !self.tables.rules.chase() || enemy.contains(to) || !Bitboard::around(to).meets(enemy) {
            return false;
        }
        let mut again = *position;
        again.slide(from, to);
        let has_scout = position.material.movers().any(|mover| mover.rank == Rank::Scout);
        let may_be_earlier =
            || matches!(self.tables.value(&again), other @ Value::Win(_) if other.merit() < value.merit());
        (position.material == self.root.material && self.chased.contains(&again.squares))
            || (has_scout && may_be_earlier())
    }
}

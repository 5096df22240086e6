//! What the plies so far leave behind, apart from the board.

use super::board::Board;
use super::chase::Chases;
use super::{BySide, Move, Ply, Rules, Series, Side};

/// The counters of the repetition rules and the quiet limit. All of it is public knowledge.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Trail {
    pub(super) series: BySide<Series>,
    /// Whether the two-square rule could bar a move of each side. Every list of moves asks, so it is kept.
    pub(super) at_two_square_limit: BySide<bool>,
    pub(super) chases: Chases,
    /// Each side's latest move.
    pub(super) last: BySide<Option<Move>>,
    /// Plies since the last attack.
    pub(super) quiet: u32,
}

impl Trail {
    /// Takes in ply `number`, counted from 1, which `board` already shows.
    #[inline(always)]
    pub(super) fn advance(&mut self, rules: &Rules, board: &Board, ply: &Ply, number: usize) {
        let (side, enemy) = (ply.side, ply.side.other());
        let battle = ply.battle();
        if let (Some(step), Some(limit)) = (&ply.step, rules.two_square()) {
            self.series[side] = self.series[side].after(step.from, step.to);
            self.at_two_square_limit[side] = self.series[side].is_at(limit);
        } else {
            self.end_series(side);
        }
        if battle.is_some_and(|battle| battle.defender_advances) {
            self.end_series(enemy);
        }
        if rules.chase() {
            self.chases.advance(board, ply, number as u32, self.last[enemy]);
        }
        self.last[side] = Some(ply.played());
        self.quiet = if battle.is_some() { 0 } else { self.quiet + 1 };
    }

    #[inline]
    fn end_series(&mut self, side: Side) {
        self.series[side] = Series::default();
        self.at_two_square_limit[side] = false;
    }
}

//! What each square is worth to a piece that is on its way to something.

use crate::game::{Bitboard, Square};
use crate::player::tables::BySquare;
use crate::player::tuning::Tuning;

/// What a piece must cross.
pub(super) struct Ground<'a> {
    pub(super) empty: Bitboard,
    /// Our pieces that could make way.
    pub(super) friends: Bitboard,
    /// What it stands to lose on each square.
    pub(super) danger: &'a BySquare<f32>,
    pub(super) tuning: &'a Tuning,
}

/// The best way from every square to one of several goals.
pub(super) struct Routes {
    /// What it is worth to step onto, or to attack, each square.
    entering: BySquare<f32>,
    /// The best square to enter from each, where there is any gain in it.
    next: BySquare<Option<Square>>,
}

impl Routes {
    pub(super) fn new(goals: impl IntoIterator<Item = (Square, f32)>, ground: &Ground<'_>) -> Self {
        let mut routes = Self { entering: BySquare::default(), next: BySquare::default() };
        let mut changed = Bitboard::EMPTY;
        for (square, worth) in goals.into_iter().filter(|&(_, worth)| worth > 0.0) {
            routes.entering[square] = worth.max(routes.entering[square]);
            changed |= Bitboard::of(square);
        }
        while !changed.is_empty() {
            for square in std::mem::take(&mut changed) {
                let ways_in = Bitboard::around(square) & (ground.empty | ground.friends);
                // This runs many times a move, and `collect` walks the squares quicker than `for` does.
                changed |= ways_in.into_iter().filter(|&from| routes.lead(from, square, ground)).collect();
            }
        }
        routes
    }

    /// Makes `to` the next square after `from` if it is the best so far. Returns whether `from` is then worth more.
    #[inline]
    fn lead(&mut self, from: Square, to: Square, ground: &Ground<'_>) -> bool {
        let onward = self.entering[to];
        // A way that was already the best has to be weighed again, as it has just become better.
        if onward <= self.standing(from) && self.next[from] != Some(to) {
            return false;
        }
        self.next[from] = Some(to);
        let step = if ground.empty.contains(from) { ground.tuning.step } else { ground.tuning.crowded_step };
        // Danger takes a share, so that a poor goal is still worth a way around, or through.
        let entering = onward * step * onward / (onward + ground.danger[from]);
        let is_better = entering > self.entering[from];
        if is_better {
            self.entering[from] = entering;
        }
        is_better
    }

    pub(super) fn entering(&self, square: Square) -> f32 {
        self.entering[square]
    }

    /// What it is worth to stand on a square with the turn.
    pub(super) fn standing(&self, square: Square) -> f32 {
        self.next[square].map_or(0.0, |next| self.entering[next])
    }

    /// The squares of the best way on from a square. Their worth rises all the way, so it ends.
    pub(super) fn path(&self, from: Square) -> impl Iterator<Item = Square> {
        std::iter::successors(self.next[from], |&square| {
            self.next[square].filter(|&next| self.entering[next] > self.entering[square])
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_far_goal_is_seen_past_a_nearer_one_that_is_worth_less() {
        let square = |row| Square::new(0, row).unwrap();
        let (tuning, danger) = (Tuning::default(), BySquare::default());
        let lane =
            Ground { empty: (0..9).map(square).collect(), friends: Bitboard::EMPTY, danger: &danger, tuning: &tuning };
        let alone = Routes::new([(square(9), 100.0)], &lane);
        let beyond = Routes::new([(square(3), 1.0), (square(9), 100.0)], &lane);
        assert!(alone.standing(square(0)) > 1.0);
        assert_eq!(beyond.standing(square(0)), alone.standing(square(0)));
        assert!(beyond.path(square(0)).eq((1..=9).map(square)));
    }
}

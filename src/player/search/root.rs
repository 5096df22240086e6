//! The choice among the legal moves, where tactics and plans are added up.

use super::Candidate;
use super::moves::Line;
use super::tree::{Halted, Tree, Valued, Window};
use crate::game::{Bitboard, Move};
use crate::player::geometry::within;

/// Values that differ by less than this are equal.
const GRAIN: f32 = 0.01;
/// Moves far from the enemy are alike to the search, so it tries only those that the plans like best.
const REMOTE_MOVES: usize = 3;

/// The moves to choose from, with the best so far first.
pub(super) struct Root {
    pub(super) candidates: Vec<Candidate>,
    /// The best move's value, with its bonus.
    pub(super) value: f32,
}

impl Root {
    /// Searches every move to one depth. If it is halted, the best of the moves that it finished still stands.
    pub(super) fn search(&mut self, tree: &mut Tree<'_>, depth: u8) -> Result<(), Halted> {
        let me = tree.world.known.me;
        let line = Line::root(me, depth);
        let near = within(tree.world.of(me.other()), depth / 2 + 2) | within(tree.world.known.own_flag, 3);
        let is_remote = |played| match played {
            Move::Piece { from, to } => !near.meets(Bitboard::of(from) | Bitboard::of(to)),
            Move::Pass => false,
        };
        let mut remote: Vec<_> = self.candidates.iter().filter(|it| is_remote(it.played)).map(|it| it.bonus).collect();
        remote.sort_unstable_by(|a, b| b.total_cmp(a));
        let least = remote.get(REMOTE_MOVES - 1).copied().filter(|_| depth > 1).unwrap_or(f32::NEG_INFINITY);

        let first = self.candidates[0];
        self.value = first.bonus + tree.judge(first.played, line, f32::NEG_INFINITY)?;
        for index in 1..self.candidates.len() {
            let Candidate { played, bonus } = self.candidates[index];
            if bonus < least && is_remote(played) {
                continue;
            }
            let value = bonus + tree.judge(played, line, self.value - bonus + GRAIN)?;
            if value > self.value + 2.0 * GRAIN {
                self.value = value;
                self.candidates[..=index].rotate_right(1);
            }
        }
        Ok(())
    }
}

impl Tree<'_> {
    /// A root move's value if it is above `floor`, or else any value that is not.
    fn judge(&mut self, played: Move, line: Line, floor: f32) -> Valued {
        let above = |floor| Window { floor, ceiling: f32::INFINITY };
        let Move::Piece { from, to } = played else { return self.wait(line, above(floor)) };
        // A narrow window is the quickest way to show that a move falls short, as most do.
        let narrow = |floor| Window { floor, ceiling: floor + GRAIN };
        if self.world.unit(to).is_none() {
            if floor.is_finite() && self.step(from, to, line, narrow(floor))? <= floor {
                return Ok(floor);
            }
            return self.step(from, to, line, above(floor));
        }
        let prospect = self.world.prospect(from, to);
        self.attack(from, to, &prospect, line, above(floor))
    }
}

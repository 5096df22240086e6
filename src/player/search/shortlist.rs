//! Which legal moves the search tries at its root.

use crate::game::{Bitboard, Move};
use crate::player::geometry::within;
use crate::player::world::World;

/// Moves far from the enemy are alike to the search, so it tries only a few.
const REMOTE_MOVES: usize = 3;

/// The places near which a move may matter to the search.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fronts {
    pub(super) foes: Bitboard,
    pub(super) own_flag: Bitboard,
}

impl Fronts {
    pub(super) fn of(world: &World<'_>) -> Self {
        Self { foes: world.of(world.known.me.other()), own_flag: world.known.own_flag }
    }

    /// Tells for each move whether it is worth searching to a depth. It must be asked of the better moves first.
    pub(super) fn shortlist(self, depth: u8) -> impl FnMut(Move) -> bool {
        let near = within(self.foes, depth / 2 + 2) | within(self.own_flag, 3);
        let mut remote = 0;
        move |played| {
            if !is_remote(played, near) {
                return true;
            }
            remote += 1;
            remote <= REMOTE_MOVES
        }
    }
}

fn is_remote(played: Move, near: Bitboard) -> bool {
    match played {
        Move::Piece { from, to } => !near.meets(Bitboard::of(from) | Bitboard::of(to)),
        Move::Pass => false,
    }
}

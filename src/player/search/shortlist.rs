//! Which legal moves the search tries at its root.

use super::Candidate;
use crate::game::{Bitboard, Move};
use crate::player::geometry::within;
use crate::player::world::World;

/// Moves far from the enemy are alike to the search, so it tries only those that the plans like best.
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

    pub(super) fn shortlist(self, candidates: impl Iterator<Item = Candidate>, depth: u8) -> Shortlist {
        let near = within(self.foes, depth / 2 + 2) | within(self.own_flag, 3);
        let mut remote: Vec<_> = candidates.filter(|it| is_remote(it.played, near)).map(|it| it.bonus).collect();
        remote.sort_unstable_by(|a, b| b.total_cmp(a));
        let least_bonus = remote.get(REMOTE_MOVES - 1).copied().filter(|_| depth > 1).unwrap_or(f32::NEG_INFINITY);
        Shortlist { near, least_bonus }
    }
}

/// The moves to try at one depth.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shortlist {
    near: Bitboard,
    /// What a remote move needs.
    least_bonus: f32,
}

impl Shortlist {
    pub(super) fn admits(&self, candidate: Candidate) -> bool {
        candidate.bonus >= self.least_bonus || !is_remote(candidate.played, self.near)
    }
}

fn is_remote(played: Move, near: Bitboard) -> bool {
    match played {
        Move::Piece { from, to } => !near.meets(Bitboard::of(from) | Bitboard::of(to)),
        Move::Pass => false,
    }
}

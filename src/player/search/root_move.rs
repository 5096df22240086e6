//! A legal move, and how the judgements of it add up.

use crate::game::Move;
use crate::player::maths::{exp, ln};

/// A move that falls this far short of the best is `2^STRICTNESS` times less likely to be right.
const SMALL_GAP: f32 = 1.5;
const STRICTNESS: f32 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct RootMove {
    pub(crate) played: Move,
    /// What the plans make of it, in material.
    pub(crate) bonus: f32,
    /// What the search has found it to gain, in material.
    pub(crate) tactics: f32,
    /// What the policy makes of it, in log-odds.
    pub(crate) leaning: f32,
}

impl RootMove {
    pub(crate) fn new(played: Move, bonus: f32) -> Self {
        Self { played, bonus, tactics: 0.0, leaning: 0.0 }
    }

    pub(crate) fn merit(&self) -> f32 {
        self.bonus + self.tactics
    }

    /// How much the player likes the move, in log-odds, where the highest merit of any move is `top`.
    pub(crate) fn preference(&self, top: f32) -> f32 {
        self.leaning - STRICTNESS * ln(1.0 + (top - self.merit()) / SMALL_GAP)
    }

    /// The merit that the move needs to reach a preference. Never more than `top`.
    pub(super) fn merit_for(&self, preference: f32, top: f32) -> f32 {
        let surplus = (self.leaning - preference).max(0.0);
        top - SMALL_GAP * (exp(surplus / STRICTNESS) - 1.0)
    }
}

pub(crate) fn top_merit(moves: &[RootMove]) -> f32 {
    moves.iter().map(RootMove::merit).fold(f32::NEG_INFINITY, f32::max)
}

/// Puts the move that the player likes best first.
pub(crate) fn sort_by_preference(moves: &mut [RootMove]) {
    let top = top_merit(moves);
    let mut keyed: Vec<_> = moves.iter().map(|it| (it.preference(top), *it)).collect();
    keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
    moves.iter_mut().zip(keyed).for_each(|(slot, (_, it))| *slot = it);
}

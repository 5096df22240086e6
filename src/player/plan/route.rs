//! What each square is worth to a piece that is on its way to something.

use crate::game::{Bitboard, Square};
use crate::player::tables::BySquare;

/// What a goal keeps of its worth for each step that it lies away.
const STEP: f32 = 0.9;
/// The same for a step onto a square that a friend must first leave.
const CROWDED_STEP: f32 = 0.6;

/// What a piece must cross.
pub(super) struct Terrain<'a> {
    pub(super) empty: Bitboard,
    /// Our pieces that could make way.
    pub(super) friends: Bitboard,
    /// What it stands to lose on each square.
    pub(super) danger: &'a BySquare<f32>,
}

/// The best way from every square to one of several goals.
pub(super) struct Routes {
    /// What it is worth to step onto, or to attack, each square.
    entering: BySquare<f32>,
    /// The best square to enter from each, where there is any gain in it.
    next: BySquare<Option<Square>>,
}

impl Routes {
    pub(super) fn new(goals: impl IntoIterator<Item = (Square, f32)>, terrain: &Terrain<'_>) -> Self {
        let mut routes = Self { entering: BySquare::default(), next: BySquare::default() };
        let mut changed = Bitboard::EMPTY;
        for (square, worth) in goals.into_iter().filter(|&(_, worth)| worth > 0.0) {
            routes.entering[square] = worth.max(routes.entering[square]);
            changed |= Bitboard::of(square);
        }
        while !changed.is_empty() {
            for square in std::mem::take(&mut changed) {
                let onward = routes.entering[square];
                for from in Bitboard::around(square) & (terrain.empty | terrain.friends) {
                    if onward <= routes.standing(from) {
                        continue;
                    }
                    routes.next[from] = Some(square);
                    let step = if terrain.empty.contains(from) { STEP } else { CROWDED_STEP };
                    // Danger takes a share, so that a poor goal is still worth a way around, or through.
                    let entering = onward * step * onward / (onward + terrain.danger[from]);
                    if entering > routes.entering[from] {
                        routes.entering[from] = entering;
                        changed |= Bitboard::of(from);
                    }
                }
            }
        }
        routes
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

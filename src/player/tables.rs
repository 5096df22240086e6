//! Arrays that are indexed by rank or by square.

use std::ops::{Index, IndexMut};

use crate::game::{Rank, Square};

/// A number for each rank.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ByRank([f32; Rank::COUNT]);

impl ByRank {
    pub(super) fn from_fn(value: impl FnMut(Rank) -> f32) -> Self {
        Self(Rank::ALL.map(value))
    }

    pub(super) fn sum(&self) -> f32 {
        self.0.iter().sum()
    }

    /// Multiplies each rank's number by its factor.
    pub(super) fn scale(&mut self, mut factor: impl FnMut(Rank) -> f32) {
        Rank::ALL.into_iter().for_each(|rank| self[rank] *= factor(rank));
    }

    /// Scales the numbers to a sum of one.
    pub(super) fn normalise(&mut self) {
        let sum = self.sum().max(f32::MIN_POSITIVE);
        self.scale(|_| 1.0 / sum);
    }
}

impl Index<Rank> for ByRank {
    type Output = f32;
    #[inline]
    fn index(&self, rank: Rank) -> &f32 {
        &self.0[rank as usize]
    }
}

impl IndexMut<Rank> for ByRank {
    #[inline]
    fn index_mut(&mut self, rank: Rank) -> &mut f32 {
        &mut self.0[rank as usize]
    }
}

/// A value for each square.
#[derive(Clone, Debug)]
pub(super) struct BySquare<T>([T; Square::COUNT]);

impl<T> BySquare<T> {
    pub(super) fn from_fn(mut value: impl FnMut(Square) -> T) -> Self {
        Self(std::array::from_fn(|index| value(Square::from_index(index))))
    }
}

impl<T: Default> Default for BySquare<T> {
    fn default() -> Self {
        Self::from_fn(|_| T::default())
    }
}

impl<T> Index<Square> for BySquare<T> {
    type Output = T;
    #[inline]
    fn index(&self, square: Square) -> &T {
        &self.0[square.index()]
    }
}

impl<T> IndexMut<Square> for BySquare<T> {
    #[inline]
    fn index_mut(&mut self, square: Square) -> &mut T {
        &mut self.0[square.index()]
    }
}

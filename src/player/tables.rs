//! Arrays that are indexed by rank or by square.

use std::ops::{AddAssign, Index, IndexMut};

use crate::game::{Rank, Square};

/// A number for each rank.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ByRank([f32; Rank::COUNT]);

impl ByRank {
    #[inline(always)]
    pub(super) fn from_fn(mut value: impl FnMut(Rank) -> f32) -> Self {
        let mut numbers = Self::default();
        for rank in Rank::ALL {
            numbers[rank] = value(rank);
        }
        numbers
    }

    pub(super) fn sum(&self) -> f32 {
        self.0.iter().sum()
    }

    /// The sum of the products, rank by rank. It is taken four at a time, which vector instructions can do.
    #[inline]
    pub(super) fn dot(&self, other: &Self) -> f32 {
        const { assert!(Rank::COUNT.is_multiple_of(4)) };
        let mut sums = [0.0; 4];
        for (left, right) in self.0.as_chunks::<4>().0.iter().zip(other.0.as_chunks::<4>().0) {
            sums = std::array::from_fn(|lane| sums[lane] + left[lane] * right[lane]);
        }
        (sums[0] + sums[2]) + (sums[1] + sums[3])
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

impl AsMut<[f32]> for ByRank {
    fn as_mut(&mut self) -> &mut [f32] {
        &mut self.0
    }
}

impl AddAssign<&Self> for ByRank {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, number)| *sum += number);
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

impl<T: Copy> BySquare<T> {
    pub(super) const fn filled(value: T) -> Self {
        Self([value; Square::COUNT])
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

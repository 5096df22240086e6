//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use super::{Direction, Square};

/// A set of squares, a bit each. It iterates in board order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bitboard(u128);

const BOARD: u128 = (1 << 100) - 1;
const COLUMN_A: u128 = BOARD / 0x3ff;
const COLUMN_J: u128 = COLUMN_A << 9;

/// Looking a square up is quicker than a 128-bit shift by a variable amount.
static SINGLES: [Bitboard; Square::COUNT] = {
    let mut table = [Bitboard::EMPTY; Square::COUNT];
    let mut index = 0;
    while index < Square::COUNT {
        table[index] = Bitboard(1 << index);
        index += 1;
    }
    table
};

impl Bitboard {
    pub(crate) const EMPTY: Self = Self(0);
    pub(crate) const ALL: Self = Self(BOARD);
    /// c5, d5, g5, h5 and the four squares above them.
    pub(crate) const LAKES: Self = Self(0b00_1100_1100 << 40 | 0b00_1100_1100 << 50);

    #[inline]
    pub(crate) fn of(square: Square) -> Self {
        SINGLES[square.index()]
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub(crate) fn contains(self, square: Square) -> bool {
        self.meets(Self::of(square))
    }

    #[inline]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// This set if `keep`, else the empty one.
    #[inline]
    pub(crate) fn only_if(self, keep: bool) -> Self {
        if keep { self } else { Self::EMPTY }
    }

    /// Every square moved one step. Those that leave the board are dropped.
    #[inline]
    pub(crate) fn shift(self, direction: Direction) -> Self {
        Self(match direction {
            Direction::Down => self.0 >> 10,
            Direction::Left => (self.0 & !COLUMN_A) >> 1,
            Direction::Right => (self.0 & !COLUMN_J) << 1,
            Direction::Up => (self.0 << 10) & BOARD,
        })
    }

    /// The squares next to any of these.
    #[inline]
    pub(crate) fn neighbours(self) -> Self {
        Direction::ALL.into_iter().fold(Self::EMPTY, |all, direction| all | self.shift(direction))
    }
}

impl BitOr for Bitboard {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Bitboard {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Bitboard {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl BitOrAssign for Bitboard {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl BitAndAssign for Bitboard {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl SubAssign for Bitboard {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |all, square| all | Self::of(square))
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;
    #[inline]
    fn into_iter(self) -> Squares {
        Squares(self.0)
    }
}

/// The squares of a [`Bitboard`].
#[derive(Clone)]
pub(crate) struct Squares(u128);

impl Iterator for Squares {
    type Item = Square;
    #[inline]
    fn next(&mut self) -> Option<Square> {
        if self.0 == 0 {
            return None;
        }
        let square = Square::from_index(self.0.trailing_zeros() as usize);
        self.0 &= self.0 - 1;
        Some(square)
    }
}

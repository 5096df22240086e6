//! Sets of squares.

use std::fmt;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXorAssign, Range, Sub, SubAssign};

use super::square::by_square;
use super::{Direction, Square};

/// A set of squares, a bit each. It iterates in board order.
///
/// ```
/// use stratego::{Rules, Ruleset};
///
/// let lakes = Rules::new(Ruleset::Quick).lakes();
/// assert!(lakes.contains("c4".parse()?));
/// assert!(lakes.into_iter().map(|square| square.name()).eq(["c4", "f4", "c5", "f5"]));
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(u128);

/// The bits from one row to the next. A smaller board leaves some of them unused.
const ROW: u8 = Square::PER_LINE;
const COLUMN_A: u128 = Bitboard::block(0..1, 0..ROW).0;
const COLUMN_J: u128 = Bitboard::block(ROW - 1..ROW, 0..ROW).0;

/// Looking a square up is quicker than a 128-bit shift by a variable amount.
static SINGLES: [Bitboard; Square::COUNT] = by_square!(|square| Bitboard::EMPTY.with(square));
static AROUND: [Bitboard; Square::COUNT] = by_square!(|square| Bitboard::EMPTY.with(square).neighbours());

impl Bitboard {
    pub(crate) const EMPTY: Self = Self(0);
    /// Every square of the largest board.
    pub(crate) const ALL: Self = Self::block(0..ROW, 0..ROW);
    pub(super) const EXITS: [Direction; 4] = [Direction::Down, Direction::Left, Direction::Up, Direction::Right];

    #[inline]
    pub(crate) fn of(square: Square) -> Self {
        SINGLES[square.index()]
    }

    /// The squares next to one.
    #[inline]
    pub(crate) fn around(square: Square) -> Self {
        AROUND[square.index()]
    }

    /// A rectangle, by its columns and rows counted from 0.
    pub(super) const fn block(columns: Range<u8>, rows: Range<u8>) -> Self {
        let one_row: u128 = (1 << columns.end) - (1 << columns.start);
        let mut bits = 0;
        let mut row = rows.start;
        while row < rows.end {
            bits |= one_row << (row * ROW);
            row += 1;
        }
        Self(bits)
    }

    /// The first of some squares that comes up for the second time.
    pub(super) fn first_repeated(mut squares: impl Iterator<Item = Square>) -> Option<Square> {
        let mut seen = Self::EMPTY;
        squares.find(|&square| {
            let again = seen.contains(square);
            seen |= Self::of(square);
            again
        })
    }

    /// As `|`, for constants.
    #[inline]
    pub(super) const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// As `-`, for constants.
    #[inline]
    pub(super) const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// As `|` with [`of`](Self::of), for tables that are built at compile time.
    pub(super) const fn with(self, square: Square) -> Self {
        Self(self.0 | 1 << square.index())
    }

    /// Whether it has no square.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// How many squares it has.
    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// Whether it has this square.
    #[inline]
    pub fn contains(self, square: Square) -> bool {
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
    pub(crate) const fn shift(self, direction: Direction) -> Self {
        Self(match direction {
            Direction::Down => self.0 >> ROW,
            Direction::Left => (self.0 & !COLUMN_A) >> 1,
            Direction::Right => (self.0 & !COLUMN_J) << 1,
            Direction::Up => (self.0 << ROW) & Self::ALL.0,
        })
    }

    /// The squares next to any of these.
    #[inline]
    pub(crate) const fn neighbours(self) -> Self {
        let [down, left, right, up] = Direction::ALL;
        Self(self.shift(down).0 | self.shift(left).0 | self.shift(right).0 | self.shift(up).0)
    }

    /// Visits each square with a bit for each of [`EXITS`](Self::EXITS), set if that step leads to an `open` square.
    /// The bit of a step off the board means nothing.
    #[inline]
    pub(super) fn for_each_with_exits(self, open: Self, mut visit: impl FnMut(Square, usize)) {
        // Half of the board fits a machine word together with the row next to it.
        const HALF: u128 = (1 << 50) - 1;
        for (half, first) in [(HALF, 0), (HALF << 50, 36)] {
            let (mut squares, open) = (((self.0 & half) >> first) as u64, ((open.0 >> first) as u64).rotate_left(10));
            while squares != 0 {
                let bit = squares.trailing_zeros();
                squares &= squares - 1;
                // With the square at bit 10, its neighbours are bits 0, 9, 20 and 11. The product has them at 28 to 31.
                let neighbours = open.rotate_right(bit) as u32 & (1 | 1 << 9 | 1 << 20 | 1 << 11);
                let exits = neighbours.wrapping_mul(1 << 28 | 1 << 20 | 1 << 10) >> 28;
                visit(Square::from_index(first + bit as usize), exits as usize);
            }
        }
    }

    /// The first square in board order.
    pub(crate) fn first(self) -> Option<Square> {
        self.into_iter().next()
    }

    /// The first and the last square in board order. The set must not be empty.
    pub(super) fn ends(self) -> (Square, Square) {
        (self.nearest(Direction::Up), self.nearest(Direction::Down))
    }

    /// The square that someone going in this direction meets first. The set must not be empty.
    #[inline]
    pub(super) fn nearest(self, direction: Direction) -> Square {
        Square::from_index(if direction.is_forward() { self.0.trailing_zeros() } else { self.0.ilog2() } as usize)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

impl BitOr for Bitboard {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.union(other)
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
        self.without(other)
    }
}

impl BitXorAssign for Bitboard {
    #[inline]
    fn bitxor_assign(&mut self, other: Self) {
        self.0 ^= other.0;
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
#[derive(Clone, Debug)]
pub struct Squares(u128);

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

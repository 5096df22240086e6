//! Sets of squares kept line by line, so that one look gives all that stands in a scout's way.

use std::ops::Range;

use super::square::by_square;
use super::{Bitboard, Square};

const PER_LINE: usize = Square::PER_LINE as usize;

/// The squares of one row or column, a bit each from bit 1 on. Bit 0 and bit 11 lie beyond its ends.
type Line = u16;

const BEFORE_THE_FIRST: Line = 1;
const BEYOND_THE_LAST: Line = 2 << PER_LINE;

/// Where a square lies on its row, or on its column.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// The line's number: the rows come first, then the columns.
    line: u8,
    bit: Line,
}

static PLACES: [[Place; 2]; Square::COUNT] = by_square!(|square| {
    let (column, row) = (square.column(), square.row());
    [Place::new(row, column), Place::new(Square::PER_LINE + column, row)]
});

impl Place {
    const fn new(line: u8, squares_before: u8) -> Self {
        Self { line, bit: 2 << squares_before }
    }

    /// A square's places on its row and on its column.
    #[inline]
    pub(super) fn of(square: Square) -> &'static [Self; 2] {
        &PLACES[square.index()]
    }

    /// Which of the line's nine other squares a scout here can move to.
    ///
    /// It stops before its `own` obstacles. It may enter the `enemy`'s, from afar only if it can `strike`.
    #[inline]
    pub(super) fn reach(self, own: &Obstacles, enemy: &Obstacles, strike: bool) -> Range<usize> {
        let enemies = enemy.line(self);
        let mut closed = own.line(self);
        if !strike {
            let neighbours = self.bit << 1 | self.bit >> 1;
            closed |= enemies & !neighbours;
        }
        // The square behind an enemy is closed too.
        let closed_before = (closed | enemies >> 1) & (self.bit - 1);
        let closed_after = (closed | enemies << 1) & !(2 * self.bit - 1);
        // The square with bit N is number N - 1 of the line, or N - 2 of the others once it is past the scout.
        let first = u32::from(closed_before | BEFORE_THE_FIRST).ilog2();
        let end = (closed_after | BEYOND_THE_LAST).trailing_zeros() - 2;
        first as usize..end as usize
    }
}

/// The squares that one side cannot enter: its own pieces, the lakes, and all that is off the board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacles([Line; Self::SLOTS]);

impl Obstacles {
    /// There are 20 lines. With a power of two, a mask does in place of a bounds check.
    const SLOTS: usize = (2 * PER_LINE).next_power_of_two();

    /// Those of an empty board.
    pub(super) fn around(land: Bitboard) -> Self {
        let mut obstacles = Self([0; _]);
        for square in Bitboard::ALL - land {
            obstacles.toggle(square);
        }
        obstacles
    }

    /// Adds a square that is not there, or removes one that is.
    #[inline]
    pub(super) fn toggle(&mut self, square: Square) {
        for place in Place::of(square) {
            self.0[usize::from(place.line) % Self::SLOTS] ^= place.bit;
        }
    }

    #[inline]
    fn line(&self, place: Place) -> Line {
        self.0[usize::from(place.line) % Self::SLOTS]
    }
}

//! The two-square rule: a piece may cross one border on only so many turns in a row.

use super::Square;
use super::square::by_square;

/// One side's run of turns with one piece along one line.
///
/// It packs a four-bit count for each of the line's nine borders, then the line's axis, then the
/// piece's square, so that a copy for each ply is cheap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Series(u64);

const COUNT_BITS: u32 = 4;
/// The least number that does not fit a count.
const CARRY: u32 = 1 << COUNT_BITS;
/// The counts lie below this bit, and the piece's place from it on.
const PLACE_SHIFT: u32 = COUNT_BITS * (Square::PER_LINE as u32 - 1);
/// All the bits of the counts.
const COUNTS: u64 = (1 << PLACE_SHIFT) - 1;
/// A count of one for each border.
const ONES: u64 = COUNTS / (CARRY as u64 - 1);

/// For each square, on its column and on its row: the place of a piece there, and the counts of the borders before it.
static MARKS: [[u64; 2]; Square::COUNT] =
    by_square!(|square| [mark(square, 0, square.row()), mark(square, 1, square.column())]);

const fn mark(square: Square, axis: u64, borders_before: u8) -> u64 {
    let place = square.index() as u64 * 2 + axis;
    let counts_before = (1 << (COUNT_BITS * borders_before as u32)) - 1;
    place << PLACE_SHIFT | counts_before
}

/// The marks of both ends of a straight move.
#[inline]
fn marks(from: Square, to: Square) -> (u64, u64) {
    let axis = usize::from(from.index().abs_diff(to.index()) < usize::from(Square::PER_LINE));
    (MARKS[from.index()][axis], MARKS[to.index()][axis])
}

/// The counts that a straight move touches.
#[inline]
fn borders(from: u64, to: u64) -> u64 {
    (from ^ to) & COUNTS
}

impl Series {
    /// A number that tells this series from others.
    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    /// The counts that carry over to a move: none, unless the same piece stays on its line.
    #[inline]
    fn carried(self, from: u64) -> u64 {
        if self.0 & !COUNTS == from & !COUNTS { self.0 & COUNTS } else { 0 }
    }

    /// The series after a move that it does not [bar](Self::bars), so no count passes 9.
    #[inline]
    pub(crate) fn after(self, from: Square, to: Square) -> Self {
        let (from, to) = marks(from, to);
        let counts = (self.carried(from) + ONES) & borders(from, to);
        let place = to & !COUNTS;
        Self(place | counts)
    }

    /// Whether the move would cross some border on more than `limit` turns in a row.
    #[inline]
    pub(crate) fn bars(self, limit: u32, from: Square, to: Square) -> bool {
        let (from, to) = marks(from, to);
        reaches(self.carried(from) & borders(from, to), limit)
    }

    /// The most turns in a row on which the piece has crossed one border.
    pub(super) fn longest(self) -> usize {
        let count = |shift| (self.0 >> shift) as usize % CARRY as usize;
        (0..PLACE_SHIFT).step_by(COUNT_BITS as usize).map(count).max().unwrap_or(0)
    }

    /// Whether any move could be barred.
    #[inline]
    pub(crate) fn is_at(self, limit: u32) -> bool {
        reaches(self.0 & COUNTS, limit)
    }
}

/// Whether any of the counts, none of which is above `limit`, equals it.
#[inline]
fn reaches(counts: u64, limit: u32) -> bool {
    // Adding `CARRY - limit` to each count carries out of exactly those that have reached the limit.
    let addend = ONES * u64::from(CARRY - limit);
    let carries = (counts + addend) ^ counts ^ addend;
    carries & (ONES << COUNT_BITS) != 0
}

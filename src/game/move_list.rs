//! Lists of moves, and filling one with the moves that the board allows.
//!
//! A branch for each move would mostly be mispredicted. So a piece's moves are copied from a table
//! as a block of fixed size, and the list then grows by as many of them as count.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::lines::{Obstacles, Place};
use super::square::by_square;
use super::{Bitboard, Move, Square};

/// A scout has at most this many moves along one line.
const LONGEST_BLOCK: usize = Square::PER_LINE as usize - 1;
/// Each of the 20 lines holds at most 16 moves, with a scout at each end. Then there is the pass.
const MOST_MOVES: usize = 20 * 16 + 1;
const SLOTS: usize = MOST_MOVES + LONGEST_BLOCK;
/// What stands in the slots that do not count. Its bytes are zeros, which are quickest to write.
const BLANK: Move = Move::Piece { from: Square::A1, to: Square::A1 };

/// Moves, held without allocation and in no promised order. It dereferences to a slice.
#[derive(Clone)]
pub struct MoveList {
    slots: [Move; SLOTS],
    len: usize,
}

impl Default for MoveList {
    #[inline]
    fn default() -> Self {
        Self { slots: [BLANK; _], len: 0 }
    }
}

impl fmt::Debug for MoveList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl Deref for MoveList {
    type Target = [Move];
    #[inline]
    fn deref(&self) -> &[Move] {
        &self.slots[..self.len]
    }
}

impl DerefMut for MoveList {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.slots[..self.len]
    }
}

impl MoveList {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub(super) fn push(&mut self, listed: Move) {
        self.slots[self.len] = listed;
        self.len += 1;
    }

    /// Begins the list anew.
    #[inline]
    pub(super) fn refill(&mut self) -> Filler<'_> {
        Filler { list: self, len: 0 }
    }

    pub(super) fn retain(&mut self, mut wanted: impl FnMut(Move) -> bool) {
        for index in 0..std::mem::take(&mut self.len) {
            let listed = self.slots[index];
            self.slots[self.len] = listed;
            self.len += usize::from(wanted(listed));
        }
    }
}

/// A list that is being filled. Its length is kept apart until the end, so that it can stay in a register.
pub(super) struct Filler<'a> {
    list: &'a mut MoveList,
    len: usize,
}

impl Drop for Filler<'_> {
    #[inline]
    fn drop(&mut self) {
        self.list.len = self.len;
    }
}

impl Filler<'_> {
    /// Adds the first `count` moves of a block.
    #[inline(always)]
    fn add(&mut self, block: &[Move], count: usize) {
        assert!(self.len <= MOST_MOVES);
        self.list.slots[self.len..][..block.len()].copy_from_slice(block);
        self.len += count;
    }

    /// Adds each single step of `pieces` onto an `open` square.
    #[inline(always)]
    pub(super) fn add_steps(&mut self, pieces: Bitboard, open: Bitboard) {
        pieces.for_each_with_exits(open, |from, exits| {
            let steps = &STEPS[from.index()][exits];
            self.add(&steps.moves, steps.count.into());
        });
    }

    /// Adds all the moves of `scouts`, as far as each [reaches](Place::reach).
    #[inline(always)]
    pub(super) fn add_runs(&mut self, scouts: Bitboard, own: &Obstacles, enemy: &Obstacles, strike: bool) {
        for from in scouts {
            for (place, runs) in Place::of(from).iter().zip(&RUNS[from.index()]) {
                let reach = place.reach(own, enemy, strike);
                self.add(&runs[reach.start..][..LONGEST_BLOCK], reach.end - reach.start);
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Steps {
    moves: [Move; 4],
    count: u8,
}

/// The single steps from each square, for each set of [exits](Bitboard::for_each_with_exits).
static STEPS: [[Steps; 16]; Square::COUNT] = by_square!(|from| {
    let mut table = [Steps { moves: [BLANK; 4], count: 0 }; 16];
    let mut exits = 0;
    while exits < table.len() {
        let (steps, mut number) = (&mut table[exits], 0);
        while number < Bitboard::EXITS.len() {
            if let (1, Some(to)) = (exits >> number & 1, from.next(Bitboard::EXITS[number])) {
                steps.moves[steps.count as usize] = Move::Piece { from, to };
                steps.count += 1;
            }
            number += 1;
        }
        exits += 1;
    }
    table
});

/// The moves from a square to the others of one line, in board order. Blanks follow, so that a block can start at any.
type Runs = [Move; 2 * LONGEST_BLOCK + 1];

/// The runs from each square, along its row and along its column.
static RUNS: [[Runs; 2]; Square::COUNT] = by_square!(|from| {
    let width = Square::PER_LINE as usize;
    let row_start = from.row() as usize * width;
    let column_start = from.column() as usize;
    [runs(from, row_start, 1), runs(from, column_start, width)]
});

/// The runs along a line whose squares have the index `first` and then every `stride` more.
const fn runs(from: Square, first: usize, stride: usize) -> Runs {
    let mut runs = [BLANK; _];
    let (mut index, mut count) = (first, 0);
    while count < LONGEST_BLOCK {
        if index != from.index() {
            runs[count] = Move::Piece { from, to: Square::from_index(index) };
            count += 1;
        }
        index += stride;
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scouts_all_round_the_edge_fit_the_list() {
        let on_edge = |square: &Square| [square.column(), square.row()].iter().any(|line| [0, 9].contains(line));
        let scouts: Bitboard = Square::all().filter(on_edge).collect();
        let mut moves = MoveList::default();
        let (own, enemy) = (Obstacles::around(Bitboard::ALL - scouts), Obstacles::around(Bitboard::ALL));
        moves.refill().add_runs(scouts, &own, &enemy, true);
        // Each inner square is reached from all four sides.
        assert_eq!(moves.len(), 4 * 64);
    }
}

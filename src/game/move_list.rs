//! Lists of moves, and filling one with the moves that the board allows.
//!
//! A branch for each move would mostly be mispredicted. So a piece's moves are copied from a table
//! as a block of fixed size, and the list then grows by as many of them as count.

use std::fmt;
use std::ops::{Deref, DerefMut};

use super::square::by_square;
use super::{Bitboard, Direction, Move, Square};

/// A scout has at most this many moves of two squares or more in one direction.
const LONGEST_BLOCK: usize = 8;
/// Each of the 20 lines holds at most 16 moves, with a scout at each end. Then there is the pass.
const MOST_MOVES: usize = 20 * 16 + 1;
/// What stands in the slots that do not count. Its bytes are zeros, which are quickest to write.
const FILLER: Move = Move::Piece { from: Square::A1, to: Square::A1 };

/// Moves, held without allocation and in no promised order. It dereferences to a slice.
#[derive(Clone)]
pub struct MoveList {
    slots: [Move; MOST_MOVES + LONGEST_BLOCK],
    len: usize,
}

impl Default for MoveList {
    #[inline]
    fn default() -> Self {
        Self { slots: [FILLER; _], len: 0 }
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
    /// Adds the first `count` moves of a block.
    #[inline]
    pub(super) fn add<const N: usize>(&mut self, block: &[Move; N], count: usize) {
        self.slots[self.len..self.len + N].copy_from_slice(block);
        self.len += count;
    }

    /// Adds each single step of `pieces` onto an `open` square.
    #[inline]
    pub(super) fn add_steps(&mut self, pieces: Bitboard, open: Bitboard) {
        (pieces & open.neighbours()).for_each_with_exits(open, |from, exits| {
            let steps = &STEPS[from.index()][exits];
            self.add(&steps.moves, steps.count.into());
        });
    }

    /// Adds each longer move of `scouts` that crosses only `empty` squares, and ends on one or on a `target`.
    #[inline]
    pub(super) fn add_runs(&mut self, scouts: Bitboard, empty: Bitboard, targets: Bitboard) {
        for from in scouts & empty.neighbours() {
            let mut run = |direction: Direction| {
                let ray = &RAYS[from.index()][direction.number()];
                let stop = ((ray.squares - empty) | ray.end).nearest(direction);
                let steps = from.steps_to(stop, direction) + usize::from((empty | targets).contains(stop));
                self.add(&ray.long_moves, steps.saturating_sub(2));
            };
            // Spelled out, so that each direction gets code of its own.
            run(Direction::Down);
            run(Direction::Left);
            run(Direction::Right);
            run(Direction::Up);
        }
    }

    pub(super) fn retain(&mut self, mut wanted: impl FnMut(Move) -> bool) {
        for index in 0..std::mem::take(&mut self.len) {
            let listed = self.slots[index];
            self.add(&[listed], wanted(listed).into());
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
    let mut table = [Steps { moves: [FILLER; 4], count: 0 }; 16];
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

/// What lies between a square and the edge of the board in one direction.
struct Ray {
    squares: Bitboard,
    /// The square at the edge, which may be the one that the ray starts from.
    end: Bitboard,
    /// The moves of two squares or more, shortest first.
    long_moves: [Move; LONGEST_BLOCK],
}

impl Ray {
    const fn new(from: Square, direction: Direction) -> Self {
        let mut ray = Self { squares: Bitboard::EMPTY, end: Bitboard::EMPTY, long_moves: [FILLER; _] };
        let (mut last, mut steps) = (from, 0);
        while let Some(to) = last.next(direction) {
            (last, steps) = (to, steps + 1);
            ray.squares = ray.squares.with(to);
            if steps >= 2 {
                ray.long_moves[steps - 2] = Move::Piece { from, to };
            }
        }
        ray.end = Bitboard::EMPTY.with(last);
        ray
    }
}

static RAYS: [[Ray; 4]; Square::COUNT] = by_square!(|from| {
    let [down, left, right, up] = Direction::ALL;
    [Ray::new(from, down), Ray::new(from, left), Ray::new(from, right), Ray::new(from, up)]
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scouts_all_round_the_edge_fit_the_list() {
        let on_edge = |square: &Square| [square.column(), square.row()].iter().any(|line| [0, 9].contains(line));
        let scouts: Bitboard = Square::all().filter(on_edge).collect();
        let mut moves = MoveList::default();
        moves.add_steps(scouts, Bitboard::ALL - scouts);
        moves.add_runs(scouts, Bitboard::ALL - scouts, Bitboard::EMPTY);
        // Each inner square is reached from all four sides.
        assert_eq!(moves.len(), 4 * 64);
    }
}

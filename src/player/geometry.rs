//! Lines and distances.

use super::tables::BySquare;
use crate::game::{Bitboard, Direction};

/// Some squares and all within `steps` of them, whatever stands in the way.
#[inline]
pub(super) fn within(squares: Bitboard, steps: u8) -> Bitboard {
    (0..steps).fold(squares, |all, _| all | all.neighbours())
}

/// Some squares and all that can be reached from them over `passable` ones.
pub(super) fn reachable(mut reached: Bitboard, passable: Bitboard) -> Bitboard {
    loop {
        let next = (reached.neighbours() & passable) - reached;
        if next.is_empty() {
            return reached;
        }
        reached |= next;
    }
}

/// The squares in a straight line from any of `squares`: over `empty` ones, up to and with the first other.
#[inline]
pub(super) fn in_sight(squares: Bitboard, empty: Bitboard) -> Bitboard {
    let mut seen = Bitboard::EMPTY;
    for direction in Direction::ALL {
        let mut front = squares.shift(direction);
        while !front.is_empty() {
            seen |= front;
            front = (front & empty).shift(direction);
        }
    }
    seen
}

/// The steps from the nearest of `goals` to each square, on paths that cross only `passable` squares.
pub(super) fn distances(goals: Bitboard, passable: Bitboard) -> BySquare<Option<u8>> {
    let mut steps = BySquare::default();
    goals.into_iter().for_each(|square| steps[square] = Some(0));
    let (mut reached, mut front, mut count) = (goals, goals, 0);
    while !front.is_empty() {
        count += 1;
        let next = front.neighbours() - reached;
        next.into_iter().for_each(|square| steps[square] = Some(count));
        reached |= next;
        front = next & passable;
    }
    steps
}

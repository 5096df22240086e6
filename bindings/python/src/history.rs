//! What version 2 of the layout adds to an observation. All of it is public knowledge.

use stratego::{Game, History, Move, Rank, Rules, Side, Toward};

use crate::layout::Layout;
use crate::sight;

/// The rows, and the columns, of the largest board.
const LINES: usize = 10;
/// The ranks that move, and then any face-down piece.
const ENEMIES: usize = FACE_DOWN + 1;
const FACE_DOWN: usize = Rank::Bomb as usize;
/// Version 1 has the last two plies, and these are the ones before them.
const EARLIER_PLIES: usize = 6;

// The planes, which follow those of version 1.
const START_ROW: usize = sight::PLANES;
const START_COLUMN: usize = START_ROW + LINES;
const THREATENED: usize = START_COLUMN + LINES;
const FLED: usize = THREATENED + ENEMIES;
const SPARED: usize = FLED + ENEMIES;
const EARLIER_MOVES: usize = SPARED + ENEMIES;
const ALL_PLANES: usize = EARLIER_MOVES + 2 * EARLIER_PLIES;
pub const PLANES: usize = ALL_PLANES - sight::PLANES;

/// A bound for each of its counts. One whose rule is off is still 1, as Gymnasium wants room in each range.
pub fn most_counts(rules: &Rules) -> [usize; 4] {
    let turns = rules.two_square().unwrap_or(1) as usize;
    [turns, turns, rules.max_plies(), rules.max_plies()]
}

/// The state of the repetition rules.
pub fn counts(game: &Game, side: Side) -> [i32; 4] {
    let enemy = side.other();
    let counts =
        [game.two_square_turns(side), game.two_square_turns(enemy), game.chase_plies(side), game.chase_plies(enemy)];
    counts.map(|count| count as i32)
}

/// Fills the planes of one side's observation, whatever they held. Those of version 1 are copied from `first`.
pub fn write_planes(
    layout: &Layout,
    history: &History,
    game: &Game,
    side: Side,
    first: impl Iterator<Item = [i8; sight::PLANES]>,
    planes: &mut [i8],
) {
    let (squares, _) = planes.as_chunks_mut::<ALL_PLANES>();
    for (square, first) in squares.iter_mut().zip(first) {
        square[..sight::PLANES].copy_from_slice(&first);
        square[sight::PLANES..].fill(0);
    }
    for piece in history.pieces() {
        let square = &mut squares[layout.place(side, piece.square)];
        let (row, column) = layout.row_and_column(side, piece.start);
        square[START_ROW + row] = 1;
        square[START_COLUMN + column] = 1;
        mark(&mut square[THREATENED..], piece.threatened);
        mark(&mut square[FLED..], piece.fled);
        mark(&mut square[SPARED..], piece.spared);
    }
    let earlier = game.history().iter().rev().skip(Side::ALL.len()).take(EARLIER_PLIES);
    for (plane, ply) in (EARLIER_MOVES..).step_by(2).zip(earlier) {
        if let Move::Piece { from, to } = ply.played() {
            squares[layout.place(side, from)][plane] = 1;
            squares[layout.place(side, to)][plane + 1] = 1;
        }
    }
}

#[inline]
fn mark(planes: &mut [i8], enemies: Toward) {
    enemies.ranks().for_each(|rank| planes[rank as usize] = 1);
    planes[FACE_DOWN] = enemies.any_face_down().into();
}

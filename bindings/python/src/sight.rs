//! One side's observation in version 1 of the layout. It is made from that side's view and from events,
//! so no secret can reach it.

use stratego::{Event, Move, Piece, Ply, Rank, Rules, Side, Square, View};

use crate::layout::{Layout, MOST_SQUARES};

const RANKS: usize = Rank::ALL.len();

// The planes. A square is in at most one of those up to `LAKE`.
const OWN: usize = 0;
const ENEMY: usize = OWN + RANKS;
const HIDDEN: usize = ENEMY + RANKS;
const LAKE: usize = HIDDEN + 1;
const MOVED: usize = LAKE + 1;
const FACE_UP: usize = MOVED + 1;
/// The two ends of this side's last move, and then those of the enemy's.
const LAST_MOVES: usize = FACE_UP + 1;
pub const PLANES: usize = LAST_MOVES + 4;

// The counts, which begin with each side's losses by rank, as the planes do.
const QUIET_PLIES: usize = 2 * RANKS;
const PLIES: usize = QUIET_PLIES + 1;
pub const COUNTS: usize = PLIES + 1;

/// What a state has for an empty square or a lake.
const NO_PIECE: i8 = -1;

/// A bound for each count, which holds for both sides.
pub fn most_counts(rules: &Rules) -> [usize; COUNTS] {
    let pieces = rules.army_of(Side::Red).size().max(rules.army_of(Side::Blue).size());
    let mut most = [pieces; COUNTS];
    most[QUIET_PLIES..].fill(rules.max_plies());
    most
}

/// A square in one byte: the number of the plane that says what is there, and two flags.
type Cell = u8;
const KIND: Cell = 0x1f;
const EMPTY: Cell = KIND;
const HAS_MOVED: Cell = 0x20;
const IS_FACE_UP: Cell = 0x40;

/// The planes of each cell, so that writing a square is one copy.
static PLANES_OF: [[i8; PLANES]; 1 << Cell::BITS] = {
    let mut table = [[0; PLANES]; _];
    let mut index = 0;
    while index < table.len() {
        let cell = index as Cell;
        let kind = (cell & KIND) as usize;
        table[index][kind] = (kind <= LAKE) as i8;
        table[index][MOVED] = (cell & HAS_MOVED != 0) as i8;
        table[index][FACE_UP] = (cell & IS_FACE_UP != 0) as i8;
        index += 1;
    }
    table
};

pub struct Sight {
    side: Side,
    /// By [place](Layout::place).
    cells: [Cell; MOST_SQUARES],
    /// The places at the ends of this side's last move, and of the enemy's.
    last_moves: [Option<[u8; 2]>; 2],
    counts: [i32; COUNTS],
}

impl Sight {
    pub fn new(layout: &Layout, side: Side, view: &View<'_>) -> Self {
        let mut sight = Self { side, cells: [EMPTY; _], last_moves: [None; 2], counts: [0; _] };
        for square in view.rules().land() {
            if let Some(piece) = view.piece_at(square) {
                sight.cells[layout.place(side, square)] = sight.cell(piece);
            }
        }
        for lake in view.rules().lakes() {
            sight.cells[layout.place(side, lake)] = LAKE as Cell;
        }
        for ply in view.history().iter().rev().take(Side::ALL.len()) {
            sight.mark(layout, ply);
        }
        for owner in Side::ALL {
            for (rank, lost) in view.captured(owner).counts() {
                sight.counts[sight.plane(owner, rank)] = lost as i32;
            }
        }
        sight.counts[QUIET_PLIES] = view.quiet_plies() as i32;
        sight.counts[PLIES] = view.history().len() as i32;
        sight
    }

    /// Brings both sides' sights up to date after a ply, which is far quicker than making them anew.
    pub fn follow(sights: &mut [Self; 2], layout: &Layout, ply: &Ply) {
        for sight in sights.iter_mut() {
            sight.mark(layout, ply);
            sight.counts[QUIET_PLIES] += 1;
            sight.counts[PLIES] += 1;
        }
        for event in ply.events() {
            sights.iter_mut().for_each(|sight| sight.apply(layout, event));
        }
    }

    fn apply(&mut self, layout: &Layout, event: Event) {
        let viewer = self.side;
        let place = |square| layout.place(viewer, square);
        match event {
            Event::Attack { .. } => self.counts[QUIET_PLIES] = 0,
            Event::Reveal { side, square, rank, .. } => {
                let moved = self.cells[place(square)] & HAS_MOVED;
                self.cells[place(square)] = self.plane(side, rank) as Cell | moved | IS_FACE_UP;
            }
            Event::Remove { side, square, rank, .. } => {
                self.cells[place(square)] = EMPTY;
                self.counts[self.plane(side, rank)] += 1;
            }
            Event::Moved { from, to, .. } => {
                self.cells[place(to)] = self.cells[place(from)] | HAS_MOVED;
                self.cells[place(from)] = EMPTY;
            }
            _ => {}
        }
    }

    fn mark(&mut self, layout: &Layout, ply: &Ply) {
        self.last_moves[usize::from(ply.side() != self.side)] = match ply.played() {
            Move::Piece { from, to } => Some([from, to].map(|square| layout.place(self.side, square) as u8)),
            _ => None,
        };
    }

    fn plane(&self, owner: Side, rank: Rank) -> usize {
        let first = if owner == self.side { OWN } else { ENEMY };
        first + rank as usize
    }

    fn cell(&self, piece: Piece) -> Cell {
        let kind = piece.rank.map_or(HIDDEN, |rank| self.plane(piece.side, rank));
        let moved = if piece.moved { HAS_MOVED } else { 0 };
        let face_up = if piece.face_up { IS_FACE_UP } else { 0 };
        kind as Cell | moved | face_up
    }

    /// Puts one of this side's pieces on the board, during the setup.
    pub fn place(&mut self, layout: &Layout, square: Square, rank: Rank) {
        self.cells[layout.place(self.side, square)] = self.plane(self.side, rank) as Cell;
    }

    /// Each square's planes, without the last moves.
    #[inline]
    pub fn squares(&self) -> impl Iterator<Item = [i8; PLANES]> {
        self.cells.iter().map(|&cell| PLANES_OF[usize::from(cell)])
    }

    /// Fills an array that has no other planes with those of [`squares`](Self::squares).
    #[inline]
    pub fn write_planes(&self, planes: &mut [i8]) {
        let (squares, _) = planes.as_chunks_mut::<PLANES>();
        for (square, own) in squares.iter_mut().zip(self.squares()) {
            *square = own;
        }
    }

    /// Adds the last moves to an array that has `depth` planes for each square.
    #[inline]
    pub fn mark_last_moves(&self, planes: &mut [i8], depth: usize) {
        for (plane, last) in (LAST_MOVES..).step_by(2).zip(self.last_moves) {
            if let Some([from, to]) = last {
                planes[usize::from(from) * depth + plane] = 1;
                planes[usize::from(to) * depth + plane + 1] = 1;
            }
        }
    }

    pub fn write_counts(&self, counts: &mut [i32]) {
        counts.copy_from_slice(&self.counts);
    }

    /// Fills an array with the plane that each square's piece would be in if it were face up, or else with -1.
    /// Only the `enemy`'s sight has the enemy's ranks, so they come from there.
    #[inline]
    pub fn write_state(&self, enemy: &Self, state: &mut [i8]) {
        // The enemy sees the board from the other end. Without branches, the loop takes many squares at a time.
        let mut turned = enemy.cells;
        turned[..state.len()].reverse();
        for ((square, own), theirs) in state.iter_mut().zip(self.cells).zip(turned) {
            let (own, theirs) = ((own & KIND) as i8, (theirs & KIND) as i8);
            let seen = if own < LAKE as i8 { own } else { NO_PIECE };
            *square = if theirs < ENEMY as i8 { theirs + ENEMY as i8 } else { seen };
        }
    }
}

//! Boards, squares and ranks in terms that mean the same under all rules, as the learned parts need.

use crate::game::{Direction, Rules, Side, Square};

/// How many ranks move. They come first, so each one's number is its input.
pub(super) const MOVERS: usize = 10;

/// The three kinds of game that call for different setups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Terrain {
    /// A large army behind lakes, as in `classic`.
    Lanes,
    /// A large army on an open board, as in `basic`.
    Open,
    /// An army that fills under half of its home rows, as in `barrage`.
    Sparse,
}

impl Terrain {
    pub(super) const COUNT: usize = 3;

    pub(super) fn of(rules: &Rules, side: Side) -> Self {
        if 2 * rules.army_of(side).size() < rules.home(side).len() {
            Self::Sparse
        } else if rules.lakes().is_empty() {
            Self::Open
        } else {
            Self::Lanes
        }
    }
}

/// A square as its owner sees it, stretched to a board of 10 by 10.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// From 0 on the left to 9.
    pub(super) column: usize,
    /// From 0 at the back to 9 at the enemy's back.
    pub(super) row: usize,
    /// From 0 at the back to 3 at the front, for a home square.
    pub(super) home_row: Option<usize>,
}

impl Place {
    pub(crate) const LINES: usize = 10;
    pub(crate) const HOME_ROWS: usize = 4;
    pub(super) const FILES: usize = Self::LINES / 2;
    pub(super) const ZONES: usize = Self::LINES / 2;

    pub(super) fn of(rules: &Rules, side: Side, square: Square) -> Self {
        let column = usize::from(as_seen_by(side, square.column(), rules.columns()));
        let row = usize::from(rows_from_back(rules, side, square));
        Self {
            column: stretch(column, rules.columns().into(), Self::LINES),
            row: stretch(row, rules.rows().into(), Self::LINES),
            home_row: (row < rules.home_rows()).then(|| stretch(row, rules.home_rows(), Self::HOME_ROWS)),
        }
    }

    /// Which pair of rows it is in, from the back.
    pub(super) fn zone(self) -> usize {
        self.row * Self::ZONES / Self::LINES
    }

    /// The distance from the nearer side edge.
    pub(super) fn file(self) -> usize {
        self.column.min(Self::LINES - 1 - self.column)
    }
}

/// The way from a side's back row to the enemy's.
pub(super) fn forward(side: Side) -> Direction {
    if side == Side::Red { Direction::Up } else { Direction::Down }
}

/// How many rows lie between a square and the back row of `side`.
pub(super) fn rows_from_back(rules: &Rules, side: Side, square: Square) -> u8 {
    as_seen_by(side, square.row(), rules.rows())
}

/// One of so many rows or columns, counted from a side's own corner.
fn as_seen_by(side: Side, line: u8, lines: u8) -> u8 {
    if side == Side::Red { line } else { lines - 1 - line }
}

/// The nearest of `wanted` lines to one of `lines`.
fn stretch(line: usize, lines: usize, wanted: usize) -> usize {
    let gaps = (lines - 1).max(1);
    (line * (wanted - 1) + gaps / 2) / gaps
}

pub(super) fn is_behind_lake(rules: &Rules, square: Square) -> bool {
    rules.lakes().into_iter().any(|lake| lake.column() == square.column())
}

//! Squares and the straight lines between them.

use std::fmt;

/// One of the board's 100 squares. They sort in board order: a1, b1 … j10.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

const NAMES: [[u8; 3]; Square::COUNT] = {
    let mut names = [*b"a10"; Square::COUNT];
    let mut index = 0;
    while index < 100 {
        names[index as usize][0] = b'a' + index % 10;
        if index < 90 {
            names[index as usize][1] = b'1' + index / 10;
        }
        index += 1;
    }
    names
};

impl Square {
    pub(crate) const COUNT: usize = 100;
    pub(crate) const A1: Self = Self(0);

    /// The square at a column and a row, both counted from 0, so `(0, 0)` is a1.
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if column < 10 && row < 10 { Some(Self(row * 10 + column)) } else { None }
    }

    /// Every square, in board order.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (0..100).map(Self)
    }

    /// The column, from 0 (`a`) to 9 (`j`).
    pub const fn column(self) -> u8 {
        self.0 % 10
    }

    /// The row, from 0 (red's back row) to 9 (blue's).
    pub const fn row(self) -> u8 {
        self.0 / 10
    }

    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn from_index(index: usize) -> Self {
        debug_assert!(index < Self::COUNT);
        Self(index as u8)
    }

    pub(crate) fn name(self) -> &'static [u8] {
        &NAMES[self.index()][..if self.0 < 90 { 2 } else { 3 }]
    }

    /// The number of single steps between two squares on an empty board.
    pub(crate) fn distance(self, other: Self) -> u8 {
        self.column().abs_diff(other.column()) + self.row().abs_diff(other.row())
    }

    /// The direction in which `other` lies, if it is another square of this row or column.
    pub(crate) fn direction_to(self, other: Self) -> Option<Direction> {
        match (self.row() == other.row(), self.column() == other.column(), other > self) {
            (true, false, true) => Some(Direction::Right),
            (true, false, false) => Some(Direction::Left),
            (false, true, true) => Some(Direction::Up),
            (false, true, false) => Some(Direction::Down),
            _ => None,
        }
    }

    /// The square some steps away, which the caller knows to be on the board.
    pub(crate) fn offset(self, direction: Direction, steps: i8) -> Self {
        Self(self.0.wrapping_add_signed(direction as i8 * steps))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'a' + self.column()), self.row() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A direction as red sees the board. Its value is the change in a square's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(i8)]
pub(crate) enum Direction {
    Down = -10,
    Left = -1,
    Right = 1,
    Up = 10,
}

impl Direction {
    pub(crate) const ALL: [Self; 4] = [Self::Down, Self::Left, Self::Right, Self::Up];
}

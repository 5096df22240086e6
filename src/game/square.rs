//! Squares and the straight lines between them.

use std::fmt;

/// One of the largest board's 100 squares. They sort in board order: a1, b1 … j10.
///
/// ```
/// use stratego::Square;
///
/// let square: Square = "E4".parse()?;
/// assert_eq!((square.column(), square.row()), (4, 3));
/// assert_eq!(square.to_string(), "e4");
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(Index);

macro_rules! squares {
    ($($name:ident)*) => {
        /// As an enum, it tells the compiler that a square needs no bounds check, and lets a move fit in two bytes.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[expect(non_camel_case_types, reason = "each variant is spelled as the protocol spells its square")]
        enum Index { $($name),* }

        static SQUARES: [Square; Square::COUNT] = [$(Square(Index::$name)),*];
        static NAMES: [&str; Square::COUNT] = [$(stringify!($name)),*];
    };
}

squares! {
    a1 b1 c1 d1 e1 f1 g1 h1 i1 j1
    a2 b2 c2 d2 e2 f2 g2 h2 i2 j2
    a3 b3 c3 d3 e3 f3 g3 h3 i3 j3
    a4 b4 c4 d4 e4 f4 g4 h4 i4 j4
    a5 b5 c5 d5 e5 f5 g5 h5 i5 j5
    a6 b6 c6 d6 e6 f6 g6 h6 i6 j6
    a7 b7 c7 d7 e7 f7 g7 h7 i7 j7
    a8 b8 c8 d8 e8 f8 g8 h8 i8 j8
    a9 b9 c9 d9 e9 f9 g9 h9 i9 j9
    a10 b10 c10 d10 e10 f10 g10 h10 i10 j10
}

/// A table with a value for each square, worked out at compile time.
macro_rules! by_square {
    (|$square:ident| $value:expr) => {{
        let mut table = [const {
            let $square = Square::A1;
            $value
        }; Square::COUNT];
        let mut index = 1;
        while index < Square::COUNT {
            let $square = Square::from_index(index);
            table[index] = $value;
            index += 1;
        }
        table
    }};
}
pub(super) use by_square;

impl Square {
    pub(crate) const COUNT: usize = 100;
    /// The squares in a row or a column of the largest board.
    pub(crate) const PER_LINE: u8 = 10;
    pub(crate) const A1: Self = Self(Index::a1);

    /// The square at a column and a row, both counted from 0, so `(0, 0)` is a1.
    pub const fn new(column: u8, row: u8) -> Option<Self> {
        if column >= Self::PER_LINE || row >= Self::PER_LINE {
            return None;
        }
        Some(Self::from_index((row * Self::PER_LINE + column) as usize))
    }

    /// Every square, in board order. [`Rules::squares`](super::Rules::squares) has those of one board.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        SQUARES.iter().copied()
    }

    /// The column, from 0 (`a`) to 9 (`j`).
    pub const fn column(self) -> u8 {
        self.0 as u8 % Self::PER_LINE
    }

    /// The row, from 0 (red's back row) to 9.
    pub const fn row(self) -> u8 {
        self.0 as u8 / Self::PER_LINE
    }

    /// Its name in the protocol, such as `e4`.
    pub const fn name(self) -> &'static str {
        NAMES[self.index()]
    }

    #[inline]
    pub(crate) const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn from_index(index: usize) -> Self {
        SQUARES[index]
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
        Self::from_index(self.index().wrapping_add_signed(direction as isize * isize::from(steps)))
    }

    /// The square one step away, if it is on the board.
    pub(super) const fn next(self, direction: Direction) -> Option<Self> {
        let (column, row) = (self.column(), self.row());
        match direction {
            Direction::Down => Self::new(column, row.wrapping_sub(1)),
            Direction::Left => Self::new(column.wrapping_sub(1), row),
            Direction::Right => Self::new(column + 1, row),
            Direction::Up => Self::new(column, row + 1),
        }
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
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

//! Sides, ranks and pieces.

use std::fmt;
use std::ops::{Index, IndexMut};

/// One of the two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// Starts on rows 1 and up.
    Red,
    /// Starts on the last row and down.
    Blue,
}

impl Side {
    /// Red, then blue.
    pub const ALL: [Self; 2] = [Self::Red, Self::Blue];

    /// The opponent.
    pub const fn other(self) -> Self {
        match self {
            Self::Red => Self::Blue,
            Self::Blue => Self::Red,
        }
    }

    /// `red` or `blue`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Red => "red",
            Self::Blue => "blue",
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct BySide<T>([T; 2]);

impl<T> BySide<T> {
    pub(crate) fn from_fn(value: impl FnMut(Side) -> T) -> Self {
        Self(Side::ALL.map(value))
    }
}

/// From red's value and then blue's.
impl<T> From<[T; 2]> for BySide<T> {
    fn from(values: [T; 2]) -> Self {
        Self(values)
    }
}

impl<T> From<BySide<T>> for [T; 2] {
    fn from(values: BySide<T>) -> Self {
        values.0
    }
}

impl<T> Index<Side> for BySide<T> {
    type Output = T;
    fn index(&self, side: Side) -> &T {
        &self.0[side as usize]
    }
}

impl<T> IndexMut<Side> for BySide<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        &mut self.0[side as usize]
    }
}

/// What a piece is. Ranks sort in glyph order, `123456789SBF`, so the stronger is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rank {
    /// `1`, the strongest.
    Marshal,
    /// `2`
    General,
    /// `3`
    Colonel,
    /// `4`
    Major,
    /// `5`
    Captain,
    /// `6`
    Lieutenant,
    /// `7`
    Sergeant,
    /// `8`. Where the spy is the defuser it has no power, and is called soldier.
    Miner,
    /// `9`. Moves any distance along a free line.
    Scout,
    /// `S`, the weakest. Beats the marshal when it attacks.
    Spy,
    /// `B`. Never moves, and destroys every attacker but the defuser.
    Bomb,
    /// `F`. Never moves, and its capture ends the game.
    Flag,
}

impl Rank {
    pub(crate) const COUNT: usize = 12;
    /// Every rank, in glyph order.
    pub const ALL: [Self; Self::COUNT] = [
        Self::Marshal,
        Self::General,
        Self::Colonel,
        Self::Major,
        Self::Captain,
        Self::Lieutenant,
        Self::Sergeant,
        Self::Miner,
        Self::Scout,
        Self::Spy,
        Self::Bomb,
        Self::Flag,
    ];

    /// False for bombs and the flag.
    pub const fn can_move(self) -> bool {
        !matches!(self, Self::Bomb | Self::Flag)
    }

    /// The rank's character in `123456789SBF`.
    pub const fn glyph(self) -> char {
        b"123456789SBF"[self as usize] as char
    }

    /// The name under classic rules. [`Rules::rank_name`](super::Rules::rank_name) knows the soldier too.
    pub(crate) const fn classic_name(self) -> &'static str {
        match self {
            Self::Marshal => "marshal",
            Self::General => "general",
            Self::Colonel => "colonel",
            Self::Major => "major",
            Self::Captain => "captain",
            Self::Lieutenant => "lieutenant",
            Self::Sergeant => "sergeant",
            Self::Miner => "miner",
            Self::Scout => "scout",
            Self::Spy => "spy",
            Self::Bomb => "bomb",
            Self::Flag => "flag",
        }
    }
}

/// A piece on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Piece {
    /// Its owner.
    pub side: Side,
    /// Its rank, or `None` where that is hidden or unknown.
    pub rank: Option<Rank>,
    /// Whether it has ever changed square.
    pub moved: bool,
    /// Whether both players have seen its rank.
    pub face_up: bool,
}

impl Piece {
    /// A face-down piece that has not moved.
    pub const fn new(side: Side, rank: Option<Rank>) -> Self {
        Self { side, rank, moved: false, face_up: false }
    }
}

//! Why the rules refuse something. Their English is that of their [`Cause`](crate::refusal::Cause).

use super::{Side, Square};

/// Rules that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RulesError {
    /// `homerows` is out of range.
    HomeRows,
    /// `twosquare` is out of range.
    TwoSquare,
    /// `maxplies` is out of range.
    MaxPlies,
    /// The army has no flag, or several.
    NotOneFlag,
    /// The army is all bombs and flag.
    NothingMoves,
    /// The army does not fit its home rows.
    ArmyTooLarge {
        /// How many home squares there are.
        squares: usize,
    },
    /// `size` is out of range.
    Size,
    /// The usual lakes were asked for on a smaller board.
    UsualLakes,
    /// A lake lies outside the board.
    LakeOffBoard(Square),
    /// A lake lies on a home row.
    LakeAtHome(Square),
    /// The two sides' home rows overlap.
    HomeRowsOverlap {
        /// How many home rows this board has room for.
        most: u8,
    },
    /// Blue's own army has no flag, or several.
    BlueNotOneFlag,
    /// Blue's own army is all bombs and flag.
    BlueNothingMoves,
    /// Blue's own army does not fit its home rows.
    BlueArmyTooLarge {
        /// How many home squares there are.
        squares: usize,
    },
}

/// The game is not at a point where this can be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhaseError {
    /// A setup is missing.
    NotStarted,
    /// Setups are closed.
    AlreadyStarted,
    /// The game has a result.
    GameOver,
    /// Fewer steps were taken than are to be taken back.
    NothingToUndo {
        /// How many steps can be taken back.
        steps: usize,
    },
}

/// A setup that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// Setups are closed.
    Phase(PhaseError),
    /// A piece stands outside its side's home rows.
    NotHome(Square, Side),
    /// Two pieces stand on one square.
    Repeated(Square),
    /// The pieces are not the army's. The text lists the differences.
    WrongArmy(String),
}

/// A position that no game can start from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PositionError {
    /// Two pieces stand on one square.
    Repeated(Square),
    /// A piece stands in a lake.
    Lake(Square),
    /// A piece has no rank, and the position does not say what its side has lost.
    UnknownRank(Square),
    /// A bomb or flag is marked as moved.
    CannotHaveMoved(Square),
    /// A side has no flag.
    NoFlag(Side),
    /// A side has pieces beyond its army. The text lists them.
    TooMany(Side, String),
    /// A piece stands outside the board.
    OffBoard(Square),
    /// A piece is face up, but has no rank.
    FaceUpUnknown(Square),
    /// A side's pieces and its losses do not add up to its army.
    #[non_exhaustive]
    WrongCount {
        /// The side.
        side: Side,
        /// How many pieces it has on the board.
        standing: usize,
        /// How many its losses leave it.
        left: usize,
    },
    /// So many unknown pieces are marked as moved that one would be a bomb or the flag.
    TooManyMoved(Side),
}

/// Why a move is against the rules. Of several reasons, the first in [`ALL`](Self::ALL) is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IllegalMove {
    /// Passing is off.
    NoPass,
    /// The first square is empty.
    NoPiece,
    /// The piece is the other side's.
    WrongSide,
    /// The piece is a bomb or the flag.
    Immobile,
    /// The squares are the same, or share no row or column.
    NotStraight,
    /// The piece is no scout.
    TooFar,
    /// A lake is in the way.
    Lake,
    /// A piece stands before the target.
    Blocked,
    /// The target holds one of the mover's own pieces.
    OwnPiece,
    /// Scouts may not attack from afar.
    ScoutStrike,
    /// The two-square rule.
    TwoSquare,
    /// The chase rule.
    Chase,
    /// One of the squares is outside the board.
    OffBoard,
}

impl IllegalMove {
    /// Every reason, in the order in which they are checked.
    pub const ALL: &[Self] = &[
        Self::NoPass,
        Self::OffBoard,
        Self::NoPiece,
        Self::WrongSide,
        Self::Immobile,
        Self::NotStraight,
        Self::TooFar,
        Self::Lake,
        Self::Blocked,
        Self::OwnPiece,
        Self::ScoutStrike,
        Self::TwoSquare,
        Self::Chase,
    ];
}

/// A move that was not played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MoveError {
    /// The game is not being played.
    Phase(PhaseError),
    /// The move is against the rules.
    Illegal(IllegalMove),
    /// The move is an attack that involves a piece of unknown rank.
    RanksNeeded,
    /// Ranks were given for a move that is no attack.
    NoBattle,
    /// No rank that the piece on this square could have fits the move or the rank given.
    Contradiction(Square),
}

impl From<PhaseError> for SetupError {
    fn from(error: PhaseError) -> Self {
        Self::Phase(error)
    }
}

impl From<PhaseError> for MoveError {
    fn from(error: PhaseError) -> Self {
        Self::Phase(error)
    }
}

impl From<IllegalMove> for MoveError {
    fn from(error: IllegalMove) -> Self {
        Self::Illegal(error)
    }
}

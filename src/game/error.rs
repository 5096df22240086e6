//! Why the rules refuse something. Each message says what to change.

use thiserror::Error;

use super::{Side, Square};

/// Rules that cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum RulesError {
    /// `homerows` is out of range.
    #[error("homerows must be from 1 to 4")]
    HomeRows,
    /// `twosquare` is out of range.
    #[error("twosquare must be 0 (off) or from 2 to 9")]
    TwoSquare,
    /// `maxplies` is out of range.
    #[error("maxplies must be from 1 to 100000")]
    MaxPlies,
    /// The army has no flag, or several.
    #[error("the army must have exactly one flag")]
    NotOneFlag,
    /// The army is all bombs and flag.
    #[error("the army needs at least one piece that moves")]
    NothingMoves,
    /// The army does not fit its home rows.
    #[error("the army does not fit the {squares} squares of its home rows; use a smaller army or more homerows")]
    ArmyTooLarge {
        /// How many home squares there are.
        squares: usize,
    },
    /// `size` is out of range.
    #[error("size must be from 3x3 to 10x10")]
    Size,
    /// The usual lakes were asked for on a smaller board.
    #[error("lakes=on needs size=10x10; use lakes=off, or give their squares, as in lakes=c4,f4")]
    UsualLakes,
    /// A lake lies outside the board.
    #[error("the lake on {0} is off the board; change lakes or size")]
    LakeOffBoard(Square),
    /// A lake lies on a home row.
    #[error("the lake on {0} is on a home row; change lakes or homerows")]
    LakeAtHome(Square),
    /// The two sides' home rows overlap.
    #[error("the home rows overlap; at this size homerows can be at most {most}")]
    HomeRowsOverlap {
        /// How many home rows this board has room for.
        most: u8,
    },
    /// Blue's own army has no flag, or several.
    #[error("bluearmy must have exactly one flag")]
    BlueNotOneFlag,
    /// Blue's own army is all bombs and flag.
    #[error("bluearmy needs at least one piece that moves")]
    BlueNothingMoves,
    /// Blue's own army does not fit its home rows.
    #[error("bluearmy does not fit the {squares} squares of its home rows; use a smaller bluearmy or more homerows")]
    BlueArmyTooLarge {
        /// How many home squares there are.
        squares: usize,
    },
}

/// The game is not at a point where this can be done.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum PhaseError {
    /// A setup is missing.
    #[error("play begins when both sides have a setup")]
    NotStarted,
    /// Setups are closed.
    #[error("play has begun; start a new game to set up again")]
    AlreadyStarted,
    /// The game has a result.
    #[error("the game is over; start a new one")]
    GameOver,
    /// Fewer steps were taken than are to be taken back.
    #[error("the most that can be taken back is {steps}")]
    NothingToUndo {
        /// How many steps can be taken back.
        steps: usize,
    },
}

/// A setup that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum SetupError {
    /// Setups are closed.
    #[error(transparent)]
    Phase(#[from] PhaseError),
    /// A piece stands outside its side's home rows.
    #[error("{0} is outside the home rows of {1}")]
    NotHome(Square, Side),
    /// Two pieces stand on one square.
    #[error("{0} is given twice")]
    Repeated(Square),
    /// The pieces are not the army's. The text lists the differences.
    #[error("{0}")]
    WrongArmy(String),
}

/// A position that no game can start from.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum PositionError {
    /// Two pieces stand on one square.
    #[error("{0} is given twice")]
    Repeated(Square),
    /// A piece stands in a lake.
    #[error("{0} is a lake")]
    Lake(Square),
    /// A piece has no rank, and the position does not say what its side has lost.
    #[error("the piece on {0} needs a rank, or end with lost SIDE GLYPHS or lost SIDE none for its side")]
    UnknownRank(Square),
    /// A bomb or flag is marked as moved.
    #[error("the piece on {0} is a bomb or flag, so it cannot have moved")]
    CannotHaveMoved(Square),
    /// A side has no flag.
    #[error("{0} needs its flag")]
    NoFlag(Side),
    /// A side has pieces beyond its army. The text lists them.
    #[error("{0} has more than its army holds: {1} too many")]
    TooMany(Side, String),
    /// A piece stands outside the board.
    #[error("{0} is off the board")]
    OffBoard(Square),
    /// A piece is face up, but has no rank.
    #[error("the piece on {0} is face up, so it needs a rank")]
    FaceUpUnknown(Square),
    /// A side's pieces and its losses do not add up to its army.
    #[error("{side} has {standing} on the board, but its army less what it has lost is {left}")]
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
    #[error("{0} has more unknown pieces that have moved than ranks left that can move")]
    TooManyMoved(Side),
}

/// Why a move is against the rules. Of several reasons, the first in [`ALL`](Self::ALL) is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// Passing is off.
    #[error("these rules do not allow a pass; move a piece")]
    NoPass,
    /// The first square is empty.
    #[error("there is no piece on the first square")]
    NoPiece,
    /// The piece is the other side's.
    #[error("that piece belongs to the side that is not to move")]
    WrongSide,
    /// The piece is a bomb or the flag.
    #[error("bombs and the flag never move")]
    Immobile,
    /// The squares are the same, or share no row or column.
    #[error("a piece moves to another square of its row or column")]
    NotStraight,
    /// The piece is no scout.
    #[error("only a scout moves more than one square")]
    TooFar,
    /// A lake is in the way.
    #[error("no piece enters or crosses a lake")]
    Lake,
    /// A piece stands before the target.
    #[error("another piece is in the way")]
    Blocked,
    /// The target holds one of the mover's own pieces.
    #[error("the target square holds a piece of the same side")]
    OwnPiece,
    /// Scouts may not attack from afar.
    #[error("under these rules a scout attacks only from the next square")]
    ScoutStrike,
    /// The two-square rule.
    #[error("this piece has crossed that border too many turns in a row; make another move")]
    TwoSquare,
    /// The chase rule.
    #[error("this threat would repeat a position of the chase; make another move")]
    Chase,
    /// One of the squares is outside the board.
    #[error("both squares must be on the board")]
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

    /// Its word in the protocol, such as `too-far`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::NoPass => "no-pass",
            Self::OffBoard => "off-board",
            Self::NoPiece => "no-piece",
            Self::WrongSide => "wrong-side",
            Self::Immobile => "immobile",
            Self::NotStraight => "not-straight",
            Self::TooFar => "too-far",
            Self::Lake => "lake",
            Self::Blocked => "blocked",
            Self::OwnPiece => "own-piece",
            Self::ScoutStrike => "scout-strike",
            Self::TwoSquare => "two-square",
            Self::Chase => "chase",
        }
    }
}

/// A move that was not played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The game is not being played.
    #[error(transparent)]
    Phase(#[from] PhaseError),
    /// The move is against the rules.
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
    /// The move is an attack that involves a piece of unknown rank.
    #[error("give the attacker's and the defender's ranks after the move")]
    RanksNeeded,
    /// Ranks were given for a move that is no attack.
    #[error("this move is no attack, so it takes no ranks")]
    NoBattle,
    /// No rank that the piece on this square could have fits the move or the rank given.
    #[error("no rank that the piece on {0} could have fits this; check the move and its ranks")]
    Contradiction(Square),
}

//! The cause of each error of the rules, which also gives that error its English.

use std::fmt;

use super::{ArmyKey, Cause};
use crate::game::{IllegalMove, MoveError, PhaseError, PositionError, RulesError, SetupError};

macro_rules! errors {
    ($($type:ty),*) => {$(
        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                Cause::from(self.clone()).fmt(f)
            }
        }

        impl std::error::Error for $type {}
    )*};
}

errors!(RulesError, PhaseError, SetupError, PositionError, IllegalMove, MoveError);

impl From<RulesError> for Cause {
    fn from(error: RulesError) -> Self {
        match error {
            RulesError::HomeRows => Self::KeyRange { key: "homerows".into(), min: 1, max: 4 },
            RulesError::MaxPlies => Self::KeyRange { key: "maxplies".into(), min: 1, max: 100_000 },
            RulesError::TwoSquare => Self::TwoSquareRange { min: 2, max: 9 },
            RulesError::Size => Self::SizeRange { min: 3, max: 10 },
            RulesError::NotOneFlag => Self::NotOneFlag { army: ArmyKey::Army },
            RulesError::BlueNotOneFlag => Self::NotOneFlag { army: ArmyKey::Bluearmy },
            RulesError::NothingMoves => Self::NothingMoves { army: ArmyKey::Army },
            RulesError::BlueNothingMoves => Self::NothingMoves { army: ArmyKey::Bluearmy },
            RulesError::ArmyTooLarge { squares } => Self::ArmyTooLarge { army: ArmyKey::Army, squares },
            RulesError::BlueArmyTooLarge { squares } => Self::ArmyTooLarge { army: ArmyKey::Bluearmy, squares },
            RulesError::UsualLakes => Self::UsualLakes,
            RulesError::LakeOffBoard(square) => Self::LakeOffBoard { square },
            RulesError::LakeAtHome(square) => Self::LakeAtHome { square },
            RulesError::HomeRowsOverlap { most } => Self::HomeRowsOverlap { most },
        }
    }
}

impl From<PhaseError> for Cause {
    fn from(error: PhaseError) -> Self {
        match error {
            PhaseError::NotStarted => Self::NotStarted,
            PhaseError::AlreadyStarted => Self::AlreadyStarted,
            PhaseError::GameOver => Self::GameOver,
            PhaseError::NothingToUndo { steps } => Self::TooFewSteps { most: steps },
        }
    }
}

impl From<SetupError> for Cause {
    fn from(error: SetupError) -> Self {
        match error {
            SetupError::Phase(phase) => phase.into(),
            SetupError::NotHome(square, side) => Self::NotHome { square, side },
            SetupError::Repeated(square) => Self::SetupSquareTwice { square },
            SetupError::WrongArmy(text) => Self::DescribedSetup { text },
        }
    }
}

impl From<PositionError> for Cause {
    fn from(error: PositionError) -> Self {
        match error {
            PositionError::Repeated(square) => Self::PositionSquareTwice { square },
            PositionError::Lake(square) => Self::PieceInLake { square },
            PositionError::OffBoard(square) => Self::PieceOffBoard { square },
            PositionError::UnknownRank(square) => Self::RankOrLossesNeeded { square },
            PositionError::FaceUpUnknown(square) => Self::FaceUpUnknown { square },
            PositionError::CannotHaveMoved(square) => Self::CannotHaveMoved { square },
            PositionError::NoFlag(side) => Self::NoFlag { side },
            PositionError::TooMany(side, text) => Self::DescribedPosition { side, text },
            PositionError::WrongCount { side, standing, left } => Self::LossesDiffer { side, standing, left },
            PositionError::TooManyMoved(side) => Self::TooManyMoved { side },
        }
    }
}

impl From<MoveError> for Cause {
    fn from(error: MoveError) -> Self {
        match error {
            MoveError::Phase(phase) => phase.into(),
            MoveError::Illegal(illegal) => illegal.into(),
            MoveError::RanksNeeded => Self::RanksNeeded,
            MoveError::NoBattle => Self::NoBattle,
            MoveError::Contradiction(square) => Self::NoRankFits { square },
        }
    }
}

impl From<IllegalMove> for Cause {
    fn from(illegal: IllegalMove) -> Self {
        illegal.as_cause().clone()
    }
}

impl IllegalMove {
    /// Its word in the protocol, such as `too-far`.
    pub const fn name(self) -> &'static str {
        self.as_cause().reason()
    }

    const fn as_cause(self) -> &'static Cause {
        match self {
            Self::NoPass => &Cause::NoPass,
            Self::OffBoard => &Cause::OffBoard,
            Self::NoPiece => &Cause::NoPiece,
            Self::WrongSide => &Cause::WrongSide,
            Self::Immobile => &Cause::Immobile,
            Self::NotStraight => &Cause::NotStraight,
            Self::TooFar => &Cause::TooFar,
            Self::Lake => &Cause::Lake,
            Self::Blocked => &Cause::Blocked,
            Self::OwnPiece => &Cause::OwnPiece,
            Self::ScoutStrike => &Cause::ScoutStrike,
            Self::TwoSquare => &Cause::TwoSquare,
            Self::Chase => &Cause::Chase,
        }
    }
}

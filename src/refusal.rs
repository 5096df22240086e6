//! A refused command or record: one of the protocol's error codes, and text for people.

use std::fmt;

use crate::game::{IllegalMove, MoveError, PerftError, PhaseError, PositionError, RulesError, SetupError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Code {
    UnknownCommand,
    Syntax,
    LineTooLong,
    BadOption,
    BadRules,
    BadSetup,
    BadPosition,
    NotStarted,
    AlreadyStarted,
    GameOver,
    NothingToUndo,
    Limit,
    Forbidden,
    Io,
    BadRecord,
    RanksNeeded,
    Contradiction,
    UnknownRanks,
    IllegalMove(IllegalMove),
}

impl Code {
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::UnknownCommand => "unknown-command",
            Self::Syntax => "syntax",
            Self::LineTooLong => "line-too-long",
            Self::BadOption => "bad-option",
            Self::BadRules => "bad-rules",
            Self::BadSetup => "bad-setup",
            Self::BadPosition => "bad-position",
            Self::NotStarted => "not-started",
            Self::AlreadyStarted => "already-started",
            Self::GameOver => "game-over",
            Self::NothingToUndo => "nothing-to-undo",
            Self::Limit => "limit",
            Self::Forbidden => "forbidden",
            Self::Io => "io",
            Self::BadRecord => "bad-record",
            Self::RanksNeeded => "ranks-needed",
            Self::Contradiction => "contradiction",
            Self::UnknownRanks => "unknown-ranks",
            Self::IllegalMove(_) => "illegal-move",
        }
    }

    /// The second fixed word, which only `illegal-move` has.
    pub(crate) const fn reason(self) -> Option<&'static str> {
        match self {
            Self::IllegalMove(reason) => Some(reason.name()),
            _ => None,
        }
    }

    /// A refusal with this code. Input must go through [`excerpt`](crate::notation::excerpt) first.
    #[cold]
    pub(crate) fn because(self, message: impl fmt::Display) -> Refusal {
        Refusal { code: self, message: message.to_string() }
    }
}

/// Why a text or a file was not accepted. It displays as the protocol's `CODE [REASON] text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub(crate) code: Code,
    pub(crate) message: String,
}

impl Refusal {
    /// The protocol's error code, such as `syntax` or `bad-record`.
    pub const fn code(&self) -> &'static str {
        self.code.name()
    }

    /// What is wrong and what to change, for people. Its wording is not fixed.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.code.reason() {
            Some(reason) => write!(f, "{} {reason} {}", self.code.name(), self.message),
            None => write!(f, "{} {}", self.code.name(), self.message),
        }
    }
}

impl std::error::Error for Refusal {}

impl From<PhaseError> for Refusal {
    fn from(error: PhaseError) -> Self {
        let code = match error {
            PhaseError::NotStarted => Code::NotStarted,
            PhaseError::AlreadyStarted => Code::AlreadyStarted,
            PhaseError::GameOver => Code::GameOver,
            PhaseError::NothingToUndo { .. } => Code::NothingToUndo,
        };
        code.because(error)
    }
}

impl From<MoveError> for Refusal {
    fn from(error: MoveError) -> Self {
        match error {
            MoveError::Phase(phase) => phase.into(),
            MoveError::Illegal(reason) => Code::IllegalMove(reason).because(error),
            MoveError::RanksNeeded => Code::RanksNeeded.because(error),
            MoveError::NoBattle | MoveError::Contradiction(_) => Code::Contradiction.because(error),
        }
    }
}

impl From<SetupError> for Refusal {
    fn from(error: SetupError) -> Self {
        match error {
            SetupError::Phase(phase) => phase.into(),
            _ => Code::BadSetup.because(error),
        }
    }
}

impl From<RulesError> for Refusal {
    fn from(error: RulesError) -> Self {
        Code::BadRules.because(error)
    }
}

impl From<PositionError> for Refusal {
    fn from(error: PositionError) -> Self {
        Code::BadPosition.because(error)
    }
}

impl From<PerftError> for Refusal {
    fn from(error: PerftError) -> Self {
        Code::Limit.because(error)
    }
}

//! A refused command or record: one of the protocol's error codes, and text for people.

use std::fmt;

use crate::game::{IllegalMove, MoveError, PerftError, PhaseError, PositionError, RulesError, SetupError};

macro_rules! codes {
    ($($variant:ident = $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)*
            /// The reason is missing if another engine gave one that this version does not know.
            IllegalMove(Option<IllegalMove>),
            Unknown,
        }

        impl Code {
            /// Every code that has no reason after it.
            pub(crate) const PLAIN: &[Self] = &[$(Self::$variant),*];

            pub(crate) const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::IllegalMove(_) => "illegal-move",
                    Self::Unknown => "unknown",
                }
            }
        }
    };
}

codes! {
    UnknownCommand = "unknown-command",
    Syntax = "syntax",
    LineTooLong = "line-too-long",
    BadOption = "bad-option",
    BadRules = "bad-rules",
    BadSetup = "bad-setup",
    BadPosition = "bad-position",
    NotStarted = "not-started",
    AlreadyStarted = "already-started",
    GameOver = "game-over",
    NotOver = "not-over",
    NothingToUndo = "nothing-to-undo",
    NothingToRedo = "nothing-to-redo",
    NoSuchPly = "no-such-ply",
    NoTable = "no-table",
    NoOffer = "no-offer",
    NoSuchGame = "no-such-game",
    TooEarly = "too-early",
    Limit = "limit",
    Forbidden = "forbidden",
    Io = "io",
    BadRecord = "bad-record",
    RanksNeeded = "ranks-needed",
    Contradiction = "contradiction",
    UnknownRanks = "unknown-ranks",
    Cancelled = "cancelled",
    IdInUse = "id-in-use",
}

impl Code {
    /// A refusal with this code. Input must go through [`excerpt`](crate::notation::excerpt) first.
    #[cold]
    pub(crate) fn because(self, message: impl fmt::Display) -> Refusal {
        Refusal { code: self, message: message.to_string(), unknown: None }
    }
}

/// Why a text or a file was not accepted. It displays as the protocol's `CODE [REASON] text`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub(crate) code: Code,
    pub(crate) message: String,
    unknown: Option<Box<str>>,
}

impl Refusal {
    /// The refusal that an engine has sent. Only `illegal-move` has a reason.
    pub(crate) fn received(code: &str, reason: &str, message: &str) -> Self {
        let (code, unknown) = if code == Code::IllegalMove(None).name() {
            let known = IllegalMove::ALL.iter().copied().find(|known| known.name() == reason);
            (Code::IllegalMove(known), known.is_none().then_some(reason))
        } else {
            let known = Code::PLAIN.iter().find(|known| known.name() == code);
            known.map_or((Code::Unknown, Some(code)), |&known| (known, None))
        };
        Self { code, message: message.to_owned(), unknown: unknown.map(Box::from) }
    }

    /// The code and the reason as they are sent, also where this version does not know them.
    pub fn words(&self) -> (&str, Option<&str>) {
        match (self.code, self.unknown.as_deref()) {
            (Code::IllegalMove(known), unknown) => (self.code(), known.map(IllegalMove::name).or(unknown)),
            (_, unknown) => (unknown.unwrap_or(self.code()), None),
        }
    }

    /// The protocol's error code, such as `syntax` or `bad-record`. It is `unknown` for one that only a
    /// later version has, which [`words`](Self::words) gives.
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
        match self.words() {
            (code, Some(reason)) => write!(f, "{code} {reason} {}", self.message),
            (code, None) => write!(f, "{code} {}", self.message),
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
            MoveError::Illegal(reason) => Code::IllegalMove(Some(reason)).because(error),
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

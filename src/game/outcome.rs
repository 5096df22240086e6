//! Where a game stands, and how it ended.

use std::fmt;

use super::Side;

/// Where a game stands. It displays as the protocol's status line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// These sides have no setup yet.
    Waiting(&'static [Side]),
    /// This side is to move.
    Turn(Side),
    /// The game is over.
    Over(Outcome),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Waiting(sides) => {
                f.write_str("waiting")?;
                sides.iter().try_for_each(|side| write!(f, " {side}"))
            }
            Self::Turn(side) => write!(f, "turn {side}"),
            Self::Over(outcome) => write!(f, "result {outcome}"),
        }
    }
}

/// The result of a game. It displays as `blue flag-captured` or `draw agreement`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Outcome {
    /// The winner, or `None` for a draw.
    pub winner: Option<Side>,
    /// Why the game ended.
    pub reason: Reason,
}

impl Outcome {
    /// A win for one side.
    pub const fn win(winner: Side, reason: Reason) -> Self {
        Self { winner: Some(winner), reason }
    }

    /// A draw.
    pub const fn draw(reason: Reason) -> Self {
        Self { winner: None, reason }
    }

    /// What a side scores: 1 for a win, a half for a draw, and 0 for a loss.
    pub(crate) fn score_for(&self, side: Side) -> f32 {
        self.winner.map_or(0.5, |winner| f32::from(winner == side))
    }

    /// `red`, `blue` or `draw`.
    pub(crate) fn winner_name(&self) -> &'static str {
        self.winner.map_or("draw", Side::name)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.winner_name(), self.reason)
    }
}

/// Why a game ended: one lower-case word. Frontends may coin their own, so this is no enum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Reason(std::borrow::Cow<'static, str>);

/// In characters.
const LONGEST_REASON: usize = 64;

/// Makes a constant of each reason, and a list that none can be left out of.
macro_rules! reasons {
    ($($(#[$doc:meta])* $name:ident = $word:literal;)*) => {
        $($(#[$doc])* pub const $name: Self = Self::fixed($word);)*
        /// Every reason that the engine itself gives.
        pub const ALL: &[Self] = &[$(Self::$name),*];
    };
}

impl Reason {
    reasons! {
        /// A flag was attacked.
        FLAG_CAPTURED = "flag-captured";
        /// A side could not move a piece.
        NO_MOVES = "no-moves";
        /// A flag could not be saved, under [`Rule::FlagMate`](super::Rule::FlagMate).
        FLAG_UNDEFENDED = "flag-undefended";
        /// Too many plies passed without an attack.
        QUIET_LIMIT = "quiet-limit";
        /// The game reached its greatest length.
        MOVE_LIMIT = "move-limit";
        /// A side gave up.
        RESIGNATION = "resignation";
        /// A game at a table was called off before both sides had moved. It counts in no standings.
        ABORTED = "aborted";
        /// A player at a table kept the other waiting for too long.
        ABANDONMENT = "abandonment";
        /// The players agreed on a draw.
        AGREEMENT = "agreement";
        /// A side ran out of time.
        TIMEOUT = "timeout";
        /// A side sent a move that was illegal or unreadable.
        ILLEGAL_MOVE = "illegal-move";
        /// A side went away.
        DISCONNECT = "disconnect";
        /// A side sent a setup that could not be used.
        BAD_SETUP = "bad-setup";
    }

    const fn fixed(word: &'static str) -> Self {
        Self(std::borrow::Cow::Borrowed(word))
    }

    /// A reason from a word of 1 to 64 letters, digits, `-`, `_` and `.`, in either case.
    pub fn new(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        let fits = |c: char| c.is_alphanumeric() || "-_.".contains(c);
        let has_room = (1..=LONGEST_REASON).contains(&word.chars().count());
        (has_room && word.chars().all(fits)).then(|| Self(word.into()))
    }

    /// The word.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

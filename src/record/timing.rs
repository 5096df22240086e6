//! A game's time control, and the time that each move took.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::{Ply, Side, vec_memory};
use crate::notation::action::{ClockText, clock_text};
use crate::notation::words;
use crate::refusal::{Cause, Refusal};

const YEAR_IN_MS: u64 = 365 * 24 * 60 * 60 * 1000;

/// How much time each side has. It displays as the words after `clock`.
///
/// ```
/// use std::time::Duration;
///
/// let blitz: stratego::TimeControl = "300000 inc 2000".parse()?;
/// assert_eq!(blitz.initial(), Duration::from_secs(300));
/// assert_eq!(blitz.increment(), Duration::from_secs(2));
/// assert_eq!(blitz.to_string(), "300000 inc 2000");
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "ClockText", into = "ClockText")]
pub struct TimeControl(ClockText);

impl TimeControl {
    /// The time with which each side begins.
    pub const fn initial(self) -> Duration {
        Duration::from_millis(self.0.time)
    }

    /// What each move adds to the mover's clock.
    pub const fn increment(self) -> Duration {
        Duration::from_millis(self.0.inc)
    }

    /// The first part of each turn, which costs no time.
    pub const fn delay(self) -> Duration {
        Duration::from_millis(self.0.delay)
    }

    /// What remains of `left` once a turn has lasted `spent`.
    pub(crate) fn charge(self, left: Duration, spent: Duration) -> Duration {
        left.saturating_sub(spent.saturating_sub(self.delay()))
    }

    /// The same once the move is made, which earns the increment.
    pub(crate) fn after_move(self, left: Duration, spent: Duration) -> Duration {
        self.charge(left, spent) + self.increment()
    }

    /// What a player may spend on every move without losing time.
    pub(crate) fn gain(self) -> Duration {
        self.increment() + self.delay()
    }
}

impl TryFrom<ClockText> for TimeControl {
    type Error = Refusal;

    fn try_from(text: ClockText) -> Result<Self, Refusal> {
        if [text.time, text.inc, text.delay].into_iter().any(|ms| ms > YEAR_IN_MS) {
            return Err(Cause::ClockTooLong { ms: YEAR_IN_MS }.into());
        }
        if text.time == 0 && text.delay == 0 {
            return Err(Cause::ClockEmpty.into());
        }
        Ok(Self(text))
    }
}

impl From<TimeControl> for ClockText {
    fn from(control: TimeControl) -> Self {
        control.0
    }
}

impl FromStr for TimeControl {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        words::to_end(clock_text, text)?.try_into()
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The clock of a game as it was after each ply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Timing {
    control: TimeControl,
    turns: Vec<Turn>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Turn {
    spent: Duration,
    /// The mover's time afterwards, with the increment.
    left: Duration,
}

impl Timing {
    pub(super) const fn new(control: TimeControl) -> Self {
        Self { control, turns: Vec::new() }
    }

    pub(crate) const fn control(&self) -> TimeControl {
        self.control
    }

    pub(super) const fn memory(&self) -> usize {
        vec_memory(&self.turns)
    }

    /// A side's time after these plies, which are the first of the game.
    pub(crate) fn left(&self, side: Side, plies: &[Ply]) -> Duration {
        let last_own = plies.iter().rposition(|ply| ply.side() == side);
        let turn = last_own.and_then(|index| self.turns.get(index));
        turn.map_or(self.control.initial(), |turn| turn.left)
    }

    /// The time that each ply took.
    pub(crate) fn spent(&self) -> impl Iterator<Item = Duration> {
        self.turns.iter().map(|turn| turn.spent)
    }

    /// Notes the time of the last of these plies.
    pub(super) fn push(&mut self, plies: &[Ply], spent: Duration) {
        let Some((last, earlier)) = plies.split_last() else { return };
        let before = self.left(last.side(), earlier);
        let left = self.control.after_move(before, spent);
        self.turns.push(Turn { spent, left });
    }

    pub(super) fn pop(&mut self) -> Option<Duration> {
        self.turns.pop().map(|turn| turn.spent)
    }
}

//! How the weaker levels hold the player back.

use std::fmt;
use std::str::FromStr;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

use super::search::RootMove;
use crate::refusal::{Cause, Refusal};

/// How well the [`Computer`](crate::Computer) plays, from 1, a child's opponent, to 5.
///
/// ```
/// use stratego::Level;
///
/// let level = Level::new(3).unwrap();
/// assert!(Level::WEAKEST < level && level < Level::STRONGEST);
/// assert_eq!("3".parse().ok(), Some(level));
/// assert_eq!(Level::new(6), None);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Level(u8);

/// What a level may do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Skill {
    /// The most plies that it looks ahead.
    pub(super) depth: u8,
    /// The most by which it misjudges a move.
    error: f32,
    /// How often it plays any move at all.
    random_moves: f64,
    /// Whether it has beliefs about the enemy's pieces, beyond their odds.
    pub(super) observant: bool,
    /// Whether it follows the learned policy.
    pub(crate) trained: bool,
    /// Whether it plays its best moves out, when it has the time.
    pub(super) plays_out: bool,
    /// Whether it solves endings.
    pub(super) solves: bool,
}

impl Skill {
    /// Spoils the plans' judgement of the moves, and at times leaves just one of them.
    pub(super) fn blur(&self, moves: &mut Vec<RootMove>, rng: &mut impl Rng) {
        if rng.random_bool(self.random_moves) {
            *moves = moves.choose(rng).copied().into_iter().collect();
        }
        for root_move in moves {
            root_move.bonus += rng.random_range(0.0..self.error);
        }
    }
}

impl Level {
    /// Level 1.
    pub const WEAKEST: Self = Self(1);
    /// Level 5, the default.
    pub const STRONGEST: Self = Self(5);

    /// The best level that takes no time to think.
    pub(super) const QUICK: Self = Self(4);

    /// The level with this number, if there is one.
    pub fn new(number: impl TryInto<u8>) -> Option<Self> {
        let level = Self(number.try_into().ok()?);
        (Self::WEAKEST..=Self::STRONGEST).contains(&level).then_some(level)
    }

    /// The level's number.
    pub const fn number(self) -> u8 {
        self.0
    }

    fn refusal(given: &str) -> Refusal {
        let [min, max] = [Self::WEAKEST, Self::STRONGEST].map(|level| level.number().into());
        Cause::OptionRange { option: "Level".into(), min, max, found: given.into() }.into()
    }

    pub(crate) const fn skill(self) -> Skill {
        const PLAIN: Skill = Skill {
            depth: 1,
            error: 0.0,
            random_moves: 0.0,
            observant: false,
            trained: false,
            plays_out: false,
            solves: false,
        };
        match self.0 {
            1 => Skill { error: 60.0, random_moves: 0.4, ..PLAIN },
            2 => Skill { error: 16.0, random_moves: 0.1, ..PLAIN },
            3 => Skill { error: 4.0, observant: true, ..PLAIN },
            4 => Skill { depth: 2, error: 1.0, observant: true, trained: true, ..PLAIN },
            _ => {
                Skill { depth: 48, error: 0.05, observant: true, trained: true, plays_out: true, solves: true, ..PLAIN }
            }
        }
    }
}

impl Default for Level {
    fn default() -> Self {
        Self::STRONGEST
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Level {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let number = text.parse::<u8>().ok().filter(|_| !text.starts_with('+'));
        number.and_then(Self::new).ok_or_else(|| Self::refusal(text))
    }
}

impl TryFrom<u8> for Level {
    type Error = Refusal;

    fn try_from(number: u8) -> Result<Self, Refusal> {
        Self::new(number).ok_or_else(|| Self::refusal(&number.to_string()))
    }
}

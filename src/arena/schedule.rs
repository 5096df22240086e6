//! Who meets whom in each game of a match.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, u64};
use nom::sequence::separated_pair;

use crate::game::{BySide, Side};
use crate::notation::words;

/// A match is played in rounds. Each round has every pairing once, and the next swaps the colours.
#[derive(Clone, Debug)]
pub(super) struct Schedule {
    /// The players that meet, as their places in the match's list.
    pairings: Vec<(usize, usize)>,
    rounds: u64,
}

/// One game of a schedule.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fixture {
    /// Counted from 1.
    pub(super) number: u64,
    /// Counted from 0.
    pub(super) round: u64,
    pub(super) players: BySide<usize>,
    /// The game in which the same players have the other colours. It may lie past the end of the match.
    pub(super) partner: u64,
}

impl Schedule {
    /// Everyone meets everyone, or in a gauntlet only the first player.
    pub(super) fn new(players: usize, rounds: u32, is_gauntlet: bool) -> Self {
        let challengers = if is_gauntlet { 1 } else { players };
        let pairings_of = |first| (first + 1..players).map(move |second| (first, second));
        Self { pairings: (0..challengers).flat_map(pairings_of).collect(), rounds: rounds.into() }
    }

    /// The games are numbered from 1 to this.
    pub(super) fn total(&self) -> u64 {
        self.rounds.saturating_mul(self.pairings.len() as u64)
    }

    pub(super) fn fixture(&self, number: u64) -> Option<Fixture> {
        let index = number.checked_sub(1).filter(|&index| index < self.total())?;
        let games_per_round = self.pairings.len() as u64;
        let round = index / games_per_round;
        let (first, second) = self.pairings[(index % games_per_round) as usize];
        let (firsts_side, partner) = if round.is_multiple_of(2) {
            (Side::Red, number + games_per_round)
        } else {
            (Side::Blue, number - games_per_round)
        };
        let players = BySide::from_fn(|side| if side == firsts_side { first } else { second });
        Some(Fixture { number, round, players, partner })
    }
}

/// `K/N`: games K, K + N, K + 2N and so on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    first: u64,
    step: usize,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { first: 1, step: 1 };

    pub(crate) fn numbers(self, total: u64) -> impl Iterator<Item = u64> + Clone + Send {
        (self.first..=total).step_by(self.step)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.first, self.step)
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let shard = separated_pair(u64, char('/'), words::count).map(|(first, step)| Self { first, step });
        words::whole(shard, text.trim())
            .filter(|shard| (1..=shard.step as u64).contains(&shard.first))
            .ok_or("write K/N, with K from 1 to N")
    }
}

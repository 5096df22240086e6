//! What makes a match that match, and who meets whom in each of its games.

use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, u64};
use nom::sequence::separated_pair;
use rand::rngs::ChaCha20Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Sprt, TimeControl};
use crate::game::{BySide, Rules, Side};
use crate::notation::{rule_keys, words};

/// Reads the words that follow `newgame`.
pub(crate) fn parse_rules(text: &str) -> Result<Rules, String> {
    words::to_end(rule_keys::rules_text, text).and_then(|text| text.resolve()).map_err(|refusal| refusal.message)
}

/// All that two runs must share to be parts of one match. Fields are named after their flags, and stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) players: Vec<String>,
    pub(super) rules: String,
    /// For each pair of players.
    pub(super) games: u32,
    #[serde(flatten)]
    pub(super) control: TimeControl,
    pub(super) seed: Option<u64>,
    pub(super) sprt: Option<Sprt>,
}

impl Settings {
    fn pairs(&self) -> u64 {
        let players = self.players.len() as u64;
        players * players.saturating_sub(1) / 2
    }

    /// The games are numbered from 1 to this.
    pub(super) fn total(&self) -> u64 {
        self.pairs().saturating_mul(self.games.into())
    }

    /// Who plays a game, as places in `players`. Each round has every pair once, and the next swaps the colours.
    pub(super) fn pairing(&self, number: u64) -> Option<BySide<usize>> {
        let index = number.checked_sub(1).filter(|&index| index < self.total())?;
        let players = self.players.len();
        let mut pairs = (0..players).flat_map(|first| (first + 1..players).map(move |second| (first, second)));
        let (first, second) = pairs.nth((index % self.pairs()) as usize)?;
        let first_plays = if (index / self.pairs()).is_multiple_of(2) { Side::Red } else { Side::Blue };
        Some(BySide::from_fn(|side| if side == first_plays { first } else { second }))
    }

    /// A player's seed for one game. It is cipher output, so no other seed can be worked out from it.
    pub(super) fn seed_for(&self, number: u64, side: Side) -> Option<u64> {
        let mut key = [0; 32];
        for (part, value) in key.chunks_exact_mut(8).zip([self.seed?, number, side as u64]) {
            part.copy_from_slice(&value.to_le_bytes());
        }
        // 53 bits survive in a language whose only numbers are doubles.
        Some(ChaCha20Rng::from_seed(key).random::<u64>() >> 11)
    }

    /// Each setting in which `other` differs, in words.
    pub(super) fn differences(&self, other: &Self) -> String {
        let [ours, theirs] = [self, other].map(|settings| serde_json::to_value(settings).unwrap_or_default());
        let shown = |value: &Value| if value.is_null() { "none".to_owned() } else { value.to_string() };
        let changed = ours.as_object().into_iter().flatten().filter(|&(name, value)| theirs[name] != *value);
        let phrases = changed.map(|(name, value)| format!("{name} {}, not {}", shown(value), shown(&theirs[name])));
        format!("it has {}", phrases.collect::<Vec<_>>().join("; "))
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

    pub(super) fn numbers(self, total: u64) -> impl Iterator<Item = u64> + Clone {
        (self.first..=total).step_by(self.step)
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

//! What makes a match that match.

use rand::rngs::ChaCha20Rng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::schedule::Schedule;
use super::{Error, Sprt};
use crate::client::bot::TimeLimits;
use crate::game::Side;

/// The characters of a player's label that its name keeps.
const LONGEST_NAME: usize = 200;

/// All that two runs must share to be parts of one match. Fields are named after their flags, and stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Settings {
    pub(super) players: Vec<String>,
    pub(super) rules: String,
    /// For each pair of players.
    pub(super) games: u32,
    #[serde(flatten)]
    pub(super) limits: TimeLimits,
    pub(super) seed: Option<u64>,
    pub(super) sprt: Option<Sprt>,
    #[serde(default)]
    pub(super) gauntlet: bool,
    /// The checksum of the setups, if the host gives them.
    #[serde(default)]
    pub(super) setups: Option<String>,
}

impl Settings {
    /// Refuses settings that make no match.
    pub(super) fn check(&self) -> Result<(), Error> {
        let fault = if self.players.len() < 2 {
            "a match needs at least two players"
        } else if self.players.len() > 2 && self.sprt.is_some() {
            "an SPRT compares exactly two players"
        } else if self.games == 0 {
            "a match needs at least one game"
        } else if self.is_paired() && !self.games.is_multiple_of(2) {
            "each pair of setups is played twice, so the number of games must be even"
        } else {
            return Ok(());
        };
        Err(Error::Settings(fault))
    }

    /// Whether the games come in pairs that share their setups.
    pub(super) fn is_paired(&self) -> bool {
        self.setups.is_some()
    }

    pub(super) fn schedule(&self) -> Schedule {
        Schedule::new(self.players.len(), self.games, self.gauntlet)
    }

    /// A name for each player: its label, with a number after it if that is taken.
    pub(super) fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for label in &self.players {
            let stem: String = label.chars().take(LONGEST_NAME).collect();
            let (mut name, mut number) = (stem.clone(), 1);
            while names.contains(&name) {
                number += 1;
                name = format!("{stem} ({number})");
            }
            names.push(name);
        }
        names
    }

    /// A player's seed for one game. It is cipher output, so no other seed can be worked out from it.
    pub(super) fn seed_for(&self, number: u64, side: Side) -> Option<u64> {
        // What is left survives in a language whose only numbers are doubles.
        const DROPPED_BITS: u32 = u64::BITS - f64::MANTISSA_DIGITS;

        let mut key = <ChaCha20Rng as SeedableRng>::Seed::default();
        let words = [self.seed?, number, side as u64];
        for (part, word) in key.chunks_exact_mut(size_of::<u64>()).zip(words) {
            part.copy_from_slice(&word.to_le_bytes());
        }
        Some(ChaCha20Rng::from_seed(key).random::<u64>() >> DROPPED_BITS)
    }
}

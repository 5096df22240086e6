//! The sequential probability ratio test, which ends a match as soon as its question is answered.

use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::combinator::opt;
use nom::number::complete::double;
use nom::sequence::preceded;
use serde::{Deserialize, Serialize};

use super::rating::{Score, expected_share};
use crate::notation::words;

/// Whether the first player leads by `elo0` (H0) or by `elo1` (H1), with the two rates of error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub(super) elo0: f64,
    pub(super) elo1: f64,
    alpha: f64,
    beta: f64,
}

impl FromStr for Sprt {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let next = || preceded((char(','), space0), double);
        let numbers = (double, next(), opt((next(), next()))).map(|(elo0, elo1, rates)| {
            let (alpha, beta) = rates.unwrap_or((0.05, 0.05));
            // Six decimals come back from JSON exactly, so a resumed match finds the same settings.
            let [elo0, elo1, alpha, beta] = [elo0, elo1, alpha, beta].map(|it: f64| (it * 1e6).round() / 1e6);
            Self { elo0, elo1, alpha, beta }
        });
        let sprt = words::whole(numbers, text.trim()).ok_or("write ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA")?;
        if !(-1000.0 <= sprt.elo0 && sprt.elo0 < sprt.elo1 && sprt.elo1 <= 1000.0) {
            Err("ELO0 must be less than ELO1, and both from -1000 to 1000")
        } else if ![sprt.alpha, sprt.beta].iter().all(|&rate| 0.0 < rate && rate < 0.5) {
            Err("ALPHA and BETA must lie between 0 and 0.5")
        } else {
            Ok(sprt)
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(super) enum Hypothesis {
    H0,
    H1,
}

/// A test under way. It must be given the games in their order, so that quick ones do not sway it.
#[derive(Clone, Debug, Serialize)]
pub(super) struct Trial {
    #[serde(flatten)]
    pub(super) test: Sprt,
    #[serde(skip)]
    score: Score,
    pub(super) games: u64,
    /// The log-likelihood ratio, and the bounds at which it decides.
    pub(super) llr: f64,
    pub(super) lower: f64,
    pub(super) upper: f64,
    pub(super) accepted: Option<Hypothesis>,
}

impl Trial {
    pub(super) fn new(test: Sprt) -> Self {
        let (lower, upper) = ((test.beta / (1.0 - test.alpha)).ln(), ((1.0 - test.beta) / test.alpha).ln());
        Self { test, score: Score::default(), games: 0, llr: 0.0, lower, upper, accepted: None }
    }

    /// Counts the first player's next game.
    pub(super) fn add(&mut self, won: Option<bool>) {
        self.score.add(won);
        self.games += 1;
        // The normal approximation, with the variance taken from the games.
        let (mean, variance) = self.score.padded_moments();
        let (share0, share1) = (expected_share(self.test.elo0), expected_share(self.test.elo1));
        self.llr = self.games as f64 * (share1 - share0) * (2.0 * mean - share0 - share1) / (2.0 * variance);
        // Only after an even number of games has each player had each colour as often.
        if self.games.is_multiple_of(2) && !(self.lower..self.upper).contains(&self.llr) {
            self.accepted = Some(if self.llr > 0.0 { Hypothesis::H1 } else { Hypothesis::H0 });
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn errors_are_about_as_rare_as_asked() {
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        for (lead, wrong) in [(0.0, Hypothesis::H1), (50.0, Hypothesis::H0)] {
            let mut verdict = || {
                let mut trial = Trial::new("0,50".parse().unwrap());
                while trial.accepted.is_none() {
                    trial.add(rng.random_bool(0.8).then(|| rng.random_bool((expected_share(lead) - 0.1) / 0.8)));
                }
                trial.accepted
            };
            let errors = (0..400).filter(|_| verdict() == Some(wrong)).count();
            assert!((8..=32).contains(&errors), "{errors} of 400 at a lead of {lead}");
        }
    }
}

//! The sequential probability ratio test, which ends a match as soon as its question is answered.

use std::str::FromStr;

use nom::Parser;
use nom::character::complete::{char, space0};
use nom::combinator::opt;
use nom::number::complete::double;
use nom::sequence::preceded;
use serde::{Deserialize, Serialize};

use super::{Sample, expected_share};
use crate::notation::words;
use crate::refusal::{Cause, Refusal};

const USUAL_ERROR_RATE: f64 = 0.05;
const GREATEST_LEAD: f64 = 1000.0;

/// A sequential probability ratio test of whether the first player leads by `elo0` (H0) or by `elo1` (H1).
///
/// The leads are in logistic Elo. It also parses from `ELO0,ELO1` or `ELO0,ELO1,ALPHA,BETA`.
///
/// ```
/// use stratego::arena::Sprt;
///
/// assert_eq!(Sprt::new(0.0, 20.0, 0.05, 0.05)?, "0,20".parse()?);
/// # Ok::<(), stratego::Refusal>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub(in crate::arena) elo0: f64,
    pub(in crate::arena) elo1: f64,
    alpha: f64,
    beta: f64,
}

impl Sprt {
    /// `alpha` is the chance of accepting H1 when H0 is true, and `beta` the chance of the opposite error.
    ///
    /// # Errors
    /// The leads are not in order or not within 1000, or a chance is not between 0 and 0.5.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self, Refusal> {
        // Six decimals come back from JSON exactly, so a resumed match finds the same settings.
        const MILLION: f64 = 1e6;
        let [elo0, elo1, alpha, beta] = [elo0, elo1, alpha, beta].map(|value| (value * MILLION).round() / MILLION);
        let is_rate = |rate| 0.0 < rate && rate < 0.5;
        if !(-GREATEST_LEAD <= elo0 && elo0 < elo1 && elo1 <= GREATEST_LEAD) {
            Err(Cause::SprtLeads { most: GREATEST_LEAD as u32 }.into())
        } else if !is_rate(alpha) || !is_rate(beta) {
            Err(Cause::SprtRates.into())
        } else {
            Ok(Self { elo0, elo1, alpha, beta })
        }
    }

    /// Where the test stands on these results of the first player's.
    pub(in crate::arena) fn judge(self, sample: Sample) -> SprtStatus {
        let lower = (self.beta / (1.0 - self.alpha)).ln();
        let upper = ((1.0 - self.beta) / self.alpha).ln();
        let llr = misfit(sample, expected_share(self.elo0)) - misfit(sample, expected_share(self.elo1));
        let accepted = if llr >= upper {
            Some(Hypothesis::H1)
        } else if llr <= lower {
            Some(Hypothesis::H0)
        } else {
            None
        };
        SprtStatus { test: self, model: "logistic", games: sample.games(), llr, lower, upper, accepted }
    }
}

/// By how much the log-likelihood of a sample falls when a trial's expected share must be `mean`.
///
/// The likeliest distribution with that mean divides the frequency of each share by
/// `1 + tilt * (share - mean)`. The right tilt is the one that makes the fall greatest, among those
/// that keep the divisor from being negative at the shares 0 and 1. The fall is concave in the tilt, so
/// bisection on its slope finds that, also where it is at an end because some share was never seen.
fn misfit(sample: Sample, mean: f64) -> f64 {
    const HALVINGS: u32 = 50;

    let deviations = sample.shares().map(|(share, count)| (share - mean, count));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..HALVINGS {
        let tilt = f64::midpoint(low, high);
        let slopes = deviations.clone().map(|(deviation, count)| count * deviation / (1.0 + tilt * deviation));
        if slopes.sum::<f64>() > 0.0 {
            low = tilt;
        } else {
            high = tilt;
        }
    }
    let tilt = f64::midpoint(low, high);
    deviations.map(|(deviation, count)| count * (tilt * deviation).ln_1p()).sum()
}

impl FromStr for Sprt {
    type Err = Refusal;

    fn from_str(text: &str) -> Result<Self, Refusal> {
        let next = || preceded((char(','), space0), double);
        let rates = opt((next(), next())).map(|rates| rates.unwrap_or((USUAL_ERROR_RATE, USUAL_ERROR_RATE)));
        let Some((elo0, elo1, (alpha, beta))) = words::whole((double, next(), rates), text.trim()) else {
            return Err(Cause::MalformedSprt.into());
        };
        Self::new(elo0, elo1, alpha, beta)
    }
}

/// One of the two answers to an [`Sprt`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    /// The lead is the lesser one.
    H0,
    /// The lead is the greater one.
    H1,
}

/// Where an [`Sprt`] stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SprtStatus {
    #[serde(flatten)]
    pub(in crate::arena) test: Sprt,
    pub(in crate::arena) model: &'static str,
    /// The games that it has counted, which leaves out repeats.
    pub games: u64,
    /// The generalised log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// The ratio at which it accepts H0.
    pub lower: f64,
    /// The ratio at which it accepts H1.
    pub upper: f64,
    /// Its answer, once it has one.
    pub accepted: Option<Hypothesis>,
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::arena::stats::Points;

    fn judge(test: &str, sample: Sample) -> SprtStatus {
        test.parse::<Sprt>().unwrap().judge(sample)
    }

    #[test]
    fn without_draws_the_ratio_is_the_binomial_one() {
        let (share0, share1) = (expected_share(-5.0), expected_share(20.0));
        for (wins, losses) in [(0, 0), (54, 0), (0, 9), (1, 1), (530, 470), (3, 100_000)] {
            let binomial =
                wins as f64 * (share1 / share0).ln() + losses as f64 * ((1.0 - share1) / (1.0 - share0)).ln();
            let llr = judge("-5,20", Sample::of_games(wins, 0, losses)).llr;
            assert!((llr - binomial).abs() < 1e-6, "{wins} {losses}: {llr}, not {binomial}");
        }
    }

    #[test]
    fn a_lead_of_20_takes_more_than_52_straight_wins() {
        let accepted = [16, 52, 54].map(|wins| judge("0,20", Sample::of_games(wins, 0, 0)).accepted);
        assert_eq!(accepted, [None, None, Some(Hypothesis::H1)]);
    }

    #[test]
    fn with_draws_the_ratio_is_what_a_search_of_all_draw_rates_finds() {
        const STEPS: u32 = 100_000;
        for (wins, draws, losses) in [(30, 50, 20), (0, 40, 0), (7, 3, 0), (0, 5, 12)] {
            let likeliest = |mean: f64| {
                let most_draws = 2.0 * mean.min(1.0 - mean);
                let log_likelihood = |step| {
                    let draw = most_draws * f64::from(step) / f64::from(STEPS);
                    let terms = [(wins, mean - draw / 2.0), (draws, draw), (losses, 1.0 - mean - draw / 2.0)];
                    terms.iter().filter(|term| term.0 > 0).map(|&(count, chance)| count as f64 * chance.ln()).sum()
                };
                (0..=STEPS).map(log_likelihood).fold(f64::NEG_INFINITY, f64::max)
            };
            let searched = likeliest(expected_share(100.0)) - likeliest(expected_share(0.0));
            let llr = judge("0,100", Sample::of_games(wins, draws, losses)).llr;
            assert!((llr - searched).abs() < 1e-5, "{wins} {draws} {losses}: {llr}, not {searched}");
        }
    }

    /// Simulated players, of which the first expects `share` of the points.
    struct Simulation {
        rng: ChaCha12Rng,
        share: f64,
        draw_rate: f64,
        is_paired: bool,
        /// The runs pass through the same few samples, and judging one is the slow part.
        judged: HashMap<[u64; 5], Option<Hypothesis>>,
    }

    impl Simulation {
        fn game(&mut self, share: f64) -> Points {
            match self.rng.random::<f64>() {
                roll if roll < self.draw_rate => Points::Draw,
                roll if roll < share + self.draw_rate / 2.0 => Points::Win,
                _ => Points::Loss,
            }
        }

        fn verdict(&mut self, test: Sprt) -> Hypothesis {
            let mut sample = Sample::default();
            loop {
                // Given setups favour one side, by up to as much as the chances leave room for.
                let room = self.share.min(1.0 - self.share) - self.draw_rate / 2.0;
                let edge = if self.is_paired { self.rng.random_range(0.0..room) } else { 0.0 };
                let (first, second) = (self.game(self.share + edge), self.game(self.share - edge));
                if self.is_paired {
                    sample.add_pair(first, second);
                } else {
                    sample.add_game(first);
                    sample.add_game(second);
                }
                if let Some(accepted) =
                    *self.judged.entry(sample.counts()).or_insert_with(|| test.judge(sample).accepted)
                {
                    return accepted;
                }
            }
        }
    }

    #[test]
    fn errors_are_no_more_common_than_asked() {
        const RUNS: usize = 1000;
        // 5% of the runs, and two standard deviations of that count.
        const MOST_ERRORS: usize = 50 + 14;
        for (seed, (elo1, draw_rate, is_paired)) in (0..).zip([
            (60.0, 0.2, false),
            (100.0, 0.6, false),
            (200.0, 0.0, false),
            (200.0, 0.3, false),
            (400.0, 0.1, false),
            (100.0, 0.2, true),
            (300.0, 0.0, true),
        ]) {
            let test = Sprt::new(0.0, elo1, 0.05, 0.05).unwrap();
            for (lead, wrong) in [(0.0, Hypothesis::H1), (elo1, Hypothesis::H0)] {
                let rng = ChaCha12Rng::seed_from_u64(seed);
                let share = expected_share(lead);
                let mut simulation = Simulation { rng, share, draw_rate, is_paired, judged: HashMap::new() };
                let errors = (0..RUNS).filter(|_| simulation.verdict(test) == wrong).count();
                println!("0,{elo1} at {lead}, draws {draw_rate}, paired {is_paired}: {errors} errors in {RUNS}");
                assert!((1..=MOST_ERRORS).contains(&errors));
            }
        }
    }
}

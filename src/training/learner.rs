//! The weights in training, and the steps that improve them.

use rand::rngs::ChaCha12Rng;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::ROUND;
use super::adam::Adam;
use super::lessons::{Figures, Lessons};
use super::self_play::RoundWeights;
use crate::player::beliefs::formation;
use crate::player::network::{INPUTS, Network};
use crate::player::weights::Weights;

/// How one network is taught in a round.
struct Schedule {
    /// The size of the first steps.
    rate: f32,
    /// Into how many batches the lessons are split, and how often they are gone through.
    batches: usize,
    epochs: usize,
}

const BELIEFS: Schedule = Schedule { rate: 5e-3, batches: 24, epochs: 1 };
const FORMATION: Schedule = Schedule { rate: 3e-3, batches: 4, epochs: 1 };
const VALUE: Schedule = Schedule { rate: 6e-4, batches: 6, epochs: 1 };
const FORECAST: Schedule = Schedule { rate: 4e-3, batches: 4, epochs: 1 };
const POLICY: Schedule = Schedule { rate: 1.2e-3, batches: 4, epochs: 2 };

/// After this many games the steps have shrunk by the root of two.
const SETTLING_GAMES: f32 = 5000.0;
/// The weights that play are the mean of about this share of the run's rounds so far, and of no more than so many.
const AVERAGED_SHARE: f32 = 0.1;
const MOST_AVERAGED: f32 = 200.0;
/// About how many games the placements remember.
const PLACEMENT_MEMORY: f32 = 40_000.0;
/// The size of the weights from which a network starts.
const FIRST_INPUT_WEIGHT: f32 = 0.15;
const FIRST_OUTPUT_WEIGHT: f32 = 0.02;

pub(crate) struct Learner {
    latest: Weights,
    /// A running mean of the latest weights, which plays better than they do.
    average: Weights,
    /// The optimiser's means of the gradients and of their squares. They count the games since it began.
    mean: Weights,
    square: Weights,
}

impl Learner {
    pub(super) const PARTS: usize = 4;

    /// A learner that knows nothing yet.
    pub(crate) fn untaught(seed: u64) -> Self {
        let mut rng = ChaCha12Rng::seed_from_u64(seed);
        let mut weights = Weights::zeros();
        let networks = [
            (weights.beliefs.rows.as_mut_slice(), INPUTS),
            (weights.policy.rows.as_mut_slice(), INPUTS),
            (weights.value.rows.as_mut_slice(), INPUTS),
            (weights.formation.layers.as_flattened_mut(), formation::INPUTS * formation::BLOCKS),
        ];
        for (rows, input_rows) in networks {
            for (index, row) in rows.iter_mut().enumerate() {
                let size = if index < input_rows { FIRST_INPUT_WEIGHT } else { FIRST_OUTPUT_WEIGHT };
                row.fill_with(|| rng.random_range(-size..size));
            }
        }
        Self::starting_from(weights)
    }

    pub(crate) fn starting_from(weights: Weights) -> Self {
        Self::from_parts([weights.clone(), weights, Weights::zeros(), Weights::zeros()])
    }

    /// The mean of the weights of shards that began alike, if there are any.
    pub(crate) fn merge(shards: Vec<Weights>) -> Option<Weights> {
        let mut shards = shards.into_iter();
        let mut merged = shards.next()?;
        for (shard, count) in shards.zip(2_u16..) {
            merged.games = merged.games.max(shard.games);
            merged.credit(shard.note());
            approach(&mut merged, shard, 1.0 / f32::from(count));
        }
        Some(merged)
    }

    /// The weights to play with.
    pub(crate) fn weights(&self) -> &Weights {
        &self.average
    }

    pub(crate) fn games(&self) -> u64 {
        self.latest.games
    }

    /// The games since this run began.
    pub(crate) fn games_of_run(&self) -> u64 {
        self.mean.games
    }

    /// All that training needs to go on exactly as if it had not stopped.
    pub(super) fn parts(&self) -> [&Weights; Self::PARTS] {
        [&self.latest, &self.average, &self.mean, &self.square]
    }

    pub(super) fn from_parts([mut latest, average, mean, square]: [Weights; Self::PARTS]) -> Self {
        // A network of zeros would never learn. With its outputs left at zero, it still answers as one.
        if latest.forecast == Network::default() {
            let mut rng = ChaCha12Rng::seed_from_u64(0);
            let inputs = latest.forecast.rows[..INPUTS].as_flattened_mut();
            inputs.fill_with(|| rng.random_range(-FIRST_INPUT_WEIGHT..FIRST_INPUT_WEIGHT));
        }
        Self { latest, average, mean, square }
    }

    /// Notes a file that is being learned from.
    pub(super) fn credit(&mut self, source: &str) {
        self.average.credit(source);
    }

    /// The policy and the tuning must be the latest, as their lessons are about their own choices.
    pub(super) fn round_weights(&self) -> RoundWeights {
        let (policy, shifts) = (self.latest.policy.clone(), self.latest.shifts.clone());
        let learner = Weights { policy, shifts, ..self.average.clone() };
        RoundWeights { learner, earlier: self.average.clone() }
    }

    pub(super) fn learn(&mut self, mut lessons: Lessons, rng: &mut impl Rng) -> Figures {
        let mut figures = lessons.figures;
        let Self { latest, mean, square, .. } = self;
        let (rounds, pace) = (mean.games / ROUND, (1.0 + latest.games as f32 / SETTLING_GAMES).sqrt().recip());
        macro_rules! teach {
            ($network:ident, $schedule:expr, $lessons:expr, $teach:expr) => {{
                let Schedule { rate, batches, epochs } = $schedule;
                let mut adam = Adam {
                    network: &mut latest.$network,
                    mean: &mut mean.$network,
                    square: &mut square.$network,
                    steps: rounds * (batches * epochs) as u64,
                    rate: rate * pace,
                };
                for _ in 0..epochs {
                    $lessons.shuffle(rng);
                    for batch in $lessons.chunks($lessons.len().div_ceil(batches).max(1)) {
                        adam.step(batch, $teach);
                    }
                }
            }};
        }
        let squares = lessons.policy.iter().map(|choice| choice.advantage * choice.advantage);
        let spread = (squares.sum::<f32>() / lessons.policy.len().max(1) as f32).sqrt().max(1e-4);
        teach!(beliefs, BELIEFS, lessons.beliefs, |it, net, sum| figures.belief_loss.add(it.teach(net, sum)));
        teach!(formation, FORMATION, lessons.formations, |it, net, sum| figures.formation_loss.add(it.teach(net, sum)));
        teach!(value, VALUE, lessons.values, |it, net, sum| figures.value_error.add(it.teach(net, sum)));
        teach!(forecast, FORECAST, lessons.forecasts, |it, net, sum| figures.forecast_error.add(it.teach(net, sum)));
        teach!(policy, POLICY, lessons.policy, |it, net, sum| figures.entropy.add(it.teach(net, sum, spread)));

        latest.placements.fade(1.0 - ROUND as f32 / PLACEMENT_MEMORY);
        lessons.peoples_setups.iter().for_each(|(rules, setup)| latest.placements.observe(rules, setup));
        lessons.own_setups.iter().for_each(|(rules, setup, result)| latest.placements.reward(rules, setup, *result));
        lessons.probes.iter().for_each(|(probe, result)| probe.teach(&mut latest.shifts, *result, pace));
        latest.games += ROUND;
        mean.games += ROUND;

        let averaged = (AVERAGED_SHARE * (mean.games / ROUND) as f32).clamp(1.0, MOST_AVERAGED);
        self.average.games = latest.games;
        approach(&mut self.average, latest.clone(), averaged.recip());
        figures
    }
}

/// Moves weights a share of the way to others.
fn approach(weights: &mut Weights, mut goal: Weights, share: f32) {
    for (part, goals) in weights.parts_mut().zip(goal.parts_mut()) {
        part.iter_mut().zip(goals).for_each(|(weight, goal)| *weight += share * (*goal - *weight));
    }
}

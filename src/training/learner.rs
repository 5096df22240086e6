//! The weights in training, and the steps that improve them.

use rand::rngs::ChaCha12Rng;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::ROUND;
use super::adam::Adam;
use super::choice::Choice;
use super::figures::{Figures, Mean};
use super::formation::FormationLesson;
use super::lessons::{BeliefLesson, ForecastLesson, Lessons, ValueLesson};
use super::self_play::RoundWeights;
use crate::player::beliefs::formation;
use crate::player::network::{Network, WIDTH};
use crate::player::weights::Weights;

/// How one network is taught in a round.
struct Schedule {
    /// The size of the first steps.
    rate: f32,
    /// After this many games the steps have shrunk by the root of two.
    settling: f32,
    /// Into how many batches the lessons are split.
    batches: usize,
}

const BELIEFS: Schedule = Schedule { rate: 5e-3, settling: 2000.0, batches: 24 };
const FORMATION: Schedule = Schedule { rate: 3e-3, settling: 2000.0, batches: 2 };
const FORECAST: Schedule = Schedule { rate: 4e-3, settling: 2000.0, batches: 4 };
const IMITATOR: Schedule = Schedule { rate: 5e-3, settling: 2000.0, batches: 4 };
/// These two settle late, since what they learn changes as they play better.
const VALUE: Schedule = Schedule { rate: 9e-4, settling: 25_000.0, batches: 6 };
const POLICY: Schedule = Schedule { rate: 1.4e-3, settling: 25_000.0, batches: 4 };
const TUNING_SETTLING: f32 = 5000.0;

/// The weights that play are the mean of about this share of the run's rounds so far, and of no more than so many.
const AVERAGED_SHARE: f32 = 0.1;
const MOST_AVERAGED: f32 = 400.0;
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
        let (inputs, outputs) = weights.formation.layers.split_at_mut(formation::INPUTS);
        for (layers, size) in [(inputs, FIRST_INPUT_WEIGHT), (outputs, FIRST_OUTPUT_WEIGHT)] {
            layers.as_flattened_mut().as_flattened_mut().fill_with(|| rng.random_range(-size..size));
        }
        wake(&mut weights, &mut rng);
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
        wake(&mut latest, &mut ChaCha12Rng::seed_from_u64(0));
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
        let imitator = Weights { policy: self.average.imitator.clone(), ..self.average.clone() };
        RoundWeights { learner, earlier: self.average.clone(), imitator }
    }

    pub(super) fn learn(&mut self, mut lessons: Lessons, rng: &mut impl Rng) -> Figures {
        let mut figures = lessons.figures;
        let Self { latest, mean, square, .. } = self;
        let (rounds, games) = (mean.games / ROUND, latest.games as f32);
        let pace = |settling: f32| (1.0 + games / settling).sqrt().recip();
        macro_rules! teach {
            ($network:ident, $schedule:expr, $lessons:expr, $teach:expr) => {{
                let Schedule { rate, settling, batches } = $schedule;
                let mut adam = Adam {
                    network: &mut latest.$network,
                    mean: &mut mean.$network,
                    square: &mut square.$network,
                    steps: rounds * batches as u64,
                    rate: rate * pace(settling),
                };
                let mut loss = Mean::default();
                $lessons.shuffle(rng);
                for batch in $lessons.chunks($lessons.len().div_ceil(batches).max(1)) {
                    loss += adam.step(batch, $teach);
                }
                loss
            }};
        }
        let squares = lessons.policy.iter().map(|choice| choice.advantage * choice.advantage);
        let spread = (squares.sum::<f32>() / lessons.policy.len().max(1) as f32).sqrt().max(1e-4);
        figures.belief_loss = teach!(beliefs, BELIEFS, lessons.beliefs, BeliefLesson::teach);
        figures.formation_loss = teach!(formation, FORMATION, lessons.formations, FormationLesson::teach);
        figures.value_error = teach!(value, VALUE, lessons.values, ValueLesson::teach);
        figures.forecast_error = teach!(forecast, FORECAST, lessons.forecasts, ForecastLesson::teach);
        figures.imitation_loss = teach!(imitator, IMITATOR, lessons.imitation, Choice::imitate);
        figures.entropy = teach!(policy, POLICY, lessons.policy, |it, network, sum| it.teach(network, sum, spread));

        latest.placements.fade(1.0 - ROUND as f32 / PLACEMENT_MEMORY);
        lessons.peoples_setups.iter().for_each(|(rules, setup)| latest.placements.observe(rules, setup));
        latest.traits.fade(1.0 - ROUND as f32 / PLACEMENT_MEMORY);
        for (rules, setup, result) in &lessons.own_setups {
            latest.placements.reward(rules, setup, *result);
            latest.traits.reward(rules, setup, *result);
        }
        for (probe, result) in &lessons.probes {
            probe.teach(&mut latest.shifts, *result, pace(TUNING_SETTLING));
        }
        latest.games += ROUND;
        mean.games += ROUND;

        let averaged = (AVERAGED_SHARE * (mean.games / ROUND) as f32).clamp(1.0, MOST_AVERAGED);
        self.average.games = latest.games;
        approach(&mut self.average, latest.clone(), averaged.recip());
        figures
    }
}

/// A unit whose weights are all zero would never learn, so it gets random inputs. Nothing listens to it yet, so the
/// answers stay as they are.
fn wake(weights: &mut Weights, rng: &mut impl Rng) {
    fn wake_units<const INPUTS: usize, const OUTPUTS: usize>(
        network: &mut Network<INPUTS, OUTPUTS>,
        rng: &mut impl Rng,
    ) {
        for unit in 0..WIDTH {
            if network.rows.iter().all(|row| row[unit] == 0.0) {
                let weigh =
                    |row: &mut [f32; WIDTH]| row[unit] = rng.random_range(-FIRST_INPUT_WEIGHT..FIRST_INPUT_WEIGHT);
                network.rows[..INPUTS].iter_mut().for_each(weigh);
            }
        }
    }
    wake_units(&mut weights.beliefs, rng);
    wake_units(&mut weights.policy, rng);
    wake_units(&mut weights.value, rng);
    wake_units(&mut weights.forecast, rng);
    wake_units(&mut weights.imitator, rng);
}

/// Moves weights a share of the way to others.
fn approach(weights: &mut Weights, mut goal: Weights, share: f32) {
    for (part, goals) in weights.parts_mut().zip(goal.parts_mut()) {
        part.iter_mut().zip(goals).for_each(|(weight, goal)| *weight += share * (*goal - *weight));
    }
}

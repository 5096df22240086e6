//! What games teach, and the loss that each kind of lesson is learned by.

use std::ops::AddAssign;

use rand::rngs::ChaCha12Rng;
use rand::{Rng, RngExt, SeedableRng};

use super::adam::backward;
use super::formation::FormationLesson;
use super::probe::Probe;
use crate::game::{Game, Rank, Rules, Setup, Side, Viewer};
use crate::player::Level;
use crate::player::assessment::Situation;
use crate::player::beliefs::HiddenPieces;
use crate::player::forecast::Forecast;
use crate::player::maths::{exp, ln, logistic};
use crate::player::memory::Memory;
use crate::player::network::{Network, Query};
use crate::player::outlook::{Standing, logit};
use crate::player::weights::Weights;

/// How far one round may change the chance of a move that was played, as a share of that chance.
const CLIP: f32 = 0.25;
/// The pull of the policy back toward the plans and the tactics alone, which also keeps it exploring.
const PULL: f32 = 0.01;
/// The share of lessons in which the beliefs must do without the formation, as in a game from a position.
const WITHOUT_FORMATION: f64 = 0.12;

/// Face-down pieces, and what they were.
pub(super) struct BeliefLesson {
    pieces: HiddenPieces,
    ranks: Vec<Rank>,
}

impl BeliefLesson {
    /// About a side's face-down pieces, if it has any.
    pub(super) fn new(game: &Game, memory: &Memory, side: Side, weights: &Weights, rng: &mut impl Rng) -> Option<Self> {
        let formation = Some(&weights.formation).filter(|_| !rng.random_bool(WITHOUT_FORMATION));
        let pieces = HiddenPieces::new(&game.view(Viewer::Public), memory, side, formation);
        let truth = game.view(Viewer::All);
        let ranks: Vec<_> = pieces.squares.into_iter().filter_map(|square| truth.piece_at(square)?.rank).collect();
        (!ranks.is_empty()).then_some(Self { pieces, ranks })
    }

    /// Returns the mean log-loss. The fit to the unseen ranks is taken as fixed.
    pub(super) fn teach(&self, network: &Network<{ Rank::COUNT }>, gradient: &mut Network<{ Rank::COUNT }>) -> f32 {
        let answers = network.answer(&self.pieces.query);
        let shares = self.pieces.shares(&answers);
        let pieces = || shares.iter().zip(&self.ranks);
        let slope = |share: f32, is_true: bool| self.pieces.scale() * (share - f32::from(is_true));
        let slopes: Vec<_> =
            pieces().map(|(shares, &truth)| Rank::ALL.map(|rank| slope(shares[rank], rank == truth))).collect();
        backward(network, &self.pieces.query, &answers, &slopes, gradient);
        pieces().map(|(shares, &truth)| -ln(shares[truth])).sum::<f32>() / self.ranks.len() as f32
    }
}

/// A position, and the result that the rest of its game pointed to.
pub(super) struct ValueLesson {
    pub(super) standing: Standing,
    pub(super) edge: f32,
    pub(super) result: f32,
}

impl ValueLesson {
    /// Returns the squared error, though the loss that is followed is the log-loss.
    pub(super) fn teach(&self, network: &Network<2>, gradient: &mut Network<2>) -> f32 {
        let answers = network.answer(&self.standing.query);
        let outputs @ [_, steepness] = answers[0].outputs;
        let error = logistic(logit(outputs, self.edge)) - self.result;
        backward(network, &self.standing.query, &answers, &[[error, error * exp(steepness) * self.edge]], gradient);
        error * error
    }
}

/// A position, and how its game really ended.
pub(super) struct ForecastLesson {
    query: Query,
    edge: f32,
    mover: Side,
    /// The mover's.
    result: f32,
}

impl ForecastLesson {
    /// About a game in play, which is taken for a draw until its [end](Self::ending_in) is known.
    pub(super) fn new(game: &Game, memory: &Memory, weights: &Weights) -> Self {
        let me = game.turn();
        let (view, tuning) = (game.view(Viewer::Player(me)), weights.shifts.tuning(game.rules(), me));
        let situation =
            Situation { view: &view, me, memory, weights, tuning, skill: Level::STRONGEST.skill(), seed: 0 };
        let (query, edge) = situation.forecast_query(&mut ChaCha12Rng::seed_from_u64(0));
        Self { query, edge, mover: me, result: 0.5 }
    }

    pub(super) fn ending_in(self, reds_result: f32) -> Self {
        Self { result: if self.mover == Side::Red { reds_result } else { 1.0 - reds_result }, ..self }
    }

    /// Returns the squared error. The steepness learns as if there were no shift, which sees the pieces too and
    /// would take the credit for them, so that giving one away seemed to cost nothing.
    pub(super) fn teach(&self, network: &Network<2>, gradient: &mut Network<2>) -> f32 {
        let answers = network.answer(&self.query);
        let Forecast { shift, steepness } = Forecast::from_answers(&answers);
        let by_material = steepness * self.edge;
        let error = logistic(shift + by_material) - self.result;
        let steepen = (logistic(by_material) - self.result) * by_material;
        backward(network, &self.query, &answers, &[[error, steepen], [-error, steepen]], gradient);
        error * error
    }
}

/// A move that was drawn from a shortlist, and how much better than expected the game then went.
pub(super) struct PolicyLesson {
    pub(super) query: Query,
    /// Each move's log-odds without the policy's leaning.
    pub(super) priors: Vec<f32>,
    pub(super) chosen: usize,
    /// The chance with which it was drawn.
    pub(super) chance: f32,
    pub(super) advantage: f32,
}

impl PolicyLesson {
    /// Proximal policy optimisation, with the advantage in units of `spread`. Returns the policy's entropy.
    pub(super) fn teach(&self, network: &Network<1>, gradient: &mut Network<1>, spread: f32) -> f32 {
        let answers = network.answer(&self.query);
        let leanings: Vec<_> = answers.iter().map(|answer| answer.outputs[0]).collect();
        let chances = softmax(self.priors.iter().zip(&leanings).map(|(prior, leaning)| prior + leaning));
        let ratio = chances[self.chosen] / self.chance;
        let is_clipped = if self.advantage > 0.0 { ratio > 1.0 + CLIP } else { ratio < 1.0 - CLIP };
        let push = if is_clipped { 0.0 } else { ratio.min(2.0) * self.advantage / spread };
        let usual_leaning: f32 = chances.iter().zip(&leanings).map(|(chance, leaning)| chance * leaning).sum();
        let slope = |(index, (chance, leaning)): (usize, (&f32, &f32))| {
            let toward_chosen = f32::from(index == self.chosen) - chance;
            [PULL * chance * (leaning - usual_leaning) - push * toward_chosen]
        };
        let slopes: Vec<_> = chances.iter().zip(&leanings).enumerate().map(slope).collect();
        backward(network, &self.query, &answers, &slopes, gradient);
        -ln(chances[self.chosen].max(f32::MIN_POSITIVE))
    }
}

pub(super) fn softmax(logits: impl Iterator<Item = f32> + Clone) -> Vec<f32> {
    let top = logits.clone().fold(f32::NEG_INFINITY, f32::max);
    let mut chances: Vec<_> = logits.map(|logit| exp((logit - top).max(-30.0))).collect();
    let total: f32 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    chances
}

/// A running mean.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    pub(super) fn add(&mut self, number: impl Into<f64>) {
        self.sum += number.into();
        self.count += 1;
    }

    pub(crate) fn get(self) -> f64 {
        self.sum / self.count.max(1) as f64
    }
}

impl AddAssign for Mean {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }
}

/// How training is going.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figures {
    pub(crate) plies: Mean,
    /// The learner's result against the same player without a policy, and with the first guesses for its tuning.
    pub(crate) against_plain: Mean,
    pub(crate) belief_loss: Mean,
    pub(crate) formation_loss: Mean,
    pub(crate) value_error: Mean,
    pub(crate) forecast_error: Mean,
    pub(crate) entropy: Mean,
}

impl AddAssign for Figures {
    fn add_assign(&mut self, other: Self) {
        self.plies += other.plies;
        self.against_plain += other.against_plain;
        self.belief_loss += other.belief_loss;
        self.formation_loss += other.formation_loss;
        self.value_error += other.value_error;
        self.forecast_error += other.forecast_error;
        self.entropy += other.entropy;
    }
}

/// All that some games teach.
#[derive(Default)]
pub(super) struct Lessons {
    pub(super) beliefs: Vec<BeliefLesson>,
    pub(super) formations: Vec<FormationLesson>,
    pub(super) values: Vec<ValueLesson>,
    pub(super) forecasts: Vec<ForecastLesson>,
    pub(super) policy: Vec<PolicyLesson>,
    /// Setups that people chose.
    pub(super) peoples_setups: Vec<(Rules, Setup)>,
    /// The player's own setups, with how they fared.
    pub(super) own_setups: Vec<(Rules, Setup, f32)>,
    /// Tunings that were tried, with red's result.
    pub(super) probes: Vec<(Probe, f32)>,
    pub(super) figures: Figures,
}

impl FromIterator<Self> for Lessons {
    fn from_iter<I: IntoIterator<Item = Self>>(games: I) -> Self {
        let mut all = Self::default();
        for game in games {
            all.beliefs.extend(game.beliefs);
            all.formations.extend(game.formations);
            all.values.extend(game.values);
            all.forecasts.extend(game.forecasts);
            all.policy.extend(game.policy);
            all.peoples_setups.extend(game.peoples_setups);
            all.own_setups.extend(game.own_setups);
            all.probes.extend(game.probes);
            all.figures += game.figures;
        }
        all
    }
}

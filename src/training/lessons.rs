//! What games teach, and the loss that each kind of lesson is learned by.

use std::ops::AddAssign;

use super::adam::backward;
use super::formation::FormationLesson;
use super::probe::Probe;
use crate::game::{Rank, Rules, Setup};
use crate::player::beliefs::HiddenPieces;
use crate::player::maths::{exp, ln, logistic};
use crate::player::network::{Network, Query};
use crate::player::outlook::{Standing, logit};

/// How far one round may change the chance of a move that was played, as a share of that chance.
const CLIP: f32 = 0.25;
/// The pull of the policy back toward the plans and the tactics alone, which also keeps it exploring.
const PULL: f32 = 0.01;

/// Face-down pieces, and what they were.
pub(super) struct BeliefLesson {
    pub(super) pieces: HiddenPieces,
    pub(super) ranks: Vec<Rank>,
}

impl BeliefLesson {
    /// Returns the mean log-loss. The fit to the unseen ranks is taken as fixed.
    pub(super) fn teach(&self, network: &Network<{ Rank::COUNT }>, gradient: &mut Network<{ Rank::COUNT }>) -> f32 {
        let answers = network.answer(&self.pieces.query);
        let shares = self.pieces.shares(answers.iter().map(|answer| answer.outputs));
        let pieces = || shares.iter().zip(&self.ranks);
        let slopes: Vec<_> =
            pieces().map(|(shares, &truth)| Rank::ALL.map(|rank| shares[rank] - f32::from(rank == truth))).collect();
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
    pub(crate) entropy: Mean,
}

impl AddAssign for Figures {
    fn add_assign(&mut self, other: Self) {
        self.plies += other.plies;
        self.against_plain += other.against_plain;
        self.belief_loss += other.belief_loss;
        self.formation_loss += other.formation_loss;
        self.value_error += other.value_error;
        self.entropy += other.entropy;
    }
}

/// All that some games teach.
#[derive(Default)]
pub(super) struct Lessons {
    pub(super) beliefs: Vec<BeliefLesson>,
    pub(super) formations: Vec<FormationLesson>,
    pub(super) values: Vec<ValueLesson>,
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
            all.policy.extend(game.policy);
            all.peoples_setups.extend(game.peoples_setups);
            all.own_setups.extend(game.own_setups);
            all.probes.extend(game.probes);
            all.figures += game.figures;
        }
        all
    }
}

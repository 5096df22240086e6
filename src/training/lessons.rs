//! What games teach, and the loss that each kind of lesson is learned by.

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt, SeedableRng};

use super::choice::{Choice, PolicyLesson};
use super::figures::Figures;
use super::formation::FormationLesson;
use super::gradient::backward;
use super::probe::Probe;
use crate::game::{Game, Rank, Rules, Setup, Side, Viewer};
use crate::player::assessment::Situation;
use crate::player::beliefs::HiddenPieces;
use crate::player::forecast::Forecast;
use crate::player::maths::{exp, ln, logistic};
use crate::player::memory::Memory;
use crate::player::network::{BeliefNetwork, ForecastNetwork, Query, ValueNetwork};
use crate::player::outlook::{Standing, logit};
use crate::player::weights::Weights;

/// The share of the beliefs' lessons that are made into games from a position, and how many plies those may have had.
const FROM_POSITION: f64 = 0.2;
const PLIES_FROM_POSITION: [usize; 8] = [1, 3, 5, 8, 12, 20, 40, 100];

/// Face-down pieces, and what they were.
pub(super) struct BeliefLesson {
    pieces: HiddenPieces,
    ranks: Vec<Rank>,
}

impl BeliefLesson {
    /// About a side's face-down pieces, if it has any.
    pub(super) fn new(game: &Game, memory: &Memory, side: Side, weights: &Weights, rng: &mut impl Rng) -> Option<Self> {
        if rng.random_bool(FROM_POSITION) {
            let game = last_plies(game, *PLIES_FROM_POSITION.choose(rng)?)?;
            return Self::about(&game, &Memory::recall(&game.view(Viewer::Public)), side, weights);
        }
        Self::about(game, memory, side, weights)
    }

    fn about(game: &Game, memory: &Memory, side: Side, weights: &Weights) -> Option<Self> {
        let pieces = HiddenPieces::new(&game.view(Viewer::Public), memory, side, &weights.formation);
        let truth = game.view(Viewer::All);
        let ranks: Vec<_> = pieces.squares.into_iter().filter_map(|square| truth.piece_at(square)?.rank).collect();
        (!ranks.is_empty()).then_some(Self { pieces, ranks })
    }

    /// Returns the mean log-loss. The fit to the unseen ranks is taken as fixed.
    pub(super) fn teach(&self, network: &BeliefNetwork, gradient: &mut BeliefNetwork) -> f32 {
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

/// The same game as if it had begun from a position, at most so many plies ago.
fn last_plies(game: &Game, count: usize) -> Option<Game> {
    let first = game.history().len().saturating_sub(count);
    let mut earlier = game.clone();
    earlier.rewind(first);
    let mut short = Game::from_position(*game.rules(), earlier.view(Viewer::All).position()).ok()?;
    for ply in &game.history()[first..] {
        short.play(ply.played()).ok()?;
    }
    Some(short)
}

/// A position, and the result that the rest of its game pointed to.
pub(super) struct ValueLesson {
    pub(super) standing: Standing,
    pub(super) edge: f32,
    pub(super) result: f32,
}

impl ValueLesson {
    /// Returns the squared error, though the loss that is followed is the log-loss.
    pub(super) fn teach(&self, network: &ValueNetwork, gradient: &mut ValueNetwork) -> f32 {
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
        let view = game.view(Viewer::Player(me));
        let situation = Situation::at_full_strength(&view, me, memory, weights);
        let (query, edge) = situation.forecast_query(&mut ChaCha12Rng::seed_from_u64(0));
        Self { query, edge, mover: me, result: 0.5 }
    }

    pub(super) fn ending_in(self, reds_result: f32) -> Self {
        Self { result: if self.mover == Side::Red { reds_result } else { 1.0 - reds_result }, ..self }
    }

    /// Returns the squared error. The steepness learns as if there were no shift, which sees the pieces too and
    /// would take the credit for them, so that giving one away seemed to cost nothing.
    pub(super) fn teach(&self, network: &ForecastNetwork, gradient: &mut ForecastNetwork) -> f32 {
        let answers = network.answer(&self.query);
        let Forecast { shift, steepness } = Forecast::from_answers(&answers);
        let by_material = steepness * self.edge;
        let error = logistic(shift + by_material) - self.result;
        let steepen = (logistic(by_material) - self.result) * by_material;
        backward(network, &self.query, &answers, &[[error, steepen], [-error, steepen]], gradient);
        error * error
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
    /// Moves that people chose.
    pub(super) imitation: Vec<Choice>,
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
            all.imitation.extend(game.imitation);
            all.peoples_setups.extend(game.peoples_setups);
            all.own_setups.extend(game.own_setups);
            all.probes.extend(game.probes);
            all.figures += game.figures;
        }
        all
    }
}

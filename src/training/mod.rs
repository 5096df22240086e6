//! Teaches the player its weights by self-play and from saved games. `docs/training.md` describes the method.
//!
//! Training goes in rounds. A round plays a few games with the weights as they stand, and then the
//! [`learner`] takes some steps on what they showed. The same seed gives the same weights on any
//! number of threads.

mod adam;
pub(crate) mod checkpoint;
mod formation;
mod learner;
mod lessons;
mod openings;
mod probe;
mod saved;
mod self_play;
mod styles;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rayon::prelude::*;

pub(crate) use learner::Learner;
pub(crate) use lessons::Figures;
pub(crate) use openings::{Openings, SetupList};
pub(crate) use saved::SavedGame;

/// The games between two updates of the weights.
pub(crate) const ROUND: u64 = 16;

/// All that training meets from outside.
pub(crate) struct Data {
    pub(crate) openings: Openings,
    pub(crate) saved: Vec<SavedGame>,
    /// What the weights' note is to say of it.
    pub(crate) sources: Vec<String>,
}

/// Plays the next round's games and learns from them. Shards that begin alike differ in their `round`.
pub(crate) fn train_round(learner: &mut Learner, data: &Data, seed: u64, round: u64) -> Figures {
    let Data { openings, saved, sources } = data;
    let rng = |game: u64, purpose: u64| {
        let words = [seed, round, game, purpose].map(u64::to_le_bytes);
        ChaCha12Rng::from_seed(std::array::from_fn(|byte| words.as_flattened()[byte]))
    };
    let first = learner.games();
    let playing = learner.round_weights();
    let play = |game| {
        let played = self_play::play(openings, &playing, &mut rng(game, 0));
        let setups = formation::lessons(openings, &playing.learner, &mut rng(game, 2));
        [played, setups, saved::lessons(saved, &playing.learner, &mut rng(game, 3))]
    };
    let games: Vec<_> = (first..first + ROUND).into_par_iter().map(play).collect();
    sources.iter().for_each(|source| learner.credit(source));
    learner.learn(games.into_iter().flatten().collect(), &mut rng(first, 1))
}

//! Teaches the player its weights by self-play and from saved games. `docs/training.md` says how to run it.
//!
//! Training goes in rounds. A round plays a few games with the weights as they stand, and then the
//! [`learner`] takes some steps on what they showed. The same seed gives the same weights on any
//! number of threads.
//!
//! # What learns
//!
//! Six networks and three tables learn together. The formation network has one hidden layer of 256 units, and the
//! others two of 96. Those of the beliefs, the policy and the value also see the whole board, as a
//! [panorama](crate::player::panorama) from the piece in question.
//!
//! | Part | Its inputs | It learns |
//! |---|---|---|
//! | Beliefs | Where a piece started, what its neighbours proved to be, whom it approached, spared or fled, and what its owner's other pieces have shown | What the formation leaves to be said of the true ranks, by log-loss |
//! | Formation | For each square of a full setup, the rank that it has shown, or that its piece has moved | The ranks on the other squares, by log-loss |
//! | Policy | The position, and for each of the 14 moves that look best: the mover, its target, and the danger, prey and friends around both squares | Which moves did better than expected, by proximal policy optimisation (PPO) |
//! | Imitator | As the policy | The moves of saved games, by log-loss |
//! | Value | The pieces left and revealed, the safety of both flags, the pieces at risk, and how far each army has advanced | The result, by temporal differences (TD(λ)) |
//! | Forecast | Each army's losses, face-up pieces and advance | The real results of saved games, and of self-play that was not cut short |
//! | Tuning | The kind of game: with lakes, on an open board, or with a small army | The 45 numbers behind the values and the plans, by simultaneous perturbation (SPSA) |
//! | Placements | A rank, and a part of a home row | How often people put it there, and how games went when the player did |
//! | Traits | A whole setup's places, neighbours, and distances to the flag and the field | How games went with them, by linear regression |
//!
//! In training the player looks two plies ahead, and draws its move at random by the policy. The luck of its attacks is
//! taken off what the moves before them earn. When it plays itself, each number of the tuning is raised for one side
//! and lowered for the other, and then takes a small step toward the winner's. The weights that are written are a
//! running mean of the latest ones, which evens out the noise of single steps.
//!
//! # What it meets
//!
//! So that the player does not merely learn itself, it plays only 78% of its games against itself. In 6% it meets the
//! mean of its earlier weights, in 8% the imitator, in 4% itself with no policy and no tuning, and in 4% one of the
//! simple [`styles`], which have no search and rush, sit, bluff, wander or plod.
//!
//! Where the lists suit the rules, about 20% of the setups are people's, 12% come from the other lists, and 6% are
//! shuffled. Beside each game, simple players play three short ones, mostly from people's setups. Only the beliefs
//! learn from those, which keeps them from trusting that every enemy plays as the player does.
//!
//! Twelve [`saved`] games are gone through beside each game too, half of them mirrored. A few plies of each teach the
//! beliefs, the forecast and the imitator. A game that was lost on time, cut off or abandoned teaches no result. A
//! fifth of all lessons for the beliefs are cut down to their last plies, as a game from `setposition` is.
//!
//! The [`formation`] network learns from no games. Beside each game it is given 32 full setups, with a random part of
//! each shown and more of the front rows than of the back. Where there are lists, 92% of those setups are people's, and
//! half of all are mirrored.
//!
//! # After a change
//!
//! If you change a network's inputs or the list in `src/player/tuning.rs`, train with `--scratch` and raise the numbers
//! in the files' headers, in `src/player/weights` and `src/training/checkpoint.rs`.

mod adam;
pub(crate) mod checkpoint;
mod choice;
mod figures;
mod formation;
mod gradient;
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

pub(crate) use figures::Figures;
pub(crate) use learner::Learner;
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

//! Saved games, such as people's, and what the beliefs, the forecast and the imitator learn from them.

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use super::choice::Choice;
use super::lessons::{BeliefLesson, ForecastLesson, Lessons};
use crate::game::{Game, Move, Position, Reason, Rules, Side, Square, Status, Viewer};
use crate::player::memory::Memory;
use crate::player::weights::Weights;

/// How many saved games are gone through beside each game of self-play.
const GAMES_PER_GAME: usize = 12;
/// The share of their plies that give each kind of lesson. More would teach the games by heart.
const BELIEF_LESSONS: f64 = 0.03;
const FORECAST_LESSONS: f64 = 0.012;
const IMITATION_LESSONS: f64 = 0.006;

/// No more of a game than it takes to play it again.
pub(crate) struct SavedGame {
    rules: Rules,
    start: Position,
    moves: Vec<Move>,
    /// Red's, unless the game has none or the board did not decide it.
    result: Option<f32>,
}

impl SavedGame {
    /// There is nothing to learn from a game that lacks ranks or moves.
    pub(crate) fn new(mut game: Game) -> Option<Self> {
        let moves: Vec<_> = game.history().iter().map(|ply| ply.played()).collect();
        let is_by_accident = |reason: &Reason| ["timeout", "disconnect", "abandonment"].contains(&reason.as_str());
        let result = game.outcome().filter(|it| !is_by_accident(&it.reason)).map(|it| it.score_for(Side::Red));
        game.rewind(0);
        let start = game.view(Viewer::All).position();
        (!game.is_blind() && !moves.is_empty()).then_some(Self { rules: *game.rules(), start, moves, result })
    }

    /// Plays the game through, and half the time in a mirror where the board is the same in one.
    fn lessons(&self, weights: &Weights, rng: &mut impl Rng) -> Option<Lessons> {
        let mirror = |square: Square| Square::new(self.rules.columns() - 1 - square.column(), square.row());
        let is_even = self.rules.lakes().into_iter().all(|lake| mirror(lake).is_some_and(|it| self.rules.is_lake(it)));
        let is_mirrored = is_even && rng.random();
        let place = |square| mirror(square).filter(|_| is_mirrored).unwrap_or(square);

        let pieces = self.start.pieces.iter().map(|&(square, piece)| (place(square), piece));
        let mut game = Game::from_position(self.rules, Position::new(self.start.turn, pieces)).ok()?;
        let (mut memory, mut lessons) = (Memory::recall(&game.view(Viewer::Public)), Lessons::default());
        for &played in &self.moves {
            let Status::Turn(side) = game.status() else { break };
            if rng.random_bool(BELIEF_LESSONS) {
                lessons.beliefs.extend(BeliefLesson::new(&game, &memory, side.other(), weights, rng));
            }
            if let Some(result) = self.result.filter(|_| rng.random_bool(FORECAST_LESSONS)) {
                lessons.forecasts.push(ForecastLesson::new(&game, &memory, weights).ending_in(result));
            }
            let played = match played {
                Move::Piece { from, to } => Move::Piece { from: place(from), to: place(to) },
                Move::Pass => Move::Pass,
            };
            if rng.random_bool(IMITATION_LESSONS) {
                lessons.imitation.extend(Choice::of(played, &game, &memory, weights, rng));
            }
            memory.watch(&game.play(played).ok()?);
        }
        Some(lessons)
    }
}

/// The lessons that go with one game of self-play.
pub(super) fn lessons(games: &[SavedGame], weights: &Weights, rng: &mut impl Rng) -> Lessons {
    (0..GAMES_PER_GAME).filter_map(|_| games.choose(rng)?.lessons(weights, rng)).collect()
}

//! The scores of the moves as the trials come in, and which moves are still worth a trial.

use super::CONTENDERS;
use crate::game::Move;
use crate::player::Lines;

/// How many trials the tactical search's score counts for. One trial's noise is over three times the
/// usual error of that score.
const PRIOR_TRIALS: f32 = 12.0;
/// The usual standard deviation of the difference between two moves in one trial, until it has been measured.
const USUAL_NOISE: f32 = 0.06;
/// How many differences that guess counts for.
const PRIOR_DIFFERENCES: f32 = 8.0;
/// A move rests while it trails the best by more than so many standard errors.
const HOPELESS: f32 = 1.2;

#[derive(Clone, Copy, Debug)]
struct Entrant {
    played: Move,
    score: f32,
}

pub(super) struct Race<'a> {
    /// Best first, and never empty.
    entrants: Vec<Entrant>,
    wanted: &'a Lines,
    trials: u64,
    /// The sum of the squared surprises in the differences between moves, and their count.
    squares: f32,
    differences: f32,
}

impl<'a> Race<'a> {
    /// `scores` are those of the tactical search, best first.
    pub(super) fn new(scores: &[(Move, f32)], wanted: &'a Lines) -> Self {
        let entrants = scores.iter().map(|&(played, score)| Entrant { played, score }).collect();
        let squares = PRIOR_DIFFERENCES * USUAL_NOISE * USUAL_NOISE;
        Self { entrants, wanted, trials: 0, squares, differences: PRIOR_DIFFERENCES }
    }

    pub(super) fn trials(&self) -> u64 {
        self.trials
    }

    /// The moves for the next trial: the best two, those that may yet pass them, and those that the caller wants.
    pub(super) fn runners(&self) -> Vec<Move> {
        let error = (self.squares / self.differences / self.weight()).sqrt();
        let cut = self.entrants[0].score - HOPELESS * error;
        let runs = |&(place, entrant): &(usize, &Entrant)| {
            let is_close = place < self.wanted.best.max(2) || entrant.score > cut;
            (place < CONTENDERS && is_close) || self.wanted.moves.contains(&entrant.played)
        };
        self.entrants.iter().enumerate().filter(runs).map(|(_, entrant)| entrant.played).collect()
    }

    /// Best first.
    pub(super) fn scores(&self) -> Vec<(Move, f32)> {
        self.entrants.iter().map(|it| (it.played, it.score.clamp(0.0, 1.0))).collect()
    }

    /// Takes in what each runner came to in one deal. A move that rested keeps its distance from the best that ran.
    pub(super) fn record(&mut self, results: &[(Move, f32)]) {
        let surprise = |entrant: &Entrant| {
            let (_, result) = results.iter().find(|(played, _)| *played == entrant.played)?;
            Some(result - entrant.score)
        };
        let mut surprises = self.entrants.iter().filter_map(surprise);
        let Some(leaders) = surprises.next() else { return };
        for difference in surprises.map(|surprise| surprise - leaders) {
            self.squares += difference * difference;
            self.differences += 1.0;
        }
        self.trials += 1;
        let weight = self.weight();
        for entrant in &mut self.entrants {
            entrant.score += surprise(entrant).unwrap_or(leaders) / weight;
        }
        self.entrants.sort_by(|a, b| b.score.total_cmp(&a.score));
    }

    /// How many trials the scores stand for.
    fn weight(&self) -> f32 {
        PRIOR_TRIALS + self.trials as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Square;

    fn played(number: usize) -> Move {
        Move::Piece { from: Square::from_index(number), to: Square::from_index(number + 10) }
    }

    fn numbered(scores: &[f32]) -> Vec<(Move, f32)> {
        scores.iter().enumerate().map(|(number, &score)| (played(number), score)).collect()
    }

    #[test]
    fn one_trial_does_not_overturn_the_search_but_many_do() {
        let wanted = Lines::best(1);
        let mut race = Race::new(&numbered(&[0.55, 0.5]), &wanted);
        race.record(&numbered(&[0.4, 0.6]));
        assert_eq!(race.scores()[0].0, played(0));
        (1..36).for_each(|_| race.record(&numbered(&[0.4, 0.6])));
        let [(best, score), _] = race.scores()[..] else { panic!("two were entered") };
        assert_eq!(best, played(1));
        assert!((score - (12.0 * 0.5 + 36.0 * 0.6) / 48.0).abs() < 1e-4, "{score}");
    }

    #[test]
    fn a_hopeless_move_rests_unless_it_is_wanted() {
        let scores = numbered(&[0.6, 0.599, 0.598, 0.2, 0.1, 0.1, 0.1]);
        let runners = |wanted: Lines| Race::new(&scores, &wanted).runners();
        assert_eq!(runners(Lines::best(1)), [0, 1, 2].map(played));
        assert_eq!(runners(Lines::best(100)), [0, 1, 2, 3, 4].map(played));
        assert_eq!(runners(Lines::of([played(6)])), [0, 1, 2, 6].map(played));
    }

    #[test]
    fn a_resting_move_keeps_its_distance_when_the_deals_go_badly() {
        let wanted = Lines::best(1);
        let mut race = Race::new(&numbered(&[0.6, 0.58, 0.5]), &wanted);
        (0..100).for_each(|_| race.record(&numbered(&[0.3, 0.28])));
        let [(_, best), _, (last, rested)] = race.scores()[..] else { panic!("three were entered") };
        assert_eq!(last, played(2));
        assert!(best < 0.35 && (best - rested - 0.1).abs() < 1e-4, "{best} and {rested}");
    }
}

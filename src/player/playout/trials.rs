//! The trials that are under way. Threads take their playouts one by one, so they finish a trial together.
//!
//! Only a whole trial counts. If each thread ran its own, a short search would end with none of them finished.

use crate::game::Move;

/// One move to play out, in the deal that a seed gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Playout {
    pub(super) seed: u64,
    pub(super) first: Move,
}

struct Trial {
    seed: u64,
    runners: usize,
    results: Vec<(Move, f32)>,
}

pub(super) struct Trials {
    open: Vec<Trial>,
    /// The playouts of the latest trial that no thread has taken yet.
    waiting: Vec<Playout>,
    next_seed: u64,
}

impl Trials {
    pub(super) fn new(first_seed: u64) -> Self {
        Self { open: Vec::new(), waiting: Vec::new(), next_seed: first_seed }
    }

    /// The next playout. If all have been taken, it is the first of a new trial of the `runners`.
    pub(super) fn take(&mut self, runners: impl FnOnce() -> Vec<Move>) -> Option<Playout> {
        if self.waiting.is_empty() {
            let seed = self.next_seed;
            self.next_seed = seed.wrapping_add(1);
            self.waiting.extend(runners().into_iter().map(|first| Playout { seed, first }));
            self.open.push(Trial { seed, runners: self.waiting.len(), results: Vec::new() });
        }
        self.waiting.pop()
    }

    /// Takes in a playout's result. If that finishes its trial, it returns the results of all the trial's runners.
    pub(super) fn finish(&mut self, playout: Playout, result: f32) -> Option<Vec<(Move, f32)>> {
        let place = self.open.iter().position(|trial| trial.seed == playout.seed)?;
        let trial = &mut self.open[place];
        trial.results.push((playout.first, result));
        let is_whole = trial.results.len() == trial.runners;
        is_whole.then(|| self.open.swap_remove(place).results)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Square;

    const STEP: Move = Move::Piece { from: Square::from_index(0), to: Square::from_index(1) };

    fn take(trials: &mut Trials) -> Playout {
        trials.take(|| vec![STEP, Move::Pass]).unwrap()
    }

    #[test]
    fn a_trial_is_handed_out_whole_before_the_next_begins() {
        let mut trials = Trials::new(u64::MAX);
        let taken = [(); 3].map(|()| take(&mut trials)).map(|it| (it.seed, it.first));
        assert_eq!(taken, [(u64::MAX, Move::Pass), (u64::MAX, STEP), (0, Move::Pass)]);
    }

    #[test]
    fn trials_that_overlap_keep_their_results_apart() {
        let mut trials = Trials::new(7);
        let [slow, quick, third, fourth] = [(); 4].map(|()| take(&mut trials));
        assert_eq!(trials.finish(quick, 0.2), None);
        assert_eq!(trials.finish(third, 0.3), None);
        assert_eq!(trials.finish(fourth, 0.4), Some(vec![(Move::Pass, 0.3), (STEP, 0.4)]));
        assert_eq!(trials.finish(slow, 0.1), Some(vec![(STEP, 0.2), (Move::Pass, 0.1)]));
        assert!(trials.open.is_empty());
    }
}

//! The choice among the legal moves, where tactics and plans are added up.
//!
//! The search goes in rounds, each a ply deeper. The root deals out a round's moves as tasks, so that threads share
//! the work. It only ever compares moves at the same depth: values swing with which side has the last word.

use super::Candidate;
use super::shortlist::{Fronts, Shortlist};
use super::tree::{Finding, GRAIN, Task};
use crate::game::Move;

#[derive(Clone, Copy, Debug)]
struct Contender {
    candidate: Candidate,
    /// The last round that it has been through.
    weighed: u8,
    /// How far its next round has come.
    work: Work,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Work {
    Waiting,
    Taken,
    Done(Finding),
}

/// The best move so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Choice {
    pub(super) played: Move,
    /// Its value, without its bonus.
    pub(super) value: f32,
    /// The last round that is finished.
    pub(super) depth: u8,
}

pub(super) struct Root {
    /// The best so far comes first.
    contenders: Vec<Contender>,
    /// The best move's value, with its bonus.
    bar: f32,
    /// The round under way.
    depth: u8,
    deepest: u8,
    fronts: Fronts,
    /// Those of this round and the next.
    shortlists: [Shortlist; 2],
}

impl Root {
    pub(super) fn new(candidates: &[Candidate], fronts: Fronts, deepest: u8) -> Self {
        let enter = |&candidate| Contender { candidate, weighed: 0, work: Work::Waiting };
        let shortlists = [1, 2].map(|depth| fronts.shortlist(candidates.iter().copied(), depth));
        Self { contenders: candidates.iter().map(enter).collect(), bar: 0.0, depth: 1, deepest, fronts, shortlists }
    }

    pub(super) fn choice(&self) -> Choice {
        let Candidate { played, bonus } = self.contenders[0].candidate;
        Choice { played, value: self.bar - bonus, depth: self.depth - 1 }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.depth > self.deepest
    }

    /// The next task of this round, or if those are all taken, of the next.
    pub(super) fn deal(&mut self) -> Option<Task> {
        let (index, depth) = (self.depth..=self.deepest).zip(&self.shortlists).find_map(|(depth, shortlist)| {
            let is_due = |(index, it): (usize, &Contender)| {
                it.weighed + 1 == depth && it.work == Work::Waiting && (index == 0 || shortlist.admits(it.candidate))
            };
            Some((self.contenders.iter().enumerate().position(is_due)?, depth))
        })?;
        // While the best move is still being searched, its last value stands in for the one to beat.
        let bar = match self.contenders[0] {
            _ if index == 0 => f32::NEG_INFINITY,
            Contender { candidate, weighed, work: Work::Done(Finding::Exactly(value)) } if weighed < depth => {
                candidate.bonus + value
            }
            _ => self.bar,
        };
        let contender = &mut self.contenders[index];
        contender.work = Work::Taken;
        Some(Task { played: contender.candidate.played, depth, floor: floor(bar, contender.candidate) })
    }

    /// Takes in what came of a task, and returns whether that ended a round.
    pub(super) fn accept(&mut self, task: Task, finding: Finding) -> bool {
        let round = self.depth;
        if let Some(contender) = self.contenders.iter_mut().find(|it| it.candidate.played == task.played) {
            contender.work = Work::Done(finding);
        }
        while !self.is_finished() && self.weigh_round() {
            self.depth += 1;
            let next = self.fronts.shortlist(self.contenders.iter().map(|it| it.candidate), self.depth + 1);
            self.shortlists = [self.shortlists[1], next];
        }
        self.depth > round
    }

    /// Returns whether every move is through the round. The others wait for the best, which sets the bar.
    fn weigh_round(&mut self) -> bool {
        self.weigh(0) && (1..self.contenders.len()).fold(true, |all, index| all & self.weigh(index))
    }

    /// Returns whether a move is through the round.
    fn weigh(&mut self, index: usize) -> bool {
        let Contender { candidate, weighed, work } = self.contenders[index];
        let new_bar = match work {
            _ if weighed >= self.depth => return true,
            Work::Waiting if index > 0 && !self.shortlists[0].admits(candidate) => None,
            Work::Waiting | Work::Taken => return false,
            Work::Done(Finding::AtMost(value)) if value > floor(self.bar, candidate) => {
                // It fell short of a bar that has dropped since.
                self.contenders[index].work = Work::Waiting;
                return false;
            }
            Work::Done(Finding::AtMost(_)) => None,
            Work::Done(Finding::Exactly(value)) => {
                Some(candidate.bonus + value).filter(|&sum| index == 0 || sum > self.bar + 2.0 * GRAIN)
            }
        };
        self.contenders[index] = Contender { candidate, weighed: self.depth, work: Work::Waiting };
        if let Some(sum) = new_bar {
            self.bar = sum;
            self.contenders[..=index].rotate_right(1);
        }
        true
    }
}

/// The value that a move's tactics must exceed for it to clear a bar.
fn floor(bar: f32, candidate: Candidate) -> f32 {
    bar - candidate.bonus + GRAIN
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::game::{Bitboard, Square};

    const EVERYWHERE: Fronts = Fronts { foes: Bitboard::ALL, own_flag: Bitboard::EMPTY };
    const NOWHERE: Fronts = Fronts { foes: Bitboard::EMPTY, own_flag: Bitboard::EMPTY };

    fn played(number: usize) -> Move {
        Move::Piece { from: Square::from_index(number), to: Square::from_index(number + 10) }
    }

    /// Bonuses differ by more than the grain, and by less than one in all, so that whole values never tie.
    fn root(moves: usize, fronts: Fronts, deepest: u8) -> Root {
        let candidate = |number| Candidate { played: played(number), bonus: -0.1 * number as f32 };
        Root::new(&(0..moves).map(candidate).collect::<Vec<_>>(), fronts, deepest)
    }

    fn finding(task: Task, value: f32) -> Finding {
        if value > task.floor { Finding::Exactly(value) } else { Finding::AtMost(task.floor) }
    }

    #[test]
    fn every_round_ends_on_its_best_move_however_the_threads_interleave() {
        const DEEPEST: u8 = 6;
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        for _ in 0..2000 {
            let (moves, threads) = (rng.random_range(1..10), rng.random_range(1..8));
            let values: Vec<Vec<i8>> =
                (0..=DEEPEST).map(|_| (0..moves).map(|_| rng.random_range(-5..5)).collect()).collect();
            let number = |wanted| (0..moves).position(|number| played(number) == wanted).unwrap();
            let value = |played, depth: u8| f32::from(values[usize::from(depth)][number(played)]);
            let best = |depth: u8| played((0..moves).rev().max_by_key(|&it| values[usize::from(depth)][it]).unwrap());

            let (mut root, mut taken) = (root(moves, EVERYWHERE, DEEPEST), Vec::new());
            while !root.is_finished() {
                taken.extend(std::iter::from_fn(|| root.deal()).take(threads - taken.len()));
                assert!(!taken.is_empty(), "the search is stuck");
                let task: Task = taken.swap_remove(rng.random_range(0..taken.len()));
                let ended = root.accept(task, finding(task, value(task.played, task.depth)));
                // Findings that came early may have begun the next round already.
                let choice = root.choice();
                if ended && root.contenders[0].weighed == choice.depth {
                    assert_eq!(choice.played, best(choice.depth));
                    assert!((choice.value - value(choice.played, choice.depth)).abs() < GRAIN);
                }
            }
            assert_eq!((root.choice().played, root.choice().depth), (best(DEEPEST), DEEPEST));
            assert_eq!((taken, root.deal()), (vec![], None));
        }
    }

    #[test]
    fn a_free_thread_starts_the_next_round_but_its_finding_waits_for_that_round() {
        let mut root = root(2, EVERYWHERE, 9);
        let [first, second] = [(); 2].map(|()| root.deal().unwrap());
        assert_eq!(root.deal(), None);
        assert!(!root.accept(first, Finding::Exactly(0.0)));
        let ahead = root.deal().unwrap();
        assert_eq!((ahead.played, ahead.depth), (played(0), 2));
        assert!(!root.accept(ahead, Finding::Exactly(50.0)));
        assert_eq!(root.deal(), None);
        assert!(root.accept(second, Finding::Exactly(5.0)));
        assert_eq!(root.choice().played, played(1));
    }

    #[test]
    fn only_the_remote_moves_with_the_best_bonuses_go_past_the_first_round() {
        let (mut root, mut dealt) = (root(5, NOWHERE, 2), Vec::new());
        while let Some(task) = root.deal() {
            dealt.push((task.depth, task.played));
            root.accept(task, finding(task, 0.0));
        }
        let wanted = (0..5).map(|number| (1, played(number))).chain((0..3).map(|number| (2, played(number))));
        assert_eq!(dealt, wanted.collect::<Vec<_>>());
        assert!(root.is_finished());
    }
}

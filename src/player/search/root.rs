//! The choice among the legal moves.
//!
//! The search goes in rounds, each a ply deeper. The root deals out a round's moves as tasks, so that threads share
//! the work. It only ever compares moves at the same depth: values swing with which side has the last word.

use super::root_move::{RootMove, sort_by_preference, top_merit};
use super::shortlist::Fronts;
use super::tree::{Finding, GRAIN, Task};
use crate::player::Lines;

#[derive(Clone, Copy, Debug)]
struct Contender {
    /// With the last exact value that was found for it.
    root_move: RootMove,
    /// Whether the caller asked for this move's value.
    named: bool,
    /// How far it has come in this round, and in the next.
    work: [Work; 2],
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Work {
    Skipped,
    Waiting,
    Taken,
    Done(Finding),
}

impl Contender {
    /// The move with this round's value, once that is known exactly.
    fn valued(&self) -> Option<RootMove> {
        let Work::Done(Finding::Exactly(tactics)) = self.work[0] else { return None };
        Some(RootMove { tactics, ..self.root_move })
    }
}

/// What a move must beat to matter.
#[derive(Clone, Copy, Debug)]
struct Bar {
    top_merit: f32,
    /// That of the last of the wanted lines.
    preference: f32,
}

impl Bar {
    /// The value that a move's tactics must exceed.
    fn floor(self, root_move: &RootMove) -> f32 {
        root_move.merit_for(self.preference, self.top_merit) - root_move.bonus + GRAIN
    }
}

pub(super) struct Root {
    /// The leaders of the last round come first.
    contenders: Vec<Contender>,
    /// The moves whose values are known at one depth, best first. It has all that the caller wants.
    ranking: Vec<RootMove>,
    /// How many of the best moves are wanted.
    leaders: usize,
    bar: Bar,
    /// The round under way.
    depth: u8,
    deepest: u8,
    fronts: Fronts,
}

impl Root {
    /// `surveyed` has the moves with their values at depth 1, best first.
    pub(super) fn new(surveyed: &[RootMove], lines: &Lines, fronts: Fronts, deepest: u8) -> Self {
        let enter = |&root_move: &RootMove| {
            let named = lines.moves.contains(&root_move.played);
            Contender { root_move, named, work: [Work::Skipped; 2] }
        };
        let mut root = Self {
            contenders: surveyed.iter().map(enter).collect(),
            ranking: surveyed.to_vec(),
            leaders: lines.best.clamp(1, surveyed.len()),
            bar: Bar { top_merit: 0.0, preference: 0.0 },
            depth: 2,
            deepest,
            fronts,
        };
        root.open_rounds();
        root
    }

    pub(super) fn ranking(&self) -> &[RootMove] {
        &self.ranking
    }

    /// The last round that is finished.
    pub(super) fn depth(&self) -> u8 {
        self.depth - 1
    }

    pub(super) fn is_finished(&self) -> bool {
        self.depth > self.deepest
    }

    /// The next task of this round, or if those are all taken, of the next.
    pub(super) fn deal(&mut self) -> Option<Task> {
        let (index, ahead, depth) = (self.depth..=self.deepest).zip(0..2).find_map(|(depth, ahead)| {
            let is_due = |it: &Contender| it.work[ahead] == Work::Waiting && it.work[0] != Work::Taken;
            Some((self.contenders.iter().position(is_due)?, ahead, depth))
        })?;
        let is_wanted = self.is_wanted(index);
        let contender = &mut self.contenders[index];
        contender.work[ahead] = Work::Taken;
        let floor = if is_wanted { f32::NEG_INFINITY } else { self.bar.floor(&contender.root_move) };
        Some(Task { played: contender.root_move.played, depth, floor })
    }

    /// Takes in what came of a task, and returns whether that ended a round.
    pub(super) fn accept(&mut self, task: Task, finding: Finding) -> bool {
        let round = self.depth;
        let contender = self.contenders.iter_mut().find(|it| it.root_move.played == task.played);
        if let Some(contender) = contender {
            contender.work[usize::from(task.depth - round)] = Work::Done(finding);
        }
        if matches!(finding, Finding::Exactly(_)) {
            self.set_bar();
        }
        while !self.is_finished() && self.weigh_round() {
            self.close_round();
        }
        self.depth > round
    }

    fn is_wanted(&self, index: usize) -> bool {
        index < self.leaders || self.contenders[index].named
    }

    /// Lists the work of this round and the next.
    fn open_rounds(&mut self) {
        for ahead in 0..2 {
            let mut admits = self.fronts.shortlist(self.depth + ahead);
            for index in 0..self.contenders.len() {
                let is_listed = admits(self.contenders[index].root_move.played) || self.is_wanted(index);
                let work = &mut self.contenders[index].work[usize::from(ahead)];
                if is_listed && *work == Work::Skipped {
                    *work = Work::Waiting;
                }
            }
        }
        self.set_bar();
    }

    /// While a leader is still being searched, its last value stands in.
    fn set_bar(&mut self) {
        let latest = |(index, it): (usize, &Contender)| it.valued().or((index < self.leaders).then_some(it.root_move));
        let mut moves: Vec<_> = self.contenders.iter().enumerate().filter_map(latest).collect();
        sort_by_preference(&mut moves);
        let top_merit = top_merit(&moves);
        self.bar = Bar { top_merit, preference: moves[self.leaders - 1].preference(top_merit) };
        if self.has_wanted_values() {
            self.ranking = moves;
        }
    }

    fn has_wanted_values(&self) -> bool {
        let mut contenders = self.contenders.iter().enumerate();
        contenders.all(|(index, it)| it.valued().is_some() || !self.is_wanted(index))
    }

    /// Returns whether every move is through the round. A move that fell short of a bar which has
    /// dropped since is searched again.
    fn weigh_round(&mut self) -> bool {
        let leaders_are_done = self.contenders[..self.leaders].iter().all(|it| matches!(it.work[0], Work::Done(_)));
        if !leaders_are_done {
            return false;
        }
        for index in 0..self.contenders.len() {
            let Contender { root_move, work: [Work::Done(Finding::AtMost(most)), _], .. } = self.contenders[index]
            else {
                continue;
            };
            if self.is_wanted(index) || most > self.bar.floor(&root_move) {
                self.contenders[index].work[0] = Work::Waiting;
            }
        }
        self.contenders.iter().all(|it| matches!(it.work[0], Work::Skipped | Work::Done(_)))
    }

    fn close_round(&mut self) {
        for contender in &mut self.contenders {
            contender.root_move = contender.valued().unwrap_or(contender.root_move);
            contender.work = [contender.work[1], Work::Skipped];
        }
        let leaders = &self.ranking[..self.leaders];
        let place = |it: &Contender| leaders.iter().position(|leader| leader.played == it.root_move.played);
        self.contenders.sort_by_key(|it| place(it).unwrap_or(usize::MAX));
        self.depth += 1;
        if !self.is_finished() {
            self.open_rounds();
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::game::{Bitboard, Move, Square};

    const EVERYWHERE: Fronts = Fronts { foes: Bitboard::ALL, own_flag: Bitboard::EMPTY };
    const NOWHERE: Fronts = Fronts { foes: Bitboard::EMPTY, own_flag: Bitboard::EMPTY };

    fn played(number: usize) -> Move {
        Move::Piece { from: Square::from_index(number), to: Square::from_index(number + 10) }
    }

    fn surveyed(count: usize) -> Vec<RootMove> {
        (0..count).map(|number| RootMove::new(played(number), -0.1 * number as f32)).collect()
    }

    fn finding(task: Task, value: f32) -> Finding {
        if value > task.floor { Finding::Exactly(value) } else { Finding::AtMost(task.floor) }
    }

    #[test]
    fn the_search_ends_on_the_preferred_moves_however_the_threads_interleave() {
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        for _ in 0..3000 {
            let (count, threads, deepest) = (rng.random_range(1..10), rng.random_range(1..8), rng.random_range(2..7));
            let mut moves = surveyed(count);
            moves.iter_mut().for_each(|it| it.leaning = rng.random_range(-2.0..2.0));
            let mut draw = || (0..count).map(|_| f32::from(rng.random_range(-5..5_i8))).collect::<Vec<_>>();
            let values: Vec<_> = (0..=deepest).map(|_| draw()).collect();
            let number = |wanted| (0..count).position(|number| played(number) == wanted).unwrap();
            let value = |played, depth: u8| values[usize::from(depth)][number(played)];
            let (leaders, named) = (rng.random_range(1..=count.min(3)), played(rng.random_range(0..count)));

            let mut root = Root::new(&moves, &Lines::best(leaders).and([named]), EVERYWHERE, deepest);
            let mut taken = Vec::new();
            while !root.is_finished() {
                taken.extend(std::iter::from_fn(|| root.deal()).take(threads - taken.len()));
                assert!(!taken.is_empty(), "the search is stuck");
                let task: Task = taken.swap_remove(rng.random_range(0..taken.len()));
                root.accept(task, finding(task, value(task.played, task.depth)));
            }
            assert_eq!((taken, root.deal(), root.depth()), (vec![], None, deepest));

            moves.iter_mut().for_each(|it| it.tactics = value(it.played, deepest));
            sort_by_preference(&mut moves);
            let top = top_merit(&moves);
            for (found, right) in root.ranking().iter().zip(&moves).take(leaders) {
                assert!((found.preference(top) - right.preference(top)).abs() < 3.0 * GRAIN);
            }
            let found = root.ranking().iter().find(|it| it.played == named).unwrap();
            assert_eq!(found.tactics, value(named, deepest));
        }
    }

    #[test]
    fn a_free_thread_starts_the_next_round_but_its_finding_waits_for_that_round() {
        let mut root = Root::new(&surveyed(2), &Lines::best(1), EVERYWHERE, 9);
        let [first, second] = [(); 2].map(|()| root.deal().unwrap());
        assert_eq!(root.deal(), None);
        assert!(!root.accept(first, Finding::Exactly(0.0)));
        let ahead = root.deal().unwrap();
        assert_eq!((ahead.played, ahead.depth), (played(0), 3));
        assert!(!root.accept(ahead, Finding::Exactly(50.0)));
        assert_eq!(root.ranking()[0].tactics, 0.0);
        assert!(root.accept(second, Finding::Exactly(5.0)));
        assert_eq!(root.ranking()[0].played, played(1));
    }

    #[test]
    fn only_the_best_of_the_remote_moves_are_searched() {
        let mut root = Root::new(&surveyed(5), &Lines::best(1), NOWHERE, 2);
        let mut dealt = Vec::new();
        while let Some(task) = root.deal() {
            dealt.push(task.played);
            root.accept(task, finding(task, 0.0));
        }
        assert_eq!(dealt, [0, 1, 2].map(played));
        assert!(root.is_finished());
    }
}

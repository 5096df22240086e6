//! The search, which judges tactics. It deepens until it is told to end, and adds the plans' bonuses at its root.

mod moves;
mod root;
mod shortlist;
mod team;
mod transpositions;
mod tree;

use std::time::Duration;

use team::Team;

use super::world::World;
use super::{Limits, Observer};
use crate::game::Move;
use crate::host::Threads;

/// A legal move, with what the plans make of it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) played: Move,
    pub(super) bonus: f32,
}

/// What one search is given.
pub(super) struct Search<'a> {
    pub(super) world: World<'a>,
    /// Never empty, and with the highest bonus first.
    pub(super) candidates: Vec<Candidate>,
    pub(super) deepest: u8,
    pub(super) limits: Limits,
    /// When the search began, by the host's clock.
    pub(super) start: Duration,
}

impl Search<'_> {
    /// The calling thread searches like the others, and alone deals with the observer.
    pub(super) fn run(&self, threads: &Threads, observer: &mut dyn Observer) -> Move {
        let used = self.limits.useful_threads(threads.count());
        let team = Team::new(self, used);
        let mut told = team.progress();
        let should_stop = || {
            let progress = team.progress();
            if progress.depth > told.depth {
                told = progress;
                observer.report(&told);
            }
            observer.should_stop()
        };
        threads.run(used, || team.work(should_stop), || team.work(|| false));
        let last = team.progress();
        if (last.depth, last.nodes, last.best) != (told.depth, told.nodes, told.best) {
            observer.report(&last);
        }
        last.best
    }
}

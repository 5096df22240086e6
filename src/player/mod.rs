//! The computer player. It is handed a [`View`], so it has no hidden rank to peek at.
//!
//! For each move it forms [`beliefs`] and [`values`], lets the [`plan`]s give each move a bonus, and
//! adds what the [`search`] makes of the move's tactics.

mod battle;
mod beliefs;
mod geometry;
mod habits;
mod knowledge;
mod level;
mod limits;
mod memory;
mod plan;
mod search;
mod setup;
mod tables;
mod tells;
mod threads;
mod values;
mod world;

use std::time::{Duration, Instant};

use rand::rngs::ChaCha12Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

pub(crate) use level::Level;
pub(crate) use limits::{Clock, Limits};
pub(crate) use setup::arrange;
pub(crate) use threads::Threads;

use crate::game::{Move, Status, View};
use knowledge::Knowledge;
use memory::Memory;
use search::Search;
use world::World;

/// How far a search has come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Progress {
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
    /// The mover's lead in material, where a marshal at the start is worth about 400.
    pub(crate) score: i32,
    pub(crate) best: Move,
}

/// Whoever started a search. The player never prints.
pub(crate) trait Observer {
    /// Asked several times a millisecond.
    fn should_stop(&mut self) -> bool;
    fn report(&mut self, progress: &Progress);
}

/// The player's settings. It remembers nothing between moves, so like views get like answers.
#[derive(Debug)]
pub(crate) struct Player {
    pub(crate) seed: u64,
    pub(crate) level: Level,
    pub(crate) threads: Threads,
}

impl Player {
    pub(crate) const fn new(seed: u64) -> Self {
        Self { seed, level: Level::STRONGEST, threads: Threads::new(1) }
    }

    /// A move for the viewer, if it has one.
    pub(crate) fn choose(&self, view: &View<'_>, limits: Limits, observer: &mut impl Observer) -> Option<Move> {
        let start = Instant::now();
        let &Status::Turn(me) = view.status() else { return None };
        let skill = self.level.skill();
        let memory = Memory::recall(view, me);
        let mut known = Knowledge::new(view, me, beliefs::odds(view, me.other(), skill.observant.then_some(&memory)));
        for (square, bounty) in plan::bounties(&World::new(view, &known)) {
            known.bounty[square] += bounty;
        }
        let world = World::new(view, &known);

        let mut rng = ChaCha12Rng::seed_from_u64(self.seed ^ view.history().len() as u64);
        let mut candidates = plan::candidates(view, &world, &memory, self.seed);
        let any_move = *candidates.choose(&mut rng)?;
        if rng.random_bool(skill.random_moves) {
            candidates = vec![any_move];
        }
        candidates.iter_mut().for_each(|candidate| candidate.bonus += rng.random_range(0.0..skill.error));
        candidates.sort_by(|a, b| b.bonus.total_cmp(&a.bonus));
        let deepest = if limits.on_clock && candidates.len() == 1 { 1 } else { skill.depth };
        Some(Search { world, candidates, deepest, limits, start }.run(&self.threads, observer))
    }
}

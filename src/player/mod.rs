//! The computer player. It is handed a [`View`], so it has no hidden rank to peek at.

mod limits;

use std::time::Duration;

use rand::rngs::ChaCha12Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, SeedableRng};

pub(crate) use limits::{Clock, Limits};

use crate::game::{Army, Move, Rules, Setup, View};

/// How well the player plays, from 1 up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Level(u8);

impl Level {
    pub(crate) const STRONGEST: Self = Self(5);

    pub(crate) fn new(number: u64) -> Option<Self> {
        u8::try_from(number).ok().filter(|number| (1..=Self::STRONGEST.0).contains(number)).map(Self)
    }

    pub(crate) const fn number(self) -> u8 {
        self.0
    }
}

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
    /// Asked about once a millisecond.
    fn should_stop(&mut self) -> bool;
    fn report(&mut self, progress: &Progress);
}

/// The player's settings. It keeps nothing between moves, so like views get like answers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Player {
    pub(crate) seed: u64,
    pub(crate) level: Level,
    pub(crate) threads: usize,
}

impl Player {
    pub(crate) const fn new(seed: u64) -> Self {
        Self { seed, level: Level::STRONGEST, threads: 1 }
    }

    /// A move for the viewer, if it has one.
    pub(crate) fn choose(&self, view: &View<'_>, limits: Limits, observer: &mut impl Observer) -> Option<Move> {
        let mut rng = ChaCha12Rng::seed_from_u64(self.seed ^ view.history().len() as u64);
        let best = view.legal_moves().choose(&mut rng).copied()?;
        let start = std::time::Instant::now();
        while limits.nodes.is_none() && limits.time.is_none_or(|time| start.elapsed() < time) && !observer.should_stop()
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        observer.report(&Progress { depth: 0, nodes: 1, time: start.elapsed(), score: 0, best });
        Some(best)
    }
}

/// Completes a setup by placing the `rest` of the army.
pub(crate) fn arrange(rules: &Rules, given: &Setup, rest: &Army, rng: &mut impl Rng) -> Setup {
    let placed: Vec<_> = given.pieces().filter_map(|(square, piece)| Some((square, piece.rank?))).collect();
    let mut free: Vec<_> = rules.home_squares(given.side()).filter(|&it| placed.iter().all(|at| at.0 != it)).collect();
    free.shuffle(rng);
    Setup::new(given.side(), free.into_iter().zip(rest.pieces()).chain(placed))
}

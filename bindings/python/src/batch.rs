//! Many games, stepped at once into NumPy arrays.

use std::iter;

use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray2, PyReadwriteArray4};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use rand::{RngExt, SeedableRng};
use stratego::{Limits, Side};

use crate::episode::{Enemy, Episode, Terms};
use crate::game::Game;
use crate::layout::Layout;
use crate::setups::{Dice, Setups};
use crate::sight::{COUNTS, PLANES};
use crate::words::{self, parse};
use crate::workers::Workers;

/// Enough jobs that the threads finish together, though some games take longer than others.
const JOBS_PER_THREAD: usize = 16;

/// The arrays of Python's `Step`, in its order.
#[derive(FromPyObject)]
struct Arrays<'py>(
    PyReadwriteArray4<'py, i8>,
    PyReadwriteArray2<'py, i8>,
    PyReadwriteArray2<'py, i32>,
    PyReadwriteArray1<'py, i8>,
    PyReadwriteArray1<'py, f32>,
    PyReadwriteArray1<'py, i8>,
    PyReadwriteArray1<'py, i64>,
);

/// The rows of those arrays for some of the games.
struct Rows<'a> {
    planes: &'a mut [i8],
    masks: &'a mut [i8],
    counts: &'a mut [i32],
    sides: &'a mut [i8],
    rewards: &'a mut [f32],
    /// NumPy reads these as booleans. Rust may not, as a new array can hold any bytes.
    ends: &'a mut [i8],
    random_actions: &'a mut [i64],
}

impl<'a> Rows<'a> {
    fn all(arrays: &'a mut Arrays<'_>) -> PyResult<Self> {
        Ok(Self {
            planes: arrays.0.as_slice_mut()?,
            masks: arrays.1.as_slice_mut()?,
            counts: arrays.2.as_slice_mut()?,
            sides: arrays.3.as_slice_mut()?,
            rewards: arrays.4.as_slice_mut()?,
            ends: arrays.5.as_slice_mut()?,
            random_actions: arrays.6.as_slice_mut()?,
        })
    }

    /// Takes away the rows of the first games.
    #[inline]
    fn split_off(&mut self, games: usize, layout: &Layout) -> Option<Self> {
        Some(Self {
            planes: self.planes.split_off_mut(..games * layout.squares() * PLANES)?,
            masks: self.masks.split_off_mut(..games * layout.action_count())?,
            counts: self.counts.split_off_mut(..games * COUNTS)?,
            sides: self.sides.split_off_mut(..games)?,
            rewards: self.rewards.split_off_mut(..games)?,
            ends: self.ends.split_off_mut(..games)?,
            random_actions: self.random_actions.split_off_mut(..games)?,
        })
    }
}

#[pyclass(module = "stratego._native")]
pub struct Batch {
    terms: Terms,
    episodes: Vec<Episode>,
    workers: Workers,
    games_per_job: usize,
}

impl Batch {
    /// Changes each game by `advance`, which gives the reward if a game has ended, and then fills its rows.
    fn fill(
        &mut self,
        mut rows: Rows<'_>,
        advance: impl Fn(&Terms, usize, &mut Episode) -> PyResult<Option<f32>> + Sync,
    ) -> PyResult<()> {
        let (terms, layout) = (&self.terms, &self.terms.layout);
        let shares = (0..).step_by(self.games_per_job).zip(self.episodes.chunks_mut(self.games_per_job));
        let jobs =
            shares.map_while(|(first, episodes)| Some((first, rows.split_off(episodes.len(), layout)?, episodes)));
        self.workers.run(jobs, |(first, mut rows, episodes)| {
            let rows = iter::from_fn(|| rows.split_off(1, layout));
            for ((index, episode), row) in (first..).zip(episodes).zip(rows) {
                let reward = advance(terms, index, episode)?;
                row.rewards[0] = reward.unwrap_or(0.0);
                row.ends[0] = reward.is_some().into();
                row.sides[0] = episode.game().turn() as i8;
                row.random_actions[0] = episode.observe(layout, row.planes, row.masks, row.counts).into();
            }
            Ok(())
        })
    }

    fn check(&self, actions: &[i64]) -> PyResult<()> {
        let size = self.games_per_job;
        let jobs = (0..).step_by(size).zip(self.episodes.chunks(size).zip(actions.chunks(size)));
        self.workers.run(jobs, |(first, (episodes, actions))| {
            match episodes.iter().zip(actions).position(|(episode, &action)| !episode.allows(action)) {
                Some(at) => {
                    Err(PyValueError::new_err(format!("action {} is not legal in game {}", actions[at], first + at)))
                }
                None => Ok(()),
            }
        })
    }
}

#[derive(FromPyObject)]
enum EnemyWord {
    Level(i64),
    Name(String),
}

impl EnemyWord {
    fn read(self, nodes: u64) -> PyResult<Enemy> {
        match self {
            Self::Level(level) => Ok(Enemy::Computer(words::level(level)?, Limits::nodes(nodes))),
            Self::Name(name) if name == "random" => Ok(Enemy::Random),
            Self::Name(name) => Err(PyValueError::new_err(format!("the enemy is a level or \"random\", not {name:?}"))),
        }
    }
}

fn dice(seed: u64) -> impl Iterator<Item = Dice> {
    let mut seeds = Dice::seed_from_u64(seed);
    // Copying the generator's output into a new one's state would leave the two alike.
    iter::repeat_with(move || Dice::seed_from_u64(seeds.random()))
}

#[pymethods]
impl Batch {
    /// There is a game for each of `sides`, which is the side that the caller plays in it against an enemy.
    #[new]
    fn new(
        setups: Py<Setups>,
        sides: Vec<String>,
        enemy: Option<EnemyWord>,
        nodes: u64,
        threads: usize,
        seed: u64,
    ) -> PyResult<Self> {
        let enemy = enemy.map(|enemy| enemy.read(nodes)).transpose()?;
        let terms = Terms { layout: Layout::of(&setups.get().rules), setups, enemy };
        let episode = |(side, dice): (&String, Dice)| Ok(Episode::new(&terms, parse::<Side>(side)?.other(), dice));
        let episodes = sides.iter().zip(dice(seed)).map(episode).collect::<PyResult<Vec<_>>>()?;
        let games_per_job = episodes.len().div_ceil(threads * JOBS_PER_THREAD);
        Ok(Self { terms, episodes, workers: Workers::new(threads)?, games_per_job })
    }

    fn reseed(&mut self, seed: u64) {
        self.episodes.iter_mut().zip(dice(seed)).for_each(|(episode, dice)| episode.reseed(dice));
    }

    fn reset(&mut self, py: Python<'_>, mut arrays: Arrays<'_>) -> PyResult<()> {
        let rows = Rows::all(&mut arrays)?;
        py.detach(|| self.fill(rows, |terms, _, episode| episode.restart(terms).map(|()| None)))
    }

    /// Plays an action in each game, or in none if one is not legal.
    fn step(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, mut arrays: Arrays<'_>) -> PyResult<()> {
        let actions = actions.as_slice()?;
        let rows = Rows::all(&mut arrays)?;
        py.detach(|| {
            self.check(actions)?;
            self.fill(rows, |terms, index, episode| episode.step(terms, actions[index]))
        })
    }

    fn game(&self, index: usize) -> PyResult<Game> {
        let episode =
            self.episodes.get(index).ok_or_else(|| PyIndexError::new_err(format!("there is no game {index}")))?;
        Ok(episode.game().clone().into())
    }
}

//! Many games, stepped at once into NumPy arrays.

use std::iter;
use std::sync::{Mutex, MutexGuard};

use numpy::{PyReadonlyArray1, PyReadwriteArray1, PyReadwriteArray3};
use pyo3::exceptions::{PyIndexError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rand::{RngExt, SeedableRng};
use stratego::{Record, Side};

use crate::episode::{self, Episode};
use crate::game::Game;
use crate::layout::Layout;
use crate::starts::{Dice, Starts};
use crate::terms::{Enemy, Terms};
use crate::words::parse;
use crate::workers::Workers;
use crate::{observation, pickle};

/// Against the computer some steps take far longer than others, and it takes many jobs for the threads to end together.
const JOBS_WITH_SEARCH: usize = 16;
/// Otherwise the steps are alike, and so quick that handing out each job counts.
const JOBS_WITHOUT_SEARCH: usize = 2;

/// The arrays of Python's `Step`, in its order.
#[derive(FromPyObject)]
struct Arrays<'py>(
    observation::Arrays<'py>,
    PyReadwriteArray1<'py, i8>,
    PyReadwriteArray1<'py, f32>,
    PyReadwriteArray1<'py, i8>,
    PyReadwriteArray1<'py, i64>,
);

/// The rows of those arrays for some of the games.
struct Rows<'a> {
    observations: observation::Rows<'a>,
    sides: &'a mut [i8],
    rewards: &'a mut [f32],
    /// NumPy reads these as booleans. Rust may not, as a new array can hold any bytes.
    ends: &'a mut [i8],
    random_actions: &'a mut [i64],
}

impl<'a> Rows<'a> {
    fn all(arrays: &'a mut Arrays<'_>) -> PyResult<Self> {
        Ok(Self {
            observations: arrays.0.rows()?,
            sides: arrays.1.as_slice_mut()?,
            rewards: arrays.2.as_slice_mut()?,
            ends: arrays.3.as_slice_mut()?,
            random_actions: arrays.4.as_slice_mut()?,
        })
    }

    /// Takes away the rows of the first games.
    #[inline]
    fn split_off(&mut self, games: usize, layout: &Layout) -> Option<Self> {
        Some(Self {
            observations: self.observations.split_off(games, layout)?,
            sides: self.sides.split_off_mut(..games)?,
            rewards: self.rewards.split_off_mut(..games)?,
            ends: self.ends.split_off_mut(..games)?,
            random_actions: self.random_actions.split_off_mut(..games)?,
        })
    }
}

/// One place in a batch.
struct Place {
    episode: Episode,
    /// The game that the last step ended, and the side that made that action.
    finished: Option<Box<(Record, Side)>>,
}

type SavedPlace = (episode::Saved, Option<(String, Side)>);

impl Place {
    fn new(episode: Episode) -> Self {
        Self { episode, finished: None }
    }

    /// Plays a legal action. If that ends the game, it begins the next.
    fn step(&mut self, terms: &Terms, starts: &Starts, action: i64) -> PyResult<()> {
        let actor = self.episode.actor();
        self.episode.step(terms, action)?;
        let game = self.episode.game();
        self.finished = game.outcome().map(|_| Box::new((game.clone().into(), actor)));
        if self.finished.is_some() {
            self.episode.restart(terms, starts)?;
        }
        Ok(())
    }

    fn restart(&mut self, terms: &Terms, starts: &Starts) -> PyResult<()> {
        self.finished = None;
        self.episode.restart(terms, starts)
    }

    fn write(&mut self, layout: &Layout, row: Rows<'_>) {
        let finished = self.finished.as_deref();
        let reward = finished.and_then(|(record, actor)| Some(episode::reward(record.game().outcome()?, *actor)));
        let side = self.episode.actor();
        row.rewards[0] = reward.unwrap_or(0.0);
        row.ends[0] = reward.is_some().into();
        row.sides[0] = side as i8;
        row.random_actions[0] = self.episode.random_action().into();
        self.episode.observe(layout, side, row.observations);
    }

    fn save(&self) -> SavedPlace {
        (self.episode.save(), self.finished.as_deref().map(|(record, actor)| (record.to_string(), *actor)))
    }

    fn restore(layout: &Layout, (episode, finished): SavedPlace) -> PyResult<Self> {
        let finished = finished.map(|(record, actor)| parse(&record).map(|record| Box::new((record, actor))));
        Ok(Self { episode: Episode::restore(layout, episode)?, finished: finished.transpose()? })
    }
}

#[pyclass(frozen, module = "stratego._native")]
pub struct Batch {
    terms: Py<Terms>,
    starts: Py<Starts>,
    places: Mutex<Vec<Place>>,
    workers: Workers,
}

impl Batch {
    fn places(&self) -> PyResult<MutexGuard<'_, Vec<Place>>> {
        self.places.try_lock().map_err(|_| PyRuntimeError::new_err("another thread is using this batch"))
    }

    /// Changes each game by `advance` and fills its rows, unless `check` refuses one of them.
    fn fill(
        &self,
        places: &mut [Place],
        mut rows: Rows<'_>,
        check: impl Fn(usize, &Place) -> PyResult<()> + Sync,
        advance: impl Fn(usize, &mut Place) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let (terms, layout) = (self.terms.get(), self.terms.get().layout());
        let searches = matches!(terms.enemy, Some(Enemy::Computer(..)));
        let jobs_per_thread = if searches { JOBS_WITH_SEARCH } else { JOBS_WITHOUT_SEARCH };
        let size = places.len().div_ceil(self.workers.threads() * jobs_per_thread);
        let shares = (0..).step_by(size).zip(places.chunks_mut(size));
        let jobs = shares.map_while(|(first, places)| Some((first, rows.split_off(places.len(), layout)?, places)));
        self.workers.check_and_run(
            jobs,
            |(first, _, places)| (*first..).zip(places.iter()).try_for_each(|(index, place)| check(index, place)),
            |(first, mut rows, places)| {
                let rows = iter::from_fn(|| rows.split_off(1, layout));
                for ((index, place), row) in (first..).zip(places).zip(rows) {
                    advance(index, place)?;
                    place.write(layout, row);
                }
                Ok(())
            },
        )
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
    fn new(terms: Py<Terms>, starts: Py<Starts>, sides: Vec<String>, threads: usize, seed: u64) -> PyResult<Self> {
        let (layout, rules) = (terms.get().layout(), starts.get().rules);
        let place = |(side, dice): (&String, Dice)| {
            Ok(Place::new(Episode::new(layout, rules, parse::<Side>(side)?.other(), dice)))
        };
        let places = sides.iter().zip(dice(seed)).map(place).collect::<PyResult<Vec<_>>>()?;
        Ok(Self { terms, starts, places: places.into(), workers: Workers::new(threads)? })
    }

    fn reseed(&self, seed: u64) -> PyResult<()> {
        self.places()?.iter_mut().zip(dice(seed)).for_each(|(place, dice)| place.episode.reseed(dice));
        Ok(())
    }

    fn reset(&self, py: Python<'_>, mut arrays: Arrays<'_>) -> PyResult<()> {
        let (terms, starts) = (self.terms.get(), self.starts.get());
        let (places, rows) = (&mut **self.places()?, Rows::all(&mut arrays)?);
        py.detach(|| self.fill(places, rows, |_, _| Ok(()), |_, place| place.restart(terms, starts)))
    }

    /// Plays an action in each game, or in none if one is not legal.
    fn step(&self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>, arrays: &Bound<'_, PyAny>) -> PyResult<()> {
        let (terms, starts, actions) = (self.terms.get(), self.starts.get(), actions.as_slice()?);
        // The lock comes first, as another thread's step may hold the very same arrays.
        let places = &mut **self.places()?;
        let mut arrays = arrays.extract::<Arrays<'_>>()?;
        let rows = Rows::all(&mut arrays)?;
        let check = |index: usize, place: &Place| {
            let complaint = || format!("action {} is not legal in game {index}", actions[index]);
            if place.episode.allows(actions[index]) { Ok(()) } else { Err(PyValueError::new_err(complaint())) }
        };
        py.detach(|| self.fill(places, rows, check, |index, place| place.step(terms, starts, actions[index])))
    }

    /// Fills an array with each game's true ranks.
    fn state(&self, py: Python<'_>, mut states: PyReadwriteArray3<'_, i8>) -> PyResult<()> {
        let (places, states) = (&**self.places()?, states.as_slice_mut()?);
        let (size, squares) = (places.len().div_ceil(self.workers.threads()), self.terms.get().layout().squares());
        let jobs = places.chunks(size).zip(states.chunks_mut(size * squares));
        py.detach(|| {
            self.workers.run(jobs, |(places, states)| {
                for (Place { episode, .. }, state) in places.iter().zip(states.chunks_mut(squares)) {
                    episode.write_state(episode.actor(), state);
                }
                Ok(())
            })
        })
    }

    fn game(&self, index: usize) -> PyResult<Game> {
        let places = self.places()?;
        let place = places.get(index).ok_or_else(|| PyIndexError::new_err(format!("there is no game {index}")))?;
        Ok(place.episode.game().clone().into())
    }

    /// The games that the last step ended, each with its index and the side that made the action.
    fn finished(&self) -> PyResult<Vec<(usize, &'static str, Game)>> {
        let finished = |(index, place): (usize, &Place)| {
            let (record, actor) = place.finished.as_deref()?;
            Some((index, actor.name(), record.clone().into()))
        };
        Ok(self.places()?.iter().enumerate().filter_map(finished).collect())
    }

    fn save(&self) -> PyResult<Vec<u8>> {
        pickle::write(&self.places()?.iter().map(Place::save).collect::<Vec<_>>())
    }

    fn restore(&self, saved: &[u8]) -> PyResult<()> {
        let saved: Vec<SavedPlace> = pickle::read(saved)?;
        let places = saved.into_iter().map(|saved| Place::restore(self.terms.get().layout(), saved));
        *self.places()? = places.collect::<PyResult<_>>()?;
        Ok(())
    }
}

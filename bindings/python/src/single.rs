//! One episode, for the environments of PettingZoo and Gymnasium.

use std::sync::{Mutex, MutexGuard};

use numpy::{PyArray2, PyArrayMethods};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use rand::SeedableRng;
use stratego::Side;

use crate::episode::Episode;
use crate::game::{self, Game};
use crate::observation::{self, Observation};
use crate::pickle;
use crate::starts::{Dice, Starts};
use crate::terms::Terms;
use crate::words::{self, parse};

#[pyclass(frozen, module = "stratego._native")]
pub struct Single {
    terms: Py<Terms>,
    episode: Mutex<Episode>,
    /// What users read: a copy of the episode's game that is kept up to date.
    #[pyo3(get)]
    game: Py<Game>,
}

impl Single {
    fn of(py: Python<'_>, terms: Py<Terms>, episode: Episode) -> PyResult<Self> {
        let game = Py::new(py, Game::from(episode.game().clone()))?;
        Ok(Self { terms, episode: episode.into(), game })
    }

    fn episode(&self) -> PyResult<MutexGuard<'_, Episode>> {
        self.episode.try_lock().map_err(|_| PyRuntimeError::new_err("another thread is using this environment"))
    }

    /// Changes the episode and then its copy, and returns whether the game is over.
    fn change(&self, py: Python<'_>, change: impl FnOnce(&mut Episode, &Terms) -> PyResult<()>) -> PyResult<bool> {
        let (mut episode, shown) = (self.episode()?, self.game.bind(py));
        // Other threads may read the copy while the enemy thinks, so it is not held meanwhile.
        game::to_change(shown)?;
        change(&mut episode, self.terms.get())?;
        game::to_change(shown)?.catch_up_with(episode.game())?;
        Ok(episode.game().outcome().is_some())
    }
}

#[pymethods]
impl Single {
    /// Begins a game. The caller plays `side` if there is an enemy.
    #[new]
    fn new(py: Python<'_>, terms: Py<Terms>, starts: &Starts, side: &str, seed: u64) -> PyResult<Self> {
        let layout = terms.get().layout();
        if starts.has_placements() && !layout.has_placements() {
            return Err(PyValueError::new_err("only an environment that is made with setups by actions has those"));
        }
        let mut episode = Episode::new(layout, starts.rules, parse::<Side>(side)?.other(), Dice::seed_from_u64(seed));
        py.detach(|| episode.restart(terms.get(), starts))?;
        Self::of(py, terms, episode)
    }

    fn save(&self) -> PyResult<Vec<u8>> {
        pickle::write(&self.episode()?.save())
    }

    #[staticmethod]
    fn restore(py: Python<'_>, terms: Py<Terms>, saved: &[u8]) -> PyResult<Self> {
        let episode = Episode::restore(terms.get().layout(), pickle::read(saved)?)?;
        Self::of(py, terms, episode)
    }

    /// The side that is next to act, even after a result.
    fn actor(&self) -> PyResult<&'static str> {
        Ok(self.episode()?.actor().name())
    }

    /// Whether an action is legal. A number that is no action at all is an error.
    fn allows(&self, action: i64) -> PyResult<bool> {
        let episode = self.episode()?;
        self.terms.get().layout().decode(episode.actor(), action)?;
        Ok(episode.allows(action))
    }

    /// Returns whether the game is over.
    fn step(&self, py: Python<'_>, action: i64) -> PyResult<bool> {
        self.change(py, |episode, terms| match terms.enemy {
            // To let go of the GIL takes longer than a move, but far less long than a search.
            Some(_) => py.detach(|| episode.step(terms, action)),
            None => episode.step(terms, action),
        })
    }

    /// The side that is to act loses.
    fn forfeit(&self, py: Python<'_>, reason: &str) -> PyResult<()> {
        let outcome = words::outcome(self.episode()?.actor().other().name(), reason)?;
        self.change(py, |episode, _| episode.declare(outcome)).map(drop)
    }

    fn observe<'py>(&self, py: Python<'py>, side: &str) -> PyResult<Observation<'py>> {
        let (episode, layout, side) = (self.episode()?, self.terms.get().layout(), parse(side)?);
        observation::make(py, layout, |rows| episode.observe(layout, side, rows))
    }

    fn state<'py>(&self, py: Python<'py>, side: &str) -> PyResult<Bound<'py, PyArray2<i8>>> {
        let (rows, columns, _) = self.terms.get().layout().shape();
        let state = PyArray2::zeros(py, (rows, columns), false);
        self.episode()?.write_state(parse(side)?, state.readwrite().as_slice_mut()?);
        Ok(state)
    }
}

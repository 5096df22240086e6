//! The saved games under some paths, as a Python iterator.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use stratego::Record;
use stratego::saved::{self, Place, ReadError};

use crate::game::Game;
use crate::words;

type Games = Box<dyn Iterator<Item = Result<(Place, Record), ReadError>> + Send>;

#[pyclass(frozen, module = "stratego._native")]
pub struct SavedGames(Mutex<Games>);

#[pymethods]
impl SavedGames {
    #[new]
    fn new(paths: Vec<PathBuf>) -> Self {
        Self(Mutex::new(Box::new(saved::games(paths))))
    }

    /// The next game, or `None` after the last. It goes on after an error.
    fn read(&self, py: Python<'_>) -> PyResult<Option<Game>> {
        let next = py.detach(|| self.0.lock().unwrap_or_else(PoisonError::into_inner).next());
        let game = next.transpose().map_err(|error| words::raise(format_args!("{} {error}", error.code())))?;
        Ok(game.map(|(_, record)| record.into()))
    }
}

//! Whole games as arrays, with a row for each ply.

use numpy::{PyReadwriteArray1, PyReadwriteArray3};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use stratego::{Ply, Side};

use crate::game::Game;
use crate::layout::Layout;
use crate::watcher::Watcher;
use crate::words::refused;
use crate::workers::Workers;
use crate::{episode, observation};

/// The arrays of Python's `Plies`, in its order.
#[derive(FromPyObject)]
pub struct Arrays<'py>(
    observation::Arrays<'py>,
    PyReadwriteArray3<'py, i8>,
    PyReadwriteArray1<'py, i8>,
    PyReadwriteArray1<'py, i64>,
    PyReadwriteArray1<'py, f32>,
    PyReadwriteArray1<'py, i32>,
);

/// The rows of those arrays for some of the plies.
struct Rows<'a> {
    observations: observation::Rows<'a>,
    states: &'a mut [i8],
    sides: &'a mut [i8],
    actions: &'a mut [i64],
    results: &'a mut [f32],
    numbers: &'a mut [i32],
}

impl<'a> Rows<'a> {
    fn all(arrays: &'a mut Arrays<'_>) -> PyResult<Self> {
        Ok(Self {
            observations: arrays.0.rows()?,
            states: arrays.1.as_slice_mut()?,
            sides: arrays.2.as_slice_mut()?,
            actions: arrays.3.as_slice_mut()?,
            results: arrays.4.as_slice_mut()?,
            numbers: arrays.5.as_slice_mut()?,
        })
    }

    /// Takes away the rows of the first plies.
    #[inline]
    fn split_off(&mut self, plies: usize, layout: &Layout) -> Option<Self> {
        Some(Self {
            observations: self.observations.split_off(plies, layout)?,
            states: self.states.split_off_mut(..plies * layout.squares())?,
            sides: self.sides.split_off_mut(..plies)?,
            actions: self.actions.split_off_mut(..plies)?,
            results: self.results.split_off_mut(..plies)?,
            numbers: self.numbers.split_off_mut(..plies)?,
        })
    }
}

/// Whether each side's ranks were all given at the start. What the other saw is not in the record.
fn known_sides(game: &stratego::Game) -> [bool; 2] {
    let placed = Side::ALL.into_iter().filter_map(|side| game.setup(side)).flat_map(|setup| setup.pieces());
    let standing = game.start_position().into_iter().flat_map(|position| position.pieces.iter().copied());
    let mut known = [true; 2];
    for (_, piece) in placed.chain(standing) {
        known[piece.side as usize] &= piece.rank.is_some();
    }
    known
}

fn row_count(game: &stratego::Game) -> usize {
    let known = known_sides(game);
    game.history().iter().filter(|ply| known[ply.side() as usize]).count()
}

fn write_game(layout: &Layout, whole: &stratego::Game, mut rows: Rows<'_>) -> PyResult<()> {
    let known = known_sides(whole);
    let mut game = whole.clone();
    game.rewind(0);
    let mut watcher = Watcher::new(layout, &game);
    let mut legal = Vec::new();
    for (ply, number) in whole.history().iter().zip(0..) {
        let side = ply.side();
        if known[side as usize]
            && let Some(row) = rows.split_off(1, layout)
        {
            legal.clear();
            legal.extend(game.legal_moves().iter().map(|&listed| layout.action(side, listed)));
            watcher.write(layout, &game, side, &legal, row.observations);
            watcher.write_state(side, row.states);
            row.sides[0] = side as i8;
            row.actions[0] = layout.action(side, ply.played()).into();
            row.results[0] = whole.outcome().map_or(f32::NAN, |outcome| episode::reward(outcome, side));
            row.numbers[0] = number;
        }
        replay(&mut game, ply)?;
        watcher.follow(layout, ply);
    }
    Ok(())
}

fn replay(game: &mut stratego::Game, ply: &Ply) -> PyResult<()> {
    let replayed = match ply.ranks() {
        Some((attacker, defender)) => game.play_attack(ply.played(), attacker, defender),
        None => game.play(ply.played()),
    };
    replayed.map(drop).map_err(refused)
}

/// How many rows each game takes.
#[pyfunction]
pub fn count_plies(layout: &Layout, games: Vec<PyRef<'_, Game>>) -> PyResult<Vec<usize>> {
    if let Some(index) = games.iter().position(|game| !layout.fits(game.game().rules())) {
        return Err(PyValueError::new_err(format!(
            "the game at index {index} has another size of board than the first"
        )));
    }
    Ok(games.iter().map(|game| row_count(game.game())).collect())
}

/// Fills arrays that have the rows which `count_plies` asks for.
#[pyfunction]
pub fn write_plies(
    py: Python<'_>,
    layout: &Layout,
    games: Vec<PyRef<'_, Game>>,
    mut arrays: Arrays<'_>,
    threads: usize,
) -> PyResult<()> {
    let mut rows = Rows::all(&mut arrays)?;
    let mut jobs = Vec::new();
    for game in games.iter().map(|game| game.game()) {
        jobs.extend(rows.split_off(row_count(game), layout).map(|rows| (game, rows)));
    }
    if jobs.len() < games.len() || !rows.sides.is_empty() {
        return Err(PyValueError::new_err("a game was changed while its arrays were made"));
    }
    let workers = Workers::new(threads)?;
    py.detach(|| workers.run(jobs.into_iter(), |(game, rows)| write_game(layout, game, rows)))
}

//! How squares and moves are numbered in arrays. `docs/python.md` describes it, and its version.

use numpy::{PyArray1, PyArray3, PyArrayMethods};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use stratego::{Move, Rules, Side, Square, Viewer};

use crate::game::Game;
use crate::sight::{self, COUNTS, PLANES, Sight};
use crate::words::parse;

/// The squares of the largest board.
pub const MOST_SQUARES: usize = 100;
const MOST_COLUMNS: u8 = 10;

pub type Action = u16;
type Observation<'py> = (Bound<'py, PyArray3<i8>>, Bound<'py, PyArray1<i8>>, Bound<'py, PyArray1<i32>>);

/// The numbering for one size of board. Each side has its own, in which it plays from row 0.
#[pyclass(frozen, module = "stratego._native")]
pub struct Layout {
    columns: usize,
    rows: usize,
    #[pyo3(get)]
    most_counts: [usize; COUNTS],
    /// By side and action.
    moves: [Vec<Move>; 2],
    /// By side, and by the two squares on the largest board. A lookup is quicker than the arithmetic.
    actions: Box<[[[Action; MOST_SQUARES]; MOST_SQUARES]; 2]>,
}

fn on_largest_board(square: Square) -> usize {
    usize::from(square.row() * MOST_COLUMNS + square.column())
}

impl Layout {
    pub fn of(rules: &Rules) -> Self {
        let (columns, rows) = (rules.columns().into(), rules.rows().into());
        let moves = Side::ALL.map(|side| numbered_moves(rules, side));
        let mut actions = Box::new([[[0; MOST_SQUARES]; MOST_SQUARES]; 2]);
        for (actions, moves) in actions.iter_mut().zip(&moves) {
            for (action, &numbered) in (0..).zip(moves) {
                if let Move::Piece { from, to } = numbered {
                    actions[on_largest_board(from)][on_largest_board(to)] = action;
                }
            }
        }
        Self { columns, rows, most_counts: sight::most_counts(rules), moves, actions }
    }

    pub fn squares(&self) -> usize {
        self.columns * self.rows
    }

    /// A square's place in one side's observation, which for blue is turned by half a circle.
    pub fn place(&self, side: Side, square: Square) -> usize {
        let for_red = usize::from(square.row()) * self.columns + usize::from(square.column());
        if side == Side::Red { for_red } else { self.squares() - 1 - for_red }
    }

    /// The action of a move along a line of this board.
    #[inline]
    pub fn action(&self, side: Side, played: Move) -> Action {
        match played {
            Move::Piece { from, to } => self.actions[side as usize][on_largest_board(from)][on_largest_board(to)],
            _ => self.action_count() as Action - 1,
        }
    }

    pub fn decode(&self, side: Side, action: i64) -> PyResult<Move> {
        let found = usize::try_from(action).ok().and_then(|action| self.moves[side as usize].get(action));
        found.copied().ok_or_else(|| {
            PyValueError::new_err(format!("an action is from 0 to {}, not {action}", self.action_count() - 1))
        })
    }
}

/// Every move along a line, in the order of their actions. A step past an edge comes in at the opposite one.
fn numbered_moves(rules: &Rules, side: Side) -> Vec<Move> {
    let (columns, rows) = (rules.columns(), rules.rows());
    let square = |column: u8, row: u8| {
        let (column, row) = (column % columns, row % rows);
        if side == Side::Red { Square::new(column, row) } else { Square::new(columns - 1 - column, rows - 1 - row) }
    };
    let forward = (1..rows).map(|distance| (0, distance));
    let rightward = (1..columns).map(|distance| (distance, 0));
    let mut moves = Vec::new();
    for (right, ahead) in forward.chain(rightward) {
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let ends = square(column, row).zip(square(column + right, row + ahead));
            moves.extend(ends.map(|(from, to)| Move::Piece { from, to }));
        }
    }
    moves.push(Move::Pass);
    moves
}

#[pymethods]
impl Layout {
    #[new]
    fn new(rules: &str) -> PyResult<Self> {
        Ok(Self::of(&parse(rules)?))
    }

    #[getter]
    fn shape(&self) -> (usize, usize, usize) {
        (self.rows, self.columns, PLANES)
    }

    #[getter]
    pub fn action_count(&self) -> usize {
        self.moves[0].len()
    }

    fn action_of(&self, side: &str, text: &str) -> PyResult<Action> {
        let (side, played) = (parse(side)?, parse(text)?);
        let action = self.action(side, played);
        if self.decode(side, action.into())? != played {
            return Err(PyValueError::new_err(format!("{played} is not along a row or column of this board")));
        }
        Ok(action)
    }

    fn move_of(&self, side: &str, action: i64) -> PyResult<String> {
        Ok(self.decode(parse(side)?, action)?.to_string())
    }

    /// Plays an action, and returns the side that is to move, or `None` if the game is over.
    fn step(&self, game: &mut Game, action: i64) -> PyResult<Option<&'static str>> {
        game.play_move(self.decode(game.game().turn(), action)?)?;
        let game = game.game();
        Ok(game.outcome().is_none().then(|| game.turn().name()))
    }

    /// One side's planes, action mask and counts.
    fn observe<'py>(&self, py: Python<'py>, game: &Game, side: &str) -> PyResult<Observation<'py>> {
        let side = parse(side)?;
        let view = game.game().view(Viewer::Player(side));
        let (mut mask, mut counts) = (vec![0; self.action_count()], [0; COUNTS]);
        for &legal in view.legal_moves().iter() {
            mask[usize::from(self.action(side, legal))] = 1;
        }
        let planes = PyArray3::zeros(py, self.shape(), false);
        Sight::new(self, side, &view).write(planes.readwrite().as_slice_mut()?, &mut counts);
        Ok((planes, PyArray1::from_slice(py, &mask), PyArray1::from_slice(py, &counts)))
    }
}

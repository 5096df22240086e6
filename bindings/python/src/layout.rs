//! How squares and actions are numbered in arrays. `docs/python.md` describes it, and its versions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use stratego::{Move, Rank, Rules, Side, Square, Viewer};

use crate::game::Game;
use crate::observation::{self, Observation};
use crate::watcher::Watcher;
use crate::words::parse;
use crate::{history, sight};

/// The squares of the largest board.
pub const MOST_SQUARES: usize = 100;
const MOST_COLUMNS: u8 = 10;

pub type Action = u16;

/// What an action stands for.
#[derive(Clone, Copy)]
pub enum Deed {
    Play(Move),
    Place(Square, Rank),
}

/// The numbering for one size of board. Each side has its own, in which it plays from row 0.
#[pyclass(frozen, module = "stratego._native")]
pub struct Layout {
    columns: usize,
    rows: usize,
    /// Whether this is version 2, which adds the game's history to version 1.
    pub has_history: bool,
    #[pyo3(get)]
    most_counts: Vec<usize>,
    /// By side and action.
    deeds: [Vec<Deed>; 2],
    /// The last action that is a move. Any after it place pieces.
    pass: Action,
    /// By side, and by the two squares on the largest board. A lookup is quicker than the arithmetic.
    actions: Box<[[[Action; MOST_SQUARES]; MOST_SQUARES]; 2]>,
}

fn on_largest_board(square: Square) -> usize {
    usize::from(square.row() * MOST_COLUMNS + square.column())
}

impl Layout {
    pub fn squares(&self) -> usize {
        self.columns * self.rows
    }

    pub fn planes(&self) -> usize {
        sight::PLANES + if self.has_history { history::PLANES } else { 0 }
    }

    pub fn fits(&self, rules: &Rules) -> bool {
        (self.columns, self.rows) == (rules.columns().into(), rules.rows().into())
    }

    pub fn has_placements(&self) -> bool {
        self.action_count() > usize::from(self.pass) + 1
    }

    /// A square's row and column for one side. For blue the board is turned by half a circle.
    pub fn row_and_column(&self, side: Side, square: Square) -> (usize, usize) {
        let (row, column) = (square.row().into(), square.column().into());
        if side == Side::Red { (row, column) } else { (self.rows - 1 - row, self.columns - 1 - column) }
    }

    /// A square's place in one side's observation.
    pub fn place(&self, side: Side, square: Square) -> usize {
        let (row, column) = self.row_and_column(side, square);
        row * self.columns + column
    }

    /// The action of a move along a line of this board.
    #[inline]
    pub fn action(&self, side: Side, played: Move) -> Action {
        match played {
            Move::Piece { from, to } => self.actions[side as usize][on_largest_board(from)][on_largest_board(to)],
            _ => self.pass,
        }
    }

    pub fn placement(&self, side: Side, square: Square, rank: Rank) -> Action {
        self.pass + 1 + (rank as usize * self.squares() + self.place(side, square)) as Action
    }

    pub fn decode(&self, side: Side, action: i64) -> PyResult<Deed> {
        let found = usize::try_from(action).ok().and_then(|action| self.deeds[side as usize].get(action));
        found.copied().ok_or_else(|| {
            PyValueError::new_err(format!("an action is from 0 to {}, not {action}", self.action_count() - 1))
        })
    }
}

/// The squares in the order of their places, each shifted by some columns and rows. A shift past an edge comes in at
/// the opposite one.
fn shifted_squares(rules: &Rules, side: Side, right: u8, ahead: u8) -> impl Iterator<Item = Square> + use<> {
    let (columns, rows) = (rules.columns(), rules.rows());
    let places = (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)));
    places.filter_map(move |(row, column)| {
        let (column, row) = ((column + right) % columns, (row + ahead) % rows);
        if side == Side::Red { Square::new(column, row) } else { Square::new(columns - 1 - column, rows - 1 - row) }
    })
}

/// Every move along a line and the pass, in the order of their actions.
fn numbered_moves(rules: &Rules, side: Side) -> impl Iterator<Item = Move> {
    let forward = (1..rules.rows()).map(|distance| (0, distance));
    let rightward = (1..rules.columns()).map(|distance| (distance, 0));
    let shifts = forward.chain(rightward);
    let ends = shifts.flat_map(move |(right, ahead)| {
        shifted_squares(rules, side, 0, 0).zip(shifted_squares(rules, side, right, ahead))
    });
    ends.map(|(from, to)| Move::Piece { from, to }).chain([Move::Pass])
}

fn numbered_placements(rules: &Rules, side: Side) -> impl Iterator<Item = Deed> {
    let of_rank = move |rank| shifted_squares(rules, side, 0, 0).map(move |square| Deed::Place(square, rank));
    Rank::ALL.into_iter().flat_map(of_rank)
}

#[pymethods]
impl Layout {
    #[new]
    fn new(rules: &str, version: i64, has_placements: bool) -> PyResult<Self> {
        let rules: Rules = parse(rules)?;
        let has_history = match version {
            1 => false,
            2 => true,
            _ => return Err(PyValueError::new_err(format!("the layout is 1 or 2, not {version}"))),
        };
        let mut most_counts = sight::most_counts(&rules).to_vec();
        if has_history {
            most_counts.extend(history::most_counts(&rules));
        }

        let mut actions = Box::new([[[0; MOST_SQUARES]; MOST_SQUARES]; 2]);
        let (mut deeds, mut pass) = ([Vec::new(), Vec::new()], 0);
        for side in Side::ALL {
            let (actions, deeds) = (&mut actions[side as usize], &mut deeds[side as usize]);
            for (action, numbered) in (0..).zip(numbered_moves(&rules, side)) {
                deeds.push(Deed::Play(numbered));
                match numbered {
                    Move::Piece { from, to } => actions[on_largest_board(from)][on_largest_board(to)] = action,
                    _ => pass = action,
                }
            }
            if has_placements {
                deeds.extend(numbered_placements(&rules, side));
            }
        }
        let (columns, rows) = (rules.columns().into(), rules.rows().into());
        Ok(Self { columns, rows, has_history, most_counts, deeds, pass, actions })
    }

    #[getter]
    pub fn shape(&self) -> (usize, usize, usize) {
        (self.rows, self.columns, self.planes())
    }

    #[getter]
    pub fn action_count(&self) -> usize {
        self.deeds[0].len()
    }

    #[getter]
    pub fn counts_length(&self) -> usize {
        self.most_counts.len()
    }

    fn action_of(&self, side: &str, text: &str) -> PyResult<Action> {
        let (side, played) = (parse(side)?, parse(text)?);
        let action = self.action(side, played);
        match self.decode(side, action.into())? {
            Deed::Play(decoded) if decoded == played => Ok(action),
            _ => Err(PyValueError::new_err(format!("{played} is not along a row or column of this board"))),
        }
    }

    /// A move, or a placement such as `a1=F`.
    fn move_of(&self, side: &str, action: i64) -> PyResult<String> {
        Ok(match self.decode(parse(side)?, action)? {
            Deed::Play(played) => played.to_string(),
            Deed::Place(square, rank) => format!("{square}={}", rank.glyph()),
        })
    }

    fn observe<'py>(&self, py: Python<'py>, game: &Game, side: &str) -> PyResult<Observation<'py>> {
        let (game, side) = (game.game(), parse(side)?);
        // The moves of a view are none unless it is that side's turn and its ranks are known.
        let moves = game.view(Viewer::Player(side)).legal_moves();
        let legal: Vec<_> = moves.iter().map(|&legal| self.action(side, legal)).collect();
        observation::make(py, self, |rows| Watcher::new(self, game).write(self, game, side, &legal, rows))
    }
}

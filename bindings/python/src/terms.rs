//! What all the games of an environment have in common.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;
use stratego::{Agent, Computer, Game, Level, Limits, Move, Viewer};

use crate::layout::Layout;
use crate::starts::{Dice, Source};
use crate::words;

/// Who answers the caller's moves.
#[derive(Clone, Copy)]
pub enum Enemy {
    Random,
    Computer(Level, Limits),
}

impl Enemy {
    /// How it places its army where the caller does so by actions.
    pub fn setups(self) -> &'static Source {
        match self {
            Self::Random => &Source::Random,
            Self::Computer(..) => &Source::Auto,
        }
    }

    pub fn choose_move(self, game: &Game, dice: &mut Dice) -> Option<Move> {
        match self {
            Self::Random => game.legal_moves().choose(dice).copied(),
            Self::Computer(level, limits) => {
                let mut computer = Computer::seeded(dice.random());
                computer.set_level(level);
                computer.choose_move(&game.view(Viewer::Player(game.turn())), limits)
            }
        }
    }
}

fn read_enemy(given: &Bound<'_, PyAny>, nodes: u64) -> PyResult<Enemy> {
    if let Ok(level) = given.extract() {
        Ok(Enemy::Computer(words::level(level)?, Limits::nodes(nodes)))
    } else if given.eq("random")? {
        Ok(Enemy::Random)
    } else {
        Err(PyValueError::new_err(format!("the enemy is a level or \"random\", not {given:?}")))
    }
}

#[pyclass(frozen, module = "stratego._native")]
pub struct Terms {
    layout: Py<Layout>,
    /// With none, the caller moves for both sides.
    pub enemy: Option<Enemy>,
}

impl Terms {
    #[inline]
    pub fn layout(&self) -> &Layout {
        self.layout.get()
    }
}

#[pymethods]
impl Terms {
    #[new]
    fn new(layout: Py<Layout>, enemy: Option<&Bound<'_, PyAny>>, nodes: u64) -> PyResult<Self> {
        Ok(Self { layout, enemy: enemy.map(|enemy| read_enemy(enemy, nodes)).transpose()? })
    }
}

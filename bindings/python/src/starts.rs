//! Where an environment's games get their setups or their positions.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use stratego::{Agent, Computer, Game, Position, Refusal, Rules, Setup, Side, Square};

use crate::words::{self, parse};

pub type Dice = Xoshiro256PlusPlus;

/// A side's army, shuffled over its home rows.
pub fn random_setup(rules: &Rules, side: Side, dice: &mut Dice) -> Setup {
    let mut squares: Vec<Square> = rules.home_squares(side).collect();
    squares.shuffle(dice);
    Setup::new(side, squares.into_iter().zip(rules.army_of(side).pieces()))
}

/// Where one side's setups come from.
pub enum Source {
    Auto,
    Random,
    /// Its player places each piece.
    Actions,
    /// Never empty.
    List(Vec<Setup>),
}

impl Source {
    fn read(rules: &Rules, side: Side, texts: &[String]) -> PyResult<Self> {
        match texts {
            [] => Err(PyValueError::new_err(format!("the list of setups for {side} is empty"))),
            [word] if word.eq_ignore_ascii_case("auto") => Ok(Self::Auto),
            [word] if word.eq_ignore_ascii_case("random") => Ok(Self::Random),
            [word] if word.eq_ignore_ascii_case("actions") => Ok(Self::Actions),
            _ => {
                let read = |(index, text): (usize, &String)| {
                    let place = || format!("in the setup at index {index} for {side}");
                    match whole_setup(rules, side, text) {
                        Ok(setup) if !setup.is_hidden() => Ok(setup),
                        Ok(_) => Err(PyValueError::new_err(format!("the ranks are hidden {}", place()))),
                        Err(refusal) => Err(words::raise(format_args!("{refusal}, {}", place()))),
                    }
                };
                texts.iter().enumerate().map(read).collect::<PyResult<_>>().map(Self::List)
            }
        }
    }

    /// A whole setup, or an empty one for a player to fill.
    pub fn draw(&self, rules: &Rules, side: Side, dice: &mut Dice) -> Setup {
        match self {
            Self::Auto => Computer::seeded(dice.random()).choose_setup(rules, side),
            Self::Random => random_setup(rules, side, dice),
            Self::Actions => Setup::new(side, []),
            Self::List(setups) => setups[dice.random_range(..setups.len())].clone(),
        }
    }
}

fn whole_setup(rules: &Rules, side: Side, text: &str) -> Result<Setup, Refusal> {
    let setup = Setup::from_rows(rules, side, text)?;
    Game::new(*rules).set_up(setup.clone())?;
    Ok(setup)
}

/// Checks that a game can be played from the position at an index of a list.
fn playable(rules: Rules, index: usize, text: &str) -> PyResult<Position> {
    let place = format!("in the position at index {index}");
    let start = |position: Position| Ok((Game::from_position(rules, position.clone())?, position));
    let (game, position) = text.parse().and_then(start).map_err(|it| words::raise(format_args!("{it}, {place}")))?;
    if game.is_blind() {
        return Err(PyValueError::new_err(format!("some ranks are hidden {place}")));
    }
    match game.outcome() {
        Some(outcome) => Err(PyValueError::new_err(format!("the game is over ({outcome}) {place}"))),
        None => Ok(position),
    }
}

pub enum Origin {
    Setups([Source; 2]),
    /// Never empty.
    Positions(Vec<Position>),
}

/// Some rules, and what the games under them start from.
#[pyclass(frozen, module = "stratego._native")]
pub struct Starts {
    pub rules: Rules,
    pub origin: Origin,
}

#[pymethods]
impl Starts {
    /// Each side has a list of setups, or a list of just the word `auto`, `random` or `actions`.
    #[staticmethod]
    fn from_setups(rules: &str, red: Vec<String>, blue: Vec<String>) -> PyResult<Self> {
        let rules = parse(rules)?;
        let sources = [Source::read(&rules, Side::Red, &red)?, Source::read(&rules, Side::Blue, &blue)?];
        Ok(Self { rules, origin: Origin::Setups(sources) })
    }

    #[staticmethod]
    fn from_positions(rules: &str, texts: Vec<String>) -> PyResult<Self> {
        let rules = parse(rules)?;
        if texts.is_empty() {
            return Err(PyValueError::new_err("the list of positions is empty"));
        }
        let positions = texts.iter().enumerate().map(|(index, text)| playable(rules, index, text));
        Ok(Self { rules, origin: Origin::Positions(positions.collect::<PyResult<_>>()?) })
    }

    /// Whether a side places its army by actions.
    #[getter]
    pub fn has_placements(&self) -> bool {
        matches!(&self.origin, Origin::Setups([Source::Actions, _] | [_, Source::Actions]))
    }
}

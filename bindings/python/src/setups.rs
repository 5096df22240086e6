//! Where an environment's games get their setups.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use stratego::{Agent, Computer, Game, Refusal, Rules, Setup, Side, Square};

use crate::words::{self, parse, refused};

pub type Dice = Xoshiro256PlusPlus;

/// How many games in a row may be over before their first action, until the setups get the blame.
pub const MOST_STARTS: usize = 1000;

pub fn never_starts() -> PyErr {
    PyValueError::new_err(format!("with these setups, {MOST_STARTS} games in a row were over before the first action"))
}

enum Source {
    Auto,
    Random,
    /// Never empty.
    List(Vec<Setup>),
}

impl Source {
    fn read(rules: &Rules, side: Side, texts: &[String]) -> PyResult<Self> {
        match texts {
            [] => Err(PyValueError::new_err(format!("the list of setups for {side} is empty"))),
            [word] if word == "auto" => Ok(Self::Auto),
            [word] if word == "random" => Ok(Self::Random),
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

    fn draw(&self, rules: &Rules, side: Side, dice: &mut Dice) -> Setup {
        match self {
            Self::Auto => Computer::seeded(dice.random()).choose_setup(rules, side),
            Self::Random => {
                let mut squares: Vec<Square> = rules.home_squares(side).collect();
                squares.shuffle(dice);
                Setup::new(side, squares.into_iter().zip(rules.army_of(side).pieces()))
            }
            Self::List(setups) => setups[dice.random_range(..setups.len())].clone(),
        }
    }
}

fn whole_setup(rules: &Rules, side: Side, text: &str) -> Result<Setup, Refusal> {
    let setup = Setup::from_rows(rules, side, text)?;
    Game::new(*rules).set_up(setup.clone())?;
    Ok(setup)
}

/// Some rules, and a source of setups for each side.
#[pyclass(frozen, module = "stratego._native")]
pub struct Setups {
    pub rules: Rules,
    sources: [Source; 2],
}

impl Setups {
    /// Begins a game anew. It may be over at once, if a side is walled in.
    pub fn restart(&self, game: &mut Game, dice: &mut Dice) -> PyResult<()> {
        game.restart(self.rules);
        for (side, source) in Side::ALL.into_iter().zip(&self.sources) {
            game.set_up(source.draw(&self.rules, side, dice)).map_err(refused)?;
        }
        Ok(())
    }
}

#[pymethods]
impl Setups {
    /// Each side has a list of setups, or a list of just the word `auto` or `random`.
    #[new]
    fn new(rules: &str, red: Vec<String>, blue: Vec<String>) -> PyResult<Self> {
        let rules = parse(rules)?;
        let sources = [Source::read(&rules, Side::Red, &red)?, Source::read(&rules, Side::Blue, &blue)?];
        Ok(Self { rules, sources })
    }

    /// A game that is in play.
    fn start(&self, seed: u64) -> PyResult<crate::game::Game> {
        let (mut game, mut dice) = (Game::default(), Dice::seed_from_u64(seed));
        for _ in 0..MOST_STARTS {
            self.restart(&mut game, &mut dice)?;
            if game.outcome().is_none() {
                return Ok(game.into());
            }
        }
        Err(never_starts())
    }
}

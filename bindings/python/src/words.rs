//! The library's values and errors, to and from the words that the protocol has for them.

use std::fmt::Display;
use std::str::FromStr;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use stratego::{Event, Level, Outcome, Ply, Rank, Reason, Refusal, Rules, Viewer};

mod python {
    pyo3::import_exception!(stratego.errors, Refusal);
}

/// The Python exception for an error of the library.
pub fn refused(error: impl Into<Refusal>) -> PyErr {
    raise(error.into())
}

/// The Python exception for a text that begins with one of the protocol's error codes.
pub fn raise(refusal: impl Display) -> PyErr {
    python::Refusal::new_err(format!("error {refusal}"))
}

pub fn parse<T: FromStr<Err = Refusal>>(text: &str) -> PyResult<T> {
    text.parse().map_err(refused)
}

pub fn level(number: i64) -> PyResult<Level> {
    parse(&number.to_string())
}

pub fn outcome(result: &str, reason: &str) -> PyResult<Outcome> {
    let bad_reason = || PyValueError::new_err("a reason is one word of 1 to 64 letters, digits, -, _ and .");
    let reason = Reason::new(reason).ok_or_else(bad_reason)?;
    Ok(if result == "draw" { Outcome::draw(reason) } else { Outcome::win(parse(result)?, reason) })
}

/// The glyph of a rank, which may be given by its glyph or its name.
#[pyfunction]
pub fn glyph(rank: &str) -> PyResult<char> {
    parse(rank).map(Rank::glyph)
}

/// The name that a rank has under some rules.
#[pyfunction]
pub fn rank_name(rank: &str, rules: &str) -> PyResult<&'static str> {
    Ok(parse::<Rules>(rules)?.rank_name(parse(rank)?))
}

pub fn viewer(word: &str) -> PyResult<Viewer> {
    match (word, word.parse()) {
        ("all", _) => Ok(Viewer::All),
        ("public", _) => Ok(Viewer::Public),
        (_, Ok(side)) => Ok(Viewer::Player(side)),
        (_, Err(_)) => Err(PyValueError::new_err(format!("a view is red, blue, public or all, not {word:?}"))),
    }
}

/// The words of each event's line. A kind of event that this package does not know is left out.
pub fn events(rules: &Rules, ply: &Ply) -> Vec<Vec<&'static str>> {
    let name = |rank| rules.rank_name(rank);
    let words = |event| match event {
        Event::Attack { side, from, to, attacker, defender, result, .. } => {
            Some(vec!["attack", side.name(), from.name(), to.name(), name(attacker), name(defender), result.name()])
        }
        Event::Reveal { side, square, rank, .. } => Some(vec!["reveal", side.name(), square.name(), name(rank)]),
        Event::Remove { side, square, rank, .. } => Some(vec!["remove", side.name(), square.name(), name(rank)]),
        Event::Moved { side, from, to, .. } => Some(vec!["moved", side.name(), from.name(), to.name()]),
        Event::Passed { side, .. } => Some(vec!["passed", side.name()]),
        _ => None,
    };
    ply.events().filter_map(words).collect()
}

//! A list of setups, one a line, as matches and training read it.

use super::setup::setup_text;
use super::words;
use crate::game::{Rules, Setup, Side};
use crate::refusal::{Cause, Refusal};

/// The lines of a list that are neither blank nor a comment, with their numbers.
pub(crate) fn setup_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| words::first_word(line).is_some())
}

/// The whole army that one of the [`setup_lines`] gives a side.
pub(crate) fn read_setup(rules: &Rules, side: Side, line: &str) -> Result<Setup, Refusal> {
    let setup = words::to_end(setup_text, line)?.resolve(rules, side)?;
    if setup.is_hidden() {
        return Err(Cause::HiddenForPlayer.into());
    }
    Ok(setup)
}

//! Bots, whether they are processes that speak a protocol or agents in this one, and the [`Driver`] that plays them.

mod agent;
mod driver;
#[cfg(feature = "cli")]
mod entrant;
mod limits;
#[cfg(feature = "cli")]
mod native;
#[cfg(feature = "web")]
pub(crate) mod table;
#[cfg(feature = "cli")]
pub(crate) mod ucc;

use std::fmt::Display;
use std::time::Instant;

pub(crate) use agent::AgentFactory;
pub(crate) use driver::{Driver, Fault, Request};
#[cfg(feature = "cli")]
pub(crate) use entrant::Entrant;
pub(crate) use limits::TimeLimits;

use super::{Exit, Silence};
use crate::client::quoting::quoted_line;
use crate::game::{Move, Outcome, Ply, Position, Rules, Setup, Side, View};
use crate::protocol::GoLimits;

/// Why a bot gave no usable answer.
#[derive(Clone, Debug)]
enum BadAnswer {
    Silent(Silence),
    /// It said something wrong. The text quotes the line, and says what is wrong with it.
    Wrong(String),
}

impl BadAnswer {
    fn wrong(line: &str, cause: impl Display) -> Self {
        Self::Wrong(format!("it sent {}: {cause}", quoted_line(line)))
    }
}

impl From<Silence> for BadAnswer {
    fn from(silence: Silence) -> Self {
        Self::Silent(silence)
    }
}

/// One protocol's words for a game. No method is handed a rank that the bot may not know.
///
/// Dropping a bot ends its process.
trait Bot: Send {
    /// Begins a game.
    fn new_game(&mut self, rules: Rules, side: Side, seed: Option<u64>, deadline: Instant) -> Result<(), BadAnswer>;

    /// Asks for the bot's setup.
    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, BadAnswer>;

    /// Gives the bot its own setup, in place of asking for one.
    fn take_setup(&mut self, setup: &Setup, deadline: Instant) -> Result<(), BadAnswer>;

    /// Gives the bot the position from which a game with no setups starts.
    fn take_position(&mut self, position: &Position, deadline: Instant) -> Result<(), BadAnswer>;

    /// Shows the enemy's setup, whose ranks are hidden.
    fn meet(&mut self, enemy: &Setup, deadline: Instant) -> Result<(), BadAnswer>;

    /// Asks for a move, which is not yet checked. A bot that resigns gives none.
    fn choose_move(&mut self, view: &View<'_>, go: GoLimits, deadline: Instant) -> Result<Option<Choice>, BadAnswer>;

    /// Tells of a ply by either side.
    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), BadAnswer>;

    /// Whether it can play another game after this one.
    fn plays_again(&self) -> bool {
        true
    }

    /// Tells the bot to leave, after the plies of which it has not yet heard. It waits for no answer.
    fn dismiss(&mut self, untold: &[Ply], outcome: &Outcome);

    /// How a bot that has gone ended.
    fn exit(&mut self, deadline: Instant) -> Exit;
}

/// A move, and the line that gave it if there was one.
type Choice = (Move, Option<String>);

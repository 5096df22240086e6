//! A player in one game, whichever protocol it speaks.

mod native;
mod sparring;
mod ucc;

use std::time::Instant;

pub(super) use sparring::Sparring;

use super::entrant::Dialect;
use super::process::{Process, Silence};
use super::quoted_line;
use crate::game::{Move, Outcome, Ply, Reason, Rules, Setup, Side, View};

/// The reasons by which a game is forfeited.
pub(super) const FAULTS: [Reason; 4] = [Reason::DISCONNECT, Reason::TIMEOUT, Reason::ILLEGAL_MOVE, Reason::BAD_SETUP];

/// Why a bot gave no usable answer.
#[derive(Clone, Debug)]
pub(super) enum Failure {
    Silent(Silence),
    /// It said something wrong. The text quotes the line, and says what is wrong with it.
    Wrong(String),
}

impl Failure {
    pub(super) fn wrong(line: &str, cause: impl std::fmt::Display) -> Self {
        Self::Wrong(format!("it sent {}: {cause}", quoted_line(line)))
    }
}

impl From<Silence> for Failure {
    fn from(silence: Silence) -> Self {
        Self::Silent(silence)
    }
}

#[derive(Clone, Debug)]
pub(super) enum Decision {
    /// A move that is not yet checked, and the line that gave it.
    Play(Move, String),
    Resign,
}

/// The host's half of a conversation. No method is handed a rank that the bot may not know.
pub(super) trait Bot {
    /// Begins the game, and returns the bot's setup, which fits the rules.
    fn set_up(&mut self, seed: Option<u64>, deadline: Instant) -> Result<Setup, Failure>;

    /// Shows the enemy's setup, whose ranks are hidden.
    fn meet(&mut self, enemy: &Setup, deadline: Instant) -> Result<(), Failure>;

    /// Asks for a move. `go` is the line that gives the limits.
    fn choose(&mut self, view: &View<'_>, go: &str, deadline: Instant) -> Result<Decision, Failure>;

    /// Tells of a ply by either side, after which the game goes on.
    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), Failure>;

    /// Tells that the game is over, perhaps by a ply that the bot has not yet heard of.
    fn dismiss(&mut self, last: Option<&Ply>, outcome: &Outcome);

    /// What is known of how a bot that has gone ended.
    fn epitaph(&mut self, deadline: Instant) -> String;
}

pub(super) fn seat(dialect: Dialect, process: &mut Process, rules: Rules, side: Side) -> Box<dyn Bot + '_> {
    match dialect {
        Dialect::Native => Box::new(native::Native { process, rules, side }),
        Dialect::Ucc => Box::new(ucc::Ucc { process, rules, side, written: String::new() }),
    }
}

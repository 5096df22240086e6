//! A player as the referee sees it, whether it is a process that speaks a protocol or an agent in this one.

mod agent;
#[cfg(feature = "cli")]
mod native;
#[cfg(feature = "cli")]
mod ucc;

use std::fmt::Display;
use std::io;
use std::time::Instant;

pub(super) use agent::{AgentBot, AgentFactory};
#[cfg(feature = "cli")]
pub(super) use {native::NativeBot, ucc::UccBot};

use super::{Go, quoted_line};
use crate::game::{Move, Outcome, Ply, Rules, Setup, Side, View};

/// Why no answer came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Silence {
    #[error("its output ended")]
    Gone,
    #[error("it did not answer in time")]
    Late,
    /// The host itself was told to stop.
    #[error("interrupted")]
    Stopped,
    /// The host could not listen.
    #[error("cannot read its output: {0}")]
    #[cfg_attr(windows, allow(dead_code, reason = "a pipe there fails only by ending"))]
    Broken(io::ErrorKind),
}

/// Why a bot gave no usable answer.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Silent(#[from] Silence),
    /// It said something wrong. The text quotes the line, and says what is wrong with it.
    #[error("{0}")]
    Wrong(String),
}

impl Failure {
    pub(crate) fn wrong(line: &str, cause: impl Display) -> Self {
        Self::Wrong(format!("it sent {}: {cause}", quoted_line(line)))
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Decision {
    /// A move that is not yet checked, and the line that gave it if there was one.
    Play(Move, Option<String>),
    Resign,
}

/// The host's half of a conversation. No method is handed a rank that the bot may not know.
///
/// Dropping a bot ends its process.
pub(crate) trait Bot: Send {
    /// Begins a game.
    fn new_game(&mut self, rules: Rules, side: Side, seed: Option<u64>, deadline: Instant) -> Result<(), Failure>;

    /// Asks for the bot's setup, which then fits the rules.
    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, Failure>;

    /// Gives the bot its own setup, in place of asking for one.
    fn take_setup(&mut self, setup: &Setup, deadline: Instant) -> Result<(), Failure>;

    /// Shows the enemy's setup, whose ranks are hidden.
    fn meet(&mut self, enemy: &Setup, deadline: Instant) -> Result<(), Failure>;

    /// Asks for a move.
    fn choose_move(&mut self, view: &View<'_>, go: Go, deadline: Instant) -> Result<Decision, Failure>;

    /// Tells of a ply by either side.
    fn notice(&mut self, ply: &Ply, deadline: Instant) -> Result<(), Failure>;

    /// Ends a game, perhaps by a ply that the bot has not yet heard of, and readies the bot for another.
    ///
    /// Returns false if it can play no other.
    fn stay(&mut self, last: Option<&Ply>, deadline: Instant) -> bool {
        last.is_none_or(|ply| self.notice(ply, deadline).is_ok())
    }

    /// Ends a game, as [`stay`](Self::stay) does, and tells the bot to leave.
    fn dismiss(&mut self, last: Option<&Ply>, outcome: &Outcome);

    /// What is known of how a bot that has gone ended, in words.
    fn describe_exit(&mut self, deadline: Instant) -> String;
}

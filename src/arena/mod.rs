//! Matches between players, and their ratings.
//!
//! A [`Match`] plays [`Agent`](crate::Agent)s against each other in this process, and gives their [`Standings`].

// The rest of the module serves the program, whose players are other people's processes.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod agent_match;
pub(crate) mod bot;
mod clock;
mod error;
mod lineup;
mod monitor;
mod referee;
mod results;
mod runner;
mod schedule;
mod settings;
mod setups;
mod standings;
mod stats;

#[cfg(feature = "cli")]
mod bot_match;
#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
mod entrant;
#[cfg(feature = "cli")]
mod folder;
#[cfg(feature = "cli")]
pub(crate) mod process;
#[cfg(feature = "cli")]
mod ucc_player;

pub use agent_match::{Match, MatchError};
pub(crate) use clock::{Go, TimeLimits};
pub(crate) use error::Error;
pub(crate) use monitor::Monitor;
pub(crate) use schedule::Shard;
use settings::Settings;
pub use setups::Setups;
pub use standings::{Standing, Standings};
pub use stats::{Hypothesis, Sprt, SprtStatus};
#[cfg(feature = "cli")]
pub(crate) use {
    bot_match::BotMatch,
    check::BotCheck,
    entrant::Entrant,
    folder::merge,
    runner::{Notice, Plan},
    settings::{differences, parse_rules},
    ucc_player::UccPlayer,
};

use crate::notation::Quoted;

/// A line of someone else's, in quotes, and cut after a length that no setup or move reaches.
pub(crate) fn quoted_line(line: &str) -> String {
    const KEPT: usize = 120;
    match line.char_indices().nth(KEPT) {
        Some((end, _)) => format!("{}...", Quoted(&line[..end])),
        None => Quoted(line).to_string(),
    }
}

/// Text as it stands, or quoted if it holds something that a terminal would act on or not show.
pub(crate) fn printable(text: &str) -> String {
    let quoted = Quoted(text).to_string();
    let is_plain = !quoted.contains("\\u{") && !text.is_empty() && text.trim() == text;
    if is_plain { text.to_owned() } else { quoted }
}

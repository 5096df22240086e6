//! Matches between players, and their ratings.
//!
//! A [`Match`] plays [`Agent`](crate::Agent)s against each other in this process, and gives their [`Standings`].

mod agent_match;
mod error;
mod lineup;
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
mod folder;
#[cfg(feature = "cli")]
mod ucc_player;

pub use agent_match::{Match, MatchError};
pub(crate) use schedule::Shard;
use settings::Settings;
pub use setups::Setups;
pub use standings::{Standing, Standings};
pub use stats::{Hypothesis, Sprt, SprtStatus};
#[cfg(feature = "cli")]
pub(crate) use {
    bot_match::BotMatch,
    check::BotCheck,
    folder::{MANIFEST, differences, merge, parse_rules},
    runner::Plan,
    ucc_player::UccPlayer,
};
#[doc(hidden)]
pub use {error::Error, runner::Notice};

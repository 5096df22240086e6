//! Transcripts: sessions with their right replies, and the runner that holds an engine to them.
//!
//! `stratego test` runs the user's own [`suite`], and `stratego check` the built-in [`contract`]. The [`recorder`] writes
//! one from a live session, and the [`mock`] plays the engine's part in one.

mod captures;
mod contract;
mod difference;
mod engine;
mod fixtures;
mod format;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod junit;
mod lenient;
mod mock;
mod pattern;
mod performance;
mod recorder;
mod runner;
mod schedule;
mod secrets;
mod stage;
mod suite;

use std::time::Duration;

pub(crate) use contract::check_engine;
pub(crate) use engine::Engine;
pub(crate) use junit::junit;
pub(crate) use mock::stand_in;
pub(crate) use recorder::Recorder;
#[cfg(feature = "web")]
pub(crate) use stage::TAKES_CUES;
pub(crate) use suite::{EXTENSIONS, Suite};

/// How one transcript went.
#[derive(Debug)]
pub(crate) struct TestResult {
    /// Its path, fit to print.
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
    /// What its author should know, though it does not fail for that.
    pub(crate) warnings: Vec<String>,
    time: Duration,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Passed,
    /// Its file now has the engine's replies.
    Updated,
    /// Whole lines that say what was wrong.
    Failed(String),
}

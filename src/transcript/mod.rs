//! Transcripts: sessions with their right replies, and the runner that holds an engine to them.
//!
//! `stratego test` runs the user's own [`suite`], and `stratego check` the built-in [`contract`].

mod captures;
mod contract;
mod difference;
mod engine;
mod format;
#[cfg(feature = "fuzzing")]
pub(crate) mod fuzzing;
mod junit;
mod lenient;
mod performance;
mod runner;
mod schedule;
mod stage;
mod suite;

use std::time::Duration;

pub(crate) use contract::check_engine;
pub(crate) use engine::Engine;
pub(crate) use junit::junit;
#[cfg(feature = "web")]
pub(crate) use stage::TAKES_CUES;
pub(crate) use suite::{EXTENSIONS, Suite};

/// How one transcript went.
#[derive(Debug)]
pub(crate) struct TestResult {
    /// Its path, fit to print.
    pub(crate) name: String,
    pub(crate) verdict: Verdict,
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

//! Transcripts: sessions with their right replies, and the runner that holds an engine to them.
//!
//! `stratego test` runs the user's own [`suite`], and `stratego check` the built-in [`contract`].

mod captures;
mod contract;
mod difference;
mod engine;
mod format;
mod junit;
mod lenient;
mod party;
mod runner;
mod suite;

use std::time::Duration;

pub(crate) use contract::check_engine;
pub(crate) use engine::Engine;
pub(crate) use junit::junit;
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

/// The fuzz target: a transcript reads back as it is written, and any of its lines may be a pattern or a reply.
#[cfg(fuzzing)]
pub fn fuzz(text: &str) {
    // One CR belongs to a line's end, so a line that ends in two cannot be written back.
    let text = text.replace('\r', "");
    let Ok(transcript) = text.parse::<format::Transcript>() else { return };
    let written = transcript.to_string();
    assert!(written.parse::<format::Transcript>().is_ok_and(|again| again.to_string() == written));
    let mut captures = captures::Captures::default();
    for pair in transcript.exchanges.windows(2) {
        let _ = captures.fill(&pair[0].command);
        captures.respell(&pair[0].client, &pair[0].reply, &pair[1].reply);
    }
}

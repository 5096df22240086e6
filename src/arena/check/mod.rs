//! Whether someone else's program keeps to the protocol: all of it, or what a match needs.

mod case;
mod engine;
mod games;
mod reply;

use std::fmt;

use super::{Entrant, Stop};

/// The program to check, and how long to wait for it.
pub(crate) struct Checker<'a> {
    pub(crate) subject: &'a Entrant,
    pub(crate) stop: &'a Stop,
    /// The milliseconds for a reply that has no limit of its own.
    pub(crate) timeout: u32,
}

/// How one case went.
#[derive(Debug)]
pub(crate) struct Verdict {
    name: String,
    /// Lines that show what was wrong.
    pub(crate) failure: Option<String>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(failure) = &self.failure else { return writeln!(f, "ok    {}", self.name) };
        writeln!(f, "FAIL  {}", self.name)?;
        failure.lines().try_for_each(|line| writeln!(f, "      {line}"))
    }
}

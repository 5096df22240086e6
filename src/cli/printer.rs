//! Stdout for a tool that has a file to write, whether or not anyone still reads what it prints.

use std::fmt::Display;
use std::io::{self, Write};

/// It prints until that fails, and keeps the failure for when the work is done.
#[derive(Debug, Default)]
pub(super) struct Printer {
    failure: Option<io::Error>,
}

impl Printer {
    pub(super) fn print(&mut self, text: impl Display) {
        if self.failure.is_none() {
            self.failure = io::stdout().write_all(text.to_string().as_bytes()).err();
        }
    }

    pub(super) fn line(&mut self, text: impl Display) {
        self.print(format_args!("{text}\n"));
    }

    pub(super) const fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub(super) fn finish(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }
}

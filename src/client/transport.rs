//! What carries lines to an engine and back.

use std::process::ExitStatus;
use std::time::{Duration, Instant};
use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// The time that an engine has to leave by itself once its input has ended.
pub(super) const TIME_TO_LEAVE: Duration = Duration::from_millis(500);

/// Dropping it ends the engine.
pub(crate) trait Transport: Send {
    /// Sends bytes. An engine that has gone shows at the next read, after what it wrote first.
    fn feed(&mut self, bytes: &[u8]);

    /// Feeds one or more lines, and waits until the engine has had room for them.
    fn send(&mut self, lines: &str, deadline: Instant) -> Result<(), Silence>;

    /// Ends the input after all that has been fed.
    fn close_input(&mut self);

    /// The next line, without its line feed.
    fn line(&mut self, deadline: Instant) -> Result<String, Silence>;

    /// Gives the engine until the deadline to leave by itself, and then ends it.
    fn end(&mut self, deadline: Instant) -> Exit;
}

/// Why no answer came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Silence {
    /// The output has ended.
    Gone,
    Late,
    /// The host itself was told to stop.
    Stopped,
    /// The host could not listen.
    Broken(io::ErrorKind),
}

/// How an engine ended. It displays as words for people.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exit {
    is_success: bool,
    pub(super) description: String,
}

impl Exit {
    /// A process that had to be killed has no status of its own.
    pub(super) fn of_process(status: Option<ExitStatus>) -> Self {
        match status {
            Some(status) => Self { is_success: status.success(), description: status.to_string() },
            None => Self::failure("it was still running"),
        }
    }

    pub(super) fn success() -> Self {
        Self { is_success: true, description: "it has quit".to_owned() }
    }

    pub(super) fn failure(cause: impl ToString) -> Self {
        Self { is_success: false, description: cause.to_string() }
    }

    pub(super) fn unknown() -> Self {
        Self::failure("its exit status is not known")
    }

    /// Whether it left by itself and with no error, as it does after `quit`.
    pub const fn is_success(&self) -> bool {
        self.is_success
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.description)
    }
}

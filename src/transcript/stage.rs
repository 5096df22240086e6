//! The server at whose tables a transcript's clients meet.

use std::path::Path;
use std::time::{Duration, Instant};

use super::Engine;
use super::runner::Runner;
use crate::arena::Error;
use crate::client::Transport;
use crate::client::process::Process;
use crate::protocol::Cue;

/// The folder of the server's tables, inside the scratch folder.
const DATA_FOLDER: &str = ".tables";
/// A server that takes cues prints this after its address.
pub(crate) const TAKES_CUES: &str = " (rehearsal)";

pub(super) struct Stage {
    server: Process,
    /// With its token.
    pub(super) address: String,
    /// Another program's server may not. Its time then passes by itself.
    takes_cues: bool,
    timeout: Duration,
}

impl Stage {
    /// The server, or else why there is none.
    pub(super) fn start(runner: Runner<'_>, engine: &Engine, folder: &Path) -> Result<Result<Self, String>, Error> {
        let command = engine.command(&["web", "--port", "0", "--data", DATA_FOLDER], folder);
        let mut server = Process::start(&command, runner.monitor)?;
        let deadline = Instant::now() + runner.timeout;
        let Ok(line) = server.line(deadline) else {
            return Ok(Err(format!(
                "The server, `{} web`, printed no address ({}).",
                command.text,
                server.end(deadline)
            )));
        };
        let address = line.trim_end_matches(TAKES_CUES).to_owned();
        Ok(Ok(Self { server, takes_cues: address != line, address, timeout: runner.timeout }))
    }

    /// For when the clients' input has ended, which ends their `wait`s with no time passing.
    pub(super) const fn give_no_more_cues(&mut self) {
        self.takes_cues = false;
    }

    pub(super) fn cue(&mut self, cue: Cue) -> Result<(), &'static str> {
        if !self.takes_cues {
            return if matches!(cue, Cue::Advance(_)) {
                Err("This server's clock cannot be advanced.")
            } else {
                Ok(())
            };
        }
        self.server.feed(format!("{cue}\n").as_bytes());
        let answer = self.server.line(Instant::now() + self.timeout);
        answer.map(drop).map_err(|_| "The server did not come to rest in time (--timeout).")
    }
}

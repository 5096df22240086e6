//! What keeps a match from starting or going on.

use std::io;
use std::path::{Path, PathBuf};

use crate::client;
use crate::notation::Quoted;
use crate::refusal::Refusal;

/// A bot's fault is none of these: it only ends a game.
#[derive(Debug, thiserror::Error)]
#[doc(hidden)]
pub enum Error {
    #[error("{0}")]
    Settings(&'static str),
    #[error(transparent)]
    Start(#[from] client::Error),
    #[error("cannot run a process or a thread: {0}")]
    System(io::Error),
    #[error(
        "a bot failed in game {game} while the system was short of processes or threads ({cause}), so the game \
         does not count; lower --concurrency, or raise the limit (ulimit -u)"
    )]
    Starved { game: u64, cause: io::Error },
    #[error("the host stood still in each of {attempts} attempts at game {game}")]
    KeepsPausing { game: u64, attempts: u32 },
    #[error("{} cannot be given a setup, as --setups needs: {cause}", Quoted(player))]
    TakesNoSetup { player: String, cause: String },
    #[error("cannot use {}: {cause}", shown(path))]
    File { path: PathBuf, cause: String },
    #[error("{} holds a match with different settings: {differences}", shown(folder))]
    OtherMatch { folder: PathBuf, differences: String },
    #[error("{}", .0.message)]
    Refused(#[from] Refusal),
    #[error("interrupted")]
    Stopped,
}

fn shown(path: &Path) -> String {
    Quoted(&path.to_string_lossy()).to_string()
}

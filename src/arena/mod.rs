//! Other people's programs: matches between them, their ratings, and checks of their replies.

mod bot;
mod check;
mod clock;
mod entrant;
mod folder;
mod process;
mod rating;
mod referee;
mod runner;
mod settings;
mod sprt;
mod standings;
mod ucc_player;

use std::io;
use std::path::{Path, PathBuf};

pub(crate) use check::{Checker, Verdict};
pub(crate) use clock::TimeControl;
pub(crate) use entrant::Entrant;
pub(crate) use folder::merge;
pub(crate) use process::Stop;
pub(crate) use process::keeper;
pub(crate) use runner::{Match, Plan};
use settings::Settings;
pub(crate) use settings::{Shard, parse_rules};
pub(crate) use sprt::Sprt;
pub(crate) use standings::Standings;
pub(crate) use ucc_player::UccPlayer;

use crate::notation::Quoted;
use crate::refusal::Refusal;

/// What keeps a match from starting or going on. A bot's fault is none of these: it only ends a game.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("cannot start {}: {cause}", Quoted(command))]
    Start { command: String, cause: String },
    #[error("cannot run a process: {0}")]
    System(io::Error),
    #[error("{} cannot play with {keys}; a UCC bot needs these keys as they are in ucc2012", Quoted(command))]
    NotUcc { command: String, keys: String },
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

/// A line of someone else's, in quotes, and cut after a length that no setup or move reaches.
fn quoted_line(line: &str) -> String {
    const KEPT: usize = 120;
    match line.char_indices().nth(KEPT) {
        Some((end, _)) => format!("{}...", Quoted(&line[..end])),
        None => Quoted(line).to_string(),
    }
}

/// Text as it stands, or quoted if it holds something that a terminal would act on or not show.
fn printable(text: &str) -> String {
    let quoted = Quoted(text).to_string();
    if quoted.contains("\\u{") || text.is_empty() || text.trim() != text { quoted } else { text.to_owned() }
}

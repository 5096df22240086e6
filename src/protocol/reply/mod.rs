//! Replies: one set of types, from which come the text, the JSON and its schema, and into which both read back.
//!
//! Fields are named as in the table of JSON replies in `protocol.md`, except that `move` is `played`.

#![expect(missing_docs, reason = "each type is described, and protocol.md explains its fields under the same names")]

mod events;
mod lines;
mod parts;
mod picture;
mod quiet_move;
pub(crate) mod read;
#[cfg(test)]
mod schema;
mod settings;
mod text;

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;

pub use events::{Events, News, NumberedPly};
use lines::{ErrorLine, OkLine};
pub use lines::{Info, Reply};
pub use parts::{
    Battle, BestMove, ClockSettings, Comment, PieceAt, PieceBeliefs, PieceOdds, RankName, RankShare, TableSeat, Tag,
};
use quiet_move::QuietMove;
pub use read::Unreadable;
pub use settings::{ArmyEntry, CommandHelp, Corners, Homes, OptionKind, OptionSpec, RuleKeys};

use crate::game::{Game, Ply};
use crate::player::{Candidate, Progress};
use crate::refusal::Refusal;

/// What a command gets: its reply, or its refusal.
pub type Answer = Result<Reply, Refusal>;

/// The form of replies, as the option `Format` chooses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Data lines and then `ok`, or one line that begins with `error`.
    Text,
    /// One object on one line.
    Json,
}

impl Format {
    /// An answer as the engine writes it, with its last line feed. [`Reply::read`] reads it back.
    pub fn render(self, answer: &Answer) -> String {
        in_memory(|out| self.write(answer, out))
    }

    pub(super) fn write(self, answer: &Answer, out: &mut impl Write) -> io::Result<()> {
        match (answer, self) {
            (Ok(reply), Self::Text) => text::reply(out, reply),
            (Ok(reply), Self::Json) => json_line(out, &OkLine { ok: true, reply }),
            (Err(refusal), Self::Text) => writeln!(out, "error {refusal}"),
            (Err(refusal), Self::Json) => json_line(out, &ErrorLine::from(refusal)),
        }
    }
}

/// Its lines in text, up to and with `ok` and its line feed.
impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&in_memory(|out| text::reply(out, self)))
    }
}

/// The reply to a move that was just played. Scripts pour these through, so most of them skip the [`Reply`].
#[inline(always)]
pub(super) fn write_move(format: Format, game: &Game, ply: Ply, out: &mut impl Write) -> io::Result<()> {
    match format {
        Format::Text => text::moved(out, &Events::new(game.rules(), ply), &game.status()),
        Format::Json => match QuietMove::new(ply, &game.status()) {
            Some(quiet) => quiet.write_json(out),
            None => format.write(&Ok(Reply::moved(game.rules(), ply, &game.status())), out),
        },
    }
}

/// The `info` lines of one report, with their line breaks. Only an analysis has candidates.
pub(super) fn info(format: Format, progress: &Progress, candidates: &[Candidate]) -> Vec<u8> {
    let info = Info::new(progress, candidates);
    let lines = in_memory(|out| match format {
        Format::Text => text::info(out, &info),
        Format::Json => json_line(out, &info),
    });
    lines.into_bytes()
}

pub(super) fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut text = Vec::new();
    let written = write(&mut text);
    debug_assert!(written.is_ok(), "writing to memory cannot fail");
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

fn json_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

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
mod review;
#[cfg(test)]
mod schema;
mod settings;
mod tables;
mod text;

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;

pub use events::{Events, News, NumberedPly};
use lines::{ErrorLine, OkLine};
pub use lines::{Info, Reply, ReviewInfo, SearchInfo};
pub use parts::{Battle, BestMove, ClockSettings, Comment, PieceAt, PieceBeliefs, PieceOdds, RankName, RankShare, Tag};
use quiet_move::QuietMove;
pub use read::Unreadable;
pub use settings::{ArmyEntry, CommandHelp, Corners, Homes, OptionKind, OptionSpec, RuleKeys};
pub use tables::{Claim, Invitations, ListedTable, Player, StandingOffer};

use super::id::Id;
use crate::game::{Game, Ply};
use crate::refusal::Refusal;
pub use crate::table::TableSeat;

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
        self.render_for(None, answer)
    }

    /// The same, for a command that may have an id.
    pub fn render_for(self, id: Option<Id>, answer: &Answer) -> String {
        in_memory(|out| self.write(id, answer, out))
    }

    #[inline]
    pub(super) fn write(self, id: Option<Id>, answer: &Answer, out: &mut impl Write) -> io::Result<()> {
        match (self, id, answer) {
            (Self::Text, None, _) => text::answer(out, answer),
            (Self::Text, Some(id), _) => text::answer(&mut Labelled::new(id, out), answer),
            (Self::Json, _, Ok(reply)) => json_line(out, id, &OkLine { ok: true, reply }),
            (Self::Json, _, Err(refusal)) => json_line(out, id, &ErrorLine::from(refusal)),
        }
    }

    pub(super) fn render_info(self, id: Option<Id>, info: &Info) -> String {
        in_memory(|out| self.write_info(id, info, out))
    }

    pub(super) fn write_info(self, id: Option<Id>, info: &Info, out: &mut impl Write) -> io::Result<()> {
        match (self, id) {
            (Self::Text, None) => text::info(out, info),
            (Self::Text, Some(id)) => text::info(&mut Labelled::new(id, out), info),
            (Self::Json, _) => json_line(out, id, info),
        }
    }
}

/// Puts `@ID ` before each line that is written through it.
struct Labelled<'a> {
    id: Id,
    out: &'a mut dyn Write,
    is_in_line: bool,
}

impl<'a> Labelled<'a> {
    const fn new(id: Id, out: &'a mut dyn Write) -> Self {
        Self { id, out, is_in_line: false }
    }
}

impl Write for Labelled<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if !self.is_in_line {
                write!(self.out, "@{} ", self.id)?;
            }
            self.out.write_all(piece)?;
            self.is_in_line = !piece.ends_with(b"\n");
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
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
            None => format.write(None, &Ok(Reply::moved(game.rules(), ply, &game.status())), out),
        },
    }
}

pub(super) fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut text = Vec::new();
    let written = write(&mut text);
    debug_assert!(written.is_ok(), "writing to memory cannot fail");
    String::from_utf8(text).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

fn json_line(out: &mut impl Write, id: Option<Id>, line: &impl Serialize) -> io::Result<()> {
    #[derive(Serialize)]
    struct WithId<T> {
        #[serde(flatten)]
        line: T,
        id: Id,
    }

    match id {
        Some(id) => serde_json::to_writer(&mut *out, &WithId { line, id })?,
        None => serde_json::to_writer(&mut *out, line)?,
    }
    out.write_all(b"\n")
}

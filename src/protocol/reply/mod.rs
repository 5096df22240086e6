//! Replies: one set of types, from which come the text, the JSON and its schema.

mod lines;
mod parts;
mod picture;
mod quiet_move;
#[cfg(test)]
mod schema;
mod settings;
mod text;

use std::io::{self, Write};

use serde::Serialize;

pub(super) use lines::Reply;
use lines::{ErrorLine, InfoLine, OkLine};
pub(super) use parts::BestMove;
use quiet_move::QuietMove;
pub(super) use settings::{OptionKind, OptionSpec};
#[cfg(feature = "cli")]
pub(crate) use {parts::Plies, settings::RuleKeys};

use crate::game::{Game, Ply, Side, Status};
use crate::player::{Candidate, Progress};
use crate::refusal::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Text,
    Json,
}

/// A command's reply, or its refusal, before it is written in either format.
#[derive(Debug)]
pub struct Answer(Result<Reply, Refusal>);

impl From<Reply> for Answer {
    fn from(reply: Reply) -> Self {
        Self(Ok(reply))
    }
}

impl From<Result<Reply, Refusal>> for Answer {
    fn from(result: Result<Reply, Refusal>) -> Self {
        result.map_or_else(Self::refused, Self::from)
    }
}

impl Answer {
    /// A bare `ok`.
    pub fn done() -> Self {
        Reply::Done {}.into()
    }

    /// An `error`.
    pub fn refused(refusal: Refusal) -> Self {
        log::info!("refused a command: {}", refusal.code());
        Self(Err(refusal))
    }

    /// The `error`, if it is one.
    pub fn into_refusal(self) -> Option<Refusal> {
        self.0.err()
    }

    pub(super) fn write(&self, format: Format, out: &mut impl Write) -> io::Result<()> {
        match (&self.0, format) {
            (Ok(reply), Format::Text) => text::reply(out, reply),
            (Ok(reply), Format::Json) => json_line(out, &OkLine { ok: true, reply }),
            (Err(refusal), Format::Text) => writeln!(out, "error {refusal}"),
            (Err(refusal), Format::Json) => json_line(out, &ErrorLine::from(refusal)),
        }
    }
}

/// The answers that only a server can give.
impl Answer {
    /// The reply to `table leave`.
    pub fn changed(status: &Status) -> Self {
        Reply::Changed { status: status.into() }.into()
    }

    /// The reply to `table open`.
    pub fn opened(seat: Side, key: String, invite: String, watch: String, status: &Status) -> Self {
        Reply::Open { invite, key, seat, status: status.into(), watch }.into()
    }

    /// The reply to `table join`. A spectator has no side and no key.
    pub fn joined(seat: Option<Side>, key: Option<String>, status: &Status) -> Self {
        Reply::Join { key, seat: seat.into(), status: status.into() }.into()
    }

    /// The reply to `table invite`.
    pub fn invited(invite: String) -> Self {
        Reply::Invite { invite }.into()
    }
}

/// The reply to a move that was just played. Scripts pour these through, so most of them skip the [`Reply`].
#[inline(always)]
pub(super) fn write_move(format: Format, game: &Game, ply: Ply, out: &mut impl Write) -> io::Result<()> {
    match format {
        Format::Text => text::moved(out, game.rules(), &ply, &game.status()),
        Format::Json => match QuietMove::new(ply, &game.status()) {
            Some(quiet) => quiet.write_json(out),
            None => Answer::from(Reply::moved(game.rules(), ply, &game.status())).write(format, out),
        },
    }
}

/// The `info` lines of one report, with their line breaks. Only an analysis has candidates.
pub(super) fn info(format: Format, progress: &Progress, candidates: &[Candidate]) -> Vec<u8> {
    let (mut line, info) = (Vec::new(), InfoLine::new(progress, candidates));
    let written = match format {
        Format::Text => text::info(&mut line, &info),
        Format::Json => json_line(&mut line, &info),
    };
    debug_assert!(written.is_ok(), "writing to memory cannot fail");
    line
}

fn json_line(out: &mut impl Write, line: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, line)?;
    out.write_all(b"\n")
}

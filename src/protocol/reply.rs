//! The values from which both the text and the JSON replies are rendered.

use super::grammar::Spec;
use super::options::{Kind, Name};
use crate::game::{Army, BySide, Move, Ply, Position, Rank, Setup, Status};

pub(super) const ENGINE_NAME: &str = "stratego";
pub(super) const ENGINE_VERSION: &str = env!("CARGO_PKG_VERSION");
pub(super) const PROTOCOL_VERSION: u32 = 1;

/// A command's successful reply. It is rendered under the session's rules, which name the ranks.
#[derive(Debug)]
pub(super) enum Reply {
    Done,
    Hello(Vec<(Name, Kind)>),
    Ready,
    Help(&'static [Spec]),
    Rules,
    /// The game changed, and there is nothing else to tell.
    Changed(Status),
    /// The setup is missing where a seat may not see it.
    SetUp(Option<Setup>, Status),
    Moved(Ply, Status),
    /// The computer's move, made by `play`.
    Played(Ply, Status),
    /// `None` resigns.
    BestMove(Option<Move>),
    Status {
        plies: usize,
        status: Status,
    },
    Legal(Vec<Move>),
    History(Vec<Move>),
    Events {
        after: usize,
        plies: Vec<Ply>,
    },
    Board(Position),
    Position(Position),
    Picture(Vec<String>),
    Captured(BySide<Army>),
    Odds(Vec<(Rank, f64)>),
    Nodes(u64),
    Record(String),
}

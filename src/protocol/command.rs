//! A command that has been read, but not yet checked against the game or the seat.

use std::borrow::Cow;

use crate::game::{Side, Square, Viewer};
use crate::notation::Action;
use crate::notation::setup::SetupText;
use crate::player::Clock;

#[derive(Clone, Debug)]
pub(super) enum Command<'a> {
    /// One of the lines that a record is made of.
    Act(Action<'a>),
    /// Fills up the pieces that are given.
    AutoSetup(Side, SetupText<'a>),
    Undo(usize),
    Hello,
    IsReady,
    Help(Option<&'a str>),
    SetOption {
        name: &'a str,
        value: Cow<'a, str>,
    },
    Seat(Side),
    Rules,
    Status,
    Legal(Option<Square>),
    Board(Option<Viewer>),
    Show(Option<Viewer>),
    Position(Option<Viewer>),
    Captured,
    History,
    Events(usize),
    Odds(Square),
    Record(Option<Viewer>),
    Save(Cow<'a, str>),
    Load(Cow<'a, str>),
    Import(Vec<u8>),
    Search(Search),
    Stop,
    Quit,
}

/// A command that takes time, and so watches for `stop`. It borrows nothing from its line.
#[derive(Clone, Copy, Debug)]
pub(super) enum Search {
    Go(GoLimits),
    GoInfinite,
    Play(GoLimits),
    Perft(usize),
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct GoLimits {
    pub(super) movetime: Option<u64>,
    pub(super) nodes: Option<u64>,
    /// Red's clock and blue's.
    pub(super) clocks: Option<(Clock, Clock)>,
}

//! What `stratego test` tells an engine or a server that it has started, beside a transcript's commands.

use std::fmt;
use std::time::Duration;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{u32, u64};
use nom::combinator::{all_consuming, rest};
use nom::sequence::preceded;

use super::id::Id;

/// A line that only a rehearsal heeds. It displays as that line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    /// So much time passes.
    Advance(Duration),
    /// For an engine: time passes until the `wait` with this id ends.
    Await(Id),
    /// For a server: the same for the `wait` with this number.
    AwaitNumber(u64),
    /// For a server: answer once so many `wait`s have begun, and nothing more happens by itself.
    Settle(u64),
}

impl Cue {
    /// The cue that a line is, if it is one.
    pub fn read(line: &str) -> Option<Self> {
        let cue = alt((
            preceded(tag("!advance "), u32::<_, ()>).map(|time| Self::Advance(Duration::from_millis(time.into()))),
            preceded(tag("!await "), u64).map(Self::AwaitNumber),
            preceded(tag("!await "), rest).map_opt(Id::of_word).map(Self::Await),
            preceded(tag("!settle "), u64).map(Self::Settle),
        ));
        all_consuming(cue).parse(line).ok().map(|(_, cue)| cue)
    }
}

impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Advance(time) => write!(f, "!advance {}", time.as_millis()),
            Self::Await(id) => write!(f, "!await @{id}"),
            Self::AwaitNumber(number) => write!(f, "!await {number}"),
            Self::Settle(waits) => write!(f, "!settle {waits}"),
        }
    }
}

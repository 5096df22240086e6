//! The changes to a table, in the form in which a server stores them. Replaying them rebuilds the table.
//!
//! Stored data must keep opening, so a variant or a field here may be added, but never renamed or removed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{GuestId, Offer};
use crate::game::{Move, Position, Rules, Setup, Side};
use crate::player::Level;
use crate::record::TimeControl;

/// One change, and when it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalEntry {
    /// Milliseconds on the server's timeline.
    at: u64,
    /// The connection that made the change, which need not be told of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) by: Option<GuestId>,
    pub(super) change: TableChange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TableChange {
    Open {
        rules: Rules,
        opener: Side,
    },
    SeatPerson,
    SeatComputer(Level),
    FreeSeat,
    Clock(TimeControl),
    Army(Setup),
    /// A setup as a database of version 1 has it.
    #[serde(rename = "setup")]
    ArmyInRows {
        side: Side,
        rows: String,
    },
    Position(Position),
    Move(Move),
    Resign(Side),
    Timeout(Side),
    Offer {
        side: Side,
        kind: Offer,
    },
    Accept(Side),
    Decline(Side),
}

impl JournalEntry {
    pub(super) fn new(change: TableChange, by: Option<GuestId>, now: Duration) -> Self {
        Self { at: now.as_millis().try_into().unwrap_or(u64::MAX), by, change }
    }

    pub(super) const fn time(&self) -> Duration {
        Duration::from_millis(self.at)
    }
}

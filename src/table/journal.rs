//! The changes to a table, in the form in which a server stores them. Replaying them rebuilds the table.
//!
//! Stored data must keep opening, so a variant or a field here may be added, but never renamed or removed.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{GuestId, Offer, Place, Table};
use crate::game::{Move, Outcome, Position, Rules, Setup, Side};
use crate::notation::Action;
use crate::player::Level;
use crate::record::TimeControl;
use crate::refusal::Refusal;

/// One change, and when it was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct JournalEntry {
    /// Milliseconds on the server's timeline.
    at: u64,
    /// So many of those since the entry before are not on the mover's clock.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub(super) excused: u64,
    /// The connection that made the change, which need not be told of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) by: Option<GuestId>,
    pub(super) change: TableChange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum TableChange {
    /// An opener with no side is an arbiter.
    Open {
        rules: Rules,
        opener: Option<Side>,
    },
    Seat(Side),
    SeatComputer(Level),
    Free(Side),
    Clock(TimeControl),
    HoldClock(Side),
    ReleaseClock(Side),
    Patience(Duration),
    Army(Setup),
    Position(Position),
    Move(Move),
    Resign(Side),
    Timeout(Side),
    /// The line that declares a result.
    End(Action),
    Propose(Side, Offer),
    /// This side accepts the other's offer.
    Agree(Side, Offer),
    Refuse(Side, Offer),
    Name(Side, String),
    Say(Place, String),
    Tag {
        name: String,
        text: String,
    },
    Date(String),
    #[serde(untagged)]
    Version1(ChangeOfVersion1),
}

/// What only a database of version 1 has. There a side had one offer at a time, and only one seat was invited to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum ChangeOfVersion1 {
    SeatPerson,
    FreeSeat,
    Setup { side: Side, rows: String },
    Offer { side: Side, kind: Offer },
    Accept(Side),
    Decline(Side),
}

impl TableChange {
    pub(super) const fn end(outcome: Outcome) -> Self {
        Self::End(Action::Declare(outcome))
    }
}

impl JournalEntry {
    pub(super) fn new(change: TableChange, by: Option<GuestId>, now: Duration) -> Self {
        Self { at: now.as_millis().try_into().unwrap_or(u64::MAX), excused: 0, by, change }
    }

    pub(super) const fn time(&self) -> Duration {
        Duration::from_millis(self.at)
    }
}

const fn is_zero(number: &u64) -> bool {
    *number == 0
}

impl Table {
    pub(super) fn apply_of_version_1(
        &mut self,
        change: &ChangeOfVersion1,
        by: Option<GuestId>,
        now: Duration,
    ) -> Result<(), Refusal> {
        let change = match *change {
            ChangeOfVersion1::SeatPerson => TableChange::Seat(self.first.other()),
            ChangeOfVersion1::FreeSeat => TableChange::Free(self.first.other()),
            ChangeOfVersion1::Setup { side, ref rows } => {
                TableChange::Army(Setup::from_rows(self.game().rules(), side, rows)?)
            }
            ChangeOfVersion1::Accept(side) => TableChange::Agree(side, self.offer_to(side, None)?),
            ChangeOfVersion1::Decline(side) => TableChange::Refuse(side, self.offer_to(side, None)?),
            ChangeOfVersion1::Offer { side, kind } => {
                self.let_offers_lapse(|offer| offer.side == side);
                self.add_offer(side, kind, by, true);
                return Ok(());
            }
        };
        self.apply(&change, by, now)
    }
}

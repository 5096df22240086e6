//! The parts of the replies to `table`. Fields are in alphabetical order, which is their order in JSON.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::lines::{Reply, milliseconds};
use crate::game::{Side, Status};
use crate::table::{Offer, Place, Table};

/// One of the two seats at a table. It is ready once it has its setup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "player", deny_unknown_fields)]
#[non_exhaustive]
pub struct Player {
    pub free: bool,
    pub name: Option<String>,
    pub present: bool,
    pub ready: bool,
}

/// An offer that this side has made, and that has had no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "standingOffer", deny_unknown_fields)]
#[non_exhaustive]
pub struct StandingOffer {
    pub kind: Offer,
    pub side: Side,
}

/// This side may claim the game after so many more milliseconds, unless the other acts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "claim", deny_unknown_fields)]
#[non_exhaustive]
pub struct Claim {
    pub after: u64,
    pub side: Side,
}

/// The links to the two seats of an arbiter's table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "invitations", deny_unknown_fields)]
pub struct Invitations {
    pub blue: String,
    pub red: String,
}

/// A table by its number, with its players' names, which may be empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "listedTable", deny_unknown_fields)]
#[non_exhaustive]
pub struct ListedTable {
    pub blue: String,
    pub number: u64,
    pub red: String,
    pub status: Status,
}

impl ListedTable {
    #[doc(hidden)]
    pub fn new(number: u64, table: &Table) -> Self {
        let [red, blue] = Side::ALL.map(|side| table.name(side).unwrap_or_default().to_owned());
        Self { blue, number, red, status: table.status() }
    }
}

impl Reply {
    pub(crate) fn table(table: &Table, place: Place, now: Duration) -> Self {
        let status = table.status();
        let [red, blue] = Side::ALL.map(|side| Player {
            free: table.is_free(side),
            name: table.name(side).map(str::to_owned),
            present: table.is_present(side),
            ready: !table.is_free(side) && !matches!(status, Status::Waiting(sides) if sides.contains(&side)),
        });
        // It rounds up, so that a claim which is sent after that long is never too early.
        let in_whole_ms = |time: Duration| milliseconds(time + Duration::from_nanos(999_999));
        let claim = |side| Some(Claim { after: in_whole_ms(table.time_until_claim(side, now)?), side });
        Self::Table {
            blue,
            claims: Side::ALL.into_iter().filter_map(claim).collect(),
            game: table.games(),
            offers: table.offers().map(|(side, kind)| StandingOffer { kind, side }).collect(),
            patience: milliseconds(table.patience()),
            red,
            seat: table.seat_of(place),
            spectators: table.spectators(),
            status,
        }
    }
}

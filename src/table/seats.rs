//! Who sits at a table, and under what name.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::journal::TableChange;
use super::{Guest, Table};
use crate::game::Side;
use crate::player::Level;
use crate::record::Tags;
use crate::refusal::{Cause, Refusal};

/// What a connection is at a table. Unlike a side, it stays the same in a rematch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Place {
    /// The opener's seat, unless an arbiter has opened the table.
    #[serde(rename = "opener")]
    First,
    #[serde(rename = "invited")]
    Second,
    Spectator,
    Arbiter,
}

impl Place {
    pub(super) const COUNT: usize = 4;

    /// What it is in a game where the first seat plays this side.
    pub(super) const fn seat(self, first: Side) -> TableSeat {
        match self {
            Self::First => TableSeat::Player(first),
            Self::Second => TableSeat::Player(first.other()),
            Self::Spectator => TableSeat::Spectator,
            Self::Arbiter => TableSeat::Arbiter,
        }
    }
}

/// What a client is in the present game at a table. It displays as `red`, `blue`, `public` or `arbiter`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, schemars::JsonSchema)]
#[schemars(rename = "seat", with = "String", extend("enum" = ["red", "blue", "public", "arbiter"]))]
#[non_exhaustive]
pub enum TableSeat {
    Player(Side),
    Spectator,
    Arbiter,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Occupant {
    #[default]
    Nobody,
    Person,
    Computer(Level),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Seat {
    pub(super) occupant: Occupant,
    /// Play has begun with this occupant, in this game or an earlier one, so the seat is taken for good.
    pub(super) is_final: bool,
    pub(super) own_name: Option<Arc<str>>,
    /// The arbiter's tag, which is the name on the record whatever the player calls itself.
    pub(super) given_name: Option<Arc<str>>,
}

impl Table {
    pub const fn seat_of(&self, place: Place) -> TableSeat {
        place.seat(self.first)
    }

    pub fn place_of(&self, side: Side) -> Place {
        if side == self.first { Place::First } else { Place::Second }
    }

    /// The place of whoever opened the table.
    pub const fn opener(&self) -> Place {
        self.opener
    }

    pub fn name(&self, side: Side) -> Option<&str> {
        self.seats[side].own_name.as_deref().or(self.seats[side].given_name.as_deref())
    }

    pub fn has_computer(&self) -> bool {
        self.computer().is_some()
    }

    pub(crate) fn is_free(&self, side: Side) -> bool {
        self.seats[side].occupant == Occupant::Nobody
    }

    pub(crate) fn is_taken_for_good(&self, side: Side) -> bool {
        self.seats[side].is_final
    }

    pub(crate) fn is_present(&self, side: Side) -> bool {
        match self.seats[side].occupant {
            Occupant::Nobody => false,
            Occupant::Person => self.connections[self.place_of(side) as usize] > 0,
            Occupant::Computer(_) => true,
        }
    }

    pub(crate) const fn spectators(&self) -> usize {
        self.connections[Place::Spectator as usize]
    }

    /// Gives a free seat to the person who came with its invitation.
    pub fn seat_invited(&mut self, place: Place, now: Duration) -> Result<(), Refusal> {
        match self.seat_of(place) {
            TableSeat::Player(side) if self.is_free(side) => self.commit(TableChange::Seat(side), None, now),
            _ => Err(Cause::InvitationTaken.into()),
        }
    }

    /// Gives the free seat to the computer, which sets up at once.
    pub(crate) fn seat_computer(&mut self, guest: &mut Guest, level: Level, now: Duration) -> Result<(), Refusal> {
        self.game().check_not_over()?;
        self.request(guest, TableChange::SeatComputer(level), now)
    }

    /// The seat that an invitation is for. A player who has opened the table need not name the other.
    pub(crate) fn seat_to_free(&self, named: Option<Side>) -> Result<Side, Refusal> {
        let only = (self.opener == Place::First).then_some(self.first.other());
        named.or(only).ok_or_else(|| Refusal::from(Cause::WhichSeat))
    }

    /// Frees a seat for a new invitation.
    pub(crate) fn free_seat(&mut self, guest: &mut Guest, side: Side, now: Duration) -> Result<(), Refusal> {
        self.check_requests(guest.place())?;
        self.commit(TableChange::Free(side), Some(guest.id), now)?;
        self.hold_clocks_of_absent(now);
        Ok(())
    }

    pub(super) fn take_seat(&mut self, side: Side, occupant: Occupant, now: Duration) {
        self.seats[side].occupant = occupant;
        self.round.owed_since = now;
    }

    /// Forgets all that the seat's occupant has given, unless the game is over.
    pub(super) fn clear_seat(&mut self, side: Side, now: Duration) -> Result<(), Refusal> {
        self.live.withdraw_setup(side, now)?;
        self.seats[side] = Seat { given_name: self.seats[side].given_name.take(), ..Seat::default() };
        self.round.requests[self.place_of(side) as usize] = 0;
        self.let_offers_lapse(|offer| offer.side == side);
        self.label_record();
        self.turns += 1;
        Ok(())
    }

    pub(super) fn set_tag(&mut self, name: &str, text: &str) -> Result<(), Refusal> {
        self.game().check_not_over()?;
        self.live.tags_mut().set(name, text)?;
        if let Some(side) = Side::ALL.into_iter().find(|&side| Tags::name_for(side).eq_ignore_ascii_case(name)) {
            self.seats[side].given_name = Some(text.into());
        }
        Ok(())
    }

    /// Puts the players' names on the record, unless that is finished and so stored.
    pub(super) fn label_record(&mut self) {
        if self.game().outcome().is_some() {
            return;
        }
        for side in Side::ALL {
            let Seat { own_name, given_name, .. } = &self.seats[side];
            let tags = self.live.tags_mut();
            // Or else a player could put its loss on another's name.
            if self.round.has_moved[side] && tags.get(Tags::name_for(side)).is_some() {
                continue;
            }
            match given_name.as_ref().or(own_name.as_ref()) {
                // Only an arbiter can have used up the tags, and the game goes on without the name.
                Some(name) => drop(tags.set(Tags::name_for(side), name)),
                None => tags.remove(Tags::name_for(side)),
            }
        }
    }
}

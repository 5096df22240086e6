//! What has happened at a table, and how much of it each connection has been told.

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Occupant, Offer, Place, Table};
use crate::game::{Ply, Side};
use crate::host;

/// Tells one connection from the others at its table. It is no secret, and grants nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct GuestId(u32);

/// One connection at a table. It stays valid when the table is rebuilt from its journal.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guest {
    place: Place,
    pub(super) id: GuestId,
    /// The number of notices that the table had when it was last told news, or else when it came.
    told: usize,
    /// The same, for when it last had the status in reply to a change of its own.
    told_status: usize,
    /// It has not yet been told what happened before it came.
    is_new: bool,
    told_presence: Attendance,
}

impl Guest {
    pub(crate) const fn id(&self) -> GuestId {
        self.id
    }

    pub const fn place(&self) -> Place {
        self.place
    }
}

/// Who is connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
struct Attendance {
    opener: bool,
    invited: bool,
    spectators: usize,
}

/// Something that `wait` tells. None of it is secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum News {
    Ply {
        number: usize,
        ply: Ply,
    },
    /// The game went back to this ply.
    Undone(usize),
    Offer(Side, Offer),
    Declined(Side),
    /// A new game began, in which the guest plays this side, if any.
    Rematch(Option<Side>),
    Present(Side),
    Absent(Side),
    Spectators(usize),
}

/// An item in a table's log.
#[derive(Clone, Copy, Debug)]
pub(super) enum LogItem {
    /// Told to all but the connection that caused it.
    News(News, Option<GuestId>),
    Rematch {
        opener: Side,
    },
    /// Only the status line shows what happened.
    Status,
}

impl Table {
    /// Admits a connection that has shown its right to the place.
    pub fn arrive(&mut self, place: Place) -> Guest {
        let told = self.log.len();
        let id = GuestId(host::rng().random());
        let guest = Guest { place, id, told, told_status: told, is_new: true, told_presence: Attendance::default() };
        self.come_back(&guest);
        guest
    }

    pub fn come_back(&mut self, guest: &Guest) {
        self.connections[guest.place as usize] += 1;
        self.revision += 1;
    }

    pub fn depart(&mut self, guest: &Guest) {
        let connections = &mut self.connections[guest.place as usize];
        *connections = connections.saturating_sub(1);
        self.revision += 1;
    }

    /// Notes that the guest has just been given the status.
    pub(super) fn told_status(&self, guest: &mut Guest) {
        guest.told_status = self.log.len();
    }

    /// All that the guest has not been told, which now counts as told.
    ///
    /// It is `None` if there is nothing, and empty if there is only a new status.
    pub(crate) fn news(&self, guest: &mut Guest) -> Option<Vec<News>> {
        let (earlier, unread) = self.log.split_at(guest.told.min(self.log.len()));
        let mut news = if guest.is_new { self.story_so_far(earlier) } else { Vec::new() };
        news.extend(unread.iter().filter_map(|&notice| match notice {
            LogItem::News(news, by) => (by != Some(guest.id)).then_some(news),
            LogItem::Rematch { opener } => Some(News::Rematch(guest.place.side(opener))),
            LogItem::Status => None,
        }));
        news.extend(self.comings_and_goings(guest));

        let since_status = self.log.get(guest.told_status..).unwrap_or_default();
        let has_new_status = since_status.iter().any(|notice| matches!(notice, LogItem::Status));
        guest.is_new = false;
        guest.told = self.log.len();
        guest.told_status = self.log.len();
        guest.told_presence = self.presence();
        (has_new_status || !news.is_empty()).then_some(news)
    }

    /// The plies that stood after these notices, and the offers among them that still stand.
    fn story_so_far(&self, notices: &[LogItem]) -> Vec<News> {
        let mut story = Vec::new();
        for &notice in notices {
            match notice {
                LogItem::News(ply @ News::Ply { .. }, _) => story.push(ply),
                LogItem::News(News::Undone(ply), _) => story.truncate(ply),
                LogItem::Rematch { .. } => story.clear(),
                LogItem::News(..) | LogItem::Status => {}
            }
        }
        for side in Side::ALL {
            let standing = self.offers[side].filter(|offer| offer.notice < notices.len());
            story.extend(standing.map(|offer| News::Offer(side, offer.kind)));
        }
        story
    }

    fn presence(&self) -> Attendance {
        let [opener, invited, spectators] = self.connections;
        let is_computer = matches!(self.invited, Occupant::Computer(_));
        Attendance { opener: opener > 0, invited: invited > 0 || is_computer, spectators }
    }

    fn comings_and_goings(&self, guest: &Guest) -> Vec<News> {
        let (before, now) = (guest.told_presence, self.presence());
        let mut news = Vec::new();
        for side in Side::ALL.into_iter().filter(|&side| self.side_of(guest.place) != Some(side)) {
            let is_in = |presence: Attendance| if side == self.opener { presence.opener } else { presence.invited };
            match (is_in(before), is_in(now)) {
                (false, true) => news.push(News::Present(side)),
                (true, false) => news.push(News::Absent(side)),
                (true, true) | (false, false) => {}
            }
        }
        // Spectators do not hear of each other, or a crowd would keep itself awake.
        if guest.place != Place::Spectator && before.spectators != now.spectators {
            news.push(News::Spectators(now.spectators));
        }
        news
    }
}

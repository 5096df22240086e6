//! What has happened at a table, and how much of it each connection has been told.

use std::sync::Arc;

use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::{Offer, Place, Table, TableSeat};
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
    #[serde(rename = "opener")]
    first: bool,
    #[serde(rename = "invited")]
    second: bool,
    spectators: usize,
}

/// Something that `wait` tells. None of it is secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum News {
    Ply {
        number: usize,
        ply: Ply,
    },
    /// The game went back to this ply.
    Undone(usize),
    Offer(Side, Offer),
    /// This side declined the other's offer.
    Declined(Side, Offer),
    /// This side's offer no longer stands.
    Lapsed(Side, Offer),
    /// A new game began, in which the guest has this seat.
    Rematch(TableSeat),
    Named(Side, Arc<str>),
    Said(TableSeat, Arc<str>),
    Present(Side),
    Absent(Side),
    Spectators(usize),
}

/// An item in a table's log. No guest is told of one that it has caused.
#[derive(Clone, Debug)]
pub(super) enum LogItem {
    News(News, Option<GuestId>),
    AmongSpectators(News, Option<GuestId>),
    Rematch {
        first: Side,
    },
    /// Only the status line shows what happened.
    Status,
}

impl LogItem {
    /// What it is to a guest, and whether that has caused it.
    fn for_guest(&self, guest: &Guest) -> Option<(News, bool)> {
        match self {
            Self::AmongSpectators(..) if guest.place != Place::Spectator => None,
            Self::News(news, by) | Self::AmongSpectators(news, by) => Some((news.clone(), *by == Some(guest.id))),
            Self::Rematch { first } => Some((News::Rematch(guest.place.seat(*first)), false)),
            Self::Status => None,
        }
    }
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
        let story = if guest.is_new { self.story_so_far(earlier, guest) } else { Vec::new() };
        let story = story.into_iter().map(|news| (news, false));
        let mut news = in_order(story.chain(unread.iter().filter_map(|notice| notice.for_guest(guest))));
        news.extend(self.comings_and_goings(guest));

        let since_status = self.log.get(guest.told_status..).unwrap_or_default();
        let has_new_status = since_status.iter().any(|notice| matches!(notice, LogItem::Status));
        guest.is_new = false;
        guest.told = self.log.len();
        guest.told_status = self.log.len();
        guest.told_presence = self.presence();
        (has_new_status || !news.is_empty()).then_some(news)
    }

    /// An offer of this side's that the guest has been told of, and that has lapsed since without its being told.
    pub(super) fn lapsed_unnoticed(&self, guest: &Guest, side: Side) -> Option<Offer> {
        let mut never_told = Vec::new();
        self.log.get(guest.told..)?.iter().find_map(|item| match *item {
            LogItem::News(News::Offer(offerer, kind), _) if offerer == side => {
                never_told.push(kind);
                None
            }
            LogItem::News(News::Lapsed(offerer, kind), _) if offerer == side && !never_told.contains(&kind) => {
                Some(kind)
            }
            _ => None,
        })
    }

    /// The plies of the game that stood after these notices, its chat, and the offers among them that still stand.
    fn story_so_far(&self, notices: &[LogItem], guest: &Guest) -> Vec<News> {
        let (mut plies, mut chat) = (Vec::new(), Vec::new());
        for (news, _) in notices.iter().filter_map(|notice| notice.for_guest(guest)) {
            match news {
                News::Ply { .. } => plies.push(news),
                News::Undone(ply) => plies.truncate(ply),
                News::Said(..) => chat.push(news),
                News::Rematch(_) => (plies, chat) = Default::default(),
                _ => {}
            }
        }
        let standing = self.round.offers.iter().filter(|offer| offer.notice < notices.len());
        plies.into_iter().chain(chat).chain(standing.map(|offer| News::Offer(offer.side, offer.kind))).collect()
    }

    fn presence(&self) -> Attendance {
        let [first, second] = [self.first, self.first.other()].map(|side| self.is_present(side));
        Attendance { first, second, spectators: self.spectators() }
    }

    fn comings_and_goings(&self, guest: &Guest) -> Vec<News> {
        let (before, now) = (guest.told_presence, self.presence());
        let mut news = Vec::new();
        for side in Side::ALL.into_iter().filter(|&side| self.place_of(side) != guest.place) {
            let is_in = |presence: Attendance| if side == self.first { presence.first } else { presence.second };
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

/// Leaves out a guest's own doings, such that a board which is kept from its replies comes out right.
///
/// A move that it made with news of the board unread was told too early. It is told again in its place, after
/// that board has been taken back to where the news begins.
fn in_order(unread: impl Iterator<Item = (News, bool)>) -> Vec<News> {
    let mut told = Vec::new();
    let mut is_behind = false;
    // Where the news of the board begins with a ply, and the ply before that.
    let mut way_back = None;
    for (news, is_own) in unread {
        match news {
            News::Ply { .. } if is_own && is_behind => {
                way_back.take().into_iter().for_each(|(index, ply)| told.insert(index, News::Undone(ply)));
            }
            _ if is_own => continue,
            News::Ply { number, .. } if !is_behind => (is_behind, way_back) = (true, Some((told.len(), number - 1))),
            News::Undone(_) | News::Rematch(_) => is_behind = true,
            _ => {}
        }
        told.push(news);
    }
    told
}

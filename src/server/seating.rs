//! A client's place at a table, and how it comes by one.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::Semaphore;

use super::gate::Access;
use super::limits::{COMPUTER_MOVES_PER_SESSION, TABLES_PER_PAGE};
use super::numbered::Numbering;
use super::rooms::{GuestNumber, LockedRoom, Room, no_table};
use super::secret::{Digest, NewSecrets, Secret};
use super::sessions::State;
use super::socket::CloseReason;
use super::storage::rows::{self, TableId, Ticket, TicketKind};
use super::storage::sessions::LastReply;
use super::{Shared, openings};
use crate::game::{Rules, Side, Status};
use crate::hosting::{Answer, Origin};
use crate::refusal::Refusal;
use crate::reply::{Invitations, ListedTable, TableSeat};
use crate::table::{Guest, Place, Table};
use crate::{Reply, Session};

/// Where a client sits, if anywhere.
pub(super) struct Presence {
    access: Access,
    peer: IpAddr,
    seat: Option<SeatInRoom>,
    /// The key or the watch link's secret by which it sits, unless only the digest of that was kept.
    pub(super) key: Option<Secret>,
    /// `table invite` has cancelled its key, and no `wait` has said so.
    pub(super) was_put_off: bool,
    /// Its connection has stopped answering, so it counts as absent.
    is_silent: bool,
    /// The tables that it has opened, less some that are known to be finished.
    opened: Vec<TableId>,
    computer_share: Arc<Semaphore>,
}

struct SeatInRoom {
    room: Arc<Room>,
    ticket: Ticket,
    guest: Guest,
    /// `None` until the table has heard that the client is there.
    number: Option<GuestNumber>,
    lull: Option<Lull>,
}

/// A stretch in which a table has no news for a client, so that a `wait` need not enter the room.
#[derive(Clone, Copy)]
struct Lull {
    /// It ends at the room's next announcement, or when the mover's time is up.
    announcements: u64,
    deadline: Option<Duration>,
}

fn new_secrets(numbering: Option<&Numbering>, gives_key: bool) -> NewSecrets {
    match numbering {
        Some(numbering) => NewSecrets::new(Secret::random(), numbering.secret(), gives_key),
        None => NewSecrets::random(gives_key),
    }
}

impl Presence {
    pub(super) fn new(access: Access, peer: IpAddr) -> Self {
        let computer_share = Arc::new(Semaphore::new(COMPUTER_MOVES_PER_SESSION));
        Self {
            access,
            peer,
            seat: None,
            key: None,
            was_put_off: false,
            is_silent: false,
            opened: Vec::new(),
            computer_share,
        }
    }

    /// The digest of its key, and what it has been told.
    pub(super) fn seat(&self) -> Option<(Digest, Guest)> {
        self.seat.as_ref().map(|seat| (seat.ticket.digest, seat.guest.clone()))
    }

    /// Sits down again where a session sat, if its key still stands for that place.
    pub(super) async fn restore(&mut self, shared: &Shared, state: State) -> Result<(), CloseReason> {
        self.was_put_off = state.was_put_off;
        let Some((digest, guest)) = state.seat else { return Ok(()) };
        let ticket = self.ticket(shared, digest).await.map_err(|_| CloseReason::Failed)?;
        let ticket = ticket.filter(|ticket| ticket.kind.gives().is_none() && ticket.kind.place() == guest.place());
        self.was_put_off = ticket.is_none();
        self.seat = ticket.map(|ticket| SeatInRoom {
            room: shared.rooms.room(ticket.table),
            ticket,
            guest,
            number: None,
            lull: None,
        });
        self.show_up().await;
        Ok(())
    }

    /// Lets its table know that it is there. If the table cannot be read or stored, the next command says so.
    async fn show_up(&mut self) {
        let room = self.room();
        if let Ok(Some((mut entered, _))) = self.enter(room.as_ref()).await {
            let now = entered.now;
            entered.table().tick(now);
            let _ = entered.commit(|| None).await;
        }
    }

    pub(super) const fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// A silent connection keeps its seat, as its program may only be too busy to answer a ping.
    pub(super) async fn set_silent(&mut self, is_silent: bool) {
        self.is_silent = is_silent;
        if !is_silent {
            self.show_up().await;
        } else if let Some(seat) = &mut self.seat
            && let Some(number) = seat.number.take()
        {
            seat.room.depart(number).await;
        }
    }

    pub(super) fn room(&self) -> Option<Arc<Room>> {
        self.seat.as_ref().map(|seat| Arc::clone(&seat.room))
    }

    /// Whether it sits at a table that surely has no news for it.
    pub(super) fn is_up_to_date(&self, shared: &Shared) -> bool {
        let Some(SeatInRoom { room, lull: Some(lull), .. }) = &self.seat else { return false };
        let is_in_time = || lull.deadline.is_none_or(|deadline| shared.rooms.storage().now() < deadline);
        room.announcements() == lull.announcements && is_in_time()
    }

    /// Enters the client's [`room`](Self::room), unless it has none or turns out to have been put off the table.
    ///
    /// The guest is a copy, so that what a refused change told it is forgotten.
    pub(super) async fn enter<'a>(
        &mut self,
        room: Option<&'a Arc<Room>>,
    ) -> Result<Option<(LockedRoom<'a>, Guest)>, Refusal> {
        let Some((room, seat)) = room.zip(self.seat.as_mut()) else { return Ok(None) };
        seat.lull = None;
        let mut entered = room.enter().await?;
        if !entered.honours(seat.ticket) {
            self.seat = None;
            self.was_put_off = true;
            return Ok(None);
        }
        if seat.number.is_none() && !self.is_silent {
            entered.table().come_back(&seat.guest);
            seat.number = Some(entered.register(&seat.guest));
        }
        Ok(Some((entered, seat.guest.clone())))
    }

    /// Stores what a command has changed at the client's table, along with its reply, and notes what it was told.
    pub(super) async fn commit(
        &mut self,
        mut entered: LockedRoom<'_>,
        guest: &Guest,
        last_reply: impl FnOnce() -> Option<LastReply>,
    ) -> Result<(), Refusal> {
        if entered.table().has_computer() {
            entered.set_computer_share(&self.computer_share);
        }
        entered.commit(last_reply).await?;
        if let Some(seat) = &mut self.seat {
            seat.guest = guest.clone();
            let has_news = entered.table().news(&mut guest.clone()).is_some();
            let lull = Lull { announcements: entered.announce(), deadline: entered.table().deadline() };
            seat.lull = (!has_news).then_some(lull);
        }
        Ok(())
    }

    pub(super) async fn leave(&mut self) {
        self.was_put_off = false;
        if let Some(SeatInRoom { room, number: Some(number), .. }) = self.seat.take() {
            room.depart(number).await;
        }
    }

    /// Gives the seat that a command has just freed a new invitation.
    pub(super) fn invite(
        shared: &Shared,
        entered: &mut LockedRoom<'_>,
        place: Place,
        numbering: Option<&Numbering>,
    ) -> (Answer, NewSecrets) {
        let secrets = new_secrets(numbering, false);
        let kind = if place == Place::First { TicketKind::FirstInvitation } else { TicketKind::SecondInvitation };
        entered.hand_out(secrets.invitation, kind);
        let table = entered.table();
        let side =
            Side::ALL.into_iter().find(|&side| table.opener() == Place::Arbiter && table.place_of(side) == place);
        (Ok(Reply::Invite { invite: shared.gate.link(secrets.invitation), side }), secrets)
    }

    /// Opens a table, and returns the reply. With no side, the client is its arbiter.
    pub(super) async fn open(
        &mut self,
        shared: &Shared,
        side: Option<Side>,
        rules: Rules,
        asker: Asker<'_>,
    ) -> Result<String, Refusal> {
        openings::check_room(&mut self.opened, shared.rooms.storage()).await?;
        shared.openings.count(self.peer, Instant::now())?;
        let (room, secrets) = (shared.rooms.new_room(), new_secrets(asker.numbering.as_deref(), true));
        self.opened.push(room.id);
        let mut entered = room.open(Table::open(rules, side, shared.rooms.storage().now())).await;
        let mut link = |secret, kind| {
            entered.hand_out(secret, kind);
            shared.gate.link(secret)
        };
        let (invite, watch) =
            (link(secrets.invitation, TicketKind::SecondInvitation), link(secrets.watch, TicketKind::Watch));
        let (key, status) = (secrets.key.to_string(), Status::Waiting(&Side::ALL));
        let (kind, reply) = match side {
            Some(seat) => (TicketKind::OpenerKey, Reply::Open { invite, key, seat, status, watch }),
            None => {
                let invites =
                    Invitations { red: link(secrets.first_invitation, TicketKind::FirstInvitation), blue: invite };
                (TicketKind::ArbiterKey, Reply::Arbitrate { invites, key, seat: TableSeat::Arbiter, status, watch })
            }
        };
        entered.hand_out(secrets.key, kind);
        self.sit_down(&room, entered, (secrets.key, kind), Some(&secrets), reply, asker).await
    }

    /// Comes to a table by a link or a key, and returns the reply.
    pub(super) async fn join(&mut self, shared: &Shared, text: &str, asker: Asker<'_>) -> Result<String, Refusal> {
        let secret = Secret::find_in(text).ok_or_else(no_table)?;
        let ticket = self.ticket(shared, secret.digest()).await?.ok_or_else(no_table)?;
        let (room, secrets) = (shared.rooms.room(ticket.table), new_secrets(asker.numbering.as_deref(), true));
        let mut entered = room.enter().await?;
        if !entered.honours(ticket) {
            return Err(no_table());
        }
        let (place, now) = (ticket.kind.place(), entered.now);
        let (key, kind) = match ticket.kind.gives() {
            None => (secret, ticket.kind),
            Some(kind) => {
                entered.table().seat_invited(place, now)?;
                entered.hand_out(secrets.key, kind);
                (secrets.key, kind)
            }
        };
        let table = entered.table();
        table.tick(now);
        let reply = Reply::Join {
            key: (kind != TicketKind::Watch).then(|| key.to_string()),
            seat: table.seat_of(place),
            status: table.status(),
        };
        let handed_out = ticket.kind.gives().map(|_| &secrets);
        self.sit_down(&room, entered, (key, kind), handed_out, reply, asker).await
    }

    /// Stores a client's arrival, and leaves the table at which it was. The reply is stored only if it hands out
    /// secrets, as an arrival by a key can simply be repeated.
    async fn sit_down(
        &mut self,
        room: &Arc<Room>,
        mut entered: LockedRoom<'_>,
        (key, kind): (Secret, TicketKind),
        handed_out: Option<&NewSecrets>,
        reply: Reply,
        Asker { session, origin, numbering }: Asker<'_>,
    ) -> Result<String, Refusal> {
        let (now, guest) = (entered.now, entered.table().arrive(kind.place()));
        entered.table().tick(now);
        let reply = session.render(origin.id, &Ok(reply));
        entered.commit(|| Some(numbering?.receipt(origin.line, &reply, Some(&guest), Some(handed_out?)))).await?;
        let number = Some(entered.register(&guest));
        drop(entered);
        self.leave().await;
        let ticket = Ticket { digest: key.digest(), table: room.id, kind };
        self.seat = Some(SeatInRoom { room: Arc::clone(room), ticket, guest, number, lull: None });
        self.key = Some(key);
        Ok(reply)
    }

    /// The record of a finished game at its table.
    pub(super) async fn record(&self, shared: &Shared, game: usize) -> Answer {
        let table = self.room().ok_or_else(no_table)?.id;
        let script = shared.rooms.storage().read(move |db| rows::record(db, table, game)).await?;
        Ok(Reply::record(&script))
    }

    /// The ticket of a link or key, if this connection may use it.
    async fn ticket(&self, shared: &Shared, digest: Digest) -> Result<Option<Ticket>, Refusal> {
        let ticket = shared.rooms.storage().read(move |db| rows::ticket(db, digest)).await?;
        Ok(ticket.filter(|ticket| self.access.reaches(ticket.table)))
    }
}

/// Whom the reply to a change of table is for.
pub(super) struct Asker<'a> {
    pub(super) session: &'a Session,
    pub(super) origin: Origin,
    pub(super) numbering: Option<&'a mut Numbering>,
}

/// A page of the server's tables, from a number on. One that cannot be read is left out, and the log says why.
pub(super) async fn list(shared: &Shared, first: usize) -> Answer {
    let first = TableId::try_from(first).unwrap_or(TableId::MAX);
    let mut ids = shared.rooms.storage().read(move |db| rows::tables_from(db, first, TABLES_PER_PAGE + 1)).await?;
    let next = ids.get(TABLES_PER_PAGE).map(|id| id.cast_unsigned());
    ids.truncate(TABLES_PER_PAGE);
    let mut tables = Vec::new();
    for id in ids {
        match shared.rooms.room(id).enter().await {
            Ok(mut entered) => tables.push(ListedTable::new(id.cast_unsigned(), entered.table())),
            Err(refusal) if refusal.code() == "limit" => return Err(refusal),
            Err(refusal) => log::error!("cannot list table {id}: {refusal}"),
        }
    }
    Ok(Reply::Tables { next, tables })
}

//! A client's place at a table, and how it comes by one.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use rand::RngExt;
use tokio::sync::Semaphore;

use super::gate::Access;
use super::limits::COMPUTER_MOVES_PER_SESSION;
use super::numbered::Numbering;
use super::rooms::{GuestNumber, LockedRoom, Room, no_table};
use super::secret::{Digest, NewSecrets, Secret};
use super::sessions::State;
use super::socket::CloseReason;
use super::storage::rows::{self, TableId, Ticket, TicketKind};
use super::storage::sessions::LastReply;
use super::{Shared, openings};
use crate::game::{Rules, Side};
use crate::hosting::{Answer, Origin, Seating};
use crate::refusal::Refusal;
use crate::table::{Guest, Place, Table};
use crate::{Reply, Session, host};

/// Where a client sits, if anywhere.
pub(super) struct Presence {
    access: Access,
    peer: IpAddr,
    seat: Option<SeatInRoom>,
    /// The key or the watch link's secret by which it sits, unless only the digest of that was kept.
    pub(super) key: Option<Secret>,
    /// `table invite` has cancelled its key, and no `wait` has said so.
    pub(super) was_put_off: bool,
    /// The tables that it has opened, less some that are known to be finished.
    opened: Vec<TableId>,
    computer_share: Arc<Semaphore>,
}

struct SeatInRoom {
    room: Arc<Room>,
    ticket: Digest,
    guest: Guest,
    /// `None` until the table has heard that the client is there.
    number: Option<GuestNumber>,
}

/// The place that a key or a watch link stands for.
const fn place_of(kind: TicketKind) -> Option<Place> {
    match kind {
        TicketKind::OpenerKey => Some(Place::Opener),
        TicketKind::InvitedKey => Some(Place::Invited),
        TicketKind::Watch => Some(Place::Spectator),
        TicketKind::Invitation => None,
    }
}

fn new_secrets(numbering: Option<&Numbering>, gives_key: bool) -> NewSecrets {
    NewSecrets::new(Secret::random(), numbering.map_or_else(Secret::random, Numbering::secret), gives_key)
}

impl Presence {
    pub(super) fn new(access: Access, peer: IpAddr) -> Self {
        let computer_share = Arc::new(Semaphore::new(COMPUTER_MOVES_PER_SESSION));
        Self { access, peer, seat: None, key: None, was_put_off: false, opened: Vec::new(), computer_share }
    }

    /// The digest of its key, and what it has been told.
    pub(super) fn seat(&self) -> Option<(Digest, Guest)> {
        self.seat.as_ref().map(|seat| (seat.ticket, seat.guest.clone()))
    }

    /// Sits down again where a session sat, if its key still stands for that place.
    pub(super) async fn restore(&mut self, shared: &Shared, state: State) -> Result<(), CloseReason> {
        self.was_put_off = state.was_put_off;
        let Some((digest, guest)) = state.seat else { return Ok(()) };
        let ticket = self.ticket(shared, digest).await.map_err(|_| CloseReason::Failed)?;
        let ticket = ticket.filter(|ticket| place_of(ticket.kind) == Some(guest.place()));
        self.was_put_off = ticket.is_none();
        self.seat = ticket.map(|ticket| SeatInRoom {
            room: shared.rooms.room(ticket.table),
            ticket: digest,
            guest,
            number: None,
        });
        // If the table cannot be read, the next command says so.
        let room = self.room();
        let _ = self.enter(room.as_ref()).await;
        Ok(())
    }

    pub(super) fn room(&self) -> Option<Arc<Room>> {
        self.seat.as_ref().map(|seat| Arc::clone(&seat.room))
    }

    /// Enters the client's [`room`](Self::room), unless it has none or turns out to have been put off the table.
    ///
    /// The guest is a copy, so that what a refused change told it is forgotten.
    pub(super) async fn enter<'a>(
        &mut self,
        room: Option<&'a Arc<Room>>,
    ) -> Result<Option<(LockedRoom<'a>, Guest)>, Refusal> {
        let Some((room, seat)) = room.zip(self.seat.as_mut()) else { return Ok(None) };
        let mut entered = room.enter().await?;
        if seat.guest.place() == Place::Invited && entered.header.invited_key != Some(seat.ticket) {
            self.seat = None;
            self.was_put_off = true;
            return Ok(None);
        }
        if seat.number.is_none() {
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
        numbering: Option<&Numbering>,
    ) -> (Answer, NewSecrets) {
        let secrets = new_secrets(numbering, false);
        entered.hand_out(secrets.invitation, TicketKind::Invitation);
        (Ok(Reply::Invite { invite: shared.gate.link(secrets.invitation) }), secrets)
    }

    /// Goes to another table, or to none, and returns the reply.
    pub(super) async fn change(
        &mut self,
        shared: &Shared,
        seating: Seating,
        session: &Session,
        origin: Origin,
        numbering: Option<&mut Numbering>,
    ) -> Result<String, Refusal> {
        let secrets = new_secrets(numbering.as_deref(), true);
        let room;
        let (mut entered, key, guest, answer) = match seating {
            Seating::Open(side, rules) => {
                openings::check_room(&mut self.opened, shared.rooms.storage()).await?;
                shared.openings.count(self.peer, Instant::now())?;
                room = shared.rooms.new_room();
                self.opened.push(room.id);
                open(shared, &room, side, *rules, &secrets).await
            }
            Seating::Join(text) => {
                let secret = Secret::find_in(&text).ok_or_else(no_table)?;
                let ticket = self.ticket(shared, secret.digest()).await?.ok_or_else(no_table)?;
                room = shared.rooms.room(ticket.table);
                join(&room, ticket, secret, &secrets).await?
            }
            Seating::Leave | Seating::Invite => {
                self.leave().await;
                return Ok(session.render(origin.id, &Ok(Reply::Changed { status: session.own_status() })));
            }
        };
        let reply = session.render(origin.id, &answer);
        entered.commit(|| Some(numbering?.receipt(origin.line, &reply, Some(&guest), Some(&secrets)))).await?;
        let number = Some(entered.register(&guest));
        drop(entered);
        self.leave().await;
        self.seat = Some(SeatInRoom { room: Arc::clone(&room), ticket: key.digest(), guest, number });
        self.key = Some(key);
        Ok(reply)
    }

    /// The ticket of a link or key, if this connection may use it.
    async fn ticket(&self, shared: &Shared, digest: Digest) -> Result<Option<Ticket>, Refusal> {
        let ticket = shared.rooms.storage().read(move |db| rows::ticket(db, digest)).await?;
        Ok(ticket.filter(|ticket| self.access.reaches(ticket.table)))
    }
}

/// A room with a new guest in it, the secret by which that guest sits, and what it is to be told.
type Arrival<'a> = (LockedRoom<'a>, Secret, Guest, Answer);

async fn open<'a>(
    shared: &Shared,
    room: &'a Arc<Room>,
    side: Option<Side>,
    rules: Rules,
    secrets: &NewSecrets,
) -> Arrival<'a> {
    let side = side.unwrap_or_else(|| if host::rng().random() { Side::Red } else { Side::Blue });
    let mut entered = room.open(Table::open(rules, side, shared.rooms.storage().now())).await;
    entered.hand_out(secrets.key, TicketKind::OpenerKey);
    entered.hand_out(secrets.invitation, TicketKind::Invitation);
    entered.hand_out(secrets.watch, TicketKind::Watch);
    let guest = entered.table().arrive(Place::Opener);
    let [invite, watch] = [secrets.invitation, secrets.watch].map(|secret| shared.gate.link(secret));
    let answer =
        Ok(Reply::Open { invite, key: secrets.key.to_string(), seat: side, status: entered.table().status(), watch });
    (entered, secrets.key, guest, answer)
}

async fn join<'a>(
    room: &'a Arc<Room>,
    ticket: Ticket,
    secret: Secret,
    secrets: &NewSecrets,
) -> Result<Arrival<'a>, Refusal> {
    let mut entered = room.enter().await?;
    let key = match ticket.kind {
        TicketKind::Invitation if entered.header.invitation == Some(ticket.digest) => {
            let now = entered.now;
            entered.table().seat_invited(now)?;
            entered.hand_out(secrets.key, TicketKind::InvitedKey);
            secrets.key
        }
        TicketKind::InvitedKey if entered.header.invited_key == Some(ticket.digest) => secret,
        TicketKind::OpenerKey | TicketKind::Watch => secret,
        TicketKind::Invitation | TicketKind::InvitedKey => return Err(no_table()),
    };
    let (table, place) = (entered.table(), place_of(ticket.kind).unwrap_or(Place::Invited));
    let (guest, side) = (table.arrive(place), table.side_of(place));
    let answer = Ok(Reply::Join { key: side.map(|_| key.to_string()), seat: side.into(), status: table.status() });
    Ok((entered, key, guest, answer))
}

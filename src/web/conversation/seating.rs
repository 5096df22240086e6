//! The command `table`, and the seat that it gives a client.

use std::sync::Arc;
use std::time::Instant;

use rand::RngExt;

use super::{Client, Conversation, openings};
use crate::game::{Rules, Side};
use crate::host;
use crate::player::Level;
use crate::protocol::{Answer, TableCommand};
use crate::refusal::{Code, Refusal};
use crate::table::{Guest, Place, Table};
use crate::web::gate::Access;
use crate::web::rooms::{Entered, GuestNumber, Room, no_table};
use crate::web::secret::{Digest, Mint, Secret};
use crate::web::storage::rows::{self, Header, Kind, Ticket};

/// A client's place at a table.
pub(super) struct Seat {
    room: Arc<Room>,
    /// The key, or the secret of the watch link.
    pub(super) secret: Secret,
    digest: Digest,
    pub(super) guest: Guest,
    /// `None` while the client is not connected.
    number: Option<GuestNumber>,
}

/// The secrets that a command has handed out.
pub(super) struct Minted {
    pub(super) mint: Mint,
    /// The client now sits at the table by the mint's key.
    pub(super) gave_key: bool,
}

impl Seat {
    /// A seat whose client is not yet known to be present.
    pub(super) fn new(room: Arc<Room>, secret: Secret, guest: Guest) -> Self {
        Self { room, secret, digest: secret.digest(), guest, number: None }
    }

    fn is_cancelled(&self, header: &Header) -> bool {
        self.guest.place() == Place::Invited && header.invited_key != Some(self.digest)
    }

    pub(super) async fn depart(&mut self) {
        if let Some(number) = self.number.take() {
            self.room.depart(number).await;
        }
    }
}

/// The place that a key or a watch link stands for.
pub(super) const fn place_of(kind: Kind) -> Option<Place> {
    match kind {
        Kind::OpenerKey => Some(Place::Opener),
        Kind::InvitedKey => Some(Place::Invited),
        Kind::Watch => Some(Place::Spectator),
        Kind::Invitation => None,
    }
}

impl Client {
    pub(super) fn room(&self) -> Option<Arc<Room>> {
        self.seat.as_ref().map(|seat| Arc::clone(&seat.room))
    }

    /// Enters the client's [`room`](Self::room), unless it has none or turns out to have been put off the table.
    ///
    /// The guest is a copy, so that what a refused change told it is forgotten.
    pub(super) async fn enter<'a>(
        &mut self,
        room: Option<&'a Arc<Room>>,
    ) -> Result<Option<(Entered<'a>, Guest)>, Refusal> {
        let Some((room, seat)) = room.zip(self.seat.as_mut()) else { return Ok(None) };
        let mut entered = room.enter().await?;
        if seat.is_cancelled(&entered.header) {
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

    pub(super) fn note_told(&mut self, guest: Guest) {
        if let Some(seat) = &mut self.seat {
            seat.guest = guest;
        }
    }

    /// Takes a seat for a guest who has just arrived, and leaves any other.
    async fn sit(&mut self, room: &Arc<Room>, mut entered: Entered<'_>, secret: Secret, guest: Guest) {
        let number = Some(entered.register(&guest));
        drop(entered);
        self.stand().await;
        self.seat = Some(Seat { number, ..Seat::new(Arc::clone(room), secret, guest) });
    }

    async fn stand(&mut self) {
        self.was_put_off = false;
        if let Some(mut seat) = self.seat.take() {
            seat.depart().await;
        }
    }

    fn mint(&self, gave_key: bool) -> Minted {
        let own = self.numbering.as_ref().map_or_else(Secret::random, |numbering| numbering.secret);
        Minted { mint: Mint::new(Secret::random(), own), gave_key }
    }

    /// Stores what has changed at the table with the tickets that go with it, and returns the reply.
    async fn conclude(
        &self,
        entered: &mut Entered<'_>,
        answer: &Answer,
        guest: &Guest,
        minted: Option<&Minted>,
        tickets: &[(Secret, Kind)],
    ) -> Result<String, Refusal> {
        let reply = self.render(answer);
        if let Some(mut change) = entered.take_change() {
            change.tickets = tickets.iter().map(|&(secret, kind)| (secret.digest(), kind)).collect();
            self.commit(entered, change, &reply, guest, minted).await?;
        }
        Ok(reply)
    }
}

fn not_at_a_table() -> Refusal {
    Code::NoTable.because("you are at no table; send table open or table join")
}

impl Conversation<'_> {
    pub(super) async fn seat(&mut self, command: TableCommand) -> Result<String, Refusal> {
        match command {
            TableCommand::Open { side, rules } => self.open(side, rules).await,
            TableCommand::Join(text) => self.join(Secret::find_in(&text).ok_or_else(no_table)?).await,
            TableCommand::Computer(level) => self.seat_computer(level).await,
            TableCommand::Invite => self.invite().await,
            TableCommand::Leave => {
                self.client.stand().await;
                Ok(self.client.render(&Answer::changed(&self.client.session.own_status())))
            }
        }
    }

    async fn open(&mut self, side: Option<Side>, rules: Rules) -> Result<String, Refusal> {
        if self.access != Access::Token {
            return Err(
                Code::Forbidden.because("a link reaches its own table only; opening one takes the server's address")
            );
        }
        let (shared, client) = (self.shared, &mut self.client);
        openings::check_room(&mut client.opened, shared.rooms.storage()).await?;
        shared.openings.count(self.peer, Instant::now())?;

        let side = side.unwrap_or_else(|| if host::rng().random() { Side::Red } else { Side::Blue });
        let minted = client.mint(true);
        let Mint { key, invitation, watch, .. } = minted.mint;
        let room = shared.rooms.new_room();
        let mut entered = room.open(Table::open(rules, side, shared.rooms.storage().now())).await;
        entered.header.invitation = Some(invitation.digest());
        let guest = entered.table().arrive(Place::Opener);
        let [invite_link, watch_link] = [invitation, watch].map(|secret| shared.gate.link(secret));
        let answer = Answer::opened(side, key.to_string(), invite_link, watch_link, &entered.table().status());
        let tickets = [(key, Kind::OpenerKey), (invitation, Kind::Invitation), (watch, Kind::Watch)];
        let reply = client.conclude(&mut entered, &answer, &guest, Some(&minted), &tickets).await?;
        client.opened.push(room.id);
        client.sit(&room, entered, key, guest).await;
        Ok(reply)
    }

    /// The ticket of a link or key, if this connection may use it.
    pub(super) async fn ticket(&mut self, secret: Secret) -> Result<Option<Ticket>, Refusal> {
        let digest = secret.digest();
        let ticket = self.shared.rooms.storage().read(move |db| rows::ticket(db, digest)).await?;
        Ok(ticket.filter(|ticket| self.access.reaches(ticket.table)))
    }

    async fn join(&mut self, secret: Secret) -> Result<String, Refusal> {
        let ticket = self.ticket(secret).await?.ok_or_else(no_table)?;
        let room = self.shared.rooms.room(ticket.table);
        let mut entered = room.enter().await?;
        let is_valid = match ticket.kind {
            Kind::Invitation => entered.header.invitation == Some(ticket.digest),
            Kind::InvitedKey => entered.header.invited_key == Some(ticket.digest),
            Kind::OpenerKey | Kind::Watch => true,
        };
        if !is_valid {
            return Err(no_table());
        }
        let minted = (ticket.kind == Kind::Invitation).then(|| self.client.mint(true));
        let new_key = minted.as_ref().map(|minted| minted.mint.key);
        if let Some(key) = new_key {
            let now = entered.now;
            entered.table().seat_invited(now)?;
            entered.header.invitation = None;
            entered.header.invited_key = Some(key.digest());
        }
        let (secret, place) = (new_key.unwrap_or(secret), place_of(ticket.kind).unwrap_or(Place::Invited));
        let table = entered.table();
        let guest = table.arrive(place);
        let side = table.side_of(place);
        let answer = Answer::joined(side, side.map(|_| secret.to_string()), &table.status());
        let ticket = new_key.map(|key| (key, Kind::InvitedKey));
        let reply = self.client.conclude(&mut entered, &answer, &guest, minted.as_ref(), ticket.as_slice()).await?;
        self.client.sit(&room, entered, secret, guest).await;
        Ok(reply)
    }

    async fn seat_computer(&mut self, level: Level) -> Result<String, Refusal> {
        let room = self.client.room();
        let (mut entered, guest) = self.client.enter(room.as_ref()).await?.ok_or_else(not_at_a_table)?;
        let now = entered.now;
        entered.table().seat_computer(&guest, level, now)?;
        entered.header.invitation = None;
        let answer = Answer::changed(&entered.table().status());
        self.client.conclude(&mut entered, &answer, &guest, None, &[]).await
    }

    async fn invite(&mut self) -> Result<String, Refusal> {
        let room = self.client.room();
        let (mut entered, guest) = self.client.enter(room.as_ref()).await?.ok_or_else(not_at_a_table)?;
        let now = entered.now;
        entered.table().free_seat(&guest, now)?;
        let minted = self.client.mint(false);
        let invitation = minted.mint.invitation;
        entered.header.invitation = Some(invitation.digest());
        entered.header.invited_key = None;
        let answer = Answer::invited(self.shared.gate.link(invitation));
        let tickets = [(invitation, Kind::Invitation)];
        let reply = self.client.conclude(&mut entered, &answer, &guest, Some(&minted), &tickets).await?;
        entered.put_off_invited();
        Ok(reply)
    }
}

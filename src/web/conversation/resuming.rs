//! Taking a session up again on a new connection, or after a restart.

use super::kept::Loan;
use super::seating::{Minted, Seat, place_of};
use super::{Client, Conversation};
use crate::refusal::{Code, Refusal};
use crate::table::Guest;
use crate::web::limits::REQUEST_TIME;
use crate::web::numbered::{Bookmark, Control, Receipt, Report};
use crate::web::secret::{Digest, Mint, Secret};
use crate::web::socket::Farewell;
use crate::web::storage::rows;

/// More than a session has options.
const MOST_SETTINGS: usize = 32;

/// Where a client that numbers its commands has got to.
pub(super) struct Numbering {
    pub(super) secret: Secret,
    /// The number of the command that is under way, or else of the next.
    number: u64,
    last_reply: Option<(u64, String)>,
}

impl Numbering {
    /// The reply to the present command, if it has been carried out before.
    pub(super) fn take_missed_reply(&mut self) -> Option<String> {
        self.last_reply.take().filter(|(number, _)| *number == self.number).map(|(_, reply)| reply)
    }

    pub(super) fn finish(&mut self, reply: String) {
        self.last_reply = Some((self.number, reply));
        self.number = self.number.wrapping_add(1);
    }

    pub(super) fn receipt(&self, reply: &str, guest: &Guest, minted: Option<&Minted>) -> (Digest, String) {
        let receipt = Receipt {
            number: self.number,
            salt: minted.map(|minted| minted.mint.salt),
            text: minted.map_or_else(|| reply.to_owned(), |minted| minted.mint.mask(reply)),
            gave_key: minted.is_some_and(|minted| minted.gave_key),
            guest: guest.clone(),
        };
        (self.secret.digest(), serde_json::to_string(&receipt).expect("a receipt holds nothing that JSON cannot"))
    }
}

impl Client {
    pub(super) fn bookmark(&self) -> Bookmark {
        let seat = self.seat.as_ref().map(|seat| (seat.secret, seat.guest.clone()));
        Bookmark { settings: self.session.settings(), seat, was_put_off: self.was_put_off }
    }

    /// Lets the others at its table know that the client is back.
    async fn come_back(&mut self) -> Result<(), Refusal> {
        let room = self.room();
        self.enter(room.as_ref()).await.map(drop)
    }
}

impl<'a> Conversation<'a> {
    /// Serves `?session=new` or `?session=ID`.
    pub(super) async fn resume_kept(&mut self, id: &str, loan: &mut Option<Loan<'a>>) -> Result<(), Farewell> {
        let (sessions, takeover) = (&self.shared.sessions, self.socket.takeover());
        let id = if id == "new" {
            let id = Secret::random();
            *loan = Some(sessions.add(self.access, id, takeover).await?);
            id
        } else {
            let id = id.parse().map_err(|_| Farewell::NoSuchSession)?;
            let mut found = sessions.resume(self.access, id, false, takeover).await;
            self.client = found.take().ok_or(Farewell::NoSuchSession)?;
            *loan = Some(found);
            // If the table cannot be read, its next command says so.
            let _ = self.client.come_back().await;
            id
        };
        self.socket.write_lines(format!("session {id}")).await
    }

    /// Serves `?client=SECRET`.
    pub(super) async fn resume_numbered(&mut self, secret: &str, loan: &mut Option<Loan<'a>>) -> Result<(), Farewell> {
        let secret: Secret = secret.parse().map_err(|_| Farewell::NoSuchSession)?;
        let first = tokio::time::timeout(REQUEST_TIME, self.socket.begin_numbering()).await;
        let Control::Resume { next, bookmark } = first.map_err(|_| Farewell::Garbled)?? else {
            return Err(Farewell::Garbled);
        };
        let mut found = self.shared.sessions.resume(self.access, secret, true, self.socket.takeover()).await;
        let kept = found.take();
        let was_kept = kept.is_some();
        match kept {
            Some(client) => self.client = client,
            None => self.rebuild(secret, next, bookmark.unwrap_or_default()).await.map_err(|_| Farewell::Failed)?,
        }
        *loan = Some(found);
        if let Some(numbering) = &mut self.client.numbering {
            numbering.number = next;
        }
        let _ = self.client.come_back().await;
        self.socket.write_report(&Report::Resumed { kept: was_kept }).await
    }

    async fn rebuild(&mut self, secret: Secret, next: u64, mut bookmark: Bookmark) -> Result<(), Refusal> {
        for setting in bookmark.settings.iter().take(MOST_SETTINGS) {
            // These are the client's own words, and can do no more here than as commands.
            self.client.session.step(setting.as_bytes(), None);
        }
        self.client.session.take_warning();
        let mut last_reply = None;
        if let Some(receipt) = self.stored_receipt(secret).await?.filter(|receipt| receipt.number == next) {
            let mint = receipt.salt.map(|salt| Mint::new(salt, secret));
            let new_key = mint.as_ref().filter(|_| receipt.gave_key).map(|mint| mint.key);
            let key = new_key.or(bookmark.seat.map(|(key, _)| key));
            bookmark.seat = key.map(|key| (key, receipt.guest));
            bookmark.was_put_off = false;
            last_reply = Some((next, mint.map(|mint| mint.unmask(&receipt.text)).unwrap_or(receipt.text)));
        }
        self.client.numbering = Some(Numbering { secret, number: next, last_reply });
        self.client.was_put_off = bookmark.was_put_off;
        if let Some((key, guest)) = bookmark.seat {
            let ticket = self.ticket(key).await?.filter(|ticket| place_of(ticket.kind) == Some(guest.place()));
            self.client.seat = ticket.map(|ticket| Seat::new(self.shared.rooms.room(ticket.table), key, guest));
            self.client.was_put_off = ticket.is_none();
        }
        Ok(())
    }

    async fn stored_receipt(&mut self, secret: Secret) -> Result<Option<Receipt>, Refusal> {
        let client = secret.digest();
        let stored = self.shared.rooms.storage().read(move |db| rows::receipt(db, client)).await?;
        stored.map(|json| serde_json::from_str(&json)).transpose().map_err(|error| Code::Io.because(error))
    }
}

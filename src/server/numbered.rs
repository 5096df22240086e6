//! The server's end of a client that numbers its commands, as [`messages`] describes.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::secret::{NewSecrets, Secret};
use super::storage::sessions::{LastReply, Name};
use crate::Id;
use crate::client::socket::messages;
use crate::hosting::{MOST_RUNNING, Origin, Version};
use crate::table::Guest;

pub(super) type ClientMessage = messages::ClientMessage<Bookmark>;
pub(super) type ServerMessage = messages::ServerMessage<Bookmark>;

/// What a client keeps for the server, so that one which only looks on needs no storage. None of it is trusted.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Bookmark {
    /// The commands that set its options and its own seat.
    pub(super) settings: Vec<String>,
    /// The key or watch link's secret by which it sits at a table, and what it has been told there.
    pub(super) seat: Option<(Secret, Guest)>,
    pub(super) was_put_off: bool,
    /// The server has stored a game of its own, without which it must not go on.
    #[serde(default)]
    pub(super) has_game: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) running: Vec<Started>,
}

/// A command that has `started` and not `finished`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Started {
    pub(super) number: u64,
    pub(super) id: Id,
    pub(super) command: String,
    /// A search may start again only in this state of the game.
    pub(super) version: Version,
}

/// A reply that carrying out its command again would not give, as it is stored. No field may be renamed.
#[derive(Clone, Serialize, Deserialize)]
struct Receipt {
    number: u64,
    /// If the command handed out secrets, they are masked in the text, and this is their salt.
    salt: Option<Secret>,
    text: String,
    /// The command seated the client, with the key that follows from the salt.
    gave_key: bool,
    /// What the client had been told by then, if it was at a table.
    guest: Option<Guest>,
}

/// The last receipt, and those before it that the client may have missed too.
#[derive(Serialize, Deserialize)]
struct Receipts<R = Receipt> {
    #[serde(flatten)]
    last: R,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<R>,
}

/// Where a client that numbers its commands has got to.
pub(super) struct Numbering {
    name: Name,
    secret: Secret,
    /// The number of the command that is under way, or else of the next.
    number: u64,
    running: Vec<Started>,
    /// What an earlier connection did not deliver.
    missed: VecDeque<Receipt>,
    /// That of the reply which is on its way out.
    receipt: Option<Receipt>,
    /// Those of the replies that were sent and may not have arrived.
    unconfirmed: Vec<Receipt>,
    /// So many of those were sent by the last turn's end, and the next command proves that they have arrived.
    confirmed_by_next: usize,
    /// It goes out with the next reply.
    pub(super) warning: Option<&'static str>,
}

impl Numbering {
    /// If the client has missed stored replies, its bookmark is brought up to the last of them.
    pub(super) fn resume(name: Name, secret: Secret, next: u64, stored: Option<&str>, bookmark: &mut Bookmark) -> Self {
        let running: Vec<_> = bookmark.running.drain(..).take(MOST_RUNNING).collect();
        let stored = stored.and_then(|json| serde_json::from_str::<Receipts>(json).ok());
        let receipts = stored.into_iter().flat_map(|Receipts { last, earlier }| earlier.into_iter().chain([last]));
        let is_awaited = |number| number == next || running.iter().any(|started| started.number == number);
        let missed: VecDeque<_> = receipts.filter(|receipt| is_awaited(receipt.number)).collect();
        for receipt in &missed {
            let new_key = receipt.secrets(secret).filter(|secrets| secrets.gives_key).map(|secrets| secrets.key);
            bookmark.seat = new_key.or(bookmark.seat.take().map(|(key, _)| key)).zip(receipt.guest.clone());
            bookmark.was_put_off = false;
        }
        let (receipt, unconfirmed, confirmed_by_next, warning) = Default::default();
        Self { name, secret, number: next, running, missed, receipt, unconfirmed, confirmed_by_next, warning }
    }

    pub(super) const fn secret(&self) -> Secret {
        self.secret
    }

    pub(super) fn running(&self) -> &[Started] {
        &self.running
    }

    /// The bytes of the replies that it keeps, and of a copy to store.
    pub(super) fn memory(&self) -> usize {
        3 * self.unconfirmed.iter().map(|receipt| receipt.text.len()).sum::<usize>()
    }

    /// Whether the next command has been carried out before.
    pub(super) fn has_missed_its_reply(&self) -> bool {
        self.missed.iter().any(|receipt| receipt.number == self.number)
    }

    /// The next reply to send again, with the number of its command.
    pub(super) fn take_missed(&mut self) -> Option<(u64, String)> {
        let receipt = self.receipt.insert(self.missed.pop_front()?);
        let text = receipt.secrets(self.secret).map(|secrets| secrets.unmask(&receipt.text));
        Some((receipt.number, text.unwrap_or_else(|| receipt.text.clone())))
    }

    /// Notes that a command has come, and returns its number.
    pub(super) fn begin_turn(&mut self) -> u64 {
        self.unconfirmed.drain(..std::mem::take(&mut self.confirmed_by_next));
        self.number
    }

    const fn end_turn(&mut self) {
        self.number = self.number.wrapping_add(1);
        self.confirmed_by_next = self.unconfirmed.len();
    }

    /// The message which says that the command under way goes on running.
    pub(super) fn started(&mut self, started: Started, bookmark: Bookmark) -> ServerMessage {
        let id = started.id;
        self.running.push(started);
        self.end_turn();
        ServerMessage::Started { id, bookmark: Bookmark { running: self.running.clone(), ..bookmark } }
    }

    /// The message with the reply to the command of that number.
    pub(super) fn reply(&mut self, number: u64, text: String, bookmark: Bookmark) -> ServerMessage {
        self.unconfirmed.extend(self.receipt.take());
        let finished = self.running.extract_if(.., |started| started.number == number).next();
        let bookmark = Bookmark { running: self.running.clone(), ..bookmark };
        if let Some(Started { id, .. }) = finished {
            return ServerMessage::Finished { id, text, bookmark };
        }
        self.end_turn();
        ServerMessage::Reply { text, bookmark, warning: self.warning.take().map(str::to_owned) }
    }

    /// Keeps the news of a `wait` with an id. A later receipt counts it as told, so it is stored with that.
    pub(super) fn keep_news(&mut self, origin: Origin, reply: &str, guest: Option<Guest>) {
        if origin.id.is_some() {
            self.receipt =
                Some(Receipt { number: origin.line, salt: None, text: reply.to_owned(), gave_key: false, guest });
        }
    }

    /// What to store along with the change that the command of that number has made.
    pub(super) fn receipt(
        &mut self,
        number: u64,
        reply: &str,
        guest: Option<&Guest>,
        secrets: Option<&NewSecrets>,
    ) -> LastReply {
        let last = &*self.receipt.insert(Receipt {
            number,
            salt: secrets.map(|secrets| secrets.salt),
            text: secrets.map_or_else(|| reply.to_owned(), |secrets| secrets.mask(reply)),
            gave_key: secrets.is_some_and(|secrets| secrets.gives_key),
            guest: guest.cloned(),
        });
        let receipts = Receipts { last, earlier: self.unconfirmed.iter().collect() };
        LastReply { name: self.name, json: super::storage::to_json(&receipts) }
    }

    /// Forgets the receipt of a change that could not be stored.
    pub(super) fn drop_receipt(&mut self) {
        self.receipt = None;
    }
}

impl Receipt {
    fn secrets(&self, client: Secret) -> Option<NewSecrets> {
        self.salt.map(|salt| NewSecrets::new(salt, client, self.gave_key))
    }
}

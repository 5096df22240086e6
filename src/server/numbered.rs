//! The server's end of a client that numbers its commands, as [`messages`] describes.

use serde::{Deserialize, Serialize};

use super::secret::{NewSecrets, Secret};
use super::storage::sessions::{LastReply, Name};
use crate::client::socket::messages;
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
}

/// The reply to a command that changed something, as it is stored. No field may be renamed.
#[derive(Serialize, Deserialize)]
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

/// Where a client that numbers its commands has got to.
pub(super) struct Numbering {
    name: Name,
    secret: Secret,
    /// The number of the command that is under way, or else of the next.
    number: u64,
    missed_reply: Option<String>,
    /// It goes out with the next reply.
    pub(super) warning: Option<&'static str>,
}

impl Numbering {
    /// If the client has missed the stored reply, its bookmark is brought up to that.
    pub(super) fn resume(
        name: Name,
        secret: Secret,
        next: u64,
        last_reply: Option<&str>,
        bookmark: &mut Bookmark,
    ) -> Self {
        let receipt = last_reply.and_then(|json| serde_json::from_str::<Receipt>(json).ok());
        let missed_reply = receipt.filter(|receipt| receipt.number == next).map(|receipt| {
            let secrets = receipt.salt.map(|salt| NewSecrets::new(salt, secret, receipt.gave_key));
            let new_key = secrets.as_ref().filter(|secrets| secrets.gives_key).map(|secrets| secrets.key);
            bookmark.seat = new_key.or(bookmark.seat.take().map(|(key, _)| key)).zip(receipt.guest);
            bookmark.was_put_off = false;
            secrets.map(|secrets| secrets.unmask(&receipt.text)).unwrap_or(receipt.text)
        });
        Self { name, secret, number: next, missed_reply, warning: None }
    }

    pub(super) const fn secret(&self) -> Secret {
        self.secret
    }

    /// The reply to the present command, if it has been carried out before.
    pub(super) const fn take_missed_reply(&mut self) -> Option<String> {
        self.missed_reply.take()
    }

    /// Goes on to the next command, and returns this one's warning.
    pub(super) fn finish(&mut self) -> Option<String> {
        self.number = self.number.wrapping_add(1);
        self.warning.take().map(str::to_owned)
    }

    pub(super) fn receipt(&self, reply: &str, guest: Option<&Guest>, secrets: Option<&NewSecrets>) -> LastReply {
        let receipt = Receipt {
            number: self.number,
            salt: secrets.map(|secrets| secrets.salt),
            text: secrets.map_or_else(|| reply.to_owned(), |secrets| secrets.mask(reply)),
            gave_key: secrets.is_some_and(|secrets| secrets.gives_key),
            guest: guest.cloned(),
        };
        LastReply { name: self.name, json: super::storage::to_json(&receipt) }
    }
}

//! The messages of a client that numbers its commands, so that it can repeat one whose reply it missed.
//!
//! The client opens `socket?client=SECRET` and sends [`Control::Resume`]. From then on it sends one
//! command at a time, each as a binary message, and keeps the [`Bookmark`] that comes with the reply.
//! A server that still has the session remembers the last reply. One that has been restarted rebuilds
//! the session from the bookmark, and finds the reply to a command that changed a table in its storage.
//! Any other command has left no trace, and is simply carried out again.

use serde::{Deserialize, Serialize};

use super::secret::Secret;
use crate::protocol::Ahead;
use crate::table::Guest;

/// A text message from the client.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Control<B = Bookmark> {
    /// The first message. `next` is the number of the command that comes next.
    Resume { next: u64, bookmark: Option<B> },
    /// What waits at the client behind the command, from now on.
    Ahead(Ahead),
}

/// A message from the server. To the client, a bookmark is any JSON value.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Report<B = Bookmark> {
    /// Answers `resume`. Unless the session was `kept`, its own game has begun anew.
    Resumed { kept: bool },
    /// A line from a running search.
    Info(String),
    Reply {
        text: String,
        bookmark: B,
        /// What the engine on a pipe would have written to stderr.
        #[serde(skip_serializing_if = "Option::is_none")]
        warning: Option<String>,
    },
}

/// All that a server needs to rebuild a session, but for its own game. None of it is trusted.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Bookmark {
    /// The commands that set its options and its own seat.
    pub(super) settings: Vec<String>,
    /// The key or watch link's secret by which it sits at a table, and what it has been told there.
    pub(super) seat: Option<(Secret, Guest)>,
    pub(super) was_put_off: bool,
}

/// The reply to a command that changed a table, as it is stored along with the change.
#[derive(Serialize, Deserialize)]
pub(super) struct Receipt {
    pub(super) number: u64,
    /// If the command handed out secrets, they are masked in the text, and this is their salt.
    pub(super) salt: Option<Secret>,
    pub(super) text: String,
    /// The command seated the client, with the key that follows from the salt.
    pub(super) gave_key: bool,
    pub(super) guest: Guest,
}

//! The messages of a client that numbers its commands, so that it can repeat one whose reply it missed.
//!
//! The client opens `socket?client=SECRET` and sends [`ClientMessage::Resume`]. From then on it sends one
//! command at a time, each as a binary message, and keeps the bookmark that comes with the reply.
//! The reply to a command that changed something is stored along with the change. Any other command has
//! left no trace, and is simply carried out again.
//!
//! A command with an id that takes time gets `started` in place of its reply, and `finished` later. The
//! bookmark lists those in between, so a new connection starts them again.

use serde::{Deserialize, Serialize};

use crate::protocol::{Id, Signal};

/// The code with which a server closes the socket of a session that it no longer has.
pub(crate) const NO_SUCH_SESSION: u16 = 4404;

/// A text message from the client.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ClientMessage<B> {
    /// The first message. `next` is the number of the command that comes next.
    Resume { next: u64, bookmark: Option<B> },
    /// What waits at the client behind the command, from now on.
    Ahead(Signal),
    /// The same, for a command that has `started`.
    Signal { id: Id, signal: Signal },
}

/// A message from the server. To the client, a bookmark is any JSON value.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ServerMessage<B> {
    /// Answers `resume`. A session that was not `kept` had nothing stored, and is rebuilt from the bookmark.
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
    /// The command has an id and goes on running, so the client may send the next.
    Started { id: Id, bookmark: B },
    /// The reply to such a command.
    Finished { id: Id, text: String, bookmark: B },
}

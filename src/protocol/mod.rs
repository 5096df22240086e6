//! The line protocol. A line becomes a [`Command`] by the [`grammar`], passes the [`permission`] check, and is
//! carried out by the [`session`], whose [`reply`] is written as text or JSON.

mod command;
mod embedding;
mod grammar;
mod input;
mod keeping;
mod options;
mod patient;
mod permission;
mod query;
mod queue;
pub mod reply;
mod search;
mod serve;
mod session;
mod sight;
mod vocabulary;

pub use command::{Command, GoLimits, Query, Seat, TableCommand};
pub use grammar::{LineKind, parse};
pub use keeping::{Saved, memory_of_file};
pub use permission::Admission;
pub use queue::{Ahead, Queue};
pub use reply::Answer;
pub use search::{Found, Listener, Search};
pub use serve::{Supervisor, echo};
pub use session::{Context, Effects, Next, Seating, Session};
pub use vocabulary::Vocabulary;

//! The line protocol. A line becomes a [`Command`] by the [`grammar`], passes the [`permission`] check, and is
//! carried out by the [`session`], whose [`reply`] is written as text or JSON.

mod at_table;
mod command;
mod cue;
mod dispatch;
mod drive;
mod embedding;
mod grammar;
mod id;
mod input;
mod keeping;
mod options;
mod patient;
mod permission;
mod query;
mod queue;
pub mod reply;
mod running;
mod search;
mod serve;
mod session;
mod short_cut;
mod sight;
mod vocabulary;

pub use at_table::Seating;
pub use command::{AtTable, Command, GoLimits, Query, Seat, TableCommand};
pub use cue::Cue;
pub use dispatch::{Dispatcher, Output, Pause};
pub use drive::Frontend;
pub use grammar::{LineKind, Request, parse};
pub use id::Id;
pub use keeping::{Saved, memory_of_file};
pub use patient::Patient;
pub use permission::Admission;
pub use queue::{Ahead, Queue, Signal};
pub use reply::Answer;
pub use running::{Interruption, MOST_RUNNING, Origin, Running, SharedSignal};
pub use search::{Found, Listener, Search};
pub use serve::{Supervisor, echo};
pub use session::{Context, Effects, Next, Session, Version};
pub use vocabulary::Vocabulary;

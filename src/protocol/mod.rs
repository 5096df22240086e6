//! The line protocol: its grammar, its replies, and a session over any reader and writer.

mod changes;
mod command;
mod embedding;
mod grammar;
mod input;
#[cfg(feature = "web")]
mod memory;
mod options;
mod patient;
mod query;
mod queue;
pub(crate) mod reply;
mod role;
mod search;
mod serve;
mod session;
#[cfg(test)]
mod table_tests;
mod visit;
#[cfg(feature = "cli")]
mod vocabulary;

#[cfg(feature = "cli")]
pub(crate) use grammar::{LineKind, classify};
#[cfg(feature = "web")]
pub(crate) use grammar::{is_change, is_search};
pub use queue::{Ahead, Queue};
#[cfg(feature = "web")]
pub(crate) use reply::Answer;
#[cfg(feature = "web")]
pub(crate) use search::{Client, Search};
#[cfg(feature = "cli")]
pub(crate) use serve::{Responded, Supervisor};
pub use session::Session;
#[cfg(feature = "web")]
pub(crate) use session::{Step, TableCommand};
#[cfg(feature = "web")]
pub(crate) use visit::Visit;
#[cfg(feature = "cli")]
pub(crate) use vocabulary::Vocabulary;

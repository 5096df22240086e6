//! The line protocol: its grammar, its replies, and a session over any reader and writer.

mod command;
mod grammar;
mod input;
pub(crate) mod json;
mod options;
mod patient;
mod picture;
mod reply;
mod search;
mod serve;
mod session;
mod table;
mod text;

pub use session::Session;

//! The protocol through the real binary.

#[path = "../common/mod.rs"]
pub mod common;
#[path = "../common/frozen.rs"]
mod frozen;
#[path = "../common/transcript.rs"]
pub mod transcript;

mod client;
mod command_line;
mod framing;
mod golden;
mod library_client;
mod limits;
mod manual;
mod released;
mod sample;
mod schema;
#[cfg(unix)]
mod scripting_manual;
mod scripts;
mod searches;
#[cfg(unix)]
mod terminal;
mod training;
mod vocabulary;

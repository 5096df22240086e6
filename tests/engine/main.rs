//! The protocol through the real binary.

#[path = "../common/mod.rs"]
mod common;
#[path = "../common/transcript.rs"]
mod transcript;

mod golden;

//! `stratego web`, through the real binary and real sockets on the loopback interface.

#![cfg(feature = "web")]

#[path = "../common/mod.rs"]
mod common;

mod caps;
mod gate;
mod server;
mod sessions;
mod socket;

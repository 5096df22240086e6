//! `stratego web`, through the real binary and real sockets on the loopback interface.

#![cfg(feature = "web")]

#[path = "../common/mod.rs"]
mod common;

mod caps;
mod connect;
mod crashes;
mod gate;
mod links;
mod pipe;
mod proxy;
mod seats;
mod server;
mod sessions;
mod socket;
mod storage;
mod tables;
mod twins;

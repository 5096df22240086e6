//! `stratego web`, through the real binary and real sockets on the loopback interface.

#![cfg(feature = "web")]

#[path = "../common/chatter.rs"]
mod chatter;
#[path = "../common/mod.rs"]
pub mod common;
#[path = "../common/frozen.rs"]
mod frozen;

#[cfg(unix)]
mod bots;
mod caps;
mod connect;
mod crashes;
mod every_command;
#[cfg(target_os = "linux")]
mod failing_disk;
#[cfg(unix)]
mod folders;
mod gate;
mod ids;
mod links;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(unix)]
mod nginx;
mod pipe;
mod proxy;
mod released;
mod seats;
mod server;
mod sessions;
mod shelf;
mod socket;
#[cfg(unix)]
mod stalls;
mod storage;
mod tables;
mod twins;

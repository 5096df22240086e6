//! Time, entropy and threads. The core gets them here and nowhere else.
//!
//! A native build asks the operating system. WebAssembly has none, so there the program that embeds
//! the library supplies a [`Host`].

#[cfg(target_os = "unknown")]
mod embedded;
#[cfg(not(target_os = "unknown"))]
mod native;
pub mod rehearsal;
#[cfg(any(target_os = "unknown", test, doc))]
mod supplied;
#[cfg(not(target_os = "unknown"))]
mod threads;

use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(target_os = "unknown")]
pub(crate) use embedded::{Threads, now, rng, sleep, spawn};
pub(crate) use rehearsal::{chance, game_time};
#[cfg(any(target_os = "unknown", test, doc))]
pub use supplied::{Host, set_host};
#[cfg(not(target_os = "unknown"))]
pub(crate) use {
    native::{now, rng, sleep, spawn},
    threads::Threads,
};

/// Locks even after a panic, which must not take the other threads with it. So keep out of a lock
/// any change that a panic could leave half made.
pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

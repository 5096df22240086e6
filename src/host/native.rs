//! What an operating system supplies.

use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{io, thread};

use rand::SeedableRng;
use rand::rngs::{ChaCha12Rng, SysRng};

/// The time since some fixed moment. It never goes back.
pub(crate) fn now() -> Duration {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    ORIGIN.elapsed()
}

/// A cryptographic generator with a new, secret seed.
///
/// The system is asked each time, as forked processes would all draw the same from a generator that we kept.
pub(crate) fn rng() -> ChaCha12Rng {
    ChaCha12Rng::try_from_rng(&mut SysRng).expect("the operating system gives random bytes")
}

pub(crate) fn sleep(duration: Duration) {
    thread::sleep(duration);
}

pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<thread::JoinHandle<()>> {
    thread::Builder::new().name(name.to_owned()).spawn(work)
}

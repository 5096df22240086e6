//! The clock and the entropy that an embedding program supplies, and what serves until it does.

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

/// The clock and the entropy of a program that embeds the library in `wasm32-unknown-unknown`.
///
/// It exists on that target only. Give one to [`set_host`] before using anything else.
pub trait Host: Sync {
    /// The time since any fixed moment, such as `performance.now()` gives. It must never go back.
    fn now(&self) -> Duration;

    /// Fills `bytes` from a cryptographic source, such as `crypto.getRandomValues`.
    fn fill_random(&self, bytes: &mut [u8]);

    /// Rests while a command has nothing to do but wait. It may return early, and by default does so at once.
    fn sleep(&self, _duration: Duration) {}
}

static HOST: OnceLock<&'static dyn Host> = OnceLock::new();

/// Makes `host` the source of time and entropy. Returns false, and changes nothing, if there is one already.
///
/// The library also runs with no host. It then estimates time from the work that it has done, and
/// draws the same setups in every run, so an opponent could predict them.
pub fn set_host(host: &'static dyn Host) -> bool {
    HOST.set(host).is_ok()
}

pub(super) fn host() -> &'static dyn Host {
    static ABSENT: Absent = Absent::new();
    HOST.get().copied().unwrap_or(&ABSENT)
}

/// The host until there is a real one.
struct Absent {
    readings: AtomicU64,
    draws: AtomicU64,
}

impl Absent {
    /// About how often a search reads the clock. A clock that stood still would never end one.
    const MICROSECONDS_PER_READING: u64 = 100;

    const fn new() -> Self {
        Self { readings: AtomicU64::new(0), draws: AtomicU64::new(0) }
    }
}

impl Host for Absent {
    fn now(&self) -> Duration {
        let readings = self.readings.fetch_add(1, Relaxed);
        Duration::from_micros(readings * Self::MICROSECONDS_PER_READING)
    }

    fn fill_random(&self, bytes: &mut [u8]) {
        let draw = self.draws.fetch_add(1, Relaxed);
        rand::Rng::fill_bytes(&mut ChaCha12Rng::seed_from_u64(draw), bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn with_no_host_time_passes_and_draws_differ() {
        let absent = host();
        assert!(absent.now() < absent.now());
        let (mut first, mut second) = ([0; 32], [0; 32]);
        absent.fill_random(&mut first);
        absent.fill_random(&mut second);
        assert_ne!(first, second);
    }
}

//! How a process behaves under `stratego test`: chance repeats, and the clocks of games move only when they are told to.
//!
//! Only whoever starts the process can ask for this. No command does, and secrets never come from here.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use super::lock;

/// The environment variable by which `stratego test` asks its engines for a rehearsal.
pub const VARIABLE: &str = "STRATEGO_REHEARSAL";

static IS_ON: AtomicBool = AtomicBool::new(false);
static DRAWS: AtomicU64 = AtomicU64::new(0);
static TIME: Mutex<Duration> = Mutex::new(Duration::ZERO);

/// Makes the rest of this process a rehearsal.
pub fn begin() {
    IS_ON.store(true, Relaxed);
}

#[inline]
pub(crate) fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

pub(crate) fn advance(by: Duration) {
    let mut time = lock(&TIME);
    *time = time.saturating_add(by);
}

/// The time by which clocks run and a `wait` ends. A search goes by [`now`](super::now), or it would never end.
pub(crate) fn game_time() -> Duration {
    if is_on() { *lock(&TIME) } else { super::now() }
}

/// A generator for setups, moves and sides. Outside a rehearsal it is as secret as [`rng`](super::rng).
pub(crate) fn chance() -> ChaCha12Rng {
    if is_on() { ChaCha12Rng::seed_from_u64(DRAWS.fetch_add(1, Relaxed) + 1) } else { super::rng() }
}

//! What stands in for an operating system: the embedder's clock and entropy, and one thread.

use std::io;
use std::thread::JoinHandle;
use std::time::Duration;

use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;

use super::supplied::host;

pub(crate) fn now() -> Duration {
    host().now()
}

pub(crate) fn rng() -> ChaCha12Rng {
    let mut seed = <ChaCha12Rng as SeedableRng>::Seed::default();
    host().fill_random(&mut seed);
    ChaCha12Rng::from_seed(seed)
}

/// It may return early, which does no harm, as every caller sleeps in a loop.
pub(crate) fn sleep(duration: Duration) {
    host().sleep(duration);
}

pub(crate) fn spawn(_name: &str, _work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    Err(io::ErrorKind::Unsupported.into())
}

/// The caller's thread alone, however many are asked for.
#[derive(Clone, Debug)]
pub(crate) struct Threads;

impl Threads {
    pub(crate) const fn new(_count: usize) -> Self {
        Self
    }

    pub(crate) const fn lend(&self) -> Self {
        Self
    }

    pub(crate) const fn count(&self) -> usize {
        1
    }

    pub(crate) fn run(&self, _used: usize, lead: impl FnOnce(), _help: impl Fn() + Sync) {
        lead();
    }
}

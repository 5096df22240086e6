//! How long the player may think.

use std::time::{Duration, Instant};

/// The search ends at the first limit that it reaches. With none, it goes on until it is stopped.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Limits {
    pub(crate) time: Option<Duration>,
    pub(crate) nodes: Option<u64>,
    /// Time that is not used stays on a clock.
    pub(crate) on_clock: bool,
}

impl Limits {
    pub(super) fn are_reached(self, nodes: u64, start: Instant) -> bool {
        self.nodes.is_some_and(|most| nodes >= most) || self.time.is_some_and(|time| start.elapsed() >= time)
    }

    /// How many of the threads are of use. In a tiny search more would only spend its nodes.
    pub(super) fn useful_threads(self, threads: usize) -> usize {
        const NODES_PER_THREAD: u64 = 1000;
        (self.likely_nodes(1) / NODES_PER_THREAD).clamp(1, threads as u64) as usize
    }

    /// A rough guess at the size of the search.
    pub(super) fn likely_nodes(self, threads: usize) -> u64 {
        const NODES_PER_MICROSECOND: u128 = 3;
        let in_time = |time: Duration| time.as_micros() * NODES_PER_MICROSECOND * threads as u128;
        let in_time = self.time.and_then(|time| in_time(time).try_into().ok());
        [self.nodes, in_time].into_iter().flatten().min().unwrap_or(u64::MAX)
    }
}

/// One side's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Clock {
    pub(crate) left: Duration,
    /// What each move adds.
    pub(crate) increment: Duration,
}

impl Clock {
    /// The time to spend on one move.
    ///
    /// A game may last thousands of plies, each of which costs a little even with no thought, so a
    /// reserve is never spent. Some of the increment is left over, which refills it.
    pub(crate) fn budget(self) -> Duration {
        const RESERVE: Duration = Duration::from_secs(1);
        const LATENCY: Duration = Duration::from_millis(100);
        let share = self.left.saturating_sub(RESERVE) / 80;
        share + (self.increment / 4 * 3).min(self.left.saturating_sub(LATENCY) / 8)
    }
}

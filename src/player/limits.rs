//! How long the player may think.

use std::time::Duration;

use crate::host;

/// How long an [`Agent`](crate::Agent) may think. A search ends at the first limit that it reaches.
///
/// ```
/// use std::time::Duration;
/// use stratego::Limits;
///
/// let limits = Limits::time(Duration::from_millis(100)).and(Limits::nodes(50_000));
/// assert_eq!(limits.time, Some(Duration::from_millis(100)));
/// assert_eq!(limits.nodes, Some(50_000));
///
/// // On a clock, a move gets a small share of what is left.
/// let blitz = Limits::clock(Duration::from_secs(180), Duration::from_secs(2));
/// assert!(blitz.time < Some(Duration::from_secs(5)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The longest time for this move.
    pub time: Option<Duration>,
    /// The most positions to visit.
    pub nodes: Option<u64>,
    /// Time that is not used stays on a clock, so a forced move is played at once.
    pub(crate) on_clock: bool,
}

impl Limits {
    /// No limit, for a search that an [`Observer`](crate::Observer) will end.
    pub const INFINITE: Self = Self { time: None, nodes: None, on_clock: false };

    /// A fixed time for the move.
    pub const fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::INFINITE }
    }

    /// A number of positions to visit, which gives the same move on a slow machine as on a quick one.
    pub const fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::INFINITE }
    }

    /// A share of the time that is `left` on the mover's clock, to which each move adds `increment`.
    pub fn clock(left: Duration, increment: Duration) -> Self {
        Self { on_clock: true, ..Self::time(Clock { left, increment }.budget()) }
    }

    /// Both limits at once.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        let has_fixed_time = |limits: Self| limits.time.is_some() && !limits.on_clock;
        let has_clock = self.on_clock || other.on_clock;
        Self {
            time: self.time.into_iter().chain(other.time).min(),
            nodes: self.nodes.into_iter().chain(other.nodes).min(),
            on_clock: has_clock && !has_fixed_time(self) && !has_fixed_time(other),
        }
    }

    /// `start` is a reading of [`host::now`].
    pub(super) fn are_reached(self, nodes: u64, start: Duration) -> bool {
        let out_of_nodes = self.nodes.is_some_and(|most| nodes >= most);
        out_of_nodes || self.time.is_some_and(|time| host::now().saturating_sub(start) >= time)
    }

    /// The share of these limits that the tactical search gets, if they leave enough for playouts.
    pub(super) fn before_playouts(self, threads: usize) -> Option<Self> {
        /// Less than this would pay for hardly two trials.
        const LEAST_FOR_PLAYOUTS: u64 = 100_000;
        const TACTICAL_SHARE: u64 = 16;
        const LEAST_TACTICAL: u64 = 8_000;
        const MOST_TACTICAL: u64 = 2_000_000;

        let nodes = self.likely_nodes(threads);
        let tactical = (nodes / TACTICAL_SHARE).clamp(LEAST_TACTICAL, MOST_TACTICAL);
        (nodes >= LEAST_FOR_PLAYOUTS).then_some(Self::nodes(tactical))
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
        const MOVES_TO_PLAN_FOR: u32 = 80;
        /// The increment comes only after the move, so no more than this part of the clock is lent against it.
        const LARGEST_LOAN: u32 = 8;

        let share = self.left.saturating_sub(RESERVE) / MOVES_TO_PLAN_FOR;
        let most_of_increment = self.increment / 4 * 3;
        let affordable = self.left.saturating_sub(LATENCY) / LARGEST_LOAN;
        share + most_of_increment.min(affordable)
    }
}

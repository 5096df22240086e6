//! What a player is told about its time, and how long the host really waits.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::{BySide, Side};
use crate::notation::ClockText;
use crate::protocol::GoLimits;
use crate::table::Clocks;

/// The pace, in nodes a millisecond, below which a search that has only a node limit counts as hung.
const SLOWEST_SEARCH: u64 = 100;

/// The time to take note of a move, which needs no thought.
const TIME_TO_NOTICE: Duration = Duration::from_secs(1);

/// The limits on thinking, named after their flags. Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeLimits {
    pub(crate) movetime: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<u32>,
    pub(crate) increment: u32,
    pub(crate) grace: u32,
    pub(crate) timeout: u32,
}

fn millis(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

impl TimeLimits {
    pub(crate) const DEFAULT_MOVETIME: u32 = 100;
    pub(crate) const DEFAULT_GRACE: u32 = 1000;

    /// No limit on thinking yet, and these allowances.
    pub(crate) const fn new(grace: u32, timeout: u32) -> Self {
        Self { movetime: None, nodes: None, time: None, increment: 0, grace, timeout }
    }

    /// These limits, with the usual time for a move if nothing else would end a search.
    pub(crate) fn or_default(self) -> Self {
        let is_unlimited = self.movetime.is_none() && self.nodes.is_none() && self.time.is_none();
        if is_unlimited { Self { movetime: Some(Self::DEFAULT_MOVETIME), ..self } } else { self }
    }

    /// The wait for a bot to start and give its setup.
    pub(super) fn for_setup(&self) -> Duration {
        millis(self.timeout) + millis(self.grace)
    }

    /// The wait for a bot to take note of a move.
    pub(super) fn for_notice(&self) -> Duration {
        TIME_TO_NOTICE + millis(self.grace)
    }

    /// How long a side may take over its move before it has lost.
    pub(super) fn for_move(&self, side: Side, clocks: Option<Clocks>) -> Duration {
        let Self { movetime, nodes, grace, timeout, .. } = *self;
        let by_movetime = movetime.map(|movetime| millis(movetime) + millis(grace));
        let by_clock = clocks.map(|clocks| clocks.left[side]);
        let tightest = by_movetime.into_iter().chain(by_clock).min();
        let search = u32::try_from(nodes.unwrap_or(0) / SLOWEST_SEARCH).unwrap_or(u32::MAX);
        tightest.unwrap_or(millis(timeout) + millis(search) + millis(grace))
    }

    /// The clocks at the start of a match's game, with the grace.
    pub(crate) fn clocks(&self) -> Option<Clocks> {
        let time = self.time?;
        // A control needs some time, but here a player may live on the grace alone.
        let control = ClockText { time: time.max(1).into(), inc: self.increment.into(), delay: 0 }.try_into().ok()?;
        Some(self.with_grace(Clocks {
            control,
            left: BySide::from_fn(|_| millis(time)),
            running: None,
            turn_so_far: Duration::ZERO,
        }))
    }

    /// The grace goes on the clocks, so that an overrun is a debt and not free at every move.
    pub(super) fn with_grace(&self, clocks: Clocks) -> Clocks {
        Clocks { left: BySide::from_fn(|side| clocks.left[side] + millis(self.grace)), ..clocks }
    }

    /// The limits as the mover is told them, which is without the grace.
    pub(super) fn go(&self, clocks: Option<Clocks>) -> GoLimits {
        GoLimits {
            movetime: self.movetime.map(millis),
            nodes: self.nodes,
            clocks: Side::ALL.map(|side| Some(clocks?.left[side].saturating_sub(millis(self.grace)))),
            increments: [clocks.map(|clocks| clocks.control.gain()); 2],
            infinite: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNLIMITED: TimeLimits = TimeLimits::new(50, 5000);

    #[test]
    fn a_clock_loses_what_is_spent_and_gains_its_increment() {
        let limits = TimeLimits { time: Some(1000), increment: 10, ..UNLIMITED };
        let mut clocks = limits.clocks().unwrap();
        assert_eq!(limits.go(Some(clocks)).to_string(), " rtime 1000 btime 1000 rinc 10 binc 10");
        clocks.left[Side::Red] = clocks.control.after_move(clocks.left[Side::Red], millis(300));
        assert_eq!(limits.go(Some(clocks)).to_string(), " rtime 710 btime 1000 rinc 10 binc 10");
        assert_eq!(Side::ALL.map(|side| limits.for_move(side, Some(clocks))), [millis(760), millis(1050)]);
    }

    #[test]
    fn the_grace_on_a_clock_is_given_once() {
        let limits = TimeLimits { time: Some(100), ..UNLIMITED };
        let mut clocks = limits.clocks().unwrap();
        clocks.left[Side::Blue] = clocks.control.after_move(clocks.left[Side::Blue], millis(130));
        assert_eq!(limits.go(Some(clocks)).to_string(), " rtime 100 btime 0 rinc 0 binc 0");
        assert_eq!(limits.for_move(Side::Blue, Some(clocks)), millis(20));
    }

    #[test]
    fn the_tightest_limit_holds() {
        let allowance = |limits: TimeLimits| limits.for_move(Side::Red, limits.clocks());
        assert_eq!(allowance(TimeLimits { movetime: Some(200), time: Some(100), ..UNLIMITED }), millis(150));
        assert_eq!(allowance(TimeLimits { movetime: Some(20), time: Some(100), ..UNLIMITED }), millis(70));
        assert_eq!(allowance(TimeLimits { movetime: Some(20), nodes: Some(u64::MAX), ..UNLIMITED }), millis(70));
        assert_eq!(allowance(TimeLimits { time: Some(0), ..UNLIMITED }), millis(50));
        let longest = TimeLimits { time: Some(u32::MAX), increment: u32::MAX, ..UNLIMITED };
        assert_eq!(allowance(longest), millis(u32::MAX) + millis(50));
        assert_eq!(allowance(TimeLimits { nodes: Some(10_000), ..UNLIMITED }), millis(5150));
    }
}

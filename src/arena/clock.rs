//! What a player is told about its time, and how long the host really waits.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::{BySide, Side};
use crate::player::Limits;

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
}

/// The limits of one move, as the mover is told them. It displays as the protocol's command.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Go {
    pub(crate) movetime: Option<u32>,
    pub(crate) nodes: Option<u64>,
    pub(crate) clocks: Option<BySide<Duration>>,
    pub(crate) increment: Duration,
}

impl Go {
    pub(super) fn limits(self, mover: Side) -> Limits {
        let by_time = self.movetime.map(millis).map(Limits::time);
        let by_nodes = self.nodes.map(Limits::nodes);
        let by_clock = self.clocks.map(|left| Limits::clock(left[mover], self.increment));
        [by_time, by_nodes, by_clock].into_iter().flatten().fold(Limits::INFINITE, Limits::and)
    }
}

impl fmt::Display for Go {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("go")?;
        if let Some(movetime) = self.movetime {
            write!(f, " movetime {movetime}")?;
        }
        if let Some(nodes) = self.nodes {
            write!(f, " nodes {nodes}")?;
        }
        if let Some(left) = self.clocks {
            let [red, blue] = Side::ALL.map(|side| left[side].as_millis());
            let increment = self.increment.as_millis();
            write!(f, " rtime {red} btime {blue} rinc {increment} binc {increment}")?;
        }
        Ok(())
    }
}

/// Both clocks of one game.
#[derive(Debug)]
pub(super) struct Clocks {
    limits: TimeLimits,
    /// The time on each clock, with the grace on top. So an overrun is a debt, and not free at every move.
    left: Option<BySide<Duration>>,
}

impl Clocks {
    pub(super) fn new(limits: TimeLimits) -> Self {
        let at_start = limits.time.map(|time| millis(time) + millis(limits.grace));
        Self { limits, left: at_start.map(|time| BySide::from_fn(|_| time)) }
    }

    pub(super) fn go(&self) -> Go {
        let TimeLimits { movetime, nodes, increment, grace, .. } = self.limits;
        let without_grace = |left: BySide<Duration>| BySide::from_fn(|side| left[side].saturating_sub(millis(grace)));
        Go { movetime, nodes, clocks: self.left.map(without_grace), increment: millis(increment) }
    }

    /// How long a side may take over its move before it has lost.
    pub(super) fn allowance(&self, side: Side) -> Duration {
        let TimeLimits { movetime, nodes, grace, timeout, .. } = self.limits;
        let by_movetime = movetime.map(|movetime| millis(movetime) + millis(grace));
        let by_clock = self.left.map(|left| left[side]);
        let tightest = by_movetime.into_iter().chain(by_clock).min();
        let search = u32::try_from(nodes.unwrap_or(0) / SLOWEST_SEARCH).unwrap_or(u32::MAX);
        tightest.unwrap_or(millis(timeout) + millis(search) + millis(grace))
    }

    pub(super) fn charge(&mut self, side: Side, spent: Duration) {
        if let Some(left) = &mut self.left {
            left[side] = left[side].saturating_sub(spent) + millis(self.limits.increment);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNLIMITED: TimeLimits = TimeLimits::new(50, 5000);

    #[test]
    fn a_clock_loses_what_is_spent_and_gains_its_increment() {
        let mut clocks = Clocks::new(TimeLimits { time: Some(1000), increment: 10, ..UNLIMITED });
        assert_eq!(clocks.go().to_string(), "go rtime 1000 btime 1000 rinc 10 binc 10");
        clocks.charge(Side::Red, millis(300));
        assert_eq!(clocks.go().to_string(), "go rtime 710 btime 1000 rinc 10 binc 10");
        assert_eq!(Side::ALL.map(|side| clocks.allowance(side)), [millis(760), millis(1050)]);
    }

    #[test]
    fn the_grace_on_a_clock_is_given_once() {
        let mut clocks = Clocks::new(TimeLimits { time: Some(100), ..UNLIMITED });
        clocks.charge(Side::Blue, millis(130));
        assert_eq!(clocks.go().to_string(), "go rtime 100 btime 0 rinc 0 binc 0");
        assert_eq!(clocks.allowance(Side::Blue), millis(20));
    }

    #[test]
    fn the_tightest_limit_holds() {
        let allowance = |limits| Clocks::new(limits).allowance(Side::Red);
        assert_eq!(allowance(TimeLimits { movetime: Some(200), time: Some(100), ..UNLIMITED }), millis(150));
        assert_eq!(allowance(TimeLimits { movetime: Some(20), time: Some(100), ..UNLIMITED }), millis(70));
        assert_eq!(allowance(TimeLimits { movetime: Some(20), nodes: Some(u64::MAX), ..UNLIMITED }), millis(70));
        assert_eq!(allowance(TimeLimits { nodes: Some(10_000), ..UNLIMITED }), millis(5150));
    }
}

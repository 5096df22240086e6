//! What a player is told about its time, and how long the host really waits.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::game::{BySide, Side};

/// The pace, in nodes a millisecond, below which a search that has only a node limit counts as hung.
const SLOWEST_SEARCH: u64 = 100;

/// The limits on thinking, named after their flags. Times are in milliseconds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct TimeControl {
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

impl TimeControl {
    /// The wait for a bot to start and give its setup.
    pub(super) fn for_setup(&self) -> Duration {
        millis(self.timeout) + millis(self.grace)
    }

    /// The wait for a bot to take note of a move, which needs no thought.
    pub(super) fn for_notice(&self) -> Duration {
        Duration::from_secs(1) + millis(self.grace)
    }
}

/// Both clocks of one game.
#[derive(Debug)]
pub(super) struct Clocks {
    control: TimeControl,
    /// The time on each clock, with the grace on top. So an overrun is a debt, and not free at every move.
    left: Option<BySide<Duration>>,
}

impl Clocks {
    pub(super) fn new(control: TimeControl) -> Self {
        Self { control, left: control.time.map(|time| BySide::from_fn(|_| millis(time) + millis(control.grace))) }
    }

    /// The line that asks for a move.
    pub(super) fn go(&self) -> String {
        let TimeControl { movetime, nodes, increment, grace, .. } = self.control;
        let mut words = vec!["go".to_owned()];
        words.extend(movetime.map(|movetime| format!("movetime {movetime}")));
        words.extend(nodes.map(|nodes| format!("nodes {nodes}")));
        words.extend(self.left.map(|left| {
            let [red, blue] = Side::ALL.map(|side| left[side].saturating_sub(millis(grace)).as_millis());
            format!("rtime {red} btime {blue} rinc {increment} binc {increment}")
        }));
        words.join(" ")
    }

    /// How long a side may take over its move before it has lost.
    pub(super) fn allowance(&self, side: Side) -> Duration {
        let TimeControl { movetime, nodes, grace, timeout, .. } = self.control;
        let for_move = movetime.map(|movetime| millis(movetime) + millis(grace));
        let limit = for_move.into_iter().chain(self.left.map(|left| left[side])).min();
        let search = u32::try_from(nodes.unwrap_or(0) / SLOWEST_SEARCH).unwrap_or(u32::MAX);
        limit.unwrap_or(millis(timeout) + millis(search) + millis(grace))
    }

    pub(super) fn charge(&mut self, side: Side, spent: Duration) {
        if let Some(left) = &mut self.left {
            left[side] = left[side].saturating_sub(spent) + millis(self.control.increment);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNLIMITED: TimeControl =
        TimeControl { movetime: None, nodes: None, time: None, increment: 0, grace: 50, timeout: 5000 };

    #[test]
    fn a_clock_loses_what_is_spent_and_gains_its_increment() {
        let mut clocks = Clocks::new(TimeControl { time: Some(1000), increment: 10, ..UNLIMITED });
        assert_eq!(clocks.go(), "go rtime 1000 btime 1000 rinc 10 binc 10");
        clocks.charge(Side::Red, millis(300));
        assert_eq!(clocks.go(), "go rtime 710 btime 1000 rinc 10 binc 10");
        assert_eq!(Side::ALL.map(|side| clocks.allowance(side)), [millis(760), millis(1050)]);
    }

    #[test]
    fn the_grace_on_a_clock_is_given_once() {
        let mut clocks = Clocks::new(TimeControl { time: Some(100), ..UNLIMITED });
        clocks.charge(Side::Blue, millis(130));
        assert_eq!(clocks.go(), "go rtime 100 btime 0 rinc 0 binc 0");
        assert_eq!(clocks.allowance(Side::Blue), millis(20));
    }

    #[test]
    fn the_tightest_limit_holds() {
        let allowance = |control| Clocks::new(control).allowance(Side::Red);
        assert_eq!(allowance(TimeControl { movetime: Some(200), time: Some(100), ..UNLIMITED }), millis(150));
        assert_eq!(allowance(TimeControl { movetime: Some(20), time: Some(100), ..UNLIMITED }), millis(70));
        assert_eq!(allowance(TimeControl { movetime: Some(20), nodes: Some(u64::MAX), ..UNLIMITED }), millis(70));
        assert_eq!(allowance(TimeControl { nodes: Some(10_000), ..UNLIMITED }), millis(5150));
    }
}

//! Waiting for a child, which is not charged for time in which the host stood still.

use std::time::{Duration, Instant};

use crate::client::{Monitor, Silence};

/// A wait looks this often at whether the host is to stop. Nor is a system then handed a
/// timeout that it cannot take, as `poll` on macOS cannot take one past 2³¹ ms.
const LONGEST_SLICE: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(super) struct Patience {
    monitor: Monitor,
    /// The time that the host had lost when it last sent something.
    lost_at_request: Duration,
}

impl Patience {
    pub(super) fn new(monitor: &Monitor) -> Self {
        Self { monitor: monitor.clone(), lost_at_request: monitor.standstill().lost }
    }

    /// Notes that the host is sending something.
    pub(super) fn renew(&mut self) {
        self.lost_at_request = self.monitor.standstill().lost;
    }

    /// A deadline, put off by the time for which the host has stood still since its last request.
    pub(super) fn extended(&self, deadline: Instant) -> Instant {
        deadline + (self.monitor.standstill().lost - self.lost_at_request)
    }

    /// Repeats `attempt`, which may wait for as long as it is told, until it gives something.
    pub(super) fn wait<T>(
        &self,
        deadline: Instant,
        mut attempt: impl FnMut(Duration) -> Result<Option<T>, Silence>,
    ) -> Result<T, Silence> {
        loop {
            if self.monitor.is_stopped() {
                return Err(Silence::Stopped);
            }
            // The time is read first, so that a gap just after it cannot count against the child.
            let now = Instant::now();
            let left = self.extended(deadline).saturating_duration_since(now);
            match attempt(left.min(LONGEST_SLICE))? {
                Some(done) => return Ok(done),
                None if left.is_zero() => return Err(Silence::Late),
                None => {}
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_longest_timeout_is_waited_for_in_slices() {
        let patience = Patience::new(&Monitor::start().unwrap());
        let deadline = Instant::now() + Duration::from_millis(u32::MAX.into());
        assert_eq!(patience.wait(deadline, |slice| Ok(Some(slice))), Ok(LONGEST_SLICE));
    }
}

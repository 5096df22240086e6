//! The host's watch on itself: whether it has been told to stop, and whether it has stood still.

#[cfg(feature = "cli")]
mod signals;

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::thread;
use std::time::{Duration, Instant};

use crate::host::lock;

/// How often the monitor's thread looks at the time.
const HEARTBEAT: Duration = Duration::from_millis(20);
/// A longer gap between two looks is time in which the host did not run. A shorter is for the grace to cover.
const LONGEST_USUAL_GAP: Duration = Duration::from_millis(100);
/// A busy machine makes short gaps. One of this length means that the host was frozen.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);

/// How much the host has stood still since its monitor started.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standstill {
    /// The time that it has lost, which is charged to no player.
    pub(crate) lost: Duration,
    /// How often it was suspended or frozen.
    pub(crate) pauses: u64,
}

/// A handle that all the threads of a match share.
#[derive(Clone, Debug)]
pub(crate) struct Monitor(Arc<MonitorState>);

#[derive(Debug)]
struct MonitorState {
    stopped: AtomicBool,
    /// The number of the signal that told the host to stop, or 0.
    signal: Arc<AtomicUsize>,
    /// Set by the signal that ends a suspension.
    resumed: Arc<AtomicBool>,
    pulse: Mutex<Pulse>,
}

#[derive(Debug)]
struct Pulse {
    last_look: Instant,
    standstill: Standstill,
}

impl Pulse {
    fn look(&mut self, now: Instant, was_resumed: bool) -> Standstill {
        let gap = now.saturating_duration_since(self.last_look);
        self.last_look = now;
        if gap > LONGEST_USUAL_GAP {
            self.standstill.lost += gap;
        }
        if gap >= SHORTEST_PAUSE || was_resumed {
            self.standstill.pauses += 1;
        }
        self.standstill
    }
}

impl Monitor {
    /// Starts a thread, which ends when the last handle is dropped.
    pub(crate) fn start() -> io::Result<Self> {
        let pulse = Pulse { last_look: Instant::now(), standstill: Standstill::default() };
        let shared = Arc::new(MonitorState {
            stopped: AtomicBool::new(false),
            signal: Arc::default(),
            resumed: Arc::default(),
            pulse: Mutex::new(pulse),
        });
        let watched = Arc::downgrade(&shared);
        thread::Builder::new().name("monitor".to_owned()).spawn(move || beat(&watched))?;
        Ok(Self(shared))
    }

    /// Ends every game, and every wait for a process.
    pub(crate) fn stop(&self) {
        self.0.stopped.store(true, Ordering::SeqCst);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.stopped.load(Ordering::SeqCst) || self.signal().is_some()
    }

    /// The signal that told the host to stop, if one did.
    pub(crate) fn signal(&self) -> Option<u8> {
        let number = self.0.signal.load(Ordering::SeqCst);
        u8::try_from(number).ok().filter(|&number| number > 0)
    }

    /// Whichever thread wakes first after a gap finds it, so the answer is never behind.
    pub(crate) fn standstill(&self) -> Standstill {
        let mut pulse = lock(&self.0.pulse);
        let was_resumed = self.0.resumed.swap(false, Ordering::SeqCst);
        pulse.look(Instant::now(), was_resumed)
    }
}

fn beat(watched: &Weak<MonitorState>) {
    while let Some(shared) = watched.upgrade() {
        Monitor(shared).standstill();
        thread::sleep(HEARTBEAT);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_gap_is_lost_time_and_a_long_one_is_also_a_pause() {
        let mut now = Instant::now();
        let mut pulse = Pulse { last_look: now, standstill: Standstill::default() };
        let mut after = |gap, was_resumed| {
            now += Duration::from_millis(gap);
            let Standstill { lost, pauses } = pulse.look(now, was_resumed);
            (lost.as_millis(), pauses)
        };
        assert_eq!(after(11, false), (0, 0));
        assert_eq!(after(200, false), (200, 0));
        assert_eq!(after(4000, false), (4200, 1));
        assert_eq!(after(11, true), (4200, 2));
    }
}

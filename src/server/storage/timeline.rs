//! The time by which games live. It stands still while the server is down, or could not store a move.

use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use tokio::sync::Notify;

use crate::host::lock;

/// Time runs on for only this long after the storage last showed that it was ready. So a stopped process, a slow
/// disk and a locked database all stop the clocks, though none of them says so.
const LONGEST_GAP: Duration = Duration::from_millis(200);
/// How often an idle storage shows that.
pub(super) const PULSE: Duration = Duration::from_millis(50);

pub(crate) struct Timeline {
    reading: Mutex<TimeReading>,
    /// It moves only when it is [advanced](Self::advance), for tests.
    is_manual: bool,
    advanced: Notify,
}

struct TimeReading {
    time: Duration,
    running_since: Option<Instant>,
}

impl TimeReading {
    fn now(&self) -> Duration {
        self.time + self.running_since.map_or(Duration::ZERO, |since| since.elapsed().min(LONGEST_GAP))
    }
}

impl Timeline {
    pub(crate) fn starting_at(time: Duration, is_manual: bool) -> Self {
        let reading = TimeReading { time, running_since: (!is_manual).then(Instant::now) };
        Self { reading: Mutex::new(reading), is_manual, advanced: Notify::new() }
    }

    pub(super) fn now(&self) -> Duration {
        lock(&self.reading).now()
    }

    /// Call it at least once a [`PULSE`], to say whether a move could be stored now.
    pub(super) fn set_running(&self, running: bool) {
        let mut reading = lock(&self.reading);
        *reading = TimeReading { time: reading.now(), running_since: (running && !self.is_manual).then(Instant::now) };
    }

    /// The date in UTC, as in `2026-12-31`. A manual clock has none, so that its records are the same every day.
    pub(crate) fn today(&self) -> Option<String> {
        let now = humantime::format_rfc3339(SystemTime::now()).to_string();
        now.split_once('T').filter(|_| !self.is_manual).map(|(date, _)| date.to_owned())
    }

    pub(crate) fn advance(&self, by: Duration) {
        lock(&self.reading).time += by;
        self.advanced.notify_waiters();
    }

    pub(crate) async fn sleep_until(&self, time: Duration) {
        loop {
            let advanced = self.advanced.notified();
            match time.saturating_sub(self.now()) {
                Duration::ZERO => return,
                _ if self.is_manual => advanced.await,
                left => tokio::time::sleep(left).await,
            }
        }
    }
}

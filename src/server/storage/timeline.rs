//! The time by which games live. It stands still while the server is down, or cannot store a move.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use tokio::sync::Notify;

use crate::host::lock;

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
        self.time + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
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

    pub(super) fn set_running(&self, running: bool) {
        let mut reading = lock(&self.reading);
        if !self.is_manual && running != reading.running_since.is_some() {
            *reading = TimeReading { time: reading.now(), running_since: running.then(Instant::now) };
        }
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

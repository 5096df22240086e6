//! The time by which tables live. It stands still while the server is down, or cannot store a move.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::host::lock;

pub(super) struct Timeline(Mutex<Reading>);

struct Reading {
    time: Duration,
    running_since: Option<Instant>,
}

impl Reading {
    fn now(&self) -> Duration {
        self.time + self.running_since.map_or(Duration::ZERO, |since| since.elapsed())
    }
}

impl Timeline {
    pub(super) fn starting_at(time: Duration) -> Self {
        Self(Mutex::new(Reading { time, running_since: Some(Instant::now()) }))
    }

    pub(super) fn now(&self) -> Duration {
        lock(&self.0).now()
    }

    pub(super) fn set_running(&self, running: bool) {
        let mut reading = lock(&self.0);
        if running != reading.running_since.is_some() {
            *reading = Reading { time: reading.now(), running_since: running.then(Instant::now) };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_goes_on_from_where_it_stood() {
        let timeline = Timeline::starting_at(Duration::from_secs(7));
        timeline.set_running(false);
        let stood = timeline.now();
        std::thread::sleep(Duration::from_millis(2));
        assert_eq!(timeline.now(), stood);
        timeline.set_running(true);
        std::thread::sleep(Duration::from_millis(2));
        assert!(stood >= Duration::from_secs(7) && timeline.now() > stood);
    }
}

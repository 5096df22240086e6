//! Running the computer player while Python's other threads go on.

use std::time::{Duration, Instant};

use pyo3::prelude::*;
use stratego::{Computer, Limits, Observer};

use crate::words;

pub const USUAL_LIMITS: Limits = Limits::time(Duration::from_secs(1));
/// Looking for a signal takes the GIL, so it is done seldom.
const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

pub fn computer(seed: Option<u64>) -> Computer {
    seed.map_or_else(Computer::new, Computer::seeded)
}

/// Who searches, and for how long.
#[derive(FromPyObject)]
pub struct Search {
    movetime: Option<u64>,
    nodes: Option<u64>,
    level: i64,
    seed: Option<u64>,
    threads: usize,
}

impl Search {
    /// Calls `think` without the GIL, and with the `usual` limits if none are given.
    /// Ctrl-C ends it with `KeyboardInterrupt`.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        usual: Limits,
        think: impl FnOnce(&Computer, Limits, &mut dyn Observer) -> T + Send,
    ) -> PyResult<T> {
        let mut computer = computer(self.seed);
        computer.set_level(words::level(self.level)?);
        computer.set_threads(self.threads);
        let mut signals = Signals { looked: Instant::now(), raised: None };
        let thought = py.detach(|| think(&computer, self.limits().unwrap_or(usual), &mut signals));
        signals.raised.map_or(Ok(thought), Err)
    }

    fn limits(&self) -> Option<Limits> {
        let time = self.movetime.map(Duration::from_millis).map(Limits::time);
        let given = time.into_iter().chain(self.nodes.map(Limits::nodes));
        given.reduce(Limits::and)
    }
}

/// Stops a search when one of Python's signal handlers raises an exception.
struct Signals {
    looked: Instant,
    raised: Option<PyErr>,
}

impl Observer for Signals {
    fn should_stop(&mut self) -> bool {
        if self.raised.is_none() && self.looked.elapsed() >= BETWEEN_LOOKS {
            self.raised = Python::try_attach(|py| py.check_signals().err()).flatten();
            self.looked = Instant::now();
        }
        self.raised.is_some()
    }
}

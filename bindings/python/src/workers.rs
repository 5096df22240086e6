//! Sharing a batch's work among threads.

use std::process;
use std::sync::{Mutex, OnceLock, PoisonError};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The caller's thread and its helpers. The caller works too, as a step can be over before a helper has woken.
pub struct Workers {
    helpers: Option<ThreadPool>,
    /// A forked child has none of its parent's threads.
    process: u32,
}

impl Workers {
    pub fn new(threads: usize) -> PyResult<Self> {
        let start = || ThreadPoolBuilder::new().num_threads(threads - 1).thread_name(|_| "batch".to_owned()).build();
        let helpers = (threads > 1).then(start).transpose();
        let helpers = helpers.map_err(|error| PyOSError::new_err(format!("cannot start a thread: {error}")))?;
        Ok(Self { helpers, process: process::id() })
    }

    /// Does each job on whichever thread is free. If some fail, it returns the error of one.
    pub fn run<J>(
        &self,
        jobs: impl Iterator<Item = J> + Send,
        work: impl Fn(J) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let (jobs, failure) = (Mutex::new(jobs), OnceLock::new());
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || {
            while let Some(job) = next() {
                if let Err(error) = work(job) {
                    failure.get_or_init(|| error);
                }
            }
        };
        match self.helpers.as_ref().filter(|_| self.process == process::id()) {
            Some(helpers) => helpers.in_place_scope(|scope| {
                (0..helpers.current_num_threads()).for_each(|_| scope.spawn(|_| drain()));
                drain();
            }),
            None => drain(),
        }
        failure.into_inner().map_or(Ok(()), Err)
    }
}

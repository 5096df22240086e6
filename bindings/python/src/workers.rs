//! Sharing work among threads, where the work may be over sooner than a sleeping thread wakes.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};
use std::{iter, process, thread};

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How long a thread stays awake for another. It spans the little that Python does between two quick steps.
const PATIENCE: Duration = Duration::from_micros(100);

/// A thread's last job stays its own, as moving a small job's data to another core takes longer than the job.
const LEFT_TO_OWNER: usize = 1;

/// The caller's thread and its helpers.
pub struct Workers {
    helpers: Option<ThreadPool>,
    /// A forked child has none of its parent's threads.
    process: u32,
    /// How many runs have begun, by which the helpers see the next one coming.
    runs: Arc<AtomicUsize>,
}

impl Workers {
    pub fn new(threads: usize) -> PyResult<Self> {
        let start = || ThreadPoolBuilder::new().num_threads(threads - 1).thread_name(|_| "stratego".to_owned()).build();
        let helpers = (threads > 1).then(start).transpose();
        let helpers = helpers.map_err(|error| PyOSError::new_err(format!("cannot start a thread: {error}")))?;
        Ok(Self { helpers, process: process::id(), runs: Arc::default() })
    }

    pub fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Does each job on one of the threads. If some fail, it returns the error of one.
    pub fn run<J: Send>(&self, jobs: impl Iterator<Item = J>, work: impl Fn(J) -> PyResult<()> + Sync) -> PyResult<()> {
        self.check_and_run(jobs, |_| Ok(()), work)
    }

    /// The same, but no job is done unless all pass the check.
    pub fn check_and_run<J: Send>(
        &self,
        jobs: impl Iterator<Item = J>,
        check: impl Fn(&J) -> PyResult<()> + Sync,
        work: impl Fn(J) -> PyResult<()> + Sync,
    ) -> PyResult<()> {
        let helpers = self.helpers.as_ref().filter(|_| self.process == process::id());
        let threads = if helpers.is_some() { self.threads() } else { 1 };
        let shares = Shares::new(jobs.collect(), threads);
        let (unchecked, failure) = (AtomicUsize::new(threads), OnceLock::new());
        let do_share = |thread| {
            let fail = |error| drop(failure.set(error));
            shares.lock(thread).iter().try_for_each(&check).unwrap_or_else(fail);
            unchecked.fetch_sub(1, Ordering::Release);
            while unchecked.load(Ordering::Acquire) > 0 {
                thread::yield_now();
            }
            if failure.get().is_none() {
                shares.jobs_of(thread).for_each(|job| work(job).unwrap_or_else(fail));
            }
        };
        match helpers {
            Some(helpers) => self.on_each_thread(helpers, do_share),
            None => do_share(0),
        }
        failure.into_inner().map_or(Ok(()), Err)
    }

    /// Calls `task` with each thread's number, where the caller's is 0. Nobody sleeps over a short wait.
    fn on_each_thread(&self, helpers: &ThreadPool, task: impl Fn(usize) + Sync) {
        let run = self.runs.load(Ordering::Relaxed) + 1;
        let (runs, busy) = (Arc::clone(&self.runs), Arc::new(AtomicUsize::new(helpers.current_num_threads())));
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| task(helper.index() + 1));
            self.runs.store(run, Ordering::Relaxed);
            // A helper comes to this only when the scope has counted its task as done, so the scope ends at once.
            let still_busy = Arc::clone(&busy);
            helpers.spawn_broadcast(move |_| {
                still_busy.fetch_sub(1, Ordering::Relaxed);
                stay_awake_until(|| runs.load(Ordering::Relaxed) != run);
            });
            task(0);
            stay_awake_until(|| busy.load(Ordering::Relaxed) == 0);
        });
    }
}

fn stay_awake_until(is_due: impl Fn() -> bool) {
    let began = Instant::now();
    while !is_due() && began.elapsed() < PATIENCE {
        thread::yield_now();
    }
}

/// A run of jobs for each thread. A thread gets the same run each time, so its core's cache still holds their data.
struct Shares<J>(Vec<Share<J>>);

/// Aligned so that no two threads write to one line of the cache.
#[repr(align(128))]
struct Share<J>(Mutex<VecDeque<J>>);

impl<J> Shares<J> {
    fn new(jobs: Vec<J>, threads: usize) -> Self {
        let size = jobs.len().div_ceil(threads);
        let mut jobs = jobs.into_iter();
        Self((0..threads).map(|_| Share(Mutex::new(jobs.by_ref().take(size).collect()))).collect())
    }

    fn lock(&self, thread: usize) -> MutexGuard<'_, VecDeque<J>> {
        self.0[thread % self.0.len()].0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A thread's own jobs, and then those of any other that is far behind.
    fn jobs_of(&self, thread: usize) -> impl Iterator<Item = J> {
        let take_over = move |other| Some(self.lock(other)).filter(|jobs| jobs.len() > LEFT_TO_OWNER)?.pop_back();
        let own = iter::from_fn(move || self.lock(thread).pop_front());
        let others = (1..self.0.len()).flat_map(move |step| iter::from_fn(move || take_over(thread + step)));
        own.chain(others)
    }
}

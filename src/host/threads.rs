//! The threads that search.

use std::sync::{Arc, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The caller's thread and its helpers, which start when they are first needed and then sleep between searches.
///
/// A new thread may queue behind its parent for milliseconds though a core is idle, while a sleeping one wakes at once.
#[derive(Debug)]
pub(crate) struct Threads {
    count: usize,
    helpers: Arc<OnceLock<Option<ThreadPool>>>,
}

/// A copy has helpers of its own, so that two searches never wait for each other.
impl Clone for Threads {
    fn clone(&self) -> Self {
        Self::new(self.count)
    }
}

impl Threads {
    pub(crate) fn new(count: usize) -> Self {
        Self { count, helpers: Arc::default() }
    }

    /// The same helpers, or others if these are on loan already.
    pub(crate) fn lend(&self) -> Self {
        let is_lent = Arc::strong_count(&self.helpers) > 1;
        if is_lent { self.clone() } else { Self { count: self.count, helpers: Arc::clone(&self.helpers) } }
    }

    pub(crate) const fn count(&self) -> usize {
        self.count
    }

    /// Runs `lead` here, and `help` beside it on the rest of `used` threads. Returns when all have.
    pub(crate) fn run(&self, used: usize, lead: impl FnOnce(), help: impl Fn() + Sync) {
        let helpers = if used > 1 { self.helpers() } else { None };
        let Some(helpers) = helpers else { return lead() };
        helpers.in_place_scope(|scope| {
            (1..used).for_each(|_| scope.spawn(|_| help()));
            lead();
        });
    }

    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.count - 1).thread_name(|_| "search".to_owned());
            builder.build().inspect_err(|error| log::warn!("searching on one thread: {error}")).ok()
        };
        self.helpers.get_or_init(start).as_ref()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Barrier, Mutex};
    use std::thread;

    use super::*;

    #[test]
    fn the_same_helper_works_beside_the_caller_in_each_search() {
        let (threads, meeting, helpers) = (Threads::new(2), Barrier::new(2), Mutex::new(Vec::new()));
        for _ in 0..2 {
            let help = || {
                meeting.wait();
                helpers.lock().unwrap().push(thread::current().id());
            };
            threads.run(2, || _ = meeting.wait(), help);
        }
        let helpers = helpers.into_inner().unwrap();
        assert_eq!(helpers, [helpers[0]; 2]);
        assert_ne!(helpers[0], thread::current().id());
    }

    #[test]
    fn no_helper_starts_until_it_is_needed() {
        let (threads, mut led) = (Threads::new(64), false);
        threads.run(1, || led = true, || unreachable!());
        assert!(led && threads.helpers.get().is_none());
    }
}

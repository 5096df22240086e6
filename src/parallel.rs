//! Work on every core, whose results are wanted in order.

use std::collections::VecDeque;
use std::sync::mpsc;

use rayon::ThreadPool;

/// Does `work` on the pool's threads, each at most so many items `ahead`, and hands the results to `take` in order.
pub(crate) fn in_order<T: Send, R: Send, E>(
    pool: &ThreadPool,
    ahead: usize,
    items: impl Iterator<Item = T>,
    work: impl Fn(T) -> R + Sync,
    mut take: impl FnMut(R) -> Result<(), E>,
) -> Result<(), E> {
    let work = &work;
    pool.in_place_scope_fifo(|scope| {
        let mut started = items.fuse().map(|item| {
            let (sender, receiver) = mpsc::sync_channel(1);
            // Nobody waits for the result once `take` has failed.
            scope.spawn_fifo(move |_| drop(sender.send(work(item))));
            receiver
        });
        let mut pending: VecDeque<_> = started.by_ref().take(ahead * pool.current_num_threads()).collect();
        while let Some(oldest) = pending.pop_front() {
            pending.extend(started.next());
            // Work that has panicked gives nothing, and the scope then panics too.
            let Ok(result) = oldest.recv() else { break };
            take(result)?;
        }
        Ok(())
    })
}

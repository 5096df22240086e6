//! Threads for searches, which give way to the rest of the server.

use std::thread;

use tokio::sync::oneshot;

/// Starts work on a thread of its own. The result is `None` if there is no thread to be had, or it panics.
pub(super) fn start<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> impl Future<Output = Option<T>> {
    let (sender, result) = oneshot::channel();
    let think = move || {
        lower_priority();
        let _ = sender.send(work());
    };
    if let Err(error) = thread::Builder::new().name("search".to_owned()).spawn(think) {
        log::error!("cannot start a search: {error}");
    }
    async { result.await.ok() }
}

/// Only on Linux does this apply to the one thread, and not to the whole process.
fn lower_priority() {
    #[cfg(target_os = "linux")]
    {
        const NICENESS: i32 = 5;
        let _ = rustix::process::nice(NICENESS);
    }
}

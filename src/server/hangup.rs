//! Asking a socket to end, which it does when it would next wait for its client.

use std::sync::atomic::{AtomicBool, Ordering};
use std::task::Context;

use futures_util::task::AtomicWaker;

/// A conversation is only ever asked to end, so that none is dropped between a change and its storing.
#[derive(Default)]
pub(super) struct Hangup {
    is_asked: AtomicBool,
    waker: AtomicWaker,
}

impl Hangup {
    pub(super) fn ask(&self) {
        self.is_asked.store(true, Ordering::Release);
        self.waker.wake();
    }

    /// If it is not, the task is woken when it is.
    pub(super) fn is_asked(&self, cx: &Context<'_>) -> bool {
        self.waker.register(cx.waker());
        self.is_asked.load(Ordering::Acquire)
    }
}

//! A cap on how many of something are in use at once.

use std::sync::atomic::{AtomicUsize, Ordering};

pub(super) struct Quota {
    free: AtomicUsize,
}

/// One of a quota's places, which is free again when this is dropped.
pub(super) struct Place<'a>(&'a Quota);

impl Quota {
    pub(super) const fn new(places: usize) -> Self {
        Self { free: AtomicUsize::new(places) }
    }

    pub(super) fn take(&self) -> Option<Place<'_>> {
        self.free.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |free| free.checked_sub(1)).ok()?;
        Some(Place(self))
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.0.free.fetch_add(1, Ordering::SeqCst);
    }
}

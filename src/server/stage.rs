//! What lets `stratego test` take a server through a transcript in the same way every time.
//!
//! The runner gives its cues on the server's stdin, which no client can reach.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use tokio::sync::watch;

use crate::host::lock;
use crate::hosting::Origin;

#[derive(Default)]
pub(super) struct Stage {
    /// It has a receiver for each [`Hold`].
    round: Mutex<watch::Sender<()>>,
    /// How many `wait`s have had their turn. They are numbered in that order, from 1.
    waits: watch::Sender<u64>,
    /// The `wait` for whose reply the runner listens, so that nothing but time can end it.
    awaited: AtomicU64,
}

/// The server has not settled until this is dropped.
pub(super) type Hold = watch::Receiver<()>;

impl Stage {
    pub(super) fn hold(&self) -> Hold {
        lock(&self.round).subscribe()
    }

    /// Returns once so many `wait`s have begun, the computer has moved, and each `wait` has seen all that.
    pub(super) async fn settle(&self, waits: u64) {
        let _ = self.waits.subscribe().wait_for(|&begun| begun >= waits).await;
        // The computer may make its move after a `wait` has had its first look.
        for _ in 0..2 {
            let round = std::mem::take(&mut *lock(&self.round));
            round.send_replace(());
            round.closed().await;
        }
    }

    /// Lets time pass until this `wait` ends.
    pub(super) async fn end_wait(&self, number: u64) {
        self.awaited.store(number, Ordering::SeqCst);
        self.settle(number).await;
    }
}

/// A conversation's part in it.
pub(super) struct Part<'a> {
    stage: &'a Stage,
    hold: Hold,
    waits: Vec<(u64, Origin)>,
}

impl<'a> Part<'a> {
    pub(super) fn new(stage: &'a Stage) -> Self {
        Self { stage, hold: stage.hold(), waits: Vec::new() }
    }

    /// Joins the present round. Drop what it returns once the conversation has nothing left to answer.
    pub(super) fn renew(&mut self) -> Hold {
        std::mem::replace(&mut self.hold, self.stage.hold())
    }

    pub(super) async fn round_ends(&mut self) {
        let _ = self.hold.changed().await;
    }

    pub(super) fn count_wait(&mut self, origin: Origin) {
        self.stage.waits.send_modify(|begun| {
            *begun += 1;
            self.waits.push((*begun, origin));
        });
    }

    pub(super) fn awaited(&self) -> Option<Origin> {
        let awaited = self.stage.awaited.load(Ordering::SeqCst);
        self.waits.iter().rfind(|(number, _)| *number == awaited).map(|&(_, origin)| origin)
    }
}

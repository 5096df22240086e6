//! The thread that owns the database, and what it does when a write fails.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use rusqlite::ffi::{SQLITE_BUSY, SQLITE_FULL, SQLITE_IOERR_WRITE};
use tokio::sync::oneshot;

use super::database::VERSION;
use super::timeline::PULSE;
use super::{Database, Error, Statements, Timeline, WriterJob, rows};
use crate::refusal::{Cause, Refusal};
use crate::server::Warn;

/// How often the time is stored while a clock runs, and how often a failing disk is tried.
const HEARTBEAT: Duration = Duration::from_millis(250);
/// How often the time is stored otherwise, by which tables and sessions grow old.
const IDLE_HEARTBEAT: Duration = Duration::from_mins(1);
const LARGEST_BATCH: usize = 4096;

type Waiter = oneshot::Sender<Result<(), Refusal>>;

pub(super) struct Writer {
    database: Database,
    timeline: Arc<Timeline>,
    warn: Warn,
    stored_time: Duration,
    /// Why the last write failed, if it did.
    failure: Option<Refusal>,
    /// Those whose changes reached the log in a commit that failed. A restart might find these
    /// changes, so they are refused only once a later commit has taken their place.
    in_doubt: Vec<Waiter>,
}

struct WriteFailure {
    error: rusqlite::Error,
    may_be_stored: bool,
}

impl WriteFailure {
    const fn before_commit(error: rusqlite::Error) -> Self {
        Self { error, may_be_stored: false }
    }

    /// A commit counts once its last page is in the log. So it is surely lost only if writing the pages failed.
    fn of_commit(error: rusqlite::Error) -> Self {
        let code = error.sqlite_error().map(|error| error.extended_code.get());
        Self { error, may_be_stored: !matches!(code, Some(SQLITE_FULL | SQLITE_IOERR_WRITE | SQLITE_BUSY)) }
    }
}

impl Writer {
    pub(super) fn new(database: Database, timeline: Arc<Timeline>, warn: Warn) -> Self {
        let stored_time = timeline.now();
        Self { database, timeline, warn, stored_time, failure: None, in_doubt: Vec::new() }
    }

    pub(super) fn run(mut self, queue: &Receiver<WriterJob>) {
        loop {
            let first = match queue.recv_timeout(if self.failure.is_some() { HEARTBEAT } else { PULSE }) {
                Ok(job) => Some(job),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            self.timeline.set_running(self.failure.is_none());
            let is_idle = first.is_none();
            let (mut batch, mut waiting) = (Vec::new(), Vec::new());
            for job in first.into_iter().chain(queue.try_iter()).take(LARGEST_BATCH) {
                match job {
                    WriterJob::Read(query) => query(&self.database.connection),
                    WriterJob::Write(statements, waiter) => {
                        batch.push(statements);
                        waiting.push(waiter);
                    }
                    WriterJob::Close(sender) => {
                        self.store(batch, waiting);
                        let _ = sender.send(self.close());
                        return;
                    }
                }
            }
            let may_have_recovered = self.failure.is_some() && (is_idle || !self.in_doubt.is_empty());
            if !batch.is_empty() || self.is_time_stale() || may_have_recovered {
                self.store(batch, waiting);
            }
        }
    }

    fn is_time_stale(&self) -> bool {
        let age = self.timeline.now().saturating_sub(self.stored_time);
        let has_clock = || rows::has_running_clock(&self.database.connection, self.stored_time).unwrap_or(true);
        age >= IDLE_HEARTBEAT || (age >= HEARTBEAT && has_clock())
    }

    /// Commits a batch, and tells those who wait for it how that went.
    fn store(&mut self, batch: Vec<Statements>, waiting: Vec<Waiter>) {
        // While one batch is in doubt no other is tried, so the others can be refused at once.
        let is_settled = self.in_doubt.is_empty() || self.attempt(Vec::new()).is_ok();
        if is_settled && self.attempt(batch).is_err_and(|failure| failure.may_be_stored) {
            self.in_doubt = waiting;
            return;
        }
        for waiter in waiting {
            let _ = waiter.send(self.failure.clone().map_or(Ok(()), Err));
        }
    }

    fn attempt(&mut self, batch: Vec<Statements>) -> Result<(), WriteFailure> {
        self.stored_time = self.timeline.now();
        let result = self.commit(batch);
        // No one is charged for time in which a move would be refused.
        self.timeline.set_running(result.is_ok());
        match &result {
            Ok(()) => self.note_success(),
            Err(failure) => self.note_failure(&failure.error),
        }
        result
    }

    fn commit(&mut self, batch: Vec<Statements>) -> Result<(), WriteFailure> {
        let transaction = self.database.connection.transaction().map_err(WriteFailure::before_commit)?;
        for statements in batch {
            statements(&transaction, self.stored_time).map_err(WriteFailure::before_commit)?;
        }
        rows::save_time(&transaction, self.stored_time).map_err(WriteFailure::before_commit)?;
        if self.failure.is_some() {
            // SQLite skips a row that stays the same, but never this, so success proves that the disk was written.
            transaction.pragma_update(None, "user_version", VERSION).map_err(WriteFailure::before_commit)?;
        }
        transaction.commit().map_err(WriteFailure::of_commit)
    }

    fn note_success(&mut self) {
        let Some(refusal) = self.failure.take() else { return };
        (self.warn)("changes are stored again");
        for waiter in self.in_doubt.drain(..) {
            let _ = waiter.send(Err(refusal.clone()));
        }
    }

    fn note_failure(&mut self, error: &rusqlite::Error) {
        if self.failure.is_none() {
            (self.warn)(&format!("cannot store changes, so they are refused and the clocks stand still: {error}"));
        }
        // If the log can be moved into the database, its room is free for the next change.
        let _ = self.database.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        self.failure = Some(Cause::CannotStore { detail: error.to_string() }.into());
    }

    fn close(self) -> Result<(), Error> {
        self.timeline.set_running(false);
        self.database.close()
    }
}

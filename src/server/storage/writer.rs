//! The thread that owns the database, and what it does when a write fails.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use rusqlite::ffi::{SQLITE_BUSY, SQLITE_FULL, SQLITE_IOERR_WRITE};

use super::database::VERSION;
use super::timeline::PULSE;
use super::{Batch, Database, Error, Timeline, Write, WriterJob, rows};
use crate::refusal::{Cause, Refusal};
use crate::server::Warn;

/// How often the time is stored while a clock runs, and how often a failing disk is tried.
const HEARTBEAT: Duration = Duration::from_millis(250);
/// How often the time is stored otherwise, by which tables and sessions grow old.
const IDLE_HEARTBEAT: Duration = Duration::from_mins(1);
const LARGEST_BATCH: usize = 4096;
/// A commit costs as much as dozens of moves. So while jobs come in crowds of this size, it waits for more of them.
const CROWD: usize = 8;
/// About what a move takes in the rest of the server, so that a small crowd is not held up for long.
const PAUSE_PER_JOB: Duration = Duration::from_micros(50);
const LONGEST_GATHERING: Duration = Duration::from_millis(8);

type Writes = Vec<Box<dyn Write>>;

pub(super) struct Writer {
    database: Database,
    timeline: Arc<Timeline>,
    warn: Warn,
    stored_time: Duration,
    /// Why the last write failed, if it did.
    failure: Option<Refusal>,
    /// Those whose changes reached the log in a commit that failed. A restart might find these
    /// changes, so they are refused only once a later commit has taken their place.
    in_doubt: Writes,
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
            let mut writes = Vec::new();
            for job in gather(first, queue) {
                match job {
                    WriterJob::Read(query) => query(&self.database.connection),
                    WriterJob::Write(write) => writes.push(write),
                    WriterJob::Close(sender) => {
                        self.store(writes);
                        let _ = sender.send(self.close());
                        return;
                    }
                }
            }
            let may_have_recovered = self.failure.is_some() && (is_idle || !self.in_doubt.is_empty());
            if !writes.is_empty() || self.is_time_stale() || may_have_recovered {
                self.store(writes);
            }
        }
    }

    fn is_time_stale(&self) -> bool {
        let age = self.timeline.now().saturating_sub(self.stored_time);
        let has_clock = || rows::has_running_clock(&self.database.connection, self.stored_time).unwrap_or(true);
        age >= IDLE_HEARTBEAT || (age >= HEARTBEAT && has_clock())
    }

    /// Commits a batch, and tells those who wait for it how that went.
    fn store(&mut self, mut writes: Writes) {
        // While one batch is in doubt no other is tried, so the others can be refused at once.
        let is_settled = self.in_doubt.is_empty() || self.attempt(&mut []).is_ok();
        if is_settled && self.attempt(&mut writes).is_err_and(|failure| failure.may_be_stored) {
            self.in_doubt = writes;
        } else {
            writes.into_iter().for_each(|write| write.answer(self.failure.clone()));
        }
    }

    fn attempt(&mut self, writes: &mut [Box<dyn Write>]) -> Result<(), WriteFailure> {
        self.stored_time = self.timeline.now();
        let result = self.commit(writes);
        // No one is charged for time in which a move would be refused.
        self.timeline.set_running(result.is_ok());
        match &result {
            Ok(()) => self.note_success(),
            Err(failure) => self.note_failure(&failure.error),
        }
        result
    }

    fn commit(&mut self, writes: &mut [Box<dyn Write>]) -> Result<(), WriteFailure> {
        let transaction = self.database.connection.transaction().map_err(WriteFailure::before_commit)?;
        let run_all = |mut batch| writes.iter_mut().try_for_each(|write| write.run(&mut batch));
        Batch::begin(&transaction, self.stored_time).and_then(run_all).map_err(WriteFailure::before_commit)?;
        if self.failure.is_some() {
            // SQLite skips a row that stays the same, but never this, so success proves that the disk was written.
            transaction.pragma_update(None, "user_version", VERSION).map_err(WriteFailure::before_commit)?;
        }
        transaction.commit().map_err(WriteFailure::of_commit)
    }

    fn note_success(&mut self) {
        let Some(refusal) = self.failure.take() else { return };
        (self.warn)("changes are stored again");
        self.in_doubt.drain(..).for_each(|write| write.answer(Some(refusal.clone())));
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

/// The jobs for one commit.
fn gather(first: Option<WriterJob>, queue: &Receiver<WriterJob>) -> Vec<WriterJob> {
    let (mut jobs, began) = (Vec::from_iter(first), Instant::now());
    loop {
        let before = jobs.len();
        jobs.extend(queue.try_iter().take(LARGEST_BATCH - before));
        let (arrivals, time_left) = (jobs.len() - before, LONGEST_GATHERING.saturating_sub(began.elapsed()));
        if arrivals < CROWD || time_left.is_zero() {
            return jobs;
        }
        thread::sleep(time_left.min(PAUSE_PER_JOB * arrivals as u32));
    }
}

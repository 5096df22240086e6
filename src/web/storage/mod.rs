//! The tables in SQLite, behind one thread that commits all waiting changes together.

mod database;
pub(super) mod rows;
pub(super) mod shelf;
mod timeline;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::oneshot;

pub(crate) use database::{Database, Error, default_folder};

use crate::refusal::{Code, Refusal};
use timeline::Timeline;

/// How often the time is stored while a clock runs. A crash gives a player back at most this much.
const HEARTBEAT: Duration = Duration::from_millis(500);
const LARGEST_BATCH: usize = 4096;

type Statements = Box<dyn FnOnce(&Connection, Duration) -> rusqlite::Result<()> + Send>;

enum Job {
    Read(Box<dyn FnOnce(&Connection) + Send>),
    Write(Statements, oneshot::Sender<Result<(), Refusal>>),
}

pub(super) struct Storage {
    jobs: Sender<Job>,
    time: Arc<Time>,
}

struct Time {
    timeline: Timeline,
    running_clocks: AtomicUsize,
}

/// While one of these exists, the time is stored even if nothing else is.
pub(super) struct RunningClock(Arc<Time>);

impl Drop for RunningClock {
    fn drop(&mut self) {
        self.0.running_clocks.fetch_sub(1, Ordering::Relaxed);
    }
}

impl Storage {
    pub(super) fn start(database: Database) -> Result<Self, Error> {
        let timeline = Timeline::starting_at(database.time()?);
        let time = Arc::new(Time { timeline, running_clocks: AtomicUsize::new(0) });
        let (jobs, queue) = mpsc::channel();
        let writer = Writer { database, time: Arc::clone(&time) };
        thread::Builder::new().name("storage".to_owned()).spawn(move || writer.run(&queue))?;
        Ok(Self { jobs, time })
    }

    pub(super) fn now(&self) -> Duration {
        self.time.timeline.now()
    }

    pub(super) fn running_clock(&self) -> RunningClock {
        self.time.running_clocks.fetch_add(1, Ordering::Relaxed);
        RunningClock(Arc::clone(&self.time))
    }

    /// Runs a query, which sees only what is durable.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, answer) = oneshot::channel();
        let job = Job::Read(Box::new(move |db| drop(sender.send(query(db)))));
        self.jobs.send(job).map_err(|_| stopped())?;
        let result = answer.await.map_err(|_| stopped())?;
        result.map_err(|error| Code::Io.because(format_args!("the server cannot read its storage: {error}")))
    }

    /// Runs statements, which are told the time, and returns once they are durable or undone.
    pub(super) async fn write(
        &self,
        statements: impl FnOnce(&Connection, Duration) -> rusqlite::Result<()> + Send + 'static,
    ) -> Result<(), Refusal> {
        let (sender, answer) = oneshot::channel();
        self.jobs.send(Job::Write(Box::new(statements), sender)).map_err(|_| stopped())?;
        answer.await.map_err(|_| stopped())?
    }
}

fn stopped() -> Refusal {
    Code::Io.because("the server's storage has stopped")
}

struct Writer {
    database: Database,
    time: Arc<Time>,
}

impl Writer {
    fn run(mut self, queue: &Receiver<Job>) {
        let mut stored = self.time.timeline.now();
        loop {
            let first = match queue.recv_timeout(HEARTBEAT / 2) {
                Ok(job) => Some(job),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return,
            };
            let is_idle = first.is_none();
            let (mut batch, mut waiting) = (Vec::new(), Vec::new());
            for job in first.into_iter().chain(queue.try_iter()).take(LARGEST_BATCH) {
                match job {
                    Job::Read(query) => query(&self.database.connection),
                    Job::Write(statements, sender) => {
                        batch.push(statements);
                        waiting.push(sender);
                    }
                }
            }
            let now = self.time.timeline.now();
            let has_clocks = self.time.running_clocks.load(Ordering::Relaxed) > 0;
            let is_time_stale = has_clocks && now >= stored + HEARTBEAT / 2;
            let may_have_recovered = is_idle && !self.time.timeline.is_running();
            if batch.is_empty() && !is_time_stale && !may_have_recovered {
                continue;
            }
            let result = self.commit(batch, now).map_err(|error| self.failed(&error));
            // No one is charged for time in which a move would be refused.
            self.time.timeline.set_running(result.is_ok());
            stored = now;
            for sender in waiting {
                let _ = sender.send(result.clone());
            }
        }
    }

    fn commit(&mut self, batch: Vec<Statements>, now: Duration) -> rusqlite::Result<()> {
        let transaction = self.database.connection.transaction()?;
        for statements in batch {
            statements(&transaction, now)?;
        }
        rows::save_time(&transaction, now)?;
        transaction.commit()
    }

    fn failed(&self, error: &rusqlite::Error) -> Refusal {
        log::error!("cannot store a change: {error}");
        // If the log can be moved into the database, its room is free for the next change.
        let _ = self.database.connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        Code::Io.because(format_args!("the server cannot store this, so nothing has changed: {error}"))
    }
}

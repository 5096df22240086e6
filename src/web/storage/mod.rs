//! The tables in SQLite, behind one thread that commits all waiting changes together.

mod database;
mod folder;
pub(super) mod rows;
pub(super) mod shelf;
mod timeline;
mod writer;

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::oneshot;

pub(crate) use database::{Database, Error};
pub(crate) use folder::default_folder;

use super::Notify;
use crate::refusal::{Code, Refusal};
use timeline::Timeline;
use writer::Writer;

type Statements = Box<dyn FnOnce(&Connection, Duration) -> rusqlite::Result<()> + Send>;

enum Job {
    Read(Box<dyn FnOnce(&Connection) + Send>),
    Write(Statements, oneshot::Sender<Result<(), Refusal>>),
    Close(oneshot::Sender<Result<(), Error>>),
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
    pub(super) fn start(database: Database, warn: Notify) -> Result<Self, Error> {
        let timeline = Timeline::starting_at(database.time()?);
        let time = Arc::new(Time { timeline, running_clocks: AtomicUsize::new(0) });
        let (jobs, queue) = mpsc::channel();
        let writer = Writer::new(database, Arc::clone(&time), warn);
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
        match answer.await {
            Ok(outcome) => outcome,
            // The storage was closed with this change in doubt, and either answer might be false.
            Err(_) => std::future::pending().await,
        }
    }

    /// Finishes the jobs that wait, and leaves the database as one whole file.
    pub(super) async fn close(&self) -> Result<(), Error> {
        let (sender, answer) = oneshot::channel();
        let _ = self.jobs.send(Job::Close(sender));
        answer.await.map_err(|_| std::io::Error::other(stopped().message))?
    }
}

fn stopped() -> Refusal {
    Code::Io.because("the server's storage has stopped")
}

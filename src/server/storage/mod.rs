//! The tables in SQLite, behind one thread that commits all waiting changes together.

mod database;
mod folder;
pub(super) mod rows;
pub(super) mod sessions;
pub(super) mod shelf;
mod timeline;
mod writer;

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use rusqlite::Connection;
use tokio::sync::oneshot;

pub(crate) use database::{Database, Error};
pub(crate) use folder::default_folder;
pub(super) use rows::Batch;
pub(super) use timeline::Timeline;

use super::Warn;
use crate::refusal::{Cause, Refusal};
use writer::Writer;

enum WriterJob {
    Read(Box<dyn FnOnce(&Connection) + Send>),
    Write(Box<dyn Write>),
    Close(oneshot::Sender<Result<(), Error>>),
}

/// A [`PendingWrite`] with any statements.
trait Write: Send {
    fn run(&mut self, batch: &mut Batch<'_>) -> rusqlite::Result<()>;
    fn answer(self: Box<Self>, failure: Option<Refusal>);
}

/// Statements, and the task that waits until they are durable or undone.
struct PendingWrite<S, T> {
    statements: S,
    result: Option<T>,
    waiter: oneshot::Sender<Result<T, Refusal>>,
}

impl<S: Fn(&mut Batch<'_>) -> rusqlite::Result<T> + Send, T: Send> Write for PendingWrite<S, T> {
    fn run(&mut self, batch: &mut Batch<'_>) -> rusqlite::Result<()> {
        self.result = Some((self.statements)(batch)?);
        Ok(())
    }

    fn answer(self: Box<Self>, failure: Option<Refusal>) {
        let result = self.result.ok_or_else(stopped);
        let _ = self.waiter.send(failure.map_or(result, Err));
    }
}

pub(super) struct Storage {
    jobs: Sender<WriterJob>,
    timeline: Arc<Timeline>,
}

pub(super) fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("what is stored holds nothing that JSON cannot")
}

impl Storage {
    pub(super) fn start(database: Database, timeline: Timeline, warn: Warn) -> Result<Self, Error> {
        let (timeline, (jobs, queue)) = (Arc::new(timeline), mpsc::channel());
        let writer = Writer::new(database, Arc::clone(&timeline), warn);
        thread::Builder::new().name("storage".to_owned()).spawn(move || writer.run(&queue))?;
        Ok(Self { jobs, timeline })
    }

    pub(super) fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub(super) fn now(&self) -> Duration {
        self.timeline.now()
    }

    /// Runs a query, which sees only what is durable.
    pub(super) async fn read<T: Send + 'static>(
        &self,
        query: impl FnOnce(&Connection) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let (sender, answer) = oneshot::channel();
        let job = WriterJob::Read(Box::new(move |db| drop(sender.send(query(db)))));
        self.jobs.send(job).map_err(|_| stopped())?;
        let result = answer.await.map_err(|_| stopped())?;
        result.map_err(|error| Refusal::from(Cause::StorageUnreadable { detail: error.to_string() }))
    }

    /// Runs statements, and completes once they are durable or undone.
    pub(super) fn write<S, T>(&self, statements: S) -> impl Future<Output = Result<T, Refusal>> + use<S, T>
    where
        S: Fn(&mut Batch<'_>) -> rusqlite::Result<T> + Send + 'static,
        T: Send + 'static,
    {
        let (waiter, answer) = oneshot::channel();
        let job = WriterJob::Write(Box::new(PendingWrite { statements, result: None, waiter }));
        let is_sent = self.jobs.send(job).is_ok();
        async move {
            match answer.await {
                Ok(result) => result,
                // The storage was closed with this change in doubt, and either answer might be false.
                Err(_) if is_sent => std::future::pending().await,
                Err(_) => Err(stopped()),
            }
        }
    }

    /// Finishes the jobs that wait, and leaves the database as one whole file.
    pub(super) async fn close(&self) -> Result<(), Error> {
        let (sender, answer) = oneshot::channel();
        let _ = self.jobs.send(WriterJob::Close(sender));
        answer.await.map_err(|_| std::io::Error::other(stopped().message))?
    }
}

fn stopped() -> Refusal {
    Cause::StorageStopped.into()
}

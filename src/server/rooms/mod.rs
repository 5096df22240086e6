//! The tables that are in use. A table is loaded when it is wanted, and dropped when nothing holds its room.

mod room;
mod tasks;

use std::collections::HashMap;
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use tokio::sync::Semaphore;

pub(super) use room::{GuestNumber, LockedRoom, Room, no_table};

use super::Warn;
use super::budget::Budget;
use super::limits::{COMPUTER_MOVES, TABLE_LIFETIME};
use super::stage::Stage;
use super::storage::rows::{self, TableId};
use super::storage::{Database, Error, Storage, Timeline, sessions};
use crate::host::{lock, rehearsal};
use crate::refusal::Refusal;

const SWEEP_INTERVAL: Duration = Duration::from_hours(1);

pub(super) struct Rooms {
    storage: Storage,
    in_use: Mutex<HashMap<TableId, Weak<Room>>>,
    last_table: AtomicI64,
    computer_moves: Semaphore,
    budget: Arc<Budget>,
    /// Tables are charged only once they are loaded, so few are loaded at a time.
    loads: Semaphore,
    /// Only a rehearsal has one.
    pub(super) stage: Option<Stage>,
}

impl Rooms {
    pub(super) fn new(database: Database, timeline: Timeline, budget: Arc<Budget>, warn: Warn) -> Result<Self, Error> {
        Ok(Self {
            last_table: AtomicI64::new(database.last_table()?),
            storage: Storage::start(database, timeline, warn)?,
            in_use: Mutex::default(),
            computer_moves: Semaphore::new(COMPUTER_MOVES),
            budget,
            loads: Semaphore::new(2),
            stage: rehearsal::is_on().then(Stage::default),
        })
    }

    pub(super) const fn storage(&self) -> &Storage {
        &self.storage
    }

    /// Moves a manual clock on.
    pub(super) fn advance(&self, by: Duration) {
        rehearsal::advance(by);
        self.storage.timeline().advance(by);
    }

    /// The one room of a table. Whether the table exists shows when it is entered.
    pub(super) fn room(self: &Arc<Self>, id: TableId) -> Arc<Room> {
        let mut in_use = lock(&self.in_use);
        if let Some(room) = in_use.get(&id).and_then(Weak::upgrade) {
            return room;
        }
        let room = Arc::new(Room::new(id, Arc::clone(self)));
        in_use.insert(id, Arc::downgrade(&room));
        room
    }

    /// A room for a table that is about to be opened.
    pub(super) fn new_room(self: &Arc<Self>) -> Arc<Room> {
        self.room(self.last_table.fetch_add(1, Ordering::Relaxed) + 1)
    }

    fn forget(&self, id: TableId) {
        let mut in_use = lock(&self.in_use);
        // The table may have a new room already.
        if in_use.get(&id).is_some_and(|room| room.strong_count() == 0) {
            in_use.remove(&id);
        }
    }

    /// Wakes the tables whose clocks ran when the server stopped, and from then on deletes what expires.
    pub(super) async fn look_after(self: Arc<Self>) {
        let complain = |refusal: Refusal| log::error!("cannot look after the tables: {refusal}");
        self.wake_timed_tables().await.unwrap_or_else(complain);
        loop {
            self.sweep().await.unwrap_or_else(complain);
            tokio::time::sleep(SWEEP_INTERVAL).await;
        }
    }

    async fn wake_timed_tables(self: &Arc<Self>) -> Result<(), Refusal> {
        for id in self.storage.read(rows::timed_tables).await? {
            if let Err(refusal) = self.room(id).enter().await {
                log::error!("cannot wake table {id}: {refusal}");
            }
        }
        Ok(())
    }

    async fn sweep(self: &Arc<Self>) -> Result<(), Refusal> {
        let now = self.storage.now();
        // Most sweeps find nothing, and a write would have clients wait for the disk.
        if self.storage.read(move |db| sessions::has_expired(db, now)).await? {
            self.storage.write(|batch| sessions::expire(batch.db, batch.now)).await?;
        }
        let Some(cutoff) = now.checked_sub(TABLE_LIFETIME) else { return Ok(()) };
        for id in self.storage.read(move |db| rows::tables_unchanged_since(db, cutoff)).await? {
            self.room(id).expire(cutoff).await?;
        }
        Ok(())
    }
}

//! One table behind its lock. The lock is held until a change is durable, so nobody sees it sooner.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use tokio::sync::futures::Notified;
use tokio::sync::{Mutex, MutexGuard, Notify, Semaphore};

use super::Rooms;
use super::tasks::Tasks;
use crate::game::Status;
use crate::refusal::{Cause, Refusal};
use crate::server::budget::{Charge, Payer};
use crate::server::limits::memory;
use crate::server::secret::{Digest, Secret};
use crate::server::storage::rows::{
    self, ChangeId, TableHeader, TableId, TablePhase, TableRow, TableUpdate, Ticket, TicketKind,
};
use crate::server::storage::sessions::LastReply;
use crate::server::storage::{Batch, to_json};
use crate::table::{Guest, JournalEntry, Place, Table};

/// A table that was loaded stays at least this long, so that coming and going cannot keep the storage busy.
const STAY: Duration = Duration::from_secs(30);

/// Tells the guests of one room apart.
pub(crate) type GuestNumber = u64;

pub(crate) struct Room {
    pub(crate) id: TableId,
    pub(super) rooms: Arc<Rooms>,
    state: Mutex<RoomState>,
    changed: Notify,
    announcements: AtomicU64,
}

#[derive(Default)]
struct RoomState {
    /// `None` until the table is wanted, and after a change that could not be stored.
    loaded: Option<Box<LoadedTable>>,
    /// Those who are connected, whom a table that is loaded anew must hear of.
    guests: BTreeMap<GuestNumber, Guest>,
    guests_so_far: GuestNumber,
    tasks: Tasks,
}

struct LoadedTable {
    table: Table,
    charge: Charge,
    /// `None` for a table that is being opened.
    row: Option<TableRow>,
    announced_revision: u64,
}

pub(crate) fn no_table() -> Refusal {
    Cause::BadLink.into()
}

impl Room {
    pub(super) fn new(id: TableId, rooms: Arc<Rooms>) -> Self {
        Self { id, rooms, state: Mutex::default(), changed: Notify::new(), announcements: AtomicU64::new(0) }
    }

    /// Takes the lock, and loads the table if need be.
    pub(crate) async fn enter<'a>(self: &'a Arc<Self>) -> Result<LockedRoom<'a>, Refusal> {
        let mut state = self.state.lock().await;
        if let Some(loaded) = state.loaded.take() {
            return Ok(LockedRoom::new(self, state, loaded));
        }
        let mut loaded = Box::pin(self.load()).await?;
        for guest in state.guests.values() {
            loaded.table.come_back(guest);
        }
        let mut entered = LockedRoom::new(self, state, loaded);
        entered.plan_tasks();
        Ok(entered)
    }

    /// Enters a new room with its table, which exists once it is committed.
    pub(crate) async fn open<'a>(self: &'a Arc<Self>, table: Table) -> LockedRoom<'a> {
        let charge = self.rooms.budget.open(Payer::Table(self.id));
        let loaded = LoadedTable { table, charge, row: None, announced_revision: 0 };
        LockedRoom::new(self, self.state.lock().await, Box::new(loaded))
    }

    async fn load(self: &Arc<Self>) -> Result<Box<LoadedTable>, Refusal> {
        let (id, _turn) = (self.id, self.rooms.loads.acquire().await);
        let stored = self.rooms.storage.read(move |db| rows::table(db, id)).await?;
        let (row, changes) = stored.ok_or_else(no_table)?;
        let table = tokio::task::spawn_blocking(move || replay(&changes)).await.map_err(damaged)??;
        let charge = self.rooms.budget.charge(Payer::Table(id), memory::TABLE + table.memory())?;
        let room = Arc::clone(self);
        tokio::spawn(async move {
            tokio::time::sleep(STAY).await;
            drop(room);
        });
        Ok(Box::new(LoadedTable { announced_revision: table.revision(), table, charge, row: Some(row) }))
    }

    /// Completes when a `wait` may have news. Ask for it before letting go of the lock.
    pub(crate) fn changed(&self) -> Notified<'_> {
        self.changed.notified()
    }

    /// How often a `wait` has been told that it may have news.
    pub(crate) fn announcements(&self) -> u64 {
        self.announcements.load(Ordering::SeqCst)
    }

    fn announce(&self) {
        self.announcements.fetch_add(1, Ordering::SeqCst);
        self.changed.notify_waiters();
    }

    pub(crate) async fn depart(&self, number: GuestNumber) {
        let mut state = self.state.lock().await;
        let Some(guest) = state.guests.remove(&number) else { return };
        if let Some(loaded) = &mut state.loaded {
            loaded.table.depart(&guest);
            loaded.announced_revision = loaded.table.revision();
        }
        self.announce();
    }

    /// Deletes the table if nobody is using it and it has not changed since `cutoff`.
    pub(super) async fn expire(&self, cutoff: Duration) -> Result<(), Refusal> {
        let (id, state) = (self.id, self.state.lock().await);
        if state.loaded.is_some() {
            return Ok(());
        }
        self.rooms.storage.write(move |batch| rows::expire_table(batch.db, id, cutoff)).await
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        self.rooms.forget(self.id);
    }
}

fn replay(changes: &str) -> Result<Table, Refusal> {
    let mut fault = None;
    let changes = serde_json::Deserializer::from_str(changes).into_iter::<Vec<JournalEntry>>();
    let table = Table::replay(changes.map_while(|change| change.map_err(|error| fault = Some(error)).ok()).flatten());
    fault.map_or_else(|| table.map_err(damaged), |error| Err(damaged(error)))
}

/// The cause stays in the log, as it may quote a setup.
fn damaged(cause: impl std::fmt::Display) -> Refusal {
    log::error!("cannot load a table: {cause}");
    Cause::TableDamaged.into()
}

/// A room's lock, with its table. If the table has changes that were not stored when this is
/// dropped, it is thrown away, and the next to enter gets it from storage.
pub(crate) struct LockedRoom<'a> {
    room: &'a Arc<Room>,
    state: MutexGuard<'a, RoomState>,
    /// Always `Some`, until the drop.
    loaded: Option<Box<LoadedTable>>,
    pub(crate) now: Duration,
    /// Stored by the next commit.
    tickets: Vec<(Digest, TicketKind)>,
    is_spoilt: bool,
}

impl<'a> LockedRoom<'a> {
    fn new(room: &'a Arc<Room>, state: MutexGuard<'a, RoomState>, loaded: Box<LoadedTable>) -> Self {
        Self { room, state, loaded: Some(loaded), now: room.rooms.storage.now(), tickets: Vec::new(), is_spoilt: false }
    }

    fn loaded(&mut self) -> &mut LoadedTable {
        self.loaded.as_mut().expect("the table is there until the drop")
    }

    pub(crate) fn table(&mut self) -> &mut Table {
        &mut self.loaded().table
    }

    pub(crate) fn honours(&mut self, ticket: Ticket) -> bool {
        self.loaded().row.as_ref().is_some_and(|row| row.header.honours(ticket))
    }

    /// Tells those who wait of any change so far, and returns the room's count of [announcements](Room::announcements).
    pub(crate) fn announce(&mut self) -> u64 {
        let LoadedTable { table, announced_revision, .. } = self.loaded();
        if std::mem::replace(announced_revision, table.revision()) != table.revision() {
            self.room.announce();
        }
        self.room.announcements()
    }

    /// Notes a guest that the table has admitted, until it departs.
    pub(crate) fn register(&mut self, guest: &Guest) -> GuestNumber {
        self.state.guests_so_far += 1;
        let number = self.state.guests_so_far;
        self.state.guests.insert(number, guest.clone());
        number
    }

    /// Makes a link or a key valid from the next commit on, in place of any that it cancels.
    pub(crate) fn hand_out(&mut self, secret: Secret, kind: TicketKind) {
        self.tickets.push((secret.digest(), kind));
    }

    fn put_off(&mut self, place: Place) {
        let invited = self.state.guests.extract_if(.., |_, guest| guest.place() == place);
        for (_, guest) in invited.collect::<Vec<_>>() {
            self.table().depart(&guest);
        }
    }

    /// The computer's moves here take turns with those at the other tables that have this share.
    pub(crate) fn set_computer_share(&mut self, share: &Arc<Semaphore>) {
        self.state.tasks.computer_share = Some(Arc::clone(share));
    }

    fn take_update(&mut self) -> TableUpdate {
        self.is_spoilt = true;
        let (id, tickets) = (self.room.id, std::mem::take(&mut self.tickets));
        let LoadedTable { table, row, .. } = self.loaded();
        let phase = match (table.status(), table.deadline()) {
            (Status::Over(_), _) => TablePhase::Finished,
            (_, Some(_)) => TablePhase::Timed,
            (_, None) => TablePhase::Open,
        };
        let is_same = tickets.is_empty() && row.as_ref().is_some_and(|row| row.header.phase == phase);
        let header = (!is_same).then(|| {
            let mut header = TableHeader { phase, ..row.as_ref().map(|row| row.header).unwrap_or_default() };
            tickets.iter().for_each(|&(digest, kind)| header.admit(digest, kind));
            Box::new(header)
        });
        let records = table.take_finished().iter().map(ToString::to_string).collect();
        TableUpdate {
            table: id,
            previous: row.as_ref().map(|row| row.last_change),
            entries: to_json(&table.take_entries()),
            header,
            records,
            tickets,
        }
    }

    /// Takes up a change that has been stored, and puts off those whose key its new header cancels.
    fn adopt(&mut self, last_change: ChangeId, header: Option<Box<TableHeader>>) {
        let row = self.loaded().row.get_or_insert_default();
        row.last_change = last_change;
        let Some(header) = header else { return };
        let before = std::mem::replace(&mut row.header, *header);
        for (place, was, is) in
            [(Place::First, before.first, header.first), (Place::Second, before.second, header.second)]
        {
            if was.key.is_some() && is.key.is_none() {
                self.put_off(place);
            }
        }
    }

    /// Charges for what the table has grown by. If there is no room, it is thrown away with its growth.
    fn pay(&mut self) -> Result<(), Refusal> {
        let LoadedTable { table, charge, .. } = self.loaded();
        charge.resize(memory::TABLE + table.memory()).inspect_err(|_| self.is_spoilt = true)
    }

    /// Stores what has changed, if anything has, along with the reply that a client may ask for again.
    pub(crate) async fn commit(&mut self, last_reply: impl FnOnce() -> Option<LastReply>) -> Result<(), Refusal> {
        if !self.table().has_changed() {
            return self.pay();
        }
        let (began, room) = (self.now, self.room);
        self.table().date_new_game(|| room.rooms.storage.timeline().today(), began);
        self.pay()?;
        let update = self.take_update();
        let (header, last_reply) = (update.header.clone(), last_reply().map(Box::new));
        let statements = move |batch: &mut Batch<'_>| {
            let change = batch.save_table(&update)?;
            last_reply.iter().try_for_each(|reply| reply.save(batch.db))?;
            Ok(change)
        };
        let last_change = self.room.rooms.storage.write(statements).await?;
        self.is_spoilt = false;
        self.adopt(last_change, header);
        let time_to_store = self.room.rooms.storage.now().saturating_sub(began);
        self.table().excuse(time_to_store);
        self.plan_tasks();
        Ok(())
    }

    pub(super) fn tasks(&mut self) -> &mut Tasks {
        &mut self.state.tasks
    }

    pub(super) fn plan_tasks(&mut self) {
        if let Some(loaded) = &self.loaded {
            self.state.tasks.plan(self.room, &loaded.table);
        }
    }
}

impl Drop for LockedRoom<'_> {
    fn drop(&mut self) {
        if self.is_spoilt || self.table().has_changed() || std::thread::panicking() {
            return;
        }
        self.announce();
        self.state.loaded = self.loaded.take();
    }
}

//! Stored sessions: options, seat, the journal of a game of one's own, and the last reply.
//!
//! One is in memory only while a connection has it. `?session=`, `?game=` and `?client=` are ways into one.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

use super::budget::{Charge, Payer};
use super::gate::Access;
use super::hangup::Hangup;
use super::limits::memory;
use super::secret::{Digest, Secret};
use super::socket::CloseReason;
use super::storage::sessions::{self, JournalUpdate, LastReply, Name, SaveOutcome, SessionKind, SessionRow};
use super::storage::{Batch, Storage, to_json};
use super::{Shared, shelf};
use crate::Session;
use crate::host::lock;
use crate::hosting::{Effects, Saved, memory_of_file};
use crate::refusal::Refusal;
use crate::table::{Guest, Snapshot, TimedEdit};

/// A journal begins anew with a snapshot once its edits outweigh the old one by this many bytes.
const JOURNAL_SLACK: usize = 64 << 10;
/// A long `undo` is short to store, but as slow to replay as this many bytes for each ply.
const WEIGHT_OF_PLY: usize = 8;

/// What is stored of a session beside its game. No field may be renamed.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct State {
    pub(super) saved: Saved,
    /// The digest of the key by which it sits at a table, and what it has been told there.
    pub(super) seat: Option<(Digest, Guest)>,
    pub(super) was_put_off: bool,
}

/// The sessions that have a connection.
#[derive(Default)]
pub(super) struct Connected(Mutex<HashMap<Name, SessionLock>>);

#[derive(Default)]
struct SessionLock {
    /// Ends the connection that asked last.
    last: Arc<Hangup>,
    turns: Arc<AsyncMutex<()>>,
}

/// A connection's hold on a stored session, or on a name that has nothing stored yet.
pub(super) struct Stored<'a> {
    shared: &'a Shared,
    access: Access,
    pub(super) name: Name,
    hangup: Arc<Hangup>,
    turn: Option<OwnedMutexGuard<()>>,
    /// As it was found when the session was loaded.
    pub(super) last_reply: Option<String>,
    /// The state that the client was last told of.
    saved: Saved,
    /// How much more the journal takes before it needs a snapshot, if there is one.
    room_in_journal: Option<usize>,
    has_row: bool,
}

impl<'a> Stored<'a> {
    /// Takes a session from any connection that still has it: a reloaded page may come before the old one goes.
    pub(super) async fn take_over(
        shared: &'a Shared,
        kind: SessionKind,
        access: Access,
        secret: Secret,
        hangup: Arc<Hangup>,
    ) -> Self {
        let name = Name::new(kind, access, secret);
        let turns = {
            let mut connected = lock(&shared.connected.0);
            let SessionLock { last, turns } = connected.entry(name).or_default();
            std::mem::replace(last, Arc::clone(&hangup)).ask();
            Arc::clone(turns)
        };
        let (turn, last_reply, saved, room_in_journal, has_row) = Default::default();
        let mut stored = Self { shared, access, name, hangup, turn, last_reply, saved, room_in_journal, has_row };
        stored.turn = Some(turns.lock_owned().await);
        stored
    }

    fn storage(&self) -> &'a Storage {
        self.shared.rooms.storage()
    }

    pub(super) const fn has_game(&self) -> bool {
        self.room_in_journal.is_some()
    }

    /// Stores a session that has nothing yet. If there are too many it is refused, so that no one's game is dropped.
    pub(super) async fn create(&mut self) -> Result<(), CloseReason> {
        let name = self.name;
        let created = self.storage().write(move |batch| sessions::create(batch.db, name)).await;
        created.map_err(|_| CloseReason::Failed)?.map_err(CloseReason::TooManyGames)
    }

    /// Gives a new session all that is stored of it, if anything is.
    pub(super) async fn load(
        &mut self,
        session: &mut Session,
        charge: &mut Charge,
    ) -> Result<Option<State>, CloseReason> {
        let (name, failed) = (self.name, |_| CloseReason::Failed);
        let Some(size) = self.storage().read(move |db| sessions::size(db, name)).await.map_err(failed)? else {
            (self.has_row, self.room_in_journal) = (false, None);
            return Ok(None);
        };
        // The journal is held as it is stored and as it is parsed, while the game is built.
        charge.resize(memory::SESSION + 2 * size + memory_of_file(size)).map_err(|_| CloseReason::NoMemory)?;
        let row = self.storage().read(move |db| sessions::row(db, name)).await.map_err(failed)?;
        let Some(SessionRow { state, last_reply, journal }) = row else { return Ok(None) };
        self.room_in_journal =
            journal.first().map(|snapshot| (2 * snapshot.len() + JOURNAL_SLACK).saturating_sub(size));
        let state = tokio::task::block_in_place(|| rebuild(session, &state, &journal)).map_err(|error| {
            // The cause stays in the log, as it may quote a setup.
            log::error!("cannot load a session: {error}");
            CloseReason::Failed
        })?;
        drop(journal);
        charge.settle(memory::SESSION + session.memory());
        (self.last_reply, self.has_row) = (last_reply, true);
        self.note_saved(session);
        // While the disk fails, nothing expires either.
        let _ = self.storage().write(move |batch| sessions::note_connected(batch.db, name)).await;
        Ok(Some(state))
    }

    pub(super) fn note_saved(&mut self, session: &Session) {
        self.saved = session.saved();
    }

    /// Makes a new session what this one was before a change that could not be stored.
    pub(super) async fn roll_back(&mut self, session: &mut Session, charge: &mut Charge) -> Result<(), CloseReason> {
        let saved = std::mem::take(&mut self.saved);
        self.load(session, charge).await?;
        session.restore(&saved);
        self.saved = saved;
        Ok(())
    }

    /// Makes a step's effects durable, with its reply if the client may ask for that again.
    pub(super) async fn store(
        &mut self,
        session: &Session,
        effects: &Effects,
        state: State,
        last_reply: Option<LastReply>,
    ) -> Result<(), Refusal> {
        let edits = to_json(&effects.edits);
        let weight = edits.len() + effects.edits.iter().map(|edit| edit.plies() * WEIGHT_OF_PLY).sum::<usize>();
        let room_left = self.room_in_journal.filter(|_| !effects.is_new_game).and_then(|room| room.checked_sub(weight));
        let has_appended =
            room_left.is_some() && self.write(session, &state, JournalUpdate::Append(edits), &last_reply).await?;
        self.room_in_journal = if has_appended {
            room_left
        } else {
            let _charge = self.shared.budget.charge(Payer::Client(self.access), session.script_memory())?;
            let snapshot = to_json(&session.snapshot());
            let room = snapshot.len() + JOURNAL_SLACK;
            self.write(session, &state, JournalUpdate::Begin(snapshot), &last_reply).await?;
            Some(room)
        };
        (self.saved, self.has_row) = (state.saved, true);
        Ok(())
    }

    /// Returns false, with nothing written, if there is no journal to append to.
    async fn write(
        &self,
        session: &Session,
        state: &State,
        journal: JournalUpdate,
        reply: &Option<LastReply>,
    ) -> Result<bool, Refusal> {
        let (name, state, deadline, reply) = (self.name, to_json(state), session.deadline(), reply.clone());
        let save = move |batch: &mut Batch<'_>| sessions::save(batch, name, &state, &journal, deadline, reply.as_ref());
        match self.storage().write(save).await? {
            SaveOutcome::Saved => Ok(true),
            SaveOutcome::NoJournal => Ok(false),
            SaveOutcome::ShelfIsFull => Err(shelf::full()),
        }
    }

    /// Stores the state alone, if the session is stored at all and the disk allows.
    pub(super) async fn save(&mut self, state: State) {
        let (name, json) = (self.name, to_json(&state));
        self.saved = state.saved;
        if self.has_row {
            let _ = self.storage().write(move |batch| sessions::save_state(batch.db, name, &json, None)).await;
        }
    }

    /// Leaves the session for a later connection, unless it `has_quit` and is no game on the shelf.
    pub(super) async fn close(self, state: &State, has_quit: bool) {
        // A table may have stored the last reply of a client that has nothing else.
        if !self.has_row && self.name.kind != SessionKind::Client {
            return;
        }
        let (name, state) = (self.name, to_json(state));
        let close = move |batch: &mut Batch<'_>| match name.kind {
            SessionKind::Session | SessionKind::Client if has_quit => sessions::remove(batch.db, name),
            _ => sessions::save_state(batch.db, name, &state, Some(batch.now)),
        };
        let _ = self.storage().write(close).await;
    }
}

impl Drop for Stored<'_> {
    fn drop(&mut self) {
        let mut connected = lock(&self.shared.connected.0);
        // If another connection is waiting for the session, the entry is its concern.
        if connected.get(&self.name).is_some_and(|waiting| Arc::ptr_eq(&waiting.last, &self.hangup)) {
            connected.remove(&self.name);
        }
    }
}

fn rebuild(session: &mut Session, state: &str, journal: &[String]) -> anyhow::Result<State> {
    if let Some((snapshot, later)) = journal.split_first() {
        let edits: Vec<Vec<TimedEdit>> =
            later.iter().map(|edits| serde_json::from_str(edits)).collect::<Result<_, _>>()?;
        session.replay(serde_json::from_str::<Snapshot>(snapshot)?, edits.into_iter().flatten())?;
    }
    let state: State = serde_json::from_str(state)?;
    session.restore(&state.saved);
    Ok(state)
}

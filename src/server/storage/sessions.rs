//! What is stored of a session, and the statements that read and write it.

use std::time::Duration;

use rusqlite::{Connection, OptionalExtension, Result, ToSql, params};

use super::rows::{Batch, CHAIN, execute, journal, millis};
use super::shelf;
use crate::server::gate::Access;
use crate::server::limits::{
    KEPT_SESSIONS, KEPT_SESSIONS_FOR_TOKEN, KEPT_SESSIONS_PER_LINK, SESSION_LIFETIME, TABLE_LIFETIME,
};
use crate::server::secret::{Digest, Secret};

const TOKEN: Digest = [0; 32];
/// Finds a session by its [`Name`]. An owner that is not known fits any.
const NAMED: &str = "kind = ?1 AND name = ?2 AND owner IN (?3, x'')";
const EXPIRED: &str = "kind IN ('session', 'client') AND left_at < iif(kind = 'session', ?1, ?2)";

/// The parameter of a socket's address that leads to a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SessionKind {
    Session,
    Game,
    Client,
}

/// A session is found only through the address by which it was made, so resuming grants nothing new.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    pub(crate) kind: SessionKind,
    /// The shelf lists the names of games, so those are no secret, and stand in the first half.
    name: Digest,
    owner: Digest,
}

impl Name {
    pub(in crate::server) fn new(kind: SessionKind, access: Access, secret: Secret) -> Self {
        let owner = match access {
            Access::Token => TOKEN,
            Access::Link { link, .. } => link,
        };
        let mut name = secret.digest();
        if kind == SessionKind::Game {
            name[..16].copy_from_slice(&secret.to_bytes());
        }
        Self { kind, name, owner }
    }

    fn with<T>(self, more: &[&dyn ToSql], run: impl FnOnce(&[&dyn ToSql]) -> Result<T>) -> Result<T> {
        let (kind, name) = match self.kind {
            SessionKind::Session => ("session", &self.name[..]),
            SessionKind::Game => ("game", &self.name[..16]),
            SessionKind::Client => ("client", &self.name[..]),
        };
        run(&[params![kind, name, self.owner], more].concat())
    }

    /// Runs a statement whose first three parameters are this name.
    fn execute(self, db: &Connection, statement: &str, more: &[&dyn ToSql]) -> Result<()> {
        self.with(more, |values| execute(db, statement, values))
    }

    fn select<T>(
        self,
        db: &Connection,
        columns: &str,
        read: impl FnOnce(&rusqlite::Row<'_>) -> Result<T>,
    ) -> Result<Option<T>> {
        let query = format!("SELECT {columns} FROM sessions WHERE {NAMED} ORDER BY owner DESC");
        self.with(&[], |values| db.prepare_cached(&query)?.query_row(values, read).optional())
    }

    const fn share(self) -> usize {
        if matches!(self.owner, TOKEN) { KEPT_SESSIONS_FOR_TOKEN } else { KEPT_SESSIONS_PER_LINK }
    }
}

pub(crate) struct SessionRow {
    pub(crate) state: String,
    pub(crate) last_reply: Option<String>,
    /// A snapshot and the edits of each later step, or nothing.
    pub(crate) journal: Vec<String>,
}

#[derive(Clone)]
pub(crate) struct LastReply {
    pub(crate) name: Name,
    pub(crate) json: String,
}

impl LastReply {
    pub(crate) fn save(&self, db: &Connection) -> Result<()> {
        let upsert = "INSERT INTO sessions (kind, name, owner, last_reply) VALUES (?1, ?2, ?3, ?4)
                      ON CONFLICT DO UPDATE SET last_reply = ?4";
        self.name.execute(db, upsert, params![self.json])
    }
}

pub(crate) enum JournalUpdate {
    Begin(String),
    Append(String),
}

pub(crate) enum SaveOutcome {
    Saved,
    /// It has been deleted from the shelf meanwhile.
    NoJournal,
    ShelfIsFull,
}

/// The error is the cap that was met.
pub(crate) fn create(db: &Connection, name: Name) -> Result<std::result::Result<(), usize>> {
    let count = "SELECT count(*), count(*) FILTER (WHERE owner = ?1) FROM sessions WHERE kind = 'session'";
    let (in_all, own): (u32, u32) = db.prepare_cached(count)?.query_row([name.owner], |row| row.try_into())?;
    for (count, most) in [(own, name.share()), (in_all, KEPT_SESSIONS)] {
        if count as usize >= most {
            return Ok(Err(most));
        }
    }
    name.execute(db, "INSERT INTO sessions (kind, name, owner) VALUES (?1, ?2, ?3)", &[]).map(Ok)
}

/// The bytes of a session's [`SessionRow`].
pub(crate) fn size(db: &Connection, name: Name) -> Result<Option<usize>> {
    let size = name.select(db, "journal_bytes + coalesce(octet_length(last_reply), 0)", |row| row.get::<_, u32>(0))?;
    Ok(size.map(|size| size as usize))
}

pub(crate) fn row(db: &Connection, name: Name) -> Result<Option<SessionRow>> {
    let found = name.select(db, "state, last_reply, last_change", |row| row.try_into())?;
    let Some((state, last_reply, last_change)) = found else { return Ok(None) };
    Ok(Some(SessionRow { state, last_reply, journal: journal(db, last_change)? }))
}

pub(crate) fn save(
    batch: &mut Batch<'_>,
    name: Name,
    state: &str,
    journal: &JournalUpdate,
    deadline: Option<Duration>,
    last_reply: Option<&LastReply>,
) -> Result<SaveOutcome> {
    let db = batch.db;
    let last_change: Option<i64> = name.select(db, "last_change", |row| row.get(0))?.flatten();
    let (previous, entries) = match (journal, last_change) {
        (JournalUpdate::Append(_), None) => return Ok(SaveOutcome::NoJournal),
        (JournalUpdate::Append(edits), previous) => (previous, edits),
        (JournalUpdate::Begin(snapshot), Some(last_change)) => {
            execute(db, &format!("{CHAIN} DELETE FROM changes WHERE id IN chain"), params![last_change])?;
            (None, snapshot)
        }
        (JournalUpdate::Begin(snapshot), None) if make_room(db, name)? => (None, snapshot),
        (JournalUpdate::Begin(_), None) => return Ok(SaveOutcome::ShelfIsFull),
    };
    let upsert = "INSERT INTO sessions (kind, name, owner, state, last_change, journal_bytes, deadline)
                  VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
                  SET state = ?4, last_change = ?5, journal_bytes = ?6 + iif(?8, journal_bytes, 0), deadline = ?7";
    let (change, bytes) = (batch.add_change(previous, entries)?, entries.len() as i64);
    name.execute(db, upsert, params![state, change, bytes, deadline.map(millis), previous.is_some()])?;
    last_reply.iter().try_for_each(|reply| reply.save(db))?;
    Ok(SaveOutcome::Saved)
}

/// Finds a place for a session's first game, if there is one to be had.
fn make_room(db: &Connection, name: Name) -> Result<bool> {
    match name.kind {
        SessionKind::Session => Ok(true),
        SessionKind::Game => shelf::save(db, Secret::from_bytes(std::array::from_fn(|index| name.name[index])), None),
        // Nobody can come back for the game of a client that was killed, so the oldest of those give way.
        SessionKind::Client => {
            let oldest = "rowid IN (
                SELECT rowid FROM sessions WHERE kind = 'client' AND owner = ?1 AND last_change IS NOT NULL
                AND left_at IS NOT NULL ORDER BY left_at DESC LIMIT -1 OFFSET ?2
            )";
            remove_where(db, oldest, params![name.owner, name.share() as u32]).map(|()| true)
        }
    }
}

/// `left_at` is when its connection ended, unless it still has one.
pub(crate) fn save_state(db: &Connection, name: Name, state: &str, left_at: Option<Duration>) -> Result<()> {
    let update = format!("UPDATE sessions SET state = ?4, left_at = ?5 WHERE {NAMED}");
    name.execute(db, &update, params![state, left_at.map(millis)])
}

pub(crate) fn note_connected(db: &Connection, name: Name) -> Result<()> {
    name.execute(db, &format!("UPDATE sessions SET left_at = NULL WHERE {NAMED}"), &[])
}

/// A server that starts has no connections.
pub(super) fn note_all_left(db: &Connection) -> Result<()> {
    execute(db, "UPDATE sessions SET left_at = (SELECT now FROM server) WHERE left_at IS NULL", &[])
}

pub(crate) fn remove(db: &Connection, name: Name) -> Result<()> {
    name.with(&[], |values| remove_where(db, NAMED, values))
}

/// The parameters of [`EXPIRED`].
fn cutoffs(now: Duration) -> [i64; 2] {
    [SESSION_LIFETIME, TABLE_LIFETIME].map(|lifetime| millis(now) - millis(lifetime))
}

pub(crate) fn has_expired(db: &Connection, now: Duration) -> Result<bool> {
    db.prepare(&format!("SELECT 1 FROM sessions WHERE {EXPIRED}"))?.exists(cutoffs(now))
}

pub(crate) fn expire(db: &Connection, now: Duration) -> Result<()> {
    let [sessions, clients] = cutoffs(now);
    remove_where(db, EXPIRED, params![sessions, clients])
}

fn remove_where(db: &Connection, condition: &str, values: &[&dyn ToSql]) -> Result<()> {
    let mut delete = db.prepare_cached(&format!("DELETE FROM sessions WHERE {condition} RETURNING last_change"))?;
    let journals: Vec<Option<i64>> = delete.query_map(values, |row| row.get(0))?.collect::<Result<_>>()?;
    let delete = format!("{CHAIN} DELETE FROM changes WHERE id IN chain");
    journals.into_iter().flatten().try_for_each(|last_change| execute(db, &delete, params![last_change]))
}

#[cfg(test)]
mod tests {
    use super::super::Database;
    use super::*;

    #[test]
    fn each_kind_of_session_expires_after_its_own_lifetime() {
        let db = &Database::in_memory(1 << 20).unwrap().connection;
        let names = [SessionKind::Session, SessionKind::Client, SessionKind::Game]
            .map(|kind| Name::new(kind, Access::Token, Secret::random()));
        for name in names {
            create(db, name).unwrap().unwrap();
            save_state(db, name, "{}", Some(Duration::ZERO)).unwrap();
        }
        let left_after = |lifetime| {
            let later = lifetime + Duration::from_secs(1);
            assert_eq!([has_expired(db, lifetime), has_expired(db, later)], [Ok(false), Ok(true)]);
            expire(db, later).unwrap();
            names.map(|name| row(db, name).unwrap().is_some())
        };
        assert_eq!(left_after(SESSION_LIFETIME), [false, true, true]);
        assert_eq!(left_after(TABLE_LIFETIME), [false, false, true]);
    }
}

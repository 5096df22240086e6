//! What is stored of a table, and the statements that read and write it.

use std::time::Duration;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{CachedStatement, Connection, OptionalExtension, Result, ToSql, params};

use crate::server::secret::Digest;
use crate::table::Place;

pub(crate) type TableId = i64;
pub(crate) type ChangeId = i64;

/// Stores an enum's variants as words, which must never change.
macro_rules! stored_as_words {
    ($type:ty { $($variant:ident = $word:literal),* }) => {
        impl ToSql for $type {
            fn to_sql(&self, parameter: Assign) -> Result<()> {
                match self {
                    $(Self::$variant => $word.to_sql(parameter),)*
                }
            }
        }

        impl FromSql for $type {
            fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
                match value.as_str()? {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(FromSqlError::InvalidType),
                }
            }
        }
    };
}

stored_as_words!(TablePhase { Open = "open", Timed = "timed", Finished = "finished" });
stored_as_words!(TicketKind {
    OpenerKey = "opener key", ArbiterKey = "arbiter key", Watch = "watch",
    FirstInvitation = "first invitation", FirstKey = "first key",
    SecondInvitation = "invitation", SecondKey = "invited key"
});

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TablePhase {
    #[default]
    Open,
    /// A clock runs, so the table must be woken after a restart.
    Timed,
    Finished,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TicketKind {
    OpenerKey,
    ArbiterKey,
    Watch,
    /// Only at an arbiter's table does the first seat go by invitation.
    FirstInvitation,
    FirstKey,
    SecondInvitation,
    SecondKey,
}

impl TicketKind {
    pub(crate) const fn place(self) -> Place {
        match self {
            Self::OpenerKey | Self::FirstInvitation | Self::FirstKey => Place::First,
            Self::SecondInvitation | Self::SecondKey => Place::Second,
            Self::ArbiterKey => Place::Arbiter,
            Self::Watch => Place::Spectator,
        }
    }

    /// The key that it is exchanged for, if it is an invitation.
    pub(crate) const fn gives(self) -> Option<Self> {
        match self {
            Self::FirstInvitation => Some(Self::FirstKey),
            Self::SecondInvitation => Some(Self::SecondKey),
            Self::OpenerKey | Self::ArbiterKey | Self::Watch | Self::FirstKey | Self::SecondKey => None,
        }
    }
}

/// A link or a key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ticket {
    pub(crate) digest: Digest,
    pub(crate) table: TableId,
    pub(crate) kind: TicketKind,
}

/// How a table stands, and who may take its seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TableHeader {
    pub(crate) phase: TablePhase,
    pub(crate) first: SeatTickets,
    pub(crate) second: SeatTickets,
}

/// What is valid for a seat that goes by invitation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SeatTickets {
    /// The invitation that may still be taken.
    invitation: Option<Digest>,
    /// The key that the invitation gave, unless it has been cancelled.
    pub(crate) key: Option<Digest>,
}

impl TableHeader {
    /// Whether a ticket of this table is neither spent nor cancelled.
    pub(crate) fn honours(&self, ticket: Ticket) -> bool {
        let valid = match ticket.kind {
            TicketKind::OpenerKey | TicketKind::ArbiterKey | TicketKind::Watch => return true,
            TicketKind::FirstInvitation => self.first.invitation,
            TicketKind::FirstKey => self.first.key,
            TicketKind::SecondInvitation => self.second.invitation,
            TicketKind::SecondKey => self.second.key,
        };
        valid == Some(ticket.digest)
    }

    /// Makes a ticket valid, in place of any other for its seat.
    pub(crate) const fn admit(&mut self, digest: Digest, kind: TicketKind) {
        let (invitation, key) =
            (SeatTickets { invitation: Some(digest), key: None }, SeatTickets { invitation: None, key: Some(digest) });
        match kind {
            TicketKind::OpenerKey | TicketKind::ArbiterKey | TicketKind::Watch => {}
            TicketKind::FirstInvitation => self.first = invitation,
            TicketKind::FirstKey => self.first = key,
            TicketKind::SecondInvitation => self.second = invitation,
            TicketKind::SecondKey => self.second = key,
        }
    }
}

/// All that one command did to a table. It is stored whole or not at all.
pub(crate) struct TableUpdate {
    pub(crate) table: TableId,
    /// The table's last change so far, unless it is new.
    pub(crate) previous: Option<ChangeId>,
    /// The table's new journal entries, as a JSON array.
    pub(crate) entries: String,
    /// The header, if it has changed.
    pub(crate) header: Option<Box<TableHeader>>,
    pub(crate) tickets: Vec<(Digest, TicketKind)>,
    pub(crate) records: Vec<String>,
}

/// What is stored of a table beside its journal.
#[derive(Default)]
pub(crate) struct TableRow {
    pub(crate) header: TableHeader,
    pub(crate) last_change: ChangeId,
}

/// It rounds up, so that the timeline never starts again before a moment that is in a journal.
pub(super) fn millis(time: Duration) -> i64 {
    time.as_millis() as i64 + 1
}

pub(super) fn execute(db: &Connection, statement: &str, values: &[&dyn ToSql]) -> Result<()> {
    db.prepare_cached(statement)?.execute(values).map(drop)
}

/// The changes that are committed together.
pub(crate) struct Batch<'a> {
    pub(crate) db: &'a Connection,
    pub(crate) now: Duration,
    /// Every move runs these two, so they are looked up once for all.
    add_change: CachedStatement<'a>,
    set_last_change: CachedStatement<'a>,
}

impl<'a> Batch<'a> {
    /// Stores the time, in a transaction that has begun.
    pub(super) fn begin(db: &'a Connection, now: Duration) -> Result<Self> {
        execute(db, "UPDATE server SET now = ?1", params![millis(now)])?;
        let add_change = db.prepare_cached("INSERT INTO changes (previous, entries) VALUES (?1, ?2)")?;
        let set_last_change = db.prepare_cached("UPDATE tables SET last_change = ?2, changed_at = ?3 WHERE id = ?1")?;
        Ok(Self { db, now, add_change, set_last_change })
    }

    pub(super) fn add_change(&mut self, previous: Option<ChangeId>, entries: &str) -> Result<ChangeId> {
        self.add_change.insert((previous, entries))
    }

    pub(crate) fn save_table(&mut self, change: &TableUpdate) -> Result<ChangeId> {
        let (db, table, now) = (self.db, change.table, millis(self.now));
        if let Some(TableHeader { phase, first, second }) = change.header.as_deref() {
            let upsert =
                "INSERT INTO tables (id, phase, first_invitation, first_key, invitation, invited_key, changed_at)
                          VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7) ON CONFLICT DO UPDATE
                          SET phase = ?2, first_invitation = ?3, first_key = ?4, invitation = ?5, invited_key = ?6";
            execute(
                db,
                upsert,
                params![table, phase, first.invitation, first.key, second.invitation, second.key, now],
            )?;
        }
        let id = self.add_change(change.previous, &change.entries)?;
        self.set_last_change.execute((table, id, now))?;
        for (digest, kind) in &change.tickets {
            let insert = "INSERT INTO tickets (digest, table_id, kind) VALUES (?1, ?2, ?3)";
            execute(db, insert, params![digest, table, kind])?;
        }
        for record in &change.records {
            execute(db, "INSERT INTO games (table_id, record) VALUES (?1, ?2)", params![table, record])?;
        }
        Ok(id)
    }
}

/// Names change `?1` and those before it as `chain`.
pub(super) const CHAIN: &str = "WITH RECURSIVE chain (id) AS (
    SELECT ?1
    UNION ALL SELECT previous FROM changes JOIN chain USING (id)
)";

/// The entries of each change in a chain, from the first on. SQLite is slow to prepare a [`CHAIN`], so this walks it.
pub(super) fn journal(db: &Connection, last_change: Option<ChangeId>) -> Result<Vec<String>> {
    // Otherwise each row would take the database's lock anew.
    let snapshot = db.unchecked_transaction()?;
    let mut query = snapshot.prepare_cached("SELECT previous, entries FROM changes WHERE id = ?1")?;
    let (mut journal, mut next) = (Vec::new(), last_change);
    while let Some((previous, entries)) = query.query_row([next], |row| row.try_into()).optional()? {
        journal.push(entries);
        next = previous;
    }
    journal.reverse();
    Ok(journal)
}

/// A table's row, and the entries of each of its changes, as one JSON array after another.
pub(crate) fn table(db: &Connection, id: TableId) -> Result<Option<(TableRow, String)>> {
    let query =
        "SELECT phase, first_invitation, first_key, invitation, invited_key, last_change FROM tables WHERE id = ?1";
    let read = |row: &rusqlite::Row<'_>| {
        let seat =
            |column| Ok::<_, rusqlite::Error>(SeatTickets { invitation: row.get(column)?, key: row.get(column + 1)? });
        let header = TableHeader { phase: row.get(0)?, first: seat(1)?, second: seat(3)? };
        Ok(TableRow { header, last_change: row.get(5)? })
    };
    let Some(row) = db.prepare_cached(query)?.query_row([id], read).optional()? else { return Ok(None) };
    let changes = journal(db, Some(row.last_change))?.concat();
    Ok(Some((row, changes)))
}

pub(crate) fn ticket(db: &Connection, digest: Digest) -> Result<Option<Ticket>> {
    let mut query = db.prepare_cached("SELECT table_id, kind FROM tickets WHERE digest = ?1")?;
    query.query_row([digest], |row| Ok(Ticket { digest, table: row.get(0)?, kind: row.get(1)? })).optional()
}

/// The record of a table's finished game, counted from 1.
pub(crate) fn record(db: &Connection, id: TableId, game: usize) -> Result<String> {
    let mut query =
        db.prepare_cached("SELECT record FROM games WHERE table_id = ?1 ORDER BY id LIMIT 1 OFFSET ?2 - 1")?;
    query.query_row([id, game as i64], |row| row.get(0))
}

pub(crate) fn tables_from(db: &Connection, first: TableId, most: usize) -> Result<Vec<TableId>> {
    let mut query = db.prepare_cached("SELECT id FROM tables WHERE id >= ?1 ORDER BY id LIMIT ?2")?;
    query.query_map([first, most as i64], |row| row.get(0))?.collect()
}

/// Whether any clock, at a table or in a session's own game, was still running at this time.
pub(super) fn has_running_clock(db: &Connection, time: Duration) -> Result<bool> {
    let query = "SELECT 1 FROM tables WHERE phase = 'timed' UNION ALL SELECT 1 FROM sessions WHERE deadline >= ?1";
    db.prepare_cached(query)?.exists([millis(time)])
}

pub(crate) fn timed_tables(db: &Connection) -> Result<Vec<TableId>> {
    db.prepare("SELECT id FROM tables WHERE phase = 'timed'")?.query_map([], |row| row.get(0))?.collect()
}

/// Those of the tables whose game has no result.
pub(crate) fn unfinished(db: &Connection, tables: &[TableId]) -> Result<Vec<TableId>> {
    let query = "SELECT tables.id FROM json_each(?1) JOIN tables ON tables.id = value WHERE phase != 'finished'";
    let tables = serde_json::Value::from(tables).to_string();
    db.prepare_cached(query)?.query_map([tables], |row| row.get(0))?.collect()
}

pub(crate) fn tables_unchanged_since(db: &Connection, time: Duration) -> Result<Vec<TableId>> {
    db.prepare("SELECT id FROM tables WHERE changed_at < ?1")?.query_map([millis(time)], |row| row.get(0))?.collect()
}

/// Deletes a table with its links and keys, unless it has changed since then. Its finished games stay.
pub(crate) fn expire_table(db: &Connection, id: TableId, time: Duration) -> Result<()> {
    let mut delete = db.prepare_cached("DELETE FROM tables WHERE id = ?1 AND changed_at < ?2 RETURNING last_change")?;
    let Some(last_change) = delete.query_row([id, millis(time)], |row| row.get::<_, i64>(0)).optional()? else {
        return Ok(());
    };
    execute(db, &format!("{CHAIN} DELETE FROM changes WHERE id IN chain"), params![last_change])?;
    execute(db, "DELETE FROM tickets WHERE table_id = ?1", params![id])
}

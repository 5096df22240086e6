//! The statements that read and write the shelf.

use rusqlite::{Connection, Result, params};

use super::sessions::{self, Name, SessionKind};
use crate::server::gate::Access;
use crate::server::limits::SHELF_ITEMS;
use crate::server::secret::Secret;

/// The names and notes of the items that come `after` a name, until they make up `bytes`.
pub(crate) fn notes(db: &Connection, after: &str, bytes: usize) -> Result<Vec<(String, String)>> {
    let query = "SELECT name, note FROM shelf WHERE name > ?1 AND note IS NOT NULL ORDER BY name";
    let mut query = db.prepare_cached(query)?;
    let (mut rows, mut notes, mut size) = (query.query([after])?, Vec::new(), 0);
    while size < bytes
        && let Some(row) = rows.next()?
    {
        let (name, note): (String, String) = (row.get(0)?, row.get(1)?);
        size += name.len() + note.len();
        notes.push((name, note));
    }
    Ok(notes)
}

/// Adds an item or gives it a new note, unless the shelf is full.
pub(in crate::server) fn save(db: &Connection, name: Secret, note: Option<&str>) -> Result<bool> {
    let upsert = "INSERT INTO shelf (name, note) SELECT ?1, ?2
                  WHERE EXISTS (SELECT 1 FROM shelf WHERE name = ?1) OR (SELECT count(*) FROM shelf) < ?3
                  ON CONFLICT DO UPDATE SET note = coalesce(?2, note)";
    Ok(db.prepare_cached(upsert)?.execute(params![name.to_string(), note, SHELF_ITEMS])? > 0)
}

pub(in crate::server) fn remove(db: &Connection, name: Secret) -> Result<()> {
    db.prepare_cached("DELETE FROM shelf WHERE name = ?1")?.execute([name.to_string()])?;
    sessions::remove(db, Name::new(SessionKind::Game, Access::Token, name))
}

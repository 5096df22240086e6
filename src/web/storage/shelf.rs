//! The statements that read and write the shelf.

use rusqlite::{Connection, OptionalExtension, Result, params};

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

/// Whether an item of this name exists, or could be added without making more than `most`.
pub(crate) fn has_room(db: &Connection, name: &str, most: u32) -> Result<bool> {
    let query = "SELECT EXISTS (SELECT 1 FROM shelf WHERE name = ?1) OR (SELECT count(*) FROM shelf) < ?2";
    db.prepare_cached(query)?.query_row(params![name, most], |row| row.get(0))
}

pub(crate) fn record(db: &Connection, name: &str) -> Result<Option<String>> {
    let mut query = db.prepare_cached("SELECT record FROM shelf WHERE name = ?1 AND record IS NOT NULL")?;
    query.query_row([name], |row| row.get(0)).optional()
}

pub(crate) fn save_note(db: &Connection, name: &str, note: &str) -> Result<()> {
    let upsert = "INSERT INTO shelf (name, note) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET note = ?2";
    db.prepare_cached(upsert)?.execute([name, note]).map(drop)
}

pub(crate) fn save_record(db: &Connection, name: &str, record: &str) -> Result<()> {
    let upsert = "INSERT INTO shelf (name, record) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET record = ?2";
    db.prepare_cached(upsert)?.execute([name, record]).map(drop)
}

pub(crate) fn remove(db: &Connection, name: &str) -> Result<()> {
    db.prepare_cached("DELETE FROM shelf WHERE name = ?1")?.execute([name]).map(drop)
}

//! Opening, copying and closing the database.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags, OptionalExtension};

use super::folder::{self, FILE, LOG_FILE, LockedFolder};
use super::rows::TableId;
use crate::server::secret::Secret;

pub(super) const VERSION: i32 = 2;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("another server is using it")]
    InUse,
    #[error("it holds no {FILE}")]
    Missing,
    #[error(
        "the database is empty, so it was cut short or copied without its log; \
         put a backup in its place with stratego restore, or start afresh in an empty folder"
    )]
    Empty,
    #[error(
        "{LOG_FILE} is the log of another database than {FILE}; \
         put a backup in place with stratego restore, or move the log away"
    )]
    StrayLog,
    #[error("the database has version {0} and this program reads version {VERSION}; install a newer stratego")]
    Newer(i32),
    #[error("the database was not made by stratego")]
    Foreign,
    #[error("the database is damaged: {0}")]
    Damaged(String),
    #[error(transparent)]
    File(#[from] io::Error),
    #[error("the database cannot be used: {0}")]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

pub(crate) struct Database {
    pub(super) connection: Connection,
    _folder: Option<LockedFolder>,
}

impl Database {
    /// Opens or makes the database in a folder, for this server alone.
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let folder = LockedFolder::lock(folder)?;
        let path = match folder::find_database(folder.path()) {
            Err(Error::Missing) => {
                // It appears whole or not at all, so an empty database is always one that has lost its data.
                let path = folder.path().join(FILE);
                folder::put_new(Self::blank()?.copy_beside(&path)?, &path)?;
                path
            }
            found => found?,
        };
        folder.make_private()?;
        let mut connection = Connection::open(path)?;
        let version = check_version(&connection)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
        let transaction = connection.transaction()?;
        if version < VERSION {
            transaction.execute_batch(concat!(include_str!("sessions.sql"), include_str!("upgrade-to-2.sql")))?;
            transaction.pragma_update(None, "user_version", VERSION)?;
        }
        super::sessions::note_all_left(&transaction)?;
        transaction.commit()?;
        Ok(Self { connection, _folder: Some(folder) })
    }

    /// A database that ends with the server, and that is full at `most_bytes`.
    pub(crate) fn in_memory(most_bytes: usize) -> Result<Self, Error> {
        let database = Self::blank()?;
        let page_size: u32 = database.connection.pragma_query_value(None, "page_size", |row| row.get(0))?;
        let most_pages = u32::try_from(most_bytes / page_size as usize).unwrap_or(u32::MAX);
        database.connection.pragma_update(None, "max_page_count", most_pages)?;
        Ok(database)
    }

    fn blank() -> Result<Self, Error> {
        let connection = Connection::open_in_memory()?;
        connection.execute_batch(concat!(include_str!("schema.sql"), include_str!("sessions.sql")))?;
        connection.execute("INSERT INTO server (token, now) VALUES (?1, 0)", [Secret::random().to_string()])?;
        connection.pragma_update(None, "user_version", VERSION)?;
        Ok(Self { connection, _folder: None })
    }

    /// Opens the database in a folder that a server may be using.
    pub(crate) fn read_only(folder: &Path) -> Result<Self, Error> {
        Self::read_file(&folder::find_database(folder)?)
    }

    /// Opens a backup, and reads all of it to see that it is whole.
    pub(crate) fn read_backup(path: &Path) -> Result<Self, Error> {
        crate::record::file::regular(path.metadata()?)?;
        let backup = Self::read_file(path)?;
        let verdict: String = backup.connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
        if verdict == "ok" { Ok(backup) } else { Err(Error::Damaged(verdict)) }
    }

    fn read_file(path: &Path) -> Result<Self, Error> {
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        check_version(&connection)?;
        Ok(Self { connection, _folder: None })
    }

    /// Writes all that is stored at one moment to a new file, which needs no log.
    pub(crate) fn back_up(&self, path: &Path) -> Result<(), Error> {
        if path.try_exists()? {
            return Err(io::Error::other("there is such a file already, and a backup replaces none").into());
        }
        Ok(folder::put_new(self.copy_beside(path)?, path)?)
    }

    /// Makes this the database of a folder. Returns where the one that it had is kept, if there was one.
    pub(crate) fn restore_to(&self, folder: &Path) -> Result<Option<PathBuf>, Error> {
        let folder = LockedFolder::lock(folder)?;
        let copy = self.copy_beside(&folder.path().join(FILE))?;
        Ok(folder.replace_database(copy)?)
    }

    fn copy_beside(&self, path: &Path) -> Result<tempfile::NamedTempFile, Error> {
        let copy = folder::private_file_beside(path)?;
        self.connection.execute("VACUUM INTO CAST(?1 AS TEXT)", [copy.path().as_os_str().as_encoded_bytes()])?;
        copy.as_file().sync_all()?;
        Ok(copy)
    }

    /// Moves the log into the database, which is then one whole file.
    pub(super) fn close(self) -> Result<(), Error> {
        let is_blocked = self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if is_blocked {
            return Err(io::Error::other("another program is using the database").into());
        }
        // This marks the file as one that has no log. It fails while another program has it open, which does no harm.
        let _ = self.connection.execute_batch("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE");
        self.connection.close().map_err(|(_, error)| error.into())
    }

    pub(crate) fn renew_token(&self) -> Result<(), Error> {
        self.connection.execute("UPDATE server SET token = ?1", [Secret::random().to_string()])?;
        Ok(())
    }

    /// The token, and where the timeline stood at the last commit.
    pub(in crate::server) fn token_and_time(&self) -> Result<(Secret, Duration), Error> {
        let query = "SELECT token, now FROM server";
        let (token, now): (String, i64) = self.connection.query_row(query, [], |row| row.try_into())?;
        Ok((token.parse().map_err(|_| Error::Foreign)?, Duration::from_millis(now.unsigned_abs())))
    }

    /// The highest id that a table has ever had.
    pub(in crate::server) fn last_table(&self) -> Result<TableId, Error> {
        let query = "SELECT seq FROM sqlite_sequence WHERE name = 'tables'";
        Ok(self.connection.query_row(query, [], |row| row.get(0)).optional()?.unwrap_or(0))
    }

    /// Hands over the number and the record of each finished game, in the order in which they ended.
    pub(crate) fn for_each_game<E: From<Error>>(
        &self,
        mut visit: impl FnMut(i64, String) -> Result<(), E>,
    ) -> Result<(), E> {
        let query = "SELECT id, record FROM games ORDER BY id";
        let mut statement = self.connection.prepare(query).map_err(Error::from)?;
        let games = statement.query_map([], |row| Ok((row.get(0)?, row.get(1)?))).map_err(Error::from)?;
        for game in games {
            let (number, record) = game.map_err(Error::from)?;
            visit(number, record)?;
        }
        Ok(())
    }
}

/// A database that is not ours is refused untouched.
fn check_version(connection: &Connection) -> Result<i32, Error> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let is_empty = !connection.prepare("SELECT 1 FROM sqlite_schema")?.exists([])?;
    match (version, is_empty) {
        (0, true) => Err(Error::Empty),
        (1..=VERSION, false) => Ok(version),
        (newer, _) if newer > VERSION => Err(Error::Newer(newer)),
        _ => Err(Error::Foreign),
    }
}

//! Opening the database: its folder, its lock and its version.

use std::fs::{DirBuilder, File, OpenOptions, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::rows::TableId;
use crate::web::secret::Secret;

const FILE: &str = "tables.sqlite";
const LOCK_FILE: &str = "server.lock";
const VERSION: i32 = 1;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("another server is using it")]
    InUse,
    #[error("it holds no {FILE}")]
    Missing,
    #[error("its {FILE} has version {0} and this program reads version {VERSION}; install a newer stratego")]
    Newer(i32),
    #[error("its {FILE} was not made by stratego")]
    Foreign,
    #[error(transparent)]
    File(#[from] io::Error),
    #[error("{FILE}: {0}")]
    Sqlite(rusqlite::Error),
}

impl From<rusqlite::Error> for Error {
    fn from(error: rusqlite::Error) -> Self {
        Self::Sqlite(error)
    }
}

/// Where the tables live unless a folder is named.
pub(crate) fn default_folder() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("stratego"))
}

pub(crate) struct Database {
    pub(super) connection: Connection,
    /// The system lets go of it however the server ends.
    _lock: Option<File>,
}

impl Database {
    /// Opens or makes the database in a folder, for this server alone.
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        make_private_folder(folder)?;
        let lock = open_private_file(&folder.join(LOCK_FILE))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse,
            TryLockError::Error(error) => Error::File(error),
        })?;
        let path = folder.join(FILE);
        open_private_file(&path)?;
        let connection = Connection::open(path)?;
        let is_new = is_new(&connection)?;
        connection.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")?;
        let mut database = Self { connection, _lock: Some(lock) };
        if is_new {
            database.create()?;
        }
        Ok(database)
    }

    pub(crate) fn in_memory() -> Result<Self, Error> {
        let mut database = Self { connection: Connection::open_in_memory()?, _lock: None };
        database.create()?;
        Ok(database)
    }

    /// Opens a database that a server may be using.
    pub(crate) fn read_only(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(FILE);
        if !path.try_exists()? {
            return Err(Error::Missing);
        }
        let connection = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        if is_new(&connection)? {
            return Err(Error::Missing);
        }
        Ok(Self { connection, _lock: None })
    }

    fn create(&mut self) -> rusqlite::Result<()> {
        let transaction = self.connection.transaction()?;
        transaction.execute_batch(include_str!("schema.sql"))?;
        transaction.execute("INSERT INTO server (token, now) VALUES (?1, 0)", [Secret::random().to_string()])?;
        transaction.pragma_update(None, "user_version", VERSION)?;
        transaction.commit()
    }

    pub(crate) fn renew_token(&self) -> Result<(), Error> {
        self.connection.execute("UPDATE server SET token = ?1", [Secret::random().to_string()])?;
        Ok(())
    }

    pub(in crate::web) fn token(&self) -> Result<Secret, Error> {
        let token: String = self.connection.query_row("SELECT token FROM server", [], |row| row.get(0))?;
        token.parse().map_err(|_| Error::Foreign)
    }

    /// The highest id that a table has ever had.
    pub(in crate::web) fn last_table(&self) -> Result<TableId, Error> {
        let query = "SELECT coalesce(max(seq), 0) FROM sqlite_sequence WHERE name = 'tables'";
        Ok(self.connection.query_row(query, [], |row| row.get(0))?)
    }

    /// Where the timeline stood at the last commit.
    pub(super) fn time(&self) -> Result<Duration, Error> {
        let now: i64 = self.connection.query_row("SELECT now FROM server", [], |row| row.get(0))?;
        Ok(Duration::from_millis(now.unsigned_abs()))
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

/// Whether the database is still empty. One that is neither empty nor ours is refused untouched.
fn is_new(connection: &Connection) -> Result<bool, Error> {
    let version = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    let is_empty = connection.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| row.get(0))?;
    match (version, is_empty) {
        (0, true) => Ok(true),
        (VERSION, false) => Ok(false),
        (newer, _) if newer > VERSION => Err(Error::Newer(newer)),
        _ => Err(Error::Foreign),
    }
}

/// The database holds the token and every setup, so other users of the machine may not read it.
fn make_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}

fn open_private_file(path: &Path) -> io::Result<File> {
    let mut options = OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create(true).truncate(false).open(path)
}

//! The files of a data folder. They hold the token and every setup, so only their owner may read them.

use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::Error;
use crate::record::file;

pub(super) const FILE: &str = "tables.sqlite";
/// SQLite's write-ahead log, which holds the latest changes until they are moved into the database.
pub(super) const LOG_FILE: &str = "tables.sqlite-wal";
/// The files that SQLite keeps beside a database, and that fit no other.
const SIDE_FILES: [&str; 3] = [LOG_FILE, "tables.sqlite-shm", "tables.sqlite-journal"];
const LOCK_FILE: &str = "server.lock";

/// Where the tables live unless a folder is named.
pub(crate) fn default_folder() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join("stratego"))
}

/// A folder that no other server can use.
pub(super) struct LockedFolder {
    path: PathBuf,
    /// The system lets go of it however the server ends.
    _lock: File,
}

impl LockedFolder {
    /// Makes the folder if there is none.
    pub(super) fn lock(path: &Path) -> Result<Self, Error> {
        let (mut builder, mut options) = (DirBuilder::new(), OpenOptions::new());
        #[cfg(unix)]
        {
            std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        builder.recursive(true).create(path)?;
        let lock = options.write(true).create(true).truncate(false).open(path.join(LOCK_FILE))?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse,
            TryLockError::Error(error) => Error::File(error),
        })?;
        Ok(Self { path: path.to_owned(), _lock: lock })
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The names of the database's files that are there.
    fn files(&self) -> impl Iterator<Item = &'static str> {
        [FILE].into_iter().chain(SIDE_FILES).filter(|name| self.path.join(name).exists())
    }

    /// Also refuses files that cannot be written, which SQLite would open for reading without a word.
    pub(super) fn make_private(&self) -> io::Result<()> {
        for name in self.files() {
            let _file = File::options().write(true).open(self.path.join(name))?;
            #[cfg(unix)]
            _file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        }
        Ok(())
    }

    /// Puts another database in place, and returns the new folder in which the old one is kept.
    ///
    /// A kill leaves the old database, the new one, or the new one beside a log that is refused as stray.
    pub(super) fn replace_database(&self, new: NamedTempFile) -> io::Result<Option<PathBuf>> {
        let old_files: Vec<_> = self.files().collect();
        let mut kept = None;
        if !old_files.is_empty() {
            let aside = tempfile::Builder::new().prefix("replaced-").tempdir_in(&self.path)?;
            for name in &old_files {
                let mut copy = private_file_beside(&aside.path().join(name))?;
                io::copy(&mut File::open(self.path.join(name))?, &mut copy)?;
                copy.as_file().sync_all()?;
                put_new(copy, &aside.path().join(name))?;
            }
            kept = Some(aside.keep());
        }
        let path = self.path.join(FILE);
        new.persist(&path)?;
        for name in old_files.into_iter().filter(|&name| name != FILE) {
            fs::remove_file(self.path.join(name))?;
        }
        file::sync_folder(&path);
        Ok(kept)
    }
}

/// The path of a folder's database. It must be checked before SQLite opens it, which would delete a log
/// that it finds beside an empty file, and apply any other to whatever database is there.
pub(super) fn find_database(folder: &Path) -> Result<PathBuf, Error> {
    /// The byte of the header that is 2 in a database that has a log.
    const WRITE_VERSION: usize = 18;

    let path = folder.join(FILE);
    let has_log = fs::metadata(folder.join(LOG_FILE)).is_ok_and(|log| log.len() > 0);
    if !path.try_exists()? {
        return Err(if has_log { Error::StrayLog } else { Error::Missing });
    }
    let mut header = Vec::new();
    File::open(&path)?.take(WRITE_VERSION as u64 + 1).read_to_end(&mut header)?;
    match header.get(WRITE_VERSION) {
        None => Err(Error::Empty),
        Some(1) if has_log => Err(Error::StrayLog),
        Some(_) => Ok(path),
    }
}

/// An empty file that only its owner can read. It is removed unless it is given a name.
pub(super) fn private_file_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".stratego-").tempfile_in(file::folder(path))
}

/// Gives a file a name that no other has.
pub(super) fn put_new(new: NamedTempFile, path: &Path) -> io::Result<()> {
    new.persist_noclobber(path)?;
    file::sync_folder(path);
    Ok(())
}

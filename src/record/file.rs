//! Reading a file within a limit, and replacing one whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::refusal::{Cause, Excerpt, Refusal};

pub(crate) const LARGEST_FILE: u64 = 64 << 20;
/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

/// As [`content`], with the protocol's refusal.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    content(path).map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Refusal {
    match error.kind() {
        io::ErrorKind::FileTooLarge => Cause::FileTooLarge { file: shown(path), mebibytes: LARGEST_FILE >> 20 }.into(),
        kind => Cause::CannotRead { file: shown(path), fault: kind.into(), detail: error.to_string() }.into(),
    }
}

/// The content of a regular file. Anything else is refused unopened, as a pipe or device may never end.
pub(crate) fn content(path: &Path) -> io::Result<Vec<u8>> {
    let size = regular(fs::metadata(path)?)?.len();
    check_size(size)?;
    read_within_limit(File::open(path)?, size as usize)
}

/// All that a reader gives, which may be more than was expected: a file can grow while it is read.
pub(crate) fn read_within_limit(reader: impl Read, expected: usize) -> io::Result<Vec<u8>> {
    // The spare byte lets the last read find the end without growing the buffer.
    let mut content = Vec::with_capacity(expected + 1);
    reader.take(LARGEST_FILE + 1).read_to_end(&mut content)?;
    check_size(content.len() as u64)?;
    Ok(content)
}

fn check_size(size: u64) -> io::Result<()> {
    if size > LARGEST_FILE {
        return Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 64 MiB"));
    }
    Ok(())
}

/// Replaces a file, so that a full disk or a kill leaves the old one whole.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<(), Refusal> {
    replace(path, content).map_err(|error| unwritable(path, &error))
}

/// Refuses a path that [`write`] would refuse, so that no work is done for it. It changes nothing.
pub fn check_writable(path: &Path) -> Result<(), Refusal> {
    replacement(path, &[]).map(drop).map_err(|error| unwritable(path, &error))
}

fn unwritable(path: &Path, error: &io::Error) -> Refusal {
    Cause::CannotWrite { file: shown(path), fault: error.kind().into(), detail: error.to_string() }.into()
}

/// Writes a new file, whole or not at all. A file that has its name already is left alone.
pub fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    staged(path, content, None)?.persist_noclobber(path)?;
    sync_folder(path);
    Ok(())
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    // What could not be read back must not take the place of what could.
    check_size(content.len() as u64)?;
    let (new, target) = replacement(path, content)?;
    new.persist(&target)?;
    sync_folder(&target);
    Ok(())
}

/// A file that is ready to replace the one at `path`, and the name that it must be given.
fn replacement(path: &Path, content: &[u8]) -> io::Result<(NamedTempFile, PathBuf)> {
    let old = match fs::metadata(path) {
        Ok(old) => Some(writable(path, regular(old)?)?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let target = link_target(path)?;
    if !ends_in_a_name(&target) {
        return Err(io::Error::other("that is no name for a file"));
    }
    Ok((staged(&target, content, old.as_ref())?, target))
}

/// `file_name` alone would overlook the end of `games/` and of `games/.`.
fn ends_in_a_name(path: &Path) -> bool {
    path.file_name().is_some_and(|name| path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()))
}

/// Renaming over a file asks only its folder's leave, so the file's own is asked here.
fn writable(path: &Path, metadata: Metadata) -> io::Result<Metadata> {
    // The system would let root write to it all the same.
    if metadata.permissions().readonly() {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    File::options().write(true).open(path)?;
    Ok(metadata)
}

/// Where a path leads through any links. Unlike `canonicalize`, this finds a target that does not exist yet.
fn link_target(path: &Path) -> io::Result<PathBuf> {
    let mut target = path.to_owned();
    for _ in 0..=MOST_LINKS {
        if !target.is_symlink() {
            return Ok(target);
        }
        target = folder(&target).join(target.read_link()?);
    }
    Err(io::Error::other("it leads through too many links"))
}

/// A file beside `target` whose content has reached the disk. It is removed unless it is persisted.
fn staged(target: &Path, content: &[u8], old: Option<&Metadata>) -> io::Result<NamedTempFile> {
    // The leading dot makes `replay` skip what a kill leaves behind.
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".stratego-").make_in(folder(target), create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        keep_owner(temporary.as_file(), old);
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file_mut().write_all(content)?;
    temporary.as_file().sync_all()?;
    Ok(temporary)
}

/// Only root may give a file away, but anyone may give it to a group of their own.
#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    let group = Some(old.gid());
    if let Err(error) = fchown(file, Some(old.uid()), group).or_else(|_| fchown(file, None, group)) {
        log::debug!("a saved file could not keep its owner or group: {error}");
    }
}

pub(crate) fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn sync_folder(file: &Path) {
    // The file is in place by now, and not every system can sync a folder.
    if let Err(error) = File::open(folder(file)).and_then(|folder| folder.sync_all()) {
        log::debug!("could not sync the folder of a saved file: {error}");
    }
}

pub(crate) fn regular(metadata: Metadata) -> io::Result<Metadata> {
    match (metadata.is_file(), metadata.is_dir()) {
        (true, _) => Ok(metadata),
        (_, true) => Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a folder")),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

fn shown(path: &Path) -> Excerpt {
    Excerpt::from(&*path.to_string_lossy())
}

//! Reading a file within a limit, and replacing one whole or not at all.

use std::fs::{self, File, Permissions};
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::notation::excerpt;
use crate::refusal::{Code, Refusal};

const LARGEST_FILE: u64 = 64 << 20;

/// As [`content`], with the protocol's refusal.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    content(path).map_err(|error| {
        let code = if error.kind() == io::ErrorKind::FileTooLarge { Code::Limit } else { Code::Io };
        code.because(format_args!("cannot read {}: {error}", shown(path)))
    })
}

/// The content of a regular file. Anything else is refused unopened, as a pipe or device may never end.
pub(crate) fn content(path: &Path) -> io::Result<Vec<u8>> {
    let within_limit = |size: u64| match size {
        ..=LARGEST_FILE => Ok(size as usize),
        _ => Err(io::Error::new(io::ErrorKind::FileTooLarge, "it is larger than 64 MiB")),
    };
    let mut content = Vec::with_capacity(within_limit(regular(fs::metadata(path)?)?.len())? + 1);
    // The file may grow while it is read.
    within_limit(File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut content)? as u64)?;
    Ok(content)
}

/// Replaces a file, so that a full disk or a kill leaves the old one whole.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<(), Refusal> {
    replace(path, content).map_err(|error| Code::Io.because(format_args!("cannot write {}: {error}", shown(path))))
}

/// Writes a new file, whole or not at all. A file that has its name already is left alone.
#[cfg(feature = "cli")]
pub(crate) fn create(path: &Path, content: &[u8]) -> io::Result<()> {
    staged(path, content, None)?.persist_noclobber(path)?;
    sync_folder(path);
    Ok(())
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    // Follow a link, so that it is its target that gets replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let permissions = fs::metadata(&target).ok().map(regular).transpose()?.map(|old| old.permissions());
    if permissions.as_ref().is_some_and(Permissions::readonly) {
        return Err(io::Error::other("it is read-only"));
    }
    staged(&target, content, permissions)?.persist(&target)?;
    sync_folder(&target);
    Ok(())
}

/// A file beside `target` whose content has reached the disk. It is removed unless it is persisted.
fn staged(target: &Path, content: &[u8], permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    // The leading dot makes `replay` skip what a kill leaves behind.
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".stratego-").make_in(folder(target), create)?;
    if let Some(permissions) = permissions {
        temporary.as_file().set_permissions(permissions)?;
    }
    temporary.as_file_mut().write_all(content)?;
    temporary.as_file().sync_all()?;
    Ok(temporary)
}

fn folder(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn sync_folder(file: &Path) {
    // The file is in place by now, and not every system can sync a folder.
    if let Err(error) = File::open(folder(file)).and_then(|folder| folder.sync_all()) {
        log::debug!("could not sync the folder of a saved file: {error}");
    }
}

fn regular(metadata: fs::Metadata) -> io::Result<fs::Metadata> {
    match (metadata.is_file(), metadata.is_dir()) {
        (true, _) => Ok(metadata),
        (_, true) => Err(io::Error::other("it is a folder")),
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

fn shown(path: &Path) -> String {
    excerpt(&path.to_string_lossy())
}

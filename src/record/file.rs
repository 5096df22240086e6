//! Reading a file within a limit, and replacing one whole or not at all.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use crate::notation::excerpt;
use crate::refusal::{Code, Refusal};

const LARGEST_FILE: u64 = 64 << 20;

/// The content of a regular file. Anything else is refused unopened, as a pipe or device may never end.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    let failed = |error: io::Error| Code::Io.because(format_args!("cannot read {}: {error}", shown(path)));
    let too_large = || Code::Limit.because(format_args!("{} is larger than 64 MiB", shown(path)));
    let size = fs::metadata(path).and_then(regular).map_err(failed)?.len();
    if size > LARGEST_FILE {
        return Err(too_large());
    }
    // The file may grow while it is read.
    let mut content = Vec::with_capacity(size as usize + 1);
    File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut content)).map_err(failed)?;
    if content.len() as u64 > LARGEST_FILE { Err(too_large()) } else { Ok(content) }
}

/// Replaces a file, so that a full disk or a kill leaves the old one whole.
pub(crate) fn write(path: &Path, content: &[u8]) -> Result<(), Refusal> {
    replace(path, content).map_err(|error| Code::Io.because(format_args!("cannot write {}: {error}", shown(path))))
}

fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    // Follow a link, so that it is its target that gets replaced.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(&target).ok().map(regular).transpose()?;
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only"));
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    // The leading dot makes `replay` skip what a kill leaves behind.
    let create = |path: &Path| File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".stratego-").make_in(folder, create)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file_mut().write_all(content)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&target).map_err(|failure| failure.error)?;
    // The file is in place by now, and not every system can sync a folder.
    if let Err(error) = File::open(folder).and_then(|folder| folder.sync_all()) {
        log::debug!("could not sync the folder of a saved file: {error}");
    }
    Ok(())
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

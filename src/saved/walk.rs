//! The files under some paths, in order.

use std::io;
use std::iter;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// A file to read, or a path that could not be followed.
#[derive(Debug)]
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    /// The part of the path below the folder that was given, or else the file's name.
    pub(crate) name: PathBuf,
    /// Whether the path itself was given. Only then may it be a pipe.
    pub(crate) is_given: bool,
}

impl Found {
    fn given(path: &Path) -> Self {
        let name = if is_stdin(path) { "stdin".into() } else { path.file_name().unwrap_or_default().into() };
        Self { path: path.to_owned(), name, is_given: true }
    }

    fn below(folder: &Path, path: &Path) -> Self {
        let name = path.strip_prefix(folder).unwrap_or(path).to_owned();
        Self { path: path.to_owned(), name, is_given: false }
    }

    pub(crate) fn is_stdin(&self) -> bool {
        self.is_given && is_stdin(&self.path)
    }
}

/// `/dev/stdin` cannot be opened where stdin is a socket, as it is under Node.js.
fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-" || path.as_os_str() == "/dev/stdin"
}

type Listed = (Found, io::Result<()>);

/// Paths to read, as files or as folders.
#[derive(Clone, Debug)]
pub(crate) struct Walk {
    given: Vec<PathBuf>,
    /// The canonical path of a folder to leave out.
    pub(crate) avoided: Option<PathBuf>,
}

impl Walk {
    pub(crate) fn new(given: Vec<PathBuf>) -> Self {
        Self { given, avoided: None }
    }

    /// The paths in the order given, and each folder's files in the order of their names.
    pub(crate) fn files(&self) -> impl Iterator<Item = Listed> + Send + use<> {
        let Self { given, avoided } = self.clone();
        given.into_iter().flat_map(move |path| -> Box<dyn Iterator<Item = Listed> + Send> {
            if !is_stdin(&path) && path.is_dir() {
                Box::new(files_in(path, avoided.clone()))
            } else {
                Box::new(iter::once((Found::given(&path), Ok(()))))
            }
        })
    }
}

fn files_in(folder: PathBuf, avoided: Option<PathBuf>) -> impl Iterator<Item = Listed> {
    let entries = WalkDir::new(&folder).follow_links(true).sort_by_file_name().into_iter();
    let wanted = entries.filter_entry(move |entry| entry.depth() == 0 || !is_skipped(entry, avoided.as_deref()));
    wanted.filter_map(move |entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some((Found::below(&folder, entry.path()), Ok(()))),
        Err(error) => failure(&folder, error),
    })
}

fn is_skipped(entry: &DirEntry, avoided: Option<&Path>) -> bool {
    let is_avoided = |avoided| entry.path().canonicalize().is_ok_and(|real| real == avoided);
    has_dot_name(entry.path()) || (entry.file_type().is_dir() && avoided.is_some_and(is_avoided))
}

fn failure(folder: &Path, error: walkdir::Error) -> Option<Listed> {
    let found = Found::below(folder, error.path().unwrap_or(folder));
    // A broken link fails before the filter sees its name, and editors leave hidden ones as locks.
    if has_dot_name(&found.name) {
        return None;
    }
    // There is no such error for a link back to an open folder, whose files are read anyway.
    Some((found, Err(error.into_io_error()?)))
}

fn has_dot_name(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}

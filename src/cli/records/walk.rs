//! The files under some paths, in order, found in bounded memory.

use std::collections::BinaryHeap;
use std::ffi::OsString;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::slice;

/// The most names of one folder that are held at once. A larger folder is listed again for each page of them.
const PAGE: usize = if cfg!(test) { 3 } else { 16_384 };

/// A file to read, or a folder that could not be listed.
#[derive(Debug)]
pub(super) struct Found {
    pub(super) path: PathBuf,
    /// The part of the path below the folder that was given, or else the file's name.
    pub(super) name: PathBuf,
}

/// Yields the paths in the order given, and each folder's files in name order, without the names that start with a dot.
#[derive(Clone, Debug)]
pub(super) struct Walk<'a> {
    given: slice::Iter<'a, PathBuf>,
    /// The folder being read, after those that it lies in.
    open: Vec<Folder>,
    avoided: Option<PathBuf>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(paths: &'a [PathBuf]) -> Self {
        Self { given: paths.iter(), open: Vec::new(), avoided: None }
    }

    /// Leaves out the folder that has this canonical path.
    pub(super) fn avoiding(self, folder: PathBuf) -> Self {
        Self { avoided: Some(folder), ..self }
    }

    fn enter(&mut self, found: &Found) -> io::Result<()> {
        let real = found.path.canonicalize()?;
        // A link back to an open folder leads only to files that are read anyway.
        if self.avoided.as_ref() != Some(&real) && self.open.iter().all(|folder| folder.real != real) {
            let name = if self.open.is_empty() { PathBuf::new() } else { found.name.clone() };
            self.open.push(Folder { path: found.path.clone(), name, real, page: Vec::new(), rest: Rest::All });
        }
        Ok(())
    }
}

impl Iterator for Walk<'_> {
    type Item = (Found, io::Result<()>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let found = match self.open.last_mut().map(|folder| (folder.next_name(), folder)) {
                Some((Ok(Some(name)), folder)) => Found { path: folder.path.join(&name), name: folder.name.join(name) },
                Some((finished, _)) => match (finished, self.open.pop()?) {
                    (Err(error), Folder { path, name, .. }) => return Some((Found { path, name }, Err(error))),
                    (Ok(_), _) => continue,
                },
                None => {
                    let path = self.given.next()?;
                    Found { path: path.clone(), name: path.file_name().unwrap_or_default().into() }
                }
            };
            if !found.path.is_dir() {
                return Some((found, Ok(())));
            }
            if let Err(error) = self.enter(&found) {
                return Some((found, Err(error)));
            }
        }
    }
}

#[derive(Clone, Debug)]
struct Folder {
    path: PathBuf,
    name: PathBuf,
    real: PathBuf,
    /// The next names, last first.
    page: Vec<OsString>,
    rest: Rest,
}

/// The names that have been on no page yet.
#[derive(Clone, Debug)]
enum Rest {
    All,
    After(OsString),
    None,
}

impl Folder {
    fn next_name(&mut self) -> io::Result<Option<OsString>> {
        if self.page.is_empty() {
            self.page = match &self.rest {
                Rest::All => page(&self.path, &OsString::new())?,
                Rest::After(last) => page(&self.path, last)?,
                Rest::None => return Ok(None),
            };
            self.rest = self.page.first().filter(|_| self.page.len() == PAGE).cloned().map_or(Rest::None, Rest::After);
        }
        Ok(self.page.pop())
    }
}

/// The first names in a folder that come after `after`, last first.
fn page(folder: &Path, after: &OsString) -> io::Result<Vec<OsString>> {
    let mut first = BinaryHeap::new();
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name();
        if name > *after && !name.as_encoded_bytes().starts_with(b".") {
            first.push(name);
            if first.len() > PAGE {
                first.pop();
            }
        }
    }
    let mut names = first.into_sorted_vec();
    names.reverse();
    Ok(names)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_of_several_pages_keeps_its_order() {
        for files in [0, PAGE - 1, PAGE, PAGE + 1, 3 * PAGE] {
            let folder = tempfile::tempdir().unwrap();
            let names: Vec<PathBuf> = (0..files).map(|number| format!("{number:03}").into()).collect();
            names.iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
            let found: Vec<_> = Walk::new(&[folder.path().into()]).map(|(found, _)| found.name).collect();
            assert_eq!(found, names);
        }
    }
}

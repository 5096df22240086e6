//! The saved games under some paths: files, folders, JSON Lines and pipes.

pub(crate) mod stream;
pub(crate) mod walk;

use std::path::{Path, PathBuf};
use std::{fmt, io, iter};

use serde::Serialize;

use self::stream::Stream;
use self::walk::{Found, Walk};
use crate::notation::Quoted;
use crate::record::{Record, file, json_lines};
use crate::refusal::Refusal;

/// Where a game was read.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Place {
    /// Its file.
    #[serde(rename = "file", serialize_with = "lossy")]
    pub path: PathBuf,
    /// Its line, in a file of JSON Lines.
    pub line: Option<usize>,
}

impl Place {
    pub(crate) fn new(path: &Path, line: Option<usize>) -> Self {
        Self { path: path.to_owned(), line }
    }
}

fn lossy<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shown(&self.path))?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// Why a file, or one of its lines, gave no game.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The file could not be read.
    #[error("{}: {}", shown(.0), .1)]
    File(PathBuf, io::Error),
    /// What it holds is no game.
    #[error("{}: {}", shown(.0), .1.message())]
    Content(PathBuf, Refusal),
}

impl ReadError {
    /// The protocol's error code, as `load` would give it.
    pub fn code(&self) -> &'static str {
        match self {
            Self::File(path, error) => file::unreadable(path, error).code(),
            Self::Content(_, refusal) => refusal.code(),
        }
    }
}

type Read = Result<(Place, Record), ReadError>;

/// Reads files and folders as `stratego replay` does, one game at a time. It goes on after an error.
pub fn games(paths: Vec<PathBuf>) -> impl Iterator<Item = Read> + Send {
    Walk::new(paths).files().flat_map(|(found, listed)| {
        let stream = listed.and_then(|()| stream::open(&found));
        games_in(found, stream)
    })
}

fn games_in(Found { path, .. }: Found, stream: io::Result<Stream>) -> Box<dyn Iterator<Item = Read> + Send> {
    match stream {
        Ok(Stream::Whole(content)) => Box::new(iter::once(placed(&path, None, Record::read(&content)))),
        Ok(Stream::JsonLines(lines)) => Box::new(lines.map(move |line| {
            let (number, line) = line.map_err(|error| ReadError::File(path.clone(), error))?;
            let record = json_lines::read_line(&line, number).map(|game| game.record);
            placed(&path, Some(number), record)
        })),
        Err(error) => Box::new(iter::once(Err(ReadError::File(path, error)))),
    }
}

fn placed(path: &Path, line: Option<usize>, record: Result<Record, Refusal>) -> Read {
    let record = record.map_err(|refusal| ReadError::Content(path.to_owned(), refusal))?;
    Ok((Place::new(path, line), record))
}

/// A path as it is, or else in the protocol's quotes, if it could break its line or pass for a quoted one.
pub(crate) fn field(path: &Path) -> Vec<u8> {
    let text = path.to_string_lossy();
    if text.starts_with('"') || text.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) {
        Quoted(&text).to_string().into_bytes()
    } else {
        path.as_os_str().as_encoded_bytes().to_vec()
    }
}

pub(crate) fn shown(path: &Path) -> String {
    String::from_utf8_lossy(&field(path)).into_owned()
}

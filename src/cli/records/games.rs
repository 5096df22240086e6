//! The games under some paths, one at a time, for a tool that spends long on each.

use std::fmt;
use std::io;
use std::iter;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use serde::Serialize;

use super::stream::{self, Stream};
use super::walk::{Found, Walk};
use super::{cause, shown};
use crate::record::{Record, json_lines};

/// Where a game was read.
#[derive(Clone, Debug, Serialize)]
pub(in crate::cli) struct Place {
    #[serde(rename = "file", serialize_with = "lossy")]
    path: PathBuf,
    /// Its line, in a file of JSON Lines.
    line: Option<usize>,
}

impl Place {
    pub(super) fn new(path: &Path, line: Option<usize>) -> Self {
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

/// A game, or an error that names its file.
type Read = anyhow::Result<(Place, Record)>;

/// Reads paths as `replay` does.
pub(in crate::cli) fn games(paths: &[PathBuf]) -> impl Iterator<Item = Read> {
    Walk::new(paths).files().flat_map(|(found, listed)| {
        let stream = listed.and_then(|()| stream::open(&found));
        let name = shown(&found.path);
        games_in(found, stream).map(move |game| game.with_context(|| name.clone()))
    })
}

/// The game in a file, a pipe or stdin.
pub(in crate::cli) fn only_game(path: &PathBuf) -> anyhow::Result<Record> {
    let mut games = games(std::slice::from_ref(path));
    match (games.next().transpose()?, games.next()) {
        (Some((_, record)), None) => Ok(record),
        (None, _) => bail!("{} holds no game", shown(path)),
        (Some(_), Some(_)) => bail!("{} holds more than one game", shown(path)),
    }
}

fn games_in(found: Found, stream: io::Result<Stream>) -> Box<dyn Iterator<Item = Read>> {
    match stream {
        Ok(Stream::Whole(content)) => {
            let record = Record::read(&content).map_err(cause);
            Box::new(iter::once(record.map(|record| (Place::new(&found.path, None), record))))
        }
        Ok(Stream::JsonLines(lines)) => Box::new(lines.map(move |line| {
            let (number, line) = line?;
            let game = json_lines::read_line(&line, number).map_err(cause)?;
            Ok((Place::new(&found.path, Some(number)), game.record))
        })),
        Err(error) => Box::new(iter::once(Err(error.into()))),
    }
}

//! A match on disk: its settings in a dot file, and a record for each game.
//!
//! A file appears whole or not at all, and is never replaced. So runs can share a folder with no lock.

use std::fs;
use std::path::{Path, PathBuf};

use nom::bytes::complete::tag;
use nom::character::complete::u64;
use nom::sequence::delimited;
use serde::{Deserialize, Serialize};

use super::standings::Finished;
use super::{Error, Settings, Standings};
use crate::notation::words;
use crate::record::{Record, file};

const MANIFEST: &str = ".match.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Manifest<S> {
    format: u32,
    settings: S,
}

#[derive(Debug)]
pub(super) struct Folder(pub(super) PathBuf);

fn unusable(path: &Path, cause: impl ToString) -> Error {
    Error::File { path: path.to_owned(), cause: cause.to_string() }
}

impl Folder {
    /// Counts the games that earlier runs of this match have saved. Changes nothing on disk.
    pub(super) fn resume(&self, standings: &mut Standings) -> Result<(), Error> {
        if !self.0.exists() {
            return Ok(());
        }
        // Listed first: another run may be starting, and it writes its settings before its games.
        let has_games = !self.games()?.is_empty();
        match self.settings()? {
            Some(found) => self.check_same(&found, &standings.settings).and_then(|()| self.count(standings)).map(drop),
            None if has_games => Err(unusable(&self.0, format_args!("it holds games, but no {MANIFEST}"))),
            None => Ok(()),
        }
    }

    /// Makes this the folder of a match, unless it is another's.
    pub(super) fn claim(&self, settings: &Settings) -> Result<(), Error> {
        fs::create_dir_all(&self.0).map_err(|error| unusable(&self.0, error))?;
        let path = self.0.join(MANIFEST);
        let manifest = serde_json::to_string_pretty(&Manifest { format: FORMAT, settings });
        self.create(&path, &(manifest.map_err(|error| unusable(&path, error))? + "\n"))?;
        self.check_same(&self.required_settings()?, settings)
    }

    /// Saves a game. If another run saved one of that number first, that one stands, and is returned.
    pub(super) fn save(&self, settings: &Settings, game: Finished, record: &Record) -> Result<Finished, Error> {
        let width = settings.total().to_string().len().max(4);
        let path = self.0.join(format!("game-{:0width$}.stratego", game.number));
        if self.create(&path, &record.to_string())? { Ok(game) } else { read_game(settings, game.number, &path) }
    }

    /// Whether the file was made, as it is not when the name is taken.
    fn create(&self, path: &Path, content: &str) -> Result<bool, Error> {
        match file::create(path, content.as_bytes()) {
            Ok(()) => Ok(true),
            Err(_) if path.exists() => Ok(false),
            Err(error) => Err(unusable(path, error)),
        }
    }

    fn check_same(&self, found: &Settings, wanted: &Settings) -> Result<(), Error> {
        if found == wanted {
            Ok(())
        } else {
            Err(Error::OtherMatch { folder: self.0.clone(), differences: found.differences(wanted) })
        }
    }

    fn settings(&self) -> Result<Option<Settings>, Error> {
        let path = self.0.join(MANIFEST);
        if !path.exists() {
            return Ok(None);
        }
        let damaged = |error| unusable(&path, format_args!("it is damaged: {error}"));
        let manifest: Manifest<serde_json::Value> = serde_json::from_slice(&file::read(&path)?).map_err(damaged)?;
        if manifest.format != FORMAT {
            return Err(unusable(&path, format_args!("its format {} needs a newer stratego", manifest.format)));
        }
        serde_json::from_value(manifest.settings).map(Some).map_err(damaged)
    }

    fn required_settings(&self) -> Result<Settings, Error> {
        fs::read_dir(&self.0).map_err(|error| unusable(&self.0, error))?;
        self.settings()?.ok_or_else(|| unusable(&self.0, format_args!("it holds no match, as {MANIFEST} is missing")))
    }

    /// The files that are named as games, with their numbers.
    fn games(&self) -> Result<Vec<(u64, PathBuf)>, Error> {
        let mut games = Vec::new();
        for entry in fs::read_dir(&self.0).map_err(|error| unusable(&self.0, error))? {
            let entry = entry.map_err(|error| unusable(&self.0, error))?;
            let number = |name| words::whole(delimited(tag("game-"), u64, tag(".stratego")), name);
            games.extend(entry.file_name().to_str().and_then(number).map(|number| (number, entry.path())));
        }
        games.sort_unstable();
        Ok(games)
    }

    /// Adds the games that are not yet counted, and returns how many already were.
    fn count(&self, standings: &mut Standings) -> Result<usize, Error> {
        let mut repeats = 0;
        for (number, path) in self.games()? {
            if standings.has(number) {
                repeats += 1;
            } else {
                standings.add(read_game(&standings.settings, number, &path)?);
            }
        }
        Ok(repeats)
    }
}

fn read_game(settings: &Settings, number: u64, path: &Path) -> Result<Finished, Error> {
    let spoilt = |cause: &str| unusable(path, format_args!("{cause}; move it away, and the match can go on"));
    let players = settings.pairing(number).ok_or_else(|| spoilt("the match has no game of that number"))?;
    let record = Record::read(&file::read(path)?).map_err(|refusal| spoilt(&refusal.message))?;
    let outcome = record.game.outcome().ok_or_else(|| spoilt("the game has no result"))?.clone();
    Ok(Finished { number, players, outcome })
}

/// The standings of one match whose games lie in several folders, and the number of repeats left out.
pub(crate) fn merge(first: &Path, others: &[PathBuf]) -> Result<(Standings, usize), Error> {
    let first = Folder(first.to_owned());
    let mut standings = Standings::new(first.required_settings()?);
    let mut repeats = first.count(&mut standings)?;
    for folder in others.iter().cloned().map(Folder) {
        folder.check_same(&folder.required_settings()?, &standings.settings)?;
        repeats += folder.count(&mut standings)?;
    }
    Ok((standings, repeats))
}

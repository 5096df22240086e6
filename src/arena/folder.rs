//! A match on disk: its settings in a dot file, and a record for each game.
//!
//! A file appears whole or not at all, and is never replaced. So runs can share a folder with no lock.

use std::fmt::Display;
use std::fs;
use std::path::{Path, PathBuf};

use nom::bytes::complete::tag;
use nom::character::complete::u64;
use nom::sequence::delimited;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::results::{FinishedGame, Results};
use super::runner::Store;
use super::schedule::{Fixture, Schedule};
use super::{Error, Settings};
use crate::client::quoting::quoted_line;
use crate::game::{Rules, Side, Start};
use crate::notation::words;
use crate::record::{Record, file};
use crate::refusal::Refusal;

pub(crate) const MANIFEST: &str = ".match.json";
const FIRST_FORMAT: u32 = 1;
/// This format adds gauntlets and given setups, which a reader of the first would count wrongly.
const LATEST_FORMAT: u32 = 2;
/// A game's number has at least this many digits in the name of its file.
const FEWEST_DIGITS: usize = 4;

#[derive(Serialize, Deserialize)]
struct Manifest<S> {
    format: u32,
    settings: S,
}

/// The folder of one match.
#[derive(Debug)]
pub(super) struct MatchFolder {
    path: PathBuf,
    rules: Rules,
    names: Vec<String>,
    schedule: Schedule,
}

fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::File { path: path.to_owned(), cause: cause.to_string() }
}

fn spoilt(game: &Path, cause: impl Display) -> Error {
    unusable(game, format_args!("{cause}; move it away, and the match can go on"))
}

impl MatchFolder {
    fn new(path: PathBuf, settings: &Settings) -> Result<Self, Error> {
        let rules = parse_rules(&settings.rules).map_err(|cause| unusable(&path.join(MANIFEST), cause))?;
        Ok(Self { path, rules, names: settings.names(), schedule: settings.schedule() })
    }

    /// Counts the games that earlier runs of this match have saved. Changes nothing on disk.
    pub(super) fn resume(path: PathBuf, results: &mut Results) -> Result<Self, Error> {
        let folder = Self::new(path, &results.settings)?;
        if !folder.path.exists() {
            return Ok(folder);
        }
        // Listed first: another run may be starting, and it writes its settings before its games.
        let has_games = !folder.games()?.is_empty();
        if folder.path.join(MANIFEST).exists() {
            folder.check_holds(&results.settings)?;
            folder.count(results)?;
        } else if has_games {
            return Err(unusable(&folder.path, format_args!("it holds games, but no {MANIFEST}")));
        }
        Ok(folder)
    }

    fn check_holds(&self, wanted: &Settings) -> Result<(), Error> {
        let found = read_settings(&self.path)?;
        if found == *wanted {
            return Ok(());
        }
        Err(Error::OtherMatch { folder: self.path.clone(), differences: differences(&found, wanted) })
    }

    /// The files that are named as games, with their numbers.
    fn games(&self) -> Result<Vec<(u64, PathBuf)>, Error> {
        let mut games = Vec::new();
        for entry in fs::read_dir(&self.path).map_err(|error| unusable(&self.path, error))? {
            let entry = entry.map_err(|error| unusable(&self.path, error))?;
            if let Some(number) = entry.file_name().to_str().and_then(number_in_name) {
                games.push((number, entry.path()));
            }
        }
        games.sort_unstable();
        Ok(games)
    }

    /// Adds the games that are not yet counted, and returns how many already were.
    fn count(&self, results: &mut Results) -> Result<usize, Error> {
        let mut duplicates = 0;
        for (number, path) in self.games()? {
            if results.has(number) {
                duplicates += 1;
                continue;
            }
            let game = self.read_game(number, &path)?;
            let partner = results.get(game.fixture.partner).filter(|_| results.settings.is_paired());
            if partner.is_some_and(|partner| partner.fingerprint.setups != game.fingerprint.setups) {
                let partner = game.fixture.partner;
                let cause = format!("it and game {partner} are a pair but differ in their setups; delete both");
                return Err(unusable(&path, cause));
            }
            results.add(game);
        }
        Ok(duplicates)
    }

    fn read_game(&self, number: u64, path: &Path) -> Result<FinishedGame, Error> {
        let fixture = self.schedule.fixture(number);
        let fixture = fixture.ok_or_else(|| spoilt(path, "the match has no game of that number"))?;
        let record = Record::read(&file::read(path)?).map_err(|refusal| spoilt(path, refusal.message))?;
        let outcome = record.game.outcome().ok_or_else(|| spoilt(path, "the game has no result"))?;
        match self.foreign_mark(&record, fixture) {
            Some(mark) => Err(spoilt(path, format_args!("it is not game {number} of this match: {mark}"))),
            None => Ok(FinishedGame::new(fixture, &record.game, outcome.clone())),
        }
    }

    /// What shows that a record is some other game, if anything does.
    fn foreign_mark(&self, record: &Record, fixture: Fixture) -> Option<String> {
        let rules = record.game.rules();
        if *rules != self.rules {
            return Some(format!("its rules are {rules}, not {}", self.rules));
        }
        if let Start::Position(_) = record.game.start() {
            return Some("it starts from a position".to_owned());
        }
        let [red, blue] = Side::ALL.map(|side| self.names[fixture.players[side]].trim());
        for (name, wanted) in [("Red", red), ("Blue", blue), ("Game", &fixture.number.to_string())] {
            if let Some(text) = record.tags.get(name).filter(|&text| text != wanted) {
                return Some(format!("its tag {name} is {}, not {}", quoted_line(text), quoted_line(wanted)));
            }
        }
        None
    }
}

impl Store for MatchFolder {
    /// Makes this the folder of the match, unless it is another's.
    fn begin(&self, settings: &Settings) -> Result<(), Error> {
        fs::create_dir_all(&self.path).map_err(|error| unusable(&self.path, error))?;
        let path = self.path.join(MANIFEST);
        let format = if settings.gauntlet || settings.is_paired() { LATEST_FORMAT } else { FIRST_FORMAT };
        let manifest = serde_json::to_string_pretty(&Manifest { format, settings });
        let manifest = manifest.map_err(|error| unusable(&path, error))?;
        create(&path, &(manifest + "\n"))?;
        self.check_holds(settings)
    }

    /// If another run saved a game of that number first, that one stands.
    fn save(&self, game: FinishedGame, record: Record) -> Result<FinishedGame, Error> {
        let number = game.fixture.number;
        let digits = self.schedule.total().to_string().len().max(FEWEST_DIGITS);
        let path = self.path.join(format!("game-{number:0digits$}.stratego"));
        if create(&path, &record.to_string())? { Ok(game) } else { self.read_game(number, &path) }
    }
}

fn number_in_name(name: &str) -> Option<u64> {
    words::whole(delimited(tag("game-"), u64, tag(".stratego")), name)
}

/// Whether the file was made, as it is not when the name is taken.
fn create(path: &Path, content: &str) -> Result<bool, Error> {
    match file::create(path, content.as_bytes()) {
        Ok(()) => Ok(true),
        Err(_) if path.exists() => Ok(false),
        Err(error) => Err(unusable(path, error)),
    }
}

fn read_settings(folder: &Path) -> Result<Settings, Error> {
    fs::read_dir(folder).map_err(|error| unusable(folder, error))?;
    let path = folder.join(MANIFEST);
    if !path.exists() {
        return Err(unusable(folder, format_args!("it holds no match, as {MANIFEST} is missing")));
    }
    let damaged =
        |cause: &dyn Display| unusable(&path, format_args!("it is damaged, or from a newer stratego: {cause}"));
    let manifest = serde_json::from_slice::<Manifest<serde_json::Value>>(&file::read(&path)?);
    let Manifest { format, settings } = manifest.map_err(|error| damaged(&error))?;
    if !(FIRST_FORMAT..=LATEST_FORMAT).contains(&format) {
        return Err(unusable(&path, format_args!("its format {format} needs a newer stratego")));
    }
    let settings: Settings = serde_json::from_value(settings).map_err(|error| damaged(&error))?;
    settings.check().map_err(|error| damaged(&error))?;
    Ok(settings)
}

/// The results of one match whose games lie in several folders, and the number of duplicates left out.
pub(crate) fn merge(first: &Path, others: &[PathBuf]) -> Result<(Results, usize), Error> {
    let mut results = Results::new(read_settings(first)?);
    let mut duplicates = 0;
    for path in std::iter::once(first).chain(others.iter().map(PathBuf::as_path)) {
        let folder = MatchFolder::new(path.to_owned(), &results.settings)?;
        folder.check_holds(&results.settings)?;
        duplicates += folder.count(&mut results)?;
    }
    Ok((results, duplicates))
}

/// Reads the words that follow `newgame`.
pub(crate) fn parse_rules(text: &str) -> Result<Rules, String> {
    text.parse().map_err(|refusal: Refusal| refusal.message)
}

/// Each setting in which those that were `found` differ from those that are `wanted`, in words.
pub(crate) fn differences<S: Serialize>(found: &S, wanted: &S) -> String {
    let [ours, theirs] = [found, wanted].map(|settings| serde_json::to_value(settings).unwrap_or_default());
    let is_none = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    let shown = |value: &Value| if is_none(value) { "none".to_owned() } else { value.to_string() };
    let fields = ours.as_object().into_iter().flatten();
    let changed = fields.filter(|&(name, value)| theirs[name] != *value);
    let phrases = changed.map(|(name, value)| format!("{name} {}, not {}", shown(value), shown(&theirs[name])));
    format!("it has {}", phrases.collect::<Vec<_>>().join("; "))
}

//! Reading back the JSON Lines that `stratego convert` writes, with a game on each line.
//!
//! The moves are played again, so of their events only the ranks in an attack are read.

use std::fmt;
use std::marker::PhantomData;
use std::time::Duration;

use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::text::{self, bad_line};
use super::{Record, TimeControl, encoding};
use crate::game::{Game, Move, Outcome, Rank, Reason, Rule, Rules, Ruleset, Side};
use crate::notation::action;
use crate::notation::words::to_end;
use crate::refusal::{Cause, Refusal};

/// Raised only when a field changes its meaning or goes.
pub(crate) const VERSION: u32 = 1;

/// More rule keys or tags than any game has.
const MOST_PAIRS: usize = 1024;
/// The characters that are kept of a message of the JSON parser's, which may quote any amount of input.
const LONGEST_CAUSE: usize = 200;

/// Whether a file begins as a JSON object does, in any encoding that we read.
pub(crate) fn is_start(content: &[u8]) -> bool {
    // Byte-order marks, and the other half of each character in UTF-16, are not printable ASCII.
    content.iter().filter(|byte| byte.is_ascii_graphic()).take(2).eq(b"{\"")
}

/// Whether a text begins as an array of objects does, which is how many tools would write several games.
pub(super) fn is_array(text: &str) -> bool {
    text.trim_start().strip_prefix('[').is_some_and(|items| items.trim_start().starts_with(['{', ']']))
}

/// A game, and the path that it was converted from.
pub struct Converted {
    /// The game.
    pub record: Record,
    /// The path, if the line gives one.
    pub file: Option<String>,
}

/// Reads a file that holds one game.
pub(super) fn read(text: &str) -> Result<Record, Refusal> {
    let mut lines = text::lines(text);
    let first = lines.next().ok_or_else(|| bad_line(1, Cause::EmptyFile))?;
    let Converted { record, .. } = read_line(first.text.as_bytes(), first.number)?;
    match lines.next() {
        None => Ok(record),
        Some(line) => Err(line.fault(Cause::JsonSecondGame)),
    }
}

/// Reads the line that has this number.
pub fn read_line(line: &[u8], number: usize) -> Result<Converted, Refusal> {
    let decoded = encoding::decode(line).map_err(|_| bad_line(number, Cause::JsonNotText))?;
    let text = encoding::without_marks(&decoded).trim();
    if text == "{" {
        return Err(bad_line(number, Cause::JsonSpread));
    }
    // A later version's other fields may not parse, and that would hide the cause.
    let Versioned { version } = serde_json::from_str(text).map_err(|error| bad_line(number, cause(&error)))?;
    if version != VERSION {
        return Err(bad_line(number, Cause::JsonVersion { found: version, wanted: VERSION }));
    }
    let line: Line<'_> = serde_json::from_str(text).map_err(|error| bad_line(number, cause(&error)))?;
    let record = line.replay().map_err(|refusal| bad_line(number, refusal))?;
    Ok(Converted { record, file: line.file })
}

fn cause(error: &serde_json::Error) -> Cause {
    if error.is_eof() {
        return Cause::JsonCutOff;
    }
    let message = error.to_string();
    let (message, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
    let detail = message.chars().filter(|c| !c.is_control()).take(LONGEST_CAUSE).collect();
    Cause::JsonNoGame { detail, column: error.column() }
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

/// The fields that `docs/records.md` lists. Any others are skipped.
#[derive(Deserialize)]
struct Line<'a> {
    file: Option<String>,
    ruleset: Ruleset,
    #[serde(borrow)]
    rules: Pairs<&'a RawValue>,
    tags: Option<Pairs<String>>,
    clock: Option<TimeControl>,
    setups: Option<Setups>,
    position: Option<String>,
    plies: Option<usize>,
    result: Option<StatedResult>,
    moves: Vec<Played>,
    /// In milliseconds.
    times: Option<Vec<u64>>,
    comments: Option<Vec<Comment>>,
}

/// Each side's rows, if it has a setup.
#[derive(Serialize, Deserialize)]
pub(crate) struct Setups {
    pub(crate) red: Option<String>,
    pub(crate) blue: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct StatedResult {
    winner: String,
    reason: String,
}

#[derive(Deserialize)]
struct Played {
    #[serde(rename = "move")]
    played: Move,
    #[serde(default)]
    events: Vec<EventRanks>,
}

/// An event, which has these only if it is an attack.
#[derive(Deserialize)]
struct EventRanks {
    attacker: Option<Rank>,
    defender: Option<Rank>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Comment {
    pub(crate) ply: usize,
    pub(crate) text: String,
}

impl Line<'_> {
    fn replay(&self) -> Result<Record, Refusal> {
        let mut record = Record::from(Game::new(self.rules()?));
        for (name, text) in self.tags.iter().flat_map(|tags| &tags.0) {
            record.set_tag(name, text)?;
        }
        if let Some(control) = self.clock {
            record.set_time_control(control)?;
        }
        self.start(&mut record)?;
        self.play(&mut record)?;
        for comment in self.comments.iter().flatten() {
            record.set_comment(comment.ply, &comment.text)?;
        }
        if let Some(result) = &self.result {
            result.end(&mut record.game)?;
        }
        Ok(record)
    }

    fn rules(&self) -> Result<Rules, Refusal> {
        let keys = self.rules.0.iter().map(|(key, value)| rule(key, value));
        Ok(Rules::custom(self.ruleset, keys.collect::<Result<Vec<_>, _>>()?)?)
    }

    fn start(&self, record: &mut Record) -> Result<(), Refusal> {
        if let Some(position) = &self.position {
            record.apply(to_end(action::setposition, position)?)?;
        }
        let Some(Setups { red, blue }) = &self.setups else { return Ok(()) };
        for (side, rows) in Side::ALL.into_iter().zip([red, blue]) {
            let Some(rows) = rows else { continue };
            let hidden = if rows.contains('?') { "hidden" } else { "" };
            record.apply(to_end(action::setup, &format!("{side} {hidden} {rows}"))?)?;
        }
        Ok(())
    }

    fn play(&self, record: &mut Record) -> Result<(), Refusal> {
        let listed = self.moves.len();
        if let Some(plies) = self.plies.filter(|&plies| plies != listed) {
            return Err(Cause::PliesDiffer { plies, listed }.into());
        }
        let times = self.times.as_deref().unwrap_or_default();
        if self.times.is_some() && (self.clock.is_none() || times.len() != listed) {
            return Err(Cause::TimesDiffer.into());
        }
        for (index, Played { played, events }) in self.moves.iter().enumerate() {
            let ply = index + 1;
            let ranks = events.iter().find_map(|event| event.attacker.zip(event.defender));
            let spent = Duration::from_millis(times.get(index).copied().unwrap_or(0));
            let in_place = |cause| Cause::JsonPly { ply, played: *played, cause };
            record.play_timed(*played, ranks, spent).map_err(in_place)?;
        }
        Ok(())
    }
}

fn rule(key: &str, value: &RawValue) -> Result<Rule, Refusal> {
    let word = match value.get() {
        "true" => "on".to_owned(),
        "false" => "off".to_owned(),
        other => serde_json::from_str(other).unwrap_or_else(|_| other.to_owned()),
    };
    format!("{key}={word}").parse()
}

impl From<&Outcome> for StatedResult {
    fn from(outcome: &Outcome) -> Self {
        Self { winner: outcome.winner_name().to_owned(), reason: outcome.reason.to_string() }
    }
}

impl StatedResult {
    fn outcome(&self) -> Result<Outcome, Refusal> {
        let winner = if self.winner.eq_ignore_ascii_case("draw") { None } else { Some(self.winner.parse()?) };
        let not_a_word = || Refusal::from(Cause::ReasonNotAWord { found: self.reason.as_str().into() });
        Ok(Outcome { winner, reason: Reason::new(&self.reason).ok_or_else(not_a_word)? })
    }

    /// Ends the game so, unless its moves have.
    fn end(&self, game: &mut Game) -> Result<(), Refusal> {
        let stated = self.outcome()?;
        match game.outcome() {
            None => Ok(game.declare(stated)?),
            Some(ruled) if *ruled == stated => Ok(()),
            Some(ruled) => Err(Cause::ResultDiffers { ruled: ruled.to_string(), stated: stated.to_string() }.into()),
        }
    }
}

/// An object's fields, in the order in which they were written.
struct Pairs<V>(Vec<(String, V)>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Pairs<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(PairsVisitor(PhantomData))
    }
}

struct PairsVisitor<V>(PhantomData<V>);

impl<'de, V: Deserialize<'de>> Visitor<'de> for PairsVisitor<V> {
    type Value = Pairs<V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an object of at most {MOST_PAIRS} fields")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Pairs<V>, A::Error> {
        let mut pairs = Vec::new();
        while let Some(pair) = map.next_entry()? {
            pairs.push(pair);
            if pairs.len() > MOST_PAIRS {
                return Err(de::Error::invalid_length(pairs.len(), &self));
            }
        }
        Ok(Pairs(pairs))
    }
}

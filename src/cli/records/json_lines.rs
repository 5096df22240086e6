//! A game as one line of JSON, with the fields that `docs/records.md` lists.

use std::io;
use std::path::Path;

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::game::{Side, Start};
use crate::notation::setup;
use crate::protocol::reply::{Plies, RuleKeys};
use crate::record::Record;

/// Raised only when a field changes its meaning or goes.
const VERSION: u32 = 1;

/// Every game has every field, so that a table of them has no ragged columns.
#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    file: &'a str,
    ruleset: &'a str,
    rules: RuleKeys,
    tags: Map<String, Value>,
    setups: Option<Value>,
    position: Option<String>,
    plies: usize,
    result: Option<Value>,
    moves: Plies,
}

pub(super) fn line(path: &Path, Record { game, tags, .. }: &Record) -> io::Result<Vec<u8>> {
    let rules = game.rules();
    let (setups, position) = match game.start() {
        Start::Setups(setups) => {
            let [red, blue] = Side::ALL.map(|side| setups[side].as_ref().map(|placed| setup::rows(rules, placed)));
            (Some(json!({ "red": red, "blue": blue })), None)
        }
        Start::Position(position) => (None, Some(position.to_string())),
    };
    let mut line = serde_json::to_vec(&Line {
        version: VERSION,
        file: &path.to_string_lossy(),
        ruleset: rules.ruleset().name(),
        rules: RuleKeys(*rules),
        tags: tags.iter().map(|(name, text)| (name.to_owned(), text.into())).collect(),
        setups,
        position,
        plies: game.history().len(),
        result: game.outcome().map(|it| json!({ "winner": it.winner_name(), "reason": it.reason.as_str() })),
        moves: Plies::new(rules, game.history(), 0),
    })?;
    line.push(b'\n');
    Ok(line)
}

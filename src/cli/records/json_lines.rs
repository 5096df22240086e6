//! A game as one line of JSON, with the fields that `docs/records.md` lists.

use anyhow::ensure;
use serde::{Serialize, Serializer};

use crate::game::{Position, Ruleset, Side};
use crate::protocol::reply::{NumberedPly, RuleKeys};
use crate::record::file::LARGEST_FILE;
use crate::record::json_lines::{Comment, Setups, StatedResult, VERSION};
use crate::record::{Record, TimeControl};

/// Every game has the fields up to `moves`, so that a table of them has no ragged columns.
#[derive(Serialize)]
struct Line<'a> {
    version: u32,
    file: &'a str,
    ruleset: Ruleset,
    rules: RuleKeys,
    #[serde(serialize_with = "tags_in_order")]
    tags: &'a Record,
    setups: Option<Setups>,
    position: Option<&'a Position>,
    plies: usize,
    result: Option<StatedResult>,
    moves: Vec<NumberedPly>,
    #[serde(skip_serializing_if = "Option::is_none")]
    clock: Option<TimeControl>,
    #[serde(skip_serializing_if = "Option::is_none")]
    times: Option<Vec<u128>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    comments: Vec<Comment>,
}

fn tags_in_order<S: Serializer>(record: &Record, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(record.tags())
}

pub(super) fn line(file: &str, record: &Record) -> anyhow::Result<Vec<u8>> {
    let game = record.game();
    let (rules, position, clock) = (game.rules(), game.start_position(), record.time_control());
    let rows = |side| game.setup(side).map(|setup| setup.to_rows(rules));
    let mut line = serde_json::to_vec(&Line {
        version: VERSION,
        file,
        ruleset: rules.ruleset(),
        rules: rules.into(),
        tags: record,
        setups: position.is_none().then(|| Setups { red: rows(Side::Red), blue: rows(Side::Blue) }),
        position,
        plies: game.history().len(),
        result: game.outcome().map(StatedResult::from),
        moves: NumberedPly::all(rules, game.history(), 0),
        clock,
        times: clock.map(|_| record.times().map(|spent| spent.as_millis()).collect()),
        comments: record.comments().map(|(ply, text)| Comment { ply, text: text.to_owned() }).collect(),
    })?;
    line.push(b'\n');
    ensure!(line.len() as u64 <= LARGEST_FILE, "its line would be larger than 64 MiB, which could not be read back");
    Ok(line)
}

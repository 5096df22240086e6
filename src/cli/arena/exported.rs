//! The standings of a folder of records, such as `stratego export` writes.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::ensure;

use crate::arena::{MANIFEST, Standings};
use crate::cli::complain;
use crate::game::{Reason, Side};
use crate::record::{Record, Tags};
use crate::saved;

/// The time to fit their ratings grows with the cube of their number.
const MOST_PLAYERS: usize = 500;

/// Whether a folder holds records that are no match's.
pub(super) fn is_in(folder: &Path) -> bool {
    let is_record = |entry: fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "stratego");
    !folder.join(MANIFEST).exists() && fs::read_dir(folder).is_ok_and(|entries| entries.flatten().any(is_record))
}

pub(super) fn standings(folders: &[PathBuf]) -> anyhow::Result<Standings> {
    let (mut names, mut rulesets, mut games) = (Vec::<String>::new(), BTreeSet::new(), Vec::new());
    for game in saved::games(folders.to_vec()) {
        let (place, record) = game?;
        let Some(outcome) = record.game().outcome().filter(|outcome| outcome.reason != Reason::ABORTED) else {
            continue;
        };
        let players = match Side::ALL.map(|side| name(&record, side)) {
            [Some(red), Some(blue)] if red != blue => [red, blue],
            _ => {
                complain(format_args!("{place} does not count, as its tags Red and Blue do not name two players"));
                continue;
            }
        };
        let places = players.map(|player| {
            names.iter().position(|known| known == player).unwrap_or_else(|| {
                names.push(player.to_owned());
                names.len() - 1
            })
        });
        ensure!(names.len() <= MOST_PLAYERS, "at most {MOST_PLAYERS} players can be rated together");
        rulesets.insert(record.game().rules().ruleset().to_string());
        games.push((places, outcome.clone()));
    }
    ensure!(!games.is_empty(), "there is no finished game between two named players");
    Ok(Standings::of_games(Vec::from_iter(rulesets).join(", "), &names, &games))
}

fn name(record: &Record, side: Side) -> Option<&str> {
    let name = record.tags.get(Tags::name_for(side))?;
    Some(name.trim()).filter(|name| !name.is_empty())
}

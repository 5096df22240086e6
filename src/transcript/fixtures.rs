//! The folder in which a transcript runs: it holds copies of what is loaded, and nothing is saved outside it.

use std::fs;
use std::path::{Component, Path, PathBuf};

use super::schedule::{self, Action, Schedule};
use crate::notation::excerpt;
use crate::protocol::Command;

/// Why a transcript is not run, and the line that is to blame.
pub(super) type Objection = (usize, String);

/// Furnishes `scratch` for the transcript at `path`, and returns the folder in it where the engine is to run.
pub(super) fn prepare(schedule: &Schedule<'_>, path: &Path, scratch: &Path) -> Result<PathBuf, Objection> {
    let (mut loads, mut saves) = (Vec::new(), Vec::new());
    // A server's clients may use no files.
    for (exchange, step) in schedule.exchanges.iter().zip(&schedule.steps).filter(|_| !schedule.has_server) {
        let line = if let Action::Preset(command) = &step.action { command } else { &exchange.command };
        match schedule::request(line).map(|request| request.command) {
            Some(Ok(Command::Load(name))) => loads.push((exchange.line, PathBuf::from(name))),
            Some(Ok(Command::Save(name))) => saves.push((exchange.line, PathBuf::from(name))),
            _ => {}
        }
    }
    let beside = |name: &Path| path.with_file_name(name);
    loads.retain(|(_, name)| beside(name).is_file());
    // The engine runs so deep that `load ../game` stays inside.
    let depth = loads.iter().filter_map(|(_, name)| steps_up(name)).max().unwrap_or_default();
    let folder = (0..depth).fold(scratch.to_owned(), |folder, _| folder.join("here"));
    for (line, name) in loads.iter().filter(|(_, name)| steps_up(name).is_some()) {
        let copy = folder.join(name);
        let copied =
            copy.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(copy, fs::read(beside(name))?));
        copied.map_err(|error| (*line, format!("cannot copy {} to the scratch folder: {error}", shown(name))))?;
    }
    let is_outside = |name: &Path| steps_up(name).is_none_or(|steps| steps > depth);
    match saves.iter().find(|(_, name)| is_outside(name) && can_be_saved(&folder.join(name))) {
        Some((line, name)) => {
            Err((*line, format!("{} is outside the scratch folder; save to a plain name", shown(name))))
        }
        None => Ok(folder),
    }
}

/// How far a path climbs above its starting folder, unless it starts from a root.
fn steps_up(path: &Path) -> Option<usize> {
    let (mut height, mut highest) = (0_isize, 0);
    for component in path.components() {
        match component {
            Component::Prefix(_) | Component::RootDir => return None,
            Component::ParentDir => height += 1,
            Component::Normal(_) => height -= 1,
            Component::CurDir => {}
        }
        highest = height.max(highest);
    }
    Some(highest.unsigned_abs())
}

/// A `save` that is sure to be refused does no harm, and may be there to test that refusal.
fn can_be_saved(path: &Path) -> bool {
    path.parent().is_some_and(Path::is_dir) && (path.is_file() || !path.exists())
}

fn shown(path: &Path) -> String {
    excerpt(&path.to_string_lossy()).to_string()
}

//! Matches between the players that a command line names.

use std::path::PathBuf;

use super::folder::MatchFolder;
use super::lineup::Player;
use super::results::FinishedGame;
use super::runner::{MatchRunner, Notice, Plan, Store};
use super::{Error, Standings};
use crate::client::Monitor;
use crate::client::bot::Entrant;
use crate::record::Record;

/// A match, with the games that earlier runs left of it.
pub(crate) struct BotMatch {
    runner: MatchRunner,
    store: Box<dyn Store>,
}

impl BotMatch {
    /// Checks the settings, and reads what `out` holds. It starts no player and writes nothing.
    pub(crate) fn open(plan: Plan, entrants: Vec<Entrant>, out: Option<PathBuf>) -> Result<Self, Error> {
        entrants.iter().try_for_each(|entrant| entrant.check_can_play(&plan.rules))?;
        let runner = MatchRunner::new(plan, entrants.into_iter().map(player).collect())?;
        let store: Box<dyn Store> = match out {
            Some(path) => Box::new(MatchFolder::resume(path, &mut runner.results())?),
            None => Box::new(Nowhere),
        };
        Ok(Self { runner, store })
    }

    /// How many games of this shard are finished, and how many it has.
    pub(crate) fn progress(&self) -> (u64, u64) {
        self.runner.progress()
    }

    pub(crate) fn standings(&self) -> Standings {
        self.runner.results().standings()
    }

    /// Plays the games that are left.
    pub(crate) fn play(&self, monitor: &Monitor, notify: impl Fn(Notice) + Sync) -> Result<(), Error> {
        let result = self.runner.play(monitor, &*self.store, &notify);
        result.map_err(|error| error.or_stopped(monitor))
    }
}

fn player(entrant: Entrant) -> Player {
    let (label, is_process) = (entrant.text.clone(), entrant.is_process());
    Player { label, is_process, start: Box::new(move |monitor| Ok(entrant.start(monitor)?)) }
}

struct Nowhere;

impl Store for Nowhere {
    fn save(&self, game: FinishedGame, _: Record) -> Result<FinishedGame, Error> {
        Ok(game)
    }
}

impl Error {
    /// A signal to the host's group also kills a process that is just starting, so it explains any error.
    pub(crate) fn or_stopped(self, monitor: &Monitor) -> Self {
        if monitor.signal().is_some() { Self::Stopped } else { self }
    }
}

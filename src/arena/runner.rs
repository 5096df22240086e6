//! A whole match: which games are still to play, and the threads that play and save them.

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::folder::Folder;
use super::process::Process;
use super::referee::{self, Played};
use super::standings::Finished;
use super::{Entrant, Error, Settings, Shard, Sprt, Standings, Stop, TimeControl, bot};
use crate::game::{BySide, Game, Outcome, Reason, Rules, Side};
use crate::record::{Record, Tags};

/// The match that the user asks for.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) rules: Rules,
    /// For each pair of players.
    pub(crate) games: u32,
    pub(crate) control: TimeControl,
    pub(crate) seed: Option<u64>,
    pub(crate) sprt: Option<Sprt>,
}

/// A match, with the games that earlier runs left of it.
#[derive(Debug)]
pub(crate) struct Match {
    entrants: Vec<Entrant>,
    rules: Rules,
    settings: Settings,
    shard: Shard,
    folder: Option<Folder>,
    standings: Mutex<Standings>,
    /// The processes that proved that each command starts, kept for the player's first game.
    started: Mutex<Vec<Option<Process>>>,
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Match {
    /// Checks the settings, and reads what `out` holds. It starts no player and writes nothing.
    pub(crate) fn open(plan: Plan, shard: Shard, out: Option<PathBuf>) -> Result<Self, Error> {
        let Plan { entrants, rules, games, control, seed, sprt } = plan;
        let players = entrants.iter().map(|entrant| entrant.text.clone()).collect();
        let settings = Settings { players, rules: rules.to_string(), games, control, seed, sprt };
        entrants.iter().try_for_each(|entrant| entrant.check_can_play(&rules))?;
        let (folder, mut standings) = (out.map(Folder), Standings::new(settings.clone()));
        folder.iter().try_for_each(|folder| folder.resume(&mut standings))?;
        Ok(Self { entrants, rules, settings, shard, folder, standings: standings.into(), started: Mutex::default() })
    }

    /// How many games of this shard are finished, and how many it has.
    pub(crate) fn progress(&self) -> (u64, u64) {
        let (standings, numbers) = (lock(&self.standings), self.shard.numbers(self.settings.total()));
        (numbers.clone().filter(|&number| standings.has(number)).count() as u64, numbers.count() as u64)
    }

    pub(crate) fn standings(&self) -> MutexGuard<'_, Standings> {
        lock(&self.standings)
    }

    /// Plays the games that are left. `report` hears of each once it is saved, with its fault if it had one.
    pub(crate) fn play(&self, threads: u64, stop: &Stop, report: impl Fn(Option<String>) + Sync) -> Result<(), Error> {
        let (finished, share) = self.progress();
        let left = if self.standings().is_decided() { 0 } else { share - finished };
        if left > 0 {
            let started = self.entrants.iter().map(|entrant| Process::start(entrant, stop).map(Some));
            *lock(&self.started) = started.collect::<Result<_, _>>()?;
        }
        let numbers = Mutex::new(self.shard.numbers(self.settings.total()));
        let next = || {
            let standings = self.standings();
            lock(&numbers).find(|&number| !standings.has(number)).filter(|_| !standings.is_decided())
        };
        let failure = Mutex::new(None);
        let fail = |error| {
            lock(&failure).get_or_insert(error);
            stop.request();
        };
        let work = || std::iter::from_fn(next).try_for_each(|it| self.play_game(it, stop).map(&report)).map_err(fail);
        if self.folder.iter().try_for_each(|folder| folder.claim(&self.settings)).map_err(fail).is_ok() {
            thread::scope(|scope| {
                let spawn = |_| thread::Builder::new().spawn_scoped(scope, work).map(drop).map_err(Error::System);
                (0..threads.min(left)).try_for_each(spawn).unwrap_or_else(fail);
            });
        }
        lock(&self.started).clear();
        lock(&failure).take().map_or(Ok(()), Err)
    }

    fn play_game(&self, number: u64, stop: &Stop) -> Result<Option<String>, Error> {
        let Some(players) = self.settings.pairing(number) else { return Ok(None) };
        let Played { game, outcome, fault } = self.referee(number, players, stop)?;
        // The signal may have reached the bots too, and that is no fault of theirs.
        if fault.is_some() && stop.signal().is_some() {
            return Err(Error::Stopped);
        }
        let names = BySide::from_fn(|side| self.standings().names[players[side]].clone());
        let mut tags = Tags::default();
        Side::ALL.into_iter().try_for_each(|side| tags.set_player(side, &names[side]))?;
        tags.set("Game", &number.to_string())?;
        fault.iter().try_for_each(|fault| tags.set("Fault", fault))?;
        let news = fault.map(|fault| format!("game {number} ends by {}; {fault}", outcome.reason));
        let mut finished = Finished { number, players, outcome };
        if let Some(folder) = &self.folder {
            finished = folder.save(&self.settings, finished, &Record { tags, ..game.into() })?;
        }
        self.standings().add(finished);
        Ok(news)
    }

    fn referee(&self, number: u64, players: BySide<usize>, stop: &Stop) -> Result<Played, Error> {
        let mut processes = Vec::new();
        for side in Side::ALL {
            let spare = lock(&self.started).get_mut(players[side]).and_then(Option::take);
            match spare.map_or_else(|| Process::start(&self.entrants[players[side]], stop), Ok) {
                Ok(process) => processes.push(process),
                // It started once, so this is the bot's failing and not the user's.
                Err(error @ Error::Start { .. }) => {
                    let outcome = Outcome::win(side.other(), Reason::DISCONNECT);
                    return Ok(Played::new(Game::new(self.rules), outcome, Some(format!("{side}: {error}"))));
                }
                Err(error) => return Err(error),
            }
        }
        let mut unseated: Vec<_> = processes.iter_mut().collect();
        let mut bots = BySide::from_fn(|side| {
            bot::seat(self.entrants[players[side]].dialect, unseated.remove(0), self.rules, side)
        });
        let seeds = BySide::from_fn(|side| self.settings.seed_for(number, side));
        let played = referee::play(self.rules, self.settings.control, &mut bots, seeds)?;
        // A bot that has forfeited may not be listening, and is not waited for.
        for side in Side::ALL.into_iter().filter(|&side| played.fault.is_none() || played.outcome.winner == Some(side))
        {
            bots[side].dismiss(played.closing_ply(), &played.outcome);
        }
        Ok(played)
    }
}

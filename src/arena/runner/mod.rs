//! A whole match: its plan, and which games are still to play.

mod run;

use std::sync::{Mutex, MutexGuard};

use super::lineup::{self, Lineup, Player};
use super::referee::GameTerms;
use super::results::{FinishedGame, Results};
use super::schedule::Fixture;
use super::{Error, Settings, Setups, Shard, Sprt};
use crate::client::Monitor;
use crate::client::bot::TimeLimits;
use crate::game::{BySide, Rules, Side};
use crate::host::lock;
use crate::record::Record;
use run::Workers;

/// The match that the user asks for, apart from its players.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) rules: Rules,
    /// For each pair of players.
    pub(crate) games: Option<u32>,
    pub(crate) limits: TimeLimits,
    pub(crate) seed: Option<u64>,
    pub(crate) sprt: Option<Sprt>,
    pub(crate) gauntlet: bool,
    pub(crate) setups: Option<Setups>,
    pub(crate) shard: Shard,
    pub(crate) concurrency: usize,
    /// Whether a bot goes on from one game to the next.
    pub(crate) reuse: bool,
}

impl Plan {
    const DEFAULT_GAMES: u32 = 10;
    const DEFAULT_GAMES_WITH_SPRT: u32 = 100_000;

    fn settings(&self, players: &[Player]) -> Settings {
        let default_games = if self.sprt.is_some() { Self::DEFAULT_GAMES_WITH_SPRT } else { Self::DEFAULT_GAMES };
        Settings {
            players: players.iter().map(|player| player.label.clone()).collect(),
            rules: self.rules.to_string(),
            games: self.games.unwrap_or(default_games),
            limits: self.limits.or_default(),
            seed: self.seed,
            sprt: self.sprt,
            gauntlet: self.gauntlet,
            setups: self.setups.as_ref().map(Setups::checksum),
        }
    }
}

/// Where the games of a match go.
pub(super) trait Store: Sync {
    /// Called once the players are known to start, and before the first game.
    fn begin(&self, _settings: &Settings) -> Result<(), Error> {
        Ok(())
    }

    /// Keeps a game, and returns the one that is to count under its number.
    fn save(&self, game: FinishedGame, record: Record) -> Result<FinishedGame, Error>;
}

/// What the user may want to hear while a match runs.
#[derive(Debug)]
#[doc(hidden)]
pub enum Notice {
    Finished,
    Warning(String),
}

pub(super) struct MatchRunner {
    plan: Plan,
    players: Vec<Player>,
    settings: Settings,
    results: Mutex<Results>,
}

impl MatchRunner {
    pub(super) fn new(plan: Plan, players: Vec<Player>) -> Result<Self, Error> {
        if plan.setups.as_ref().is_some_and(|setups| *setups.rules() != plan.rules) {
            return Err(Error::Settings("the setups were read under other rules"));
        }
        let settings = plan.settings(&players);
        settings.check()?;
        let results = Mutex::new(Results::new(settings.clone()));
        Ok(Self { plan, players, settings, results })
    }

    pub(super) fn results(&self) -> MutexGuard<'_, Results> {
        lock(&self.results)
    }

    /// How many games of this shard are finished, and how many it has.
    pub(super) fn progress(&self) -> (u64, u64) {
        let results = self.results();
        let numbers = self.plan.shard.numbers(results.schedule.total());
        let finished = numbers.clone().filter(|&number| results.has(number)).count();
        (finished as u64, numbers.count() as u64)
    }

    /// Plays the games that are left.
    pub(super) fn play(
        &self,
        monitor: &Monitor,
        store: &dyn Store,
        notify: &(dyn Fn(Notice) + Sync),
    ) -> Result<(), Error> {
        let (finished, share) = self.progress();
        if finished == share || self.results().is_decided() {
            return store.begin(&self.settings);
        }
        self.check_players_take_setups(monitor)?;
        let lineup = Lineup::start(&self.players, monitor)?;
        store.begin(&self.settings)?;

        let numbers = self.plan.shard.numbers(self.results().schedule.total());
        let numbers = Mutex::new(Box::new(numbers) as _);
        let run = Workers { runner: self, lineup, monitor, store, notify, numbers, first_error: Mutex::default() };
        let games_left = usize::try_from(share - finished).unwrap_or(usize::MAX);
        run.play_on_threads(self.plan.concurrency.clamp(1, games_left))
    }

    fn check_players_take_setups(&self, monitor: &Monitor) -> Result<(), Error> {
        let Some(setups) = &self.plan.setups else { return Ok(()) };
        // Two pairs, since a bot that always answers with the same setup may chance on one.
        for pair in [setups.pair(0), setups.pair(1)] {
            for (player, side) in self.players.iter().flat_map(|player| Side::ALL.map(|side| (player, side))) {
                lineup::check_takes_setup(player, &pair[side], self.plan.rules, self.settings.limits, monitor)?;
            }
        }
        Ok(())
    }

    fn terms(&self, fixture: Fixture) -> GameTerms {
        GameTerms {
            rules: self.plan.rules,
            limits: self.settings.limits,
            seeds: BySide::from_fn(|side| self.settings.seed_for(fixture.number, side)),
            setups: self.plan.setups.as_ref().map(|setups| setups.pair(fixture.round / 2)),
        }
    }
}

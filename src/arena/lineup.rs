//! The players of a match, and the bots of theirs that are running between games.

use std::sync::Mutex;

use super::Error;
use crate::client::bot::{Driver, TimeLimits};
use crate::client::{Monitor, Silence};
use crate::game::{Game, Rules, Setup};
use crate::host::lock;
use crate::refusal::Refusal;

/// One of a match's players, which starts a bot for each game that it plays.
pub(super) struct Player {
    /// Its command line, or the name that it was given.
    pub(super) label: String,
    /// Whether its bots are processes, which can fail for want of the system's resources.
    pub(super) is_process: bool,
    pub(super) start: Box<StartBot>,
}

type StartBot = dyn Fn(&Monitor) -> Result<Driver, Error> + Send + Sync;

/// A bot that is in no game.
pub(super) struct IdleBot {
    pub(super) bot: Driver,
    pub(super) has_played: bool,
}

pub(super) struct Lineup<'a> {
    players: &'a [Player],
    monitor: &'a Monitor,
    /// For each player.
    idle: Mutex<Vec<Vec<IdleBot>>>,
}

impl<'a> Lineup<'a> {
    /// Starts a bot for each player's first game, which proves that each can be started.
    pub(super) fn start(players: &'a [Player], monitor: &'a Monitor) -> Result<Self, Error> {
        let mut idle = Vec::new();
        for player in players {
            idle.push(vec![IdleBot { bot: (player.start)(monitor)?, has_played: false }]);
        }
        Ok(Self { players, monitor, idle: Mutex::new(idle) })
    }

    /// A bot of this player's: one that is running, or else a new one.
    pub(super) fn take(&self, player: usize) -> Result<IdleBot, Error> {
        let waiting = lock(&self.idle)[player].pop();
        match waiting {
            Some(idle) => Ok(idle),
            None => Ok(IdleBot { bot: (self.players[player].start)(self.monitor)?, has_played: false }),
        }
    }

    /// Keeps a bot for another game, if it can play one.
    pub(super) fn keep(&self, player: usize, mut bot: Driver, game: &Game) {
        if bot.stay(game) {
            lock(&self.idle)[player].push(IdleBot { bot, has_played: true });
        } else {
            bot.dismiss(Some(game));
        }
    }
}

impl Drop for Lineup<'_> {
    fn drop(&mut self) {
        let mut idle = lock(&self.idle);
        for idle in idle.iter_mut().flatten().filter(|idle| idle.has_played) {
            idle.bot.dismiss(None);
        }
    }
}

/// Refuses a player that cannot be given a setup, by trying one on a bot that is started for the purpose.
pub(super) fn check_takes_setup(
    player: &Player,
    setup: &Setup,
    rules: Rules,
    limits: TimeLimits,
    monitor: &Monitor,
) -> Result<(), Error> {
    let mut game = Game::new(rules);
    game.set_up(setup.clone()).map_err(Refusal::from)?;
    let mut bot = (player.start)(monitor)?;
    match bot.begin(&game, setup.side(), None, limits) {
        Ok(_) => bot.dismiss(None),
        Err(fault) if fault.silence == Some(Silence::Stopped) => return Err(Error::Stopped),
        Err(fault) => return Err(Error::TakesNoSetup { player: player.label.clone(), cause: fault.description }),
    }
    Ok(())
}

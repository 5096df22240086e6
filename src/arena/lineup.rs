//! The players of a match, and the bots of theirs that are running between games.

use std::sync::Mutex;
use std::time::Instant;

use super::bot::{Bot, Failure, Silence};
use super::referee::{Played, Terms};
use super::{Error, Monitor};
use crate::game::{Outcome, Reason, Setup};
use crate::host::lock;

/// One of a match's players, which starts a bot for each game that it plays.
pub(super) trait Player: Send + Sync {
    /// Its command line, or the name that it was given.
    fn label(&self) -> &str;

    /// Whether its bots are processes, which can fail for want of the system's resources.
    fn is_process(&self) -> bool;

    fn start(&self, monitor: &Monitor) -> Result<Box<dyn Bot>, Error>;
}

/// A bot that is in no game.
pub(super) struct Idle {
    pub(super) bot: Box<dyn Bot>,
    pub(super) has_played: bool,
}

pub(super) struct Lineup<'a> {
    players: &'a [Box<dyn Player>],
    monitor: &'a Monitor,
    /// For each player.
    idle: Mutex<Vec<Vec<Idle>>>,
}

impl<'a> Lineup<'a> {
    /// Starts a bot for each player's first game, which proves that each can be started.
    pub(super) fn start(players: &'a [Box<dyn Player>], monitor: &'a Monitor) -> Result<Self, Error> {
        let mut idle = Vec::new();
        for player in players {
            idle.push(vec![Idle { bot: player.start(monitor)?, has_played: false }]);
        }
        Ok(Self { players, monitor, idle: Mutex::new(idle) })
    }

    /// A bot of this player's: one that is running, or else a new one.
    pub(super) fn take(&self, player: usize) -> Result<Idle, Error> {
        let waiting = lock(&self.idle)[player].pop();
        match waiting {
            Some(idle) => Ok(idle),
            None => Ok(Idle { bot: self.players[player].start(self.monitor)?, has_played: false }),
        }
    }

    /// Keeps a bot for another game, if it can play one.
    pub(super) fn keep(&self, player: usize, mut bot: Box<dyn Bot>, played: &Played, terms: &Terms) {
        let deadline = Instant::now() + terms.limits.for_notice();
        if bot.stay(played.closing_ply(), deadline) {
            lock(&self.idle)[player].push(Idle { bot, has_played: true });
        } else {
            bot.dismiss(None, &played.outcome);
        }
    }
}

impl Drop for Lineup<'_> {
    fn drop(&mut self) {
        let mut idle = lock(&self.idle);
        for idle in idle.iter_mut().flatten().filter(|idle| idle.has_played) {
            idle.bot.dismiss(None, &NO_GAME);
        }
    }
}

/// What a bot that is dismissed outside a game is told.
const NO_GAME: Outcome = Outcome::draw(Reason::AGREEMENT);

/// Refuses a player that cannot be given a setup, by trying one on a bot that is started for the purpose.
pub(super) fn check_takes_setup(
    player: &dyn Player,
    setup: &Setup,
    terms: &Terms,
    monitor: &Monitor,
) -> Result<(), Error> {
    let mut bot = player.start(monitor)?;
    let deadline = Instant::now() + terms.limits.for_setup();
    let begun = bot.new_game(terms.rules, setup.side(), None, deadline);
    let cause = match begun.and_then(|()| bot.take_setup(setup, deadline)) {
        Ok(()) => {
            bot.dismiss(None, &NO_GAME);
            return Ok(());
        }
        Err(Failure::Silent(Silence::Stopped)) => return Err(Error::Stopped),
        Err(gone @ Failure::Silent(Silence::Gone)) => {
            let exit = bot.describe_exit(Instant::now() + terms.limits.for_notice());
            format!("{gone} ({exit})")
        }
        Err(failure) => failure.to_string(),
    };
    Err(Error::TakesNoSetup { player: player.label().to_owned(), cause })
}

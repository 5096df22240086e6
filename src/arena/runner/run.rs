//! The threads that play a match's games and save them.
//!
//! A bot that could not fork looks like any other that crashed. So a forfeit counts only if the system has room for 16
//! more processes for each game in play and 16 besides, up to 128. Otherwise the match stops.

use std::io;
use std::sync::{Mutex, RwLock};
use std::thread;

use super::{MatchRunner, Notice, Store};
use crate::arena::Error;
use crate::arena::lineup::Lineup;
use crate::arena::referee::{self, Abandoned, GameTerms, PlayedGame};
use crate::arena::results::FinishedGame;
use crate::arena::schedule::Fixture;
use crate::client::Monitor;
use crate::client::bot::{Driver, Request};
use crate::game::{BySide, Side};
use crate::host::lock;
use crate::record::Record;

/// How often a game is begun before the match gives up on a host that keeps standing still.
const MOST_ATTEMPTS: u32 = 20;
/// The processes and threads that a game may well need: two keepers of three threads, and two bots of five.
const TASKS_PER_GAME: usize = 16;
/// A system with room for this many more tasks is not short of them, however many games are in play.
const PLENTY_OF_TASKS: usize = 128;

/// What the threads of one run share.
pub(super) struct Workers<'a> {
    pub(super) runner: &'a MatchRunner,
    pub(super) lineup: Lineup<'a>,
    pub(super) monitor: &'a Monitor,
    pub(super) store: &'a dyn Store,
    pub(super) notify: &'a (dyn Fn(Notice) + Sync),
    pub(super) numbers: Mutex<Box<dyn Iterator<Item = u64> + Send>>,
    pub(super) first_error: Mutex<Option<Error>>,
}

impl Workers<'_> {
    pub(super) fn play_on_threads(self, threads: usize) -> Result<(), Error> {
        thread::scope(|scope| {
            for _ in 0..threads {
                let spawned = thread::Builder::new().spawn_scoped(scope, || self.work());
                if let Err(error) = spawned {
                    return self.fail(Error::System(error));
                }
            }
        });
        lock(&self.first_error).take().map_or(Ok(()), Err)
    }

    fn work(&self) {
        // An agent that panics ends the match, and not only this thread.
        struct StopOnPanic<'a>(&'a Monitor);
        impl Drop for StopOnPanic<'_> {
            fn drop(&mut self) {
                if thread::panicking() {
                    self.0.stop();
                }
            }
        }

        let _guard = StopOnPanic(self.monitor);
        while let Some(fixture) = self.next_fixture() {
            if let Err(error) = self.play_and_save(fixture) {
                return self.fail(error);
            }
        }
    }

    fn fail(&self, error: Error) {
        lock(&self.first_error).get_or_insert(error);
        self.monitor.stop();
    }

    fn next_fixture(&self) -> Option<Fixture> {
        let results = self.runner.results();
        if results.is_decided() {
            return None;
        }
        let number = lock(&self.numbers).find(|&number| !results.has(number))?;
        results.schedule.fixture(number)
    }

    fn warn(&self, text: String) {
        (self.notify)(Notice::Warning(text));
    }

    fn play_and_save(&self, fixture: Fixture) -> Result<(), Error> {
        let PlayedGame { game, outcome, fault } = self.play_to_a_result(fixture)?;
        let mut record = Record::from(game);
        for side in Side::ALL {
            record.tags.set_player(side, &self.runner.results().names[fixture.players[side]])?;
        }
        record.tags.set("Game", &fixture.number.to_string())?;
        if let Some(fault) = &fault {
            self.check_host_is_blameless(fixture)?;
            record.tags.set("Fault", &format!("{}: {fault}", fault.side))?;
        }
        let finished = FinishedGame::new(fixture, &record.game, outcome.clone());
        let finished = self.store.save(finished, record)?;

        let mut results = self.runner.results();
        let had_repeats = results.repeats() > 0;
        results.add(finished);
        let is_first_repeat = !had_repeats && results.repeats() > 0;
        drop(results);

        (self.notify)(Notice::Finished);
        if let Some(fault) = fault {
            self.warn(format!("game {} ends by {}; {}: {fault}", fixture.number, outcome.reason, fault.side));
        }
        if is_first_repeat && self.runner.plan.sprt.is_some() {
            self.warn("a game has been repeated move for move, and no repeat moves the SPRT".to_owned());
        }
        Ok(())
    }

    /// Refuses to blame a bot when the host's own state may be the cause.
    fn check_host_is_blameless(&self, fixture: Fixture) -> Result<(), Error> {
        // A signal may have reached the bots too.
        if self.monitor.is_stopped() {
            return Err(Error::Stopped);
        }
        let is_process = |side| self.runner.players[fixture.players[side]].is_process;
        if !Side::ALL.into_iter().any(is_process) {
            return Ok(());
        }
        // A bot that could not fork, or start a thread, looks like any other that crashed.
        let tasks = TASKS_PER_GAME.saturating_mul(self.runner.plan.concurrency + 1).min(PLENTY_OF_TASKS);
        check_room_for(tasks).map_err(|cause| Error::Starved { game: fixture.number, cause })
    }

    fn play_to_a_result(&self, fixture: Fixture) -> Result<PlayedGame, Error> {
        let terms = self.runner.terms(fixture);
        let mut attempts = 0;
        while attempts < MOST_ATTEMPTS {
            match self.attempt(fixture, &terms) {
                Ok(Some(played)) => return Ok(played),
                Ok(None) => {}
                Err(Abandoned::Paused) => {
                    attempts += 1;
                    self.warn(format!("the host stood still during game {}, so it is played again", fixture.number));
                }
                Err(Abandoned::SetupRefused(side, cause)) => {
                    let player = self.runner.players[fixture.players[side]].label.clone();
                    return Err(Error::TakesNoSetup { player, cause });
                }
                Err(Abandoned::Failed(error)) => return Err(error),
            }
        }
        Err(Error::KeepsPausing { game: fixture.number, attempts })
    }

    /// Plays a game once. There is none if a bot that was kept from an earlier game turns out to have left.
    fn attempt(&self, fixture: Fixture, terms: &GameTerms) -> Result<Option<PlayedGame>, Abandoned> {
        if self.monitor.is_stopped() {
            return Err(Abandoned::Failed(Error::Stopped));
        }
        let red = self.lineup.take(fixture.players[Side::Red]).map_err(Abandoned::Failed)?;
        let blue = self.lineup.take(fixture.players[Side::Blue]).map_err(Abandoned::Failed)?;
        let is_reused = BySide::from([red.has_played, blue.has_played]);
        let mut bots = BySide::from([red.bot, blue.bot]);
        let played = referee::play(terms, &mut bots, self.monitor)?;

        let could_not_begin = played.fault.as_ref().filter(|fault| fault.request == Request::Setup);
        let is_void = could_not_begin.is_some_and(|fault| is_reused[fault.side]);
        self.release(fixture, bots, &played);
        Ok((!is_void).then_some(played))
    }

    fn release(&self, fixture: Fixture, bots: BySide<Driver>, played: &PlayedGame) {
        // Both are told before either is waited for.
        let mut leaving = Vec::new();
        for (side, mut bot) in Side::ALL.into_iter().zip(<[_; 2]>::from(bots)) {
            // A bot that has forfeited may not be listening, and is not waited for.
            if played.fault.as_ref().is_some_and(|fault| fault.side == side) {
                continue;
            }
            if self.runner.plan.reuse {
                self.lineup.keep(fixture.players[side], bot, &played.game);
            } else {
                bot.dismiss(Some(&played.game));
                leaving.push(bot);
            }
        }
    }
}

/// Checks that the system would still run this many more threads or processes, which share one limit.
fn check_room_for(tasks: usize) -> io::Result<()> {
    const SMALL_STACK: usize = 64 * 1024;
    // Two checks at once would take each other's room.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

    let _turn = lock(&ONE_AT_A_TIME);
    let gate = RwLock::new(());
    thread::scope(|scope| {
        // Every thread waits at the gate until the last has been started.
        let _closed = gate.write();
        for _ in 0..tasks {
            let builder = thread::Builder::new().stack_size(SMALL_STACK);
            builder.spawn_scoped(scope, || drop(gate.read()))?;
        }
        Ok(())
    })
}

//! A bot at a table: it hears what it would in a match, and its answers go to the server.

mod remote;
mod reply;

use std::time::{Duration, Instant};

use serde::de::{DeserializeOwned, IgnoredAny};

pub(crate) use remote::Remote;

use crate::arena::bot::{Bot, Decision, Failure};
use crate::arena::{self, Entrant, Go, Monitor};
use crate::game::{BySide, Game, Side, Status, Viewer};
use crate::notation::{Quoted, setup};
use crate::record::Record;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Connection(#[from] super::Error),
    #[error(transparent)]
    Start(#[from] arena::Error),
    #[error("the bot resigns, since {0}")]
    Fault(#[from] Failure),
    #[error("{message}")]
    Refused { code: String, message: String },
    #[error("this is a link to watch by; a bot needs an invitation")]
    NoSeat,
    #[error("cannot follow the server: {0}")]
    Garbled(String),
}

fn garbled(cause: impl ToString) -> Error {
    Error::Garbled(cause.to_string())
}

/// The bot's limits, beside the table's clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    pub(crate) movetime: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// For each answer, on top of any time to think.
    pub(crate) timeout: Duration,
}

impl Remote {
    fn request<T: DeserializeOwned>(&mut self, command: &str) -> Result<T, Error> {
        let json = self.ask(command)?;
        match serde_json::from_str(&json) {
            Ok(reply::Refused { code, message }) => Err(Error::Refused { code, message: super::printable(&message) }),
            Err(_) => serde_json::from_str(&json).map_err(garbled),
        }
    }

    /// Sends a command that may come too late, since the other side can act at any time.
    fn attempt(&mut self, command: &str) -> Result<(), Error> {
        const RETRY: Duration = Duration::from_secs(1);
        loop {
            match self.request::<IgnoredAny>(command) {
                Err(Error::Refused { code, .. }) if code == "game-over" || code == "no-offer" => return Ok(()),
                // The server's disk may soon have room again.
                Err(Error::Refused { code, .. }) if code == "io" => std::thread::sleep(RETRY),
                done => return done.map(drop),
            }
        }
    }

    /// The game as the seat may see it.
    fn record(&mut self) -> Result<Record, Error> {
        let reply::Record { lines } = self.request("record")?;
        Record::read(lines.join("\n").as_bytes()).map_err(garbled)
    }
}

pub(crate) struct SeatedBot {
    remote: Remote,
    entrant: Entrant,
    bot: Box<dyn Bot>,
    allowance: Allowance,
    pub(crate) side: Side,
    pub(crate) key: String,
}

impl SeatedBot {
    /// Starts the bot, and only then spends the invitation. `ticket` may also be a key.
    pub(crate) fn new(mut remote: Remote, ticket: &str, entrant: Entrant, allowance: Allowance) -> Result<Self, Error> {
        let bot = entrant.start(&Monitor::start().map_err(super::Error::Local)?)?;
        remote.request::<IgnoredAny>("setoption Format json")?;
        let reply::Joined { seat, key } = remote.request(&format!("table join {}", Quoted(ticket)))?;
        let (side, key) = seat.parse().ok().zip(key).ok_or(Error::NoSeat)?;
        Ok(Self { remote, entrant, bot, allowance, side, key })
    }

    /// Plays one game, and returns its result. A bot that fails resigns.
    pub(crate) fn play(mut self) -> Result<Status, Error> {
        let played = self.set_up().and_then(|()| self.play_out());
        if let Err(Error::Fault(_)) = played {
            self.remote.attempt(&format!("resign {}", self.side))?;
        }
        played
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.allowance.timeout
    }

    fn set_up(&mut self) -> Result<(), Error> {
        let game = self.remote.record()?.game;
        let rules = *game.rules();
        self.entrant.check_can_play(&rules)?;
        self.bot.new_game(rules, self.side, None, self.deadline())?;
        if let Some(own) = game.setup(self.side) {
            self.entrant.check_may_take_setups()?;
            return Ok(self.bot.take_setup(own, self.deadline())?);
        }
        let own = self.bot.choose_setup(self.deadline())?;
        self.remote.attempt(&setup::line(&rules, &own))
    }

    fn play_out(&mut self) -> Result<Status, Error> {
        while let reply::Progress { status: reply::State::Waiting, .. } = self.remote.request("status")? {
            self.wait()?;
        }
        let record = self.remote.record()?;
        if record.game.outcome().is_some() {
            return self.dismiss(record.game.history().len());
        }
        let increment = record.time_control().map(|control| control.increment() + control.delay());
        let mut game = record.game;
        game.undo(game.history().len()).map_err(garbled)?;
        let enemy = game.setup(self.side.other()).ok_or_else(|| garbled("the enemy has no setup"))?;
        self.bot.meet(&enemy.masked(), self.deadline())?;
        loop {
            let reply::Progress { ply, status } = self.remote.request("status")?;
            match status {
                reply::State::Result => return self.dismiss(game.history().len()),
                _ if ply > game.history().len() => self.catch_up(&mut game, ply)?,
                reply::State::Turn { side } if side == self.side => self.take_turn(&game, increment)?,
                _ => self.wait()?,
            }
        }
    }

    /// A bot has no words for an offer, so each is declined.
    fn wait(&mut self) -> Result<(), Error> {
        self.remote.request::<IgnoredAny>("wait")?;
        self.remote.attempt("decline")
    }

    /// Tells the bot the plies up to that one.
    fn catch_up(&mut self, game: &mut Game, last: usize) -> Result<(), Error> {
        let told = game.history().len();
        let reply::Events { plies } = self.remote.request(&format!("events {told}"))?;
        for reply::Ply { played, events } in plies.into_iter().take(last - told) {
            let ranks = events.iter().find_map(|event| event.attacker.zip(event.defender));
            let ply = game.play_with(played, ranks).map_err(garbled)?;
            self.bot.notice(&ply, self.deadline())?;
        }
        Ok(())
    }

    /// `increment` is `None` in a game with no clock.
    fn take_turn(&mut self, game: &Game, increment: Option<Duration>) -> Result<(), Error> {
        /// As in a match.
        const USUAL_MOVETIME: u32 = 100;
        let Allowance { movetime, nodes, .. } = self.allowance;
        let clocks = increment.map(|_| self.clocks()).transpose()?;
        let movetime = movetime.or((nodes.is_none() && clocks.is_none()).then_some(USUAL_MOVETIME));
        let go = Go { movetime, nodes, clocks, increment: increment.unwrap_or_default() };
        let limits = [movetime.map(|time| Duration::from_millis(time.into())), clocks.map(|left| left[self.side])];
        let deadline = self.deadline() + limits.into_iter().flatten().min().unwrap_or_default();
        let command = match self.bot.choose_move(&game.view(Viewer::Player(self.side)), go, deadline)? {
            Decision::Play(played, _) => format!("move {played}"),
            Decision::Resign => format!("resign {}", self.side),
        };
        match self.remote.attempt(&command) {
            Err(Error::Refused { code, message }) if code == "illegal-move" => {
                Err(Failure::wrong(&command, message).into())
            }
            done => done,
        }
    }

    fn clocks(&mut self) -> Result<BySide<Duration>, Error> {
        let reply::Clocks { red, blue } = self.remote.request("clock")?;
        Ok(BySide::from_fn(|side| Duration::from_millis(if side == Side::Red { red } else { blue })))
    }

    /// Tells a bot that has heard `told` plies how the game ended.
    fn dismiss(&mut self, told: usize) -> Result<Status, Error> {
        let game = self.remote.record()?.game;
        let outcome = game.outcome().ok_or_else(|| garbled("the record has no result"))?;
        let untold = game.history().get(told..).unwrap_or_default();
        for ply in untold.iter().rev().skip(1).rev() {
            // The game is over, so nothing hangs on its answer.
            let _ = self.bot.notice(ply, self.deadline());
        }
        self.bot.dismiss(untold.last(), outcome);
        Ok(game.status())
    }
}

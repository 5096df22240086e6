//! A bot at a table: it hears what it would in a match, and its answers go to the server.

use std::time::Duration;

use super::{Driver, Entrant, Fault, Request, TimeLimits};
use crate::client::{self, Client};
use crate::game::{BySide, Game, Setup, Side, Status};
use crate::notation::Action;
use crate::protocol::reply::{News, Reply, TableSeat};
use crate::protocol::{AtTable, Command, Query, TableCommand};
use crate::record::{Record, TimeControl};
use crate::refusal::{Code, Refusal};
use crate::table::{Clocks, Offer};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Client(#[from] client::Error),
    #[error("the bot resigns, since {0}")]
    Fault(Fault),
    #[error("the bot cannot take up this game, since {0}; the seat stays with its key")]
    CannotStart(Fault),
    #[error("this is a link to watch by; a bot needs an invitation")]
    NoSeat,
    #[error("cannot follow the server's reply to {0}")]
    Garbled(&'static str),
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let is_refusal = fault.request == Request::TakeStart && fault.silence.is_none();
        if is_refusal { Self::CannotStart(fault) } else { Self::Fault(fault) }
    }
}

/// Whether the game that the bot was told of is the one that was played.
enum Start {
    Stood,
    /// An arbiter has freed the other seat, and its setup has gone with it.
    Again,
}

pub(crate) struct SeatedBot {
    client: Client,
    driver: Driver,
    pub(crate) side: Side,
    pub(crate) key: String,
}

impl SeatedBot {
    /// Takes the seat of an invitation or a key.
    pub(crate) fn join(mut client: Client, ticket: String, driver: Driver) -> Result<Self, Error> {
        match client.ask(TableCommand::Join(ticket))? {
            Reply::Join { seat: TableSeat::Player(side), key: Some(key), .. } => Ok(Self { client, driver, side, key }),
            _ => Err(Error::NoSeat),
        }
    }

    pub(crate) fn give_name(&mut self, name: String) -> Result<(), Error> {
        Ok(self.attempt(AtTable::Name(name))?)
    }

    /// Offers a rematch, or accepts one, and returns once it has begun. A new `driver` plays it.
    pub(crate) fn await_rematch(&mut self, driver: Driver) -> Result<(), Error> {
        self.driver = driver;
        self.attempt(AtTable::Offer(Offer::Rematch))?;
        while let (_, Status::Over(_)) = self.status()? {
            self.client.ask(Command::Wait(None))?;
            self.attempt(AtTable::Accept(Some(Offer::Rematch)))?;
        }
        // A whole game may have been called off meanwhile, so the colours need not simply have swapped.
        let Reply::Table { seat: TableSeat::Player(side), .. } = self.client.ask(TableCommand::Describe)? else {
            return Err(Error::Garbled("table"));
        };
        self.side = side;
        Ok(())
    }

    /// Plays one game, and returns its result. A bot that fails resigns.
    pub(crate) fn play(&mut self, entrant: &Entrant, limits: TimeLimits) -> Result<Status, Error> {
        let mut played = Ok(Start::Again);
        while let Ok(Start::Again) = played {
            played = self.set_up(entrant, limits).and_then(|()| self.play_out(limits));
        }
        if let Err(Error::Fault(_)) = played {
            self.attempt(Action::Resign(self.side))?;
        }
        played?;
        let game = self.record()?.game;
        self.driver.dismiss(Some(&game));
        Ok(game.status())
    }

    fn set_up(&mut self, entrant: &Entrant, limits: TimeLimits) -> Result<(), Error> {
        let record = self.record()?;
        let rules = record.game.rules();
        entrant.check_can_play(rules).map_err(client::Error::from)?;
        let limits = if record.time_control().is_some() { limits } else { limits.or_default() };
        if let Some(setup) = self.driver.begin(&record.game, self.side, None, limits)? {
            self.attempt_for_bot(Action::setup(rules, &setup), |code| code == Code::BadSetup)?;
        }
        while let (_, Status::Waiting(_)) = self.status()? {
            self.wait()?;
        }
        Ok(())
    }

    fn play_out(&mut self, limits: TimeLimits) -> Result<Start, Error> {
        let record = self.record()?;
        let (control, mut game) = (record.time_control(), record.game);
        loop {
            let (status, other) = (self.status()?, self.side.other());
            let is_other_army = game.history().is_empty()
                && self.record()?.game.setup(other).map(Setup::masked) != game.setup(other).map(Setup::masked);
            match status {
                (_, Status::Over(_)) => return Ok(Start::Stood),
                _ if is_other_army => return Ok(Start::Again),
                (plies, _) if plies > game.history().len() => self.follow(&mut game)?,
                (_, status) => {
                    self.driver.catch_up(&game)?;
                    if status == Status::Turn(self.side) {
                        let clocks = control.map(|control| self.clocks(control)).transpose()?;
                        self.take_turn(&game, clocks.map(|clocks| limits.with_grace(clocks)))?;
                    } else {
                        self.wait()?;
                    }
                }
            }
        }
    }

    fn take_turn(&mut self, game: &Game, clocks: Option<Clocks>) -> Result<(), Error> {
        let action = self.driver.choose_move(game, clocks)?.map_or(Action::Resign(self.side), Action::from);
        self.attempt_for_bot(action, |code| code == Code::IllegalMove)
    }

    /// A bot has no words for a draw or a takeback, so those are declined.
    fn wait(&mut self) -> Result<(), Error> {
        let Reply::Wait { news, .. } = self.client.ask(Command::Wait(None))? else {
            return Err(Error::Garbled("wait"));
        };
        for item in news {
            if let News::Offer { kind: kind @ (Offer::Draw | Offer::Undo), .. } = item {
                self.attempt(AtTable::Decline(Some(kind)))?;
            }
        }
        Ok(())
    }

    /// Sends the bot's own setup or move, for which some refusals are its fault.
    fn attempt_for_bot(&mut self, action: Action, is_fault: fn(Code) -> bool) -> Result<(), Error> {
        match self.attempt(action) {
            Err(client::Error::Refused(Refusal { code, message, .. })) if is_fault(code) => {
                Err(self.driver.reject(message).into())
            }
            done => Ok(done?),
        }
    }

    /// Sends a command that may come too late, since the other side can act at any time.
    fn attempt(&mut self, command: impl Into<Command>) -> Result<(), client::Error> {
        const RETRY: Duration = Duration::from_secs(1);
        let command = command.into();
        loop {
            match self.client.ask(command.clone()) {
                Err(client::Error::Refused(Refusal {
                    code: Code::GameOver | Code::NoOffer | Code::TooEarly, ..
                })) => return Ok(()),
                // The server's disk may soon have room again.
                Err(client::Error::Refused(Refusal { code: Code::Io, .. })) => std::thread::sleep(RETRY),
                done => return done.map(drop),
            }
        }
    }

    /// The game as the seat may see it.
    fn record(&mut self) -> Result<Record, Error> {
        let Reply::Record { lines } = self.client.ask(Query::Record(None))? else {
            return Err(Error::Garbled("record"));
        };
        Record::read(lines.join("\n").as_bytes()).map_err(|_| Error::Garbled("record"))
    }

    fn status(&mut self) -> Result<(usize, Status), Error> {
        let Reply::Status { ply, status } = self.client.ask(Query::Status)? else {
            return Err(Error::Garbled("status"));
        };
        Ok((ply, status))
    }

    /// Plays the plies that the table has and `game` has not.
    fn follow(&mut self, game: &mut Game) -> Result<(), Error> {
        let Reply::Events { plies } = self.client.ask(Query::Events(game.history().len()))? else {
            return Err(Error::Garbled("events"));
        };
        let played = plies.iter().try_for_each(|ply| game.play_with(ply.played, ply.events.ranks()).map(drop));
        played.map_err(|_| Error::Garbled("events"))
    }

    fn clocks(&mut self, control: TimeControl) -> Result<Clocks, Error> {
        let Reply::Clock { red: Some(red), blue: Some(blue), running, .. } = self.client.ask(Query::Clock)? else {
            return Err(Error::Garbled("clock"));
        };
        let left = BySide::from([red, blue].map(Duration::from_millis));
        Ok(Clocks { control, left, running, turn_so_far: Duration::ZERO })
    }
}

//! Leading a bot through a game, in a match or at a table: what it is told, how long it may take, and what it did wrong.

use std::fmt::Display;
use std::time::{Duration, Instant};

use super::agent::{AgentBot, AgentFactory};
use super::{BadAnswer, Bot, TimeLimits};
use crate::client::{Monitor, Silence};
use crate::game::{Game, Move, Outcome, Reason, Setup, Side, Viewer};
use crate::table::Clocks;

/// What a bot was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Request {
    Setup,
    /// To take the setup or the position that it is given.
    TakeStart,
    Meeting,
    Move,
    Notice,
}

impl Request {
    const fn answer(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::TakeStart => "reply to its setup",
            Self::Meeting => "reply to the enemy's setup",
            Self::Move => "move",
            Self::Notice => "reply to a move",
        }
    }
}

/// A request that a bot did not answer as it should.
#[derive(Debug, thiserror::Error)]
#[error("{description}")]
pub(crate) struct Fault {
    pub(crate) side: Side,
    pub(crate) request: Request,
    /// It is `None` if an answer came, and was wrong.
    pub(crate) silence: Option<Silence>,
    pub(crate) description: String,
}

/// A bot, and how much it has been told. It is handed whole games, and passes on only what the bot's side may know.
pub(crate) struct Driver {
    bot: Box<dyn Bot>,
    side: Side,
    limits: TimeLimits,
    /// How many plies it has heard of, once it knows where both armies started.
    told: Option<usize>,
    /// The last request, and the time for its answer.
    asked: (Request, Duration),
    /// The line that gave its last move.
    move_line: String,
}

impl Driver {
    pub(super) fn new(bot: impl Bot + 'static) -> Self {
        let (limits, asked) = (TimeLimits::new(0, 0), (Request::Setup, Duration::ZERO));
        Self { bot: Box::new(bot), side: Side::Red, limits, told: None, asked, move_line: String::new() }
    }

    pub(crate) fn of_agent(factory: AgentFactory, monitor: &Monitor) -> Self {
        Self::new(AgentBot::new(factory, monitor))
    }

    /// Starts the bot on a game. It returns a setup of the bot's choice if the game has none for that side.
    pub(crate) fn begin(
        &mut self,
        game: &Game,
        side: Side,
        seed: Option<u64>,
        limits: TimeLimits,
    ) -> Result<Option<Setup>, Fault> {
        (self.side, self.limits, self.told) = (side, limits, None);
        let deadline = self.expect(Request::Setup, limits.for_setup());
        self.bot.new_game(*game.rules(), side, seed, deadline).map_err(|failure| self.fault(failure))?;
        let taken = match (game.start_position(), game.setup(side)) {
            (None, None) => return self.bot.choose_setup(deadline).map(Some).map_err(|failure| self.fault(failure)),
            (None, Some(own)) => self.bot.take_setup(own, deadline),
            (Some(position), _) => {
                self.told = Some(0);
                self.bot.take_position(&position.as_seen_by(game.rules(), Viewer::Player(side)), deadline)
            }
        };
        self.asked.0 = Request::TakeStart;
        taken.map(|()| None).map_err(|failure| self.fault(failure))
    }

    /// Tells the bot all that it has not yet heard of its game: the enemy's setup, and then each ply.
    pub(crate) fn catch_up(&mut self, game: &Game) -> Result<(), Fault> {
        if let (None, Some(enemy)) = (self.told, game.setup(self.side.other())) {
            let deadline = self.expect(Request::Meeting, self.limits.for_setup());
            self.bot.meet(&enemy.masked(), deadline).map_err(|failure| self.fault(failure))?;
            self.told = Some(0);
        }
        while let Some(told) = self.told
            && let Some(ply) = game.history().get(told)
        {
            self.told = Some(told + 1);
            let deadline = self.expect(Request::Notice, self.limits.for_notice());
            self.bot.notice(ply, deadline).map_err(|failure| self.fault(failure))?;
        }
        Ok(())
    }

    /// The bot's move, which is not yet checked, or `None` if it resigns. The clocks include the grace.
    pub(crate) fn choose_move(&mut self, game: &Game, clocks: Option<Clocks>) -> Result<Option<Move>, Fault> {
        let deadline = self.expect(Request::Move, self.limits.for_move(self.side, clocks));
        let view = game.view(Viewer::Player(self.side));
        let choice = self.bot.choose_move(&view, self.limits.go(clocks), deadline);
        let Some((played, line)) = choice.map_err(|failure| self.fault(failure))? else { return Ok(None) };
        self.move_line = line.unwrap_or_else(|| played.to_string());
        Ok(Some(played))
    }

    /// The fault of a bot whose last setup or move the rules do not allow.
    pub(crate) fn reject(&mut self, cause: impl Display) -> Fault {
        let is_move = self.asked.0 == Request::Move;
        self.fault(if is_move { BadAnswer::wrong(&self.move_line, cause) } else { BadAnswer::Wrong(cause.to_string()) })
    }

    /// Tells the bot the end of its game, and returns whether it is ready for another.
    pub(crate) fn stay(&mut self, game: &Game) -> bool {
        self.bot.plays_again() && (self.told.is_none() || self.catch_up(game).is_ok())
    }

    /// Tells the bot the end of its game, if it is in one, and then to leave.
    pub(crate) fn dismiss(&mut self, game: Option<&Game>) {
        const NO_RESULT: Outcome = Outcome::draw(Reason::AGREEMENT);
        let untold = game.zip(self.told).and_then(|(game, told)| game.history().get(told..));
        self.bot.dismiss(untold.unwrap_or_default(), game.and_then(Game::outcome).unwrap_or(&NO_RESULT));
    }

    /// Notes what is asked next, and returns its deadline.
    fn expect(&mut self, request: Request, allowed: Duration) -> Instant {
        self.asked = (request, allowed);
        Instant::now() + allowed
    }

    fn fault(&mut self, failure: BadAnswer) -> Fault {
        let (side, (request, allowed)) = (self.side, self.asked);
        let silence = match failure {
            BadAnswer::Wrong(description) => return Fault { side, request, silence: None, description },
            BadAnswer::Silent(silence) => silence,
        };
        let description = match silence {
            Silence::Gone => {
                let exit = self.bot.exit(Instant::now() + self.limits.for_notice());
                format!("its output ended with no {} ({exit})", request.answer())
            }
            Silence::Late => format!("no {} in {} ms", request.answer(), allowed.as_millis()),
            Silence::Stopped => "interrupted".to_owned(),
            Silence::Broken(kind) => format!("cannot read its output: {kind}"),
        };
        Fault { side, request, silence: Some(silence), description }
    }
}

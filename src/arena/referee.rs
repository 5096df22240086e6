//! One game between two bots.

use std::time::{Duration, Instant};

use super::bot::{Bot, Decision, Failure};
use super::clock::Clocks;
use super::process::Silence;
use super::{Error, TimeControl};
use crate::game::{BySide, Game, Outcome, Ply, Reason, Rules, Setup, Side, Viewer};

/// A game that was played to its end.
pub(super) struct Played {
    pub(super) game: Game,
    pub(super) outcome: Outcome,
    /// What the loser did wrong, if it forfeited.
    pub(super) fault: Option<String>,
}

impl Played {
    pub(super) fn new(mut game: Game, outcome: Outcome, fault: Option<String>) -> Self {
        // This fails only when the rules have ended the game, with this same outcome.
        let _ = game.declare(outcome.clone());
        Self { game, outcome, fault }
    }

    /// The ply that ended the game, if one did. The bots have not yet heard of it.
    pub(super) fn closing_ply(&self) -> Option<&Ply> {
        self.game.history().last().filter(|_| self.game.declared().is_none())
    }
}

/// What a bot was asked for.
#[derive(Clone, Copy, Debug)]
enum Request {
    Setup,
    Meeting,
    Move,
    Notice,
}

/// A request that a bot did not meet.
struct Lapse {
    side: Side,
    request: Request,
    allowed: Duration,
    failure: Failure,
}

struct Referee<'a, 'b> {
    game: Game,
    bots: &'a mut BySide<Box<dyn Bot + 'b>>,
    control: TimeControl,
}

/// Plays a game, and leaves it to the caller to dismiss the bots.
pub(super) fn play(
    rules: Rules,
    control: TimeControl,
    bots: &mut BySide<Box<dyn Bot + '_>>,
    seeds: BySide<Option<u64>>,
) -> Result<Played, Error> {
    let mut referee = Referee { game: Game::new(rules), bots, control };
    let (outcome, fault) = match referee.set_up(seeds).and_then(|()| referee.play_out()) {
        Ok(outcome) => (outcome, None),
        Err(lapse) => referee.forfeit(lapse).map(|(outcome, fault)| (outcome, Some(fault)))?,
    };
    Ok(Played::new(referee.game, outcome, fault))
}

impl Referee<'_, '_> {
    fn ask<T>(
        &mut self,
        side: Side,
        request: Request,
        allowed: Duration,
        ask: impl FnOnce(&mut dyn Bot, &mut Game, Instant) -> Result<T, Failure>,
    ) -> Result<T, Lapse> {
        ask(&mut *self.bots[side], &mut self.game, Instant::now() + allowed).map_err(|failure| Lapse {
            side,
            request,
            allowed,
            failure,
        })
    }

    fn set_up(&mut self, seeds: BySide<Option<u64>>) -> Result<(), Lapse> {
        let allowed = self.control.for_setup();
        let mut hidden: Vec<Setup> = Vec::new();
        for side in Side::ALL {
            hidden.push(self.ask(side, Request::Setup, allowed, |bot, game, deadline| {
                let setup = bot.set_up(seeds[side], deadline)?;
                game.set_up(setup.clone()).map_err(|error| Failure::Wrong(error.to_string()))?;
                Ok(setup.masked())
            })?);
        }
        if self.game.outcome().is_none() {
            for setup in hidden.iter().rev() {
                self.ask(setup.side().other(), Request::Meeting, allowed, |bot, _, until| bot.meet(setup, until))?;
            }
        }
        Ok(())
    }

    fn play_out(&mut self) -> Result<Outcome, Lapse> {
        let mut clocks = Clocks::new(self.control);
        let mut side = self.game.rules().first();
        loop {
            if let Some(outcome) = self.game.outcome() {
                return Ok(outcome.clone());
            }
            let start = Instant::now();
            let ply = self.ask(side, Request::Move, clocks.allowance(side), |bot, game, deadline| {
                match bot.choose(&game.view(Viewer::Player(side)), &clocks.go(), deadline)? {
                    Decision::Play(it, line) => game.play(it).map(Some).map_err(|error| Failure::wrong(&line, error)),
                    Decision::Resign => Ok(None),
                }
            })?;
            clocks.charge(side, start.elapsed());
            let Some(ply) = ply else { return Ok(Outcome::win(side.other(), Reason::RESIGNATION)) };
            if self.game.outcome().is_none() {
                for hearer in [side, side.other()] {
                    let allowed = self.control.for_notice();
                    self.ask(hearer, Request::Notice, allowed, |bot, _, deadline| bot.notice(&ply, deadline))?;
                }
            }
            side = side.other();
        }
    }

    /// The result that a lapse brings, and the words for it.
    fn forfeit(&mut self, Lapse { side, request, allowed, failure }: Lapse) -> Result<(Outcome, String), Error> {
        let (wanted, if_wrong) = match request {
            Request::Setup => ("setup", Reason::BAD_SETUP),
            Request::Meeting => ("reply to the enemy's setup", Reason::BAD_SETUP),
            Request::Move => ("move", Reason::ILLEGAL_MOVE),
            Request::Notice => ("reply to a move", Reason::ILLEGAL_MOVE),
        };
        let (reason, fault) = match failure {
            Failure::Wrong(fault) => (if_wrong, fault),
            Failure::Silent(Silence::Gone) => {
                let epitaph = self.bots[side].epitaph(Instant::now() + self.control.for_notice());
                (Reason::DISCONNECT, format!("its output ended with no {wanted} ({epitaph})"))
            }
            Failure::Silent(Silence::Late) => (Reason::TIMEOUT, format!("no {wanted} in {} ms", allowed.as_millis())),
            Failure::Silent(Silence::Stopped) => return Err(Error::Stopped),
        };
        Ok((Outcome::win(side.other(), reason), format!("{side}: {fault}")))
    }
}

//! One game between two bots.

use std::time::{Duration, Instant};

use super::bot::{Bot, Decision, Failure, Silence};
use super::clock::Clocks;
use super::{Error, Monitor, TimeLimits};
use crate::game::{BySide, Game, Outcome, Ply, Reason, Rules, Setup, Side, Viewer};

/// The reasons by which a game is forfeited.
pub(super) const FORFEITS: [Reason; 4] = [Reason::DISCONNECT, Reason::TIMEOUT, Reason::ILLEGAL_MOVE, Reason::BAD_SETUP];

/// All that is settled before a game.
#[derive(Clone, Debug)]
pub(super) struct Terms {
    pub(super) rules: Rules,
    pub(super) limits: TimeLimits,
    pub(super) seeds: BySide<Option<u64>>,
    /// The setups, unless the bots choose their own. They fit the rules.
    pub(super) setups: Option<BySide<Setup>>,
}

/// A game that was played to its end.
pub(super) struct Played {
    pub(super) game: Game,
    pub(super) outcome: Outcome,
    pub(super) fault: Option<Fault>,
}

impl Played {
    /// The ply that ended the game, if one did. The bots have not yet heard of it.
    pub(super) fn closing_ply(&self) -> Option<&Ply> {
        self.game.history().last().filter(|_| self.game.declared().is_none())
    }
}

/// What the loser of a forfeited game did wrong.
pub(super) struct Fault {
    pub(super) side: Side,
    pub(super) request: Request,
    pub(super) description: String,
}

/// What a bot was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Setup,
    TakeSetup,
    Meeting,
    Move,
    Notice,
}

impl Request {
    /// The answer in words, and the reason by which a wrong one loses.
    const fn answer(self) -> (&'static str, Reason) {
        match self {
            Self::Setup => ("setup", Reason::BAD_SETUP),
            Self::TakeSetup => ("reply to its setup", Reason::BAD_SETUP),
            Self::Meeting => ("reply to the enemy's setup", Reason::BAD_SETUP),
            Self::Move => ("move", Reason::ILLEGAL_MOVE),
            Self::Notice => ("reply to a move", Reason::ILLEGAL_MOVE),
        }
    }
}

/// Why a game has no result.
#[derive(Debug)]
pub(super) enum Abandoned {
    /// The host stood still, so the game is to be played again.
    Paused,
    /// This side's bot would not take its setup, which costs it no game.
    SetupRefused(Side, String),
    Failed(Error),
}

/// The request that is out.
#[derive(Clone, Copy)]
struct Pending {
    side: Side,
    request: Request,
    allowed: Duration,
}

struct Referee<'a> {
    terms: &'a Terms,
    bots: &'a mut BySide<Box<dyn Bot>>,
    monitor: &'a Monitor,
    game: Game,
    pending: Pending,
    pauses_at_start: u64,
}

/// Plays a game, and leaves it to the caller to dismiss the bots.
pub(super) fn play(terms: &Terms, bots: &mut BySide<Box<dyn Bot>>, monitor: &Monitor) -> Result<Played, Abandoned> {
    let mut referee = Referee {
        terms,
        bots,
        monitor,
        game: Game::new(terms.rules),
        pending: Pending { side: Side::Red, request: Request::Setup, allowed: Duration::ZERO },
        pauses_at_start: monitor.standstill().pauses,
    };
    let ending = referee.set_up().and_then(|()| referee.play_out());
    if referee.has_paused() {
        return Err(Abandoned::Paused);
    }
    let (outcome, fault) = match ending {
        Ok(outcome) => (outcome, None),
        Err(failure) => {
            let (outcome, fault) = referee.forfeit(failure)?;
            (outcome, Some(fault))
        }
    };
    let mut game = referee.game;
    // This fails only when the rules have ended the game.
    let _ = game.declare(outcome.clone());
    Ok(Played { game, outcome, fault })
}

impl Referee<'_> {
    fn has_paused(&self) -> bool {
        self.monitor.standstill().pauses > self.pauses_at_start
    }

    /// Notes who is to blame if the next step fails, and returns its deadline.
    fn expect(&mut self, side: Side, request: Request, allowed: Duration) -> Instant {
        self.pending = Pending { side, request, allowed };
        Instant::now() + allowed
    }

    fn set_up(&mut self) -> Result<(), Failure> {
        let Terms { rules, limits, seeds, ref setups } = *self.terms;
        // Given setups go in first, so that they are in the record of a game that is forfeited at once.
        if let Some(setups) = setups {
            self.place(&setups[Side::Red])?;
            self.place(&setups[Side::Blue])?;
            if self.game.outcome().is_some() {
                return Ok(());
            }
        }
        let mut hidden = Vec::new();
        for side in Side::ALL {
            let deadline = self.expect(side, Request::Setup, limits.for_setup());
            self.bots[side].new_game(rules, side, seeds[side], deadline)?;
            if let Some(setups) = setups {
                self.pending.request = Request::TakeSetup;
                self.bots[side].take_setup(&setups[side], deadline)?;
                hidden.push(setups[side].masked());
            } else {
                let setup = self.bots[side].choose_setup(deadline)?;
                self.place(&setup)?;
                hidden.push(setup.masked());
            }
        }
        if self.game.outcome().is_some() {
            return Ok(());
        }
        for enemy in hidden.iter().rev() {
            let side = enemy.side().other();
            let deadline = self.expect(side, Request::Meeting, limits.for_setup());
            self.bots[side].meet(enemy, deadline)?;
        }
        Ok(())
    }

    fn place(&mut self, setup: &Setup) -> Result<(), Failure> {
        self.game.set_up(setup.clone()).map_err(|error| Failure::Wrong(error.to_string()))
    }

    fn play_out(&mut self) -> Result<Outcome, Failure> {
        let mut clocks = Clocks::new(self.terms.limits);
        let mut mover = self.terms.rules.first();
        loop {
            if let Some(outcome) = self.game.outcome() {
                return Ok(outcome.clone());
            }
            if self.monitor.is_stopped() || self.has_paused() {
                return Err(Silence::Stopped.into());
            }
            let Some(ply) = self.take_turn(mover, &mut clocks)? else {
                return Ok(Outcome::win(mover.other(), Reason::RESIGNATION));
            };
            if self.game.outcome().is_none() {
                self.announce(&ply)?;
            }
            mover = mover.other();
        }
    }

    /// The mover's ply, or nothing if it resigns.
    fn take_turn(&mut self, mover: Side, clocks: &mut Clocks) -> Result<Option<Ply>, Failure> {
        let lost_before = self.monitor.standstill().lost;
        let start = Instant::now();
        let deadline = self.expect(mover, Request::Move, clocks.allowance(mover));
        let view = self.game.view(Viewer::Player(mover));
        let decision = self.bots[mover].choose_move(&view, clocks.go(), deadline)?;
        let elapsed = start.elapsed();
        let lost = self.monitor.standstill().lost - lost_before;
        clocks.charge(mover, elapsed.saturating_sub(lost));

        let Decision::Play(played, line) = decision else { return Ok(None) };
        match self.game.play(played) {
            Ok(ply) => Ok(Some(ply)),
            Err(error) => Err(Failure::wrong(&line.unwrap_or_else(|| played.to_string()), error)),
        }
    }

    fn announce(&mut self, ply: &Ply) -> Result<(), Failure> {
        for side in [ply.side(), ply.side().other()] {
            let deadline = self.expect(side, Request::Notice, self.terms.limits.for_notice());
            self.bots[side].notice(ply, deadline)?;
        }
        Ok(())
    }

    /// The result that the failure of the pending request brings.
    fn forfeit(&mut self, failure: Failure) -> Result<(Outcome, Fault), Abandoned> {
        let Pending { side, request, allowed } = self.pending;
        let (answer, reason_if_wrong) = request.answer();
        let (reason, description) = match failure {
            Failure::Wrong(cause) if request == Request::TakeSetup => return Err(Abandoned::SetupRefused(side, cause)),
            Failure::Wrong(cause) => (reason_if_wrong, cause),
            Failure::Silent(Silence::Gone) => {
                let exit = self.bots[side].describe_exit(Instant::now() + self.terms.limits.for_notice());
                (Reason::DISCONNECT, format!("its output ended with no {answer} ({exit})"))
            }
            Failure::Silent(Silence::Late) => (Reason::TIMEOUT, format!("no {answer} in {} ms", allowed.as_millis())),
            Failure::Silent(Silence::Stopped) => return Err(Abandoned::Failed(Error::Stopped)),
            Failure::Silent(Silence::Broken(kind)) => return Err(Abandoned::Failed(Error::System(kind.into()))),
        };
        let fault = Fault { side, request, description: format!("{side}: {description}") };
        Ok((Outcome::win(side.other(), reason), fault))
    }
}

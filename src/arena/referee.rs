//! One game between two bots.

use std::time::Instant;

use super::Error;
use crate::client::bot::{Driver, Fault, Request, TimeLimits};
use crate::client::{Monitor, Silence};
use crate::game::{BySide, Game, Move, Outcome, Reason, Rules, Setup, Side};
use crate::table::Clocks;

/// The reasons by which a game is forfeited.
pub(super) const FORFEITS: [Reason; 4] = [Reason::DISCONNECT, Reason::TIMEOUT, Reason::ILLEGAL_MOVE, Reason::BAD_SETUP];

/// All that is settled before a game.
#[derive(Clone, Debug)]
pub(super) struct GameTerms {
    pub(super) rules: Rules,
    pub(super) limits: TimeLimits,
    pub(super) seeds: BySide<Option<u64>>,
    /// The setups, unless the bots choose their own. They fit the rules.
    pub(super) setups: Option<BySide<Setup>>,
}

/// A game that was played to its end.
pub(super) struct PlayedGame {
    pub(super) game: Game,
    pub(super) outcome: Outcome,
    /// What the loser did wrong, if it forfeited.
    pub(super) fault: Option<Fault>,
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

struct Referee<'a> {
    terms: &'a GameTerms,
    bots: &'a mut BySide<Driver>,
    monitor: &'a Monitor,
    game: Game,
    pauses_at_start: u64,
}

/// Plays a game, and leaves it to the caller to dismiss the bots.
pub(super) fn play(terms: &GameTerms, bots: &mut BySide<Driver>, monitor: &Monitor) -> Result<PlayedGame, Abandoned> {
    let mut game = Game::new(terms.rules);
    // Given setups go in first, so that they are in the record of a game that is forfeited at once.
    for setup in terms.setups.iter().flat_map(|setups| Side::ALL.map(|side| setups[side].clone())) {
        game.set_up(setup).map_err(|error| Abandoned::Failed(Error::Refused(error.into())))?;
    }
    let mut referee = Referee { terms, bots, monitor, game, pauses_at_start: monitor.standstill().pauses };
    let ending = referee.set_up().and_then(|()| referee.play_out());
    if referee.has_paused() {
        return Err(Abandoned::Paused);
    }
    let (outcome, fault) = match ending {
        Ok(outcome) => (outcome.ok_or(Abandoned::Failed(Error::Stopped))?, None),
        Err(fault) => (Outcome::win(fault.side.other(), forfeit_reason(&fault)?), Some(fault)),
    };
    let mut game = referee.game;
    // This fails only when the rules have ended the game.
    let _ = game.declare(outcome.clone());
    Ok(PlayedGame { game, outcome, fault })
}

fn forfeit_reason(fault: &Fault) -> Result<Reason, Abandoned> {
    match (fault.silence, fault.request) {
        (None, Request::Setup | Request::Meeting) => Ok(Reason::BAD_SETUP),
        (None, Request::Move | Request::Notice) => Ok(Reason::ILLEGAL_MOVE),
        (None, Request::TakeStart) => Err(Abandoned::SetupRefused(fault.side, fault.to_string())),
        (Some(Silence::Gone), _) => Ok(Reason::DISCONNECT),
        (Some(Silence::Late), _) => Ok(Reason::TIMEOUT),
        (Some(Silence::Stopped), _) => Err(Abandoned::Failed(Error::Stopped)),
        (Some(Silence::Broken(kind)), _) => Err(Abandoned::Failed(Error::System(kind.into()))),
    }
}

impl Referee<'_> {
    fn has_paused(&self) -> bool {
        self.monitor.standstill().pauses > self.pauses_at_start
    }

    fn set_up(&mut self) -> Result<(), Fault> {
        for side in Side::ALL {
            let bot = &mut self.bots[side];
            if let Some(setup) = bot.begin(&self.game, side, self.terms.seeds[side], self.terms.limits)? {
                self.game.set_up(setup).map_err(|error| bot.reject(error))?;
            }
        }
        Ok(())
    }

    /// There is no outcome if the host has been stopped, or has stood still.
    fn play_out(&mut self) -> Result<Option<Outcome>, Fault> {
        let mut clocks = self.terms.limits.clocks();
        let mut order = Side::ALL;
        while let Ok(mover) = self.game.mover() {
            order.into_iter().try_for_each(|side| self.bots[side].catch_up(&self.game))?;
            if self.monitor.is_stopped() || self.has_paused() {
                return Ok(None);
            }
            let Some(played) = self.timed_move(mover, &mut clocks)? else {
                return Ok(Some(Outcome::win(mover.other(), Reason::RESIGNATION)));
            };
            self.game.play(played).map_err(|error| self.bots[mover].reject(error))?;
            order = [mover, mover.other()];
        }
        Ok(self.game.outcome().cloned())
    }

    /// The mover's choice, for which it is charged all but the time that the host has lost.
    fn timed_move(&mut self, mover: Side, clocks: &mut Option<Clocks>) -> Result<Option<Move>, Fault> {
        let lost_before = self.monitor.standstill().lost;
        let start = Instant::now();
        let choice = self.bots[mover].choose_move(&self.game, *clocks)?;
        let elapsed = start.elapsed();
        if let Some(clocks) = clocks {
            let lost = self.monitor.standstill().lost - lost_before;
            clocks.left[mover] = clocks.control.after_move(clocks.left[mover], elapsed.saturating_sub(lost));
        }
        Ok(choice)
    }
}

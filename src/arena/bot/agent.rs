//! A player that runs in the host's own process, with no pipes.

use std::sync::Arc;
use std::time::Instant;

use super::{Bot, Decision, Failure, Silence};
use crate::arena::{Go, Monitor};
use crate::game::{Outcome, Ply, Rules, Setup, Side, View};
use crate::host;
use crate::player::Agent;

/// Makes the agent for one game, from that game's seed.
pub(in crate::arena) type AgentFactory = Arc<dyn Fn(u64) -> Box<dyn Agent + Send> + Send + Sync>;

pub(in crate::arena) struct AgentBot {
    factory: AgentFactory,
    monitor: Monitor,
    seat: Option<Seat>,
}

/// An agent in a game.
struct Seat {
    agent: Box<dyn Agent + Send>,
    rules: Rules,
    side: Side,
}

impl AgentBot {
    pub(in crate::arena) fn new(factory: AgentFactory, monitor: &Monitor) -> Self {
        Self { factory, monitor: monitor.clone(), seat: None }
    }

    /// An agent cannot be cut off, so its time is judged once it has answered.
    fn ask<T>(&mut self, deadline: Instant, request: impl FnOnce(&mut Seat) -> T) -> Result<T, Failure> {
        let seat = self.seat.as_mut().ok_or(Silence::Gone)?;
        let lost_before = self.monitor.standstill().lost;
        let answer = request(seat);
        if self.monitor.is_stopped() {
            return Err(Silence::Stopped.into());
        }
        let overrun = Instant::now().saturating_duration_since(deadline);
        if !overrun.is_zero() && overrun > self.monitor.standstill().lost - lost_before {
            return Err(Silence::Late.into());
        }
        Ok(answer)
    }
}

impl Bot for AgentBot {
    fn new_game(&mut self, rules: Rules, side: Side, seed: Option<u64>, _: Instant) -> Result<(), Failure> {
        let seed = seed.unwrap_or_else(|| rand::RngExt::random(&mut host::rng()));
        self.seat = Some(Seat { agent: (self.factory)(seed), rules, side });
        Ok(())
    }

    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, Failure> {
        self.ask(deadline, |seat| {
            let setup = seat.agent.choose_setup(&seat.rules, seat.side);
            if setup.side() != seat.side || setup.is_hidden() {
                return Err(Failure::Wrong("its setup is hidden, or for the other side".to_owned()));
            }
            setup.check(&seat.rules).map_err(|error| Failure::Wrong(error.to_string()))?;
            Ok(setup)
        })?
    }

    // The view that comes with each request for a move tells an agent all of this.

    fn take_setup(&mut self, _: &Setup, _: Instant) -> Result<(), Failure> {
        Ok(())
    }

    fn meet(&mut self, _: &Setup, _: Instant) -> Result<(), Failure> {
        Ok(())
    }

    fn notice(&mut self, _: &Ply, _: Instant) -> Result<(), Failure> {
        Ok(())
    }

    fn choose_move(&mut self, view: &View<'_>, go: Go, deadline: Instant) -> Result<Decision, Failure> {
        let chosen = self.ask(deadline, |seat| seat.agent.choose_move(view, go.limits(seat.side)))?;
        Ok(chosen.map_or(Decision::Resign, |played| Decision::Play(played, None)))
    }

    fn dismiss(&mut self, _: Option<&Ply>, _: &Outcome) {
        self.seat = None;
    }

    fn describe_exit(&mut self, _: Instant) -> String {
        "it is in no game".to_owned()
    }
}

//! A player that runs in the host's own process, with no pipes.

use std::sync::Arc;
use std::time::Instant;

use super::{BadAnswer, Bot, Choice};
use crate::client::{Exit, Monitor, Silence};
use crate::game::{Outcome, Ply, Position, Rules, Setup, Side, View};
use crate::host;
use crate::player::Agent;
use crate::protocol::GoLimits;
use crate::refusal::Refusal;

/// Makes the agent for one game, from that game's seed.
pub(crate) type AgentFactory = Arc<dyn Fn(u64) -> Box<dyn Agent + Send> + Send + Sync>;

pub(super) struct AgentBot {
    factory: AgentFactory,
    monitor: Monitor,
    playing: Option<AgentInGame>,
}

/// An agent in a game.
struct AgentInGame {
    agent: Box<dyn Agent + Send>,
    rules: Rules,
    side: Side,
}

impl AgentBot {
    pub(super) fn new(factory: AgentFactory, monitor: &Monitor) -> Self {
        Self { factory, monitor: monitor.clone(), playing: None }
    }

    /// An agent cannot be cut off, so its time is judged once it has answered.
    fn ask<T>(&mut self, deadline: Instant, request: impl FnOnce(&mut AgentInGame) -> T) -> Result<T, BadAnswer> {
        let playing = self.playing.as_mut().ok_or(Silence::Gone)?;
        let lost_before = self.monitor.standstill().lost;
        let answer = request(playing);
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
    fn new_game(&mut self, rules: Rules, side: Side, seed: Option<u64>, _: Instant) -> Result<(), BadAnswer> {
        let seed = seed.unwrap_or_else(|| rand::RngExt::random(&mut host::rng()));
        self.playing = Some(AgentInGame { agent: (self.factory)(seed), rules, side });
        Ok(())
    }

    fn choose_setup(&mut self, deadline: Instant) -> Result<Setup, BadAnswer> {
        self.ask(deadline, |playing| {
            let setup = playing.agent.choose_setup(&playing.rules, playing.side);
            if setup.side() != playing.side || setup.is_hidden() {
                return Err(BadAnswer::Wrong("its setup is hidden, or for the other side".to_owned()));
            }
            Ok(setup)
        })?
    }

    // The view that comes with each request for a move tells an agent all of this.

    fn take_setup(&mut self, _: &Setup, _: Instant) -> Result<(), BadAnswer> {
        Ok(())
    }

    fn take_position(&mut self, _: &Position, _: Instant) -> Result<(), BadAnswer> {
        Ok(())
    }

    fn meet(&mut self, _: &Setup, _: Instant) -> Result<(), BadAnswer> {
        Ok(())
    }

    fn notice(&mut self, _: &Ply, _: Instant) -> Result<(), BadAnswer> {
        Ok(())
    }

    fn choose_move(&mut self, view: &View<'_>, go: GoLimits, deadline: Instant) -> Result<Option<Choice>, BadAnswer> {
        let think = |playing: &mut AgentInGame| Ok(playing.agent.choose_move(view, go.resolve(playing.side, None)?));
        let chosen = self.ask(deadline, think)?.map_err(|refusal: Refusal| BadAnswer::Wrong(refusal.message))?;
        Ok(chosen.map(|played| (played, None)))
    }

    fn dismiss(&mut self, _: &[Ply], _: &Outcome) {
        self.playing = None;
    }

    fn exit(&mut self, _: Instant) -> Exit {
        Exit::failure("it is in no game")
    }
}

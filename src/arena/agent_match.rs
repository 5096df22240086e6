//! Matches between agents, for programs that use the library.

use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::lineup::Player;
use super::results::FinishedGame;
use super::runner::{MatchRunner, Plan, Store};
use super::{Error, Setups, Shard, Sprt, Standings};
use crate::client::Monitor;
use crate::client::bot::{AgentFactory, Driver, TimeLimits};
use crate::game::Rules;
use crate::host::lock;
use crate::player::Agent;
use crate::record::Record;

/// A match between [`Agent`]s in this process, with the referee and the statistics of `stratego match`.
///
/// ```
/// use stratego::arena::Match;
/// use stratego::{Computer, Level};
///
/// let weakest = |seed| {
///     let mut computer = Computer::seeded(seed);
///     computer.set_level(Level::WEAKEST);
///     computer
/// };
/// let standings = Match::new("duel maxplies=40".parse()?)
///     .player("strongest", Computer::seeded)
///     .player("weakest", weakest)
///     .games(4)
///     .nodes(100)
///     .seed(1)
///     .concurrency(2)
///     .play()?;
/// assert_eq!((standings.games, standings.distinct), (4, 4));
/// println!("{standings}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Match {
    plan: Plan,
    players: Vec<Player>,
}

/// Why a [`Match`] could not be played. An agent's fault is no such error: it only loses a game.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct MatchError(Error);

impl Match {
    /// A match with no players yet. Give the rules a `maxplies`, as two agents can shuffle for long.
    pub fn new(rules: Rules) -> Self {
        let plan = Plan {
            rules,
            games: None,
            // Where no time is set, an agent may take as long as it likes.
            limits: TimeLimits::new(TimeLimits::DEFAULT_GRACE, u32::MAX),
            seed: None,
            sprt: None,
            gauntlet: false,
            setups: None,
            shard: Shard::WHOLE,
            concurrency: 1,
            reuse: false,
        };
        Self { plan, players: Vec::new() }
    }

    /// Adds a player. `agent` makes it anew for each game, from a seed for that game.
    pub fn player<A: Agent + Send + 'static>(
        mut self,
        name: impl Into<String>,
        agent: impl Fn(u64) -> A + Send + Sync + 'static,
    ) -> Self {
        let factory: AgentFactory = Arc::new(move |seed| Box::new(agent(seed)));
        let start = Box::new(move |monitor: &Monitor| Ok(Driver::of_agent(Arc::clone(&factory), monitor)));
        self.players.push(Player { label: name.into(), is_process: false, start });
        self
    }

    /// The games for each pair of players: 10 unless set, or 100,000 with an SPRT.
    pub fn games(mut self, games: u32) -> Self {
        self.plan.games = Some(games);
        self
    }

    /// The time for each move, in whole milliseconds. It is 100 ms if no limit is set.
    ///
    /// An agent that overruns this or its clock by more than a second loses by `timeout` once it has answered.
    pub fn movetime(mut self, time: Duration) -> Self {
        self.plan.limits.movetime = Some(millis(time));
        self
    }

    /// The positions that a search may visit for each move.
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.plan.limits.nodes = Some(nodes);
        self
    }

    /// A clock for each player, and what each move adds to it.
    pub fn clock(mut self, time: Duration, increment: Duration) -> Self {
        self.plan.limits.time = Some(millis(time));
        self.plan.limits.increment = millis(increment);
        self
    }

    /// Derives the agents' seeds from this one, so that the match can be played again. They are random unless it is set.
    pub fn seed(mut self, seed: u64) -> Self {
        self.plan.seed = Some(seed);
        self
    }

    /// Gives the players their setups, and plays each pair of setups twice with the players swapped.
    pub fn setups(mut self, setups: Setups) -> Self {
        self.plan.setups = Some(setups);
        self
    }

    /// Ends the match as soon as this test of the first player against the second has its answer.
    pub fn sprt(mut self, test: Sprt) -> Self {
        self.plan.sprt = Some(test);
        self
    }

    /// Plays only the first player against each of the others.
    pub fn gauntlet(mut self) -> Self {
        self.plan.gauntlet = true;
        self
    }

    /// The games to play at once, each on a thread of its own: one unless set.
    pub fn concurrency(mut self, games: usize) -> Self {
        self.plan.concurrency = games;
        self
    }

    /// Plays the match.
    ///
    /// # Errors
    /// The settings make no match, as with one player, or the system would not start a thread.
    ///
    /// # Panics
    /// An agent has panicked.
    pub fn play(self) -> Result<Standings, MatchError> {
        self.play_with(drop)
    }

    /// As [`play`](Self::play), and hands the record of each game to `keep` as it ends.
    ///
    /// A record has the tags `Red`, `Blue` and `Game`, which is its number, and after a forfeit also `Fault`.
    ///
    /// # Errors
    /// As for [`play`](Self::play).
    pub fn play_with(self, keep: impl FnMut(Record) + Send) -> Result<Standings, MatchError> {
        let runner = MatchRunner::new(self.plan, self.players).map_err(MatchError)?;
        let monitor = Monitor::start().map_err(Error::System).map_err(MatchError)?;
        runner.play(&monitor, &Callback(Mutex::new(keep)), &drop).map_err(MatchError)?;
        Ok(runner.results().standings())
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let players: Vec<_> = self.players.iter().map(|player| &player.label).collect();
        f.debug_struct("Match").field("plan", &self.plan).field("players", &players).finish()
    }
}

fn millis(time: Duration) -> u32 {
    u32::try_from(time.as_millis()).unwrap_or(u32::MAX)
}

struct Callback<F>(Mutex<F>);

impl<F: FnMut(Record) + Send> Store for Callback<F> {
    fn save(&self, game: FinishedGame, record: Record) -> Result<FinishedGame, Error> {
        lock(&self.0)(record);
        Ok(game)
    }
}

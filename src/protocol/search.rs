//! The commands that take time, and so watch for `stop`: `go`, `play`, `analyse` and `perft`.

use std::time::Duration;

use super::options::Format;
use super::reply::{self, Answer, BestMove, Reply};
use super::role::MoversGame;
use super::{Ahead, Session};
use crate::game::{BySide, Game, Move, Side};
use crate::host;
use crate::player::{Candidate, Limits, Lines, Observer, Progress};
use crate::refusal::{Code, Refusal};
use crate::table::Clocks;

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
/// How often a command that has nothing to do but wait looks at its input.
pub(super) const POLL: Duration = Duration::from_millis(2);

/// The client, as a running search sees it.
pub(crate) trait Client {
    fn ahead(&mut self) -> Ahead;
    /// Sends whole `info` lines at once.
    fn info(&mut self, lines: &[u8]);
}

/// The words after `go` or `play`.
#[derive(Clone, Copy, Debug)]
pub(super) struct GoLimits {
    pub(super) movetime: Option<Duration>,
    pub(super) nodes: Option<u64>,
    /// What each side may spend by the clock that was given for it.
    pub(super) clocks: BySide<Option<Limits>>,
    pub(super) infinite: bool,
}

impl GoLimits {
    pub(super) fn infinite() -> Self {
        Self { movetime: None, nodes: None, clocks: BySide::default(), infinite: true }
    }

    /// With no limit given, the game's own clock counts, if it has one.
    fn resolve(self, mover: Side, game_clocks: Option<Clocks>) -> Result<Limits, Refusal> {
        if self.infinite {
            return Ok(Limits::INFINITE);
        }
        let given = [self.movetime.map(Limits::time), self.nodes.map(Limits::nodes), self.clocks[mover]];
        if let Some(limits) = given.into_iter().flatten().reduce(Limits::and) {
            return Ok(limits);
        }
        if self.clocks[mover.other()].is_some() {
            return Err(Code::Syntax.because(format_args!("it is the turn of {mover}, whose clock is missing")));
        }
        let on_clock = game_clocks.and_then(|clocks| clocks.limits());
        Ok(on_clock.unwrap_or(Limits::time(DEFAULT_MOVETIME)))
    }
}

/// The words of `analyse` that choose its candidates.
#[derive(Clone, Debug)]
pub(super) struct Wanted {
    pub(super) lines: Option<usize>,
    pub(super) moves: Vec<Move>,
}

impl Wanted {
    fn lines(&self) -> Lines {
        match self.lines {
            _ if !self.moves.is_empty() => Lines::of(self.moves.iter().copied()),
            Some(count) => Lines::best(count),
            None => Lines::default(),
        }
    }
}

/// A search that the client's role allows. It has its own copy of the game, so it needs no table's lock.
#[derive(Debug)]
pub(crate) struct Search(Box<Task>);

#[derive(Debug)]
enum Task {
    Go(MoversGame, Limits),
    /// Also makes the move, in the session's own game.
    Play(MoversGame, Limits),
    Analyse(MoversGame, Limits, Wanted),
    Perft(Game, usize),
}

impl Search {
    #[cfg(feature = "web")]
    pub(crate) fn makes_move(&self) -> bool {
        matches!(*self.0, Task::Play(..))
    }

    #[cfg(feature = "web")]
    pub(crate) fn memory(&self, computer: &crate::player::Computer) -> usize {
        match &*self.0 {
            Task::Go(game, _) | Task::Play(game, _) | Task::Analyse(game, ..) => game.search_memory(computer),
            Task::Perft(game, _) => computer.search_memory(game),
        }
    }

    pub(super) fn go(game: MoversGame, limits: GoLimits, clocks: Option<Clocks>) -> Result<Self, Refusal> {
        let limits = limits.resolve(game.mover(), clocks)?;
        Ok(Self(Box::new(Task::Go(game, limits))))
    }

    pub(super) fn play(game: MoversGame, limits: GoLimits, clocks: Option<Clocks>) -> Result<Self, Refusal> {
        let limits = limits.resolve(game.mover(), clocks)?;
        Ok(Self(Box::new(Task::Play(game, limits))))
    }

    pub(super) fn analyse(
        game: MoversGame,
        limits: GoLimits,
        clocks: Option<Clocks>,
        mut wanted: Wanted,
    ) -> Result<Self, Refusal> {
        game.check_legal(&wanted.moves)?;
        wanted.moves.sort_unstable();
        wanted.moves.dedup();
        let limits = limits.resolve(game.mover(), clocks)?;
        Ok(Self(Box::new(Task::Analyse(game, limits, wanted))))
    }

    pub(super) fn perft(game: Game, depth: usize) -> Self {
        Self(Box::new(Task::Perft(game, depth)))
    }
}

struct Watch<'a> {
    client: &'a mut dyn Client,
    infinite: bool,
    /// The form of `info` lines, unless there are to be none.
    info: Option<Format>,
    /// The most candidates to tell of.
    most_lines: usize,
}

impl<'a> Watch<'a> {
    fn new(client: &'a mut dyn Client, limits: Limits, info: Option<Format>) -> Self {
        Self { client, infinite: limits == Limits::INFINITE, info, most_lines: usize::MAX }
    }

    fn shown<'c>(&self, candidates: &'c [Candidate]) -> &'c [Candidate] {
        &candidates[..candidates.len().min(self.most_lines)]
    }

    /// The player may have seen all that there is to see, but `infinite` answers only when told to.
    fn linger(&mut self) {
        while self.infinite && !self.should_stop() {
            host::sleep(POLL);
        }
    }
}

impl Observer for Watch<'_> {
    fn should_stop(&mut self) -> bool {
        match self.client.ahead() {
            Ahead::Open => false,
            Ahead::Closed => self.infinite,
            Ahead::Stop => true,
        }
    }

    fn report(&mut self, progress: &Progress) {
        if let Some(format) = self.info {
            self.client.info(&reply::info(format, progress, &[]));
        }
    }

    fn report_candidates(&mut self, progress: &Progress, candidates: &[Candidate]) {
        if let Some(format) = self.info {
            self.client.info(&reply::info(format, progress, self.shown(candidates)));
        }
    }
}

impl Session {
    /// Runs a search to its end, on the calling thread.
    pub(crate) fn search(&mut self, Search(task): Search, client: &mut dyn Client) -> Answer {
        match *task {
            Task::Go(game, limits) => {
                let chosen = self.think(&game, limits, self.options.info, client);
                Reply::Go { bestmove: BestMove(chosen) }.into()
            }
            Task::Play(game, limits) => {
                // Under a seat `play` moves for the other side, whose thinking would give its ranks away.
                let informs = self.options.info && self.seat.is_none();
                let chosen = self.think(&game, limits, informs, client);
                self.play_chosen(chosen).into()
            }
            Task::Analyse(game, limits, wanted) => {
                let mut watch = Watch::new(client, limits, self.options.info.then_some(self.options.format));
                watch.most_lines = wanted.lines.unwrap_or(usize::MAX);
                let candidates = self.options.player.analyse(&game.view(), limits, &wanted.lines(), &mut watch);
                watch.linger();
                Reply::analysis(watch.shown(&candidates)).into()
            }
            Task::Perft(mut game, depth) => {
                let nodes = game.perft(depth, || client.ahead() == Ahead::Stop);
                nodes.map(|nodes| Reply::Perft { nodes }).map_err(Refusal::from).into()
            }
        }
    }

    fn think(&self, game: &MoversGame, limits: Limits, informs: bool, client: &mut dyn Client) -> Option<Move> {
        let info = informs.then_some(self.options.format);
        let mut watch = Watch::new(client, limits, info);
        let chosen = self.options.player.search(&game.view(), limits, &mut watch);
        watch.linger();
        chosen
    }
}

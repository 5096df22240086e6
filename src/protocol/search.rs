//! The commands that take time, and so watch for `stop`: `go`, `play`, `analyse` and `perft`.

use std::time::Duration;

use super::command::GoLimits;
use super::options::Options;
use super::queue::Ahead;
use super::reply::{self, BestMove, Format, Reply};
use super::sight::MoversGame;
use crate::game::{Game, Move, Side};
use crate::host;
use crate::player::{Candidate, Computer, Limits, Lines, Observer, Progress};
use crate::refusal::{Code, Refusal};
use crate::table::Clocks;

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
/// How often a command that has nothing to do but wait looks at its input.
pub(super) const POLL: Duration = Duration::from_millis(2);

/// The client, as a running search sees it.
pub trait Listener {
    /// Whether the search is to go on.
    fn ahead(&mut self) -> Ahead;
    /// Sends whole `info` lines at once.
    fn info(&mut self, lines: &[u8]);
}

impl GoLimits {
    /// With no limit given, the game's own clock counts, if it has one.
    pub(crate) fn resolve(self, mover: Side, game_clocks: Option<Clocks>) -> Result<Limits, Refusal> {
        if self.infinite {
            return Ok(Limits::INFINITE);
        }
        let increment = self.increments[mover as usize].unwrap_or_default();
        let by_clock = self.clocks[mover as usize].map(|left| Limits::clock(left, increment));
        let given = [self.movetime.map(Limits::time), self.nodes.map(Limits::nodes), by_clock];
        if let Some(limits) = given.into_iter().flatten().reduce(Limits::and) {
            return Ok(limits);
        }
        if self.clocks[mover.other() as usize].is_some() {
            return Err(Code::Syntax.because(format_args!("it is the turn of {mover}, whose clock is missing")));
        }
        let on_clock = game_clocks.and_then(|clocks| clocks.limits());
        Ok(on_clock.unwrap_or(Limits::time(DEFAULT_MOVETIME)))
    }
}

/// A search that the client is allowed. It owns all that it needs, so it may run on any thread.
#[derive(Debug)]
pub struct Search {
    task: Box<Task>,
    computer: Box<Computer>,
    /// The form of `info` lines, unless there are to be none.
    pub(super) info: Option<Format>,
}

#[derive(Debug)]
pub(super) enum Task {
    Go(Limits, MoversGame),
    /// The session then makes the move, in its own game.
    Play(Limits, MoversGame),
    Analyse {
        limits: Limits,
        game: MoversGame,
        lines: Option<usize>,
        moves: Vec<Move>,
    },
    Perft(Game, usize),
}

/// What a search has found, for [`Session::conclude`](crate::Session::conclude).
#[derive(Debug)]
pub struct Found(pub(super) Result<Finding, Refusal>);

#[derive(Debug)]
pub(super) enum Finding {
    Reply(Box<Reply>),
    MoveToPlay(Option<Move>),
}

impl From<Reply> for Finding {
    fn from(reply: Reply) -> Self {
        Self::Reply(Box::new(reply))
    }
}

impl Search {
    pub(super) fn new(task: Task, options: &Options) -> Self {
        let info = options.info.then_some(options.format);
        Self { task: Box::new(task), computer: Box::new(options.player.for_search()), info }
    }

    /// The most bytes that it takes while it runs.
    pub fn memory(&self) -> usize {
        match &*self.task {
            Task::Go(_, game) | Task::Play(_, game) | Task::Analyse { game, .. } => game.search_memory(&self.computer),
            Task::Perft(game, _) => self.computer.search_memory(game),
        }
    }

    /// Runs it to its end, on the calling thread.
    pub fn run(self, client: &mut dyn Listener) -> Found {
        let Self { task, computer, info } = self;
        let mut think = |game: MoversGame, limits| {
            let mut watch = Watch::new(client, limits, info);
            let chosen = computer.search(&game.view(), limits, &mut watch);
            watch.linger();
            chosen
        };
        Found(match *task {
            Task::Go(limits, game) => Ok(Reply::Go { bestmove: BestMove(think(game, limits)) }.into()),
            Task::Play(limits, game) => Ok(Finding::MoveToPlay(think(game, limits))),
            Task::Analyse { limits, game, lines, mut moves } => {
                moves.sort_unstable();
                moves.dedup();
                let wanted =
                    if moves.is_empty() { lines.map_or_else(Lines::default, Lines::best) } else { Lines::of(moves) };
                let mut watch = Watch { most_lines: lines.unwrap_or(usize::MAX), ..Watch::new(client, limits, info) };
                let candidates = computer.analyse(&game.view(), limits, &wanted, &mut watch);
                watch.linger();
                Ok(Reply::analysis(watch.shown(&candidates)).into())
            }
            Task::Perft(mut game, depth) => {
                let nodes = game.perft(depth, || client.ahead() == Ahead::Stop);
                nodes.map(|nodes| Reply::Perft { nodes }.into()).map_err(Refusal::from)
            }
        })
    }
}

struct Watch<'a> {
    client: &'a mut dyn Listener,
    infinite: bool,
    /// The form of `info` lines, unless there are to be none.
    info: Option<Format>,
    /// The most candidates to tell of.
    most_lines: usize,
}

impl<'a> Watch<'a> {
    fn new(client: &'a mut dyn Listener, limits: Limits, info: Option<Format>) -> Self {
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

//! The commands that take time, and so watch for `stop`: `go`, `play`, `autoplay`, `analyse`, `review` and `perft`.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::command::GoLimits;
use super::keeping::REPLY_PER_PLY;
use super::options::Options;
use super::queue::Signal;
use super::reply::{Info, ReviewInfo, SearchInfo};
use super::session::Version;
use super::sight::{MoversGame, check_known};
use crate::game::{Game, Move, PerftError, Side, Viewer};
use crate::host;
use crate::player::{Candidate, Computer, Limits, Lines, Observer, Progress, Review, ReviewedPly};
use crate::refusal::{Cause, Refusal};
use crate::table::{Clocks, LiveGame};

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);
/// How often a command that has nothing to do but wait looks at its input.
pub(super) const POLL: Duration = Duration::from_millis(2);

/// The client, as a running search sees it.
pub trait Listener {
    /// Whether the search is to go on.
    fn signal(&mut self) -> Signal;
    /// Hears how far it has come.
    fn info(&mut self, info: Info);
}

impl<S: FnMut() -> Signal, I: FnMut(Info)> Listener for (S, I) {
    fn signal(&mut self) -> Signal {
        self.0()
    }

    fn info(&mut self, info: Info) {
        self.1(info);
    }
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
            return Err(Cause::MissingClock { side: mover }.into());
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
    pub(super) has_info: bool,
}

#[derive(Debug)]
pub(super) enum Task {
    Go(Limits, MoversGame),
    /// The session then makes the move, in its own game.
    Play(Version, Limits, MoversGame),
    Autoplay(Version, Box<Autoplay>),
    Analyse {
        limits: Limits,
        game: MoversGame,
        lines: Option<usize>,
        moves: Vec<Move>,
    },
    Review(Limits, Game, Viewer),
    Perft(Game, usize),
}

/// What a search has found, for [`Session::conclude`](crate::Session::conclude). It can be sent to another process.
#[derive(Debug, Serialize, Deserialize)]
pub struct Found(pub(super) Finding);

/// It has a case for each [`Task`].
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Finding {
    Go(Option<Move>),
    Play(Version, Option<Move>),
    /// Each move with the moment at which it was found.
    Autoplay(Version, Vec<(Move, Duration)>),
    Analyse(Vec<Candidate>),
    Review(Box<Review>),
    Perft(Result<u64, PerftError>),
}

impl Search {
    pub(super) fn new(task: Task, options: &Options) -> Self {
        Self { task: Box::new(task), computer: Box::new(options.player.for_search()), has_info: options.info }
    }

    /// The most bytes that it takes while it runs.
    pub fn memory(&self) -> usize {
        match &*self.task {
            Task::Go(_, game) | Task::Play(.., game) | Task::Analyse { game, .. } => game.search_memory(&self.computer),
            Task::Autoplay(_, autoplay) => {
                let Autoplay { game, plies, .. } = &**autoplay;
                game.memory()
                    + self.computer.search_memory_within(game.game(), *plies)
                    + plies.saturating_mul(REPLY_PER_PLY)
            }
            Task::Review(_, game, _) => {
                let replay = game.memory();
                replay + self.computer.search_memory(game) + game.history().len().saturating_mul(REPLY_PER_PLY)
            }
            Task::Perft(game, _) => self.computer.search_memory(game),
        }
    }

    /// Makes it take less [memory](Self::memory) in an ending, which it then does not solve.
    pub fn economise(&mut self) {
        self.computer.forgo_endings();
    }

    /// Whether it has no limit, so that [`Signal::Closed`] ends it too.
    pub fn is_infinite(&self) -> bool {
        match *self.task {
            Task::Go(limits, _) | Task::Play(_, limits, _) | Task::Analyse { limits, .. } => limits == Limits::INFINITE,
            Task::Autoplay(..) | Task::Review(..) | Task::Perft(..) => false,
        }
    }

    /// Runs it to its end, on the calling thread.
    pub fn run(self, client: &mut dyn Listener) -> Found {
        let Self { task, computer, has_info } = self;
        let mut think = |game: MoversGame, limits| {
            let mut watch = Watch::new(client, limits, has_info);
            let chosen = computer.search(&game.view(), limits, &mut watch);
            watch.linger();
            chosen
        };
        Found(match *task {
            Task::Go(limits, game) => Finding::Go(think(game, limits)),
            Task::Play(version, limits, game) => Finding::Play(version, think(game, limits)),
            Task::Autoplay(version, autoplay) => Finding::Autoplay(version, autoplay.run(&computer, client)),
            Task::Analyse { limits, game, lines, mut moves } => {
                moves.sort_unstable();
                moves.dedup();
                let wanted =
                    if moves.is_empty() { lines.map_or_else(Lines::default, Lines::best) } else { Lines::of(moves) };
                let mut watch =
                    Watch { most_lines: lines.unwrap_or(usize::MAX), ..Watch::new(client, limits, has_info) };
                let candidates = computer.analyse(&game.view(), limits, &wanted, &mut watch);
                watch.linger();
                Finding::Analyse(watch.shown(&candidates).to_vec())
            }
            Task::Review(limits, game, viewer) => {
                let mut watch = ReviewWatch { client, has_info, plies: game.history().len() };
                Finding::Review(Box::new(computer.review(&game, viewer, limits, &mut watch)))
            }
            Task::Perft(mut game, depth) => Finding::Perft(game.perft(depth, || client.signal() >= Signal::Stop)),
        })
    }
}

/// The computer plays on in a copy of the game, so that the session's own changes all at once or not at all.
#[derive(Debug)]
pub(super) struct Autoplay {
    game: LiveGame,
    limits: GoLimits,
    plies: usize,
    /// The session's time when the copy was made.
    began: Duration,
}

impl Autoplay {
    pub(super) fn new(live: &LiveGame, limits: GoLimits, plies: usize, now: Duration) -> Result<Self, Refusal> {
        live.game().mover()?;
        for side in Side::ALL {
            check_known(live.game(), side)?;
            limits.resolve(side, None)?;
        }
        Ok(Self { game: live.clone(), limits: GoLimits { infinite: false, ..limits }, plies, began: now })
    }

    fn run(mut self, computer: &Computer, client: &mut dyn Listener) -> Vec<(Move, Duration)> {
        let start = host::game_time();
        let now = || self.began + host::game_time().saturating_sub(start);
        let mut moves = Vec::new();
        while moves.len() < self.plies
            && let Ok(mover) = self.game.game().mover()
            && let Ok(limits) = self.limits.resolve(mover, self.game.clocks(now()))
        {
            let view = self.game.game().view(Viewer::Player(mover));
            let Some(chosen) = computer.search(&view, limits, &mut Watch::new(client, limits, false)) else { break };
            let found_at = now();
            if self.game.out_of_time(found_at).is_some() || self.game.play(chosen, found_at).is_err() {
                break;
            }
            moves.push((chosen, found_at));
            if client.signal() >= Signal::Stop {
                break;
            }
        }
        moves
    }
}

struct Watch<'a> {
    client: &'a mut dyn Listener,
    infinite: bool,
    has_info: bool,
    /// The most candidates to tell of.
    most_lines: usize,
}

impl<'a> Watch<'a> {
    fn new(client: &'a mut dyn Listener, limits: Limits, has_info: bool) -> Self {
        Self { client, infinite: limits == Limits::INFINITE, has_info, most_lines: usize::MAX }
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
        match self.client.signal() {
            Signal::Open => false,
            Signal::Closed => self.infinite,
            Signal::Stop | Signal::Cancel => true,
        }
    }

    fn report(&mut self, progress: &Progress) {
        self.report_candidates(progress, &[]);
    }

    fn report_candidates(&mut self, progress: &Progress, candidates: &[Candidate]) {
        if self.has_info {
            self.client.info(Info::Search(SearchInfo::new(progress, self.shown(candidates))));
        }
    }
}

struct ReviewWatch<'a> {
    client: &'a mut dyn Listener,
    has_info: bool,
    /// How many the game has.
    plies: usize,
}

impl Observer for ReviewWatch<'_> {
    fn should_stop(&mut self) -> bool {
        self.client.signal() >= Signal::Stop
    }

    fn report_ply(&mut self, reviewed: &ReviewedPly) {
        if self.has_info {
            self.client.info(Info::Review(ReviewInfo { plies: self.plies, ply: reviewed.ply }));
        }
    }
}

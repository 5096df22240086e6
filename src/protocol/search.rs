//! The commands that take time: `go`, `play` and `perft`.

use std::time::Duration;

use super::Session;
use super::command::{GoLimits, Search};
use super::input::Ahead;
use super::reply::Reply;
use crate::game::{Move, Side};
use crate::host;
use crate::player::{Limits, Observer, Progress};
use crate::refusal::{Code, Refusal};

const DEFAULT_MOVETIME: Duration = Duration::from_secs(1);

/// The client, as a running search sees it.
pub(super) trait Client {
    fn ahead(&mut self) -> Ahead;
    fn inform(&mut self, progress: &Progress);
}

struct Watch<'a, C> {
    client: &'a mut C,
    infinite: bool,
    /// Under a seat `play` moves for the other side, whose thinking would give its ranks away.
    silent: bool,
}

impl<C: Client> Observer for Watch<'_, C> {
    fn should_stop(&mut self) -> bool {
        match self.client.ahead() {
            Ahead::Open => false,
            Ahead::Closed => self.infinite,
            Ahead::Stop => true,
        }
    }

    fn report(&mut self, progress: &Progress) {
        if !self.silent {
            self.client.inform(progress);
        }
    }
}

impl GoLimits {
    fn for_side(self, side: Side) -> Limits {
        let clock = self.clocks.map(|(red, blue)| if side == Side::Red { red } else { blue });
        let times = [self.movetime.map(Duration::from_millis), clock.map(|clock| clock.budget())];
        let time = times.into_iter().flatten().min();
        let time = time.or(self.nodes.is_none().then_some(DEFAULT_MOVETIME));
        Limits { time, nodes: self.nodes, on_clock: clock.is_some() && self.movetime.is_none() }
    }
}

impl Session {
    pub(super) fn search(&mut self, search: Search, client: &mut impl Client) -> Result<Reply, Refusal> {
        match search {
            Search::Go(limits) => self.think(Some(limits), false, client).map(Reply::BestMove),
            Search::GoInfinite => self.think(None, false, client).map(Reply::BestMove),
            Search::Play(limits) => {
                let chosen = self.think(Some(limits), true, client)?;
                self.table.play(chosen.ok_or_else(|| Code::GameOver.because("the side to move has no move"))?)
            }
            Search::Perft(depth) => {
                Side::ALL.into_iter().try_for_each(|side| self.table.check_known(side))?;
                let game = &mut self.table.unseated()?.game;
                Ok(Reply::Nodes(game.perft(depth, || client.ahead() == Ahead::Stop)?))
            }
        }
    }

    /// With no limits, thinks until it is stopped.
    fn think(
        &self,
        limits: Option<GoLimits>,
        will_play: bool,
        client: &mut impl Client,
    ) -> Result<Option<Move>, Refusal> {
        let (side, view) = self.table.mover(will_play)?;
        let silent = will_play && self.table.has_seat();
        let mut watch = Watch { client, infinite: limits.is_none(), silent };
        let limits = limits.map_or(Limits::INFINITE, |limits| limits.for_side(side));
        let chosen = self.options.player.search(&view, limits, &mut watch);
        // The player may have seen all that there is to see, but `infinite` answers only when told to.
        while watch.infinite && !watch.should_stop() {
            host::sleep(Duration::from_millis(2));
        }
        Ok(chosen)
    }
}

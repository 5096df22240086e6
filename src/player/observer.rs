//! How a search reports to its caller, and is stopped.

use std::time::Duration;

use super::{Candidate, ReviewedPly};
use crate::game::Move;

/// How far a search has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// How many plies ahead the tactical search has looked.
    pub depth: u32,
    /// How many positions it has visited. One in a playout takes far longer, and counts as 300.
    pub nodes: u64,
    /// How long it has run.
    pub time: Duration,
    /// The mover's lead in material, where a marshal at the start is worth about 400.
    pub score: i32,
    /// The move that it would play now.
    pub best: Move,
}

/// Whoever watches a [search](crate::Computer::search). It is called on the thread that started the search.
pub trait Observer {
    /// Whether to end the search now. It is asked several times a millisecond.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// Hears of each new depth, of the playouts now and then, and of the end.
    fn report(&mut self, _progress: &Progress) {}

    /// Hears the same of an [analysis](crate::Computer::analyse), with the candidates so far, best first.
    fn report_candidates(&mut self, progress: &Progress, _candidates: &[Candidate]) {
        self.report(progress);
    }

    /// Hears of each ply of a [review](crate::Computer::review) when it is done. A review makes no other report.
    fn report_ply(&mut self, _ply: &ReviewedPly) {}
}

/// Nobody watches.
impl Observer for () {}

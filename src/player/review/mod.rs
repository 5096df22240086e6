//! A game looked back on: a verdict on each move, one curve of red's chances, and where that turned.

mod reviewer;
mod summary;
mod turning_point;
mod verdict;

use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use summary::ReviewSummary;
pub use turning_point::{TurningKind, TurningPoint};
pub use verdict::{Mark, ReviewedPly, Verdict};

use super::Limits;
use crate::game::Side;

/// What [`Computer::review`](crate::Computer::review) makes of a game. Its figures are rounded to four decimals.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Review {
    /// Red's [chances](ReviewedPly::chances) before the first ply.
    pub start: Option<f64>,
    /// Every ply, or in a review that was stopped those so far.
    pub plies: Vec<ReviewedPly>,
    /// The few plies at which the chances moved most, in the order of the game.
    pub turning_points: Vec<TurningPoint>,
    /// How red played.
    pub red: ReviewSummary,
    /// How blue played.
    pub blue: ReviewSummary,
}

impl Review {
    /// The search for each ply that `stratego review` and the protocol's `review` make, unless told otherwise.
    pub const DEFAULT_LIMITS: Limits = Limits::nodes(30_000);

    /// How a side played.
    pub const fn summary(&self, side: Side) -> &ReviewSummary {
        match side {
            Side::Red => &self.red,
            Side::Blue => &self.blue,
        }
    }

    /// The limits that a user has given for each ply, or else the default.
    pub(crate) fn limits(time: Option<Duration>, nodes: Option<u64>) -> Limits {
        let given = time.map(Limits::time).into_iter().chain(nodes.map(Limits::nodes));
        given.reduce(Limits::and).unwrap_or(Self::DEFAULT_LIMITS)
    }
}

/// Figures are rounded before they are compared, so that a mark always agrees with the loss that is shown.
fn rounded(figure: f64) -> f64 {
    (figure * 1e4).round() / 1e4
}

/// Turns red's expected result into that of `side`, or that of `side` into red's.
fn from_side(side: Side, score: f64) -> f64 {
    match side {
        Side::Red => score,
        Side::Blue => 1.0 - score,
    }
}

//! How one side played over a whole game.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Mark, ReviewedPly, rounded};
use crate::game::Side;

const MOST_WORST_MOVES: usize = 5;

/// How one side played, by the verdicts on its moves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "reviewSummary", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewSummary {
    /// How many of its moves have that mark.
    pub blunders: usize,
    /// How many of its moves have that mark.
    pub inaccuracies: usize,
    /// How many of its moves have a verdict.
    pub judged: usize,
    /// The mean loss of those moves, if there are any.
    pub mean_loss: Option<f64>,
    /// How many of its moves have that mark.
    pub mistakes: usize,
    /// The numbers of up to five plies that lost the most, the worst first, whether or not they have a mark.
    pub worst: Vec<usize>,
}

impl ReviewSummary {
    pub(super) fn of(side: Side, plies: &[ReviewedPly]) -> Self {
        let own = plies.iter().filter(|ply| ply.side == side);
        let mut verdicts: Vec<_> = own.filter_map(|ply| Some((ply.ply, ply.verdict?))).collect();
        verdicts.sort_by(|(_, a), (_, b)| b.loss.total_cmp(&a.loss));

        let marked = |mark| verdicts.iter().filter(|(_, verdict)| verdict.mark() == Some(mark)).count();
        let total_loss: f64 = verdicts.iter().map(|(_, verdict)| verdict.loss).sum();
        let losing = verdicts.iter().filter(|(_, verdict)| verdict.loss > 0.0);
        Self {
            blunders: marked(Mark::Blunder),
            inaccuracies: marked(Mark::Inaccuracy),
            judged: verdicts.len(),
            mean_loss: (!verdicts.is_empty()).then(|| rounded(total_loss / verdicts.len() as f64)),
            mistakes: marked(Mark::Mistake),
            worst: losing.map(|&(ply, _)| ply).take(MOST_WORST_MOVES).collect(),
        }
    }
}

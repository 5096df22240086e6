//! What a review says of one ply.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rounded;
use crate::game::{Move, Side};
use crate::player::Candidate;

/// How bad a move was, by its loss.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "mark")]
pub enum Mark {
    /// It lost 0.05 or more.
    Inaccuracy,
    /// It lost 0.1 or more.
    Mistake,
    /// It lost 0.2 or more.
    Blunder,
}

impl Mark {
    /// The least loss of expected result that earns each mark, the worst first.
    const LOSSES: [(f64, Self); 3] = [(0.2, Self::Blunder), (0.1, Self::Mistake), (0.05, Self::Inaccuracy)];

    /// Its word in the protocol.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Inaccuracy => "inaccuracy",
            Self::Mistake => "mistake",
            Self::Blunder => "blunder",
        }
    }
}

/// A move as judged from what its mover could know, so a sound guess that hit a bomb has no loss.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Verdict {
    /// The mover's expected result with the move that was played, from 0 to 1.
    pub score: f64,
    /// The move that the computer prefers, which is the one played if none scores more.
    pub best: Move,
    /// How much more the best move scores.
    pub loss: f64,
}

impl Verdict {
    pub(super) fn new(played: &Candidate, best: &Candidate) -> Self {
        let best = if best.score > played.score { best } else { played };
        Self { score: rounded(played.score), best: best.played, loss: rounded(best.score - played.score) }
    }

    /// The mark that its loss earns.
    pub fn mark(&self) -> Option<Mark> {
        Mark::LOSSES.into_iter().find(|&(least, _)| self.loss >= least).map(|(_, mark)| mark)
    }
}

/// One ply of a review.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Fields", into = "Fields")]
#[schemars(rename = "reviewedPly")]
#[non_exhaustive]
pub struct ReviewedPly {
    /// Its number, counted from 1.
    pub ply: usize,
    /// The mover.
    pub side: Side,
    /// The move.
    pub played: Move,
    /// There is none where the review lacks the mover's ranks.
    pub verdict: Option<Verdict>,
    /// Red's expected result after the ply: the mean of what the two sides may expect, each from what it knows.
    /// A proof or the rules' result stands alone, and so does the one side whose ranks the review has.
    pub chances: Option<f64>,
}

// In JSON the verdict's fields stand beside the others, and are null if there is none.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Fields {
    best: Option<Move>,
    chances: Option<f64>,
    loss: Option<f64>,
    mark: Option<Mark>,
    r#move: Move,
    ply: usize,
    score: Option<f64>,
    side: Side,
}

impl From<ReviewedPly> for Fields {
    fn from(ReviewedPly { ply, side, played, verdict, chances }: ReviewedPly) -> Self {
        Self {
            best: verdict.map(|it| it.best),
            chances,
            loss: verdict.map(|it| it.loss),
            mark: verdict.and_then(|it| it.mark()),
            r#move: played,
            ply,
            score: verdict.map(|it| it.score),
            side,
        }
    }
}

impl From<Fields> for ReviewedPly {
    fn from(Fields { best, chances, loss, mark: _, r#move, ply, score, side }: Fields) -> Self {
        let verdict = score.zip(best).zip(loss).map(|((score, best), loss)| Verdict { score, best, loss });
        Self { ply, side, played: r#move, verdict, chances }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mark_begins_at_its_loss() {
        let mark = |loss| Verdict { score: 0.5, best: Move::Pass, loss }.mark().map_or("none", Mark::name);
        let marks = [0.0499, 0.05, 0.0999, 0.1, 0.1999, 0.2].map(mark);
        assert_eq!(marks, ["none", "inaccuracy", "inaccuracy", "mistake", "mistake", "blunder"]);
    }
}

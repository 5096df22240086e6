//! The plies at which a game turned, and why.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ReviewedPly, from_side, rounded};
use crate::game::Side;

const MOST_POINTS: usize = 5;
const LEAST_SWING: f64 = 0.05;
/// A game that slipped away by small steps was still lost somewhere, so these need no least swing.
const POINTS_OF_DECIDED_GAME: usize = 3;
/// A fall is the mover's mistake if the move's loss is this share of it or more.
const SHARE_OF_MISTAKE: f64 = 0.5;

/// Why the chances moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "turningKind")]
pub enum TurningKind {
    /// They fell for the mover, who could have known.
    Mistake,
    /// They fell for the mover, whose move attacked or ran into a piece that it did not know.
    Gamble,
    /// They rose for the mover.
    Find,
}

impl TurningKind {
    pub(crate) const ALL: [Self; 3] = [Self::Mistake, Self::Gamble, Self::Find];

    /// Its word in the protocol.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Mistake => "mistake",
            Self::Gamble => "gamble",
            Self::Find => "find",
        }
    }
}

/// A ply at which the chances moved much.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "turningPoint", deny_unknown_fields)]
#[non_exhaustive]
pub struct TurningPoint {
    /// Why they moved, and so which way.
    pub kind: TurningKind,
    /// The ply's number.
    pub ply: usize,
    /// Its mover.
    pub side: Side,
    /// How far they moved, which is more than 0.
    pub swing: f64,
}

impl TurningPoint {
    /// The swing of any ply that moved red's chances from `before`. If it `took_risk`, secrets may be to blame.
    pub(super) fn of(ply: &ReviewedPly, before: f64, took_risk: bool) -> Option<Self> {
        let gain = rounded(from_side(ply.side, ply.chances?) - from_side(ply.side, before));
        let swing = gain.abs();
        let loss_explains_it = ply.verdict.is_some_and(|verdict| verdict.loss >= SHARE_OF_MISTAKE * swing);
        let kind = if gain > 0.0 {
            TurningKind::Find
        } else if took_risk && !loss_explains_it {
            TurningKind::Gamble
        } else {
            TurningKind::Mistake
        };
        (swing > 0.0).then_some(Self { kind, ply: ply.ply, side: ply.side, swing })
    }

    /// The largest of all a game's swings, in the order of the game.
    pub(super) fn largest(mut swings: Vec<Self>, is_decided: bool) -> Vec<Self> {
        swings.sort_by(|a, b| b.swing.total_cmp(&a.swing));
        let large = swings.iter().take_while(|point| point.swing >= LEAST_SWING).count();
        let fewest = if is_decided { POINTS_OF_DECIDED_GAME } else { 0 };
        swings.truncate(large.clamp(fewest, MOST_POINTS));
        swings.sort_by_key(|point| point.ply);
        swings
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Move;
    use crate::player::Verdict;

    #[test]
    fn a_fall_is_a_gamble_only_if_neither_the_loss_nor_known_ranks_explain_it() {
        let kind = |side, chances, loss: Option<f64>, took_risk| {
            let verdict = loss.map(|loss| Verdict { score: 0.5, best: Move::Pass, loss });
            let ply = ReviewedPly { ply: 1, side, played: Move::Pass, verdict, chances: Some(chances) };
            TurningPoint::of(&ply, 0.5, took_risk).map(|point| (point.kind.name(), point.swing))
        };
        assert_eq!(kind(Side::Red, 0.3, Some(0.1), true), Some(("mistake", 0.2)));
        assert_eq!(kind(Side::Red, 0.3, Some(0.09), true), Some(("gamble", 0.2)));
        assert_eq!(kind(Side::Red, 0.3, Some(0.0), false), Some(("mistake", 0.2)));
        assert_eq!(kind(Side::Blue, 0.7, None, true), Some(("gamble", 0.2)));
        assert_eq!(kind(Side::Blue, 0.3, Some(0.3), true), Some(("find", 0.2)));
        assert_eq!(kind(Side::Blue, 0.5, Some(0.3), true), None);
    }

    #[test]
    fn small_swings_count_only_in_a_decided_game() {
        let largest = |swings: &[f64], is_decided| {
            let point = |(ply, &swing)| TurningPoint { kind: TurningKind::Find, ply, side: Side::Red, swing };
            let points = TurningPoint::largest((1..).zip(swings).map(point).collect(), is_decided);
            points.iter().map(|point| point.ply).collect::<Vec<_>>()
        };
        assert_eq!(largest(&[0.02, 0.01, 0.03, 0.05], false), [4]);
        assert_eq!(largest(&[0.02, 0.01, 0.03, 0.05], true), [1, 3, 4]);
        assert_eq!(largest(&[0.3, 0.1, 0.2, 0.6, 0.5, 0.4], false), [1, 3, 4, 5, 6]);
    }
}

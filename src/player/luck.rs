//! The luck of an attack. It is zero on average, so taking it off a result removes noise and nothing else.

use super::outlook::Outlook;
use super::search::RootMove;
use super::tables::ByRank;
use super::world::World;
use crate::game::{Move, Rank};

/// What it adds to our expected result that the piece which a move attacks proves to have some rank.
pub(super) fn luck(world: &World<'_>, outlook: &Outlook, root_move: &RootMove, found: Rank) -> f32 {
    let Move::Piece { from, to } = root_move.played else { return 0.0 };
    let (Some(ours), Some(target)) = (world.unit(from), world.unit(to)) else { return 0.0 };
    let Some(own) = ours.ranks.only() else { return 0.0 };
    let (attacker, odds) = (world.fighter(ours, own), &world.known.odds[target.home]);
    let gain = |rank| world.gain(attacker, world.fighter(target, rank), world.known.rules.battle(own, rank)).0;
    let gains = ByRank::from_fn(gain);
    let elsewhere = root_move.tactics - odds.dot(&gains);
    let scores = ByRank::from_fn(|rank| match rank {
        Rank::Flag => 1.0,
        _ => outlook.expected(elsewhere + gains[rank]),
    });
    scores[found] - odds.dot(&scores)
}

//! All that the player knows and believes, which stays fixed while it chooses one move.

use super::tables::{ByRank, BySquare};
use super::tuning::Tuning;
use super::values::Values;
use crate::game::{BattleResult, Bitboard, BySide, Rank, Rules, Side, Square, View};

/// Tables by square are by where a piece stands when the choice begins.
#[derive(Debug)]
pub(super) struct Knowledge<'a> {
    pub(super) rules: &'a Rules,
    pub(super) me: Side,
    pub(super) tuning: Tuning,
    pub(super) values: Values,
    pub(super) odds: BySquare<ByRank>,
    /// What capturing a piece is worth beyond its rank.
    pub(super) bounty: BySquare<f32>,
    pub(super) own_flag: Bitboard,
    /// The chance that each enemy rank attacks a face-down piece of ours that has not moved, and one that has.
    daring: [ByRank; 2],
}

impl<'a> Knowledge<'a> {
    pub(super) fn new(view: &View<'a>, me: Side, odds: BySquare<ByRank>, tuning: Tuning) -> Self {
        let holds = |square, side| view.piece_at(square).is_some_and(|piece| piece.side == side);
        let sealed_at = |square: Square| {
            let walls = (Bitboard::around(square) & view.rules().land()).into_iter().map(|next| odds[next][Rank::Bomb]);
            odds[square][Rank::Flag] * walls.product::<f32>()
        };
        // Bombs next to a flag come together, which the product of their chances leaves out.
        let sealed = |side| Square::all().filter(|&square| holds(square, side)).map(sealed_at).sum::<f32>().sqrt();
        let values = Values::new(view, me, BySide::from_fn(sealed), &tuning);
        let by_flag = |square: Square, side| {
            Bitboard::around(square)
                .into_iter()
                .filter(|&next| holds(next, side))
                .map(|next| odds[next][Rank::Flag])
                .sum::<f32>()
        };
        let bounty = BySquare::from_fn(|square| match view.piece_at(square) {
            Some(piece) if odds[square][Rank::Bomb] > 0.0 => {
                let wall = if piece.side == me { tuning.own_wall } else { tuning.enemy_wall };
                wall * by_flag(square, piece.side) * odds[square][Rank::Bomb]
            }
            _ => 0.0,
        });
        let own_flag = Square::all().filter(|&square| holds(square, me) && odds[square][Rank::Flag] > 0.0).collect();
        let daring = [false, true].map(|moved| daring(view, me, &values, &tuning, moved));
        Self { rules: view.rules(), me, tuning, values, odds, bounty, own_flag, daring }
    }

    #[inline]
    pub(super) fn daring(&self, attacker: Rank, target: Rank, target_moved: bool) -> f32 {
        let daring = self.daring[usize::from(target_moved)][attacker];
        // The game is not staked on the enemy's caution.
        if target == Rank::Flag { daring.max(0.6) } else { daring }
    }
}

/// The enemy cannot see our ranks, so it goes by what such an attack gains on average.
fn daring(view: &View<'_>, me: Side, values: &Values, tuning: &Tuning, moved: bool) -> ByRank {
    let unseen = view.unseen(me);
    ByRank::from_fn(|attacker| {
        let gain = |defender: Rank| {
            let prize = values.piece[me][defender].min(values.piece[me.other()][Rank::Flag]);
            let stake = values.piece[me.other()][attacker];
            let material = match view.rules().battle(attacker, defender) {
                BattleResult::Win => prize,
                BattleResult::Loss => -stake,
                BattleResult::Tie => prize - stake,
            };
            unseen.odds(moved, defender) as f32 * (material + values.secret[me][defender])
        };
        let expected = unseen.candidates(moved).iter().map(gain).sum::<f32>();
        (tuning.even_daring * (1.0 + expected / tuning.temptation)).max(tuning.least_daring).min(0.99)
    })
}

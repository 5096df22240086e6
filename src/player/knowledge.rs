//! All that the player knows and believes, which stays fixed while it chooses one move.

use super::plan::Intruder;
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
    pub(super) intruders: Vec<Intruder>,
    /// The chance that each enemy rank attacks a face-down piece of ours that has not moved, and one that has.
    daring: [ByRank; 2],
}

impl<'a> Knowledge<'a> {
    pub(super) fn new(view: &View<'a>, me: Side, odds: BySquare<ByRank>, tuning: Tuning) -> Self {
        let armies = BySide::from_fn(|side| view.occupied(side));
        let may_be = |side: Side, rank: Rank| {
            let odds = &odds;
            armies[side].into_iter().filter(move |&square| odds[square][rank] > 0.0)
        };
        let sealed_at = |square: Square| {
            let walls = (Bitboard::around(square) & view.rules().land()).into_iter().map(|next| odds[next][Rank::Bomb]);
            odds[square][Rank::Flag] * walls.product::<f32>()
        };
        // Bombs next to a flag come together, which the product of their chances leaves out.
        let sealed = |side| armies[side].into_iter().map(sealed_at).sum::<f32>().sqrt();
        let values = Values::new(view, me, BySide::from_fn(sealed), &tuning);
        let mut bounty = BySquare::default();
        for (side, wall) in [(me, tuning.own_wall), (me.other(), tuning.enemy_wall)] {
            for square in may_be(side, Rank::Bomb) {
                let flags = (Bitboard::around(square) & armies[side]).into_iter().map(|next| odds[next][Rank::Flag]);
                bounty[square] = wall * flags.sum::<f32>() * odds[square][Rank::Bomb];
            }
        }
        let own_flag = may_be(me, Rank::Flag).collect();
        let daring = [false, true].map(|moved| daring(view, me, &values, &tuning, moved));
        Self { rules: view.rules(), me, tuning, values, odds, bounty, own_flag, intruders: Vec::new(), daring }
    }

    /// Notes the enemies that are on their way to our flag, which makes them worth more to capture.
    pub(super) fn beware_of(&mut self, intruders: Vec<Intruder>) {
        for intruder in &intruders {
            self.bounty[intruder.square] += self.tuning.bounty * intruder.danger;
        }
        self.intruders = intruders;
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

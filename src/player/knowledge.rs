//! All that the player knows and believes, which stays fixed while it chooses one move.

use super::tables::{ByRank, BySquare};
use super::values::Values;
use crate::game::{BattleResult, Bitboard, BySide, Rank, Rules, Side, Square, View};

/// What a bomb next to the flag is worth on top.
const OWN_WALL: f32 = 220.0;
const ENEMY_WALL: f32 = 280.0;
/// The expected loss that puts the enemy off attacking a face-down piece.
const TEMPTATION: f32 = 45.0;
/// The chance of an attack that is expected to break even.
const EVEN_DARING: f32 = 0.6;
/// Even an attack that seems to lose may be made.
const LEAST_DARING: f32 = 0.12;

/// Tables by square are by where a piece stands when the choice begins.
#[derive(Debug)]
pub(super) struct Knowledge<'a> {
    pub(super) rules: &'a Rules,
    pub(super) me: Side,
    pub(super) values: Values,
    pub(super) odds: BySquare<ByRank>,
    /// What capturing a piece is worth beyond its rank.
    pub(super) bounty: BySquare<f32>,
    pub(super) own_flag: Bitboard,
    /// The chance that each enemy rank attacks a face-down piece of ours that has not moved, and one that has.
    daring: [ByRank; 2],
}

impl<'a> Knowledge<'a> {
    pub(super) fn new(view: &View<'a>, me: Side, odds: BySquare<ByRank>) -> Self {
        let holds = |square, side| view.piece_at(square).is_some_and(|piece| piece.side == side);
        let sealed_at = |square: Square| {
            let walls = (Bitboard::around(square) & view.rules().land()).into_iter().map(|next| odds[next][Rank::Bomb]);
            odds[square][Rank::Flag] * walls.product::<f32>()
        };
        // Bombs next to a flag come together, which the product of their chances leaves out.
        let sealed = |side| Square::all().filter(|&square| holds(square, side)).map(sealed_at).sum::<f32>().sqrt();
        let values = Values::new(view, me, BySide::from_fn(sealed));
        let by_flag = |square: Square, side| {
            Bitboard::around(square)
                .into_iter()
                .filter(|&next| holds(next, side))
                .map(|next| odds[next][Rank::Flag])
                .sum::<f32>()
        };
        let bounty = BySquare::from_fn(|square| match view.piece_at(square) {
            Some(piece) if odds[square][Rank::Bomb] > 0.0 => {
                let wall = if piece.side == me { OWN_WALL } else { ENEMY_WALL };
                wall * by_flag(square, piece.side) * odds[square][Rank::Bomb]
            }
            _ => 0.0,
        });
        let own_flag = Square::all().filter(|&square| holds(square, me) && odds[square][Rank::Flag] > 0.0).collect();
        let daring = [false, true].map(|moved| daring(view, me, &values, moved));
        Self { rules: view.rules(), me, values, odds, bounty, own_flag, daring }
    }

    #[inline]
    pub(super) fn daring(&self, attacker: Rank, target: Rank, target_moved: bool) -> f32 {
        let daring = self.daring[usize::from(target_moved)][attacker];
        // The game is not staked on the enemy's caution.
        if target == Rank::Flag { daring.max(0.6) } else { daring }
    }
}

/// The enemy cannot see our ranks, so it goes by what such an attack gains on average.
fn daring(view: &View<'_>, me: Side, values: &Values, moved: bool) -> ByRank {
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
        (EVEN_DARING * (1.0 + expected / TEMPTATION)).clamp(LEAST_DARING, 0.99)
    })
}

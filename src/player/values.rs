//! What pieces and secrets are worth. It all follows from the pieces that are left, so it suits any army.

use super::maths::pow;
use super::tables::ByRank;
use crate::game::{Army, BySide, Rank, Side, View};

/// What a marshal is worth at the start.
const MARSHAL: f32 = 400.0;
/// Worth falls with `CROWD` plus the number of pieces above, to the power of `STEEPNESS`.
const CROWD: f32 = 2.2;
const STEEPNESS: f32 = 1.7;
/// What the power to defuse is worth, shared among the pieces that have it.
const DEFUSING: f32 = 130.0;
/// The spy's share of the value of the marshal that it may kill.
const SPYING: f32 = 0.3;
/// What a scout's long sight is worth while all the enemy is face down.
const SCOUTING: f32 = 8.0;
/// A bomb, which has no place in the order of strength.
const BOMB: f32 = 22.0;
/// The share of its value that a piece loses when it turns face up.
const OWN_SECRECY: f32 = 0.14;
const ENEMY_SECRECY: f32 = 0.17;
const BOMB_SECRET: f32 = 32.0;
/// How much a side that is far ahead likes an even trade.
const TRADING: f32 = 0.1;
/// What the flag is worth to a gamble. A sure capture is worth a [`WIN`].
const ENEMY_FLAG: f32 = 380.0;
/// How much more that is to a side that is behind.
const DESPAIR: f32 = 2.0;

/// More than all the pieces that a search could win.
pub(super) const WIN: f32 = 5000.0;

#[derive(Clone, Debug)]
pub(super) struct Values {
    pub(super) piece: BySide<ByRank>,
    /// What a piece is worth on top while it is face down.
    pub(super) secret: BySide<ByRank>,
    /// Our lead in material.
    pub(super) lead: f32,
    /// The lead as a share of all the material, from -1 to 1.
    pub(super) advantage: f32,
}

impl Values {
    /// `sealed` is the chance that each side's flag has only bombs around it.
    pub(super) fn new(view: &View<'_>, me: Side, sealed: BySide<f32>) -> Self {
        let rules = view.rules();
        let alive = BySide::from_fn(|side| rules.army_of(side).without(&view.captured(side)));
        let strength = strengths(&alive);
        let material = |side: Side| alive[side].pieces().map(|rank| strength[rank]).sum::<f32>();
        let (ours, theirs) = (material(me), material(me.other()));
        let advantage = (ours - theirs) / (ours + theirs).max(1.0);
        let hidden = BySide::from_fn(|side| view.unseen(side).ranks.size() as f32 / rules.army_of(side).size() as f32);

        let piece = BySide::from_fn(|side| {
            let (own, foe) = (&alive[side], &alive[side.other()]);
            let mut values = strength;
            values[Rank::Scout] += SCOUTING * hidden[side.other()];
            if foe.count(Rank::Marshal) > 0 {
                values[Rank::Spy] += SPYING * strength[Rank::Marshal] / own.count(Rank::Spy).max(1) as f32;
            }
            let need = 0.1 * foe.count(Rank::Bomb).min(4) as f32 + sealed[side.other()];
            values[rules.defuser()] += need * DEFUSING / own.count(rules.defuser()).max(1) as f32;
            values[Rank::Bomb] = BOMB;
            if side != me {
                values.scale(|_| 1.0 + TRADING * (4.0 * advantage).clamp(-1.0, 1.0));
            }
            values[Rank::Flag] = if side == me { WIN } else { ENEMY_FLAG * (1.0 + DESPAIR * (-advantage).max(0.0)) };
            values
        });
        let secret = BySide::from_fn(|side| {
            // A secret is worth less among few others, where it is easier to guess.
            let share = hidden[side].sqrt() * if side == me { OWN_SECRECY } else { ENEMY_SECRECY };
            ByRank::from_fn(|rank| match rank {
                Rank::Flag => 0.0,
                Rank::Bomb => BOMB_SECRET,
                _ => share * piece[side][rank],
            })
        });
        Self { piece, secret, lead: ours - theirs, advantage }
    }
}

/// Each moving rank's worth in battle, alike for both sides: the fewer pieces above it, the more.
fn strengths(alive: &BySide<Army>) -> ByRank {
    let mut above = 0.0;
    ByRank::from_fn(|rank| {
        let peers = Side::ALL.into_iter().map(|side| alive[side].count(rank)).sum::<usize>() as f32 / 2.0;
        let strength = MARSHAL * pow((CROWD + 0.5) / (CROWD + above + peers / 2.0), STEEPNESS);
        above += peers;
        if rank.can_move() { strength } else { 0.0 }
    })
}

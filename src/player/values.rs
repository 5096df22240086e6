//! What pieces and secrets are worth. It all follows from the pieces that are left, so it suits any army.

use super::maths::pow;
use super::tables::ByRank;
use super::tuning::Tuning;
use crate::game::{Army, BySide, Rank, Side, View};

/// What a marshal is worth at the start.
const MARSHAL: f32 = 400.0;
/// Worth falls with `CROWD` plus the number of pieces above, to the power of `STEEPNESS`.
const CROWD: f32 = 2.2;
const STEEPNESS: f32 = 1.7;

/// More than all the pieces that a search could win.
pub(super) const WIN: f32 = 5000.0;

#[derive(Clone, Debug)]
pub(super) struct Values {
    /// The pieces that each side has left.
    pub(super) alive: BySide<Army>,
    pub(super) piece: BySide<ByRank>,
    /// What a piece is worth on top while it is face down.
    pub(super) secret: BySide<ByRank>,
    /// Our lead in material.
    pub(super) lead: f32,
    /// The lead as a share of all the material, from -1 to 1.
    pub(super) advantage: f32,
    /// The material of both sides together.
    pub(super) material: f32,
    /// The chance that each side's flag has only bombs around it.
    pub(super) sealed: BySide<f32>,
}

impl Values {
    pub(super) fn new(view: &View<'_>, me: Side, sealed: BySide<f32>, tuning: &Tuning) -> Self {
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
            values.scale(|rank| esteem(rank, tuning));
            values[Rank::Scout] += tuning.scouting * hidden[side.other()];
            if foe.count(Rank::Marshal) > 0 {
                values[Rank::Spy] += tuning.spying * strength[Rank::Marshal] / own.count(Rank::Spy).max(1) as f32;
            }
            let need = tuning.bomb_need * foe.count(Rank::Bomb).min(4) as f32 + sealed[side.other()];
            values[rules.defuser()] += need * tuning.defusing / own.count(rules.defuser()).max(1) as f32;
            values[Rank::Bomb] = tuning.bomb;
            if side != me {
                values.scale(|_| tuning.enemy * (1.0 + tuning.trading * (4.0 * advantage).clamp(-1.0, 1.0)));
            }
            let gamble = tuning.enemy_flag * (1.0 + tuning.despair * (-advantage).max(0.0));
            values[Rank::Flag] = if side == me { WIN } else { gamble };
            values
        });
        let secret = BySide::from_fn(|side| {
            // A secret is worth less among few others, where it is easier to guess.
            let share = hidden[side].sqrt() * if side == me { tuning.own_secrecy } else { tuning.enemy_secrecy };
            ByRank::from_fn(|rank| match rank {
                Rank::Flag => 0.0,
                Rank::Bomb => tuning.bomb_secret,
                _ => share * piece[side][rank] + tuning.any_secret,
            })
        });
        Self { alive, piece, secret, lead: ours - theirs, advantage, material: ours + theirs, sealed }
    }
}

/// What self-play has found a rank to be worth, beside its strength.
fn esteem(rank: Rank, tuning: &Tuning) -> f32 {
    match rank {
        Rank::Marshal => tuning.strong,
        Rank::General => tuning.strong * tuning.general,
        Rank::Colonel | Rank::Major => tuning.middling,
        Rank::Captain => (tuning.middling * tuning.weak).sqrt(),
        _ => tuning.weak,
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

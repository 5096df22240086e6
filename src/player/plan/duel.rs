//! What one of our pieces may expect from meeting each enemy.
//!
//! The plans weigh every piece against every target, which is too many battles to work out one by one.
//! So a piece's battles are worked out once for each enemy rank, and then weighted by a target's odds.

use crate::game::{BattleResult, Bitboard, Rank, Square};
use crate::player::battle::{Fighter, NEARLY_SURE, PATIENCE};
use crate::player::tables::ByRank;
use crate::player::values::WIN;
use crate::player::world::{Unit, World};

/// A number for each enemy rank: for a piece that is face down, and for one that is face up.
type Table = [ByRank; 2];

pub(super) struct Duels<'a> {
    world: &'a World<'a>,
    /// What our attack gains.
    attack: Table,
    /// One where our attack removes the enemy.
    captures: ByRank,
    /// One where our piece wins its attack, and the game goes on.
    survives: ByRank,
    /// What the enemy gains by attacking our piece as it arrives.
    threat: Table,
    /// The same once our piece has shown its rank.
    reprisal: Table,
}

impl<'a> Duels<'a> {
    pub(super) fn new(world: &'a World<'a>, ours: Fighter) -> Self {
        let (known, side) = (world.known, ours.side.other());
        let (attack, captures, survives, threat, reprisal) = Default::default();
        let mut duels = Self { world, attack, captures, survives, threat, reprisal };
        for rank in Rank::ALL {
            let enemy = Fighter { side, rank, face_up: true, bounty: 0.0 };
            // An enemy that is face down also gives its secret away.
            let secrets = [known.values.secret[side][rank], 0.0];
            let result = known.rules.battle(ours.rank, rank);
            let (gain, ends_game) = world.gain(ours, enemy, result);
            set(&mut duels.attack, rank, secrets.map(|secret| gain + secret));
            duels.captures[rank] = f32::from(result != BattleResult::Loss);
            duels.survives[rank] = f32::from(result == BattleResult::Win && !ends_game);
            if !rank.can_move() {
                continue;
            }
            // The enemy attacks a face-up piece only if that gains, and a face-down one as often as it dares.
            let result = known.rules.battle(rank, ours.rank);
            let (if_shown, _) = world.gain(enemy, Fighter { face_up: true, ..ours }, result);
            let reprisal = secrets.map(|secret| (if_shown - secret).max(0.0));
            let if_hidden = if_shown + known.values.secret[ours.side][ours.rank];
            let gamble = secrets.map(|secret| (if_hidden - secret) * known.daring(rank, ours.rank, true));
            set(&mut duels.reprisal, rank, reprisal);
            set(&mut duels.threat, rank, if ours.face_up { reprisal } else { gamble });
        }
        duels
    }

    /// What our piece would gain by walking up to an enemy and attacking it, less what its neighbours win back.
    pub(super) fn gain(&self, square: Square, target: Unit) -> f32 {
        let (world, known) = (self.world, self.world.known);
        let odds = &known.odds[target.home];
        if odds[Rank::Flag] > NEARLY_SURE {
            return odds[Rank::Flag] * WIN;
        }
        let avengers = Bitboard::around(square) & world.summary.armed & world.of(target.side);
        let reprisals = avengers.into_iter().filter_map(|at| Some(self.expected(&self.reprisal, world.unit(at)?)));
        let reprisal = odds.dot(&self.survives) * reprisals.fold(0.0, f32::max);
        let bounty = odds.dot(&self.captures) * known.bounty[target.home];
        self.expected(&self.attack, target) + bounty - PATIENCE * reprisal
    }

    /// The chance that an attack on an enemy would fail.
    pub(super) fn failure(&self, target: Unit) -> f32 {
        1.0 - self.world.known.odds[target.home].dot(&self.captures)
    }

    /// What an enemy would gain by attacking our piece, once that had walked up to it alone.
    pub(super) fn threat(&self, enemy: Unit) -> f32 {
        self.expected(&self.threat, enemy).max(0.0)
    }

    fn expected(&self, table: &Table, enemy: Unit) -> f32 {
        self.world.known.odds[enemy.home].dot(&table[usize::from(enemy.face_up)])
    }
}

#[inline]
fn set(table: &mut Table, rank: Rank, numbers: [f32; 2]) {
    [table[0][rank], table[1][rank]] = numbers;
}

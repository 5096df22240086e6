//! What a piece's conduct says of its rank, given how often this enemy has been caught bluffing.

use super::memory::{Conduct, Memory};
use crate::game::{BattleResult, Rank, RankSet, Rules, Square};

/// How much less likely a piece is to step next to one that it would lose to, or to come near it.
const RASH_APPROACH: f32 = 0.05;
const RASH_NEARING: f32 = 0.4;
/// How much less likely a piece is to leave alone, or to flee from, one that it would beat.
const NEEDLESS_MERCY: f32 = 0.25;
const NEEDLESS_FLIGHT: f32 = 0.2;
/// How many observed pieces those first guesses count for.
const PREJUDICE: f32 = 4.0;
/// How much less likely a scout is than other pieces to take a single step.
const SCOUT_STEP: f32 = 0.8;

/// One kind of conduct toward pieces of ours.
struct Tell {
    toward: fn(&Conduct) -> RankSet,
    /// The conduct is out of character for a rank whose attack on such a piece would end so.
    odd_if: BattleResult,
    /// How much less likely that makes the rank.
    factor: f32,
}

impl Tell {
    fn is_odd(&self, rules: &Rules, conduct: &Conduct, rank: Rank) -> bool {
        rank.can_move() && (self.toward)(conduct).iter().any(|ours| rules.battle(rank, ours) == self.odd_if)
    }

    /// Corrects the factor by the pieces that behaved so and have since been seen.
    fn calibrated(self, rules: &Rules, memory: &Memory) -> Self {
        let (mut odd, mut plain) = (self.factor * PREJUDICE, PREJUDICE);
        for conduct in Square::all().map(|origin| &memory.conduct[origin]) {
            match conduct.proved.filter(|rank| rank.can_move() && !(self.toward)(conduct).is_empty()) {
                Some(rank) if self.is_odd(rules, conduct, rank) => odd += 1.0,
                Some(_) => plain += 1.0,
                None => {}
            }
        }
        Self { factor: (odd / plain).min(1.0), ..self }
    }
}

pub(super) struct Tells<'a> {
    rules: &'a Rules,
    memory: &'a Memory,
    tells: [Tell; 4],
}

impl<'a> Tells<'a> {
    pub(super) fn new(rules: &'a Rules, memory: &'a Memory) -> Self {
        let tells = [
            Tell { toward: |conduct| conduct.approached, odd_if: BattleResult::Loss, factor: RASH_APPROACH },
            Tell { toward: |conduct| conduct.neared, odd_if: BattleResult::Loss, factor: RASH_NEARING },
            Tell { toward: |conduct| conduct.spared, odd_if: BattleResult::Win, factor: NEEDLESS_MERCY },
            Tell { toward: |conduct| conduct.fled, odd_if: BattleResult::Win, factor: NEEDLESS_FLIGHT },
        ];
        Self { rules, memory, tells: tells.map(|tell| tell.calibrated(rules, memory)) }
    }

    /// How well the conduct of the piece that started on `origin` suits a rank.
    pub(super) fn likelihood(&self, origin: Square, rank: Rank) -> f32 {
        let conduct = &self.memory.conduct[origin];
        let odd = self.tells.iter().filter(|tell| tell.is_odd(self.rules, conduct, rank));
        let steps = if rank == Rank::Scout { SCOUT_STEP.powi(conduct.steps.min(8).into()) } else { 1.0 };
        steps * odd.map(|tell| tell.factor).product::<f32>()
    }
}

//! The ways in which an attack may go, with the chance and the worth of each.

use arrayvec::ArrayVec;

use super::values::WIN;
use super::world::{Unit, World};
use crate::game::{BattleResult, Bitboard, Rank, RankSet, Series, Square};

/// What a gain keeps of its worth for each ply that it lies ahead, so that the player does not put it off.
pub(super) const PATIENCE: f32 = 0.97;
/// A loss to a bomb counts for more, as a piece that has not moved could as well be probed later by a cheaper one.
const BOMB_FEAR: f32 = 1.3;
/// What it costs a side to lose its last piece that moves. Were it a whole [`WIN`], that piece would never dare.
const LAST_PIECE: f32 = 1200.0;

/// One way in which an attack may go. It stands for all the enemy's ranks that lead to the same board.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    pub(super) chance: f32,
    /// What the attacker gains in the battle itself.
    pub(super) gain: f32,
    /// The gain, less what the other side wins back on the spot.
    pub(super) net: f32,
    pub(super) ends_game: bool,
    result: BattleResult,
    /// The enemy piece's ranks.
    ranks: RankSet,
    defender_moves: bool,
}

/// The chances add up to less than one where the enemy may prefer not to attack.
#[derive(Clone, Debug, Default)]
pub(super) struct Prospect(pub(super) ArrayVec<Branch, 5>);

impl Prospect {
    /// What the attacker may expect.
    #[inline]
    pub(super) fn expected(&self) -> f32 {
        self.0.iter().map(|branch| branch.chance * branch.net).sum()
    }

    /// The chance that the attack is not made.
    #[inline]
    pub(super) fn declined(&self) -> f32 {
        1.0 - self.0.iter().map(|branch| branch.chance).sum::<f32>()
    }
}

impl World<'_> {
    /// How an attack on a neighbour, or a scout's from afar, may go.
    #[inline]
    pub(super) fn prospect(&mut self, from: Square, to: Square) -> Prospect {
        self.prospect_by(from, to, !Bitboard::around(from).contains(to))
    }

    /// How an attack would go if the attacker had walked up to its target.
    pub(super) fn prospect_on_arrival(&mut self, from: Square, to: Square) -> Prospect {
        self.prospect_by(from, to, false)
    }

    /// What the enemy may expect from an attack on a piece of ours that has no friend near.
    pub(super) fn lone_attack(&self, attacker: Unit, defender: Unit) -> f32 {
        let mut prospect = self.branches(attacker, defender, false);
        prospect.0.retain(|branch| !defender.face_up || branch.net > 0.0);
        prospect.expected()
    }

    fn prospect_by(&mut self, from: Square, to: Square, from_afar: bool) -> Prospect {
        let (Some(attacker), Some(defender)) = (self.unit(from), self.unit(to)) else { return Prospect::default() };
        let mut prospect = self.branches(attacker, defender, from_afar);
        // The enemy knows its own rank, so it attacks a face-up piece only with the ranks that gain by it.
        let chooses = attacker.side != self.known.me && defender.face_up;
        prospect.0.retain(|branch| {
            if branch.result != BattleResult::Tie && !branch.ends_game && (!chooses || branch.gain > 0.0) {
                branch.net -= PATIENCE * self.reprisal(from, to, branch);
            }
            !chooses || branch.net > 0.0
        });
        prospect
    }

    /// What the defender's side can gain by attacking the winner.
    fn reprisal(&mut self, from: Square, to: Square, branch: &Branch) -> f32 {
        let Some(side) = self.unit(to).map(|defender| defender.side) else { return 0.0 };
        let avengers = Bitboard::around(to) & self.summary.armed & self.of(side);
        if branch.result != BattleResult::Win || avengers.is_empty() {
            return 0.0;
        }
        let before = self.snapshot(from, to);
        self.fight(from, to, branch);
        let gains = avengers.into_iter().map(|avenger| self.prospect_by(avenger, to, false).expected());
        let best = gains.fold(0.0, f32::max);
        self.restore(&before);
        best
    }

    fn branches(&self, attacker: Unit, defender: Unit, from_afar: bool) -> Prospect {
        let known = self.known;
        let we_attack = attacker.side == known.me;
        let (ours, theirs) = if we_attack { (attacker, defender) } else { (defender, attacker) };
        let (Some(our_rank), None) = (ours.ranks.only(), attacker.spared.filter(|&home| home == defender.home)) else {
            return Prospect::default();
        };
        let odds = &known.odds[theirs.home];
        let total: f32 = theirs.ranks.iter().map(|rank| odds[rank]).sum();
        let able = match (we_attack, from_afar) {
            (true, _) => theirs.ranks,
            (false, true) => theirs.ranks.keep(|rank| rank == Rank::Scout),
            (false, false) => theirs.ranks.moving(),
        };
        let mut branches = ArrayVec::<Branch, 5>::new();
        for rank in able.iter() {
            let (striker, struck) = if we_attack { (our_rank, rank) } else { (rank, our_rank) };
            let daring = if we_attack || ours.face_up { 1.0 } else { known.daring(rank, our_rank, ours.moved) };
            let chance = odds[rank] / total * daring;
            let result = known.rules.battle(striker, struck);
            let (gain, ends_game) = self.gain((attacker, striker), (defender, struck), result, chance);
            let kind = (result, struck.can_move(), ends_game);
            match branches.iter_mut().find(|it| (it.result, it.defender_moves, it.ends_game) == kind) {
                Some(branch) => {
                    branch.chance += chance;
                    branch.gain += (gain - branch.gain) * chance / branch.chance;
                    branch.net = branch.gain;
                    branch.ranks.insert(rank);
                }
                None if chance > 0.0 => {
                    let (ranks, defender_moves) = (RankSet::of(rank), struck.can_move());
                    branches.push(Branch { chance, gain, net: gain, ends_game, result, ranks, defender_moves });
                }
                None => {}
            }
        }
        Prospect(branches)
    }

    /// What a battle between two ranks gains the attacker, and whether it ends the game.
    #[inline]
    fn gain(&self, attacker: (Unit, Rank), defender: (Unit, Rank), result: BattleResult, chance: f32) -> (f32, bool) {
        let (known, values) = (self.known, &self.known.values);
        if defender.1 == Rank::Flag {
            return (if chance > 0.9 { WIN } else { values.piece[defender.0.side][Rank::Flag] }, true);
        }
        let (attacker_falls, defender_falls) = (result != BattleResult::Win, result != BattleResult::Loss);
        let is_last = |(unit, rank): (Unit, Rank)| rank.can_move() && self.summary.movers[unit.side] == 1;
        let cost = |(unit, rank): (Unit, Rank), falls| {
            let secret = if unit.face_up { 0.0 } else { values.secret[unit.side][rank] };
            if falls { secret + values.piece[unit.side][rank] + known.bounty[unit.home] } else { secret }
        };
        match (attacker_falls && is_last(attacker), defender_falls && is_last(defender)) {
            (false, false) if defender.1 == Rank::Bomb && attacker_falls && attacker.0.side == known.me => {
                (cost(defender, defender_falls) - BOMB_FEAR * cost(attacker, true), false)
            }
            (false, false) => (cost(defender, defender_falls) - cost(attacker, attacker_falls), false),
            (false, true) => (LAST_PIECE, true),
            (true, false) => (-LAST_PIECE, true),
            (true, true) => (values.lead * if attacker.0.side == known.me { -1.0 } else { 1.0 }, true),
        }
    }

    /// Plays out one branch of an attack.
    #[inline]
    pub(super) fn fight(&mut self, from: Square, to: Square, branch: &Branch) {
        let (Some(attacker), Some(defender)) = (self.take(from), self.take(to)) else { return };
        let me = self.known.me;
        let revealed = |unit: Unit| Unit {
            ranks: if unit.side == me { unit.ranks } else { branch.ranks },
            face_up: true,
            spared: None,
            ..unit
        };
        match branch.result {
            BattleResult::Win => self.put(to, Unit { moved: true, ..revealed(attacker) }),
            BattleResult::Loss => {
                let winner = revealed(defender);
                let advances = winner.ranks.iter().all(|rank| self.known.rules.advances(rank));
                self.put(if advances { from } else { to }, winner);
            }
            BattleResult::Tie => {}
        }
        let (movers, defender_falls) = (&mut self.summary.movers, branch.result != BattleResult::Loss);
        movers[attacker.side] = movers[attacker.side].saturating_sub(u8::from(branch.result != BattleResult::Win));
        movers[defender.side] = movers[defender.side].saturating_sub(u8::from(defender_falls && branch.defender_moves));
        self.summary.series[attacker.side] = Series::default();
    }

    /// Plays out an attack that the enemy chose not to make.
    #[inline]
    pub(super) fn spare(&mut self, from: Square, to: Square) {
        if let (Some(attacker), Some(defender)) = (self.take(from), self.unit(to)) {
            self.put(from, Unit { spared: Some(defender.home), ..attacker });
        }
    }
}

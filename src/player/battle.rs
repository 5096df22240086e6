//! The ways in which an attack may go, with the chance and the worth of each.

use arrayvec::ArrayVec;

use super::values::WIN;
use super::world::{Unit, World};
use crate::game::{BattleResult, Bitboard, Rank, RankSet, Series, Side, Square};

/// What a gain keeps of its worth for each ply that it lies ahead, so that the player does not put it off.
pub(super) const PATIENCE: f32 = 0.97;

/// An attack on a piece that is likelier than this to be the flag is a win, and not a gamble.
pub(super) const NEARLY_SURE: f32 = 0.9;

/// A piece of one rank in a battle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fighter {
    pub(super) side: Side,
    pub(super) rank: Rank,
    pub(super) face_up: bool,
    /// What capturing it is worth beyond its rank.
    pub(super) bounty: f32,
}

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
    pub(super) fn prospect(&mut self, from: Square, to: Square) -> Prospect {
        let (Some(attacker), Some(defender)) = (self.unit(from), self.unit(to)) else { return Prospect::default() };
        let mut prospect = self.branches(attacker, defender, !Bitboard::around(from).contains(to));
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
        let gains = avengers.into_iter().map(|avenger| self.prospect(avenger, to).expected());
        let best = gains.fold(0.0, f32::max);
        self.restore(&before);
        best
    }

    /// How a battle may go, with no thought of what follows. A search meets the same few battles over and over.
    #[inline]
    fn branches(&mut self, attacker: Unit, defender: Unit, from_afar: bool) -> Prospect {
        if attacker.spared == Some(defender.home) {
            return Prospect::default();
        }
        let key_of = |unit: Unit| {
            let marks = [unit.face_up, unit.moved, self.summary.movers[unit.side] == 1, from_afar];
            let packed = u32::from(unit.ranks.bits()) << 8 | unit.home.index() as u32;
            marks.into_iter().fold(packed, |packed, mark| packed << 1 | u32::from(mark))
        };
        let key = (key_of(attacker), key_of(defender));
        if let Some(prospect) = self.battles.get(&key) {
            return prospect.clone();
        }
        let prospect = self.work_out_branches(attacker, defender, from_afar);
        self.battles.insert(key, prospect.clone());
        prospect
    }

    fn work_out_branches(&self, attacker: Unit, defender: Unit, from_afar: bool) -> Prospect {
        let known = self.known;
        let we_attack = attacker.side == known.me;
        let (ours, theirs) = if we_attack { (attacker, defender) } else { (defender, attacker) };
        let Some(our_rank) = ours.ranks.only() else { return Prospect::default() };
        let odds = &known.odds[theirs.home];
        let scale = theirs.ranks.iter().map(|rank| odds[rank]).sum::<f32>().recip();
        let able = match (we_attack, from_afar) {
            (true, _) => theirs.ranks,
            (false, true) => theirs.ranks.keep(|rank| rank == Rank::Scout),
            (false, false) => theirs.ranks.moving(),
        };
        let mut branches = ArrayVec::<Branch, 5>::new();
        for rank in able.iter() {
            let (striker, struck) = if we_attack { (our_rank, rank) } else { (rank, our_rank) };
            let daring = if we_attack || ours.face_up { 1.0 } else { known.daring(rank, our_rank, ours.moved) };
            let chance = odds[rank] * scale * daring;
            let result = known.rules.battle(striker, struck);
            let (gain, ends_game) = match struck {
                Rank::Flag if chance > NEARLY_SURE => (WIN, true),
                _ => self.gain(self.fighter(attacker, striker), self.fighter(defender, struck), result),
            };
            let kind = (result, struck.can_move(), ends_game);
            // The ranks of one branch mostly follow each other. Until the end, its gain is a weighted sum.
            match branches.iter_mut().rev().find(|it| (it.result, it.defender_moves, it.ends_game) == kind) {
                Some(branch) => {
                    branch.chance += chance;
                    branch.gain += chance * gain;
                    branch.ranks.insert(rank);
                }
                None if chance > 0.0 => {
                    let (ranks, defender_moves, gain) = (RankSet::of(rank), struck.can_move(), chance * gain);
                    branches.push(Branch { chance, gain, net: gain, ends_game, result, ranks, defender_moves });
                }
                None => {}
            }
        }
        for branch in &mut branches {
            branch.gain /= branch.chance;
            branch.net = branch.gain;
        }
        Prospect(branches)
    }

    #[inline]
    pub(super) fn fighter(&self, unit: Unit, rank: Rank) -> Fighter {
        Fighter { side: unit.side, rank, face_up: unit.face_up, bounty: self.known.bounty[unit.home] }
    }

    /// What a battle gains the attacker, and whether it ends the game.
    #[inline(always)]
    pub(super) fn gain(&self, attacker: Fighter, defender: Fighter, result: BattleResult) -> (f32, bool) {
        let (known, values) = (self.known, &self.known.values);
        if defender.rank == Rank::Flag {
            return (values.piece[defender.side][Rank::Flag], true);
        }
        let (attacker_falls, defender_falls) = (result != BattleResult::Win, result != BattleResult::Loss);
        let is_last = |fighter: Fighter| fighter.rank.can_move() && self.summary.movers[fighter.side] == 1;
        let cost = |Fighter { side, rank, face_up, bounty }, falls| {
            let secret = if face_up { 0.0 } else { values.secret[side][rank] };
            if falls { secret + values.piece[side][rank] + bounty } else { secret }
        };
        match (attacker_falls && is_last(attacker), defender_falls && is_last(defender)) {
            (false, false) if defender.rank == Rank::Bomb && attacker_falls && attacker.side == known.me => {
                (cost(defender, defender_falls) - (1.0 + known.tuning.bomb_fear) * cost(attacker, true), false)
            }
            (false, false) => (cost(defender, defender_falls) - cost(attacker, attacker_falls), false),
            (false, true) => (known.tuning.last_piece, true),
            (true, false) => (-known.tuning.last_piece, true),
            (true, true) => (values.lead * if attacker.side == known.me { -1.0 } else { 1.0 }, true),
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

//! Saving the last defuser for the one bomb that matters.
//!
//! A piece that defuses a bomb is face up, and a hidden neighbour takes it. Against an enemy that sits behind its
//! bombs, that ends all hope of a win. So the others clear what they can reach, and only then is the wall breached.
//! The guard then stands in the gap, so a piece that can remove it is saved too.

use super::lot;
use crate::game::{BattleResult, Bitboard, Rank, Square, View};
use crate::player::beliefs;
use crate::player::geometry::reachable;
use crate::player::layout::Terrain;
use crate::player::memory::Memory;
use crate::player::tables::{ByRank, BySquare};
use crate::player::world::World;

/// The least chance of a flag with only bombs around it for which the defuser is saved.
const SEALED: f32 = 0.25;
/// A side that is this far ahead has more to fear from a draw than from the enemy.
const WELL_AHEAD: f32 = 0.3;
/// An enemy that has moved no more pieces than this after so many plies is sitting the game out.
const FEW_MOVED: usize = 2;
const OPENING: usize = 30;
/// After so many plies without a battle, the others are taken to have done what they can.
const LONGEST_WAIT: usize = 150;
/// The most by which a worse chance of a win may be preferred.
const WHIM: f32 = 0.3;
/// What the right breach is worth, and what a wrong one costs: more than the defuser, and than any other plan.
pub(super) const STAKE: f32 = 400.0;
/// What it costs that a piece stands where another is needed.
const IN_THE_WAY: f32 = 40.0;

pub(super) struct Siege {
    defuser: Reserve,
    /// The one piece that can remove the enemy's strongest, which may be the guard that takes the defuser.
    champion: Option<Reserve>,
    /// The defuser stands face up beside a hidden piece, where it is in danger and keeps the others from probing.
    must_step_back: bool,
}

/// A piece that is kept for a task that no other can do.
pub(super) struct Reserve {
    square: Square,
    /// The squares that it must not enter or attack.
    pub(super) barred: Bitboard,
    /// The bomb to give it up for, once there is nothing else to do.
    pub(super) breach: Option<Square>,
}

impl Siege {
    pub(super) fn new(
        view: &View<'_>,
        world: &World<'_>,
        memory: &Memory,
        has_never_played: bool,
        seed: u64,
    ) -> Option<Self> {
        let (known, me) = (world.known, world.known.me);
        let (foes, friends) = (world.of(me.other()), world.mobile(me));
        let such_foes =
            |wanted: &dyn Fn(Square) -> bool| foes.into_iter().filter(|&it| wanted(it)).collect::<Bitboard>();
        let is_last = known.values.alive[me].count(known.rules.defuser()) == 1 && friends.len() > 1;
        // The beliefs are about enemies that play. One that never has may have built its walls to mislead them.
        if !is_last || (known.values.sealed[me.other()] < SEALED && !has_never_played) {
            return None;
        }
        let moved = such_foes(&|square| world.unit(square).is_some_and(|unit| unit.moved));
        let is_sitting =
            view.history().len() > OPENING && moved.len() <= FEW_MOVED && (moved - world.summary.face_up).is_empty();
        if !is_sitting && known.values.advantage < WELL_AHEAD {
            return None;
        }
        let defuser = friends.into_iter().find(|&square| known.odds[square][known.rules.defuser()] > 0.0)?;
        let bombs = such_foes(&|square| known.odds[square][Rank::Bomb] > 0.999);
        let sitters = foes - moved - bombs;
        let lurkers = sitters & world.summary.armed;
        if lurkers.is_empty() {
            return None;
        }
        let guarded = lurkers.neighbours();
        let field = reachable(Bitboard::of(defuser), world.empty() | friends | moved);
        let front = field.neighbours() & foes;

        let is_done = (front & (sitters | (bombs - guarded))).is_empty() || view.quiet_plies() > LONGEST_WAIT;
        let plain = has_never_played.then(|| beliefs::held(view, memory, me, None));
        let odds = plain.as_ref().unwrap_or(&known.odds);
        let breach = choose_breach(world, odds, (front & bombs & guarded).only_if(is_done), field, seed);
        if is_done && breach.is_none() {
            return None;
        }
        let unlikely_flags = lurkers - such_foes(&|square| known.odds[square][Rank::Flag] > 0.5);
        let ambushes = guarded & world.empty().only_if(world.summary.face_up.contains(defuser));
        let barred = (unlikely_flags | (bombs & guarded) | ambushes) - breach.into_iter().collect();
        let must_step_back = breach.is_none() && (guarded & world.summary.face_up).contains(defuser);
        let defuser = Reserve { square: defuser, barred, breach };

        let possible_bombs = such_foes(&|square| known.odds[square][Rank::Bomb] > 0.0);
        let champion = champion(world).filter(|_| has_never_played);
        Some(Self {
            defuser,
            must_step_back,
            champion: champion.map(|square| Reserve { square, barred: possible_bombs, breach: None }),
        })
    }

    pub(super) fn reserve(&self, square: Square) -> Option<&Reserve> {
        self.champion.iter().chain([&self.defuser]).find(|reserve| reserve.square == square)
    }

    pub(super) fn bonus(&self, from: Square, to: Square, impatience: f32) -> f32 {
        match self.reserve(from) {
            Some(reserve) if reserve.barred.contains(to) => -STAKE - impatience,
            Some(reserve) if reserve.breach == Some(to) => STAKE,
            _ if from == self.defuser.square && self.must_step_back => IN_THE_WAY,
            // In a dead end by the wall, a piece could not get out of the defuser's way again.
            _ if from != self.defuser.square && self.is_by_breach(to) && !self.is_by_breach(from) => -IN_THE_WAY,
            _ => 0.0,
        }
    }

    fn is_by_breach(&self, square: Square) -> bool {
        self.defuser.breach.is_some_and(|breach| Bitboard::around(breach).contains(square))
    }
}

/// Whether the enemy has a large army, and has left it where it stood.
pub(super) fn faces_a_sitter(view: &View<'_>, world: &World<'_>, memory: &Memory) -> bool {
    let enemy = world.known.me.other();
    if view.history().len() <= OPENING || Terrain::of(view.rules(), enemy) == Terrain::Sparse {
        return false;
    }
    let has_moved = |&square: &Square| world.unit(square).is_some_and(|unit| unit.moved);
    let moved = world.of(enemy).into_iter().filter(has_moved).count();
    moved.max(memory.pieces_moved(enemy)) <= FEW_MOVED && moved < world.summary.movers[enemy].into()
}

/// Our piece that can remove the enemy's strongest, if there is just one and it is not the defuser's only company.
fn champion(world: &World<'_>) -> Option<Square> {
    let (known, me) = (world.known, world.known.me);
    let strongest = known.values.alive[me.other()].pieces().next().filter(|rank| rank.can_move())?;
    let is_a_match = |rank| rank != known.rules.defuser() && known.rules.battle(rank, strongest) != BattleResult::Loss;
    let is_able = |&square: &Square| world.unit(square).and_then(|unit| unit.ranks.only()).is_some_and(is_a_match);
    let able: Bitboard = world.mobile(me).into_iter().filter(is_able).collect();
    able.first().filter(|_| able.len() == 1 && world.mobile(me).len() > 2)
}

/// The wall with the best chance of a win, give or take a whim, so that no one setup can count on the choice.
fn choose_breach(
    world: &World<'_>,
    odds: &BySquare<ByRank>,
    walls: Bitboard,
    field: Bitboard,
    seed: u64,
) -> Option<Square> {
    let guesses: Vec<_> = walls.into_iter().map(|wall| (wall, flag_behind(world, odds, wall, field))).collect();
    let best_guess = guesses.iter().map(|&(_, chance)| chance).fold(0.0, f32::max);
    let worth = |&(wall, guess): &(Square, f32)| {
        let guards = (Bitboard::around(wall) & world.of(world.known.me.other())).into_iter();
        let stays_put = |guard: Square| odds[guard][Rank::Bomb] + odds[guard][Rank::Flag];
        // If no guard takes the defuser, it has learned something and may choose again.
        let survives: f32 = guards.map(stays_put).product();
        survives * best_guess.sqrt() + (1.0 - survives) * guess + WHIM * lot(seed, wall)
    };
    guesses.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).map(|&(wall, _)| wall)
}

/// The chance that the flag can be reached from the `field` once a bomb is gone, and its defuser has been taken.
fn flag_behind(world: &World<'_>, odds: &BySquare<ByRank>, bomb: Square, field: Bitboard) -> f32 {
    let foes = world.of(world.known.me.other());
    let behind = world.known.rules.land() - field - world.of(world.known.me);
    let guards = Bitboard::around(bomb) & foes & world.summary.armed;
    let lone_guard = guards.only_if(guards.len() == 1);
    let mut reached = BySquare::<f32>::default();
    let mut ways = vec![(bomb, 1.0)];
    while let Some((square, chance)) = ways.pop() {
        for next in Bitboard::around(square) & behind {
            if chance > reached[next] {
                reached[next] = chance;
                let is_passable = if lone_guard.contains(next) { 1.0 } else { 1.0 - odds[next][Rank::Bomb] };
                ways.push((next, chance * is_passable));
            }
        }
    }
    behind.into_iter().map(|square| reached[square] * odds[square][Rank::Flag]).sum()
}

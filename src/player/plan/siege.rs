//! Saving the last defuser for the one bomb that matters.
//!
//! A piece that defuses a bomb is face up, and a hidden neighbour takes it. Against an enemy that sits behind its
//! bombs, that ends all hope of a win. So the others clear what they can reach, and only then is the wall breached.

use super::lot;
use crate::game::{Bitboard, Rank, Square};
use crate::player::geometry::reachable;
use crate::player::tables::BySquare;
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

pub(super) struct Siege {
    pub(super) defuser: Square,
    /// The squares that it must not enter or attack.
    pub(super) barred: Bitboard,
    /// The bomb to give it up for, once there is nothing else to do.
    pub(super) breach: Option<Square>,
}

impl Siege {
    pub(super) fn new(world: &World<'_>, plies: usize, quiet_plies: usize, seed: u64) -> Option<Self> {
        let (known, me) = (world.known, world.known.me);
        let (foes, friends) = (world.of(me.other()), world.mobile(me));
        let such_foes =
            |wanted: &dyn Fn(Square) -> bool| foes.into_iter().filter(|&it| wanted(it)).collect::<Bitboard>();
        let is_last = known.values.alive[me].count(known.rules.defuser()) == 1 && friends.len() > 1;
        if !is_last || known.values.sealed[me.other()] < SEALED {
            return None;
        }
        let moved = such_foes(&|square| world.unit(square).is_some_and(|unit| unit.moved));
        let is_sitting = plies > OPENING && moved.len() <= FEW_MOVED && (moved - world.summary.face_up).is_empty();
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

        let is_done = (front & (sitters | (bombs - guarded))).is_empty() || quiet_plies > LONGEST_WAIT;
        let breach = choose_breach(world, (front & bombs & guarded).only_if(is_done), field, seed);
        if is_done && breach.is_none() {
            return None;
        }
        let unlikely_flags = lurkers - such_foes(&|square| known.odds[square][Rank::Flag] > 0.5);
        let ambushes = guarded & world.empty().only_if(world.summary.face_up.contains(defuser));
        let barred = (unlikely_flags | (bombs & guarded) | ambushes) - breach.into_iter().collect();
        Some(Self { defuser, barred, breach })
    }

    pub(super) fn bonus(&self, from: Square, to: Square, impatience: f32) -> f32 {
        match from == self.defuser {
            true if self.barred.contains(to) => -STAKE - impatience,
            true if self.breach == Some(to) => STAKE,
            _ => 0.0,
        }
    }
}

/// The wall with the best chance of a win, give or take a whim, so that no one setup can count on the choice.
fn choose_breach(world: &World<'_>, walls: Bitboard, field: Bitboard, seed: u64) -> Option<Square> {
    let guesses: Vec<_> = walls.into_iter().map(|wall| (wall, flag_behind(world, wall, field))).collect();
    let best_guess = guesses.iter().map(|&(_, chance)| chance).fold(0.0, f32::max);
    let worth = |&(wall, guess): &(Square, f32)| {
        let guards = (Bitboard::around(wall) & world.of(world.known.me.other())).into_iter();
        let stays_put = |guard| world.unit(guard).map_or(1.0, |unit| world.chance(unit, |rank| !rank.can_move()));
        // If no guard takes the defuser, it has learned something and may choose again.
        let survives: f32 = guards.map(stays_put).product();
        survives * best_guess.sqrt() + (1.0 - survives) * guess + WHIM * lot(seed, wall)
    };
    guesses.iter().max_by(|a, b| worth(a).total_cmp(&worth(b))).map(|&(wall, _)| wall)
}

/// The chance that the flag can be reached from the `field` once a bomb is gone, and its defuser has been taken.
fn flag_behind(world: &World<'_>, bomb: Square, field: Bitboard) -> f32 {
    let (odds, foes) = (&world.known.odds, world.of(world.known.me.other()));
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

//! Sending each piece toward the battle that it would gain most by, however far off that is.

use super::appetite;
use super::route::{Routes, Terrain};
use crate::game::{BattleResult, Bitboard, Rank, RankSet, Square, View};
use crate::player::geometry::in_sight;
use crate::player::memory::Memory;
use crate::player::tables::BySquare;
use crate::player::world::{Unit, World, mix};

/// The share of a plan's worth that a step along it earns.
const DRIVE: f32 = 0.1;
/// The chance of catching a piece that is known to move.
const CATCH: f32 = 0.6;
/// The share of the worth that it gives up which a step off the plan costs.
const RETREAT: f32 = 0.3;
/// How much each wasted move weakens a piece's plan, so that another piece comes to help.
const FATIGUE: f32 = 0.22;
/// How much an attack that a piece may meet on its way counts.
const DANGER: f32 = 0.5;
/// What a bluff is worth, as a share of the attack that it pretends to threaten.
const BLUFF: f32 = 0.15;
/// What reaching a protector is worth to a piece that is chased, as a share of that piece.
const REFUGE: f32 = 0.4;

/// One in so many weak face-down pieces acts as if it were a strong one.
const BLUFFERS: u64 = 6;

/// A piece's plan.
struct Hunt {
    /// An index into the routes, which pieces of one kind share.
    routes: usize,
    drive: f32,
}

pub(super) struct Hunts {
    routes: Vec<Routes>,
    hunts: BySquare<Option<Hunt>>,
    /// For a piece that is in another's way: what leaving is worth, and the squares that would still be in the way.
    make_way: BySquare<(f32, Bitboard)>,
}

/// What sets a piece's routes apart from another's.
#[derive(Clone, Copy, PartialEq)]
struct Kind {
    ranks: RankSet,
    face_up: bool,
    bluffs: bool,
    /// An enemy next to it that would probably win.
    pursuer: Option<Square>,
}

impl Hunts {
    pub(super) fn new(view: &View<'_>, world: &World<'_>, memory: &Memory, impatience: f32, seed: u64) -> Self {
        let mut hunts = Self { routes: Vec::new(), hunts: BySquare::default(), make_way: BySquare::default() };
        let (me, mut scratch) = (world.known.me, world.clone());
        let mut kinds = Vec::new();
        for (square, unit) in world.mobile(me).into_iter().filter_map(|square| Some((square, world.unit(square)?))) {
            let origin = view.origin(square);
            let is_weak = unit.ranks.iter().all(|rank| rank >= Rank::Lieutenant && rank != world.known.rules.defuser());
            let bluffs = !unit.face_up && is_weak && mix(seed ^ origin.index() as u64).is_multiple_of(BLUFFERS);
            let kind = Kind { ranks: unit.ranks, face_up: unit.face_up, bluffs, pursuer: pursuer(world, square, unit) };
            let routes = kinds.iter().position(|&known| known == kind).unwrap_or_else(|| {
                kinds.push(kind);
                hunts.routes.push(routes(&mut scratch, square, kind, impatience));
                kinds.len() - 1
            });
            let fatigue = 1.0 + FATIGUE * f32::from(memory.wandering[origin].wasted);
            let drive = DRIVE * (1.0 + impatience / 20.0) / if kind.pursuer.is_some() { 1.0 } else { fatigue };
            hunts.clear_path(world, square, routes, drive);
            hunts.hunts[square] = Some(Hunt { routes, drive });
        }
        hunts
    }

    /// Asks the first friend on a piece's path that can step anywhere to do so.
    fn clear_path(&mut self, world: &World<'_>, from: Square, routes: usize, drive: f32) {
        let routes = &self.routes[routes];
        let path: Bitboard = routes.path(from).collect();
        let mut queue = routes.path(from).take_while(|&square| world.of(world.known.me).contains(square));
        if let Some(friend) = queue.find(|&square| Bitboard::around(square).meets(world.empty())) {
            let worth = drive * routes.standing(from);
            if worth > self.make_way[friend].0 {
                self.make_way[friend] = (worth, path);
            }
        }
    }

    pub(super) fn bonus(&self, from: Square, to: Square) -> f32 {
        let own = self.hunts[from].as_ref().map_or(0.0, |hunt| {
            let routes = &self.routes[hunt.routes];
            let (here, there) = (routes.standing(from), routes.entering(to));
            // The most promising plan goes on, and grows more promising by it, until it is done.
            hunt.drive * if there >= 0.97 * here { there } else { RETREAT * (there - here) }
        });
        let (worth, path) = self.make_way[from];
        match worth * if path.contains(to) { 0.8 } else { 1.0 } {
            help if help > own.abs() => help + own.min(0.0),
            _ => own,
        }
    }
}

fn loses_to(world: &World<'_>, ours: Unit, theirs: Unit) -> f32 {
    let wins = |rank: Rank| ours.ranks.iter().all(|own| world.known.rules.battle(rank, own) == BattleResult::Win);
    world.chance(theirs, |rank| rank.can_move() && wins(rank))
}

fn pursuer(world: &World<'_>, square: Square, unit: Unit) -> Option<Square> {
    let mut foes = (Bitboard::around(square) & world.mobile(unit.side.other())).into_iter();
    foes.find(|&foe| world.unit(foe).is_some_and(|foe| foe.moved && loses_to(world, unit, foe) > 0.5))
}

fn routes(world: &mut World<'_>, hunter: Square, kind: Kind, impatience: f32) -> Routes {
    let (me, empty) = (world.known.me, world.empty());
    let friends = world.mobile(me);
    let mut danger = BySquare::<f32>::default();
    let mut goals = Vec::new();
    for square in world.of(me.other()) & (empty | friends).neighbours() {
        let Some(target) = world.unit(square) else { continue };
        let gain = world.prospect_on_arrival(hunter, square).expected() + appetite(world, hunter, square, impatience);
        let worth = if target.moved { CATCH * gain } else { gain };
        if kind.bluffs && target.face_up && target.moved && gain <= 0.0 {
            // Only a middling piece both fears a stranger and is worth frightening.
            let pretence = target.ranks.iter().filter(|&rank| rank > Rank::General && rank < Rank::Sergeant);
            goals.extend(pretence.map(|rank| (square, BLUFF * CATCH * world.known.values.piece[target.side][rank])));
            continue;
        }
        goals.push((square, worth));
        if kind.ranks.contains(Rank::Scout) && world.known.rules.scout_strike() {
            let lines = (in_sight(Bitboard::of(square), empty) & empty) - Bitboard::around(square);
            goals.extend(lines.into_iter().map(|post| (post, 0.8 * worth)));
        }
        let loss = DANGER * threat(world, square, hunter);
        Bitboard::around(square).into_iter().for_each(|next| danger[next] = danger[next].max(loss));
    }
    if let Some((hunted, pursuer)) = world.unit(hunter).zip(kind.pursuer.and_then(|square| world.unit(square))) {
        let stake = hunted.ranks.iter().map(|rank| world.known.values.piece[me][rank]).sum::<f32>();
        for (square, friend) in friends.into_iter().filter_map(|square| Some((square, world.unit(square)?))) {
            let safety = 1.0 - 2.0 * loses_to(world, friend, pursuer);
            goals
                .extend((Bitboard::around(square) & empty).into_iter().map(|refuge| (refuge, REFUGE * safety * stake)));
        }
    }
    Routes::new(goals, &Terrain { empty, friends, danger: &danger })
}

/// What an enemy would gain by attacking our piece, once that had walked up to it alone.
fn threat(world: &World<'_>, enemy: Square, ours: Square) -> f32 {
    let (Some(attacker), Some(defender)) = (world.unit(enemy), world.unit(ours)) else { return 0.0 };
    world.lone_attack(attacker, Unit { moved: true, ..defender }).max(0.0)
}

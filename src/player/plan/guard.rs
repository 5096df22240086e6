//! Keeping a piece that can stop each intruder nearer to the flag than that intruder is.

use crate::game::{BattleResult, Bitboard, Rank, Square};
use crate::player::geometry::distances;
use crate::player::tables::BySquare;
use crate::player::world::World;

/// What an unopposed enemy next to the flag costs, and the share of that for each step farther.
const ALARM: f32 = 280.0;
const PER_STEP: f32 = 0.8;
/// The share of its danger that is put on an intruder's head.
const BOUNTY: f32 = 0.25;
/// What a guard keeps of its use for each step by which it would come too late.
const LATE: f32 = 0.8;

/// An enemy piece on one way to our flag: past the bombs, or through them.
struct Intruder {
    square: Square,
    danger: f32,
    /// Whether the way leads through a bomb.
    defuses: bool,
    /// The last square of its way on which a guard can stand.
    gate: Square,
}

fn intruders(world: &World<'_>) -> Vec<Intruder> {
    let (known, me) = (world.known, world.known.me);
    let bombs = world.of(me) - world.mobile(me) - known.own_flag;
    let open = world.empty() | world.mobile(me) | world.mobile(me.other());
    let mut intruders = Vec::new();
    let ways = [open, open | bombs].map(|passable| (passable, distances(known.own_flag, passable)));
    for square in world.mobile(me.other()) {
        let Some(unit) = world.unit(square).filter(|unit| unit.moved) else { continue };
        for (defuses, (passable, steps)) in [false, true].into_iter().zip(&ways) {
            let Some(distance) = steps[square].filter(|_| !defuses || ways[0].1[square] != steps[square]) else {
                continue;
            };
            let chance = if defuses { world.chance(unit, |rank| rank == known.rules.defuser()) } else { 1.0 };
            let danger = chance * ALARM * PER_STEP.powi(i32::from(distance) - 1);
            let nearer = |&at: &Square| {
                (Bitboard::around(at) & *passable)
                    .into_iter()
                    .find(|&next| steps[next].is_some_and(|it| Some(it) < steps[at]))
            };
            let way = std::iter::successors(Some(square), nearer);
            if let Some(gate) = way.take_while(|&at| !bombs.contains(at)).last().filter(|_| danger > 1.0) {
                intruders.push(Intruder { square, danger, defuses, gate });
            }
        }
    }
    intruders
}

/// What capturing each intruder is worth beyond its rank.
pub(in crate::player) fn bounties(world: &World<'_>) -> Vec<(Square, f32)> {
    intruders(world).into_iter().map(|intruder| (intruder.square, BOUNTY * intruder.danger)).collect()
}

/// An intruder, and the pieces that could stop it.
struct Watch {
    danger: f32,
    /// The steps to its gate from each square.
    steps: BySquare<Option<u8>>,
    /// The steps that the intruder needs.
    deadline: u8,
    /// Each guard's square, with its chance of stopping the intruder.
    guards: Vec<(Square, f32)>,
}

impl Watch {
    /// The danger that is left if one piece moves.
    fn risk(&self, from: Square, to: Square) -> f32 {
        let cover = |&(square, chance): &(Square, f32)| {
            let steps = self.steps[if square == from { to } else { square }];
            steps.map_or(0.0, |steps| chance * LATE.powi((steps + 1).saturating_sub(self.deadline).into()))
        };
        self.danger * (1.0 - self.guards.iter().map(cover).fold(0.0, f32::max))
    }
}

pub(super) struct Guard(Vec<Watch>);

impl Guard {
    pub(super) fn new(world: &World<'_>) -> Self {
        let (rules, friends) = (world.known.rules, world.mobile(world.known.me));
        let watch = |Intruder { square, danger, defuses, gate }| {
            let intruder = world.unit(square)?;
            let stops = |guard: Rank| {
                let stopped = |rank| rules.battle(guard, rank) != BattleResult::Loss;
                if defuses { f32::from(stopped(rules.defuser())) } else { world.chance(intruder, stopped) }
            };
            let guards = friends.into_iter().filter_map(|at| Some((at, stops(world.unit(at)?.ranks.only()?))));
            let steps = distances(Bitboard::of(gate), world.empty() | friends | world.mobile(intruder.side));
            Some(Watch { danger, deadline: steps[square]?, steps, guards: guards.collect() })
        };
        Self(intruders(world).into_iter().filter_map(watch).collect())
    }

    pub(super) fn bonus(&self, from: Square, to: Square) -> f32 {
        self.0.iter().map(|watch| watch.risk(from, from) - watch.risk(from, to)).sum()
    }
}

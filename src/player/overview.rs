//! The position in the terms that the policy and the expected result are learned in.

use super::layout::{Place, Terrain};
use super::maths::squash;
use super::memory::Memory;
use super::network::Query;
use super::tables::{ByRank, BySquare};
use super::world::{Unit, World};
use crate::game::{Army, Bitboard, Move, Rank, Side, Square, View};

/// Farther than any two squares are apart.
pub(super) const FAR: u8 = 20;
/// The value in material of a piece whose worth, as an input, is one.
const UNIT_WORTH: f32 = 200.0;

/// How much the other side knows of a piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Exposure {
    Known,
    Moved,
    Unmoved,
}

impl Exposure {
    pub(super) const COUNT: usize = 3;

    fn of(unit: Unit) -> Self {
        match (unit.face_up, unit.moved) {
            (true, _) => Self::Known,
            (false, true) => Self::Moved,
            (false, false) => Self::Unmoved,
        }
    }
}

/// One of our pieces that move.
#[derive(Clone, Copy, Debug)]
pub(super) struct Friend {
    pub(super) square: Square,
    pub(super) rank: Rank,
    pub(super) exposure: Exposure,
    pub(super) worth: f32,
    /// From 1 for the piece that its side moved last, down to 0 for one that has rested for long.
    pub(super) recency: f32,
}

/// An enemy piece.
#[derive(Clone, Debug)]
pub(super) struct Foe {
    pub(super) square: Square,
    pub(super) exposure: Exposure,
    /// The chance that it moves and outranks each rank.
    pub(super) beats: ByRank,
    /// The worth that each rank may expect to capture by attacking it, bombs and the flag apart.
    pub(super) prize: ByRank,
    pub(super) spy: f32,
    pub(super) bomb: f32,
    pub(super) flag: f32,
    /// As for a [`Friend`].
    pub(super) recency: f32,
}

/// Which of three bands a distance falls in: next to a square, two steps from it, or up to four.
pub(super) fn band(distance: u8) -> Option<usize> {
    match distance {
        0 | 1 => Some(0),
        2 => Some(1),
        3 | 4 => Some(2),
        _ => None,
    }
}

fn worth(value: f32) -> f32 {
    (value / UNIT_WORTH).sqrt()
}

pub(super) struct Overview<'a> {
    pub(super) view: &'a View<'a>,
    pub(super) world: &'a World<'a>,
    pub(super) memory: &'a Memory,
    pub(super) friends: Vec<Friend>,
    pub(super) foes: Vec<Foe>,
    /// How many enemy pieces outrank each rank.
    pub(super) superiors: [usize; Rank::COUNT],
    pub(super) own_flag: Option<Square>,
    /// Where the enemy's flag most likely is.
    pub(super) enemy_flag: Option<Square>,
    /// The enemy that has come nearest to our flag.
    pub(super) intruder: Option<Square>,
    /// The inputs that describe the whole position.
    pub(super) context: Query,
}

impl<'a> Overview<'a> {
    pub(super) fn new(view: &'a View<'a>, world: &'a World<'a>, memory: &'a Memory) -> Self {
        let (known, me) = (world.known, world.known.me);
        let units = |squares: Bitboard| squares.into_iter().filter_map(|square| world.unit(square));
        let recency = recency(view);
        let friends = units(world.mobile(me)).filter_map(|unit| friend(world, unit, recency[unit.home])).collect();
        let foes: Vec<_> = units(world.of(me.other())).map(|unit| foe(world, unit, recency[unit.home])).collect();

        let own_flag = known.own_flag.first();
        let flag_chance = |square: &Square| known.odds[*square][Rank::Flag];
        let enemy_flag = world.of(me.other()).into_iter().max_by(|a, b| flag_chance(a).total_cmp(&flag_chance(b)));
        let roaming = units(world.mobile(me.other())).filter(|unit| unit.moved).map(|unit| unit.home);
        let intruder = own_flag.and_then(|flag| roaming.min_by_key(|square| square.distance(flag)));
        let superiors = superiors(&known.values.alive[me.other()]);

        let context = Query::default();
        let mut overview =
            Self { view, world, memory, friends, foes, superiors, own_flag, enemy_flag, intruder, context };
        let mut context = Query::new();
        overview.describe_game(&mut context);
        for side in [me, me.other()] {
            overview.describe_army(&mut context, side);
        }
        overview.describe_flags(&mut context);
        overview.context = context;
        overview
    }

    fn describe_game(&self, query: &mut Query) {
        let (rules, known) = (self.view.rules(), self.world.known);
        query.among(Terrain::COUNT, [Terrain::of(rules, known.me) as usize]);
        query.flag(rules.passing());
        query.flag(rules.two_square().is_some());
        query.flag(rules.defuser() == Rank::Spy);
        query.number(rules.land().len() as f32 / Square::COUNT as f32);
        let advantage = known.values.advantage;
        query.numbers([2.0 * advantage, (8.0 * advantage).clamp(-1.0, 1.0)]);
        query.band(Some(self.view.quiet_plies()), &[2, 10, 30, 80, 160]);
    }

    fn describe_army(&self, query: &mut Query, side: Side) {
        let (rules, world) = (self.view.rules(), self.world);
        let alive = &world.known.values.alive;
        let (army, foes) = (&alive[side], &alive[side.other()]);
        let mut shown = ByRank::default();
        let mut exposures = [0.0; Exposure::COUNT];
        let mut advance = 0.0;
        for unit in world.of(side).into_iter().filter_map(|square| world.unit(square)) {
            exposures[Exposure::of(unit) as usize] += 1.0;
            if let Some(rank) = unit.ranks.only().filter(|_| unit.face_up) {
                shown[rank] += 1.0;
            }
            advance += Place::of(rules, side, unit.home).row.saturating_sub(3) as f32;
        }
        query.numbers(Rank::ALL.map(|rank| 0.5 * (army.count(rank) as f32).sqrt()));
        query.numbers(Rank::ALL.map(|rank| shown[rank] / army.count(rank).max(1) as f32));
        query.numbers(exposures.map(|count: f32| 0.25 * count.sqrt()));
        query.number(squash(advance));
        query.band(Some(army.movable()), &[2, 3, 4, 6, 10, 16]);
        query.band(Some(army.count(rules.defuser())), &[1, 2, 3]);

        let above = superiors(foes);
        let movers = || army.counts().filter(|(rank, _)| rank.can_move());
        let unbeaten = movers().filter(|&(rank, _)| above[rank as usize] == 0);
        let unmatched = unbeaten.clone().filter(|&(rank, _)| foes.count(rank) == 0);
        query.band(Some(unbeaten.map(|(_, count)| count).sum()), &[1, 2, 3]);
        query.band(Some(unmatched.map(|(_, count)| count).sum()), &[1, 2, 3]);
        query.flag(army.count(Rank::Spy) > 0 && foes.count(Rank::Marshal) > 0);
        let sealed = world.known.values.sealed[side];
        query.numbers([sealed, if foes.count(rules.defuser()) == 0 { sealed } else { 0.0 }]);
    }

    /// How near each side has come to the other's flag.
    fn describe_flags(&self, query: &mut Query) {
        let known = self.world.known;
        let closeness = |distance: Option<u8>| distance.map_or(0.0, |distance| 3.0 / f32::from(distance + 2));
        let defuser = known.rules.defuser();
        for flag in [self.own_flag, self.enemy_flag] {
            let nearest = |wanted: &dyn Fn(&Friend) -> bool| {
                let distances = self.friends.iter().filter(|it| wanted(it)).map(|it| Some(it.square.distance(flag?)));
                closeness(distances.min().flatten())
            };
            query.numbers([nearest(&|_| true), nearest(&|it| it.rank == defuser), nearest(&|it| it.worth > 1.0)]);
        }
        query.number(closeness(self.intruder.zip(self.own_flag).map(|(intruder, flag)| intruder.distance(flag))));
        let defusing = |foe: &Foe| {
            known.odds[foe.square][defuser] * closeness(self.own_flag.map(|flag| flag.distance(foe.square)))
        };
        query.number(self.foes.iter().map(defusing).fold(0.0, f32::max));
        query.number(self.enemy_flag.map_or(0.0, |flag| known.odds[flag][Rank::Flag]));
    }
}

/// How lately the piece on each square has moved.
fn recency(view: &View<'_>) -> BySquare<f32> {
    const TURNS: [f32; 4] = [1.0, 0.6, 0.4, 0.25];
    let mut recency = BySquare::<f32>::default();
    for (ply, age) in view.history().iter().rev().zip(0..2 * TURNS.len()) {
        if let Move::Piece { to, .. } = ply.played() {
            recency[to] = recency[to].max(TURNS[age / 2]);
        }
    }
    recency
}

fn friend(world: &World<'_>, unit: Unit, recency: f32) -> Option<Friend> {
    let rank = unit.ranks.only()?;
    let worth = worth(world.known.values.piece[unit.side][rank]);
    Some(Friend { square: unit.home, rank, exposure: Exposure::of(unit), worth, recency })
}

fn foe(world: &World<'_>, unit: Unit, recency: f32) -> Foe {
    let (known, odds) = (world.known, &world.known.odds[unit.home]);
    let movers = || Rank::ALL.into_iter().filter(|rank| rank.can_move());
    let expected = |rank| odds[rank] * worth(known.values.piece[unit.side][rank]);
    let (mut beats, mut prize) = (ByRank::default(), ByRank::default());
    let (mut above, mut below) = (0.0, 0.0);
    for (strong, weak) in movers().zip(movers().rev()) {
        beats[strong] = above;
        above += odds[strong];
        prize[weak] = below;
        below += expected(weak);
    }
    prize[Rank::Spy] += expected(Rank::Marshal);
    let [spy, bomb, flag] = [Rank::Spy, Rank::Bomb, Rank::Flag].map(|rank| odds[rank]);
    Foe { square: unit.home, exposure: Exposure::of(unit), beats, prize, spy, bomb, flag, recency }
}

/// How many pieces of an army outrank each rank.
pub(super) fn superiors(army: &Army) -> [usize; Rank::COUNT] {
    let mut above = 0;
    Rank::ALL.map(|rank| {
        let before = above;
        above += army.count(rank);
        before
    })
}

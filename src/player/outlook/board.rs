//! The board as the value network sees it: from each of our pieces, from our flag, and as a whole.

use crate::game::{Rank, Side};
use crate::player::layout::{MOVERS, Place, forward};
use crate::player::network::Query;
use crate::player::overview::{Exposure, Overview};
use crate::player::panorama::{Gaze, Panorama};

// What one of our pieces sees: danger and prey at each exposure, apart for when it is face up, and then its guards.
const DANGER: usize = 0;
const PREY: usize = DANGER + Exposure::COUNT;
const WHEN_FACE_UP: usize = PREY + Exposure::COUNT;
const GUARD: usize = 2 * WHEN_FACE_UP;
/// The sum over a whole army would drown the other inputs.
const SHARE_OF_ARMY: f32 = 0.25;

pub(super) fn describe(query: &mut Query, overview: &Overview<'_>) {
    query.begin_board();
    describe_encounters(query, overview);
    describe_flag(query, overview);
    let me = overview.world.known.me;
    for side in [me, me.other()] {
        describe_places(query, overview, side);
    }
}

/// The panoramas of all our pieces that have moved or are face up, on top of each other.
fn describe_encounters(query: &mut Query, overview: &Overview<'_>) {
    let facing = forward(overview.world.known.me);
    let mut panorama = Panorama::<{ GUARD + 1 }>::default();
    for friend in overview.friends.iter().filter(|friend| friend.exposure != Exposure::Unmoved) {
        let (gaze, is_known) = (Gaze::new(friend.square, facing), friend.exposure == Exposure::Known);
        let first = if is_known { WHEN_FACE_UP } else { 0 };
        for foe in &overview.foes {
            let there = &mut panorama.at(gaze, foe.square)[first + foe.exposure as usize..];
            there[DANGER] += SHARE_OF_ARMY * 2.0 * friend.worth * foe.beats[friend.rank];
            there[PREY] += SHARE_OF_ARMY * foe.prize[friend.rank];
        }
        for guard in overview.friends.iter().filter(|other| is_known && other.rank < friend.rank) {
            panorama.at(gaze, guard.square)[GUARD] += SHARE_OF_ARMY * friend.worth;
        }
    }
    panorama.describe(query);
}

/// Around our flag: the worth of its guards, the enemies that have moved, and of those the defusers and the strong.
fn describe_flag(query: &mut Query, overview: &Overview<'_>) {
    let known = overview.world.known;
    let mut panorama = Panorama::<4>::default();
    if let Some(flag) = overview.own_flag {
        let gaze = Gaze::new(flag, forward(known.me));
        for friend in &overview.friends {
            panorama.at(gaze, friend.square)[0] += 0.5 * friend.worth;
        }
        for foe in overview.foes.iter().filter(|foe| foe.exposure != Exposure::Unmoved) {
            let [_, any, defusers, strong] = panorama.at(gaze, foe.square);
            *any += 1.0 - foe.bomb;
            *defusers += known.odds[foe.square][known.rules.defuser()];
            *strong += foe.beats[Rank::Major];
        }
    }
    panorama.describe(query);
}

/// How many of a side's pieces of each rank are likely to be in each zone, face down and face up.
fn describe_places(query: &mut Query, overview: &Overview<'_>, side: Side) {
    let (world, known) = (overview.world, overview.world.known);
    let mut counts = [[[0.0; MOVERS]; Place::ZONES]; 2];
    for unit in world.of(side).into_iter().filter_map(|square| world.unit(square)) {
        let there = &mut counts[usize::from(unit.face_up)][Place::of(known.rules, side, unit.home).zone()];
        for (count, rank) in there.iter_mut().zip(Rank::ALL) {
            *count += known.odds[unit.home][rank];
        }
    }
    query.numbers(counts.as_flattened().as_flattened().iter().map(|count: &f32| 0.4 * count.sqrt()));
}

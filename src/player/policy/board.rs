//! The board as a piece would find it after a move, facing the way that it went.

use crate::game::{Bitboard, Rank, Square};
use crate::player::geometry::within;
use crate::player::maths::squash;
use crate::player::memory::Conduct;
use crate::player::network::Query;
use crate::player::overview::{Exposure, Friend, Overview};
use crate::player::panorama::{Gaze, Panorama};

// The kinds in the panorama. Danger and prey go by exposure, and friends by whether they are face up.
const DANGER: usize = 0;
const PREY: usize = DANGER + Exposure::COUNT;
const EQUAL: usize = PREY + Exposure::COUNT;
const BOMB: usize = EQUAL + 1;
const FLAG: usize = BOMB + 1;
const ACTIVE_FOE: usize = FLAG + 1;
const STRONGER: usize = ACTIVE_FOE + 1;
const WEAKER: usize = STRONGER + 2;
const SPY: usize = WEAKER + 2;
const ACTIVE_FRIEND: usize = SPY + 1;
const OWN_FLAG: usize = ACTIVE_FRIEND + 1;
const OBSTACLE: usize = OWN_FLAG + 1;
const KINDS: usize = OBSTACLE + 1;

pub(super) fn describe(query: &mut Query, overview: &Overview<'_>, mover: &Friend, to: Square) {
    let Some(facing) = mover.square.direction_to(to) else { return };
    let Overview { view, memory, .. } = overview;
    query.begin_board();
    describe_reputation(query, mover, &memory.conduct[view.origin(mover.square)]);
    panorama(overview, mover, to, Gaze::new(to, facing)).describe(query);
}

/// What the way that a piece has come may have told the enemy, and whether it is the one that is on the move.
fn describe_reputation(query: &mut Query, mover: &Friend, conduct: &Conduct) {
    query.number(mover.recency);
    let conduct = if mover.exposure == Exposure::Known { &Conduct::default() } else { conduct };
    query.numbers(conduct.drift.map(|drift| squash(drift.into())));
    query.number(squash(conduct.steps.into()));
    for toward in [conduct.approached, conduct.neared, conduct.spared, conduct.fled] {
        query.flag(toward.ranks().any(|rank| rank < mover.rank));
        query.flag(toward.ranks().any(|rank| rank > mover.rank));
        query.number(squash(toward.strangers.into()));
    }
}

fn panorama(overview: &Overview<'_>, mover: &Friend, to: Square, gaze: Gaze) -> Panorama<KINDS> {
    let (world, rank) = (overview.world, mover.rank);
    let mut panorama = Panorama::default();
    for foe in &overview.foes {
        let there = panorama.at(gaze, foe.square);
        there[DANGER + foe.exposure as usize] += foe.beats[rank];
        there[PREY + foe.exposure as usize] += foe.prize[rank];
        there[EQUAL] += world.known.odds[foe.square][rank];
        there[BOMB] += foe.bomb;
        there[FLAG] += 2.0 * foe.flag;
        there[ACTIVE_FOE] += foe.recency;
    }
    for friend in overview.friends.iter().filter(|friend| friend.square != mover.square) {
        let there = panorama.at(gaze, friend.square);
        let kind = if friend.rank < rank { STRONGER } else { WEAKER };
        there[kind + usize::from(friend.exposure == Exposure::Known)] += friend.worth;
        there[SPY] += f32::from(friend.rank == Rank::Spy);
        there[ACTIVE_FRIEND] += friend.recency;
    }
    for flag in world.known.own_flag {
        panorama.at(gaze, flag)[OWN_FLAG] += 1.0;
    }
    let open = world.empty() | world.mobile(world.known.me) | world.of(world.known.me.other());
    for square in within(Bitboard::of(to), 2) - open {
        panorama.at(gaze, square)[OBSTACLE] += 1.0;
    }
    panorama
}

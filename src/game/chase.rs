//! The chase rule: a side that keeps threatening a fleeing enemy may not repeat a position.

use std::num::NonZeroU32;

use super::board::Board;
use super::square::by_square;
use super::trail::Trail;
use super::{BattleResult, Bitboard, BySide, Move, Ply, Side, Square};

/// The chases in progress after some ply.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Chases {
    /// The ply, counted from 1, of the first threat of each side's chase.
    since: BySide<Option<NonZeroU32>>,
    /// A hash of which piece stands where. It ignores captures, as no chase goes on past one.
    placement: u64,
}

/// The output of SplitMix64 after some steps.
const fn random(steps: usize) -> u64 {
    let mut x = (steps as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

/// A piece is known by its origin, never by its rank. Its key is odd, so that a product with it loses no bit.
static PIECE_KEYS: [u64; Square::COUNT] = by_square!(|origin| random(1 + origin.index()) | 1);
static SQUARE_KEYS: [u64; Square::COUNT] = by_square!(|square| random(1 + Square::COUNT + square.index()));

/// The hash of a placement after a plain move. Each piece adds its own key times its square's.
#[inline]
fn shifted(placement: u64, origin: Square, from: Square, to: Square) -> u64 {
    let way = SQUARE_KEYS[to.index()].wrapping_sub(SQUARE_KEYS[from.index()]);
    placement.wrapping_add(PIECE_KEYS[origin.index()].wrapping_mul(way))
}

#[inline]
fn threatens(board: &Board, side: Side, square: Square) -> bool {
    Bitboard::around(square).meets(board.of(side.other()))
}

impl Chases {
    #[inline]
    pub(super) fn is_chasing(&self, side: Side) -> bool {
        self.since[side].is_some()
    }

    /// Takes in ply `number`, which `board` already shows. `answered` is the enemy's move before it.
    #[inline(always)]
    pub(super) fn advance(&mut self, board: &Board, ply: &Ply, number: u32, answered: Option<Move>) {
        let (side, enemy) = (ply.side, ply.side.other());
        let Some(step) = &ply.step else {
            self.since = BySide::default();
            return;
        };
        if step.battle.is_some() {
            self.since = BySide::default();
        } else {
            self.placement = shifted(self.placement, step.marks.origin, step.from, step.to);
            let flees = matches!(answered, Some(Move::Piece { to, .. }) if Bitboard::around(to).contains(step.from));
            self.since[enemy] = self.since[enemy].filter(|_| flees);
        }
        let survives = step.battle.is_none_or(|battle| battle.result == BattleResult::Win);
        let threat = survives && threatens(board, side, step.to);
        self.since[side] = self.since[side].or(NonZeroU32::new(number)).filter(|_| threat);
    }

    /// Whether a chase has run too long, by ply `number`, to be searched ply by ply.
    #[inline]
    fn is_long(&self, number: usize) -> bool {
        let first = |side| self.since[side].map_or(u32::MAX, NonZeroU32::get);
        first(Side::Red).min(first(Side::Blue)) as usize <= number.saturating_sub(SCANNED)
    }
}

/// The first plies of a chase are searched one by one, so that the usual short chase needs no index.
const SCANNED: usize = 16;

/// Enough that even a chase of a whole game's length leaves only a few placements to each.
const BUCKETS: usize = 1 << 15;

/// The placements of long chases, chained by hash with the latest first.
///
/// Unlike a map, it never has to grow, and a search in it ends where the present chase began.
#[derive(Clone, Debug, Default)]
pub(super) struct ChaseIndex {
    /// The latest sighting in each bucket. It is empty until a chase runs long.
    latest: Vec<Link>,
    sightings: Vec<Sighting>,
}

/// A place among the sightings, counted from 1.
type Link = Option<NonZeroU32>;

#[derive(Clone, Copy, Debug)]
struct Sighting {
    placement: u64,
    ply: u32,
    earlier: Link,
}

fn bucket(placement: u64) -> usize {
    (placement >> (u64::BITS - BUCKETS.ilog2())) as usize
}

impl ChaseIndex {
    #[inline]
    pub(super) fn record(&mut self, chases: &Chases, number: usize) {
        if chases.is_long(number) {
            self.add(chases.placement, number as u32);
        }
    }

    #[inline(never)]
    fn add(&mut self, placement: u64, ply: u32) {
        self.latest.resize(BUCKETS, None);
        let latest = &mut self.latest[bucket(placement)];
        self.sightings.push(Sighting { placement, ply, earlier: *latest });
        *latest = NonZeroU32::new(self.sightings.len() as u32);
    }

    /// Forgets ply `number`, which must be the last.
    pub(super) fn forget(&mut self, number: usize) {
        if let Some(last) = self.sightings.pop_if(|last| last.ply as usize == number) {
            self.latest[bucket(last.placement)] = last.earlier;
        }
    }

    /// Whether a placement was seen after ply `first` or a later one.
    fn has_seen(&self, placement: u64, first: u32) -> bool {
        let follow = |link: Link| link.map(|place| &self.sightings[place.get() as usize - 1]);
        let latest = self.latest.get(bucket(placement)).copied().flatten();
        let chain = std::iter::successors(follow(latest), |sighting| follow(sighting.earlier));
        chain.take_while(|sighting| sighting.ply >= first).any(|sighting| sighting.placement == placement)
    }
}

/// All that the chase rule needs to know of the plies before the last.
#[derive(Clone, Copy, Debug)]
pub(super) struct Past<'a> {
    /// The trail after each number of plies, from 0, short of the present one.
    pub(super) trails: &'a [Trail],
    pub(super) index: &'a ChaseIndex,
}

impl Past<'_> {
    /// Whether the chase rule bars a move that is otherwise legal.
    pub(super) fn bars(&self, board: &Board, now: &Trail, side: Side, from: Square, to: Square) -> bool {
        let Some(first) = now.chases.since[side] else { return false };
        let straight_back = now.last[side] == Some(Move::Piece { from: to, to: from });
        if straight_back || board.piece_at(to).is_some() || !threatens(board, side, to) {
            return false;
        }
        let placement = shifted(now.chases.placement, board.origin(from), from, to);
        let mut early = self.trails.iter().skip(first.get() as usize).take(SCANNED);
        early.any(|trail| trail.chases.placement == placement) || self.index.has_seen(placement, first.get())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placements_that_share_a_bucket_are_told_apart() {
        let mut index = ChaseIndex::default();
        let seen = |index: &ChaseIndex, first| [1, 2, 3].map(|placement| index.has_seen(placement, first));
        assert_eq!(seen(&index, 1), [false; 3]);
        [(1, 20), (2, 21), (1, 30)].into_iter().for_each(|(placement, ply)| index.add(placement, ply));
        index.forget(31);
        assert_eq!((seen(&index, 21), seen(&index, 22)), ([true, true, false], [true, false, false]));
        index.forget(30);
        assert_eq!((seen(&index, 20), seen(&index, 21)), ([true, true, false], [false, true, false]));
    }
}

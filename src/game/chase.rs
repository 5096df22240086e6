//! The chase rule: a side that keeps threatening a fleeing enemy may not repeat a position.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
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

/// The placements of long chases, each with the last ply that showed it.
#[derive(Clone, Debug, Default)]
pub(super) struct ChaseIndex {
    last_seen: HashMap<u64, u32, BuildHasherDefault<Prehashed>>,
    /// What each entry replaced, for taking plies back.
    replaced: Vec<Option<u32>>,
}

/// A hasher for keys that are hashes already.
#[derive(Default)]
struct Prehashed(u64);

impl Hasher for Prehashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl ChaseIndex {
    #[inline]
    pub(super) fn record(&mut self, chases: &Chases, number: usize) {
        if chases.is_long(number) {
            self.replaced.push(self.last_seen.insert(chases.placement, number as u32));
        }
    }

    /// Undoes the last call of [`record`](Self::record), given its arguments.
    pub(super) fn forget(&mut self, chases: &Chases, number: usize) {
        if chases.is_long(number) {
            match self.replaced.pop().flatten() {
                Some(earlier) => self.last_seen.insert(chases.placement, earlier),
                None => self.last_seen.remove(&chases.placement),
            };
        }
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
        early.any(|trail| trail.chases.placement == placement)
            || self.index.last_seen.get(&placement).is_some_and(|&seen| seen >= first.get())
    }
}

//! The chase rule: a side that keeps threatening a fleeing enemy may not repeat a position.

use std::num::NonZeroU32;

use super::board::Board;
use super::square::by_square;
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

    /// How many plies came before a side's chase, if it is chasing.
    pub(super) fn plies_before(&self, side: Side) -> Option<usize> {
        self.since[side].map(|first| first.get() as usize - 1)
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

    /// Whether a chase that still goes on began with this ply or an earlier one.
    #[inline]
    pub(super) fn began_by(&self, ply: usize) -> bool {
        // Less one, the ply of no chase wraps round to the greatest number.
        let start = |side| self.since[side].map_or(0, NonZeroU32::get).wrapping_sub(1);
        (start(Side::Red).min(start(Side::Blue)) as usize) < ply
    }

    #[inline]
    pub(super) fn placement(&self) -> u64 {
        self.placement
    }

    /// What a move must not repeat, if the rule applies to it at all. `last` is the same side's move before it.
    pub(super) fn forbids(
        &self,
        board: &Board,
        side: Side,
        last: Option<Move>,
        from: Square,
        to: Square,
    ) -> Option<Repeat> {
        let since = self.since[side]?.get();
        let straight_back = last == Some(Move::Piece { from: to, to: from });
        let is_attack = board.piece_at(to).is_some();
        if straight_back || is_attack || !threatens(board, side, to) {
            return None;
        }
        let placement = shifted(self.placement, board.origin(from), from, to);
        Some(Repeat { placement, since })
    }
}

/// The placement after a threat, which is barred if it has been seen after ply `since` or a later one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Repeat {
    pub(super) placement: u64,
    pub(super) since: u32,
}

//! Which moves the search tries below its root. On so wide a board, most could not matter in time.

use arrayvec::ArrayVec;

use super::pursuit::Chases;
use crate::game::{Bitboard, Rank, Side, Square};
use crate::player::geometry::{in_sight, within};
use crate::player::world::World;

/// Past this ply, a line of play keeps within `FOCUS` steps of its last two moves.
const FREE_PLIES: u8 = 2;
const FOCUS: u8 = 2;

/// With no more pieces than this, a side may be hurt by having to move.
const FEW: usize = 2;

/// Moves beyond its room are left untried.
pub(super) type Moves = ArrayVec<(Square, Square), 96>;

/// Where a line of play stands.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub(super) side: Side,
    /// The plies still to search.
    pub(super) depth: u8,
    /// The plies since the root.
    pub(super) ply: u8,
    /// Where the last two moves ended, the latest first.
    recent: [Bitboard; 2],
    pub(super) chases: Chases,
}

impl Line {
    pub(super) fn root(side: Side, depth: u8, chases: Chases) -> Self {
        Self { side, depth, ply: 0, recent: Default::default(), chases }
    }

    /// The same line with less depth.
    pub(super) fn shortened(self, plies: u8) -> Self {
        Self { depth: self.depth.saturating_sub(plies), ..self }
    }

    /// The line after an attack on a square, or after a wait. A step then sets the chases.
    #[inline]
    pub(super) fn after(self, to: Option<Square>) -> Self {
        let recent = [to.map_or(Bitboard::EMPTY, Bitboard::of), self.recent[0]];
        Self { side: self.side.other(), depth: self.depth - 1, ply: self.ply + 1, recent, chases: self.chases.ended() }
    }
}

impl World<'_> {
    /// Whether a side is taken to have a harmless move somewhere, and so may leave things as they are.
    #[inline]
    pub(super) fn can_wait(&self, side: Side) -> bool {
        let free = self.summary.armed & self.of(side) & self.empty().neighbours();
        (self.known.rules.passing() && !free.is_empty()) || free.len() > FEW
    }

    pub(super) fn attacks(&self, side: Side) -> Moves {
        let (own, foes) = (self.of(side), self.of(side.other()));
        let mut attacks = Moves::new();
        let mut add = |from, targets: Bitboard| {
            for to in targets.into_iter().filter(|&to| self.may_repeat(side, from, to)) {
                let _ = attacks.try_push((from, to));
            }
        };
        for from in self.summary.armed & own & foes.neighbours() {
            add(from, Bitboard::around(from) & foes);
        }
        // From afar a scout gains only by hitting the flag or the spy. What it learns is left to the root.
        if self.known.rules.scout_strike() && self.summary.scouts.meets(own) {
            for to in self.summary.prey & foes {
                for from in
                    in_sight(Bitboard::of(to), self.empty()) & ((self.summary.scouts & own) - Bitboard::around(to))
                {
                    add(from, Bitboard::of(to));
                }
            }
        }
        attacks
    }

    /// The pieces that a side may set out after. The search knows our ranks, so an enemy that could
    /// choose among our face-down pieces would always find the weak ones.
    #[inline]
    fn quarry(&self, side: Side) -> Bitboard {
        let foes = self.of(side.other());
        if side == self.known.me { foes } else { foes & (self.summary.face_up | within(self.known.own_flag, 1)) }
    }

    /// The moves to empty squares that may bear on a battle within the line's depth, the likeliest first.
    pub(super) fn manoeuvres(&self, line: Line, can_wait: bool) -> Moves {
        let (foes, empty, mobile) = (self.of(line.side.other()), self.empty(), self.mobile(line.side));
        let mut moves = Moves::new();
        let mut add = |from, targets: Bitboard| {
            for to in targets.into_iter().filter(|&to| self.may_repeat(line.side, from, to)) {
                let _ = moves.try_push((from, to));
            }
        };
        let engaged = mobile & (foes & self.summary.armed).neighbours();
        let pressed = engaged & line.recent[0].neighbours();
        for from in pressed.into_iter().chain(engaged - pressed) {
            add(from, Bitboard::around(from) & empty);
        }
        let mut zone = Bitboard::ALL;
        if can_wait {
            zone = within(self.quarry(line.side), (line.depth / 2 + 1).clamp(2, 3));
            if line.ply > FREE_PLIES {
                zone &= within(line.recent[0] | line.recent[1], FOCUS);
            }
        }
        let others = if can_wait { mobile } else { self.summary.armed & self.of(line.side) } - engaged;
        for from in others & (zone & empty).neighbours() {
            add(from, Bitboard::around(from) & empty & zone);
        }
        // A scout that is known as one may also run: to aim at the flag, or when it has to move.
        let aims = if can_wait { in_sight(self.known.own_flag & foes, empty) } else { Bitboard::ALL };
        for from in (self.summary.scouts & mobile).only_if(aims.meets(empty)) {
            if self.unit(from).is_some_and(|unit| unit.ranks.only() == Some(Rank::Scout)) {
                add(from, (in_sight(Bitboard::of(from), empty) & empty & aims) - Bitboard::around(from));
            }
        }
        moves
    }
}

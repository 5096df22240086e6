//! What can be concluded about pieces whose ranks a board does not hold.
//!
//! The facts are the ranks not yet seen, and that a piece which has moved is no bomb or flag.

use super::board::Board;
use super::{Army, Bitboard, Rank, RankSet, Rules, Side, Square};

/// Which pieces count when a question depends on unknown ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    /// Those that qualify whatever the unknown ranks are.
    Surely,
    /// Those that qualify for some choice of them.
    Perhaps,
}

/// One side's pieces of unknown rank, and the ranks that are left for them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unseen {
    pub(crate) ranks: Army,
    pub(super) moved: Bitboard,
    pub(super) unmoved: Bitboard,
}

impl Unseen {
    pub(super) fn new(rules: &Rules, board: &Board, side: Side) -> Self {
        let ranks = rules.army_of(side).without(&board.lost[side]);
        let mut unseen = Self { ranks, moved: Bitboard::EMPTY, unmoved: Bitboard::EMPTY };
        for square in board.of(side) {
            match board.piece_at(square).map(|piece| (piece.rank, piece.moved)) {
                Some((Some(rank), _)) => unseen.ranks.remove(rank),
                Some((None, true)) => unseen.moved |= Bitboard::of(square),
                _ => unseen.unmoved |= Bitboard::of(square),
            }
        }
        unseen
    }

    /// Whether there is a rank that moves for each piece that has moved.
    pub(super) fn has_enough_movers(&self) -> bool {
        self.moved.len() <= self.ranks.movable()
    }

    /// The share of all fitting placements in which a piece that has `moved`, or has not, is a `rank`.
    ///
    /// The moved pieces draw evenly from the ranks that move; the others share what is left.
    pub(crate) fn odds(&self, moved: bool, rank: Rank) -> f64 {
        let (count, movable) = (self.ranks.count(rank), self.ranks.movable());
        let (share, whole) = match (moved, rank.can_move()) {
            (true, true) => (count, movable),
            (true, false) => (0, 1),
            (false, true) => (count * (movable - self.moved.len()), movable * self.unmoved.len()),
            (false, false) => (count, self.unmoved.len()),
        };
        if share == 0 { 0.0 } else { share as f64 / whole as f64 }
    }

    /// The ranks whose [odds](Self::odds) are above zero.
    pub(crate) fn candidates(&self, moved: bool) -> RankSet {
        let may_move = moved || self.ranks.movable() > self.moved.len();
        let fits = |rank: &Rank| if rank.can_move() { may_move } else { !moved };
        self.ranks.counts().map(|(rank, _)| rank).filter(fits).collect()
    }

    /// The pieces that surely, or perhaps, have a `wanted` rank.
    pub(super) fn such_that(&self, bound: Bound, wanted: impl Fn(Rank) -> bool) -> Bitboard {
        let qualifies = |moved| match bound {
            Bound::Surely => self.candidates(moved).iter().all(&wanted),
            Bound::Perhaps => self.candidates(moved).iter().any(&wanted),
        };
        self.moved.only_if(qualifies(true)) | self.unmoved.only_if(qualifies(false))
    }

    /// Whether the facts leave each piece just one rank.
    pub(super) fn is_settled(&self) -> bool {
        let settled = |pieces: Bitboard, moved| pieces.is_empty() || self.candidates(moved).only().is_some();
        settled(self.moved, true) && settled(self.unmoved, false)
    }
}

impl Board {
    /// The ranks that the piece on a square could have.
    pub(super) fn candidates(&self, rules: &Rules, square: Square) -> RankSet {
        self.piece_at(square).map_or(RankSet::EMPTY, |piece| match piece.rank {
            Some(rank) => RankSet::of(rank),
            None => Unseen::new(rules, self, piece.side).candidates(piece.moved),
        })
    }

    /// Whether every rank of a side is known, or follows from what is.
    #[inline(always)]
    pub(super) fn knows(&self, rules: &Rules, side: Side) -> bool {
        !self.has_unknown(side) || self.can_conclude(rules, side)
    }

    #[cold]
    fn can_conclude(&self, rules: &Rules, side: Side) -> bool {
        Unseen::new(rules, self, side).is_settled()
    }

    /// Writes in those ranks of a side that are certain.
    pub(super) fn conclude(&mut self, rules: &Rules, side: Side) {
        let unseen = Unseen::new(rules, self, side);
        for (pieces, moved) in [(unseen.moved, true), (unseen.unmoved, false)] {
            let rank = unseen.candidates(moved).only();
            pieces.into_iter().for_each(|square| self.set_rank(square, rank));
        }
    }
}

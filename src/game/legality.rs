//! Which moves are legal: listing them all, and checking one.

use std::ops::{ControlFlow, Deref, DerefMut};

use arrayvec::ArrayVec;

use super::board::Board;
use super::chase::Past;
use super::knowledge::{Bound, Unseen};
use super::ply::{Battle, Step};
use super::trail::Trail;
use super::{BattleResult, Bitboard, Direction, IllegalMove, Move, MoveError, Piece, Ply, Rank, Rules, Side, Square};

/// No square can be reached from more than four directions, and then there is the pass.
const MOST_MOVES: usize = 4 * Square::COUNT + 1;

/// Moves, held without allocation and in no promised order. It dereferences to a slice.
#[derive(Clone, Debug, Default)]
pub struct MoveList(ArrayVec<Move, MOST_MOVES>);

impl Deref for MoveList {
    type Target = [Move];
    #[inline]
    fn deref(&self) -> &[Move] {
        &self.0
    }
}

impl DerefMut for MoveList {
    fn deref_mut(&mut self) -> &mut [Move] {
        &mut self.0
    }
}

/// The pieces of one side that are taken to move, and those of them that are taken for scouts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Movers {
    pub(super) all: Bitboard,
    pub(super) scouts: Bitboard,
}

/// Everything that decides whether a move is legal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation<'a> {
    pub(super) rules: &'a Rules,
    pub(super) board: &'a Board,
    pub(super) trail: &'a Trail,
    pub(super) past: Past<'a>,
}

impl Situation<'_> {
    #[inline]
    pub(super) fn movers(&self, side: Side, bound: Bound) -> Movers {
        let mut movers = Movers { all: self.board.known_movers(side), scouts: self.board.known_scouts(side) };
        if !self.board.unknown(side).is_empty() {
            let unseen = Unseen::new(self.rules, self.board, side);
            movers.all |= unseen.such_that(bound, Rank::can_move);
            movers.scouts |= unseen.such_that(bound, |rank| rank == Rank::Scout);
        }
        movers
    }

    /// The squares that are neither a lake nor held by `side`.
    #[inline]
    fn open_to(&self, side: Side) -> Bitboard {
        Bitboard::ALL - self.rules.lakes() - self.board.of(side)
    }

    /// Whether a repetition rule could bar any move of this side. Mostly none can.
    #[inline]
    fn is_restricted(&self, side: Side) -> bool {
        self.trail.chases.is_chasing(side)
            || self.rules.two_square().is_some_and(|limit| self.trail.series[side].is_at(limit))
    }

    fn repetition(&self, side: Side, from: Square, to: Square) -> Result<(), IllegalMove> {
        if self.rules.two_square().is_some_and(|limit| self.trail.series[side].bars(limit, from, to)) {
            Err(IllegalMove::TwoSquare)
        } else if self.past.bars(self.board, self.trail, side, from, to) {
            Err(IllegalMove::Chase)
        } else {
            Ok(())
        }
    }

    /// Visits each legal move of `movers` until the visitor breaks off.
    #[inline]
    fn visit_moves(
        &self,
        side: Side,
        movers: Movers,
        mut visit: impl FnMut(Square, Square) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let restricted = self.is_restricted(side);
        let open = self.open_to(side);
        let empty = open - self.board.of(side.other());
        let open_from_afar = if self.rules.scout_strike() { open } else { empty };
        for direction in Direction::ALL {
            // All pieces take their first step together, then all scouts their second, and so on.
            let mut targets = movers.all.shift(direction) & open;
            let mut runners = movers.scouts.shift(direction);
            let mut steps = 1;
            while !targets.is_empty() {
                for to in targets {
                    let from = to.offset(direction, -steps);
                    if !restricted || self.repetition(side, from, to).is_ok() {
                        visit(from, to)?;
                    }
                }
                runners = (runners & empty).shift(direction);
                targets = runners & open_from_afar;
                steps += 1;
            }
        }
        ControlFlow::Continue(())
    }

    pub(super) fn any_move(&self, side: Side, movers: Movers, mut wanted: impl FnMut(Square, Square) -> bool) -> bool {
        let visit = |from, to| if wanted(from, to) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.visit_moves(side, movers, visit).is_break()
    }

    #[inline]
    pub(super) fn has_move(&self, side: Side, movers: Movers) -> bool {
        if self.is_restricted(side) {
            self.any_move(side, movers, |_, _| true)
        } else {
            movers.all.neighbours().meets(self.open_to(side))
        }
    }

    /// The legal moves of a side, or none if they depend on ranks that are unknown.
    #[inline]
    pub(super) fn legal_moves(&self, side: Side) -> MoveList {
        let mut moves = MoveList::default();
        if self.board.knows(self.rules, side) {
            let _ = self.visit_moves(side, self.movers(side, Bound::Surely), |from, to| {
                moves.0.push(Move::Piece { from, to });
                ControlFlow::Continue(())
            });
            if self.rules.passing() {
                moves.0.push(Move::Pass);
            }
        }
        moves
    }

    /// Checks a move, with the `ranks` of its battle if they were given. Applying the result cannot fail.
    #[inline]
    pub(super) fn check(&self, side: Side, played: Move, ranks: Option<(Rank, Rank)>) -> Result<Ply, MoveError> {
        let step = match played {
            Move::Pass if self.rules.passing() => None,
            Move::Pass => return Err(IllegalMove::NoPass.into()),
            Move::Piece { from, to } => Some(self.check_step(side, from, to, ranks)?),
        };
        let ply = Ply { side, step };
        if ranks.is_some() && ply.battle().is_none() { Err(MoveError::NoBattle) } else { Ok(ply) }
    }

    #[inline]
    fn check_step(&self, side: Side, from: Square, to: Square, ranks: Option<(Rank, Rank)>) -> Result<Step, MoveError> {
        let (piece, long) = self.check_path(side, from, to)?;
        let fits = |rank: Rank| if long { rank == Rank::Scout } else { rank.can_move() };
        if piece.rank.is_none() && self.board.candidates(self.rules, from).keep(fits).is_empty() {
            return Err(MoveError::Contradiction(from));
        }
        let battle = match self.board.piece_at(to) {
            None => None,
            Some(target) => {
                let attacker = self.settle(from, fits, ranks.map(|(attacker, _)| attacker))?;
                let defender = self.settle(to, |_| true, ranks.map(|(_, defender)| defender))?;
                let result = self.rules.battle(attacker, defender);
                Some(Battle {
                    attacker,
                    defender,
                    result,
                    defender_marks: self.board.marks(to, target),
                    defender_advances: result == BattleResult::Loss && self.rules.advances(defender),
                })
            }
        };
        Ok(Step { from, to, marks: self.board.marks(from, piece), long, battle })
    }

    /// The rank with which the piece on `square` fights.
    fn settle(&self, square: Square, fits: impl Fn(Rank) -> bool, given: Option<Rank>) -> Result<Rank, MoveError> {
        let candidates = self.board.candidates(self.rules, square);
        match given {
            Some(rank) if candidates.contains(rank) && fits(rank) => Ok(rank),
            Some(_) => Err(MoveError::Contradiction(square)),
            None => candidates.only().or_else(|| candidates.keep(fits).only()).ok_or(MoveError::RanksNeeded),
        }
    }

    /// Returns the piece, and whether the move is long. A piece of unknown rank may try anything a scout may.
    #[inline]
    fn check_path(&self, side: Side, from: Square, to: Square) -> Result<(Piece, bool), IllegalMove> {
        let piece = self.board.piece_at(from).ok_or(IllegalMove::NoPiece)?;
        if piece.side != side {
            return Err(IllegalMove::WrongSide);
        }
        if piece.rank.is_some_and(|rank| !rank.can_move()) {
            return Err(IllegalMove::Immobile);
        }
        let direction = from.direction_to(to).ok_or(IllegalMove::NotStraight)?;
        let mut square = from.offset(direction, 1);
        let long = square != to;
        if long && piece.rank.is_some_and(|rank| rank != Rank::Scout) {
            return Err(IllegalMove::TooFar);
        }
        loop {
            if self.rules.is_lake(square) {
                return Err(IllegalMove::Lake);
            }
            match self.board.piece_at(square) {
                Some(_) if square != to => return Err(IllegalMove::Blocked),
                Some(target) if target.side == side => return Err(IllegalMove::OwnPiece),
                Some(_) if long && !self.rules.scout_strike() => return Err(IllegalMove::ScoutStrike),
                _ if square == to => break,
                _ => square = square.offset(direction, 1),
            }
        }
        if self.is_restricted(side) {
            self.repetition(side, from, to)?;
        }
        Ok((piece, long))
    }
}

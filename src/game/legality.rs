//! Which moves are legal: listing them all, and checking one.

use super::board::Board;
use super::knowledge::{Bound, Unseen};
use super::past::Past;
use super::ply::{Battle, Step};
use super::trail::Trail;
use super::{
    BattleResult, Bitboard, Direction, IllegalMove, Move, MoveError, MoveList, Piece, Ply, Rank, Rules, Side, Square,
};

/// The pieces of one side that are taken to move, and those of them that are taken for scouts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Movers {
    pub(super) all: Bitboard,
    pub(super) scouts: Bitboard,
}

impl Movers {
    #[cold]
    fn among_unknown(rules: &Rules, board: &Board, side: Side, bound: Bound) -> Self {
        let unseen = Unseen::new(rules, board, side);
        Self {
            all: unseen.such_that(bound, Rank::can_move),
            scouts: unseen.such_that(bound, |rank| rank == Rank::Scout),
        }
    }
}

/// Everything that decides whether a move is legal.
#[derive(Clone, Copy, Debug)]
pub(super) struct Situation<'a> {
    pub(super) rules: &'a Rules,
    pub(super) board: &'a Board,
    pub(super) trail: &'a Trail,
    pub(super) past: &'a Past,
}

impl Situation<'_> {
    #[inline(always)]
    pub(super) fn movers(&self, side: Side, bound: Bound) -> Movers {
        let mut movers = Movers { all: self.board.known_movers(side), scouts: self.board.known_scouts(side) };
        if self.board.has_unknown(side) {
            let unknown = Movers::among_unknown(self.rules, self.board, side, bound);
            movers.all |= unknown.all;
            movers.scouts |= unknown.scouts;
        }
        movers
    }

    /// The squares that are land and not held by `side`.
    #[inline]
    fn open_to(&self, side: Side) -> Bitboard {
        self.rules.land() - self.board.of(side)
    }

    /// Whether a repetition rule could bar any move of this side. Mostly none can.
    #[inline]
    fn is_restricted(&self, side: Side) -> bool {
        self.trail.chases.is_chasing(side) | self.trail.at_two_square_limit[side]
    }

    fn repetition(&self, side: Side, from: Square, to: Square) -> Result<(), IllegalMove> {
        if self.rules.two_square().is_some_and(|limit| self.trail.series[side].bars(limit, from, to)) {
            Err(IllegalMove::TwoSquare)
        } else if self.repeats_chase(side, from, to) {
            Err(IllegalMove::Chase)
        } else {
            Ok(())
        }
    }

    fn repeats_chase(&self, side: Side, from: Square, to: Square) -> bool {
        let forbidden = self.trail.chases.forbids(self.board, side, self.trail.last[side], from, to);
        forbidden.is_some_and(|repeat| self.past.has_seen(repeat))
    }

    /// Lists the moves of `movers` that are legal unless a repetition rule bars them.
    #[inline(always)]
    fn list_unrestricted(&self, moves: &mut MoveList, side: Side, movers: Movers) {
        let open = self.open_to(side);
        let free = open.neighbours();
        let (own, enemy) = (self.board.obstacles(side), self.board.obstacles(side.other()));
        let mut filler = moves.refill();
        filler.add_steps((movers.all - movers.scouts) & free, open);
        filler.add_runs(movers.scouts & free, own, enemy, self.rules.scout_strike());
    }

    pub(super) fn any_move(&self, side: Side, movers: Movers, mut wanted: impl FnMut(Square, Square) -> bool) -> bool {
        let mut moves = MoveList::default();
        self.list_unrestricted(&mut moves, side, movers);
        moves.iter().any(|&listed| {
            matches!(listed, Move::Piece { from, to } if self.repetition(side, from, to).is_ok() && wanted(from, to))
        })
    }

    #[inline(always)]
    pub(super) fn has_move(&self, side: Side, movers: Movers) -> bool {
        // The steps in one direction nearly always settle it.
        let open = self.open_to(side);
        let ahead = movers.all.shift(Direction::Up) & open;
        if self.is_restricted(side) {
            ahead.into_iter().any(|to| self.repetition(side, to.offset(Direction::Down, 1), to).is_ok())
                || self.any_move(side, movers, |_, _| true)
        } else {
            !ahead.is_empty() || movers.all.neighbours().meets(open)
        }
    }

    /// Fills a list with the legal moves of a side, or with none if they depend on ranks that are unknown.
    #[inline(always)]
    pub(super) fn list_moves(&self, moves: &mut MoveList, side: Side) {
        if !self.board.knows(self.rules, side) {
            return moves.clear();
        }
        self.list_unrestricted(moves, side, self.movers(side, Bound::Surely));
        if self.is_restricted(side) {
            self.drop_repetitions(moves, side);
        }
        if self.rules.passing() {
            moves.push(Move::Pass);
        }
    }

    #[inline(never)]
    fn drop_repetitions(self, moves: &mut MoveList, side: Side) {
        moves.retain(|listed| matches!(listed, Move::Piece { from, to } if self.repetition(side, from, to).is_ok()));
    }

    /// The ply of a legal move to an empty square, with no check that it is one.
    #[inline(always)]
    pub(super) fn quiet_ply(&self, side: Side, from: Square, to: Square) -> Option<Ply> {
        let marks = self.board.marks(from, self.board.piece_at(from)?);
        let long = !Bitboard::around(from).contains(to);
        Some(Ply { side, step: Some(Step { from, to, marks, long, battle: None }) })
    }

    /// Checks a move, with the `ranks` of its battle if they were given. Applying the result cannot fail.
    #[inline(always)]
    pub(super) fn check(&self, side: Side, played: Move, ranks: Option<(Rank, Rank)>) -> Result<Ply, MoveError> {
        let step = match played {
            Move::Pass if self.rules.passing() => None,
            Move::Pass => return Err(IllegalMove::NoPass.into()),
            Move::Piece { from, to } => Some(self.check_step(side, from, to, ranks)?),
        };
        let ply = Ply { side, step };
        if ranks.is_some() && ply.battle().is_none() { Err(MoveError::NoBattle) } else { Ok(ply) }
    }

    #[inline(always)]
    fn check_step(&self, side: Side, from: Square, to: Square, ranks: Option<(Rank, Rank)>) -> Result<Step, MoveError> {
        let target = self.board.piece_at(to);
        let (piece, long) =
            self.check_path(side, from, to, target).map_err(|reason| self.first_reason(reason, from, to))?;
        let fits = |rank: Rank| if long { rank == Rank::Scout } else { rank.can_move() };
        if piece.rank.is_none() && self.board.candidates(self.rules, from).keep(fits).is_empty() {
            return Err(MoveError::Contradiction(from));
        }
        let battle = match target {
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

    /// A move that leaves the board always fails some other check too, so only a refused move pays for this one.
    #[cold]
    fn first_reason(&self, found: IllegalMove, from: Square, to: Square) -> IllegalMove {
        let board = self.rules.squares();
        if board.contains(from) && board.contains(to) { found } else { IllegalMove::OffBoard }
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
    #[inline(always)]
    fn check_path(
        &self,
        side: Side,
        from: Square,
        to: Square,
        target: Option<Piece>,
    ) -> Result<(Piece, bool), IllegalMove> {
        let piece = self.board.piece_at(from).ok_or(IllegalMove::NoPiece)?;
        if piece.side != side {
            return Err(IllegalMove::WrongSide);
        }
        if piece.rank.is_some_and(|rank| !rank.can_move()) {
            return Err(IllegalMove::Immobile);
        }
        let long = !Bitboard::around(from).contains(to);
        if long {
            self.check_run(piece, from, to)?;
        }
        if !self.rules.land().contains(to) {
            return Err(IllegalMove::Lake);
        }
        match target {
            Some(target) if target.side == side => return Err(IllegalMove::OwnPiece),
            Some(_) if long && !self.rules.scout_strike() => return Err(IllegalMove::ScoutStrike),
            _ => {}
        }
        if self.is_restricted(side) {
            self.repetition(side, from, to)?;
        }
        Ok((piece, long))
    }

    /// Checks the way to a square that is not next to the piece, short of that square itself.
    fn check_run(&self, piece: Piece, from: Square, to: Square) -> Result<(), IllegalMove> {
        let direction = from.direction_to(to).ok_or(IllegalMove::NotStraight)?;
        if piece.rank.is_some_and(|rank| rank != Rank::Scout) {
            return Err(IllegalMove::TooFar);
        }
        let mut square = from.offset(direction, 1);
        while square != to {
            if !self.rules.land().contains(square) {
                return Err(IllegalMove::Lake);
            }
            if self.board.piece_at(square).is_some() {
                return Err(IllegalMove::Blocked);
            }
            square = square.offset(direction, 1);
        }
        Ok(())
    }
}

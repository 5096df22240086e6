//! Positions, from which a game can begin with no setups.

use super::board::Board;
use super::knowledge::Unseen;
use super::{Army, Bitboard, BySide, Piece, PositionError, Rank, Rules, Side, Square, Viewer};
use crate::refusal::{Cause, Ranks};

/// The pieces on a board and the side to move, with no history.
///
/// It parses from, and displays as, the words after the protocol's `setposition`. A side may have
/// pieces of unknown rank if the position says what that side has [lost](Self::with_lost).
///
/// ```
/// use stratego::{Game, Position, Rank, Viewer};
///
/// let position: Position = "red a1=rF e4=r1 e6=b?+ j10=b? lost blue 2899SB".parse()?;
/// let game = Game::from_position("barrage".parse()?, position)?;
///
/// // Blue has only its marshal and its flag left, and a flag cannot have moved.
/// let piece = game.view(Viewer::All).piece_at("e6".parse()?);
/// assert_eq!(piece.unwrap().rank, Some(Rank::Marshal));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The side to move.
    pub turn: Side,
    /// The pieces, in board order.
    pub pieces: Vec<(Square, Piece)>,
    lost: BySide<Option<Army>>,
}

impl Position {
    /// A position, which [`Game::from_position`](super::Game::from_position) checks against the rules.
    pub fn new(turn: Side, pieces: impl IntoIterator<Item = (Square, Piece)>) -> Self {
        let mut pieces: Vec<_> = pieces.into_iter().collect();
        pieces.sort_unstable_by_key(|&(square, _)| square);
        Self { turn, pieces, lost: BySide::default() }
    }

    /// Says which pieces a side has lost. Where all its ranks are known, that follows and may be left out.
    #[must_use]
    pub fn with_lost(mut self, side: Side, lost: Army) -> Self {
        self.lost[side] = Some(lost);
        self
    }

    /// The pieces that a side has lost, if the position says.
    pub fn lost(&self, side: Side) -> Option<Army> {
        self.lost[side]
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.pieces.iter().find(|&&(at, _)| at == square).map(|&(_, piece)| piece)
    }

    fn pieces_of(&self, side: Side) -> impl Iterator<Item = Piece> {
        self.pieces.iter().map(|&(_, piece)| piece).filter(move |piece| piece.side == side)
    }

    fn has_unknown(&self, side: Side) -> bool {
        self.pieces_of(side).any(|piece| piece.rank.is_none())
    }

    fn known_ranks(&self, side: Side) -> Army {
        self.pieces_of(side).filter_map(|piece| piece.rank).collect()
    }

    /// What a side has lost: as stated, or else all of its army that is not on the board.
    fn losses(&self, rules: &Rules, side: Side) -> Army {
        self.lost[side].unwrap_or_else(|| rules.army_of(side).without(&self.known_ranks(side)))
    }

    /// States the losses of just those sides that have unknown pieces.
    pub(super) fn with_needed_losses(mut self, lost: BySide<Army>) -> Self {
        self.lost = BySide::from_fn(|side| self.has_unknown(side).then_some(lost[side]));
        self
    }

    /// The same position without the ranks that a viewer cannot see.
    pub(crate) fn as_seen_by(&self, rules: &Rules, viewer: Viewer) -> Self {
        let lost = BySide::from_fn(|side| self.losses(rules, side));
        let mut seen = self.clone();
        for (_, piece) in &mut seen.pieces {
            if !viewer.sees(*piece) {
                piece.rank = None;
            }
        }
        seen.with_needed_losses(lost)
    }

    /// The board, if the position could arise under these rules.
    pub(super) fn board(&self, rules: &Rules) -> Result<Board, PositionError> {
        if let Some(square) = Bitboard::first_repeated(self.pieces.iter().map(|&(square, _)| square)) {
            return Err(PositionError::Repeated(square));
        }
        for &(square, piece) in &self.pieces {
            self.check_piece(rules, square, piece)?;
        }
        let mut board = Board::new(rules.land(), self.pieces.iter().copied());
        for side in Side::ALL {
            board.lost[side] = self.losses(rules, side);
            self.check_army(rules, side, &board.lost[side])?;
            if !Unseen::new(rules, &board, side).has_enough_movers() {
                return Err(PositionError::TooManyMoved(side));
            }
        }
        Ok(board)
    }

    fn check_piece(&self, rules: &Rules, square: Square, piece: Piece) -> Result<(), PositionError> {
        match piece.rank {
            None if piece.face_up => Err(PositionError::FaceUpUnknown(square)),
            None if self.lost[piece.side].is_none() => Err(PositionError::UnknownRank(square)),
            _ if !rules.squares().contains(square) => Err(PositionError::OffBoard(square)),
            _ if rules.is_lake(square) => Err(PositionError::Lake(square)),
            Some(rank) if piece.moved && !rank.can_move() => Err(PositionError::CannotHaveMoved(square)),
            _ => Ok(()),
        }
    }

    /// The pieces, standing or lost, that a side's army does not hold.
    fn surplus(&self, rules: &Rules, side: Side, lost: &Army) -> Army {
        let named: Army = self.known_ranks(side).pieces().chain(lost.pieces()).collect();
        named.without(rules.army_of(side))
    }

    /// The cause of this position's error, with the values of which the error has only the English.
    pub(crate) fn cause_of(&self, rules: &Rules, error: PositionError) -> Cause {
        let PositionError::TooMany(side, _) = error else { return error.into() };
        let extra = self.surplus(rules, side, &self.losses(rules, side));
        Cause::BeyondArmy { side, toomany: Ranks::new(rules, &extra) }
    }

    /// Checks that a side's pieces and its losses make up its army.
    fn check_army(&self, rules: &Rules, side: Side, lost: &Army) -> Result<(), PositionError> {
        let army = rules.army_of(side);
        let extra = self.surplus(rules, side, lost);
        if extra.size() > 0 {
            return Err(PositionError::TooMany(side, Ranks::new(rules, &extra).to_string()));
        }
        if lost.count(Rank::Flag) > 0 {
            return Err(PositionError::NoFlag(side));
        }
        let (standing, left) = (self.pieces_of(side).count(), army.size() - lost.size());
        if standing != left {
            return Err(PositionError::WrongCount { side, standing, left });
        }
        Ok(())
    }
}

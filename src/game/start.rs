//! How a game begins: from two setups, or from a position.

use super::board::Board;
use super::{Army, Bitboard, BySide, Piece, PositionError, Rank, Rules, SetupError, Side, Square};

/// Where one side puts its pieces. [`Game::set_up`](super::Game::set_up) checks it against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    side: Side,
    /// In board order. Either every piece has a rank or none has.
    pieces: Vec<(Square, Option<Rank>)>,
}

impl Setup {
    /// A setup whose ranks are known.
    pub fn new(side: Side, pieces: impl IntoIterator<Item = (Square, Rank)>) -> Self {
        Self::sorted(side, pieces.into_iter().map(|(square, rank)| (square, Some(rank))).collect())
    }

    /// A setup of which only the squares are known, for playing blind.
    pub fn hidden(side: Side, squares: impl IntoIterator<Item = Square>) -> Self {
        Self::sorted(side, squares.into_iter().map(|square| (square, None)).collect())
    }

    fn sorted(side: Side, mut pieces: Vec<(Square, Option<Rank>)>) -> Self {
        pieces.sort_unstable_by_key(|&(square, _)| square);
        Self { side, pieces }
    }

    /// Whose setup it is.
    pub fn side(&self) -> Side {
        self.side
    }

    /// The pieces, in board order.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.pieces.iter().map(|&(square, rank)| (square, Piece::new(self.side, rank)))
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.pieces.iter().any(|(_, rank)| rank.is_none())
    }

    /// The same squares without their ranks.
    pub(crate) fn masked(&self) -> Self {
        Self::hidden(self.side, self.pieces.iter().map(|&(square, _)| square))
    }

    /// Checks a whole setup.
    pub(crate) fn check(&self, rules: &Rules) -> Result<(), SetupError> {
        self.check_squares(rules)?;
        let (given, wanted) = (self.pieces.len(), rules.army().size());
        if !self.is_hidden() {
            let ranks = self.ranks();
            wrong_army(rules, &ranks.without(rules.army()), &rules.army().without(&ranks))
        } else if given == wanted {
            Ok(())
        } else {
            Err(SetupError::WrongArmy(format!("the army has {wanted} pieces, not {given}")))
        }
    }

    /// Checks the beginning of a setup, and returns the pieces that are still to be placed.
    pub(crate) fn check_part(&self, rules: &Rules) -> Result<Army, SetupError> {
        self.check_squares(rules)?;
        let ranks = self.ranks();
        wrong_army(rules, &ranks.without(rules.army()), &Army::default())?;
        Ok(rules.army().without(&ranks))
    }

    fn ranks(&self) -> Army {
        self.pieces.iter().filter_map(|&(_, rank)| rank).collect()
    }

    fn check_squares(&self, rules: &Rules) -> Result<(), SetupError> {
        let squares = self.pieces.iter().map(|&(square, _)| square);
        let (first, last) = rules.home_corners(self.side);
        if let Some(square) = squares.clone().find(|square| !(first..=last).contains(square)) {
            return Err(SetupError::NotHome(square, self.side));
        }
        repeated(squares).map_or(Ok(()), |square| Err(SetupError::Repeated(square)))
    }
}

fn wrong_army(rules: &Rules, extra: &Army, missing: &Army) -> Result<(), SetupError> {
    let faults: Vec<String> = [("too many", extra), ("too few", missing)]
        .into_iter()
        .filter(|(_, pieces)| pieces.size() > 0)
        .map(|(fault, pieces)| format!("{fault}: {}", rules.describe(pieces)))
        .collect();
    if faults.is_empty() { Ok(()) } else { Err(SetupError::WrongArmy(faults.join("; "))) }
}

fn repeated(mut squares: impl Iterator<Item = Square>) -> Option<Square> {
    let mut seen = Bitboard::EMPTY;
    squares.find(|&square| {
        let again = seen.contains(square);
        seen |= Bitboard::of(square);
        again
    })
}

/// The pieces on a board and the side to move, with no history.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Position {
    /// The side to move.
    pub turn: Side,
    /// The pieces, in board order.
    pub pieces: Vec<(Square, Piece)>,
}

impl Position {
    /// A position, which [`Game::from_position`](super::Game::from_position) checks against the rules.
    pub fn new(turn: Side, pieces: impl IntoIterator<Item = (Square, Piece)>) -> Self {
        let mut pieces: Vec<_> = pieces.into_iter().collect();
        pieces.sort_unstable_by_key(|&(square, _)| square);
        Self { turn, pieces }
    }

    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.pieces.iter().find(|&&(at, _)| at == square).map(|&(_, piece)| piece)
    }

    /// The board, on which the pieces left out count as captured.
    pub(super) fn board(&self, rules: &Rules) -> Result<Board, PositionError> {
        if let Some(square) = repeated(self.pieces.iter().map(|&(square, _)| square)) {
            return Err(PositionError::Repeated(square));
        }
        let mut armies = BySide::<Army>::default();
        for &(square, piece) in &self.pieces {
            let rank = piece.rank.ok_or(PositionError::UnknownRank(square))?;
            if rules.is_lake(square) {
                return Err(PositionError::Lake(square));
            }
            if piece.moved && !rank.can_move() {
                return Err(PositionError::CannotHaveMoved(square));
            }
            armies[piece.side].add(rank);
        }
        let mut board = Board::new(self.pieces.iter().copied());
        for side in Side::ALL {
            let extra = armies[side].without(rules.army());
            if extra.size() > 0 {
                return Err(PositionError::TooMany(side, rules.describe(&extra)));
            }
            if armies[side].count(Rank::Flag) == 0 {
                return Err(PositionError::NoFlag(side));
            }
            board.lost[side] = rules.army().without(&armies[side]);
        }
        Ok(board)
    }
}

/// What a game started from.
#[derive(Clone, Debug)]
pub(crate) enum Start {
    Setups(BySide<Option<Setup>>),
    Position(Position),
}

//! What one viewer may know of a game.

use super::board::Board;
use super::knowledge::Unseen;
use super::legality::Situation;
use super::past::Past;
use super::trail::Trail;
use super::{Army, Bitboard, MoveList, Piece, Ply, Position, Rank, Rules, Series, Side, Square, Status};

/// Someone who looks at a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Viewer {
    /// A player, who sees its own pieces and the enemy's face-up ones.
    Player(Side),
    /// An onlooker, who sees face-up pieces only.
    Public,
    /// The referee, who sees everything.
    All,
}

impl Viewer {
    pub(crate) fn owns(self, side: Side) -> bool {
        self == Self::All || self == Self::Player(side)
    }

    pub(super) fn sees(self, piece: Piece) -> bool {
        piece.face_up || self.owns(piece.side)
    }

    /// Takes off a board the ranks that this viewer cannot see.
    pub(super) fn hide_ranks(self, board: &mut Board) {
        for square in board.of(Side::Red) | board.of(Side::Blue) {
            if board.piece_at(square).is_some_and(|piece| !self.sees(piece)) {
                board.set_rank(square, None);
            }
        }
    }
}

/// A game as one [`Viewer`] knows it.
///
/// The ranks hidden from that viewer are not in here at all: the board is a copy without them, and
/// all that it borrows is public. So code that is handed a view has no secret to leak.
///
/// ```
/// use stratego::{Game, Rank, Side, Viewer};
///
/// let position = "red a1=rF a2=r1 j9=b1 j10=bF".parse()?;
/// let game = Game::from_position("barrage".parse()?, position)?;
/// let view = game.view(Viewer::Player(Side::Red));
/// assert_eq!(view.position().to_string(), "red a1=rF a2=r1 j9=b? j10=b?");
/// assert_eq!(view.odds("j9".parse()?), [(Rank::Marshal, 0.5), (Rank::Flag, 0.5)]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct View<'a> {
    viewer: Viewer,
    board: Board,
    turn: Side,
    status: Status,
    rules: &'a Rules,
    plies: &'a [Ply],
    trail: &'a Trail,
    past: &'a Past,
}

impl<'a> View<'a> {
    pub(super) fn new(situation: Situation<'a>, viewer: Viewer, turn: Side, status: Status, plies: &'a [Ply]) -> Self {
        let Situation { rules, trail, past, .. } = situation;
        let mut board = situation.board.clone();
        viewer.hide_ranks(&mut board);
        for side in Side::ALL.into_iter().filter(|&side| viewer.owns(side)) {
            board.conclude(rules, side);
        }
        Self { viewer, board, turn, status, rules, plies, trail, past }
    }

    /// Whose view this is.
    pub fn viewer(&self) -> Viewer {
        self.viewer
    }

    /// The rules of the game.
    pub fn rules(&self) -> &'a Rules {
        self.rules
    }

    /// Where the game stands.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The plies played so far.
    pub fn history(&self) -> &'a [Ply] {
        self.plies
    }

    /// The piece on a square, with its rank if the viewer may know it.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.board.piece_at(square)
    }

    /// Every piece, in board order.
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> {
        self.board.pieces()
    }

    /// The squares on which a side has pieces.
    pub(crate) fn occupied(&self, side: Side) -> Bitboard {
        self.board.of(side)
    }

    /// Every piece, and the side that is next to move, even during setup and after a result.
    pub fn position(&self) -> Position {
        Position::new(self.turn, self.pieces())
    }

    /// The [position](Self::position), with the losses of each side that has unknown pieces, so that a game
    /// can start from it.
    pub fn position_with_losses(&self) -> Position {
        self.position().with_needed_losses(self.board.lost)
    }

    /// The pieces that a side has lost.
    pub fn captured(&self, side: Side) -> Army {
        self.board.lost[side]
    }

    /// The viewer's legal moves: none unless it is the viewer's turn and its ranks are known.
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::default();
        if let Status::Turn(side) = self.status
            && self.viewer.owns(side)
        {
            let situation = Situation { rules: self.rules, board: &self.board, trail: self.trail, past: self.past };
            situation.list_moves(&mut moves, side);
        }
        moves
    }

    /// Each rank that the piece on a square could have, in glyph order, with its share of all the
    /// placements of the unseen ranks that fit the public facts. Every viewer gets the same answer,
    /// which is empty for an empty square.
    pub fn odds(&self, square: Square) -> Vec<(Rank, f64)> {
        let Some(piece) = self.piece_at(square) else { return Vec::new() };
        if let (Some(rank), true) = (piece.rank, piece.face_up) {
            return vec![(rank, 1.0)];
        }
        let unseen = self.unseen(piece.side);
        unseen.candidates(piece.moved).iter().map(|rank| (rank, unseen.odds(piece.moved, rank))).collect()
    }

    /// Each face-down piece of a side, in board order, with its [odds](Self::odds).
    pub(crate) fn side_odds(&self, side: Side) -> impl Iterator<Item = (Square, Vec<(Rank, f64)>)> {
        let face_down = self.board.pieces().filter(move |(_, piece)| piece.side == side && !piece.face_up);
        face_down.map(|(square, _)| (square, self.odds(square)))
    }

    /// What everyone knows of a side's face-down pieces.
    pub(crate) fn unseen(&self, side: Side) -> Unseen {
        let mut public = self.board.clone();
        Viewer::Public.hide_ranks(&mut public);
        Unseen::new(self.rules, &public, side)
    }

    /// The side's pieces whose ranks this viewer does not know. In a blind game they may be fewer than the
    /// [unseen](Self::unseen) ones, as the rank of a face-down piece can be given or can follow.
    pub(crate) fn unknown(&self, side: Side) -> Unseen {
        Unseen::new(self.rules, &self.board, side)
    }

    /// The square on which the piece now on `square` started.
    pub(crate) fn origin(&self, square: Square) -> Square {
        self.board.origin(square)
    }

    pub(crate) fn series(&self, side: Side) -> Series {
        self.trail.series[side]
    }

    /// The plies of both sides since a side's chase began, with its first threat. None if it is not chasing.
    pub(crate) fn chase(&self, side: Side) -> &'a [Ply] {
        self.trail.chases.plies_before(side).map_or(&[], |before| &self.plies[before..])
    }

    /// Plies since the last attack.
    pub fn quiet_plies(&self) -> usize {
        self.trail.quiet as usize
    }
}

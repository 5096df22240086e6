//! Positions as text: `red a1=rF b2=r9+*`.

use std::fmt;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of};
use nom::combinator::{success, value};
use nom::sequence::separated_pair;

use super::words::{self, Parsed, RankWord, Token, argument};
use crate::game::{Piece, Position, Rank, Rules, Side, Square};

/// A position that has the right shape, but is not yet checked against the rules.
#[derive(Clone, Debug)]
pub(crate) struct PositionText {
    turn: Side,
    pieces: Vec<(Square, PieceText)>,
}

#[derive(Clone, Copy, Debug)]
struct PieceText {
    side: Side,
    rank: Option<RankWord>,
    moved: bool,
    face_up: bool,
}

pub(crate) fn position_text(input: &str) -> Parsed<'_, PositionText> {
    let placed = argument("a piece such as a1=rF", separated_pair(words::square, char('='), piece));
    (argument("the side to move", words::side), words::all_remaining(placed))
        .map(|(turn, pieces)| PositionText { turn, pieces })
        .parse(input)
}

fn piece(input: &str) -> Token<'_, PieceText> {
    let side = alt((value(Side::Red, one_of("rR")), value(Side::Blue, one_of("bB"))));
    let rank = alt((value(None, char('?')), words::glyph.map(Some)));
    let marks = alt((tag("+*"), tag("*+"), tag("+"), tag("*"), success("")));
    (side, rank, marks)
        .map(|(side, rank, marks): (_, _, &str)| PieceText {
            side,
            rank,
            moved: marks.contains('+'),
            face_up: marks.contains('*'),
        })
        .parse(input)
}

impl PositionText {
    pub(crate) fn resolve(&self, rules: &Rules) -> Position {
        let piece = |PieceText { side, rank, moved, face_up }| Piece {
            side,
            rank: rank.map(|rank| rank.under(rules)),
            moved,
            face_up,
        };
        Position::new(self.turn, self.pieces.iter().map(|&(square, text)| (square, piece(text))))
    }
}

/// A piece's side and glyph, such as `rF` or `b?`.
pub(crate) fn cell(piece: Piece) -> String {
    let side = if piece.side == Side::Red { 'r' } else { 'b' };
    String::from_iter([side, piece.rank.map_or('?', Rank::glyph)])
}

/// The words after `position` and `setposition`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.turn)?;
        self.pieces.iter().try_for_each(|&(square, piece)| {
            let (moved, face_up) = (if piece.moved { "+" } else { "" }, if piece.face_up { "*" } else { "" });
            write!(f, " {square}={}{moved}{face_up}", cell(piece))
        })
    }
}

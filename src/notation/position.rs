//! Positions as text: `red a1=rF b2=r9+*`.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, one_of};
use nom::combinator::{not, success, value};
use nom::multi::{many0, many1};
use nom::sequence::{preceded, separated_pair};

use super::words::{self, Parsed, RankWord, Token, argument, caseless, keyword, to_end};
use crate::game::{Piece, Position, Rank, Rules, Ruleset, Side, Square};
use crate::refusal::{Cause, Refusal, Wanted};

/// A position that has the right shape, but is not yet checked against the rules. A [`Position`] converts to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PositionText {
    turn: Side,
    pieces: Vec<(Square, PieceText)>,
    lost: Vec<(Side, Vec<RankWord>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct PieceText {
    side: Side,
    rank: Option<RankWord>,
    moved: bool,
    face_up: bool,
}

pub(crate) fn position_text(input: &str) -> Parsed<'_, PositionText> {
    let placed = argument(Wanted::Piece, separated_pair(words::square, char('='), piece));
    let pieces = many0(preceded(not(keyword("lost")), words::another(placed)));
    (argument(Wanted::Turn, words::side), pieces, words::all_remaining(losses))
        .map(|(turn, pieces, lost)| PositionText { turn, pieces, lost })
        .parse(input)
}

/// `lost blue 2899SB` or `lost blue none`.
fn losses(input: &str) -> Parsed<'_, (Side, Vec<RankWord>)> {
    let lost = argument(Wanted::Lost, caseless("lost"));
    let side = argument(Wanted::Side, words::side);
    let ranks = alt((value(Vec::new(), caseless("none")), many1(words::glyph)));
    preceded(lost, (side, argument(Wanted::Losses, ranks))).parse(input)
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
    pub(crate) fn resolve(&self, rules: &Rules) -> Result<Position, Refusal> {
        let piece = |PieceText { side, rank, moved, face_up }| Piece {
            side,
            rank: rank.map(|rank| rank.under(rules, side)),
            moved,
            face_up,
        };
        let pieces = self.pieces.iter().map(|&(square, text)| (square, piece(text)));
        let mut position = Position::new(self.turn, pieces);
        for &(side, ref ranks) in &self.lost {
            if position.lost(side).is_some() {
                return Err(Cause::LossesTwice { side }.into());
            }
            let lost = ranks.iter().map(|rank| rank.under(rules, side));
            position = position.with_lost(side, lost.collect());
        }
        Ok(position)
    }
}

/// A piece's side and glyph, such as `rF` or `b?`.
pub(crate) fn cell(piece: Piece) -> String {
    let side = if piece.side == Side::Red { 'r' } else { 'b' };
    String::from_iter([side, piece.rank.map_or('?', Rank::glyph)])
}

impl From<Position> for PositionText {
    fn from(position: Position) -> Self {
        Self::from(&position)
    }
}

impl From<&Position> for PositionText {
    fn from(position: &Position) -> Self {
        let piece =
            |Piece { side, rank, moved, face_up }| PieceText { side, rank: rank.map(RankWord::Plain), moved, face_up };
        let lost = |side| Some((side, position.lost(side)?.pieces().map(RankWord::Plain).collect()));
        Self {
            turn: position.turn,
            pieces: position.pieces.iter().map(|&(square, placed)| (square, piece(placed))).collect(),
            lost: Side::ALL.into_iter().filter_map(lost).collect(),
        }
    }
}

impl fmt::Display for PositionText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.turn)?;
        for &(square, PieceText { side, rank, moved, face_up }) in &self.pieces {
            let (side, glyph) = (&side.name()[..1], rank.map_or('?', RankWord::glyph));
            write!(f, " {square}={side}{glyph}{}{}", if moved { "+" } else { "" }, if face_up { "*" } else { "" })?;
        }
        self.lost.iter().try_for_each(|(side, ranks)| {
            let glyphs: String = ranks.iter().map(|rank| rank.glyph()).collect();
            write!(f, " lost {side} {}", if glyphs.is_empty() { "none" } else { &glyphs })
        })
    }
}

/// The words after `position` and `setposition`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        PositionText::from(self).fmt(f)
    }
}

/// Reads the words after `setposition`. With no army to go by, a `9` is always a scout.
impl FromStr for Position {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        to_end(position_text, text)?.resolve(&Rules::new(Ruleset::Classic))
    }
}

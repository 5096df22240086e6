//! Setups as text: rows as their owner sees them, or squares.

use std::fmt;
use std::str::FromStr;

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{opt, peek};
use nom::sequence::{preceded, separated_pair};

use super::rows::{self, GAP, ROW_END, rows_text};
use super::words::{self, Parsed, RankWord, argument, keyword, to_end, whole};
use crate::game::{Rank, Rule, Rules, Ruleset, Setup, Side, Square};
use crate::refusal::{Cause, Refusal, Wanted};

/// A piece whose rank is hidden.
const UNKNOWN: &str = "?";

/// A setup, or a part of one, that has the right shape but is not yet checked against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SetupText {
    /// The rows as their owner sees them.
    #[non_exhaustive]
    Rows(String),
    /// A rank's name or glyph for each of some squares. Collect it from squares and ranks.
    #[non_exhaustive]
    Squares(Vec<(Square, String)>),
    /// The rows of an army whose ranks are hidden, which may be left out if it fills them.
    #[non_exhaustive]
    Hidden(Option<String>),
}

impl Default for SetupText {
    fn default() -> Self {
        Self::Squares(Vec::new())
    }
}

impl FromIterator<(Square, Rank)> for SetupText {
    fn from_iter<I: IntoIterator<Item = (Square, Rank)>>(pieces: I) -> Self {
        Self::Squares(pieces.into_iter().map(|(square, rank)| (square, rank.to_string())).collect())
    }
}

/// Each word has a space before it.
impl fmt::Display for SetupText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rows(rows) => write!(f, " {rows}"),
            Self::Squares(pieces) => pieces.iter().try_for_each(|(square, rank)| write!(f, " {square}={rank}")),
            Self::Hidden(Some(rows)) => write!(f, " hidden {rows}"),
            Self::Hidden(None) => f.write_str(" hidden"),
        }
    }
}

pub(crate) fn setup_text(input: &str) -> Parsed<'_, SetupText> {
    alt((
        preceded(keyword("hidden"), opt(rows_text.map(String::from))).map(SetupText::Hidden),
        preceded(peek(placed), words::all_remaining(placed)).map(SetupText::Squares),
        rows_text.map(String::from).map(SetupText::Rows),
    ))
    .parse(input)
}

/// `a1=F` or `a1=flag`.
pub(crate) fn placed(input: &str) -> Parsed<'_, (Square, String)> {
    let rank = words::word.map(String::from);
    argument(Wanted::Placement, separated_pair(words::square, char('='), rank))(input)
}

impl SetupText {
    /// The whole setup, checked. If it only fits the army with the ranks numbered the other way, the error says so.
    pub(crate) fn resolve(&self, rules: &Rules, side: Side) -> Result<Setup, Refusal> {
        let checked = |numbering| {
            let setup = self.read(rules, side, numbering)?;
            setup.check(rules)?;
            Ok(setup)
        };
        checked(Numbering::MarshalIsOne).map_err(|refusal: Refusal| match checked(Numbering::MarshalIsTen) {
            Ok(setup) => Cause::OtherNumbering { side, rows: rows(rules, &setup).to_string() }.into(),
            Err(_) => refusal,
        })
    }

    /// The pieces as they were given, which may be only some of the army.
    pub(crate) fn pieces(&self, rules: &Rules, side: Side) -> Result<Setup, Refusal> {
        self.read(rules, side, Numbering::MarshalIsOne)
    }

    /// Some of the army, for the computer to complete.
    pub(crate) fn beginning(&self, rules: &Rules, side: Side) -> Result<Setup, Refusal> {
        let setup = self.pieces(rules, side)?;
        setup.review(rules)?.check_surplus(rules)?;
        Ok(setup)
    }

    fn read(&self, rules: &Rules, side: Side, numbering: Numbering) -> Result<Setup, Refusal> {
        let rank = |word: &str| numbering.rank(word).map(|rank| rank.under(rules, side)).ok_or_else(|| no_rank(word));
        match self {
            Self::Squares(pieces) => {
                let pieces = pieces.iter().map(|(square, word)| Ok((*square, rank(word)?)));
                Ok(Setup::new(side, pieces.collect::<Result<Vec<_>, Refusal>>()?))
            }
            Self::Rows(text) if text.contains(TEN) && numbering == Numbering::MarshalIsOne => Err(no_rank(TEN)),
            Self::Rows(text) => {
                let pieces = read_rows(rules, side, &text.replace(TEN, "0"), rank)?;
                Ok(Setup::new(side, pieces))
            }
            Self::Hidden(Some(text)) => {
                let unknown = |word: &str| match word {
                    UNKNOWN => Ok(()),
                    _ => Err(Cause::RankInHiddenRows.into()),
                };
                let pieces = read_rows(rules, side, text, unknown)?;
                Ok(Setup::hidden(side, pieces.into_iter().map(|(square, ())| square)))
            }
            Self::Hidden(None) if rules.army_of(side).size() == rules.home(side).len() => {
                Ok(Setup::hidden(side, rules.home(side)))
            }
            Self::Hidden(None) => Err(Cause::HiddenRowsNeeded.into()),
        }
    }
}

fn no_rank(word: &str) -> Refusal {
    if word == TEN {
        return Cause::RankTen.into();
    }
    Cause::NoSuchRank { found: word.into() }.into()
}

fn read_rows<T>(
    rules: &Rules,
    side: Side,
    text: &str,
    piece: impl Fn(&str) -> Result<T, Refusal>,
) -> Result<Vec<(Square, T)>, Refusal> {
    let piece = |cell: char| piece(cell.encode_utf8(&mut [0; 4]));
    let cells = rows::read(rules, text).or_else(|wrong_shape| {
        // A stray character is the likelier cause of a wrong length.
        rows::cells(text).filter(|&cell| cell != GAP).try_for_each(|cell| piece(cell).map(drop))?;
        Err(wrong_shape)
    })?;
    let occupied = rules.home_squares(side).zip(cells).filter(|&(_, cell)| cell != GAP);
    occupied.map(|(square, cell)| Ok((square, piece(cell)?))).collect()
}

/// The marshal's number in some editions.
const TEN: &str = "10";

/// Editions of the game number the ranks in opposite directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Numbering {
    MarshalIsOne,
    MarshalIsTen,
}

impl Numbering {
    fn rank(self, word: &str) -> Option<RankWord> {
        match (self, word.as_bytes()) {
            (Self::MarshalIsTen, b"10" | [b'0' | b'X' | b'x' | b'T' | b't' | b'M' | b'm']) => {
                Some(RankWord::Plain(Rank::Marshal))
            }
            (Self::MarshalIsTen, &[digit @ b'1'..=b'9']) => {
                let ranks_above = usize::from(b'9' - digit) + 1;
                Some(RankWord::Plain(Rank::ALL[ranks_above]))
            }
            (_, &[glyph]) => RankWord::from_glyph(char::from(glyph)),
            _ => whole(words::rank, word),
        }
    }
}

/// A setup's rows in canonical form, with `?` for each piece of a hidden one.
pub(crate) fn rows(rules: &Rules, setup: &Setup) -> String {
    let mut glyphs = [GAP; Square::COUNT];
    for (square, piece) in setup.pieces() {
        glyphs[square.index()] = piece.rank.map_or('?', Rank::glyph);
    }
    let width = usize::from(rules.columns());
    let mut text = String::with_capacity((width + 1) * rules.home_rows());
    for (index, square) in rules.home_squares(setup.side()).enumerate() {
        if index > 0 && index % width == 0 {
            text.push(ROW_END);
        }
        text.push(glyphs[square.index()]);
    }
    text
}

/// The line that gives a setup.
pub(crate) fn line(rules: &Rules, setup: &Setup) -> String {
    ["setup ", setup.side().name(), if setup.is_hidden() { " hidden " } else { " " }, &rows(rules, setup)].concat()
}

impl Setup {
    /// Reads what follows `setup SIDE` in the protocol: rows in any form that it takes, squares, or `hidden`
    /// and rows. The pieces may be only some of the army.
    ///
    /// # Errors
    /// The text is none of those, or its rows are not those of this board.
    pub fn from_rows(rules: &Rules, side: Side, text: &str) -> Result<Self, Refusal> {
        // A line of the protocol has no line breaks, but rows that a program was handed may.
        let text = text.trim().replace(['\r', '\n'], " ");
        to_end(setup_text, &text)?.pieces(rules, side)
    }

    /// The protocol's rows: as their owner sees them, front row first, with `?` for each piece of a hidden setup.
    pub fn to_rows(&self, rules: &Rules) -> String {
        rows(rules, self)
    }
}

/// A side and its squares, such as `red a1=F b1=9`, or `red a1=? b1=?` for a hidden setup.
impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.side())?;
        self.pieces().try_for_each(|(square, piece)| write!(f, " {square}={}", piece.rank.map_or('?', Rank::glyph)))
    }
}

/// Reads what a setup displays as, or a side and its rows on a board of 10 by 10. A `9` is always a scout.
impl FromStr for Setup {
    type Err = Refusal;
    fn from_str(text: &str) -> Result<Self, Refusal> {
        let side = argument(Wanted::Side, words::side);
        let mut line = (side, words::unless_at_end(setup_text));
        let (side, given) = to_end(|input| line.parse(input), text)?;
        let given = given.unwrap_or_default();
        let rules = match &given {
            SetupText::Squares(pieces) if pieces.iter().all(|(_, word)| word == UNKNOWN) => {
                return Ok(Self::hidden(side, pieces.iter().map(|&(square, _)| square)));
            }
            SetupText::Rows(rows) | SetupText::Hidden(Some(rows)) => full_board_for(rows),
            SetupText::Squares(_) | SetupText::Hidden(None) => Rules::new(Ruleset::Classic),
        };
        given.pieces(&rules, side)
    }
}

/// Rules for the full board with as many home rows as some text fills, and an army that has scouts.
fn full_board_for(rows: &str) -> Rules {
    let depth = rows::cells(rows).count().div_ceil(usize::from(Square::PER_LINE));
    let home_rows = Rule::HomeRows(u32::try_from(depth).unwrap_or(u32::MAX));
    Rules::custom(Ruleset::Barrage, [home_rows]).unwrap_or(Rules::new(Ruleset::Barrage))
}

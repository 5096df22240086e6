//! Setups as text: rows as their owner sees them, or squares.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::char;
use nom::combinator::{not, opt, peek};
use nom::sequence::{preceded, separated_pair};

use super::excerpt;
use super::words::{self, Parsed, RankWord, argument, keyword, whole};
use crate::game::{Rank, Rules, Setup, Side, Square};
use crate::refusal::{Code, Refusal};

/// A setup that has the right shape, but is not yet checked against the rules.
#[derive(Clone, Debug)]
pub(crate) enum SetupText<'a> {
    Rows(&'a str),
    Squares(Vec<(Square, &'a str)>),
    Hidden(Option<&'a str>),
}

pub(crate) fn setup_text(input: &str) -> Parsed<'_, SetupText<'_>> {
    let rows = || {
        let word = preceded(not(words::assignment), words::word);
        argument("rows, or squares such as a1=F", word)
    };
    alt((
        preceded(keyword("hidden"), opt(rows())).map(SetupText::Hidden),
        preceded(peek(placed), words::all_remaining(placed)).map(SetupText::Squares),
        rows().map(SetupText::Rows),
    ))
    .parse(input)
}

/// `a1=F` or `a1=flag`.
pub(crate) fn placed(input: &str) -> Parsed<'_, (Square, &str)> {
    argument("a square and a rank, such as a1=F", separated_pair(words::square, char('='), words::word))(input)
}

impl SetupText<'_> {
    /// The whole setup, checked. If it only fits the army with the ranks numbered the other way, the error says so.
    pub(crate) fn resolve(&self, rules: &Rules, side: Side) -> Result<Setup, Refusal> {
        let checked = |numbering| {
            let setup = self.read(rules, side, numbering)?;
            setup.check(rules)?;
            Ok(setup)
        };
        checked(Numbering::MarshalIsOne).map_err(|refusal: Refusal| match checked(Numbering::MarshalIsTen) {
            Ok(setup) => Code::BadSetup.because(format_args!(
                "this fits the army with the marshal as 10 and the spy as 1, but here the marshal is 1 and the \
                 spy is S; send: setup {side} {}",
                rows(rules, &setup)
            )),
            Err(_) => refusal,
        })
    }

    /// The pieces as they were given, which may be only some of the army.
    pub(crate) fn pieces(&self, rules: &Rules, side: Side) -> Result<Setup, Refusal> {
        self.read(rules, side, Numbering::MarshalIsOne)
    }

    fn read(&self, rules: &Rules, side: Side, numbering: Numbering) -> Result<Setup, Refusal> {
        let rank = |word: &str| {
            numbering.rank(rules, word).ok_or_else(|| {
                Code::BadSetup.because(format_args!("{} is no rank; the glyphs are 123456789SBF", excerpt(word)))
            })
        };
        Ok(match self {
            Self::Squares(pieces) => {
                let pieces = pieces.iter().map(|&(square, word)| Ok((square, rank(word)?)));
                Setup::new(side, pieces.collect::<Result<Vec<_>, Refusal>>()?)
            }
            Self::Rows(text) if numbering == Numbering::MarshalIsTen => {
                Setup::new(side, read_rows(rules, side, &text.replace("10", "0"), rank)?)
            }
            Self::Rows(text) => Setup::new(side, read_rows(rules, side, text, rank)?),
            Self::Hidden(Some(text)) => {
                let unknown = |word: &str| match word {
                    "?" => Ok(()),
                    _ => Err(Code::BadSetup.because("hidden rows hold only ? for a piece and . for a gap")),
                };
                Setup::hidden(side, read_rows(rules, side, text, unknown)?.into_iter().map(|(square, ())| square))
            }
            Self::Hidden(None) if rules.army().size() == rules.home_rows() * 10 => {
                Setup::hidden(side, rules.home_squares(side))
            }
            Self::Hidden(None) => {
                return Err(Code::BadSetup
                    .because("this army does not fill its home rows; give them with ? for a piece and . for a gap"));
            }
        })
    }
}

fn read_rows<T>(
    rules: &Rules,
    side: Side,
    text: &str,
    piece: impl Fn(&str) -> Result<T, Refusal>,
) -> Result<Vec<(Square, T)>, Refusal> {
    let (given, wanted) = (text.split('/').count(), rules.home_rows());
    if given != wanted {
        let rows = if wanted == 1 { "row" } else { "rows with / between them" };
        let cause = format!("a setup has {wanted} {rows}, not {given}; write . for an empty square");
        return Err(Code::BadSetup.because(cause));
    }
    if let Some((number, length)) = (1..).zip(text.split('/').map(|row| row.chars().count())).find(|row| row.1 != 10) {
        let cause = format!("row {number} has {length} squares, not 10; write . for an empty square");
        return Err(Code::BadSetup.because(cause));
    }
    let cells = rules.home_squares(side).zip(text.matches(|c| c != '/'));
    cells.filter(|&(_, cell)| cell != ".").map(|(square, cell)| Ok((square, piece(cell)?))).collect()
}

/// Editions of the game number the ranks in opposite directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Numbering {
    MarshalIsOne,
    MarshalIsTen,
}

impl Numbering {
    fn rank(self, rules: &Rules, word: &str) -> Option<Rank> {
        match (self, word.as_bytes()) {
            (Self::MarshalIsTen, b"10" | [b'0' | b'X' | b'x' | b'T' | b't' | b'M' | b'm']) => Some(Rank::Marshal),
            (Self::MarshalIsTen, &[digit @ b'1'..=b'9']) => Some(Rank::ALL[usize::from(10 - (digit - b'0'))]),
            (_, &[glyph]) => RankWord::from_glyph(char::from(glyph)).map(|rank| rank.under(rules)),
            _ => whole(words::rank, word).map(|rank| rank.under(rules)),
        }
    }
}

/// A setup's rows in canonical form, with `?` for each piece of a hidden one.
pub(crate) fn rows(rules: &Rules, setup: &Setup) -> String {
    let mut glyphs = ['.'; Square::COUNT];
    for (square, piece) in setup.pieces() {
        glyphs[square.index()] = piece.rank.map_or('?', Rank::glyph);
    }
    let mut text = String::with_capacity(44);
    for (index, square) in rules.home_squares(setup.side()).enumerate() {
        if index > 0 && index % 10 == 0 {
            text.push('/');
        }
        text.push(glyphs[square.index()]);
    }
    text
}

/// The line that gives a setup.
pub(crate) fn line(rules: &Rules, setup: &Setup) -> String {
    ["setup ", setup.side().name(), if setup.is_hidden() { " hidden " } else { " " }, &rows(rules, setup)].concat()
}

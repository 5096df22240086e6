//! The nom parsers that every line is built from.
//!
//! A *token* parser reads part of a word. [`argument`] makes one into a parser of a whole word,
//! with the spaces before it, that can say what it expected.

use std::borrow::Cow;
use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{tag, take_till1};
use nom::character::complete::{anychar, char, digit1, hex_digit1, one_of, space1};
use nom::combinator::{cut, not, opt, peek, rest, success, value};
use nom::error::{ErrorKind, ParseError};
use nom::multi::{fold_many0, many0};
use nom::sequence::{delimited, preceded, separated_pair};
use nom::{Finish, IResult, Input, Parser};

use crate::game::{Move, Rank, Rules, Side, Square, Viewer};
use crate::refusal::{Cause, Excerpt, Refusal, Wanted};

pub(crate) type Token<'a, T> = IResult<&'a str, T, ()>;
pub(crate) type Parsed<'a, T> = IResult<&'a str, T, Expected<'a>>;

/// Where a line stopped making sense, and what should have stood there.
#[derive(Debug)]
pub(crate) struct Expected<'a> {
    rest: &'a str,
    what: Option<What>,
}

/// A kind of word, or one fixed word.
#[derive(Clone, Copy, Debug)]
enum What {
    Kind(Wanted),
    Keyword(&'static str),
}

impl<'a> ParseError<&'a str> for Expected<'a> {
    fn from_error_kind(rest: &'a str, _: ErrorKind) -> Self {
        Self { rest, what: None }
    }

    fn append(_: &'a str, _: ErrorKind, other: Self) -> Self {
        other
    }

    /// Of two forms that both fail, the one that got further is the one that was meant.
    fn or(self, other: Self) -> Self {
        if self.rest.len() < other.rest.len() { self } else { other }
    }
}

impl Expected<'_> {
    /// `input` is all that was parsed, of which `rest` is the end.
    #[cold]
    fn refusal(&self, input: &str) -> Refusal {
        if let Some(quote) = self.curly_quote(input) {
            return Cause::CurlyQuote { quote }.into();
        }
        let found = first_word(self.rest).map(|(word, _)| Excerpt::from(word));
        Refusal::from(match (self.what, found) {
            (Some(What::Kind(wanted)), found) => Cause::Expected { wanted, found },
            (Some(What::Keyword(keyword)), found) => Cause::ExpectedKeyword { keyword: keyword.into(), found },
            (None, Some(found)) => Cause::LeftOver { found },
            (None, None) => Cause::EndsTooSoon,
        })
    }

    /// A quote that a word processor has put in place of `"`, if the line stopped making sense at it or after it.
    fn curly_quote(&self, input: &str) -> Option<char> {
        let (found, unread) = first_word(self.rest)?;
        let suspect = match input.matches('"').count() {
            1 if found.starts_with('"') => self.rest,
            0 | 1 => &input[..input.len() - unread.len()],
            _ => return None,
        };
        suspect.chars().find(|c| matches!(c, '“' | '”' | '„'))
    }
}

/// The error that `what` should have stood at the start of `rest`.
pub(crate) fn expected(what: Wanted, rest: &str) -> nom::Err<Expected<'_>> {
    nom::Err::Error(Expected { rest, what: Some(What::Kind(what)) })
}

// Nearly every line is a move. So the tokens of one look at bytes, which is several times quicker than at characters.

#[inline]
fn is_space(c: impl Into<char>) -> bool {
    matches!(c.into(), ' ' | '\t')
}

#[inline(always)]
fn after_spaces(input: &str) -> &str {
    &input[input.bytes().take_while(|&byte| is_space(byte)).count()..]
}

/// A line's first word and what follows it, or `None` for a blank or comment line.
#[inline(always)]
pub fn first_word(line: &str) -> Option<(&str, &str)> {
    let (rest, word) = word(after_spaces(line)).ok()?;
    Some((word, rest))
}

/// Runs a parser over the rest of a line, after which only a comment may stand.
#[inline(always)]
pub(crate) fn to_end<'a, T>(mut parser: impl FnMut(&'a str) -> Parsed<'a, T>, input: &'a str) -> Result<T, Refusal> {
    match parser(input).finish() {
        Ok((rest, parsed)) if rest.is_empty() || first_word(rest).is_none() => Ok(parsed),
        Ok((rest, _)) => Err(Expected { rest, what: None }.refusal(input)),
        Err(expected) => Err(expected.refusal(input)),
    }
}

/// A token that fills the next word. `what` names it in an error.
#[inline]
pub(crate) fn argument<'a, T>(
    what: Wanted,
    token: impl Parser<&'a str, Output = T, Error = ()>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    whole_word(What::Kind(what), token)
}

#[inline]
fn whole_word<'a, T>(
    what: What,
    mut token: impl Parser<&'a str, Output = T, Error = ()>,
) -> impl FnMut(&'a str) -> Parsed<'a, T> {
    move |input: &'a str| {
        let word = after_spaces(input);
        match token.parse(word) {
            Ok((rest, parsed)) if rest.bytes().next().is_none_or(is_space) => Ok((rest, parsed)),
            _ => Err(nom::Err::Error(Expected { rest: word, what: Some(what) })),
        }
    }
}

/// An argument that must come next unless the line ends here. Unlike `opt`, it keeps what was expected.
pub(crate) fn unless_at_end<'a, T>(
    mut parser: impl Parser<&'a str, Output = T, Error = Expected<'a>>,
) -> impl FnMut(&'a str) -> Parsed<'a, Option<T>> {
    move |input| match first_word(input) {
        Some(_) => parser.parse(input).map(|(rest, parsed)| (rest, Some(parsed))),
        None => Ok((input, None)),
    }
}

/// Arguments of one kind up to the end of the line.
pub(crate) fn all_remaining<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Expected<'a>>,
) -> impl Parser<&'a str, Output = Vec<T>, Error = Expected<'a>> {
    many0(another(parser))
}

/// One more argument for `many0`. The list stops at the end of the line, and any other word is an error.
pub(crate) fn another<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = Expected<'a>>,
) -> impl Parser<&'a str, Output = T, Error = Expected<'a>> {
    cut(unless_at_end(parser)).map_opt(|parsed| parsed)
}

/// Fixed ASCII text, in either case. nom's `tag_no_case` takes the Kelvin sign for a `k`, and then panics inside it.
#[inline]
pub(crate) fn caseless<'a>(text: &'static str) -> impl Fn(&'a str) -> Token<'a, ()> {
    move |input| match input.split_at_checked(text.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(text) => Ok((rest, ())),
        _ => Err(nom::Err::Error(())),
    }
}

/// A fixed word, in either case.
pub(crate) fn keyword<'a>(word: &'static str) -> impl FnMut(&'a str) -> Parsed<'a, ()> {
    whole_word(What::Keyword(word), caseless(word))
}

/// Any word, unless it starts a comment.
#[inline(always)]
pub(crate) fn word(input: &str) -> Token<'_, &str> {
    match input.bytes().take_while(|&byte| !is_space(byte)).count() {
        length @ 1.. if !input.starts_with('#') => Ok(input.take_split(length)),
        _ => Err(nom::Err::Error(())),
    }
}

/// Text in double quotes, or one word without them.
pub(crate) fn text(input: &str) -> Token<'_, Cow<'_, str>> {
    let push = |mut text: String, (plain, escaped): (&str, Option<char>)| {
        text.push_str(plain);
        text.extend(escaped);
        text
    };
    let plain = take_till1(|c| c == '"' || c == '\\');
    let part = alt((plain.map(|plain| (plain, None)), escape.map(|c| ("", Some(c)))));
    let quoted = delimited(char('"'), fold_many0(part, String::new, push), char('"'));
    alt((quoted.map(Cow::Owned), preceded(not(char('"')), word).map(Cow::Borrowed))).parse(input)
}

/// A backslash and what it stands for, which is itself unless a quote, a backslash or a code follows.
fn escape(input: &str) -> Token<'_, char> {
    let (rest, _) = char('\\').parse(input)?;
    let code: Token<'_, &str> = delimited(tag("u{"), hex_digit1, char('}')).parse(rest);
    let Ok((rest, hex)) = code else { return alt((one_of("\"\\"), success('\\'))).parse(rest) };
    let coded = u32::from_str_radix(hex, 16).ok().and_then(char::from_u32);
    Ok((rest, coded.ok_or(nom::Err::Error(()))?))
}

/// A whole number. One too large to hold reads as the largest, which every limit then refuses.
pub(crate) fn number(input: &str) -> Token<'_, u64> {
    digit1.map(|digits: &str| digits.parse().unwrap_or(u64::MAX)).parse(input)
}

/// A [`number`] of plies or the like.
pub(crate) fn count(input: &str) -> Token<'_, usize> {
    number.map(|number| usize::try_from(number).unwrap_or(usize::MAX)).parse(input)
}

pub(crate) fn side(input: &str) -> Token<'_, Side> {
    alt((value(Side::Red, caseless("red")), value(Side::Blue, caseless("blue")))).parse(input)
}

pub(crate) fn viewer(input: &str) -> Token<'_, Viewer> {
    let (public, all) = (value(Viewer::Public, caseless("public")), value(Viewer::All, caseless("all")));
    alt((side.map(Viewer::Player), public, all)).parse(input)
}

#[inline(always)]
pub(crate) fn square(input: &str) -> Token<'_, Square> {
    let (square, rest) = leading_square(input.as_bytes()).ok_or(nom::Err::Error(()))?;
    Ok((&input[input.len() - rest.len()..], square))
}

/// The square that some bytes begin with, and the rest of them.
#[inline(always)]
pub(super) fn leading_square(bytes: &[u8]) -> Option<(Square, &[u8])> {
    let (column, row, rest) = match bytes {
        [column, b'1', b'0', rest @ ..] => (column, 9, rest),
        [column, digit @ b'1'..=b'9', rest @ ..] => (column, digit - b'1', rest),
        _ => return None,
    };
    Some((Square::new(column.to_ascii_lowercase().wrapping_sub(b'a'), row)?, rest))
}

/// `e4e5`, `e4-e5`, `e4xe5`, `e4 e5` or `pass`.
#[inline(always)]
pub(crate) fn a_move(input: &str) -> Token<'_, Move> {
    let Ok((rest, from)) = square(input) else { return value(Move::Pass, caseless("pass")).parse(input) };
    let joint = alt((value((), one_of("-xX")), value((), space1)));
    let (rest, to) = square(rest).or_else(|_| preceded(joint, square).parse(rest))?;
    Ok((rest, Move::Piece { from, to }))
}

/// `key=value`, where the value may be empty.
pub(crate) fn assignment(input: &str) -> Token<'_, (&str, &str)> {
    let key = preceded(peek(word), take_till1(|c| c == '=' || is_space(c)));
    separated_pair(key, char('='), opt(take_till1(is_space)).map(Option::unwrap_or_default)).parse(input)
}

/// Reads all of a word with a token parser.
pub(crate) fn whole<'a, T>(token: impl Parser<&'a str, Output = T, Error = ()>, word: &'a str) -> Option<T> {
    (token, rest).parse(word).ok().and_then(|(_, (parsed, rest))| rest.is_empty().then_some(parsed))
}

/// A rank as it was typed. What a `9` means depends on the army.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RankWord {
    Plain(Rank),
    Nine,
}

impl fmt::Display for RankWord {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(rank) => rank.fmt(f),
            Self::Nine => f.write_str("9"),
        }
    }
}

impl RankWord {
    pub(crate) const fn glyph(self) -> char {
        match self {
            Self::Plain(rank) => rank.glyph(),
            Self::Nine => '9',
        }
    }

    pub(crate) fn from_glyph(glyph: char) -> Option<Self> {
        match rank_of_glyph(glyph)? {
            Rank::Scout => Some(Self::Nine),
            rank => Some(Self::Plain(rank)),
        }
    }

    /// The rank that it means for a piece of `side`.
    pub(crate) fn under(self, rules: &Rules, side: Side) -> Rank {
        match self {
            Self::Plain(rank) => rank,
            Self::Nine if rules.army_of(side).count(Rank::Scout) == 0 => Rank::Spy,
            Self::Nine => Rank::Scout,
        }
    }
}

/// The rank of a glyph in either case, with `9` always the scout.
pub(crate) fn rank_of_glyph(glyph: char) -> Option<Rank> {
    Rank::ALL.into_iter().find(|rank| rank.glyph() == glyph.to_ascii_uppercase())
}

pub(crate) fn glyph(input: &str) -> Token<'_, RankWord> {
    anychar.map_opt(RankWord::from_glyph).parse(input)
}

/// A rank's name or glyph.
pub(crate) fn rank(input: &str) -> Token<'_, RankWord> {
    let named = |name: &str| {
        let mut names = Rank::ALL.into_iter().map(|rank| (rank.classic_name(), rank)).chain([("soldier", Rank::Miner)]);
        names.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, rank)| RankWord::Plain(rank))
    };
    alt((word.map_opt(named), glyph)).parse(input)
}

//! The rows of a setup, as the protocol writes them and as people paste them from pages and spreadsheets.

use nom::Parser;
use nom::character::complete::space0;
use nom::combinator::{not, recognize, verify};
use nom::multi::many0_count;
use nom::sequence::preceded;

use super::words::{self, Parsed, argument, rank_of_glyph};
use crate::game::Rules;
use crate::refusal::{Cause, Refusal, Wanted};

/// An empty square.
pub(super) const GAP: char = '.';
pub(super) const ROW_END: char = '/';
/// What a spreadsheet puts between its cells. Two in a row have an empty cell between them.
const CELL_ENDS: [char; 3] = [',', ';', '\t'];

/// The rows with all that stands between them, which may be many words.
pub(super) fn rows_text(input: &str) -> Parsed<'_, &str> {
    let word = || preceded(not(words::assignment), words::word);
    let first = argument(Wanted::Setup, word());
    let later = argument(Wanted::Setup, verify(word(), |word: &str| !is_prose(word)));
    preceded(space0, recognize((first, many0_count(later)))).parse(input)
}

/// Whether a word is left over at the end of the line, rather than a mistyped part of the setup.
fn is_prose(word: &str) -> bool {
    let is_glyphs = word.chars().all(|c| rank_of_glyph(c).is_some());
    word.chars().count() > 1 && word.chars().all(char::is_alphabetic) && !is_glyphs
}

/// Pages also have spaces that do not break, and some that have no width.
fn is_separator(c: char) -> bool {
    c.is_whitespace() || CELL_ENDS.contains(&c) || matches!(c, '\u{200b}' | '\u{feff}')
}

/// The characters that stand for squares.
pub(super) fn cells(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| c != ROW_END && !is_separator(c))
}

/// A character for each home square, in the order of [`Rules::home_squares`].
pub(super) fn read(rules: &Rules, text: &str) -> Result<Vec<char>, Refusal> {
    let (width, depth) = (usize::from(rules.columns()), rules.home_rows());
    let Some(rows) = split(text, depth) else {
        let squares = width * depth;
        let wrong_length = || Cause::WrongSetupLength { wanted: squares, given: cells(text).count() }.into();
        return stretch(text, squares).ok_or_else(wrong_length);
    };
    if rows.len() != depth {
        return Err(Cause::WrongRowCount { wanted: depth, given: rows.len() }.into());
    }
    let mut squares = Vec::with_capacity(width * depth);
    for (number, row) in (1..).zip(rows) {
        let wrong_length = || Cause::WrongRowLength { row: number, wanted: width, given: cells(row).count() };
        squares.extend(stretch(row, width).ok_or_else(wrong_length)?);
    }
    Ok(squares)
}

/// The rows, if the text shows where they end: by `/`, or by having just one run of glyphs for each.
fn split(text: &str, depth: usize) -> Option<Vec<&str>> {
    if depth == 1 || text.contains(ROW_END) {
        return Some(text.split(ROW_END).collect());
    }
    let runs: Vec<_> = text.split(is_separator).filter(|run| !run.is_empty()).collect();
    let are_rows = runs.len() == depth && runs.iter().any(|run| run.chars().count() > 1);
    are_rows.then_some(runs)
}

/// Just so many squares: the text's characters, or else a spreadsheet's cells, some of which are empty.
fn stretch(text: &str, length: usize) -> Option<Vec<char>> {
    if cells(text).count() == length {
        return Some(cells(text).collect());
    }
    let square = |cell| {
        let mut content = cells(cell);
        let first = content.next().unwrap_or(GAP);
        content.next().is_none().then_some(first)
    };
    let squares: Vec<char> = text.split(CELL_ENDS).map(square).collect::<Option<_>>()?;
    (squares.len() == length).then_some(squares)
}

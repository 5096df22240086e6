//! A file's numbered lines, which may end in LF, CRLF or CR.

use crate::refusal::{Cause, FilePart, Refusal};

/// A `bad-record` refusal for a line, counted from 1.
pub(super) fn bad_line(number: usize, cause: impl Into<Refusal>) -> Refusal {
    Cause::OnLine { line: number, cause: cause.into() }.into()
}

/// A line that is not blank, without the spaces around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

impl Line<'_> {
    pub(super) fn fault(self, cause: impl Into<Refusal>) -> Refusal {
        bad_line(self.number, cause)
    }
}

/// The lines that are not blank.
pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let mut start = 0;
    let lines = line_ends(text.as_bytes()).chain([text.len()]).zip(1..).map(move |(end, number)| {
        let line = &text[start..end];
        start = end;
        Line { number, text: line.trim() }
    });
    lines.filter(|line| !line.text.is_empty())
}

/// The offset after each line break.
fn line_ends(text: &[u8]) -> impl Iterator<Item = usize> + Clone {
    let breaks = memchr::memchr2_iter(b'\n', b'\r', text);
    breaks.filter(|&at| !text[at..].starts_with(b"\r\n")).map(|at| at + 1)
}

/// The number of the line that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + line_ends(text.as_bytes()).take_while(|&end| end <= offset).count()
}

/// The refusal of a file that ends too soon.
pub(super) fn cut_off(text: &str, before: FilePart) -> Refusal {
    bad_line(line_at(text, text.trim_end().len()), Cause::CutOff { before })
}

/// The cause of a file that has `found` in place of what was wanted.
pub(super) fn expected(wanted: FilePart, found: &str) -> Cause {
    Cause::ExpectedInFile { wanted, found: found.into() }
}

/// Splits the last `count` words off a line, so that a name before them may hold anything.
pub(super) fn last_words(line: &str, count: usize) -> (&str, &str) {
    let mut head = line;
    for _ in 0..count {
        head = head.trim_end_matches(|c: char| !c.is_whitespace()).trim_end();
    }
    (head, line[head.len()..].trim_start())
}

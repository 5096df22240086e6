//! From a file's bytes to its numbered lines, however it was saved.

use std::borrow::Cow;
use std::fmt::Display;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::gravon;
use crate::refusal::{Code, Refusal};

/// A `bad-record` refusal for a line, counted from 1.
pub(super) fn bad_line(number: usize, cause: impl Display) -> Refusal {
    Code::BadRecord.because(format_args!("line {number}: {cause}"))
}

/// A line that is not blank, without the spaces around it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    pub(super) text: &'a str,
}

impl Line<'_> {
    pub(super) fn fault(self, cause: impl Display) -> Refusal {
        bad_line(self.number, cause)
    }
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let lines = (1..).zip(text.lines()).map(|(number, text)| Line { number, text: text.trim() });
    lines.filter(|line| !line.text.is_empty())
}

/// The number of the line that holds the byte at `offset`.
pub(super) fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The refusal of a file that ends before `missing`.
pub(super) fn cut_off(text: &str, missing: &str) -> Refusal {
    bad_line(line_at(text, text.trim_end().len()), format_args!("the file is cut off before {missing}"))
}

/// Splits the last `count` words off a line, so that a name before them may hold anything.
pub(super) fn last_words(line: &str, count: usize) -> (&str, &str) {
    let head = (0..count).fold(line, |head, _| head.trim_end_matches(|c: char| !c.is_whitespace()).trim_end());
    (head, line[head.len()..].trim_start())
}

/// A file's text, with no byte-order mark and with `\n` for every line break.
pub(super) fn decode(content: &[u8]) -> Result<Cow<'_, str>, Refusal> {
    if content.starts_with(b"PK\x03\x04") || content.starts_with(b"\x1f\x8b") {
        return Err(bad_line(1, "this is a binary file, a compressed archive; unpack it first"));
    }
    let (encoding, mark) = Encoding::for_bom(content).unwrap_or(match content {
        [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let content = &content[mark..];
    let (mut text, damaged) =
        if encoding == UTF_8 { (eight_bit(content), false) } else { encoding.decode_without_bom_handling(content) };
    // Tools that add a mark may add a second one, and DOS ends a file with Ctrl-Z.
    if text.contains('\r') || text.starts_with('\u{feff}') || text.ends_with('\x1a') {
        let trimmed = text.trim_start_matches('\u{feff}').trim_end_matches('\x1a');
        text = trimmed.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    if let Some(offset) = text.find('\0') {
        return Err(bad_line(line_at(&text, offset), "this is a binary file, not text in UTF-8, UTF-16 or Latin-1"));
    }
    if damaged && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        return Err(bad_line(line_at(&text, offset), "this UTF-16 text is damaged or cut off"));
    }
    Ok(text)
}

/// UTF-8 where that fits, as other text hardly ever does by chance. Editors change a file's
/// encoding without changing what it declares, so a declaration comes second.
fn eight_bit(content: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(content) {
        return text.into();
    }
    let legacy = gravon::xml::declared_encoding(content).unwrap_or(WINDOWS_1252);
    let line = |line| str::from_utf8(line).map_or_else(|_| legacy.decode_without_bom_handling(line).0, Cow::from);
    content.split_inclusive(|&byte| byte == b'\n').map(line).collect::<String>().into()
}

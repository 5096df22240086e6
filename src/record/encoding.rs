//! From a file's bytes to its text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use quick_xml::Reader;
use quick_xml::events::Event;

use super::text::{bad_line, line_at};
use crate::refusal::{Cause, Refusal};

/// How zip and gzip files begin.
const ARCHIVES: [&[u8]; 2] = [b"PK\x03\x04", b"\x1f\x8b"];
/// The Ctrl-Z with which DOS ends a file.
const END_OF_FILE: char = '\x1a';

/// A file's text. It is the only copy that is made, as it can be three times the file's size.
pub(super) fn decode(content: &[u8]) -> Result<Cow<'_, str>, Refusal> {
    if ARCHIVES.iter().any(|start| content.starts_with(start)) {
        return Err(bad_line(1, Cause::Archive));
    }
    // A byte-order mark overrules the encoding that is named here.
    let (text, encoding, is_damaged) = unmarked_encoding(content).decode(content);
    if let Some(offset) = text.find('\0') {
        return Err(bad_line(line_at(&text, offset), Cause::BinaryFile));
    }
    if is_damaged && let Some(offset) = text.find(char::REPLACEMENT_CHARACTER) {
        let line = line_at(&text, offset);
        return Err(bad_line(line, Cause::DamagedText { encoding: encoding.name().into() }));
    }
    Ok(text)
}

/// The text of a file that is no record, such as a transcript, ready for [`str::lines`].
pub fn plain_text(content: &[u8]) -> Result<String, Refusal> {
    let text = decode(content)?;
    let text = without_marks(&text);
    Ok(if text.contains('\n') { text.to_owned() } else { text.replace('\r', "\n") })
}

/// A text without the second byte-order mark that some tools add, and without DOS's mark of the end.
pub(super) fn without_marks(text: &str) -> &str {
    text.trim_start_matches('\u{feff}').trim_end_matches(END_OF_FILE)
}

/// Which of the encodings in `docs/records.md` a file with no byte-order mark has.
fn unmarked_encoding(content: &[u8]) -> &'static Encoding {
    match unmarked_utf16(content) {
        Some(utf16) => utf16,
        // Editors change a file's encoding without changing what it declares, so a declaration comes second.
        None if str::from_utf8(content).is_ok() => UTF_8,
        None => declared_in_xml(content).unwrap_or(WINDOWS_1252),
    }
}

/// Every format begins in ASCII, and so with every other byte 0 in UTF-16.
pub(crate) fn unmarked_utf16(content: &[u8]) -> Option<&'static Encoding> {
    match content {
        [1..=127, 0, 1..=127, 0, ..] => Some(UTF_16LE),
        [0, 1..=127, 0, 1..=127, ..] => Some(UTF_16BE),
        _ => None,
    }
}

/// The encoding that an XML declaration names, if it could stand in for UTF-8.
fn declared_in_xml(content: &[u8]) -> Option<&'static Encoding> {
    let start = content.utf8_chunks().next()?.valid().trim_start();
    let Ok(Event::Decl(declaration)) = Reader::from_str(start).read_event() else { return None };
    let label = declaration.encoding()?.ok()?;
    Encoding::for_label(label.as_bytes()).filter(|&named| named != UTF_8 && named.is_ascii_compatible())
}

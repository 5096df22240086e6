//! Showing what another program has written.

use crate::notation::Quoted;

/// A line of someone else's, in quotes, and cut after a length that no setup or move reaches.
pub(crate) fn quoted_line(line: &str) -> String {
    const KEPT: usize = 120;
    match line.char_indices().nth(KEPT) {
        Some((end, _)) => format!("{}...", Quoted(&line[..end])),
        None => Quoted(line).to_string(),
    }
}

/// Text as it stands, or quoted if it holds something that a terminal would act on or not show.
pub(crate) fn printable(text: &str) -> String {
    let quoted = Quoted(text).to_string();
    let is_plain = !quoted.contains("\\u{") && !text.is_empty() && text.trim() == text;
    if is_plain { text.to_owned() } else { quoted }
}

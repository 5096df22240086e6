//! Putting people's text into a line so that it stays text.

use std::fmt::{self, Write};

use crate::refusal::Excerpt;

/// Characters that would break a line, or hide or reorder what a terminal shows.
pub(super) fn is_unprintable(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

/// Displays text in double quotes, in the form that [`words::text`](super::words::text) reads back.
pub(crate) struct Quoted<'a>(pub(crate) &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        let mut previous = '"';
        for c in self.0.chars() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                // A second space is escaped so that a client may split a line into words and join them again.
                _ if is_unprintable(c) || (c, previous) == (' ', ' ') => write!(f, "{}", c.escape_unicode())?,
                _ => f.write_char(c)?,
            }
            previous = c;
        }
        f.write_char('"')
    }
}

/// Displays a name as it is, or quoted if it would not stay one word.
pub(crate) struct Word<'a>(pub(crate) &'a str);

impl fmt::Display for Word<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = !self.0.is_empty() && !self.0.contains(|c| c == ' ' || c == '#' || is_unprintable(c));
        if is_plain { f.write_str(self.0) } else { Quoted(self.0).fmt(f) }
    }
}

/// Input as an error may show it: quoted, escaped, and without its middle if it is long.
pub(crate) fn excerpt(input: &str) -> String {
    Excerpt::from(input).to_string()
}

/// The name that a mistyped word was most likely meant to be.
pub(crate) fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.chars().take(24).collect::<String>().to_lowercase();
    let distances = names.into_iter().map(|name| (strsim::osa_distance(&word, &name.to_lowercase()), name));
    let (distance, name) = distances.min_by_key(|&(distance, _)| distance)?;
    (distance <= name.len().div_ceil(2)).then_some(name)
}

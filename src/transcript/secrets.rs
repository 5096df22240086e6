//! Finding keys, links and tokens by their looks, wherever in a line a client has put them.

use std::ops::{Range, RangeInclusive};

/// A secret has 32 digits. One with a slip of the keyboard in it gives nearly as much away.
const DIGITS: RangeInclusive<usize> = 24..=40;
/// An error may quote only the start of a secret. So many digits of one are no chance.
const SHORTEST_PIECE: usize = 8;

/// The secrets that have been seen so far, in lower case.
#[derive(Debug, Default)]
pub(super) struct Secrets(Vec<String>);

impl Secrets {
    pub(super) fn learn(&mut self, line: &str) {
        for secret in secrets_in(line).map(str::to_ascii_lowercase) {
            if !self.0.contains(&secret) {
                self.0.push(secret);
            }
        }
    }

    /// A line with zeros for each secret that has been seen, and for each piece of one.
    pub(super) fn blank_out(&self, line: &str) -> String {
        let mut blanked = line.to_owned();
        for run in runs(line, |byte| byte.is_ascii_hexdigit()).filter(|run| run.len() >= SHORTEST_PIECE) {
            let digits = line[run.clone()].to_ascii_lowercase();
            if self.0.iter().any(|secret| secret.contains(&digits) || digits.contains(secret)) {
                blanked.replace_range(run, &"0".repeat(digits.len()));
            }
        }
        blanked
    }
}

pub(super) fn secrets_in(line: &str) -> impl Iterator<Item = &str> {
    let is_about_a_table = line.contains("table") || line.contains("://");
    // A setup may be all in hexadecimal digits too, but has none of these.
    let is_no_setup = move |word: &str| is_about_a_table || word.contains(['a', 'c', 'd', 'e', 'A', 'C', 'D', 'E']);
    let words = runs(line, |byte| byte.is_ascii_alphanumeric()).map(|run| &line[run]);
    let is_hexadecimal = |word: &str| word.bytes().all(|byte| byte.is_ascii_hexdigit());
    words.filter(move |word| DIGITS.contains(&word.len()) && is_hexadecimal(word) && is_no_setup(word))
}

/// The longest stretches of a line whose bytes are all of one kind.
fn runs(line: &str, is_of_kind: fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    line.as_bytes().split(move |&byte| !is_of_kind(byte)).scan(0, |start, run| {
        let range = *start..*start + run.len();
        *start = range.end + 1;
        Some(range)
    })
}

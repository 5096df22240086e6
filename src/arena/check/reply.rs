//! Comparing a reply with the right one, with the room that the protocol leaves for growth.

use similar::{ChangeTag, TextDiff};

use crate::arena::{printable, quoted_line};
use crate::game::Rules;
use crate::notation::rule_keys;

/// The lines that never gain a word.
const LISTS: [&str; 5] = ["legal", "history", "position", "captured", "lakes"];

/// The first words of the other lines that cannot be added to a reply. Any line besides is skipped.
const FIXED: [&str; 20] = [
    "army", "attack", "bestmove", "home", "moved", "nodes", "odds", "passed", "ply", "protocol", "readyok", "record",
    "remove", "result", "reveal", "row", "setup", "turn", "waiting", "",
];

/// Of a reply that is too long by more than this many lines, the rest is not kept.
const MOST_SURPLUS: usize = 20;
const LONGEST_SHOWN: usize = 2000;
/// The right lines that are shown on each side of a wrong one.
const CONTEXT: usize = 2;

/// A reply that is coming in.
pub(super) struct Reply<'a> {
    right: &'a [&'a str],
    lines: Vec<String>,
    first_skipped: Option<String>,
    is_closed: bool,
}

impl<'a> Reply<'a> {
    pub(super) fn new(right: &'a [&'a str]) -> Self {
        Self { right, lines: Vec::new(), first_skipped: None, is_closed: false }
    }

    pub(super) fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub(super) fn push(&mut self, line: String) {
        // No data line starts like this, whatever follows.
        self.is_closed = line.starts_with("ok") || line.starts_with("error");
        if line.starts_with("error") {
            // A command that fails prints nothing else, known or not.
            self.lines.extend(self.first_skipped.take());
        }
        if !self.is_closed && !is_fixed(&line) && !self.right.iter().any(|right| fits(right, &line)) {
            self.first_skipped.get_or_insert(line);
        } else if self.lines.len() < self.right.len() + MOST_SURPLUS {
            self.lines.push(line);
        }
    }

    /// How it differs from the right reply, if it does: `-` marks what is missing and `+` what came instead.
    pub(super) fn difference(&self) -> Option<String> {
        let fits_here = |(index, line): (usize, &String)| self.right.get(index).filter(|right| fits(right, line));
        if self.lines.len() == self.right.len() && self.lines.iter().enumerate().all(|it| fits_here(it).is_some()) {
            return None;
        }
        let as_right = |line: &'_ String| self.right.iter().copied().find(|right| fits(right, line));
        let given: Vec<&str> = self.lines.iter().map(|line| as_right(line).unwrap_or(line)).collect();
        let diff = TextDiff::from_slices(self.right, &given);
        let parts = diff.grouped_ops(CONTEXT).concat();
        let shown = parts.iter().flat_map(|op| diff.iter_changes(op)).map(|change| {
            let line: &str = change.value();
            let sign = match change.tag() {
                ChangeTag::Equal => ' ',
                ChangeTag::Delete => '-',
                ChangeTag::Insert => '+',
            };
            format!("{sign} {}\n", if line.len() > LONGEST_SHOWN { quoted_line(line) } else { printable(line) })
        });
        let skipped = self.first_skipped.iter().map(|line| format!("Skipped as unknown: {}\n", quoted_line(line)));
        Some(shown.chain(skipped).collect())
    }
}

fn is_fixed(line: &str) -> bool {
    let mut words = line.split(' ');
    match (words.next().unwrap_or_default(), words.next()) {
        ("rule", key) => Rules::default().keys().any(|rule| Some(rule_keys::key(rule)) == key),
        (first, _) => LISTS.contains(&first) || FIXED.contains(&first),
    }
}

/// Whether a client that expects the line `right` can make do with `given`.
fn fits(right: &str, given: &str) -> bool {
    let (right, is_open) = right.strip_suffix(" ...").map_or((right, false), |start| (start, true));
    let mut wanted: Vec<_> = right.split(' ').collect();
    let given: Vec<_> = given.split(' ').collect();
    match wanted[..] {
        // The text is for people, and may be spaced as they like.
        ["error", "illegal-move", ..] => wanted.truncate(3),
        ["error", ..] => wanted.truncate(2),
        _ if given.contains(&"") => return false,
        _ if is_open => return given.join(" ").starts_with(right),
        [first, ..] if LISTS.contains(&first) => return given == wanted,
        // A second side is a word that clients know.
        ["waiting", _] if matches!(given.get(2), Some(&("red" | "blue"))) => return false,
        _ => {}
    }
    given.starts_with(&wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(right: &str, given: &str) -> Option<String> {
        let right: Vec<_> = right.split('|').collect();
        let mut reply = Reply::new(&right);
        given.split('|').for_each(|line| reply.push(line.to_owned()));
        reply.difference()
    }

    #[test]
    fn the_protocol_may_grow() {
        for (right, given) in [
            ("turn red|ok", "clock 5|turn red 17|ok"),
            ("rule chase on|ok", "rule fog on|rule chase on|ok"),
            ("protocol 1|ruleset basic|ok", "id name x|protocol 1|ruleset mine|ruleset basic|ok"),
            ("error syntax expected a move", "error syntax  whatever"),
            ("error illegal-move lake ...", "error illegal-move lake"),
            ("legal a2a3 ...|ok", "legal a2a3 b2b3|ok"),
            ("bestmove ...|ok", "info depth 1|bestmove a2a3|ok"),
        ] {
            assert_eq!(difference(right, given), None, "{given}");
        }
    }

    #[test]
    fn but_only_in_the_ways_that_it_says() {
        for (right, given) in [
            ("legal a2a3|ok", "legal a2a3 pass|ok"),
            ("captured red|ok", "captured red spy|ok"),
            ("waiting red|ok", "waiting red blue|ok"),
            ("nodes 22|ok", "nodes 220|ok"),
            ("turn red|ok", "turn red |ok"),
            ("turn red|ok", "turn  red|ok"),
            ("turn red|ok", "|turn red|ok"),
            ("turn red|ok", "turn red|okay"),
            ("turn red|ok", "reveal red a1 flag|turn red|ok"),
            ("rule chase on|ok", "rule chase on|rule lakes off|ok"),
            ("ply 0|turn red|ok", "turn red|ply 0|ok"),
            ("error syntax ...", "error syntax-error"),
            ("error syntax ...", "note this|error syntax"),
            ("error illegal-move lake ...", "error illegal-move blocked by a lake"),
        ] {
            assert!(difference(right, given).is_some(), "{given}");
        }
    }

    #[test]
    fn a_difference_shows_only_what_matters_and_escapes_it() {
        let shown = difference("ply 0|turn red|ok", "clock 5|ply 0 more|turn \x1bblue|ok");
        assert_eq!(
            shown.unwrap(),
            "  ply 0\n- turn red\n+ \"turn \\u{1b}blue\"\n  ok\nSkipped as unknown: \"clock 5\"\n"
        );
    }
}

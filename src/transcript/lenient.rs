//! Comparing a reply with the right one, with the room that the protocol leaves for growth.

use super::runner::Heard;
use crate::client::quoting::quoted_line;
use crate::client::{Line, Silence};
use crate::game::Rules;

/// The lines that never gain a word.
const LISTS: [&str; 5] = ["legal", "history", "position", "captured", "lakes"];

/// The first words of the other lines that cannot be added to a reply. Any line besides is skipped.
const FIXED: [&str; 20] = [
    "army", "attack", "bestmove", "home", "moved", "nodes", "odds", "passed", "ply", "protocol", "readyok", "record",
    "remove", "result", "reveal", "row", "setup", "turn", "waiting", "",
];

/// Of a reply that is too long by more than this many lines, the rest is not kept.
const MOST_SURPLUS: usize = 20;

/// Hears a reply, without the lines that a client must skip.
pub(super) fn listen(
    mut next_line: impl FnMut() -> Result<Line, Silence>,
    right: &[String],
    heard: &mut Heard,
) -> Result<(), Silence> {
    let mut first_skipped = None;
    loop {
        let Line { text: line, ending } = next_line()?;
        // No data line starts like either of these, so a misspelt ending is no reason to wait for more.
        let is_error = line.starts_with("error");
        let is_last = ending.is_some() || is_error || line.starts_with("ok");
        if is_error {
            // A command that fails prints nothing else, known or not.
            heard.lines.extend(first_skipped.take());
            heard.remarks.clear();
        }
        let is_known = is_last || is_fixed(&line) || right.iter().any(|right| fits(right, &line));
        if !is_known && first_skipped.is_none() {
            heard.remarks = format!("Skipped as unknown: {}\n", quoted_line(&line));
            first_skipped = Some(line);
        } else if is_known && heard.lines.len() < right.len() + MOST_SURPLUS {
            heard.lines.push(line);
        }
        if is_last {
            return Ok(());
        }
    }
}

fn is_fixed(line: &str) -> bool {
    let mut words = line.split(' ');
    match (words.next().unwrap_or_default(), words.next()) {
        ("rule", key) => Rules::default().keys().any(|rule| Some(rule.key()) == key),
        (first, _) => LISTS.contains(&first) || FIXED.contains(&first),
    }
}

/// Whether a client that expects the line `right` can make do with `given`.
pub(super) fn fits(right: &str, given: &str) -> bool {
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
    use crate::transcript::difference::{Difference, respell};
    use crate::transcript::format::Exchange;

    fn difference(right: &str, given: &str) -> Option<String> {
        let mut exchange = Exchange::default();
        exchange.reply = right.split('|').map(str::to_owned).collect();
        let (mut lines, mut heard) = (given.split('|').map(|text| Line::from(text.to_owned())), Heard::default());
        listen(|| lines.next().ok_or(Silence::Gone), &exchange.reply, &mut heard).unwrap();
        let given = respell(&exchange.reply, heard.lines, fits);
        (given != exchange.reply).then(|| Difference::in_reply(0, &exchange, &given, &heard.remarks).text)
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

//! How a reply differs from the one in a transcript.

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use serde_json::Value;
use similar::{DiffOp, DiffTag, TextDiff};

use super::format::Exchange;
use super::pattern::{self, ANY, ChangedField};
use crate::client::quoting::{printable, quoted_line};

/// The later differences in a transcript mostly follow from the first.
const MOST_DIFFERENCES: usize = 10;
/// The right lines that are shown on each side of a wrong one.
const CONTEXT: usize = 2;
const MOST_LINES: usize = 60;
const LONGEST_LINE: usize = 2000;
/// Of a longer line that has changed, only the changes are shown.
const LONGEST_WHOLE_LINE: usize = 160;
/// The changes that are shown in one line.
const MOST_PLACES: usize = 5;
/// After this long, a rougher account of two huge replies will do.
const TIME_TO_COMPARE: Duration = Duration::from_secs(1);

/// One thing that went wrong in a run.
#[derive(Debug)]
pub(super) struct Difference {
    /// The place of the command among the exchanges, or nothing for the end of input.
    pub(super) exchange: Option<usize>,
    /// The transcript's first line that is wrong.
    pub(super) line: usize,
    /// Whole lines, in which `-` marks what is missing and `+` what came instead.
    pub(super) text: String,
}

impl Difference {
    /// `given` is the reply as [`respell`] leaves it, and `remarks` are whole lines.
    pub(super) fn in_reply(index: usize, exchange: &Exchange, given: &[String], remarks: &str) -> Self {
        let same = exchange.reply.iter().zip(given).take_while(|(expected, line)| expected == line).count();
        let text = changes(&exchange.reply, given) + remarks;
        Self { exchange: Some(index), line: exchange.line_of_reply(same), text }
    }

    pub(super) fn at_end(exchanges: &[Exchange], text: String) -> Self {
        let line = exchanges.last().map_or(1, |last| last.line_of_reply(usize::MAX));
        Self { exchange: None, line, text }
    }
}

/// The first few differences, each under its heading.
pub(super) fn summary(differences: &[Difference], heading: impl Fn(&Difference) -> String) -> String {
    let mut text = String::new();
    for difference in differences.iter().take(MOST_DIFFERENCES) {
        text += &format!("{}\n{}", heading(difference), difference.text);
    }
    if differences.len() > MOST_DIFFERENCES {
        text += &format!("And {} more.\n", differences.len() - MOST_DIFFERENCES);
    }
    text
}

/// For each line of a reply, the expected line that it fits, if there is one. None serves twice.
///
/// A line is held first to the expected line in its own place, and then to the others in order.
pub(super) fn pair_up<'a>(
    expected: &'a [String],
    lines: &[String],
    mut fits: impl FnMut(&str, &str) -> bool,
) -> Vec<Option<&'a String>> {
    let mut unused: Vec<_> = expected.iter().map(Some).collect();
    let mut paired = vec![None; lines.len()];
    for ((line, pair), candidate) in lines.iter().zip(&mut paired).zip(&mut unused) {
        *pair = candidate.take_if(|expected| fits(expected, line));
    }
    unused.retain(Option::is_some);
    // Only the first few are searched, so that two huge replies take no quadratic time.
    unused.truncate(MOST_LINES);
    for (line, pair) in lines.iter().zip(&mut paired).filter(|(_, pair)| pair.is_none()) {
        *pair = unused.iter_mut().find_map(|candidate| candidate.take_if(|expected| fits(expected, line)));
    }
    paired
}

/// A reply in which each line that fits an expected one is spelt as that one. It is right if it then equals them.
pub(super) fn respell(expected: &[String], lines: Vec<String>, fits: fn(&str, &str) -> bool) -> Vec<String> {
    if expected.iter().any(|line| line == ANY) {
        let spelt = pattern::respell_in_order(&as_slices(expected), &as_slices(&lines), fits);
        return spelt.into_iter().map(str::to_owned).collect();
    }
    let paired = pair_up(expected, &lines, fits);
    lines.into_iter().zip(paired).map(|(line, pair)| pair.cloned().unwrap_or(line)).collect()
}

/// A reply as [`respell`] leaves it, in whose changed lines the expected wildcards stand again where they still match.
pub(super) fn keep_wildcards(expected: &[String], mut lines: Vec<String>) -> Vec<String> {
    let open = expected.iter().filter(|line| line.contains(ANY)).take(MOST_LINES);
    let mut unused: Vec<_> = open.filter(|line| !lines.contains(line)).collect();
    let unchanged: HashSet<_> = expected.iter().collect();
    for line in lines.iter_mut().filter(|line| !unchanged.contains(&**line)) {
        let kept =
            unused.iter().enumerate().find_map(|(place, old)| Some((place, pattern::with_wildcards(old, line)?)));
        if let Some((place, kept)) = kept {
            unused.remove(place);
            *line = kept;
        }
    }
    lines
}

fn as_slices(lines: &[String]) -> Vec<&str> {
    lines.iter().map(String::as_str).collect()
}

/// The stretches in which two lists differ, each with so many items on either side.
fn stretches(expected: &[&str], given: &[&str], context: usize) -> Vec<Vec<DiffOp>> {
    TextDiff::configure().timeout(TIME_TO_COMPARE).diff_slices(expected, given).grouped_ops(context)
}

/// Whole lines, in which `-` marks what is missing and `+` what came instead.
pub(super) fn changes(expected: &[String], given: &[String]) -> String {
    let [expected, given] = [expected, given].map(as_slices);
    let (mut lines, mut total) = (Vec::new(), 0);
    for operation in stretches(&expected, &given, CONTEXT).concat() {
        let (tag, old, new) = operation.as_tag_tuple();
        let (old, new) = (&expected[old], &given[new]);
        total += if tag == DiffTag::Equal { old.len() } else { old.len() + new.len() };
        let room = MOST_LINES.saturating_sub(lines.len());
        let [old, new] = [old, new].map(|lines| &lines[..room.min(lines.len())]);
        if tag == DiffTag::Equal {
            lines.extend(old.iter().map(|line| format!("  {}\n", shown(line))));
            continue;
        }
        let (mut missing, mut instead): (Vec<_>, Vec<_>) = old.iter().zip(new).map(|(old, new)| pair(old, new)).unzip();
        missing.extend(old[missing.len()..].iter().map(|line| shown(line)));
        instead.extend(new[instead.len()..].iter().map(|line| shown(line)));
        lines.extend(missing.iter().map(|line| format!("- {line}\n")));
        lines.extend(instead.iter().map(|line| format!("+ {line}\n")));
    }
    lines.truncate(MOST_LINES);
    match total - lines.len() {
        0 => lines.concat(),
        more => format!("{}And {more} more lines.\n", lines.concat()),
    }
}

/// How a line and the one that came in its place are shown.
fn pair(expected: &str, given: &str) -> (String, String) {
    let is_short = expected.len().max(given.len()) <= LONGEST_WHOLE_LINE;
    match pattern::changed_fields(expected, given).filter(|fields| !fields.is_empty()) {
        Some(fields) => (listed(&fields, |field| &field.expected), listed(&fields, |field| &field.given)),
        None if is_short => (shown(expected), shown(given)),
        None => changed_words(expected, pattern::with_wildcards(expected, given).as_deref().unwrap_or(given)),
    }
}

/// One side of the fields that differ, as in `status.side: "red"`.
fn listed(fields: &[ChangedField], side: fn(&ChangedField) -> &Option<Value>) -> String {
    let one = |field: &ChangedField| {
        let texts = field.expected.as_ref().and_then(Value::as_str).zip(field.given.as_ref().and_then(Value::as_str));
        let value = match (side(field), texts) {
            (None, _) => "(none)".to_owned(),
            (Some(value), Some((old, new))) if old.len().max(new.len()) > LONGEST_WHOLE_LINE => {
                let (missing, instead) = changed_words(old, new);
                if value == old { missing } else { instead }
            }
            (Some(value), _) => clipped(&value.to_string()),
        };
        format!("{}: {value}", clipped(&field.path))
    };
    let shown: Vec<_> = fields.iter().take(MOST_PLACES).map(one).collect();
    shown.join(", ") + &more_places(fields.len())
}

/// The places at which two long lines differ, with a few words around each.
fn changed_words(expected: &str, given: &str) -> (String, String) {
    const CONTEXT_IN_CHARACTERS: usize = 20;
    let has_long_word =
        [expected, given].iter().any(|line| line.split([' ', ',']).any(|word| word.len() > LONGEST_WHOLE_LINE / 4));
    let [old, new] = [expected, given].map(|line| {
        line.split_inclusive(|character| has_long_word || matches!(character, ' ' | ',')).collect::<Vec<_>>()
    });
    let places = stretches(&old, &new, if has_long_word { CONTEXT_IN_CHARACTERS } else { CONTEXT });
    let side = |words: &[&str], range_of: fn(&DiffOp) -> Range<usize>| {
        let (mut text, mut end) = (String::new(), 0);
        for place in places.iter().take(MOST_PLACES) {
            let range = range_of(&place[0]).start..range_of(&place[place.len() - 1]).end;
            text += if range.start > end { "… " } else { "" };
            end = range.end;
            text += &clipped(words[range].concat().trim_end());
            text += " ";
        }
        text += if end < words.len() { "…" } else { "" };
        text.trim_end().to_owned() + &more_places(places.len())
    };
    (side(&old, DiffOp::old_range), side(&new, DiffOp::new_range))
}

fn clipped(text: &str) -> String {
    match text.char_indices().nth(LONGEST_WHOLE_LINE) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

fn more_places(count: usize) -> String {
    if count > MOST_PLACES { format!(" (and {} more)", count - MOST_PLACES) } else { String::new() }
}

/// Someone else's line, made fit for a terminal.
pub(super) fn shown(line: &str) -> String {
    if line.len() > LONGEST_LINE { quoted_line(line) } else { printable(line) }
}

//! How a reply differs from the one in a transcript.

use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use super::format::Exchange;
use crate::client::quoting::{printable, quoted_line};

/// The later differences in a transcript mostly follow from the first.
const MOST_DIFFERENCES: usize = 10;
/// The right lines that are shown on each side of a wrong one.
const CONTEXT: usize = 2;
const MOST_LINES: usize = 60;
const LONGEST_LINE: usize = 2000;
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
pub(super) fn respell(expected: &[String], lines: Vec<String>, fits: impl FnMut(&str, &str) -> bool) -> Vec<String> {
    let paired = pair_up(expected, &lines, fits);
    lines.into_iter().zip(paired).map(|(line, pair)| pair.cloned().unwrap_or(line)).collect()
}

fn changes(expected: &[String], given: &[String]) -> String {
    let [expected, given] = [expected, given].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::configure().timeout(TIME_TO_COMPARE).diff_slices(&expected, &given);
    let operations = diff.grouped_ops(CONTEXT).concat();
    let mut changes = operations.iter().flat_map(|operation| diff.iter_changes(operation));
    let mut text = String::new();
    for change in changes.by_ref().take(MOST_LINES) {
        let sign = match change.tag() {
            ChangeTag::Equal => ' ',
            ChangeTag::Delete => '-',
            ChangeTag::Insert => '+',
        };
        text += &format!("{sign} {}\n", shown(change.value()));
    }
    match changes.count() {
        0 => text,
        more => format!("{text}And {more} more lines.\n"),
    }
}

/// Someone else's line, made fit for a terminal.
pub(super) fn shown(line: &str) -> String {
    if line.len() > LONGEST_LINE { quoted_line(line) } else { printable(line) }
}

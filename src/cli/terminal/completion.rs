//! What Tab offers.

use std::sync::{Arc, Mutex, MutexGuard};

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::validate::Validator;
use rustyline::{Context, Helper};

use crate::host::lock;
use crate::protocol::Vocabulary;

/// Its copies share one vocabulary, so that a prompt which began during a search learns of the move.
#[derive(Clone, Default)]
pub(super) struct Completion(Arc<Mutex<Vocabulary>>);

impl Completion {
    pub(super) fn offer(&self, vocabulary: Vocabulary) {
        *self.vocabulary() = vocabulary;
    }

    fn vocabulary(&self) -> MutexGuard<'_, Vocabulary> {
        lock(&self.0)
    }

    /// Where the last word of `typed` starts, and what it may become.
    fn candidates(&self, typed: &str) -> rustyline::Result<(usize, Vec<Pair>)> {
        let start = typed.rfind([' ', '\t']).map_or(0, |blank| blank + 1);
        let lower_case = typed.to_ascii_lowercase();
        let (before, beginning) = lower_case.split_at(start);
        let before: Vec<_> = before.split_whitespace().collect();
        if let ["load" | "save", ..] = before[..] {
            return file_names(typed);
        }
        let mut words = self.vocabulary().after(&before);
        words.retain(|word| word.to_ascii_lowercase().starts_with(beginning));
        words.sort_unstable();
        words.dedup();
        let pair = |word: String| {
            let gap = if word.ends_with('=') { "" } else { " " };
            Pair { replacement: format!("{word}{gap}"), display: word }
        };
        Ok((start, words.into_iter().map(pair).collect()))
    }
}

/// rustyline escapes a name as a shell would, where the protocol wants it in quotes.
fn file_names(typed: &str) -> rustyline::Result<(usize, Vec<Pair>)> {
    let (start, mut names) = FilenameCompleter::new().complete_path(typed, typed.len())?;
    let is_in_quotes = typed[..start].ends_with('"');
    let needs_quotes = cfg!(unix) && !is_in_quotes && names.iter().any(|name| name.replacement.contains('\\'));
    for name in &mut names {
        if needs_quotes {
            let plain = rustyline::completion::unescape(&name.replacement, Some('\\'));
            name.replacement = format!("\"{}", plain.replace('\\', "\\\\").replace('"', "\\\""));
        }
        if (needs_quotes || is_in_quotes) && !name.replacement.ends_with(std::path::MAIN_SEPARATOR) {
            name.replacement.push('"');
        }
    }
    Ok((start, names))
}

impl Completer for Completion {
    type Candidate = Pair;

    fn complete(&self, line: &str, cursor: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        self.candidates(&line[..cursor])
    }
}

impl Highlighter for Completion {
    /// Has each key draw the whole line again, which a search's output may have wiped.
    fn highlight_char(&self, _: &str, _: usize, _: CmdKind) -> bool {
        true
    }
}

impl Hinter for Completion {
    type Hint = String;
}

impl Validator for Completion {}

impl Helper for Completion {}

//! Transcripts for the tests that talk to a session themselves. `stratego test` runs the golden files.

#![doc(hidden)]

#[path = "../../src/transcript/format.rs"]
pub mod format;
#[path = "../../src/transcript/pattern.rs"]
pub mod pattern;

use std::fs;
use std::path::{Path, PathBuf};

pub use format::{Exchange, Transcript};
use format::{is_info, is_json};
use pattern::{all_fit, fits};

impl Transcript {
    pub fn parse(text: &str) -> Self {
        text.parse().unwrap()
    }

    pub fn push(&mut self, command: impl Into<String>, reply: impl IntoIterator<Item = String>) {
        let mut exchange = Exchange::default();
        exchange.command = command.into();
        exchange.reply = reply.into_iter().collect();
        self.exchanges.push(exchange);
    }

    pub fn is_in_order(&self) -> bool {
        !self.has_named_clients() && !self.exchanges.iter().any(|exchange| exchange.command.starts_with(['@', '!']))
    }

    /// The engine's input, which must be text.
    pub fn script(&self) -> String {
        String::from_utf8(self.input()).unwrap()
    }

    /// Says where a session's output first departs from this transcript.
    pub fn check(&self, output: &str) -> Result<(), String> {
        let mut replies = split_replies(output).into_iter();
        for (number, Exchange { command, reply, .. }) in (1..).zip(&self.exchanges) {
            let got = replies.next().unwrap_or_default();
            if !all_fit(&reply.iter().map(String::as_str).collect::<Vec<_>>(), &got, fits) {
                let (expected, got) = (reply.join("\n"), got.join("\n"));
                return Err(format!("command {number}: {command}\n--- expected\n{expected}\n--- got\n{got}"));
            }
        }
        replies.next().map_or(Ok(()), |extra| Err(format!("a reply to no command: {extra:?}")))
    }
}

/// Whether a line is the last of its reply, in text or JSON.
pub fn closes_reply(line: &str) -> bool {
    line == "ok" || line.starts_with("error ") || (is_json(line) && !is_info(line))
}

/// The lines of each reply, text or JSON, without `info`.
pub fn split_replies(output: &str) -> Vec<Vec<&str>> {
    assert!(output.is_empty() || output.ends_with('\n'), "the last line is cut off: {output}");
    let lines: Vec<_> = output.split_terminator('\n').filter(|line| !is_info(line)).collect();
    lines.split_inclusive(|line| closes_reply(line)).map(<[_]>::to_vec).collect()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The golden files that have one client and whose replies come in order, in name order.
pub fn golden_files() -> Vec<(PathBuf, Transcript)> {
    all_golden_files().into_iter().filter(|(_, case)| case.is_in_order()).collect()
}

/// Every golden file, those with several clients at a table included.
pub fn all_golden_files() -> Vec<(PathBuf, Transcript)> {
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries(in_repository("tests/golden")).flat_map(entries).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths.into_iter().map(|path| (path.clone(), Transcript::parse(&fs::read_to_string(path).unwrap()))).collect()
}

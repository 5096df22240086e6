//! Sessions with their right replies, in the form of the files under `tests/golden`.
//!
//! A line that starts with `> ` is a command, and the lines under it are its whole reply. A reply
//! line that ends in ` ...` fixes only its start. Blank lines and `#` lines are for the reader.

// Each test program uses only some of this.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::{fmt, fs};

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub exchanges: Vec<Exchange>,
    /// The blank and comment lines after the last reply.
    notes: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Exchange {
    notes: Vec<String>,
    pub command: String,
    pub reply: Vec<String>,
}

impl Transcript {
    pub fn parse(text: &str) -> Self {
        let mut transcript = Self::default();
        for line in text.lines() {
            if let Some(command) = line.strip_prefix("> ") {
                transcript.push(command, []);
            } else if line.is_empty() || line.starts_with('#') {
                transcript.notes.push(line.to_owned());
            } else {
                transcript.exchanges.last_mut().expect("a reply follows a command").reply.push(line.to_owned());
            }
        }
        transcript
    }

    pub fn push(&mut self, command: impl Into<String>, reply: impl IntoIterator<Item = String>) {
        let notes = std::mem::take(&mut self.notes);
        self.exchanges.push(Exchange { notes, command: command.into(), reply: reply.into_iter().collect() });
    }

    /// The engine's input. `$MIB` in a command stands for a word of 1 MiB.
    pub fn script(&self) -> String {
        let script: String = self.exchanges.iter().flat_map(|exchange| [&exchange.command, "\n"]).collect();
        if script.contains("$MIB") { script.replace("$MIB", &"x".repeat(1 << 20)) } else { script }
    }

    /// Says where the engine's output first departs from this transcript.
    pub fn check(&self, output: &str) -> Result<(), String> {
        let mut replies = split_replies(output).into_iter();
        for (number, Exchange { command, reply, .. }) in (1..).zip(&self.exchanges) {
            let got = replies.next().unwrap_or_default();
            if got.len() != reply.len() || !reply.iter().zip(&got).all(|(expected, line)| fits(expected, line)) {
                let (expected, got) = (reply.join("\n"), got.join("\n"));
                return Err(format!("command {number}: {command}\n--- expected\n{expected}\n--- got\n{got}"));
            }
        }
        replies.next().map_or(Ok(()), |extra| Err(format!("a reply to no command: {extra:?}")))
    }

    /// Takes the replies from the engine's output, through `worded`. Each ` ...` line that still fits is kept.
    pub fn rewrite(&mut self, output: &str, worded: fn(&str) -> String) {
        let mut replies = split_replies(output).into_iter();
        for Exchange { reply, .. } in &mut self.exchanges {
            let kept = |(index, line): (usize, &str)| {
                reply.get(index).filter(|old| fits(old, line)).cloned().unwrap_or_else(|| worded(line))
            };
            *reply = replies.next().unwrap_or_default().into_iter().enumerate().map(kept).collect();
        }
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Exchange { notes, command, reply } in &self.exchanges {
            notes.iter().try_for_each(|line| writeln!(f, "{line}"))?;
            writeln!(f, "> {command}")?;
            reply.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        }
        self.notes.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}

fn fits(expected: &str, line: &str) -> bool {
    match expected.strip_suffix("...").filter(|start| start.ends_with(' ')) {
        Some(start) => line.starts_with(start),
        None => expected == line,
    }
}

pub fn closes_reply(line: &str) -> bool {
    line == "ok" || line.starts_with("error ") || line.starts_with(r#"{"ok":"#)
}

/// The lines of each reply, text or JSON. `info` is left out, as it hangs on the player and the clock.
pub fn split_replies(output: &str) -> Vec<Vec<&str>> {
    assert!(output.is_empty() || output.ends_with('\n'), "the last line is cut off: {output}");
    let is_info = |line: &str| line.starts_with("info ") || line.starts_with(r#"{"type":"info""#);
    let lines: Vec<_> = output.split_terminator('\n').filter(|line| !is_info(line)).collect();
    lines.split_inclusive(|line| closes_reply(line)).map(<[_]>::to_vec).collect()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Every golden file, in name order.
pub fn golden_files() -> Vec<(PathBuf, Transcript)> {
    let entries = |folder: PathBuf| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries(in_repository("tests/golden")).flat_map(entries).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths.into_iter().map(|path| (path.clone(), Transcript::parse(&fs::read_to_string(path).unwrap()))).collect()
}

//! The text of a transcript: commands, each with its whole reply under it.
//!
//! The tests include this file too, so it uses nothing else of the crate.

use std::fmt;
use std::str::FromStr;

use nom::bytes::complete::take_while;
use nom::character::complete::char;
use nom::combinator::opt;
use nom::{IResult, Parser};

/// Stands in a command for a word of 1 MiB.
const LONG_WORD: &str = "$MIB";
const MIB: usize = 1 << 20;
/// Stands in a command for a byte that no UTF-8 text holds.
const BAD_BYTE: &str = "$BADBYTE";
const NOT_UTF_8: u8 = 0xff;
/// How the lines begin that Git leaves in a file whose merge has a conflict.
const MERGE_MARKERS: [&str; 4] = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];

/// It displays as the text that it was read from.
#[derive(Clone, Debug, Default)]
pub struct Transcript {
    /// The comments and blank lines before the first command.
    preamble: Vec<String>,
    pub exchanges: Vec<Exchange>,
}

/// A command and its reply.
#[derive(Clone, Debug, Default)]
pub struct Exchange {
    /// The number of the command's line, from 1.
    pub line: usize,
    /// The name before the `>`, which is empty where a transcript has one client.
    pub client: String,
    /// Whether the next command is sent without waiting for this one's reply.
    pub is_background: bool,
    /// Whether the reply is only one of many that are right.
    pub is_example: bool,
    /// Whether the line is one for the runner that has no prompt, such as `!advance 500`.
    pub is_bare: bool,
    pub command: String,
    pub reply: Vec<String>,
    /// The comments, blank lines and `info` lines, each with the number of reply lines above it.
    notes: Vec<(usize, String)>,
}

/// Why text is no transcript, with the number of the line.
#[derive(Debug)]
pub enum Flaw {
    /// It is a reply to no command.
    StrayLine(usize),
    MergeMarker(usize),
}

impl FromStr for Transcript {
    type Err = Flaw;

    fn from_str(text: &str) -> Result<Self, Flaw> {
        let mut transcript = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            if MERGE_MARKERS.iter().any(|marker| line.starts_with(marker)) {
                return Err(Flaw::MergeMarker(number));
            }
            if let Ok((command, exchange)) = prompt(line) {
                transcript.exchanges.push(Exchange { line: number, command: command.to_owned(), ..exchange });
                continue;
            }
            match transcript.exchanges.last_mut() {
                None if is_comment(line) => transcript.preamble.push(line.to_owned()),
                None => return Err(Flaw::StrayLine(number)),
                Some(last) => last.add_line(line.to_owned()),
            }
        }
        Ok(transcript)
    }
}

/// `> ` after any of `NAME`, `&` and `~`, or nothing before a `!`.
fn prompt(line: &str) -> IResult<&str, Exchange, ()> {
    if line.starts_with('!') {
        return Ok((line, Exchange { is_bare: true, ..Exchange::default() }));
    }
    let mark = |mark| opt(char(mark)).map(|mark| mark.is_some());
    let mut parser = (take_while(is_name_character), mark('&'), mark('~'), char('>'), opt(char(' ')));
    let (command, (client, is_background, is_example, ..)) = parser.parse(line)?;
    Ok((command, Exchange { client: client.to_owned(), is_background, is_example, ..Exchange::default() }))
}

pub fn is_name_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Whether a line is blank or a comment.
pub fn is_comment(line: &str) -> bool {
    let text = line.trim_start_matches([' ', '\t']);
    text.is_empty() || text.starts_with('#')
}

impl Transcript {
    /// All the commands, as an engine's input.
    pub fn input(&self) -> Vec<u8> {
        self.exchanges.iter().flat_map(|exchange| input_line(&exchange.command)).collect()
    }

    pub fn has_named_clients(&self) -> bool {
        self.exchanges.iter().any(|exchange| !exchange.client.is_empty())
    }
}

/// Whether a client's engine is in JSON from the start, as under `--json`. A transcript says so by its first reply.
pub fn begins_in_json<'a>(exchanges: impl IntoIterator<Item = &'a Exchange>) -> bool {
    exchanges.into_iter().find_map(|exchange| exchange.reply.first()).is_some_and(|line| is_json(line))
}

/// The bytes that are sent for a command.
pub fn input_line(command: &str) -> Vec<u8> {
    let mut line = format!("{command}\n");
    if line.contains(LONG_WORD) {
        line = line.replace(LONG_WORD, &"x".repeat(MIB));
    }
    let parts: Vec<_> = line.split(BAD_BYTE).map(str::as_bytes).collect();
    parts.join(&NOT_UTF_8)
}

impl Exchange {
    /// The command's line, with its prompt.
    pub fn heading(&self) -> String {
        if self.is_bare {
            return self.command.clone();
        }
        let ampersand = if self.is_background { "&" } else { "" };
        let tilde = if self.is_example { "~" } else { "" };
        format!("{}{ampersand}{tilde}> {}", self.client, self.command)
    }

    /// Adds a line under the command.
    pub fn add_line(&mut self, line: String) {
        if is_comment(&line) || is_info(&line) {
            self.notes.push((self.reply.len(), line));
        } else {
            self.reply.push(line);
        }
    }

    pub fn infos(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(|(_, note)| note.as_str()).filter(|note| is_info(note))
    }

    /// The number of the line on which this line of the reply stands.
    pub fn line_of_reply(&self, index: usize) -> usize {
        let Some(last) = self.reply.len().checked_sub(1) else { return self.line };
        let index = index.min(last);
        let notes_above = self.notes.iter().filter(|(place, _)| *place <= index).count();
        self.line + notes_above + index + 1
    }

    /// Replaces the reply. Comments stay where they were, and those after the reply stay after it.
    pub fn set_reply(&mut self, reply: Vec<String>) {
        if reply == self.reply {
            return;
        }
        self.notes.retain(|(_, note)| !is_info(note));
        for (place, _) in &mut self.notes {
            let is_after = *place == self.reply.len();
            *place = if is_after { reply.len() } else { reply.len().saturating_sub(1).min(*place) };
        }
        self.reply = reply;
    }
}

impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.preamble.iter().try_for_each(|line| writeln!(f, "{line}"))?;
        self.exchanges.iter().try_for_each(|exchange| exchange.fmt(f))
    }
}

impl fmt::Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading())?;
        let mut notes = self.notes.iter().peekable();
        for (index, line) in self.reply.iter().enumerate() {
            while let Some((_, note)) = notes.next_if(|(place, _)| *place <= index) {
                writeln!(f, "{note}")?;
            }
            writeln!(f, "{line}")?;
        }
        notes.try_for_each(|(_, note)| writeln!(f, "{note}"))
    }
}

pub fn is_json(line: &str) -> bool {
    line.starts_with('{')
}

/// Whether a line tells of a search's progress, which hangs on the player and the clock.
pub fn is_info(line: &str) -> bool {
    // Inside a JSON string the quotes would be escaped, so only the field itself reads like this.
    let has_info_type = || line.contains(r#""type":"info""#) || line.contains(r#""type": "info""#);
    let after_id = line.split_once(' ').filter(|_| line.starts_with('@')).map_or(line, |(_, rest)| rest);
    after_id.starts_with("info ") || (is_json(line) && has_info_type())
}

//! The sessions whose replies the protocol fixes.

use include_dir::{Dir, include_dir};

static TRANSCRIPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/golden/contract");

/// One run of an engine.
pub(super) struct Case {
    pub(super) name: String,
    pub(super) input: Vec<u8>,
    /// Whether the replies must come before the end of input.
    pub(super) is_live: bool,
    pub(super) exchanges: Vec<Exchange>,
}

/// A command as it is shown to people, and its whole reply.
pub(super) struct Exchange {
    pub(super) command: &'static str,
    pub(super) reply: Vec<&'static str>,
}

impl Case {
    /// Reads a transcript: each command follows a `>`, and the lines under it are its reply.
    fn new(name: &str, transcript: &'static str) -> Self {
        let mut exchanges: Vec<Exchange> = Vec::new();
        for line in transcript.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            if let Some(command) = line.strip_prefix('>') {
                exchanges.push(Exchange { command: command.strip_prefix(' ').unwrap_or(command), reply: Vec::new() });
            } else if let Some(exchange) = exchanges.last_mut() {
                exchange.reply.push(line);
            }
        }
        let input = exchanges.iter().flat_map(|exchange| [exchange.command, "\n"]).collect::<String>().into_bytes();
        exchanges.retain(|exchange| !exchange.reply.is_empty());
        Self { name: name.to_owned(), input, is_live: false, exchanges }
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        let transcript = |file: &'static include_dir::File<'static>| {
            Some(Self::new(file.path().file_name()?.to_str()?.strip_suffix(".txt")?, file.contents_utf8()?))
        };
        TRANSCRIPTS.files().filter_map(transcript).chain(Self::beyond_transcripts())
    }

    /// The parts of the framing that a transcript has no way to write.
    fn beyond_transcripts() -> [Self; 5] {
        let long_line = [&b"isready".repeat(200_000)[..], b"\nisready\n"].concat();
        [
            Self::new("no-banner", ""),
            Self { is_live: true, ..Self::new("flushing", "> isready\nreadyok\nok") },
            Self {
                input: b"\xef\xbb\xbfisready\r\n\r\n\tisready".to_vec(),
                ..Self::new("line-ends", "> (BOM)isready(CRLF)\nreadyok\nok\n> (tab)isready(no newline)\nreadyok\nok")
            },
            Self {
                input: b"isready \xff\nisready\n".to_vec(),
                ..Self::new("not-utf-8", "> isready (byte FF)\nerror syntax ...\n> isready\nreadyok\nok")
            },
            Self {
                input: long_line,
                ..Self::new("long-line", "> (a line of 1.4 MB)\nerror line-too-long ...\n> isready\nreadyok\nok")
            },
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// They run in the user's own folder, and each is sent whole before a reply is read.
    #[test]
    fn transcripts_save_no_file_and_fit_in_a_pipe() {
        for case in Case::all().filter(|case| case.name != "long-line") {
            assert!(case.input.len() < 64 * 1024, "{}", case.name);
            let saves = |it: &Exchange| it.command.to_lowercase().starts_with("save") && it.reply == ["ok"];
            assert!(!case.exchanges.iter().any(saves), "{}", case.name);
        }
    }
}

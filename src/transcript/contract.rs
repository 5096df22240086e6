//! `stratego check`: the transcripts whose replies the protocol fixes for every engine.

use std::time::Duration;

use include_dir::{Dir, File, include_dir};

use super::difference::{self, Difference, shown};
use super::format::Transcript;
use super::runner::{Run, Runner, Strictness};
use crate::arena::Error;
use crate::client::Monitor;
use crate::client::process::Program;

static TRANSCRIPTS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/tests/golden/contract");

/// Runs each case in a process of its own, in the current folder.
///
/// `report` is given each case's name, and what was wrong if anything was.
pub(crate) fn check_engine(
    engine: &Program,
    monitor: &Monitor,
    timeout: Duration,
    mut report: impl FnMut(&str, Option<String>),
) -> Result<(), Error> {
    let runner = Runner { monitor, timeout, strictness: Strictness::Lenient };
    for (index, case) in Case::all().enumerate() {
        let run = case.run(runner, engine)?;
        if monitor.is_stopped() {
            return Err(Error::Stopped);
        }
        let summary = difference::summary(&run.differences, |difference| case.heading(difference));
        if index == 0 && run.late == Some(0) {
            report(case.name, Some(summary + "It has answered nothing, so the other cases are not run.\n"));
            break;
        }
        report(case.name, Some(summary).filter(|summary| !summary.is_empty()));
    }
    Ok(())
}

/// One run of an engine.
struct Case {
    name: &'static str,
    transcript: Transcript,
    input: Vec<u8>,
    /// Whether the replies must come before the end of input.
    is_live: bool,
}

impl Case {
    fn new(name: &'static str, text: &str) -> Self {
        let transcript: Transcript = text.parse().expect("the tests run every built-in transcript");
        Self { name, input: transcript.input(), transcript, is_live: false }
    }

    fn from_file(file: &'static File<'static>) -> Option<Self> {
        let name = file.path().file_name()?.to_str()?.strip_suffix(".txt")?;
        Some(Self::new(name, file.contents_utf8()?))
    }

    fn all() -> impl Iterator<Item = Self> {
        TRANSCRIPTS.files().filter_map(Self::from_file).chain(Self::of_framing())
    }

    /// The parts of the framing that the files leave out.
    fn of_framing() -> [Self; 5] {
        let long_line = [&b"isready".repeat(200_000)[..], b"\nisready\n"].concat();
        [
            Self::new("no-banner", ""),
            Self { is_live: true, ..Self::new("flushing", "> isready\nreadyok\nok") },
            Self {
                input: b"\xef\xbb\xbfisready\r\n\r\n\tisready".to_vec(),
                ..Self::new("line-ends", "> (BOM)isready(CRLF)\nreadyok\nok\n> (tab)isready(no newline)\nreadyok\nok")
            },
            Self::new("not-utf-8", "> isready $BADBYTE\nerror syntax ...\n> isready\nreadyok\nok"),
            Self {
                input: long_line,
                ..Self::new("long-line", "> (a line of 1.4 MB)\nerror line-too-long ...\n> isready\nreadyok\nok")
            },
        ]
    }

    fn run(&self, runner: Runner<'_>, program: &Program) -> Result<Run, Error> {
        let mut engine = runner.start(program)?;
        engine.feed(&self.input);
        if !self.is_live {
            engine.close_input();
        }
        engine.hear_all(&self.transcript.exchanges)
    }

    fn heading(&self, difference: &Difference) -> String {
        match difference.exchange {
            Some(index) => format!("> {}    (command {})", shown(&self.transcript.exchanges[index].command), index + 1),
            None => "> (end of input)".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// They run in the user's own folder, with no server.
    #[test]
    fn transcripts_save_no_file_and_have_one_client() {
        for case in Case::all() {
            assert!(!case.transcript.has_named_clients(), "{}", case.name);
            for exchange in &case.transcript.exchanges {
                let saves = exchange.command.to_lowercase().starts_with("save") && exchange.reply == ["ok"];
                assert!(!saves, "{}", case.name);
            }
        }
    }
}

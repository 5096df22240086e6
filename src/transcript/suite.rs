//! `stratego test`: the transcripts in some files and folders, run on every core.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use rayon::ThreadPoolBuilder;
use walkdir::{DirEntry, WalkDir};

use super::difference::{self, Difference, shown};
use super::format::{StrayLine, Transcript};
use super::performance::Performance;
use super::runner::{Run, Runner, Strictness};
use super::schedule::Schedule;
use super::{Engine, TestResult, Verdict};
use crate::arena::Error;
use crate::client::Monitor;
use crate::client::quoting::printable;
use crate::parallel::in_order;
use crate::record::{encoding, file};

/// How the names of the transcripts in a folder end.
pub(crate) const EXTENSIONS: [&str; 2] = ["txt", "transcript"];

/// How to run transcripts.
pub(crate) struct Suite<'a> {
    pub(crate) engine: &'a Engine,
    pub(crate) monitor: &'a Monitor,
    /// The wait for each reply.
    pub(crate) timeout: Duration,
    /// Whether a wrong reply is written into its file, in place of failing.
    pub(crate) update: bool,
}

/// A file to run, or why a folder could not be searched.
struct TranscriptFile {
    path: PathBuf,
    error: Option<String>,
}

impl Suite<'_> {
    /// Runs the transcripts under these paths. `report` hears of them in order.
    pub(crate) fn run(&self, paths: &[PathBuf], mut report: impl FnMut(TestResult)) -> Result<(), Error> {
        let files = find(paths);
        let pool = ThreadPoolBuilder::new().build().map_err(|error| Error::System(io::Error::other(error)))?;
        in_order(
            &pool,
            files.len(),
            files.iter(),
            |file| self.report_on(file),
            |result| {
                report(result.inspect_err(|_| self.monitor.stop())?);
                Ok(())
            },
        )
    }

    fn report_on(&self, found: &TranscriptFile) -> Result<TestResult, Error> {
        if self.monitor.is_stopped() {
            return Err(Error::Stopped);
        }
        let (name, start) = (printable(&found.path.to_string_lossy()), Instant::now());
        let text = found.error.clone().map_or_else(|| read(&found.path), Err);
        let verdict = match text {
            Ok(text) => self.judge(&found.path, &name, &text)?,
            Err(cause) => Verdict::Failed(format!("{name}: {cause}\n")),
        };
        if self.monitor.is_stopped() {
            return Err(Error::Stopped);
        }
        Ok(TestResult { name, verdict, time: start.elapsed() })
    }

    fn judge(&self, path: &Path, name: &str, text: &str) -> Result<Verdict, Error> {
        const ADVICE: &str = "a command follows \"> \", and `stratego --echo SCRIPT` makes a transcript of a script";
        let mut transcript: Transcript = match text.parse() {
            Ok(transcript) => transcript,
            Err(StrayLine(line)) => {
                return Ok(Verdict::Failed(format!("{name}:{line}: this is no command; {ADVICE}\n")));
            }
        };
        if transcript.exchanges.is_empty() {
            return Ok(Verdict::Failed(format!("{name}:1: there is no command; {ADVICE}\n")));
        }
        let run = match Schedule::of(&transcript) {
            Ok(schedule) => self.perform(&schedule)?,
            Err(fault) => return Ok(Verdict::Failed(format!("{name}:{}: {fault}\n", fault.line))),
        };
        if run.differences.is_empty() {
            return Ok(Verdict::Passed);
        }
        let summary = difference::summary(&run.differences, |difference| heading(name, &transcript, difference));
        if !self.update {
            return Ok(Verdict::Failed(summary));
        } else if run.is_broken {
            return Ok(Verdict::Failed(summary + "The file is left as it was.\n"));
        }
        for (index, reply) in run.new_replies {
            transcript.exchanges[index].set_reply(reply);
        }
        Ok(match write(path, &transcript, text.contains("\r\n")) {
            Ok(()) => Verdict::Updated,
            Err(cause) => Verdict::Failed(format!("{summary}{cause}\n")),
        })
    }

    /// Runs a transcript in an empty folder.
    fn perform(&self, schedule: &Schedule<'_>) -> Result<Run, Error> {
        let scratch = tempfile::Builder::new().prefix("stratego-test-").tempdir();
        let scratch = scratch.map_err(|error| Error::File { path: std::env::temp_dir(), cause: error.to_string() })?;
        let runner = Runner { monitor: self.monitor, timeout: self.timeout, strictness: Strictness::Exact };
        Performance::run(runner, self.engine, scratch.path(), schedule)
    }
}

fn heading(name: &str, transcript: &Transcript, difference: &Difference) -> String {
    let line = difference.line;
    let Some(index) = difference.exchange else { return format!("{name}:{line}: at the end of input") };
    let exchange = &transcript.exchanges[index];
    format!("{name}:{line}: in the reply to line {}\n{}", exchange.line, shown(&exchange.heading()))
}

fn read(path: &Path) -> Result<String, String> {
    let content = file::content(path).map_err(|error| format!("cannot read it: {error}"))?;
    encoding::plain_text(&content).map_err(|refusal| refusal.message)
}

fn write(path: &Path, transcript: &Transcript, has_crlf: bool) -> Result<(), String> {
    let text = transcript.to_string();
    let replies = |transcript: &Transcript| transcript.exchanges.iter().map(|it| it.reply.clone()).collect::<Vec<_>>();
    if !text.parse().is_ok_and(|read_back| replies(&read_back) == replies(transcript)) {
        return Err("A line of the reply cannot stand in a transcript, so the file is left as it was.".to_owned());
    }
    let text = if has_crlf { text.replace('\n', "\r\n") } else { text };
    file::write(path, text.as_bytes()).map_err(|refusal| refusal.message)
}

/// The paths that are no folders, and the transcripts in those that are, each once.
fn find(paths: &[PathBuf]) -> Vec<TranscriptFile> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(TranscriptFile { path: path.clone(), error: None });
            continue;
        }
        let walk = WalkDir::new(path).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            match entry {
                Ok(entry) if is_transcript(&entry) => {
                    found.push(TranscriptFile { path: entry.path().to_owned(), error: None })
                }
                Ok(_) => {}
                Err(error) => {
                    let path = error.path().unwrap_or(path).to_owned();
                    found.push(TranscriptFile { path, error: Some(error.to_string()) });
                }
            }
        }
    }
    let mut seen = HashSet::new();
    found.retain(|file| seen.insert(fs::canonicalize(&file.path).unwrap_or_else(|_| file.path.clone())));
    found
}

fn is_hidden(entry: &DirEntry) -> bool {
    entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn is_transcript(entry: &DirEntry) -> bool {
    let extension = entry.path().extension().unwrap_or_default();
    !entry.path().is_dir() && EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

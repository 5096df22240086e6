//! `stratego test`: the transcripts in some files and folders, run on every core.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use rayon::ThreadPoolBuilder;
use walkdir::{DirEntry, WalkDir};

use super::difference::{self, Difference, shown};
use super::fixtures::{self, Objection};
use super::format::{Exchange, Flaw, Transcript};
use super::performance::Performance;
use super::runner::{CANNOT_REPEAT, Run, Runner, Strictness, refusal_code};
use super::schedule::{Schedule, Step};
use super::{Engine, TestResult, Verdict, pattern};
use crate::arena::Error;
use crate::client::Monitor;
use crate::client::quoting::printable;
use crate::notation::excerpt;
use crate::parallel::in_order;
use crate::record::{encoding, file};
use crate::refusal::Code;

/// How the names of the transcripts in a folder end.
pub(crate) const EXTENSIONS: [&str; 2] = ["txt", "transcript"];

const HAS_GROWN: &str = "this reply has gained words or fields, which --update would record";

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
        let mut warnings = Vec::new();
        let verdict = match text {
            Ok(text) => self.judge(&found.path, &name, &text, &mut warnings)?,
            Err(cause) => Verdict::Failed(format!("{name}: {cause}\n")),
        };
        if self.monitor.is_stopped() {
            return Err(Error::Stopped);
        }
        Ok(TestResult { name, verdict, warnings, time: start.elapsed() })
    }

    fn judge(&self, path: &Path, name: &str, text: &str, warnings: &mut Vec<String>) -> Result<Verdict, Error> {
        let at = |(line, cause): Objection| format!("{name}:{line}: {cause}");
        let refused = |objection| Ok(Verdict::Failed(at(objection) + "\n"));
        let transcript = match parse(text) {
            Ok(transcript) => transcript,
            Err(objection) => return refused(objection),
        };
        let schedule = match Schedule::of(&transcript) {
            Ok(schedule) => schedule,
            Err(fault) => return refused((fault.line, fault.to_string())),
        };
        let run = match self.perform(&schedule, path)? {
            Ok(run) => run,
            Err(objection) => return refused(objection),
        };
        let summary = difference::summary(&run.differences, |difference| heading(name, &transcript, difference));
        if !self.update || (run.new_replies.is_empty() && !run.is_broken) {
            let grown = run.grown.map(|index| (transcript.exchanges[index].line, HAS_GROWN.to_owned()));
            warnings.extend(grown.map(at));
            return Ok(if summary.is_empty() { Verdict::Passed } else { Verdict::Failed(summary) });
        } else if run.is_broken {
            return Ok(Verdict::Failed(summary + "The file is left as it was.\n"));
        }
        let mut updated = transcript.clone();
        for (index, reply) in run.new_replies {
            let exchange = &mut updated.exchanges[index];
            exchange.set_reply(difference::keep_wildcards(&exchange.reply, reply));
            warnings.extend(doubt(exchange, &schedule.steps[index]).map(|doubt| at((exchange.line, doubt))));
        }
        Ok(match write(path, &updated, text.contains("\r\n")) {
            Ok(()) => Verdict::Updated,
            Err(cause) => Verdict::Failed(format!("{summary}{cause}\n")),
        })
    }

    /// Runs the transcript at `path` in a folder of its own.
    fn perform(&self, schedule: &Schedule<'_>, path: &Path) -> Result<Result<Run, Objection>, Error> {
        let scratch = tempfile::Builder::new().prefix("stratego-test-").tempdir();
        let scratch = scratch.map_err(|error| Error::File { path: std::env::temp_dir(), cause: error.to_string() })?;
        let runner = Runner { monitor: self.monitor, timeout: self.timeout, strictness: Strictness::Exact };
        match fixtures::prepare(schedule, path, scratch.path()) {
            Ok(folder) => Performance::run(runner, self.engine, &folder, schedule).map(Ok),
            Err(objection) => Ok(Err(objection)),
        }
    }
}

/// Why a reply that has just been recorded is probably not what the transcript's author wants.
fn doubt(exchange: &Exchange, step: &Step) -> Option<String> {
    let command = excerpt(&exchange.command);
    let is_open = exchange.is_example || exchange.reply.iter().any(|line| line.contains(pattern::ANY));
    match refusal_code(&exchange.reply) {
        Some(Code::UnknownCommand) => Some(format!("recorded the error unknown-command for {command}")),
        Some(Code::Io) => Some(format!("recorded the error io for {command}")),
        None if step.hangs_on_speed() && !is_open => {
            Some(format!("recorded a reply to {command}, but {CANNOT_REPEAT}"))
        }
        _ => None,
    }
}

pub(super) fn parse(text: &str) -> Result<Transcript, Objection> {
    const ADVICE: &str = "a command follows \"> \", and `stratego --echo SCRIPT` makes a transcript of a script";
    match text.parse::<Transcript>() {
        Ok(transcript) if transcript.exchanges.is_empty() => Err((1, format!("there is no command; {ADVICE}"))),
        Ok(transcript) => Ok(transcript),
        Err(Flaw::StrayLine(line)) => Err((line, format!("this is no command; {ADVICE}"))),
        Err(Flaw::MergeMarker(line)) => Err((line, "this is a merge marker; resolve the conflict first".to_owned())),
    }
}

fn heading(name: &str, transcript: &Transcript, difference: &Difference) -> String {
    let line = difference.line;
    let Some(index) = difference.exchange else { return format!("{name}:{line}: at the end of input") };
    let exchange = &transcript.exchanges[index];
    format!("{name}:{line}: in the reply to line {}\n{}", exchange.line, shown(&exchange.heading()))
}

pub(super) fn read(path: &Path) -> Result<String, String> {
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

//! `stratego test`, `stratego mock` and `stratego check`.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use console::{Style, style};

use super::interrupted;
use crate::arena::{BotCheck, Error, parse_rules};
use crate::cli::complain;
use crate::cli::printer::Printer;
use crate::client::Monitor;
use crate::client::bot::{Entrant, TimeLimits};
use crate::client::process::Program;
use crate::game::Rules;
use crate::notation::Quoted;
use crate::protocol::Patient;
use crate::transcript::{self, Engine, Suite, TestResult, Verdict};

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct TestArguments {
    /// Transcripts, or folders that hold them as .txt or .transcript files
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    /// Write the engine's replies into the files, keeping the comments and each wildcard that still matches
    #[arg(long)]
    update: bool,
    /// The command line that starts the engine, as one argument [default: this program]
    #[arg(long, value_name = "COMMAND")]
    engine: Option<Program>,
    /// Also write a JUnit XML report to this file
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Time for each reply. A perft gets ten times as much
    #[arg(long, value_name = "MS", default_value_t = 30_000)]
    timeout: u32,
}

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct CheckArguments {
    /// The command line that starts it, as one argument
    command: Entrant,
    /// Check only what a match needs, by playing short games
    #[arg(long)]
    bot: bool,
    /// The rules of those games. May be repeated [default: basic and classic, with maxplies=60]
    #[arg(long, value_name = "RULESET [key=value ...]", value_parser = parse_rules, requires = "bot")]
    rules: Vec<Rules>,
    /// How far the bot may overrun a time limit
    #[arg(long, value_name = "MS", default_value_t = TimeLimits::DEFAULT_GRACE, requires = "bot")]
    grace: u32,
    /// Time for each reply that has no limit of its own. A perft gets ten times as much
    #[arg(long, value_name = "MS", default_value_t = 10_000)]
    timeout: u32,
}

#[derive(Debug, clap::Args)]
pub(in crate::cli) struct MockArguments {
    /// A transcript with one client, such as --transcript writes
    file: PathBuf,
    /// The flags that a frontend adds for the engine, which are ignored
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

pub(super) fn mock(arguments: &MockArguments) -> anyhow::Result<()> {
    Ok(transcript::stand_in(&arguments.file, Patient(io::stdin()), BufWriter::new(Patient(io::stdout())))?)
}

/// The file for a JUnit report. It is emptied first, so that no failure of this run leaves an earlier run's report.
struct JunitFile<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> JunitFile<'a> {
    fn create(path: &'a Path) -> anyhow::Result<Self> {
        let made_folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        let file = made_folder.and_then(|()| File::create(path)).with_context(|| cannot_write(path))?;
        Ok(Self { path, file })
    }

    fn write(mut self, reports: &[TestResult], error: Option<&str>) -> anyhow::Result<()> {
        self.file.write_all(&transcript::junit(reports, error)?).with_context(|| cannot_write(self.path))
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", Quoted(&path.to_string_lossy()))
}

pub(super) fn test(arguments: TestArguments) -> anyhow::Result<ExitCode> {
    let junit = arguments.junit.as_deref().map(JunitFile::create).transpose()?;
    let engine = arguments.engine.map_or_else(Engine::our_own, Engine::other)?;
    let monitor = Monitor::on_signals().map_err(Error::System)?;
    let timeout = Duration::from_millis(arguments.timeout.into());
    let suite = Suite { engine: &engine, monitor: &monitor, timeout, update: arguments.update };
    let (mut scoreboard, mut reports) = (Scoreboard::default(), Vec::<TestResult>::new());
    let result = suite.run(&arguments.paths, |report| {
        scoreboard.add(&report.name, &report.verdict);
        report.warnings.iter().for_each(complain);
        reports.push(report);
    });
    let result = result.map_err(|error| error.or_stopped(&monitor));

    let none_found = reports.is_empty().then(|| {
        format!(
            "no transcript was found; in a folder, their names must end in .{}",
            transcript::EXTENSIONS.join(" or .")
        )
    });
    if let Some(junit) = junit {
        let error = result.as_ref().err().map(Error::to_string);
        junit.write(&reports, error.as_deref().or(none_found.as_deref()))?;
    }
    match result {
        Err(Error::Stopped) => return Ok(interrupted(&monitor)),
        result => result?,
    }
    let code = scoreboard.finish();
    if let Some(complaint) = none_found {
        complain(complaint);
        return Ok(ExitCode::FAILURE);
    }
    code
}

pub(super) fn check(arguments: CheckArguments) -> anyhow::Result<ExitCode> {
    let CheckArguments { command, bot, rules, grace, timeout } = arguments;
    let monitor = Monitor::on_signals().map_err(Error::System)?;
    let mut scoreboard = Scoreboard::default();
    let report = |name: &str, failure: Option<String>| {
        scoreboard.add(name, &failure.map_or(Verdict::Passed, Verdict::Failed));
    };
    let result = if bot {
        BotCheck { subject: &command, monitor: &monitor, limits: TimeLimits::new(grace, timeout) }.run(&rules, report)
    } else if let Some(engine) = command.engine() {
        transcript::check_engine(engine, &monitor, Duration::from_millis(timeout.into()), report)
    } else {
        bail!("a UCC bot or a built-in player is no engine; check it with --bot");
    };
    match result.map_err(|error| error.or_stopped(&monitor)) {
        Err(Error::Stopped) => Ok(interrupted(&monitor)),
        Err(error) => Err(error.into()),
        Ok(()) => scoreboard.finish(),
    }
}

/// Prints verdicts as they come, and counts them. It uses colour only on a terminal.
#[derive(Default)]
struct Scoreboard {
    passed: usize,
    updated: usize,
    failed: usize,
    printer: Printer,
}

impl Scoreboard {
    fn add(&mut self, name: &str, verdict: &Verdict) {
        match verdict {
            Verdict::Passed => {
                self.passed += 1;
                self.printer.print(format_args!("{}    {name}\n", style("ok").green()));
            }
            Verdict::Updated => {
                self.updated += 1;
                self.printer.print(format_args!("{} {name}\n", style("wrote").yellow()));
            }
            Verdict::Failed(text) => {
                self.failed += 1;
                let mut lines = format!("{}  {name}\n", style("FAIL").red().bold());
                for line in text.lines() {
                    lines += &format!("      {}\n", style_of(line).apply_to(line));
                }
                self.printer.print(lines);
            }
        }
    }

    fn finish(mut self) -> anyhow::Result<ExitCode> {
        let updated = if self.updated > 0 { format!(", {} updated", self.updated) } else { String::new() };
        self.printer.print(format_args!("\n{} passed, {} failed{updated}\n", self.passed, self.failed));
        // A reader that has gone must not turn a failure into success.
        if self.failed > 0 {
            return Ok(ExitCode::FAILURE);
        }
        self.printer.finish()?;
        Ok(ExitCode::SUCCESS)
    }
}

fn style_of(line: &str) -> Style {
    match line.split_once(' ') {
        Some(("-", _)) => Style::new().red(),
        Some(("+", _)) => Style::new().green(),
        _ => Style::new(),
    }
}

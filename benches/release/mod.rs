//! Today's build beside the release's, by costs that a busy machine cannot move. `scripts/compare-speed` builds both.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use tempfile::TempDir;

/// The most that a row may cost, as a multiple of what it costs the release.
const MOST_BEHIND: f64 = 1.05;

/// The event that stands for an instruction in callgrind's reports.
pub const INSTRUCTIONS: &str = "Ir";

/// Today's program and the release's, if `STRATEGO_TODAY` and `STRATEGO_RELEASE` name them.
pub fn engines() -> Option<[PathBuf; 2]> {
    let release = env::var_os("STRATEGO_RELEASE")?;
    let today = env::var_os("STRATEGO_TODAY").expect("STRATEGO_TODAY is set along with STRATEGO_RELEASE");
    Some([today.into(), release.into()])
}

/// Counts what a program and its children do, with valgrind's callgrind.
pub struct Counter(TempDir);

impl Counter {
    pub fn new() -> Self {
        Self(tempfile::tempdir().expect("a temporary folder"))
    }

    /// The same command, but counted.
    pub fn watching(&self, command: &Command) -> Command {
        let mut valgrind = Command::new("valgrind");
        valgrind.args(["--quiet", "--tool=callgrind", "--trace-children=yes", "--collect-systime=yes"]);
        valgrind.arg(format!("--callgrind-out-file={}/%p", self.0.path().display()));
        valgrind.arg(command.get_program()).args(command.get_args());
        valgrind
    }

    /// How often an event happened in all the processes, which must have ended.
    pub fn total(&self, event: &str) -> f64 {
        let reports = fs::read_dir(&self.0).expect("the folder of reports");
        let total = reports.map(|report| count_in(&report.expect("a report").path(), event)).sum();
        assert!(total > 0.0, "callgrind counted no {event}");
        total
    }
}

fn count_in(report: &Path, event: &str) -> f64 {
    let report = fs::read_to_string(report).expect("a report is text");
    let words = |head| report.lines().find_map(|line| line.strip_prefix(head)).expect("a whole report").split(' ');
    let (_, count) = words("events: ").zip(words("totals: ")).find(|(name, _)| *name == event).expect("a known event");
    count.parse().expect("a count")
}

/// Prints a cost of today's beside the release's, and returns whether it keeps up.
pub fn keeps_up(unit: &str, [today, release]: [f64; 2]) -> bool {
    let ratio = today / release;
    let holds = ratio <= MOST_BEHIND;
    let verdict = if holds { "holds" } else { "BEHIND" };
    println!("  {today:.0} {unit}, and {release:.0} for the release: {ratio:.3} times, {verdict}");
    holds
}

//! Each row's work, done by today's code and by the release in turns. `scripts/compare-speed` builds both.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{array, env};

use crate::measure::{ENGINE, Goal, fastest, figure, file, judge, peak_memory, referee_by, run};
use crate::{games, long_game, matches, pipes, playouts, replay};

/// The most time or memory that a row may take, as a multiple of the release's.
const MOST_BEHIND: f64 = 1.05;

/// The release's sources, built for benchmarks.
pub struct Release {
    folder: PathBuf,
    engine: PathBuf,
}

impl Release {
    /// The one in the folder that `STRATEGO_RELEASE` names, if it names one.
    pub fn from_environment() -> Option<Self> {
        let folder = PathBuf::from(env::var_os("STRATEGO_RELEASE")?);
        Some(Self { engine: folder.join("target/release/stratego"), folder })
    }

    /// Today's program, then the release's.
    fn engines(&self) -> [&Path; 2] {
        [Path::new(ENGINE), &self.engine]
    }

    /// Times one command for each program.
    fn race(&self, rounds: usize, command: impl Fn(&Path) -> Command) -> bool {
        let [mut today, mut release] = self.engines().map(command);
        let seconds = fastest(rounds, [&mut || run(&mut today), &mut || run(&mut release)]);
        compare("time", seconds.map(|seconds| seconds * 1e3), "milliseconds")
    }

    pub fn lines(&self) -> bool {
        let games = pipes::games_file(pipes::LINES);
        self.race(20, |engine| referee_by(engine, &games))
    }

    pub fn json(&self) -> bool {
        let games = pipes::games_file(pipes::LINES);
        self.race(3, |engine| pipes::in_json(referee_by(engine, &games)))
    }

    pub fn round_trip(&self) -> bool {
        let programs = self.engines().map(|engine| (engine, pipes::READY));
        compare("time", pipes::round_trips(programs), "microseconds")
    }

    /// The library cannot be linked twice, so each side runs its own benchmark program.
    pub fn playouts(&self) -> bool {
        let mut today = Command::new(env::current_exe().expect("this program's path"));
        today.args(["--bench", "playouts"]).env_remove("STRATEGO_RELEASE");
        let mut release = Command::new(env!("CARGO"));
        release.args(["bench", "--quiet", "--locked", "--target-dir", "target", "--bench", "speed", "playouts"]);
        release.current_dir(&self.folder);
        let reports = [today, release].map(|mut command| {
            let output = command.output().expect("a benchmark starts");
            assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
            String::from_utf8_lossy(&output.stdout).into_owned()
        });
        // The release has only the way that checks each move again, so that is what is compared.
        let labels = [playouts::CHECKED, "stratego"];
        let nanoseconds = array::from_fn(|side| 1e3 / figure_in(&reports[side], labels[side]));
        compare("time", nanoseconds, "nanoseconds a ply")
    }

    pub fn growth(&self) -> bool {
        let games = pipes::games_file(pipes::MANY_LINES);
        self.race(3, |engine| referee_by(engine, &games))
    }

    pub fn long_game(&self) -> bool {
        let script = long_game::whole_script();
        self.race(60, |engine| referee_by(engine, &script))
    }

    pub fn memory(&self) -> bool {
        let games = pipes::games_file(pipes::LINES);
        // Where the system places a program decides how many of its pages are brought in.
        let least = |engine| (0..5).map(|_| peak_memory(&referee_by(engine, &games))).fold(f64::INFINITY, f64::min);
        compare("peak memory", self.engines().map(least), "MiB")
    }

    pub fn matches(&self) -> bool {
        self.race(2, |engine| matches::command(engine, 2))
    }

    pub fn short_games(&self) -> bool {
        self.race(3, |engine| matches::short_command(engine, &matches::player(engine)))
    }

    pub fn perft(&self) -> bool {
        let script = file(&format!("{}perft 6\n", games::opening()));
        self.race(15, |engine| referee_by(engine, &script))
    }

    pub fn replay(&self) -> bool {
        let folder = replay::folder(replay::FILES);
        self.race(15, |engine| replay::command_by(engine, &folder))
    }
}

/// Prints a cost of today's beside the release's, and returns whether it keeps up.
fn compare(what: &str, [today, release]: [f64; 2], unit: &str) -> bool {
    figure("today", today, unit);
    figure("the release", release, unit);
    judge(&format!("{what} beside the release"), today / release, "times", Goal::AtMost(MOST_BEHIND));
    today / release <= MOST_BEHIND
}

/// The number that a benchmark printed after a label.
fn figure_in(report: &str, label: &str) -> f64 {
    let number = |line: &str| line.trim_start().strip_prefix(label)?.split_whitespace().next()?.parse().ok();
    report.lines().find_map(number).unwrap_or_else(|| panic!("there is no figure for {label} in {report}"))
}

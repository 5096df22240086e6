//! Timing, weighing and reporting.

use std::fmt::Display;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use tempfile::NamedTempFile;

pub const ENGINE: &str = env!("CARGO_BIN_EXE_stratego");

/// The least seconds that each contender takes. They run by turns, so that a busy spell hits them alike.
pub fn fastest<const N: usize>(rounds: usize, mut contenders: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut least = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (least, contender) in least.iter_mut().zip(&mut contenders) {
            let began = Instant::now();
            contender();
            *least = least.min(began.elapsed().as_secs_f64());
        }
    }
    least
}

/// A temporary file that holds a text.
pub fn file(text: &str) -> NamedTempFile {
    let file = NamedTempFile::new().expect("a temporary file");
    fs::write(&file, text).expect("room for a temporary file");
    file
}

/// The engine on a script. With `--strict`, a refused line fails the run and cannot pass for speed.
pub fn referee(script: &NamedTempFile) -> Command {
    referee_by(Path::new(ENGINE), script)
}

/// The same for another build of the engine.
pub fn referee_by(engine: &Path, script: &NamedTempFile) -> Command {
    let mut command = Command::new(engine);
    command.arg("--strict").arg(script.path());
    command
}

/// Runs a command that must succeed, with its output sent to `/dev/null`.
pub fn run(command: &mut Command) {
    let output = command.stdout(Stdio::null()).stderr(Stdio::piped()).output();
    let output = output.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    assert!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
}

/// A command's peak resident memory in MiB, as GNU `time` gives it.
pub fn peak_memory(command: &Command) -> f64 {
    let report = file("");
    let mut time = Command::new("time");
    run(time.args(["-f", "%M", "-o"]).arg(report.path()).arg(command.get_program()).args(command.get_args()));
    let kibibytes = fs::read_to_string(report.path()).ok().and_then(|text| text.trim().parse::<f64>().ok());
    kibibytes.expect("GNU time reports the peak memory") / 1024.0
}

/// Prints one figure.
pub fn figure(what: impl Display, value: f64, unit: &str) {
    println!("  {:<44}{value:>10.2} {unit}", what.to_string());
}

/// What a figure must reach.
#[derive(Clone, Copy)]
pub enum Goal {
    AtMost(f64),
    AtLeast(f64),
}

/// Prints a figure with its goal, and whether that holds.
pub fn judge(what: &str, value: f64, unit: &str, goal: Goal) {
    let (holds, words, bound) = match goal {
        Goal::AtMost(bound) => (value <= bound, "at most", bound),
        Goal::AtLeast(bound) => (value >= bound, "at least", bound),
    };
    figure(what, value, &format!("{unit:<6} {words} {bound}: {}", if holds { "holds" } else { "MISSED" }));
}

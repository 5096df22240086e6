//! The files under `tests/golden`. `REWRITE_GOLDEN=1` takes their replies from the engine.

use std::path::Path;
use std::{env, fs};

use crate::common::{engine, feed};
use crate::transcript::{Transcript, golden_files};

/// The engine's output for a case, which it runs in an empty folder of its own.
pub fn run(case: &Transcript, flags: &[&str]) -> String {
    let folder = tempfile::tempdir().unwrap();
    let output = feed(engine().args(flags).current_dir(&folder), case.script());
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// Whether a case holds for any engine, and not just for this one.
fn is_contract(path: &Path) -> bool {
    path.parent().unwrap().ends_with("contract")
}

/// A line with an error's text for people left open.
fn without_wording(line: &str) -> String {
    match line.split(' ').collect::<Vec<_>>()[..] {
        ["error", "illegal-move", reason, ..] => format!("error illegal-move {reason} ..."),
        ["error", code, ..] => format!("error {code} ..."),
        _ => line.to_owned(),
    }
}

#[test]
fn every_case_gets_its_replies() {
    let mut failures = Vec::new();
    for (path, mut case) in golden_files() {
        let output = run(&case, &[]);
        if env::var_os("REWRITE_GOLDEN").is_some_and(|value| value == "1") {
            case.rewrite(&output, if is_contract(&path) { without_wording } else { str::to_owned });
            fs::write(&path, case.to_string()).unwrap();
        }
        failures.extend(case.check(&output).err().map(|difference| format!("{}: {difference}", path.display())));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}

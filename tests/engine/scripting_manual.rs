//! The examples in `docs/scripting.md` and `docs/transcripts.md` print what the pages say they print.

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, iter};

use tempfile::TempDir;

use crate::manual::page;

/// The language and the content of each fenced block.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    page.split("\n```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()).collect()
}

fn shell(script: &str, folder: &Path) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_stratego")).parent().unwrap().to_owned();
    let path = env::join_paths(iter::once(programs).chain(env::split_paths(&env::var_os("PATH").unwrap()))).unwrap();
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("exec 2>&1\n{script}")).current_dir(folder).stdin(Stdio::null());
    let output = shell.env("PATH", path).env("NO_COLOR", "1").env_remove("RUST_LOG").output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{script}\n{printed}");
    printed
}

fn fits(expected: &str, printed: &str) -> bool {
    expected.strip_suffix(" ...").map_or(expected == printed, |start| printed.starts_with(start))
}

/// Runs a page's scripts in order in one folder, which it returns.
fn run_examples(page: &str) -> TempDir {
    let mut examples = blocks(page);
    examples.retain(|(language, _)| !["yaml", "transcript", "python"].contains(language));
    assert!(!examples.is_empty());
    let folder = tempfile::tempdir().unwrap();
    for example in examples.chunks(2) {
        let [("sh", script), ("text", expected)] = *example else { panic!("{example:?} is no script with its output") };
        let printed = shell(script, folder.path());
        let is_as_long = expected.lines().count() == printed.lines().count();
        let all_fit = iter::zip(expected.lines(), printed.lines()).all(|(expected, printed)| fits(expected, printed));
        assert!(is_as_long && all_fit, "{script}\nshould print\n{expected}\nbut prints\n{printed}");
    }
    folder
}

#[test]
fn each_script_prints_what_follows_it() {
    run_examples(&page("docs/scripting.md"));
}

#[test]
fn the_suite_of_golden_files_is_made_as_shown_and_passes_in_the_ci_job() {
    let page = page("docs/transcripts.md");
    let folder = run_examples(&page);
    let (_, job) = blocks(&page).into_iter().find(|&(language, _)| language == "yaml").unwrap();
    let test_step = job.lines().filter_map(|line| line.trim().strip_prefix("- ")).next_back().unwrap();
    assert!(shell(test_step, folder.path()).ends_with("2 passed, 0 failed\n"));
}

//! The files under `tests/golden`. `stratego test --update` takes their replies from the engine.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use crate::common::{engine, feed};
use crate::transcript::{Transcript, all_golden_files, golden_files, in_repository};
use crate::vocabulary;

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

/// Runs `stratego test`, and returns its warnings if all passed, or else its report.
pub fn test(paths: impl IntoIterator<Item: AsRef<OsStr>>) -> Result<String, String> {
    // No busy machine makes a reply late.
    let output = engine().args(["test", "--timeout", "600000"]).args(paths).output().unwrap();
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        Ok(String::from_utf8_lossy(&output.stderr).into_owned())
    } else {
        Err(report.into_owned())
    }
}

#[test]
fn every_case_gets_its_replies() {
    let folders = fs::read_dir(in_repository("tests/golden")).unwrap().map(|entry| entry.unwrap().path());
    let has_server = cfg!(feature = "web");
    let warnings = test(folders.filter(|folder| has_server || !folder.ends_with("tables")));
    assert_eq!(warnings.unwrap_or_else(|report| panic!("{report}")), "");
}

#[test]
fn every_command_error_rule_key_and_ending_has_a_case() {
    let exchanges: Vec<_> = all_golden_files().into_iter().flat_map(|(_, case)| case.exchanges).collect();
    let accepted = || exchanges.iter().filter(|it| it.reply.last().is_some_and(|line| line == "ok"));
    let without_id = |line: &String| line.split_once(' ').filter(|_| line.starts_with('@')).map(|it| it.1.to_owned());
    let lines = || exchanges.iter().flat_map(|it| &it.reply).map(|line| without_id(line).unwrap_or(line.clone()));
    for command in vocabulary::commands() {
        assert!(accepted().any(|it| it.command.split(' ').next() == Some(&command)), "{command}");
    }
    for word in vocabulary::rule_keys().into_iter().map(|key| key + "=").chain(vocabulary::rulesets()) {
        assert!(accepted().any(|it| it.command.starts_with("newgame") && it.command.contains(&word)), "{word}");
    }
    let reasons = vocabulary::illegal_move_reasons().into_iter().map(|reason| format!("illegal-move {reason}"));
    for error in vocabulary::error_codes().into_iter().chain(reasons) {
        assert!(lines().any(|line| line.starts_with(&format!("error {error} "))), "{error}");
    }
    for ending in vocabulary::endings() {
        assert!(lines().any(|line| line.starts_with("result ") && line.ends_with(&ending)), "{ending}");
    }
}

#[test]
fn the_contract_leaves_the_wording_of_errors_open() {
    for (path, case) in golden_files().into_iter().filter(|(path, _)| is_contract(path)) {
        for line in case.exchanges.iter().flat_map(|exchange| &exchange.reply) {
            assert_eq!(*line, without_wording(line), "{}", path.display());
        }
    }
}

#[test]
fn a_case_fails_on_any_other_reply() {
    let case = Transcript::parse("> isready\nreadyok\nok\n\n# A comment.\n> pass\nerror not-started ...\n");
    assert_eq!(case.check("readyok\nok\nerror not-started yet\n"), Ok(()));
    for wrong in [
        "readyok\nok\n",
        "ok\nerror not-started yet\n",
        "readyok \nok\nerror not-started yet\n",
        "readyok\nok\nerror not-started-yet\n",
        "readyok\nok\nerror not-started yet\nok\n",
    ] {
        assert!(case.check(wrong).is_err(), "{wrong}");
    }
}

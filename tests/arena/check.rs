//! `stratego check`, on our engine and on versions of it that a filter has changed.

use super::*;

/// The status and the report of a check.
fn check(flags: &str, subject: &str) -> (Option<i32>, String) {
    let patience: &[_] = if flags.contains("--timeout") { &[] } else { &["--timeout", "120000"] };
    let output =
        Arena::new().stratego(&["check", subject]).args(flags.split_whitespace()).args(patience).output().unwrap();
    (output.status.code(), text(&output.stdout))
}

/// Our engine, with those of its lines replaced that the branches of a shell `case` match.
fn filtered(branches: &str) -> String {
    let filter =
        format!(r#"while IFS= read -r line; do case $line in {branches} *) printf '%s\n' "$line"; esac; done"#);
    format!("sh -c {}", quoted(&format!("{} | {filter}", ours(""))))
}

#[test]
fn our_engine_passes_every_case_of_the_contract_though_it_grows() {
    let grow = r#"ok) echo clock 12; echo ok;; turn*) echo "$line soon";; "error syntax"*) echo error syntax non;;"#;
    let (code, report) = check("", &filtered(grow));
    assert_eq!(code, Some(0), "{report}");
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/golden/contract")).unwrap() {
        assert_has(&report, &format!("ok    {}\n", file.unwrap().path().file_stem().unwrap().display()));
    }
    assert_has(&report, " passed, 0 failed\n");
}

#[test]
fn a_wrong_reply_is_shown_as_a_difference() {
    let (code, report) = check("", &filtered(r#""error illegal-move lake"*) echo error illegal-move blocked by it;;"#));
    assert_eq!(code, Some(1));
    assert_has(&report, "FAIL  errors\n      > move c4c7    (command ");
    assert_has(&report, "      - error illegal-move lake ...\n      + error illegal-move blocked ");
    assert_has(&report, "ok    perft\n");
}

#[test]
fn an_engine_must_answer_before_the_end_of_input() {
    let (_, report) = check("--timeout 8000", "sh -c 'cat > /dev/null; echo readyok; echo ok'");
    assert_has(&report, "FAIL  flushing\n");
    assert_has(&report, "Does it flush");
}

#[test]
fn a_banner_an_exit_status_and_a_crash_are_failures() {
    let (_, report) = check("", "echo Welcome");
    assert_has(&report, "FAIL  no-banner\n      > (end of input)\n      + \"Welcome\" (unasked)\n");
    let (_, report) = check("", "sh -c 'echo broken >&2; exit 3'");
    assert_has(&report, "- exit status: 0\n      + exit status: 3");
    assert_has(&report, "Its output ended here (exit status: 3; last on stderr: \"broken\")");
    assert_has(&report, "\n0 passed");
}

#[test]
fn an_engine_that_never_answers_is_given_up() {
    for subject in ["sleep 600", "cat /dev/zero", "sh -c 'while :; do echo turn red; done'"] {
        let (code, report) = check("--timeout 100", subject);
        assert!(code == Some(1) && report.len() < 5000, "{report}");
        assert_has(&report, "the other cases are not run");
    }
}

#[test]
fn our_player_passes_as_a_bot_in_both_protocols() {
    let (code, report) = check("--bot --grace 120000 --rules duel", &ours("--option Level=1"));
    assert_eq!(code, Some(0), "{report}");
    let (code, report) = check("--bot --grace 120000", &format!("ucc:{}", ours("ucc --movetime 1")));
    assert_eq!(code, Some(0), "{report}");
}

#[test]
fn a_bot_needs_only_the_lines_of_a_match() {
    let arena = Arena::new();
    let rules = "basic army=1F homerows=1 maxplies=30";
    let check = |changes: &str| {
        let mut command = arena.stratego(&["check", "--bot", "--grace", "120000", "--timeout", "120000"]);
        command.args(["--rules", rules, "--rules", rules, &bot(changes)]).output().unwrap()
    };
    assert!(check(&format!("{LISTEN}; on_setup() {{ echo setup $side ........F1; }}")).status.success());
    let heard = arena.read("heard");
    for line in ["setoption Seed 1\n", "go movetime", "go rtime", "go nodes", "move pass\n", " marshal ", "quit\n"] {
        assert_has(&heard, line);
    }
    for (changes, fault) in [
        ("on_go() { echo bestmove b1b2; }", "loses by illegal-move after 0 plies; red: it sent \"bestmove b1b2\""),
        ("on_setup() { echo setup red 1F........; }", "FAIL  blue"),
        ("on_line() { case $1 in newgame*) [ -z \"$side\" ] || exit;; esac; }", "loses by disconnect"),
    ] {
        let output = check(changes);
        assert_eq!(output.status.code(), Some(1));
        assert_has(&text(&output.stdout), fault);
    }
}

#[test]
fn what_cannot_be_checked_is_an_error() {
    assert_has(&refusal(&mut Arena::new().stratego(&["check", "./missing"])), "cannot start");
    assert_has(&refusal(&mut Arena::new().stratego(&["check", "ucc:true"])), "--bot");
}

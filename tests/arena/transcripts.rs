//! `stratego test`.

use std::os::unix::fs::PermissionsExt;

use quick_xml::events::Event;

use super::*;

const RIGHT: &str = "# A comment.\n> isready\nreadyok\nok\n\n> pass\nerror not-started ...\n";
const WRONG: &str = "> newgame\nwaiting red blue\nok\n# Here.\n> status\nply 0\n# Not yet.\nturn red\nok\n";

/// The status and all the output of `stratego test`.
fn test(arena: &Arena, arguments: &[&str]) -> (Option<i32>, String) {
    let patience: &[_] = if arguments.contains(&"--timeout") { &[] } else { &["--timeout", "120000"] };
    let output = arena.stratego(&["test"]).args(arguments).args(patience).output().unwrap();
    (output.status.code(), text(&output.stdout) + &text(&output.stderr))
}

fn test_text(transcript: impl AsRef<[u8]>, flags: &[&str]) -> (Option<i32>, String) {
    let arena = Arena::new();
    arena.write("a.txt", transcript);
    test(&arena, &[flags, &["a.txt"]].concat())
}

#[track_caller]
fn assert_passes(transcript: impl AsRef<[u8]>) {
    assert_eq!(test_text(transcript, &[]), (Some(0), "ok    a.txt\n\n1 passed, 0 failed\n".to_owned()));
}

#[track_caller]
fn failure(transcript: &str, flags: &[&str]) -> String {
    let (code, report) = test_text(transcript, flags);
    assert!(code == Some(1) && report.ends_with("\n0 passed, 1 failed\n"), "{report}");
    report
}

/// A transcript after `--update`, which must then pass and stay as it is.
#[track_caller]
fn updated(transcript: &str) -> String {
    let arena = Arena::new();
    arena.write("a.txt", transcript);
    assert_eq!(
        test(&arena, &["--update", "a.txt"]),
        (Some(0), "wrote a.txt\n\n0 passed, 0 failed, 1 updated\n".into())
    );
    let new = arena.read("a.txt");
    assert_eq!(test(&arena, &["--update", "a.txt"]), (Some(0), "ok    a.txt\n\n1 passed, 0 failed\n".into()));
    assert_eq!(arena.read("a.txt"), new);
    new
}

#[test]
fn files_and_folders_are_run_in_order_and_a_failure_names_its_line() {
    let arena = Arena::new();
    for name in ["suite/a.txt", "suite/deep/c.transcript", "alone"] {
        arena.write(name, RIGHT);
    }
    for name in ["suite/b.txt", "suite/README.md", "suite/.hidden/d.txt"] {
        arena.write(name, WRONG);
    }
    let report = "\
ok    suite/a.txt
FAIL  suite/b.txt
      suite/b.txt:8: in the reply to line 5
      > status
        ply 0
      - turn red
      + waiting red blue
        ok
ok    suite/deep/c.transcript
ok    alone

3 passed, 1 failed
";
    assert_eq!(test(&arena, &["suite", "alone", "suite/a.txt"]), (Some(1), report.to_owned()));
    let coloured = arena.stratego(&["test", "suite/b.txt"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output();
    assert_has(&text(&coloured.unwrap().stdout), "\x1b[31m- turn red");
}

#[test]
fn what_tests_nothing_fails() {
    let arena = Arena::new();
    arena.write("empty/notes.md", RIGHT);
    let (code, report) = test(&arena, &["empty"]);
    assert!(code == Some(1) && report.contains("no transcript was found"), "{report}");
    let (code, report) = test(&arena, &["gone.txt"]);
    assert!(code == Some(1) && report.contains("gone.txt: cannot read it: No such file"), "{report}");
    assert_has(&failure("# Nothing.\n", &[]), "a.txt:1: there is no command");
    assert_has(&failure("# A script.\nnewgame\n", &["--update"]), "a.txt:2: this is no command");
    assert_has(&failure("> isready\n", &[]), "+ readyok");
}

#[test]
fn replies_are_compared_exactly() {
    for (right, wrong) in [
        ("readyok\n", ""),
        ("readyok\n", "readyok \n"),
        ("readyok\n", "ready ...\n"),
        ("readyok\n", "readyok\nclock 5\n"),
        ("not-started ...", "not-started"),
        ("not-started ...", "not-started a setup"),
        ("not-started ...\n", "not-started ...\nok\n"),
    ] {
        failure(&RIGHT.replace(right, wrong), &[]);
    }
    for change in ["s/readyok/readyok soon/", "s/^ok/ok\r/", "s/readyok/clock 5\\nreadyok/"] {
        failure(RIGHT, &["--engine", &format!("sh -c {}", quoted(&format!("{} | sed '{change}'", ours(""))))]);
    }
}

#[test]
fn any_scripts_echo_passes_in_text_and_in_json() {
    let mut script = b"# A game.\nsetoption Seed 5\nnewgame duel # short\n\n  setup red auto\nsetup blue auto\n\
        play nodes 300\ngo nodes 300\nshow\ntag Note \"# $5 > 4 ...\"\nrecord\nnonsense\nisready \xff\n"
        .to_vec();
    script.extend("x".repeat(3 << 20).bytes());
    script.extend(b"\nsetoption Format json\nlegal\nsetoption Format text\nquit\nisready\n");
    for flags in [&["--echo"][..], &["--echo", "--json"]] {
        let echoed = common::feed(common::engine().args(flags), &script).stdout;
        assert_has(&text(&echoed), "info");
        assert_passes(echoed);
    }
}

#[test]
fn lines_that_get_no_reply_need_none() {
    assert_passes("> # A comment.\n>\n> isready\nreadyok\nok\n> quit\nok\n> isready\n");
    assert_passes("> setoption Format json\n{\"ok\":true ...\n> pass\n{\"ok\":false,\"type\":\"error\", ...\n");
}

#[test]
fn a_file_may_be_saved_in_any_usual_way() {
    let windows = format!("\u{feff}{}", RIGHT.replace('\n', "\r\n"));
    assert_passes(&windows);
    assert_passes(windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_passes(RIGHT.replace('\n', "\r"));
    assert_passes([b"# Caf\xe9\n  \n", RIGHT.trim_end().as_bytes()].concat());
}

#[test]
fn a_transcript_may_be_larger_than_the_pipes() {
    assert_passes("> status\nply 0\nwaiting red blue\nok\n".repeat(40_000));
    let moves = " pass".repeat(20_000);
    let start = "> setposition red a1=rF b1=r1 j10=bF i10=b1\nturn red\nok\n";
    let passes = "> pass\npassed red\nturn blue\nok\n> pass\npassed blue\nturn red\nok\n".repeat(10_000);
    assert_passes(format!("{start}{passes}> history\nhistory{moves}\nok\n"));
}

#[test]
fn each_transcript_has_an_empty_folder_that_is_then_removed() {
    let arena = Arena::new();
    for name in ["suite/a.txt", "suite/b.txt", "suite/c.txt"] {
        arena.write(name, "> load game\nerror io ...\n> save game\nok\n");
    }
    fs::create_dir(arena.path("scratch")).unwrap();
    success(arena.stratego(&["test", "suite", "--timeout", "120000"]).env("TMPDIR", arena.path("scratch")));
    assert!(!arena.path("game").exists() && fs::read_dir(arena.path("scratch")).unwrap().next().is_none());
}

#[test]
fn update_rewrites_replies_and_keeps_comments_and_open_lines() {
    let old = "# Top.\n\n> status\n# Inside.\nwaiting ...\nold ...\nok\n\n# Between.\n> pass\n> isready\nok\n# End.\n";
    let new = "# Top.\n\n> status\n# Inside.\nply 0\nwaiting ...\nok\n\n# Between.\n> pass\nerror not-started ";
    let rewritten = updated(old);
    assert!(rewritten.starts_with(new) && rewritten.ends_with("\n> isready\nreadyok\nok\n# End.\n"), "{rewritten}");
    assert_eq!(updated("> isready\r\n"), "> isready\r\nreadyok\r\nok\r\n");
}

#[test]
fn a_broken_engine_fails_and_updates_nothing() {
    for (engine, timeout, complaint) in [
        ("sh -c 'echo oops >&2; exit 3'", "120000", "Its output ended here (exit status: 3; last on stderr: \"oops\")"),
        ("sh -c 'echo ok; exit 4'", "120000", "+ exit status: 4"),
        ("sh -c 'echo ok; echo more'", "120000", "+ \"more\" (unasked)"),
        ("sh -c 'echo; echo ok'", "120000", "cannot stand in a transcript"),
        ("sleep 600", "50", "No ok or error came in 50 ms"),
        ("yes", "120000", "larger than 64 MiB"),
    ] {
        let arena = Arena::new();
        arena.write("a.txt", "> isready\n");
        let (code, report) = test(&arena, &["--update", "--engine", engine, "--timeout", timeout, "a.txt"]);
        assert!(code == Some(1) && report.len() < 5000, "{report}");
        assert_has(&report, complaint);
        assert_eq!(arena.read("a.txt"), "> isready\n");
    }
    assert_has(&test_text(RIGHT, &["--engine", "./missing"]).1, "cannot start \"./missing\": No such file");
}

#[test]
fn another_engine_is_found_from_the_current_folder() {
    let arena = Arena::new();
    arena.write("a.txt", "> hello\nid name mine\nok\n");
    arena.write("mine", "#!/bin/sh\nread -r line; echo id name mine; echo ok\n");
    assert_eq!(test(&arena, &["--engine", "sh mine", "a.txt"]).0, Some(0));
    std::os::unix::fs::symlink("/bin/sh", arena.path("shell")).unwrap();
    assert_eq!(test(&arena, &["--engine", "./shell ./mine", "a.txt"]).0, Some(0));
}

#[test]
fn update_keeps_a_files_permissions() {
    let arena = Arena::new();
    arena.write("a.txt", "> isready\n");
    fs::set_permissions(arena.path("a.txt"), fs::Permissions::from_mode(0o640)).unwrap();
    assert_eq!(test(&arena, &["--update", "a.txt"]).0, Some(0));
    assert_eq!(fs::metadata(arena.path("a.txt")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_run_that_cannot_test_leaves_no_green_junit_report() {
    let arena = Arena::new();
    arena.write("a.txt", RIGHT);
    arena.write("empty/notes.md", "");
    let spoilt: [(&[_], _); 2] = [(&["--engine", "./missing", "a.txt"], "cannot start"), (&["empty"], "no transcript")];
    for (arguments, cause) in spoilt {
        assert_eq!(test(&arena, &["--junit", "junit.xml", "a.txt"]).0, Some(0));
        assert_has(&arena.read("junit.xml"), r#"tests="1" failures="0" errors="0""#);
        assert_eq!(test(&arena, &[&["--junit", "junit.xml"], arguments].concat()).0, Some(1));
        assert_has(&arena.read("junit.xml"), r#"tests="1" failures="0" errors="1""#);
        assert_has(&arena.read("junit.xml"), &format!(r#"<error message="{cause}"#));
    }
}

#[test]
fn a_junit_report_that_cannot_be_written_is_refused_before_the_run() {
    let (code, output) = test_text(RIGHT, &["--junit", "a.txt/junit.xml"]);
    assert!(code == Some(1) && output.starts_with("stratego: cannot write"), "{output}");
}

#[test]
fn the_junit_report_is_xml_whatever_the_files_hold() {
    let arena = Arena::new();
    arena.write("suite/<a> & \"b\".txt", "> isready\n]]></failure>\x1b\u{ffff}\nok\n");
    arena.write("suite/right.txt", RIGHT);
    assert_eq!(test(&arena, &["--junit", "reports/junit.xml", "suite"]).0, Some(1));
    let document = arena.read("reports/junit.xml");
    let mut reader = quick_xml::Reader::from_str(&document);
    let mut elements = Vec::new();
    loop {
        match reader.read_event().unwrap() {
            Event::Start(tag) | Event::Empty(tag) => elements.push(tag.split(' ').next().unwrap().to_owned()),
            Event::Eof => break,
            _ => {}
        }
    }
    assert_eq!(elements, ["testsuites", "testsuite", "testcase", "failure", "testcase"]);
    assert_has(&document, r#"tests="2" failures="1""#);
    assert_has(&document, "+ readyok");
    assert!(!document.contains(['\x1b', '\u{ffff}']));
}

#[cfg(feature = "web")]
#[test]
fn update_names_the_links_and_keys_of_a_table_and_keeps_the_users_names() {
    let new = updated(
        "ann> table open red\ninvite $link\n# Bob takes it.\nbob> table join $link\nbob> table join $bob_key\n",
    );
    let joined = "seat blue\nkey $bob_key\nwaiting red blue\nok\n";
    let expected = format!(
        "ann> table open red\nseat red\nkey $ann_key\ninvite $link\nwatch $watch\nwaiting red blue\nok\n\
         # Bob takes it.\nbob> table join $link\n{joined}bob> table join $bob_key\n{joined}"
    );
    assert_eq!(new, expected);
    assert_has(
        &failure(&expected.replacen("key $bob_key", "key $ann_key", 1), &[]),
        "- key $ann_key\n      + key $bob_key",
    );
}

#[cfg(feature = "web")]
#[test]
fn a_transcript_of_a_table_that_cannot_be_run_says_why() {
    assert_has(&failure("ann> table join $link\n", &["--update"]), "No reply so far has given $link");
    assert_has(&failure("ann> !dance\n", &[]), "a.txt:1: after ! write connect");
    assert_has(&failure("ann> isready\n", &["--engine", "false"]), "printed no address (exit status: 1)");
}

#[cfg(feature = "web")]
#[test]
fn the_examples_in_the_manual_pass() {
    let page = include_str!("../../docs/transcripts.md").replace("\r\n", "\n");
    let examples: Vec<_> =
        page.split("```transcript\n").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert_eq!(examples.len(), 2);
    examples.into_iter().for_each(assert_passes);
}

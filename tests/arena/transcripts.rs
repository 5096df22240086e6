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
    assert_eq!(examples.len(), 4);
    examples.into_iter().for_each(assert_passes);
}

const POSITION: &str = "> setposition red a1=rF e4=r5 e9=b2 j10=bF\nturn red\nok\n";

#[test]
fn chance_and_clocks_repeat() {
    let commands = "newgame classic|clock 60000|setup red auto|setup blue auto|play nodes 300|wait 250|!advance 1000|clock\
                    |@a wait 50|deal 3|record|wait 100000|clock";
    let new = updated(&commands.split('|').map(|command| format!("> {command}\n")).collect::<String>());
    assert_has(&new, "> clock\nclock red 60000\nclock blue 58750\n");
    assert_has(&new, "> wait 100000\nresult red timeout\nok\n");
    let setups: Vec<_> = new.lines().filter_map(|line| line.strip_prefix("setup ")?.split(' ').nth(1)).collect();
    assert!(setups.len() == 2 && setups[0] != setups[1], "{new}");
    assert_has(&failure("!advance soon\n", &[]), "a.txt:1: after ! write");
}

#[test]
fn no_command_brings_a_rehearsal_about() {
    let run = || text(&common::feed(&mut common::engine(), "!advance 5\nsetup red auto\n").stdout);
    let first = run();
    assert!(first.starts_with("error unknown-command"), "{first}");
    assert_ne!(first, run());
}

#[cfg(feature = "web")]
#[test]
fn a_table_against_the_computer_repeats_but_its_keys_do_not() {
    let commands =
        "table open random duel|clock 60000|table computer 5|setup red auto|setup blue auto|wait 500|clock|position";
    let new = updated(&commands.split('|').map(|command| format!("ann> {command}\n")).collect::<String>());
    assert_has(&new, "\nrunning ");
    let key = || {
        let report = failure("ann> table open red\nann> isready\n", &["--engine", &ours_showing_keys()]);
        report.lines().find(|line| line.contains("+ was ")).unwrap().to_owned()
    };
    assert_ne!(key(), key());
}

/// The engine, but a key is printed in a way that the runner does not take for one.
#[cfg(feature = "web")]
fn ours_showing_keys() -> String {
    let rename = r#"while read -r word rest; do [ "$word" != key ] || word=was; echo $word $rest; done"#;
    format!("sh -c {} sh", quoted(&format!(r#"{} "$@" | {rename}"#, ours(""))))
}

#[test]
fn update_warns_of_what_cannot_repeat_or_is_probably_a_slip() {
    let commands = format!("{POSITION}> go movetime 5\n> go nodes 5\n> mvoe e4e5\n> load gone\n~> go movetime 5\n");
    let (code, report) = test_text(commands, &["--update"]);
    assert!(code == Some(0) && report.matches("stratego: ").count() == 3, "{report}");
    assert_has(&report, "a.txt:4: recorded a reply to \"go movetime 5\", but a search that time or stop ends");
    assert_has(&report, "a.txt:6: recorded the error unknown-command");
    assert_has(&report, "a.txt:7: recorded the error io");
    assert_has(&failure(&format!("{POSITION}> go movetime 5\nbestmove a1a1\nok\n"), &[]), "Note that a search");
    assert_passes(format!("{POSITION}~> go movetime 5\nbestmove a1a1\nok\n"));
    failure("~> go movetime 5\nbestmove a1a1\nok\n", &[]);
}

#[test]
fn wildcards_stand_for_words_lines_and_values() {
    let text = "> position\nposition ... e4=r5 ... j10=bF\nok\n> rules\n...\nrule lakes ...\n...\nok\n> isready\n...\nreadyok\nok\n";
    let json = "> setoption Format json\n...\n> status\n";
    let status = r#"{"type":"status","status":{"state":"turn","side":"..."},"ply":"...","ok":true}"#;
    let right = format!("{POSITION}{text}{json}{status}\n");
    assert_passes(&right);
    for (old, new) in
        [("e4=r5 ...", "e4=r6 ..."), ("rule lakes", "rule ponds"), (r#""ply":"...","#, ""), (r#""turn""#, "1")]
    {
        failure(&right.replace(old, new), &[]);
    }
    let stale =
        right.replace("... j10=bF", "... j10=b1").replace(r#""turn""#, "1").replace("...\nreadyok", "...\nready");
    let status_in_order = r#"{"ok":true,"type":"status","ply":"...","status":{"side":"...","state":"turn"}}"#;
    assert_eq!(updated(&stale), right.replace(status, status_in_order));
}

#[test]
fn many_wildcards_that_do_not_match_come_to_an_end() {
    let start = "> setposition red a1=rF b1=r1 j10=bF i10=b1\n...\n".to_owned() + &"> pass\n...\n".repeat(200);
    failure(&format!("{start}> history\nhistory {}end\nok\n", "... pass ".repeat(60)), &[]);
    failure(&format!("{start}> events\n{}end\n", "...\npassed ...\n".repeat(60)), &[]);
}

#[test]
fn load_finds_a_file_beside_the_transcript_and_save_stays_in_the_scratch_folder() {
    const GAME: &str = "newgame classic\nsetposition blue a1=rF e4=r5 e9=b2 j10=bF\n";
    let arena = Arena::new();
    for name in ["suite/game", "games/far"] {
        arena.write(name, GAME);
    }
    let loads = "> load game\nturn blue\nok\n> load ../games/far\nturn blue\nok\n> newgame\n...\n";
    arena.write(
        "suite/a.txt",
        format!("{loads}> save game\nok\n> save ../games/far\nok\n> save /no/such/folder\nerror io ...\n"),
    );
    assert_eq!(test(&arena, &["suite"]).0, Some(0));
    for path in [arena.path("games/far").to_str().unwrap(), "../escaped"] {
        arena.write("b.txt", format!("> isready\n> save \"{path}\"\n"));
        let (code, report) = test(&arena, &["--update", "b.txt"]);
        assert!(code == Some(1) && report.contains("b.txt:2: ") && report.contains("outside the scratch"), "{report}");
    }
    assert_eq!([arena.read("suite/game"), arena.read("games/far")], [GAME, GAME]);
}

#[test]
fn a_difference_in_a_long_line_is_pointed_at() {
    let arena = Arena::new();
    let right = updated(
        "> newgame classic\n> setup red auto\n> setup blue auto\n> position\n> setoption Format json\n> position\n",
    );
    arena.write("a.txt", right.replace(" e7=b", " e7=r").replace(r#""square":"e7""#, r#""square":"e6""#));
    let (_, report) = test(&arena, &["--junit", "junit.xml", "a.txt"]);
    let changes: Vec<_> = report.lines().map(str::trim).filter(|line| line.starts_with(['-', '+'])).collect();
    assert!(changes.len() == 4 && changes.iter().all(|line| line.len() < 80), "{report}");
    for (line, part) in changes.iter().zip([" e7=r", " e7=b", r#"].square: "e6""#, r#"].square: "e7""#]) {
        assert_has(line, part);
    }
    assert_has(&arena.read("junit.xml"), "].square: ");
}

#[test]
fn a_stop_leaves_earlier_searches_alone() {
    let search = "> setoption Seed 1\n> setup red auto\n> setup blue auto\n> analyse nodes 20000\n";
    let alone = updated(search);
    assert_passes(format!("{alone}> isready\nreadyok\nok\n> stop\nok\n"));
    assert_passes(format!("{alone}> go infinite\nbestmove ...\nok\n> stop\nok\n"));
    assert_passes(format!("{POSITION}> go movetime 100000000\n...\n> isready\nreadyok\nok\n> stop\nok\n"));
}

#[test]
fn a_file_with_merge_markers_is_refused() {
    let merged = "> isready\n<<<<<<< HEAD\nreadyok\n=======\nready\n>>>>>>> theirs\nok\n";
    assert_has(&failure(merged, &["--update"]), "a.txt:2: this is a merge marker");
    assert_has(&failure("> isready\nreadyok\nok\n>>>>>>> theirs\n", &["--update"]), "a.txt:4: this is a merge marker");
}

#[test]
fn a_refusal_in_json_or_an_item_of_news_may_grow_but_nothing_else() {
    let run = |expected: &str, given: &str| {
        let engine = format!("sh -c {}", quoted(&format!("read -r line; printf '{given}\\n'")));
        test_text(format!("> wait\n{expected}\n"), &["--engine", &engine])
    };
    let refusal = r#"{"ok":false,"code":"limit"}"#;
    for (old, new) in [("absent red\nok", "absent red 5\nok"), (refusal, r#"{"ok":false,"code":"limit","most":5}"#)] {
        let (code, report) = run(old, new);
        assert!(code == Some(0) && report.contains("a.txt:1: this reply has gained"), "{report}");
    }
    for (old, new) in [
        ("turn red\nok", "turn red 5\nok"),
        ("absent red 5\nok", "absent red\nok"),
        (refusal, r#"{"ok":false,"code":"io","most":5}"#),
        (r#"{"ok":true}"#, r#"{"ok":true,"most":5}"#),
        (r#"{"ok":true,"news":[]}"#, r#"{"ok":true,"news":[{}]}"#),
    ] {
        assert_eq!(run(old, new).0, Some(1), "{new}");
    }
}

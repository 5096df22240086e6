//! A fault ends a game, never the match.

use super::*;

/// Plays a bot as both colours, both of which it must forfeit. Returns the first record.
#[track_caller]
fn forfeits(rules: &str, [faulty, sound]: [String; 2], reason: &str) -> String {
    let arena = Arena::new();
    let table = table(&mut arena.contest(rules, "", &[&faulty, &sound]));
    assert_eq!([score(&table, 0), score(&table, 1)], [[0, 0, 2, 2], [2, 0, 0, 0]], "{faulty}");
    let endings: Vec<_> = arena.results("out").iter().map(|it| it.split_once(' ').unwrap().1.to_owned()).collect();
    assert_eq!(endings, [format!("blue {reason}"), format!("red {reason}")], "{faulty}");
    fault(&arena.game(1))
}

fn fault(record: &str) -> String {
    record.lines().find_map(|line| line.strip_prefix("tag Fault ")).unwrap().to_owned()
}

#[track_caller]
fn native(changes: &str, reason: &str) -> String {
    forfeits(RULES, [bot(changes), bot("")], reason)
}

#[track_caller]
fn ucc(changes: &str, reason: &str) -> String {
    forfeits("ucc2012 maxplies=6", [ucc_bot(changes), ucc_bot("")], reason)
}

#[test]
fn a_bot_that_exits_loses_by_disconnect() {
    assert_has(&native("exit", "disconnect"), "no setup (exit status: 0)");
    assert_has(&native("on_move() { exit; }", "disconnect"), "no reply to a move");
    assert_has(&native("on_go() { kill -9 $$; }", "disconnect"), "SIGKILL");
    let fault = native("on_go() { echo early >&2; echo out of ideas >&2; exit 3; }", "disconnect");
    assert_has(&fault, r#"no move (exit status: 3; last on stderr: \"out of ideas\")"#);
    ucc("exit", "disconnect");
    ucc("on_turn() { exit; }", "disconnect");
}

#[test]
fn a_child_that_holds_the_pipe_does_not_hide_an_exit() {
    native("on_go() { sleep 600 & exit; }", "disconnect");
}

#[test]
fn a_bad_move_loses_and_is_kept() {
    for (said, kept) in [
        ("bestmove a1a3", r#"\"bestmove a1a3\": only a scout moves more than one square"#),
        ("bestmove z9", r#"\"bestmove z9\": that is no move"#),
        ("bestmove", r#"\"bestmove\": that is no move"#),
        ("a1a2", r#"\"a1a2\": the reply has no bestmove line"#),
        ("error limit", r#"\"error limit\": an error in reply to"#),
    ] {
        assert_has(&native(&format!("on_go() {{ echo {said}; }}"), "illegal-move"), kept);
    }
    for said in ["0 0 DOWN", "0 0 UP", "NO_MOVE", "0 3 DOWN 0", "forward"] {
        assert_has(&ucc(&format!("on_turn() {{ echo {said}; }}"), "illegal-move"), said);
    }
}

#[test]
fn a_bad_setup_loses_and_is_kept() {
    for rows in ["11........", "1F", "1F......../..........", "hidden ??........", ""] {
        assert_has(&native(&format!("on_setup() {{ echo \"setup $side {rows}\"; }}"), "bad-setup"), rows);
    }
    native("on_setup() { :; }", "bad-setup");
    native("on_setup() { echo setup green 1F........; }", "bad-setup");
    assert_has(&ucc("on_setup() { echo hello; }", "bad-setup"), "hello");
    let few = "on_setup() { printf '%s\\n' F9........ .......... .......... ..........; }";
    assert_has(&ucc(few, "bad-setup"), "F9......../........../........../..........");
}

#[test]
fn the_line_that_is_kept_is_short_and_only_text() {
    let changes = r#"on_go() { printf 'bestmove "\033[2J\r\377\\%05000d\n' 0; }"#;
    let fault = native(changes, "illegal-move");
    assert!(fault.len() < 300 && !fault.contains(char::is_control), "{fault}");
    assert_has(&fault, "u{1b}[2J");
}

/// Red is late with the first move, so no short limit is ever put on the other bot.
#[test]
fn a_late_bot_loses_by_timeout() {
    for (rules, late, sound, flags, allowed) in [
        (RULES, bot("on_go() { sleep 600; }"), bot(""), "--movetime 20", 50),
        (RULES, bot("on_go() { sleep 600; }"), bot(""), "--time 40", 70),
        (RULES, bot("on_go() { echo bestmove pass; sleep 600; }"), bot(""), "--movetime 20", 50),
        (RULES, bot("on_go() { while :; do echo info; done; }"), bot(""), "--movetime 20", 50),
        (RULES, bot("on_go() { cat /dev/zero; }"), bot(""), "--movetime 20", 50),
        (RULES, bot("on_go() { kill -STOP $$; }"), bot(""), "--movetime 20", 50),
        ("ucc2012", ucc_bot("on_turn() { sleep 600; }"), ucc_bot(""), "--movetime 20", 50),
    ] {
        let arena = Arena::new();
        let table = table(&mut arena.contest(rules, &format!("--games 1 --grace 30 {flags}"), &[&late, &sound]));
        assert_eq!((score(&table, 0), arena.results("out")), ([0, 0, 1, 1], vec!["0 blue timeout".into()]), "{late}");
        assert_has(&arena.game(1), &format!("red: no move in {allowed} ms"));
    }
}

#[test]
fn a_bot_that_never_sets_up_loses_by_timeout() {
    let arena = Arena::new();
    arena.play("--games 1 --timeout 20 --grace 30", &["sleep 600", &bot("")]);
    assert_eq!(arena.results("out"), ["0 blue timeout"]);
    assert_has(&arena.game(1), "red: no setup in 50 ms");
}

#[test]
fn a_bot_that_stops_reading_cannot_block_the_match() {
    // It answers whatever may come, so the game goes on until its input is full.
    let deaf = bot("on_setup() { echo \"setup $side 1F........\"; while :; do echo bestmove pass; echo ok; done; }");
    let arena = Arena::new();
    let table = table(&mut arena.contest("basic army=1F homerows=1", "--games 1 --grace 1000", &[&deaf, &deaf]));
    assert_eq!(table["endings"], serde_json::json!({ "timeout": 1 }));
}

#[test]
fn what_the_protocol_allows_is_no_fault() {
    for changes in [
        "on_seed() { echo error unknown-command; }",
        "on_go() { echo info depth 1; echo chat; echo BESTMOVE Pass ponder a1a2; }",
        r"on_setup() { printf '\357\273\277setup %s 1f........\r\nwaiting\r\n' $side; }",
        "on_quit() { sleep 600; }",
    ] {
        assert_eq!(score(&Arena::new().play("--seed 1", &[&bot(changes), &bot("")]), 0), [0, 2, 0, 0], "{changes}");
    }
}

#[test]
fn to_resign_is_no_fault() {
    assert_eq!(score(&Arena::new().play("", &[&bot(RESIGN), &bot("")]), 0), [0, 0, 2, 0]);
    let arena = Arena::new();
    table(&mut arena.contest("ucc2012", "", &[&ucc_bot("on_turn() { echo SURRENDER; }"), &ucc_bot("")]));
    assert_eq!(arena.results("out"), ["0 blue resignation", "1 red resignation"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_flood_neither_blocks_nor_fills_memory() {
    // After 128 MiB on each stream, the bot notes the peak memory of its keeper and of the host.
    let flood = r#"on_go() {
        dd if=/dev/zero bs=1048576 count=128 2> /dev/null; echo
        dd if=/dev/zero bs=1048576 count=128 >&2
        grep -h VmHWM /proc/$PPID/status /proc/$(cut -d ' ' -f 4 /proc/$PPID/stat)/status > peaks
        echo bestmove resign
    }"#;
    let arena = Arena::new();
    arena.play("--games 1", &[&bot(flood), &bot("")]);
    assert_eq!(arena.results("out"), ["0 blue resignation"]);
    let peaks: Vec<u64> = arena.read("peaks").split_whitespace().filter_map(|word| word.parse().ok()).collect();
    assert!(peaks.len() == 2 && peaks.iter().all(|&kilobytes| kilobytes < 64 * 1024), "{peaks:?}");
}

//! Nothing that a bot starts outlives the match.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Child;

use super::*;

/// Starts a child, an orphan and, where they can be caught, a daemon. All ignore the polite signals.
fn breeder(more: &str) -> String {
    let daemon = if cfg!(target_os = "linux") { "setsid" } else { "" };
    bot(&format!(
        "trap '' INT TERM HUP; echo $$ >> pids; sleep 600 & echo $! >> pids; (sleep 600 & echo $! >> pids)
        ({daemon} sleep 600 & echo $! >> pids); {more}"
    ))
}

fn survivors(arena: &Arena) -> usize {
    let pids = arena.read("pids");
    assert!(pids.lines().count() >= 4);
    pids.lines().filter(|pid| signal("0", pid)).count()
}

/// A match, in a process group of its own, that has saved its first game and hangs in its second.
fn hanging(arena: &Arena) -> (Child, Command) {
    let player =
        breeder("on_go() { [ $side = red ] || [ -e go-on ] || { : > hangs; sleep 600; }; echo bestmove pass; }");
    let mut command = arena.contest(RULES, "--games 3", &[&player, &bot("")]);
    let host = command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until(|| arena.path("hangs").exists());
    assert_eq!(survivors(arena), 4);
    (host, command)
}

fn assert_resumes(arena: &Arena, mut command: Command) {
    assert_eq!(arena.results("out"), ["4 draw move-limit"]);
    fs::write(arena.path("go-on"), "").unwrap();
    assert_eq!(score(&table(&mut command), 0), [0, 3, 0, 0]);
}

#[test]
fn none_is_left_after_a_normal_end_or_a_fault() {
    for more in ["", "on_quit() { sleep 600; }", "on_go() { exit; }", "on_go() { echo bestmove a1a1; }"] {
        let arena = Arena::new();
        arena.play("", &[&breeder(more), &bot("")]);
        assert_eq!(survivors(&arena), 0, "{more}");
    }
}

#[test]
fn none_is_left_after_ctrl_c_and_the_game_in_play_is_not_counted() {
    for (name, code) in [("INT", 130), ("TERM", 143)] {
        let arena = Arena::new();
        let (host, command) = hanging(&arena);
        assert!(signal(name, &format!("-{}", host.id())));
        let output = host.wait_with_output().unwrap();
        assert_eq!((output.status.code(), survivors(&arena)), (Some(code), 0));
        assert_has(&text(&output.stderr), "the same command resumes");
        assert_eq!(score(&serde_json::from_slice(&output.stdout).unwrap(), 0), [0, 1, 0, 0]);
        assert_resumes(&arena, command);
    }
}

#[test]
fn a_hang_up_stops_a_match_unless_it_runs_under_nohup() {
    // The tests may run under `nohup` themselves. A child inherits an ignored signal, but not a handled one.
    signal_hook::flag::register(signal_hook::consts::SIGHUP, std::sync::Arc::default()).unwrap();
    let player = bot("on_go() { : > thinks; until [ -e go-on ]; do sleep 0.05; done; echo bestmove pass; }");
    for (starter, code) in [("env", 129), ("nohup", 0)] {
        let arena = Arena::new();
        let contest = arena.contest(RULES, "--games 1", &[&player, &bot("")]);
        let mut command = Command::new(starter);
        command.current_dir(&arena.0).arg(common::ENGINE).args(contest.get_args());
        let mut host = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        wait_until(|| arena.path("thinks").exists());
        assert!(signal("HUP", &host.id().to_string()));
        arena.write("go-on", "");
        assert_eq!(host.wait().unwrap().code(), Some(code), "{starter}");
    }
}

#[test]
fn none_is_left_after_a_kill_and_no_game_is_lost() {
    let arena = Arena::new();
    let (mut host, command) = hanging(&arena);
    assert!(signal("KILL", &format!("-{}", host.id())));
    assert_eq!(host.wait().unwrap().signal(), Some(9));
    wait_until(|| survivors(&arena) == 0);
    assert_resumes(&arena, command);
}

#[test]
fn none_is_left_after_a_check() {
    let arena = Arena::new();
    arena.stratego(&["check", "--bot", &breeder("")]).output().unwrap();
    assert_eq!(survivors(&arena), 0);
}

#[test]
fn a_command_that_cannot_start_is_an_error_before_the_first_game() {
    for (player, cause) in
        [("./missing --level 3", "No such file"), ("./bot.sh", "denied"), ("ucc:./missing", "No such")]
    {
        let arena = Arena::new();
        let players = [&bot(LISTEN), &bot(LISTEN), player];
        let complaint = refusal(&mut arena.contest("ucc2012", "", &players));
        assert_has(&complaint, &format!("cannot start \"{player}\""));
        assert_has(&complaint, cause);
        assert!(!arena.path("heard").exists() && !arena.path("out").exists());
    }
}

#[test]
fn a_command_is_split_into_words_but_meets_no_shell() {
    let arena = Arena::new();
    let player = r#"sh bot.sh 'shift; printf "%s\n" "$@" > words' "two words" $HOME * ; > `x` a\ b"#;
    arena.play("--games 1", &[player, &bot("")]);
    assert_eq!(arena.read("words"), "two words\n$HOME\n*\n;\n>\n`x`\na b\n");
}

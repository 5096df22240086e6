//! The host's trouble is never a bot's loss.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::Child;

use super::*;

fn spawn(mut command: Command) -> Child {
    command.process_group(0).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// The same command, run by a shell after these lines.
fn after(lines: &str, command: &Command, arena: &Arena) -> Command {
    let mut shell = Command::new("sh");
    let script = format!("{lines}; exec \"$@\"");
    shell.current_dir(&arena.0).args(["-c", &script, "sh", common::ENGINE]).args(command.get_args());
    shell
}

#[test]
fn a_bot_that_can_no_longer_be_started_stops_the_match() {
    let arena = Arena::new();
    let link = || std::os::unix::fs::symlink("/bin/sh", arena.path("once")).unwrap();
    let mut command = arena.contest(RULES, "", &["./once bot.sh 'rm once'", &bot("")]);
    link();
    let complaint = refusal(&mut command);
    assert_has(&complaint, "No such file");
    assert_has(&complaint, "the same command resumes");
    assert_eq!(arena.results("out"), ["4 draw move-limit"]);
    link();
    assert_eq!(score(&table(&mut command), 0), [0, 2, 0, 0]);
}

/// Whichever step finds that no file can be opened, in the host or in a keeper, nobody forfeits.
#[test]
fn a_shortage_of_open_files_stops_the_match_or_does_no_harm() {
    let mut statuses = Vec::new();
    for limit in (6..24).chain([100]) {
        let arena = Arena::new();
        let command = arena.contest(RULES, "--games 4 --concurrency 2", &["builtin:Level=1", &ours("")]);
        let output = after(&format!("ulimit -n {limit}"), &command, &arena).output().unwrap();
        assert_no_forfeit(&arena, &output);
        statuses.push(output.status.code());
    }
    assert_eq!((statuses[0], statuses.pop().unwrap()), (Some(1), Some(0)));
}

#[track_caller]
fn assert_no_forfeit(arena: &Arena, output: &Output) {
    assert!(matches!(output.status.code(), Some(0 | 1)), "{output:?}");
    for entry in fs::read_dir(arena.path("out")).into_iter().flatten() {
        let record = fs::read_to_string(entry.unwrap().path()).unwrap();
        assert!(!record.contains("tag Fault"), "{record}");
    }
}

/// The limit counts all the processes of a user and does not bind root, so `.ci/run` runs this apart.
#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs root, to become a user that runs nothing else"]
fn a_shortage_of_processes_stops_the_match_or_does_no_harm() {
    use std::os::unix::fs::PermissionsExt;

    let unused_user = 2_000_000 + std::process::id();
    // This bot cannot move without forking a few times over.
    let forker = bot("on_go() { true | true | true | true | true || exit; echo bestmove pass; }");
    let arena = Arena::new();
    fs::set_permissions(&arena.0, fs::Permissions::from_mode(0o777)).unwrap();
    // The build folder may be closed to other users.
    fs::copy(common::ENGINE, arena.path("stratego")).unwrap();
    let mut statuses = Vec::new();
    for limit in (1..40).chain([200]) {
        let _ = fs::remove_dir_all(arena.path("out"));
        let contest = arena.contest(RULES, "--games 6 --concurrency 2 --nodes 10", &["./stratego", &forker]);
        let mut command = Command::new("prlimit");
        command.args([&format!("--nproc={limit}"), "./stratego"]).args(contest.get_args());
        let output = command.current_dir(&arena.0).uid(unused_user).gid(unused_user).output().unwrap();
        assert_no_forfeit(&arena, &output);
        println!("{limit}: {} {}", output.status, text(&output.stderr).trim());
        statuses.push(output.status.code());
    }
    assert_eq!((statuses[0], statuses.pop().unwrap()), (Some(1), Some(0)));
}

/// The first bot thinks until the host has been stopped for longer than its whole allowance.
#[test]
fn a_game_during_which_the_host_stood_still_is_played_again() {
    let thinker = bot("echo >> starts; on_go() {
            [ -e thinks ] || { echo $$ > pid; : > thinks; until [ -e go-on ]; do sleep 0.05; done; }
            echo bestmove pass
        }");
    // Ctrl-Z stops the host alone. A paused machine stops the bots with it.
    for (flags, stop_signal, freezes_bot) in [("--time 2000", "TSTP", false), ("--movetime 2000", "STOP", true)] {
        let arena = Arena::new();
        let host = spawn(arena.contest(RULES, &format!("--games 1 --grace 1000 {flags}"), &[&thinker, &bot("")]));
        wait_until(|| arena.path("thinks").exists());
        let mut targets = vec![format!("-{}", host.id())];
        targets.extend(freezes_bot.then(|| format!("-{}", arena.read("pid").trim())));
        assert!(targets.iter().all(|target| signal(stop_signal, target)));
        thread::sleep(Duration::from_millis(3500));
        assert!(signal("CONT", &targets[0]));
        thread::sleep(Duration::from_millis(100));
        arena.write("go-on", "");
        targets.iter().for_each(|target| _ = signal("CONT", target));

        let output = host.wait_with_output().unwrap();
        assert!(output.status.success(), "{output:?}");
        assert_has(&text(&output.stderr), "the host stood still during game 1, so it is played again");
        assert_eq!(arena.results("out"), ["4 draw move-limit"]);
        assert!(arena.read("starts").len() >= 2);
    }
}

#[test]
fn ctrl_c_at_the_very_start_is_an_interruption_like_any_other() {
    const SIGINT: i32 = 2;
    for delay in 0..40 {
        let arena = Arena::new();
        let players: [&str; 2] = [&bot(""), &bot("")];
        let mut host = spawn(arena.contest(RULES, "--games 100000 --concurrency 4", &players));
        thread::sleep(Duration::from_millis(delay));
        // Tests that run in the background pass SIGINT on as ignored, and one that comes before the handler is lost.
        while host.try_wait().unwrap().is_none() {
            signal("INT", &format!("-{}", host.id()));
            thread::sleep(Duration::from_millis(100));
        }
        let output = host.wait_with_output().unwrap();
        // Before it has a handler, the signal itself ends it.
        assert!(output.status.code() == Some(128 + SIGINT) || output.status.signal() == Some(SIGINT), "{output:?}");
        assert!(!text(&output.stderr).contains("cannot"), "{output:?}");
    }
}

#[test]
fn ctrl_c_ends_the_search_of_a_built_in_player() {
    let arena = Arena::new();
    let host = spawn(arena.contest("classic", "--movetime 3000000", &["builtin:", "builtin:"]));
    wait_until(|| arena.path("out/.match.json").exists());
    assert!(signal("INT", &host.id().to_string()));
    assert_eq!(host.wait_with_output().unwrap().status.code(), Some(130));
    assert!(!arena.path("out/game-0001.stratego").exists());
}

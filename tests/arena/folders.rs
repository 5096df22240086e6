//! Saved matches: resuming, shards, and disks that fail.

use std::os::unix::process::ExitStatusExt;

use super::*;

fn files(arena: &Arena, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(arena.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn a_folder_holds_a_record_for_each_game_and_dot_files() {
    let arena = Arena::new();
    arena.play("", &["sh bot.sh", &bot(RESIGN)]);
    assert_eq!(files(&arena, "out"), [".match.json", "game-0001.stratego", "game-0002.stratego"]);
    let record = r#"newgame basic army=1F homerows=1 maxplies=4
tag Red "sh bot.sh"
tag Blue "sh bot.sh 'on_go() { echo bestmove resign; }'"
tag Game "1"
setup red 1F........
setup blue 1F........
pass
resign blue
"#;
    assert_eq!(arena.game(1), record);
}

#[test]
fn the_same_command_plays_only_what_is_missing() {
    let arena = Arena::new();
    let players: [&str; 2] = [&bot("echo >> starts"), &bot(RESIGN)];
    let whole = arena.play("--games 4", &players);
    assert_eq!(arena.play("--games 4", &players), whole);
    assert_eq!(arena.read("starts").len(), 4);
    fs::remove_file(arena.path("out/game-0002.stratego")).unwrap();
    assert_eq!(arena.play("--games 4 --concurrency 2", &players), whole);
    assert_eq!(arena.read("starts").len(), 5);
}

#[test]
fn other_settings_are_refused_by_name() {
    let arena = Arena::new();
    let (a, b) = ("sh bot.sh", "sh bot.sh :");
    arena.play("", &[a, b]);
    for (rules, flags, players, difference) in [
        (RULES, "--games 3", [a, b], "games 2, not 3"),
        (RULES, "--movetime 5", [a, b], "movetime 100, not 5"),
        (RULES, "--grace 5", [a, b], "grace 120000, not 5"),
        (RULES, "--seed 5", [a, b], "seed none, not 5"),
        (RULES, "--nodes 5", [a, b], "nodes none, not 5"),
        (RULES, "--time 5", [a, b], "time none, not 5"),
        (RULES, "--sprt 0,5", [a, b], "sprt none"),
        (RULES, "--gauntlet", [a, b], "gauntlet false, not true"),
        (RULES, "", [b, a], "players"),
        ("classic", "", [a, b], "rules"),
    ] {
        assert_has(&refusal(&mut arena.contest(rules, flags, &players)), difference);
    }
    assert_eq!(files(&arena, "out").len(), 3);
    // These only write the same settings in another way.
    table(&mut arena.contest("BASIC maxplies=4  homerows=1 army=F1 lakes=off", "--movetime 100 --shard 1/2", &[a, b]));
}

#[test]
fn a_folder_of_the_first_format_is_still_read() {
    let arena = Arena::new();
    fs::create_dir(arena.path("out")).unwrap();
    let manifest = r#"{"format": 1, "settings": {"players": ["sh bot.sh", "sh bot.sh"], "games": 2, "movetime": 100,
        "rules": "basic army=1F homerows=1 maxplies=4", "nodes": null, "time": null, "increment": 0, "grace": 120000,
        "timeout": 120000, "seed": null, "sprt": null}}"#;
    fs::write(arena.path("out/.match.json"), manifest).unwrap();
    fs::write(arena.path("out/game-0002.stratego"), format!("newgame {RULES}\nresign red\n")).unwrap();
    assert_eq!(score(&arena.play("", &["sh bot.sh", "sh bot.sh"]), 0), [1, 1, 0, 0]);
}

/// Copies a folder of `tests/arena/saved` to `out`.
fn thaw(name: &str) -> Arena {
    let arena = Arena::new();
    let saved = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/arena/saved").join(name);
    for entry in fs::read_dir(saved).unwrap().map(Result::unwrap) {
        arena.write(&format!("out/{}", entry.file_name().display()), fs::read(entry.path()).unwrap());
    }
    arena
}

/// Version 0.1.0 played the odd games of this match.
#[test]
fn a_match_that_the_first_release_saved_gives_its_standings_and_resumes() {
    let arena = thaw("format-1");
    let saved = table(&mut arena.stratego(&["standings", "--json", "out"]));
    assert_eq!([0, 1, 2].map(|player| score(&saved, player)), [[2, 0, 0, 0], [1, 0, 1, 0], [0, 0, 2, 2]]);
    let (first, manifest) = (arena.game(1), arena.read("out/.match.json"));

    let whole = arena.play("--seed 7 --time 9000 --increment 5", &[&bot(""), &bot(RESIGN), &bot("exit 3")]);
    assert_eq!([0, 1, 2].map(|player| score(&whole, player)), [[4, 0, 0, 0], [2, 0, 2, 0], [0, 0, 4, 4]]);
    assert_eq!((arena.game(1), arena.read("out/.match.json")), (first, manifest));
}

#[test]
fn a_gauntlet_with_setups_of_the_second_format_resumes() {
    let arena = thaw("format-2");
    arena.write("setups", "1F........\n.1F.......\n");
    let whole = arena.play("--gauntlet --setups setups --nodes 1", &["builtin:", "builtin:Level=1", "builtin:Level=2"]);
    assert_eq!(whole["pairs"][1]["pentanomial"], serde_json::json!([0, 0, 1, 0, 0]));
    assert_eq!(arena.results("out").len(), 4);
}

#[test]
fn a_damaged_folder_is_named_and_left_alone() {
    for (file, content, complaint) in [
        ("out/game-0001.stratego", "newgame\n", "has no result"),
        ("out/game-0001.stratego", "newgame classic\ndraw\n", "its rules are classic"),
        ("out/game-0001.stratego", &format!("newgame {RULES}\ntag Red Ann\ndraw\n"), "its tag Red is \"Ann\""),
        ("out/game-0001.stratego", &format!("newgame {RULES}\ntag Blue \"sh bot.sh\"\ndraw\n"), "its tag Blue"),
        ("out/game-0001.stratego", &format!("newgame {RULES}\ntag Game 3\ndraw\n"), "its tag Game is \"3\""),
        ("out/game-0001.stratego", &format!("newgame {RULES}\nsetposition red a1=rF a9=bF\n"), "from a position"),
        ("out/game-0001.stratego", "junk", "game-0001.stratego"),
        ("out/game-0003.stratego", "newgame\ndraw\n", "no game of that number"),
        ("out/.match.json", "{", "damaged"),
        ("out/.match.json", r#"{"format": 3, "settings": 0}"#, "needs a newer"),
    ] {
        let arena = Arena::new();
        arena.play("", &["sh bot.sh", "sh bot.sh"]);
        fs::write(arena.path(file), content).unwrap();
        assert_has(&refusal(&mut arena.contest(RULES, "", &["sh bot.sh", "sh bot.sh"])), complaint);
        assert_has(&refusal(&mut arena.stratego(&["standings", "out"])), complaint);
        assert_eq!(arena.read(file), content);
    }
}

#[test]
fn shards_add_up_to_the_whole_match() {
    let arena = Arena::new();
    let players: [&str; 3] = [&bot(""), &bot(RESIGN), &bot("on_go() { exit; }")];
    let whole = arena.play("--games 3 --seed 7", &players);
    let shard =
        |k, out| arena.play(&format!("--games 3 --seed 7 --shard {k}/4 --out {out}"), &players)["games"].clone();
    assert_eq!([shard(1, "a"), shard(2, "b"), shard(3, "c"), shard(4, "c")], [3, 2, 2, 4]);
    assert_eq!(files(&arena, "b"), [".match.json", "game-0002.stratego", "game-0006.stratego"]);
    assert_eq!(arena.read("b/game-0006.stratego"), arena.game(6));
    assert_eq!(table(&mut arena.stratego(&["standings", "--json", "c", "a", "b"])), whole);
    assert_eq!(table(&mut arena.stratego(&["standings", "--json", "a", "a", "out"])), whole);
    assert_has(&success(&mut arena.stratego(&["standings", "a"])), "3 of 9 games");
}

#[test]
fn shards_may_share_a_folder_at_the_same_time() {
    let arena = Arena::new();
    thread::scope(|scope| {
        for shard in ["1/2", "2/2", "1/1"] {
            let arena = &arena;
            scope.spawn(move || arena.play(&format!("--games 6 --shard {shard}"), &["sh bot.sh", "sh bot.sh"]));
        }
    });
    assert_eq!(arena.results("out"), ["4 draw move-limit"; 6]);
}

#[test]
fn standings_refuse_what_is_not_one_match() {
    let arena = Arena::new();
    arena.play("", &["sh bot.sh", "sh bot.sh"]);
    arena.play("--seed 1 --out other", &["sh bot.sh", "sh bot.sh"]);
    assert_has(&refusal(&mut arena.stratego(&["standings", "out", "other"])), "seed 1, not none");
    assert_has(&refusal(&mut arena.stratego(&["standings", "."])), "holds no match");
    assert_has(&refusal(&mut arena.stratego(&["standings", "missing"])), "No such file");
}

/// A limit on a file's size stops the second record halfway: as a full disk does, or, by its signal, as a kill.
#[test]
fn a_full_disk_or_a_kill_in_mid_write_leaves_only_whole_games() {
    for (trap, is_killed) in [("trap '' XFSZ", false), (":", true)] {
        let arena = Arena::new();
        let players: [&str; 2] =
            [&bot(&format!("on_setup() {{ echo setup $side 1F........; [ $side = blue ] || {RESIGN}; }}")), &bot("")];
        let mut command = arena.contest("basic army=1F homerows=1 maxplies=600", "", &players);
        let limited = format!("{trap}; ulimit -c 0; ulimit -f 2; exec \"$@\"");
        let mut shell = Command::new("sh");
        shell.current_dir(&arena.0).args(["-c", &limited, "sh", common::ENGINE]).args(command.get_args());
        if is_killed {
            assert!(shell.output().unwrap().status.signal().is_some());
        } else {
            assert_has(&refusal(&mut shell), "game-0002.stratego");
            assert_eq!(files(&arena, "out"), [".match.json", "game-0001.stratego"]);
        }
        assert_eq!(arena.results("out"), ["0 blue resignation"]);
        table(&mut command);
        assert_eq!(arena.results("out"), ["0 blue resignation", "600 draw move-limit"]);
    }
}

#[test]
fn a_folder_that_cannot_be_made_is_an_error_before_the_first_game() {
    let arena = Arena::new();
    for out in ["--out bot.sh", "--out bot.sh/out"] {
        assert_has(&refusal(&mut arena.contest(RULES, out, &[&bot(LISTEN), &bot(LISTEN)])), "cannot use \"bot.sh");
    }
    assert!(!arena.path("heard").exists());
}

//! `--setups`: the host gives the setups, and games come in pairs.

use serde_json::json;

use super::*;

/// Makes `bot.sh` take a setup, which it keeps in `rows`.
const TAKE: &str = r#"on_line() {
    echo "$1" >> heard
    case $1 in *hidden*) ;; setup*) echo "$1"; rows=${1##* };; esac
}"#;
const FOUR: &str = "1F........\n.1F.......\n..1F......\n...1F.....\n";

fn arena_with(setups: impl AsRef<[u8]>) -> Arena {
    let arena = Arena::new();
    arena.write("setups", setups);
    arena
}

/// Red's and blue's rows in a game.
fn rows(arena: &Arena, game: u32) -> Vec<String> {
    let record = arena.game(game);
    let lines = record.lines().filter(|line| line.starts_with("setup "));
    lines.map(|line| line.rsplit(' ').next().unwrap().to_owned()).collect()
}

#[test]
fn each_pair_of_setups_is_played_twice_with_the_bots_swapped() {
    let arena = arena_with(FOUR);
    let table = arena.play("--setups setups --games 6", &[&bot(TAKE), &ours("")]);
    let lines: Vec<_> = FOUR.lines().collect();
    for (game, [red, blue]) in [(1, [0, 1]), (2, [0, 1]), (3, [2, 3]), (4, [2, 3]), (5, [1, 2]), (6, [1, 2])] {
        assert_eq!(rows(&arena, game), [lines[red], lines[blue]]);
        assert_has(&arena.game(game), if game % 2 == 1 { "tag Red \"sh bot.sh" } else { "tag Blue \"sh bot.sh" });
    }
    assert_eq!(table["pairs"][0]["pentanomial"], json!([0, 0, 3, 0, 0]));
    let last_game = ["setup blue ..1F......", "setup red hidden .??......."].map(str::to_owned);
    assert!(arena.heard("setup").ends_with(&last_game) && !arena.read("heard").contains("auto"));
}

#[test]
fn intervals_and_the_test_go_by_pairs() {
    // Red always resigns, so each pair is shared: the games tell all about the colours and vary in nothing else.
    let setups: String = (0..8).map(|gap| format!("1{}F{}\n", ".".repeat(gap), ".".repeat(8 - gap))).collect();
    let arena = arena_with(setups);
    let resigner = bot(&format!("{TAKE}; {RESIGN}"));
    let table = arena.play("--setups setups --games 40 --sprt 0,20", &[&resigner, &resigner]);
    assert_eq!((score(&table, 0), &table["distinct"]), ([20, 0, 20, 0], &json!(40)));
    assert_eq!(table["pairs"][0]["pentanomial"], json!([0, 0, 20, 0, 0]));
    // Single games would give 106, and an LLR of -0.07. Each shared pair adds ln(0.47125 / 0.5).
    assert_eq!(table["players"][0]["elo_high"], 45.8);
    assert!((table["sprt"]["llr"].as_f64().unwrap() + 1.184).abs() < 0.001, "{}", table["sprt"]);
    assert_has(&success(&mut arena.stratego(&["standings", "out"])), "+20 =0 -20  pairs [0, 0, 20, 0, 0]");

    fs::remove_file(arena.path("out/game-0003.stratego")).unwrap();
    let without_a_half = super::table(&mut arena.stratego(&["standings", "--json", "out"]));
    assert_eq!(without_a_half["pairs"][0]["pentanomial"], json!([0, 0, 19, 0, 0]));
}

#[test]
fn a_bot_that_cannot_be_given_a_setup_is_refused_before_the_first_game() {
    let on_setup = |action: &str| bot(&format!("on_line() {{ case $1 in setup*) {action};; esac; }}"));
    for (player, cause) in [
        (bot(""), "the reply has no setup red line"),
        (on_setup("echo error syntax"), "an error in reply"),
        (on_setup("set -- $1; echo setup $2 1F........"), "not the setup that it was given"),
        (on_setup("exit 3"), "exit status: 3"),
        (ucc_bot(""), "a UCC bot always chooses its own"),
    ] {
        let arena = arena_with(FOUR);
        let complaint = refusal(&mut arena.contest(RULES, "--setups setups", &[&bot(TAKE), &player]));
        assert_has(&complaint, "cannot be given a setup");
        assert_has(&complaint, cause);
        assert!(!arena.path("out").exists());
    }
}

#[test]
fn a_bot_that_refuses_a_later_setup_stops_the_match_and_loses_nothing() {
    let arena = arena_with(format!("{FOUR}F1........\n.F1.......\n"));
    let picky = bot("on_line() { case $1 in *F1*) echo error no;; *hidden*) ;; setup*) echo \"$1\";; esac; }");
    assert_has(
        &refusal(&mut arena.contest(RULES, "--setups setups --games 6", &[&picky, &bot(TAKE)])),
        "given a setup",
    );
    assert_eq!(arena.results("out"), ["4 draw move-limit"; 4]);
}

#[test]
fn the_file_may_be_saved_in_any_usual_way_but_not_changed() {
    let arena = arena_with(FOUR);
    let players = ["builtin:", "builtin:"];
    let play = || arena.contest(RULES, "--setups setups --nodes 1", &players);
    let first = table(&mut play());
    let untidy = "\u{feff}# Four setups\r\n1f........ \r\n\r\n. 1 F . . . . . . .\r\n..1F...... # third\r\n...1F.....";
    for content in [untidy.as_bytes().to_vec(), untidy.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        arena.write("setups", content);
        assert_eq!(table(&mut play()), first);
    }
    arena.write("setups", FOUR.replace("...1F.", "....1F"));
    assert_has(&refusal(&mut play()), "different settings: it has setups");
}

#[test]
fn a_game_with_other_setups_than_its_partners_is_refused() {
    let arena = arena_with(FOUR);
    arena.play("--setups setups --games 4 --nodes 1", &["builtin:", "builtin:"]);
    arena.write("out/game-0002.stratego", arena.game(4).replace("Game \"4\"", "Game \"2\""));
    assert_has(&refusal(&mut arena.stratego(&["standings", "out"])), "differ in their setups");
}

#[test]
fn what_makes_no_pairs_is_named() {
    for (setups, flags, complaint) in [
        (FOUR, "--games 3", "must be even"),
        ("# None.\n", "", "there is no setup"),
        ("1F........\n\n11........\n", "", "line 3: too many: 1 marshal"),
        ("hidden ??........\n", "", "line 1: a player cannot be given a hidden setup"),
    ] {
        let arena = arena_with(setups);
        assert_has(
            &refusal(&mut arena.contest(RULES, &format!("--setups setups {flags}"), &["true", "true"])),
            complaint,
        );
    }
    assert_has(&refusal(&mut Arena::new().contest(RULES, "--setups gone", &["true", "true"])), "No such file");
}

#[test]
fn with_unequal_armies_each_line_serves_the_side_that_it_fits() {
    let rules = "basic size=4x4 homerows=1 army=1F bluearmy=23F maxplies=4";
    let arena = arena_with("23F.\n1F..\n.1F.\n");
    table(&mut arena.contest(rules, "--setups setups --games 4 --nodes 1", &["builtin:", &ours("")]));
    assert_eq!([1, 2, 3].map(|game| rows(&arena, game)), [["1F..", "23F."], ["1F..", "23F."], [".1F.", "23F."]]);
    arena.write("setups", "1F..\n");
    assert_has(&refusal(&mut arena.contest(rules, "--setups setups", &["true", "true"])), "no setup for blue");
}

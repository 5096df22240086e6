//! Who plays whom, what each is told, and the table.

use std::collections::HashSet;

use serde_json::json;

use super::*;

#[test]
fn a_bot_is_sent_only_what_its_side_may_know() {
    let walker = format!("{LISTEN}; row=1; on_go() {{ echo bestmove a${{row}}a$((row + 1)); row=$((row + 1)); }}");
    let red = bot(&format!("{walker}; on_setup() {{ echo setup red 1FB5......; }}"));
    let heard = |blue_rows| {
        let arena = Arena::new();
        let blue = bot(&format!("on_setup() {{ echo setup blue {blue_rows}; }}"));
        table(&mut arena.contest("basic army=15BF homerows=1", "--games 1", &[&red, &blue]));
        arena.read("heard")
    };
    let mut expected = "newgame basic army=15BF homerows=1\nsetup red auto\nsetup blue hidden ??......??\n".to_owned();
    (1..9).for_each(|row| expected += &format!("go movetime 100\nmove a{row}a{}\nmove pass\n", row + 1));
    expected += "go movetime 100\nmove a9a10 marshal flag\nquit\n";
    assert_eq!(heard("1B......5F"), expected);
    assert_eq!(heard("B5......1F"), expected);
}

#[test]
fn seeds_differ_by_player_and_game_and_come_again() {
    let seeds = |flags: &str| {
        let arena = Arena::new();
        arena.play(&format!("--games 3 {flags}"), &[&bot(LISTEN), &bot(LISTEN)]);
        let heard = arena.read("heard");
        heard.lines().filter_map(|line| line.strip_prefix("setoption Seed ")?.parse().ok()).collect::<HashSet<u64>>()
    };
    let first = seeds("--seed 1");
    assert_eq!(first.len(), 6);
    assert_eq!(seeds("--seed 1 --concurrency 3"), first);
    assert!(seeds("--seed 2").is_disjoint(&first));
    assert!(seeds("").is_empty());
}

#[test]
fn our_player_plays_the_same_games_again_from_a_seed() {
    let games = |flags| {
        let arena = Arena::new();
        let table = table(&mut arena.contest("barrage maxplies=40", flags, &[&ours(""), &ours("--option Level=1")]));
        assert_eq!([score(&table, 0)[3], score(&table, 1)[3]], [0, 0]);
        [arena.game(1), arena.game(2)]
    };
    assert_eq!(games("--seed 3 --nodes 100"), games("--seed 3 --nodes 100 --concurrency 2"));
}

#[test]
fn each_limit_reaches_the_bot() {
    for (flags, go) in [
        ("", "go movetime 100"),
        ("--movetime 7", "go movetime 7"),
        ("--nodes 500", "go nodes 500"),
        ("--time 9000 --increment 30", "go rtime 9000 btime 9000 rinc 30 binc 30"),
        ("--movetime 7 --nodes 500", "go movetime 7 nodes 500"),
    ] {
        let arena = Arena::new();
        arena.play(&format!("--games 1 {flags}"), &[&bot(LISTEN), &bot("")]);
        assert_eq!(arena.read("heard").lines().find(|line| line.starts_with("go")), Some(go));
    }
}

#[test]
fn a_clock_is_charged_for_thought_and_given_its_increment() {
    let arena = Arena::new();
    let thinker = bot("on_go() { sleep 0.2; echo bestmove pass; }");
    arena.play("--games 1 --time 1000000 --increment 500000", &[&thinker, &bot(LISTEN)]);
    let heard = arena.read("heard");
    let go: Vec<_> = heard.lines().find(|line| line.starts_with("go")).unwrap().split(' ').collect();
    assert!((1_000_001..=1_499_800).contains(&go[2].parse().unwrap()) && go[4] == "1000000", "{go:?}");
}

#[test]
fn three_players_play_a_round_robin_with_colours_alternating() {
    let arena = Arena::new();
    let names = ["sh bot.sh ': A'", "sh bot.sh ': B'", "sh bot.sh 'on_go() { echo bestmove resign; } # C'"];
    let table = arena.play("", &names);
    let letters = |record: String| -> String {
        record.lines().skip(1).take(2).map(|tag| tag.chars().nth_back(2).unwrap()).collect()
    };
    assert_eq!((1..=6).map(|game| letters(arena.game(game))).collect::<Vec<_>>(), ["AB", "AC", "BC", "BA", "CA", "CB"]);
    assert_eq!([0, 1, 2].map(|player| score(&table, player)), [[2, 2, 0, 0], [2, 2, 0, 0], [0, 0, 4, 0]]);
    let pair = json!({ "player": names[1], "opponent": names[2], "wins": 2, "draws": 0, "losses": 0,
        "pentanomial": null });
    assert_eq!(table["pairs"][2], pair);
}

#[test]
fn concurrent_games_are_in_play_together() {
    // No game goes on until all three have begun.
    let waiter =
        bot("on_go() { echo >> here; until [ $(wc -l < here) -ge 3 ]; do sleep 0.05; done; echo bestmove resign; }");
    assert_eq!(score(&Arena::new().play("--games 3 --concurrency 3", &[&waiter, &bot("")]), 0), [0, 0, 3, 0]);
}

#[test]
fn the_table_is_the_same_in_words_and_in_json() {
    let arena = Arena::new();
    // The second bot forfeits every game but the fourth, which the first resigns.
    fs::write(arena.path("a"), format!("{VARY}; [ $(wc -l < games) -lt 4 ] || {RESIGN}")).unwrap();
    fs::write(arena.path("b"), "on_go() { [ $(wc -l < games) = 4 ] && echo bestmove pass; }").unwrap();
    let table = arena.play("--games 4", &["sh bot.sh '. ./a'", "sh bot.sh '. ./b'"]);
    // 400 log10(3) is 190.85, and Wilson's interval for 3 of 4 is 0.3006 to 0.9544.
    let first = json!({ "name": "sh bot.sh '. ./a'", "games": 4, "wins": 3, "draws": 0, "losses": 1, "faults": 0,
        "score": 0.75, "elo": 190.8, "elo_low": -146.7, "elo_high": 528.4 });
    assert_eq!(table["players"][0], first);
    let words = "4 of 4 games of basic army=1F homerows=1 maxplies=4

 Games   Wins  Draws Losses Faults   Score    Elo    95% interval  Player
     4      3      0      1      0   75.0%   +191    -147 to +528  sh bot.sh '. ./a'
     4      1      0      3      3   25.0%   -191    -528 to +147  sh bot.sh '. ./b'

Endings: 3 illegal-move, 1 resignation
Games: 4 distinct of 4
";
    assert_eq!(success(&mut arena.stratego(&["standings", "out"])), words);
}

#[test]
fn no_flag_is_needed() {
    let arena = Arena::new();
    let output = success(&mut arena.stratego(&["match", "true", "true"]));
    assert_has(&output, "10 of 10 games of basic maxplies=2000");
    assert_has(&output, "  true (2)\n");
    assert_has(&success(&mut arena.stratego(&["match", "true", "ucc:true"])), "of ucc2012 maxplies=2000");
    assert_eq!(fs::read_dir(&arena.0).unwrap().count(), 2);
}

#[test]
fn bad_arguments_are_named() {
    for (arguments, complaint) in [
        (&["true"][..], "at least two players"),
        (&["true", ""], "the command is empty"),
        (&["true", "ucc:"], "the command is empty"),
        (&["true", "builtin:Level=9"], "from 1 to 5"),
        (&["true", "builtin:Seed=9"], "takes Level=N and Threads=N"),
        (&["true", "a 'b"], "a quote is left open"),
        (&["true", "true", "--rules", "chess"], "no ruleset"),
        (&["true", "true", "--games", "0"], "--games"),
        (&["true", "true", "--concurrency", "0"], "--concurrency"),
        (&["true", "true", "--increment", "5"], "--time"),
        (&["true", "true", "--shard", "0/2"], "K from 1 to N"),
        (&["true", "true", "--shard", "3/2"], "K from 1 to N"),
        (&["true", "true", "--sprt", "5,0"], "less than"),
        (&["true", "true", "--sprt", "0,nan"], "less than"),
        (&["true", "true", "--sprt", "0,5,0.7,0.1"], "ALPHA"),
        (&["true", "true", "true", "--sprt", "0,5"], "exactly two"),
    ] {
        assert_has(&refusal(Arena::new().stratego(&["match"]).args(arguments)), complaint);
    }
}

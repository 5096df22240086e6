//! Playing without a new process for each game: `--reuse` and `builtin:`.

use super::*;

const COUNT_STARTS: &str = "echo >> starts";

#[test]
fn a_bot_is_started_once_and_told_of_every_move_and_of_the_end() {
    let arena = Arena::new();
    let table = arena.play("--reuse --games 3", &[&bot(&format!("{COUNT_STARTS}; {LISTEN}")), &bot("")]);
    assert_eq!((score(&table, 0), arena.read("starts").len()), ([0, 3, 0, 0], 1));
    assert_eq!([arena.heard("newgame").len(), arena.heard("move").len(), arena.heard("quit").len()], [3, 12, 1]);
    assert!(arena.read("heard").ends_with("move pass\nquit\n"));
}

#[test]
fn a_bot_that_forfeits_is_replaced_and_its_opponent_is_not() {
    let arena = Arena::new();
    let fails_once = bot("echo >> second; on_go() { [ -e failed ] && echo bestmove pass; : > failed; }");
    let table = arena.play("--reuse --games 4", &[&bot(COUNT_STARTS), &fails_once]);
    assert_eq!(score(&table, 1), [0, 3, 1, 1]);
    assert_eq!([arena.read("starts").len(), arena.read("second").len()], [1, 2]);
}

#[test]
fn a_bot_that_plays_only_one_game_loses_nothing_by_it() {
    for action in ["exit", "echo error no more"] {
        let once = bot(&format!("on_line() {{ case $1 in newgame*) [ -z \"$side\" ] || {action};; esac; }}"));
        assert_eq!(score(&Arena::new().play("--reuse --games 4", &[&once, &once]), 0), [0, 4, 0, 0]);
    }
    let arena = Arena::new();
    let table = table(&mut arena.contest("ucc2012 maxplies=4", "--reuse --games 3", &[&ucc_bot(LISTEN), &ucc_bot("")]));
    assert_eq!((score(&table, 0), arena.heard("QUIT").len()), ([0, 3, 0, 0], 3));
}

#[test]
fn fresh_processes_kept_ones_and_built_in_players_play_the_same_games() {
    let games = |flags: &str, players: [&str; 2]| {
        let arena = Arena::new();
        table(&mut arena.contest("barrage maxplies=30", &format!("--seed 5 --nodes 100 --games 4 {flags}"), &players));
        let moves =
            |record: String| record.lines().filter(|line| !line.starts_with("tag")).collect::<Vec<_>>().join("\n");
        [1, 2, 3, 4].map(|game| moves(arena.game(game)))
    };
    let processes: [&str; 2] = [&ours(""), &ours("--option Level=2")];
    let fresh = games("", processes);
    assert_eq!(games("--reuse --concurrency 2", processes), fresh);
    assert_eq!(games("--concurrency 2", ["builtin:", "BUILTIN: level=2"]), fresh);
}

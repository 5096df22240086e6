//! The UCC 2012 protocol, from both ends.

use super::*;

const RED_ROWS: &str = "FBBBBBBs12\n3344455556\n6667777888\n";

#[test]
fn a_ucc_bot_hears_what_the_manager_would_say() {
    let arena = Arena::new();
    let red =
        ucc_bot(&format!("{LISTEN}; on_turn() {{ case $turn in 1) echo 0 3 DOWN 1;; *) echo 0 4 DOWN 2;; esac; }}"));
    table(&mut arena.contest("ucc2012 maxplies=4", "--games 1", &[&red, &ucc_bot("")]));
    let enemy = "##########\n".repeat(3);
    let expected = format!(
        "RED ./opponent 10 10\nSTART\n{RED_ROWS}9999999988\n..++..++..\n..++..++..\n##########\n{enemy}\
         0 3 DOWN 1 OK\n9 6 UP OK\n{RED_ROWS}.999999988\n9.++..++..\n..++..++.#\n#########.\n{enemy}\
         0 4 DOWN 2 DIES 9 8\nQUIT draw move-limit\n"
    );
    assert_eq!(arena.read("heard"), expected);
    assert_has(&arena.game(1), "setup red 8899999999/8887777666/6555544433/21SBBBBBBF\n");
    assert_has(&arena.game(1), "move j4j5\nmove a7a6\nmove j5j7\nmove a6a7\n");
}

#[test]
fn rules_that_a_ucc_bot_cannot_play_are_refused() {
    for (rules, key) in [
        ("basic", "lakes=off"),
        ("barrage", "army="),
        ("ucc2012 first=blue", "first=blue"),
        ("quick", "size=8x8"),
        ("ucc2012 lakes=a5", "lakes=a5"),
        ("ucc2012 bluearmy=1F", "bluearmy=1F"),
        ("ucc2012 bombs=once", "bombs=once"),
    ] {
        let arena = Arena::new();
        assert_has(&refusal(&mut arena.contest(rules, "", &[&bot(LISTEN), &ucc_bot(LISTEN)])), key);
        assert!(!arena.path("heard").exists() && !arena.path("out").exists());
        assert_has(&refusal(&mut arena.stratego(&["ucc", "--rules", rules])), key);
        assert_has(&refusal(&mut arena.stratego(&["check", "--bot", "--rules", rules, &ucc_bot("")])), key);
    }
}

#[test]
fn a_ucc_bot_is_held_to_the_repetition_rules_of_the_match() {
    let arena = Arena::new();
    table(&mut arena.contest("classic", "--games 1", &[&ucc_bot(""), &ucc_bot("")]));
    assert_eq!(arena.results("out"), ["6 blue illegal-move"]);
}

#[test]
fn our_player_plays_both_colours_as_a_ucc_bot() {
    let arena = Arena::new();
    let player = format!("ucc:{}", ours("ucc --movetime 1 --option Seed=1 --option Format=json --rules classic"));
    let table = table(&mut arena.contest("classic maxplies=200", "--nodes 20", &[&player, &ours("")]));
    assert_eq!([score(&table, 0)[3], score(&table, 1)[3]], [0, 0], "{}{}", arena.game(1), arena.game(2));
}

fn under_manager(input: impl AsRef<[u8]>) -> Output {
    common::feed(common::engine().args(["ucc", "--movetime", "1"]), input)
}

#[test]
fn a_move_is_read_as_loosely_as_the_manager_reads_it() {
    for (said, played) in
        [("+0 3 DOWN +2", "j4j6"), ("0 3DOWN", "j4j5"), ("0 3 DOWN 1.0", "j4j5"), ("0 3 DOWN 1 hello", "j4j5")]
    {
        let arena = Arena::new();
        let red = ucc_bot(&format!("{LISTEN}; on_turn() {{ echo '{said}'; }}"));
        table(&mut arena.contest("ucc2012 maxplies=2", "--games 1", &[&red, &ucc_bot("")]));
        assert_eq!(arena.results("out"), ["2 draw move-limit"], "{said}");
        assert_has(&arena.game(1), &format!("move {played}\n"));
        assert_has(&arena.read("heard"), &format!("\n{said} OK\n"));

        // If our player has read the line right, it finds red's piece on that row when blue is to move.
        let row = if played == "j4j6" { 5 } else { 4 };
        let output = under_manager(format!("BLUE x 10 10\n{said} OK\n0 {row} RIGHT OK\n"));
        assert_has(&text(&output.stderr), "wrong-side");
        let output = under_manager(format!("BLUE x 10 10\n{said} OK\n{}", "##########\n".repeat(10)));
        assert!(output.status.success() && text(&output.stdout).lines().count() == 5, "{said}: {output:?}");
    }
}

#[test]
fn quit_or_the_end_of_input_may_come_in_place_of_any_line() {
    let board = "##########\n".repeat(10);
    for (input, lines) in [
        (String::new(), 0),
        ("QUIT\n".to_owned(), 0),
        ("RED x 10 10\nQUIT RED ILLEGAL\nSTART\n".to_owned(), 4),
        ("BLUE x 10 10\n0 3 DOWN OK\n##########\nQUIT\n".to_owned(), 4),
        (format!("\u{feff}RED ./my bot 10 10\nSTART\n\n{board}").replace('\n', "\r\n"), 5),
        // The manager passes on what the enemy wrote, and has read only its start.
        (format!("BLUE x 10 10\n0 3 DOWN 1 good luck\r OK\n{board}QUIT"), 5),
    ] {
        let output = under_manager(&input);
        assert!(output.status.success() && output.stderr.is_empty(), "{input}: {output:?}");
        assert_eq!(text(&output.stdout).lines().count(), lines, "{input}");
    }
}

#[test]
fn it_surrenders_when_it_has_no_move() {
    let input = format!("BLUE x 10 10\n0 3 DOWN OK\n{}", "##########\n".repeat(10));
    let output = common::feed(common::engine().args(["ucc", "--rules", "ucc2012 maxplies=1"]), input);
    assert_eq!(text(&output.stdout).lines().nth(4), Some("SURRENDER"));
}

#[test]
fn a_line_that_it_cannot_follow_is_an_error() {
    for (input, complaint) in [
        (b"hello\n".to_vec(), "RED or BLUE"),
        (b"BLUE x 10 10\n\xff\n".to_vec(), "a move with its outcome"),
        (b"BLUE x 10 10\n0 3 DOWN ILLEGAL\n".to_vec(), "a legal move"),
        (b"BLUE x 10 10\n0 0 DOWN OK\n".to_vec(), "move j1j2 gets error illegal-move own-piece"),
        (vec![b'R'; 1 << 20], "64 KiB"),
    ] {
        let output = under_manager(input);
        assert_eq!(output.status.code(), Some(1));
        assert_has(&text(&output.stderr), complaint);
    }
}

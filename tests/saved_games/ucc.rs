//! Logs of the UCC 2012 manager, in each of the ways that it ends them.

use crate::{LOG, assert_bad, converted, edited, ending, head};

/// What the manager writes in place of the last line, under `-o stdout`.
const PROMPT: &str = "PRESS ENTER TO EXIT\n";

/// The sample's first two plies, then some lines, then the closing two.
fn log(lines: &str, reason: &str, verdict: &str) -> String {
    format!("{}{lines}Game ends on RED's turn - REASON: {reason}\n./a bot {verdict} 2 146 146\n", head(LOG, 12))
}

#[test]
fn the_sample_reads_as_this_game() {
    let expected = "newgame ucc2012\ntag Red \"./Jörg\"\ntag Blue \"./beta\"\n\
        setup red FS21999999/9933444555/5666677778/8888BBBBBB\n\
        setup blue 9F9929S199/5554443399/8777766665/BBBBBB8888\n\
        move j4j7\nmove f7f6\nmove f4f6\nmove b7b4\nmove c4b4\nmove f6e6\nmove i4i7\n";
    assert_eq!(converted(LOG), expected);
    assert_eq!(ending(LOG), "7 result red flag-captured");
}

#[test]
fn the_last_line_gives_the_result() {
    for (lines, reason, verdict, result) in [
        ("2 RED: SURRENDER OK\n", "This player has surrendered!", "RED SURRENDER", "blue resignation"),
        ("2 RED: \n", "Response timeout after 2.000000 seconds.", "RED ILLEGAL", "blue timeout"),
        ("2 RED: 0 0 UP ILLEGAL\n", "Selected piece is not mobile", "RED ILLEGAL", "blue illegal-move"),
        ("2 RED: -1 99 UP ILLEGAL\n", "Coords outside board", "RED ILLEGAL", "blue illegal-move"),
        ("2 RED: NO_MOVE\n", "Unintelligable response", "RED ILLEGAL", "blue illegal-move"),
        ("2 RED: Traceback (most recent\n", "Unintelligable response", "RED ILLEGAL", "blue illegal-move"),
        ("", "Game declared a draw after 2 turns", "BLUE DRAW_DEFAULT", "draw move-limit"),
        ("", "Game declared a draw because neither player has mobile pieces", "BLUE DRAW", "draw no-moves"),
        ("", "Destroyed all mobile enemy pieces", "BLUE VICTORY", "blue no-moves"),
    ] {
        assert_eq!(ending(log(lines, reason, verdict)), format!("2 result {result}"), "{lines}");
        let side = verdict.split(' ').next().unwrap();
        let printed = format!("{}{lines}Game ends on {side}'s turn - REASON: {reason}\n{PROMPT}", head(LOG, 12));
        assert_eq!(ending(printed), format!("2 result {result}"), "{reason}");
    }
    assert_eq!(ending(log("", "Status returned OK", "RED INTERNAL_ERROR")), "2 turn red");
}

#[test]
fn a_log_on_stdout_needs_a_reason_that_gives_the_result() {
    let in_setup = |who| format!("Game ends in the SETUP phase - REASON: An illegal setup was made by {who}\n{PROMPT}");
    assert_eq!(ending(head(LOG, 6) + "INVALID!\n" + &in_setup("BLUE")), "0 result red bad-setup");
    assert_eq!(ending(in_setup("BOTH players")), "0 result draw bad-setup");
    let because = |reason| format!("{}Game ends on RED's turn - REASON: {reason}\n{PROMPT}", head(LOG, 12));
    assert_eq!(ending(because("Status returned OK, unsure why game halted...")), "2 turn red");
    assert_bad(because("It rained"), 14, "no reason");
    assert_bad(head(LOG, 12) + PROMPT, 13, "no reason");
}

#[test]
fn the_rules_own_ending_comes_before_the_logs() {
    assert_eq!(ending(edited(LOG, "RED VICTORY 4", "RED ILLEGAL 4")), "7 result red flag-captured");
    // Red's front row is bombs and lakes, which the manager does not notice.
    let walled = edited(&head(LOG, 10), "BBBBBB8888", "9999918888");
    let walled = edited(&walled, "99999912sF", "BB92BBsFBB");
    let closing = "1 RED: SURRENDER OK\nGame ends on RED's turn - REASON: surrendered\nx RED SURRENDER 1 148 148\n";
    assert_eq!(ending(walled + closing), "0 result blue no-moves");
}

#[test]
fn diagnostics_and_an_earlier_ending_are_passed_over() {
    let broken = "SIGPIPE - Broken pipe (AI program no longer running)\n\tStrange; RED still appears valid.\n";
    let earlier = format!("2 RED: \nGame ends on RED's turn - REASON: Response timeout\n{broken}");
    assert_eq!(ending(log(&earlier, "Unintelligable response", "RED ILLEGAL")), "2 result blue illegal-move");
    let within_a_turn = format!("2 RED: {broken}SURRENDER OK\n");
    assert_eq!(ending(log(&within_a_turn, "surrendered", "RED SURRENDER")), "2 result blue resignation");
    assert_eq!(converted(edited(LOG, "2 RED: ", &format!("2 RED: {broken}"))), converted(LOG));
    assert_eq!(converted(format!("Creating server for red AI... Successful!\n{LOG}")), converted(LOG));
}

#[test]
fn a_move_reads_as_loosely_as_the_manager_reads_it() {
    for written in [
        " 4  6 UP  OK",
        "4 6 UP 1 OK",
        "04 06 UP OK",
        "+4+6 UP +1 OK",
        "4 6UP OK",
        "4 6 UP 1.0 OK",
        "4 6 UP\r OK",
        "4 6 UP 1 hoping it is OK OK",
    ] {
        assert_eq!(converted(edited(LOG, "4 6 UP OK", written)), converted(LOG), "{written}");
    }
}

#[test]
fn only_ascii_letters_spell_a_keyword() {
    // The Kelvin sign is a `k` in lower case, but takes three bytes.
    assert_bad(edited(LOG, "UP OK", "UP O\u{212a}"), 12, "no legal move");
}

#[test]
fn a_game_may_end_in_its_setups() {
    let closing = "Game ends in the SETUP phase - REASON: An illegal setup\n";
    let refused = format!("{}INVALID!\n{closing}./beta BLUE BAD_SETUP 0 148 0\n", head(LOG, 6));
    assert_eq!(ending(refused), "0 result red bad-setup");
    let absent = format!("Controller for Player RED is invalid!\n{closing}neither BOTH BAD_SETUP 0 0 0\n");
    assert_eq!(ending(absent), "0 result draw bad-setup");
}

#[test]
fn a_game_runs_to_the_contests_limit_or_past_it() {
    let of_turns = |turns: usize| {
        let moves = [("0 3 DOWN", "9 6 UP"), ("0 4 UP", "9 5 DOWN")].into_iter().cycle();
        let turn = |(turn, (red, blue))| format!("{turn} RED: {red} OK\n{turn} BLU: {blue} OK\n");
        let closing = "Game ends on BLUE's turn - REASON: a draw\nx BLUE DRAW_DEFAULT 5000 148 148\n";
        head(LOG, 10) + &(1..=turns).zip(moves).map(turn).collect::<String>() + closing
    };
    let (usual, longer) = (converted(of_turns(4999)), converted(of_turns(5000)));
    assert!(usual.starts_with("newgame ucc2012\n") && longer.starts_with("newgame ucc2012 maxplies=100000\n"));
    assert_eq!([usual, longer].map(ending), ["9998 result draw move-limit", "10000 result draw move-limit"]);
}

#[test]
fn a_log_that_disagrees_with_the_rules_is_refused() {
    assert_bad(edited(LOG, "BBBBBB8888", "BBBBBB888."), 1, "too few: 1 miner");
    assert_bad(edited(LOG, "8777766665", "877776666"), 3, "row of ten");
    assert_bad(edited(LOG, "DIES 9 2", "KILLS 9 2"), 13, "by the rules");
    assert_bad(edited(LOG, "4 6 UP OK", "4 6 UP ILLEGAL"), 12, "the game goes on");
    assert_bad(edited(LOG, "4 6 UP OK", "4 6 UP 7 OK"), 12, "leaves the board");
    assert_bad(edited(LOG, "1 BLU: 4 6 UP OK\n", ""), 12, "it is blue's turn");
    assert_bad(edited(LOG, "1 BLU:", "1 BLX:"), 12, "expected a move");
    assert_bad(LOG.repeat(2), 20, "only one game");
}

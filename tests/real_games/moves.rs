//! Real games, piped through the binary move by move.

use std::fs;

use crate::common::replies;
use crate::transcript::split_replies;
use crate::{RealGame, data, real_games};

fn script(rules: &str, red: &str, blue: &str, moves: &str) -> String {
    let moves: String = moves.split_whitespace().map(|played| format!("move {played}\n")).collect();
    format!("newgame {rules}\nsetup red {red}\nsetup blue {blue}\n{moves}")
}

#[test]
fn every_game_reaches_its_ply_count_and_result() {
    for RealGame { file, plies, result, rules, red, blue, moves } in real_games() {
        let output = replies(script(&rules, &red, &blue, &moves) + "status\n");
        assert_eq!(output.lines().find(|line| line.starts_with("error")), None, "{file}");
        let is_by_the_rules = match result.split_once(' ').unwrap().1 {
            "flag-captured" | "no-moves" => true,
            // Any earlier limit was a setting of the manager's.
            "move-limit" => plies == 9998,
            _ => false,
        };
        let status =
            if is_by_the_rules { format!("result {result}") } else { format!("turn {}", ["red", "blue"][plies % 2]) };
        assert_eq!(split_replies(&output).pop().unwrap(), [&format!("ply {plies}"), &status, "ok"], "{file}");
    }
}

#[test]
fn every_chase_is_refused_at_its_last_move_and_no_sooner() {
    let games = fs::read_to_string(data("chase.txt")).unwrap();
    assert_eq!(games.lines().count(), 111);
    for (number, game) in (1..).zip(games.lines()) {
        let [rules, red, blue, moves] = game.splitn(4, ' ').collect::<Vec<_>>()[..] else { panic!("line {number}") };
        let output = replies(script(rules, red, blue, moves));
        let last = output.lines().last().unwrap();
        assert!(last.starts_with("error illegal-move chase "), "line {number}: {last}");
        assert_eq!(output.lines().filter(|line| line.starts_with("error")).count(), 1, "line {number}");
    }
}

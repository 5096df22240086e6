//! Repeats, the SPRT, joint ratings and gauntlets.

use serde_json::json;

use super::*;

fn rating(table: &Value, player: usize) -> [Option<f64>; 3] {
    ["elo_low", "elo", "elo_high"].map(|column| table["players"][player][column].as_f64())
}

#[test]
fn a_repeat_narrows_no_interval_and_moves_no_test() {
    let play = |games| {
        let arena = Arena::new();
        let flags = format!("--games {games} --sprt 0,400");
        let output = arena.contest(RULES, &flags, &[&bot(""), &bot(RESIGN)]).output().unwrap();
        let standings = arena.stratego(&["standings", "out"]).output().unwrap();
        let is_warned = [&output, &standings].map(|output| text(&output.stderr).contains("repeated"));
        assert_has(&text(&standings.stdout), &format!("Games: 2 distinct of {games}\n"));
        (serde_json::from_slice::<Value>(&output.stdout).unwrap(), is_warned)
    };
    let ((two, warned_of_two), (twenty, warned_of_twenty)) = (play(2), play(20));
    assert_eq!((warned_of_two, warned_of_twenty), ([false; 2], [true; 2]));
    assert_eq!([&twenty["games"], &twenty["distinct"]], [20, 2]);
    assert_eq!(score(&twenty, 0), [20, 0, 0, 0]);
    assert_eq!(rating(&twenty, 0), rating(&two, 0));
    assert_eq!(twenty["sprt"], two["sprt"]);
    assert_eq!(twenty["sprt"]["accepted"], Value::Null);
}

#[test]
fn our_player_with_a_fixed_seed_repeats_itself() {
    let players: [&str; 2] = [&ours("--option Seed=1"), &ours("--option Seed=2 --option Level=1")];
    let distinct = |flags| table(&mut Arena::new().contest("duel maxplies=10", flags, &players))["distinct"].clone();
    assert_eq!(distinct("--games 6 --nodes 50 --concurrency 2"), 2);
    assert_eq!(distinct("--games 6 --nodes 50 --seed 1"), 6);
}

#[test]
fn sprt_stops_the_match_either_way_and_stays_stopped() {
    // A lead of 20 expects 52.875% of the points. So a win adds ln(0.52875 / 0.5) and a loss ln(0.47125 / 0.5).
    for (changes, accepted, games, llr) in [(["", RESIGN], "H1", 54, 3.019), ([RESIGN, ""], "H0", 50, -2.961)] {
        let arena = Arena::new();
        let players = [bot(&format!("{VARY}; {}", changes[0])), bot(changes[1])];
        let play = || arena.play("--games 1000 --sprt 0,20", &[&players[0], &players[1]]);
        let table = play();
        assert_eq!((&table["sprt"]["accepted"], &table["games"]), (&json!(accepted), &json!(games)));
        for (name, value) in [("llr", llr), ("lower", -19_f64.ln()), ("upper", 19_f64.ln())] {
            assert!((table["sprt"][name].as_f64().unwrap() - value).abs() < 0.001, "{}", table["sprt"]);
        }
        assert_eq!(table["sprt"]["model"], "logistic");
        assert_eq!(play(), table);
        let words = success(&mut arena.stratego(&["standings", "out"]));
        assert_has(&words, &format!("SPRT: {accepted} accepted"));
        assert_has(&words, "logistic Elo");
    }
}

#[test]
fn a_gauntlet_plays_the_first_player_against_each_other_and_rates_all_together() {
    let arena = Arena::new();
    // The second loses its first three games of four, and the third only draws.
    let second = bot(&format!("echo >> second; [ $(wc -l < second) = 4 ] || {RESIGN}"));
    let first = bot(&format!("{VARY}; [ $(wc -l < games) != 7 ] || {RESIGN}"));
    let table = arena.play("--gauntlet --games 4", &[&first, &second, &bot("")]);
    assert_eq!([&table["games"], &table["planned"]], [8, 8]);
    assert_eq!([0, 1, 2].map(|player| score(&table, player)), [[3, 4, 1, 0], [1, 0, 3, 0], [0, 4, 0, 0]]);
    // The first and the third are level, 190.8 above the second, and the three average 0.
    assert_eq!([0, 1, 2].map(|player| rating(&table, player)[1]), [Some(63.6), Some(-127.2), Some(63.6)]);
    assert_eq!(table["pairs"].as_array().unwrap().len(), 2);
}

//! Reading back what `convert --to jsonl` writes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::{Folder, GSN, RECORD, assert_bad, converted, edited};

// Never edit these files: people have converted games like them, which every later version must read.
const RELEASED: &str = include_str!("../records/v1.jsonl");
const WITH_NEW_FIELDS: &str = include_str!("../records/v2.jsonl");

fn sample(name: &str) -> Vec<u8> {
    fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/records").join(name)).unwrap()
}

fn json_line(content: impl AsRef<[u8]>) -> String {
    let run = Folder::new().pipe(content, &["convert", "-", "--to", "jsonl"]);
    assert_eq!((run.code, &*run.err), (Some(0), ""));
    run.out
}

#[test]
fn the_frozen_lines_read_as_the_games_that_they_were_made_from() {
    // The release sorted the tags.
    let sorted = |record: String| {
        let (mut tags, others): (Vec<_>, Vec<_>) = record.lines().partition(|line| line.starts_with("tag "));
        tags.sort();
        [tags, others].concat().join("\n")
    };
    assert_eq!([RELEASED, WITH_NEW_FIELDS].map(|lines| lines.lines().count()), [6, 3]);
    for line in RELEASED.lines().chain(WITH_NEW_FIELDS.lines()) {
        let fields: Value = serde_json::from_str(line).unwrap();
        let original = sample(fields["file"].as_str().unwrap());
        assert_eq!(sorted(converted(line)), sorted(converted(original)));
    }
}

#[test]
fn a_round_trip_changes_nothing() {
    let unbegun = ["newgame", "newgame duel\nresign red", "newgame basic40\nsetup blue hidden"].map(Vec::from);
    let saved = ["v1-setups", "v1-blind", "v1-position", "v2-board", "v2-blind-position", "v2-clock"];
    for content in saved.map(|name| sample(&format!("{name}.stratego"))).into_iter().chain(unbegun) {
        let line = json_line(&content);
        assert_eq!(Folder::new().pipe(&line, &["convert", "-"]).out, converted(&content));
        assert_eq!(json_line(&line), line);
    }
}

#[test]
fn a_line_holds_the_clock_the_times_and_the_comments() {
    let fields: Value = serde_json::from_str(&json_line(sample("v2-clock.stratego"))).unwrap();
    assert_eq!(fields["clock"], json!({ "time": 60000, "inc": 2000, "delay": 500 }));
    assert_eq!(fields["times"], json!([1200, 0, 30500]));
    assert_eq!(fields["comments"][0], json!({ "ply": 0, "text": "A quick game." }));
}

#[test]
fn each_line_is_a_game_and_a_bad_one_costs_no_other() {
    let folder = Folder::new();
    folder.write("games.jsonl", format!("{}\n{{\"version\":1,\n{}", json_line(GSN), json_line(RECORD)));
    let run = folder.run(&["replay", "games.jsonl"]);
    assert_eq!(run.out, "games.jsonl:1\t4\tblue resignation\ngames.jsonl:4\t3\tred resignation\n");
    assert_eq!((run.code, &*run.err), (Some(1), "stratego: games.jsonl: line 3: the JSON is cut off\n"));

    folder.run(&["convert", "games.jsonl", "--out-dir", "out"]);
    assert_eq!(folder.read("out/games.jsonl.1.stratego"), converted(GSN));
    assert_eq!(folder.read("out/games.jsonl.4.stratego"), RECORD);

    let run = folder.run(&["convert", "games.jsonl"]);
    assert!(run.code == Some(1) && run.out.is_empty() && run.err.contains("--out-dir"), "{run:?}");
    assert_bad(RELEASED, 2, "second game");
}

#[test]
fn lines_read_alike_however_they_were_saved() {
    let clean = json_line(RELEASED);
    let windows = RELEASED.replace('\n', " \r\n");
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for form in [
        format!("\u{feff}{windows}\x1a").into(),
        utf16(&format!("\u{feff}{windows}")),
        utf16(&windows),
        RELEASED.chars().map(|c| u8::try_from(c).unwrap()).collect(),
        RELEASED.replace('\n', "\r").into(),
        format!("\n \n{}", RELEASED.trim_end()).into(),
    ] {
        assert_eq!(json_line(form), clean);
    }
}

#[test]
fn only_each_line_has_to_keep_to_the_size_of_a_file() {
    let padded = |mebibytes: usize| edited(&json_line(GSN), "\n", &(" ".repeat(mebibytes << 20) + "\n"));
    let run = Folder::new().pipe(padded(1).repeat(65), &["replay", "-"]);
    assert_eq!((run.code, run.out.lines().count()), (Some(0), 65));
    let run = Folder::new().pipe(padded(64), &["replay", "-"]);
    assert_eq!((run.code, &*run.err), (Some(1), "stratego: -: line 1: it is longer than 64 MiB\n"));
}

#[test]
fn a_line_that_is_no_true_game_names_its_cause() {
    let line = json_line(GSN);
    for (old, new, cause) in [
        ("\"version\":1", "\"version\":2", "version 2"),
        ("\"moves\"", "\"steps\"", "missing field `moves`"),
        ("\"plies\":4", "\"plies\":5", "4 moves are listed"),
        ("\"chase\":false", "\"chase\":3", "chase takes on or off"),
        ("\"chase\":false", "\"chase\":\"off passing=on\"", "syntax"),
        ("\"move\":\"a7a6\"", "\"move\":\"a7a5\"", "too-far at ply 2, a7a5"),
        ("\"attacker\":\"scout\"", "\"attacker\":\"spy\"", "contradiction at ply 1"),
        ("\"Red\"", "\"two words\"", "syntax"),
        ("\"resignation\"", "\"gave up\"", "one word"),
        ("\"plies\":4", "\"times\":[1,2,3,4]", "needs a clock"),
        ("\"plies\":4", "\"comments\":[{\"ply\":5,\"text\":\"late\"}]", "no-such-ply"),
    ] {
        assert_bad(edited(&line, old, new), 1, cause);
    }
    let won = json_line(crate::LOG);
    assert_bad(edited(&won, "\"winner\":\"red\"", "\"winner\":\"blue\""), 1, "the moves give red flag-captured");
}

#[test]
fn json_that_is_spread_over_lines_gets_one_complaint() {
    let fields: Value = serde_json::from_str(&json_line(GSN)).unwrap();
    let run = Folder::new().pipe(format!("{fields:#}"), &["replay", "-"]);
    assert!(run.err.contains("jq -c") && run.err.lines().count() == 1, "{run:?}");
}

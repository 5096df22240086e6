//! `stratego review`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use stratego::Record;

use crate::common::closed_pipe;

/// Red could take the flag, but throws its general at the marshal.
const GAME: &str = "newgame classic
setposition red a1=rF a2=r7 j9=r2+* i9=b1+* j10=bF* a9=b6
move j9i9
comment 1 \"Charge!\"
move i9i8
";

fn command(folder: &Path, game: &str, flags: &[&str]) -> Command {
    fs::write(folder.join("game.stratego"), game).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_stratego"));
    command.args(["review", "game.stratego", "--nodes", "300", "--option", "Seed=1"]).args(flags).current_dir(folder);
    command
}

fn review(folder: &Path, game: &str, flags: &[&str]) -> Output {
    command(folder, game, flags).output().unwrap()
}

fn printed(game: &str, flags: &[&str]) -> String {
    let output = review(tempfile::tempdir().unwrap().path(), game, flags);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_table_and_the_json_mark_a_missed_flag() {
    let table = printed(GAME, &[]);
    let rows: Vec<Vec<_>> = table.lines().map(|line| line.split_whitespace().collect()).collect();
    let [_, first, second, ..] = &rows[..] else { panic!("{table}") };
    let ["1", "red", "j9i9", score, "j9j10", loss, "blunder", chances] = first[..] else { panic!("{table}") };
    let [score, loss, chances] = [score, loss, chances].map(|figure| figure.parse::<f64>().unwrap());
    assert!((score + loss - 1.0).abs() < 0.001, "{table}");
    assert_eq!(second[..3], ["2", "blue", "i9i8"]);
    for finding in [
        format!("\n\nTurning points, with red's chances:\n  ply 1, red j9i9: a mistake, 1.0000 to {chances:.4}\n"),
        format!("\n\nSummary for red: moves 1, mean loss {loss:.4}, inaccuracies 0, mistakes 0, blunders 1\n"),
        format!("\n  ply 1, j9i9: lost {loss:.4} against j9j10\n\nSummary for blue: moves 1, "),
    ] {
        assert!(table.contains(&finding), "{table}");
    }

    let review: Value = serde_json::from_str(&printed(GAME, &["--json"])).unwrap();
    let right = json!({
        "ply": 1, "side": "red", "move": "j9i9", "score": score, "best": "j9j10", "loss": loss, "mark": "blunder",
        "chances": chances,
    });
    assert_eq!(review["plies"][0], right);
    let point = &review["turning_points"][0];
    assert_eq!(json!([review["start"], point["ply"], point["side"], point["kind"]]), json!([1.0, 1, "red", "mistake"]));
    let summary =
        json!({ "judged": 1, "mean_loss": loss, "inaccuracies": 0, "mistakes": 0, "blunders": 1, "worst": [1] });
    assert_eq!(review["red"], summary);
}

#[test]
fn a_reviewed_record_keeps_its_own_comments_and_can_be_reviewed_again() {
    let reviewed = printed(GAME, &["--to", "record"]);
    let record: Record = reviewed.parse().unwrap();
    let comments: Vec<_> = record.comments().map(|(_, text)| text).collect();
    assert!(comments[0].starts_with("Charge! [review: score ") && comments[0].ends_with(" blunder]"), "{reviewed}");
    assert!(comments[0].contains(" chances 0.") && comments[0].contains(" turning mistake 0."), "{reviewed}");
    assert!(comments[1].starts_with("[review: score "), "{reviewed}");

    let folder = tempfile::tempdir().unwrap();
    assert!(review(folder.path(), &reviewed, &["--out", "again.stratego"]).status.success());
    assert_eq!(fs::read_to_string(folder.path().join("again.stratego")).unwrap(), reviewed);
}

#[test]
fn a_blind_record_is_reviewed_for_the_side_that_it_knows() {
    let blind = "newgame classic army=129F\nsetup red a4=1 b4=2 e4=9 a1=F\n\
                 setup blue hidden ??..?...../........../........../?.........\nmove a4a5\nmove j7j6\n";
    let review: Value = serde_json::from_str(&printed(blind, &["--json"])).unwrap();
    assert!(review["plies"][0]["score"].is_f64() && review["plies"][1]["score"].is_null(), "{review}");
    assert!(review["plies"][1]["chances"].is_f64() && review["blue"]["judged"] == 0, "{review}");

    let reviewed = printed(blind, &["--to", "record"]);
    assert!(reviewed.contains("\"[review: chances 0."), "{reviewed}");
    assert_eq!(printed(&reviewed, &["--to", "record"]), reviewed);
}

#[test]
fn a_file_that_is_no_game_is_refused_with_its_cause() {
    let output = review(tempfile::tempdir().unwrap().path(), "newgame classic\nmove e4e5\n", &[]);
    assert!(!output.status.success() && output.stdout.is_empty());
    assert!(String::from_utf8(output.stderr).unwrap().contains("line 2"));
}

#[test]
fn the_file_is_written_though_nobody_reads_the_output() {
    let reviewed = printed(GAME, &["--to", "record"]);
    for format in ["table", "json", "record"] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = command(folder.path(), GAME, &["--to", format, "--out", "out"]);
        let output = command.stdout(closed_pipe()).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
        assert_eq!(fs::read_to_string(folder.path().join("out")).unwrap(), reviewed);
    }
}

#[test]
fn a_file_that_cannot_be_written_is_refused_before_the_search() {
    let folder = tempfile::tempdir().unwrap();
    for out in [".", "missing/out", "missing/", "missing/.", "game.stratego/out"] {
        let output = review(folder.path(), GAME, &["--out", out]);
        assert!(!output.status.success() && output.stdout.is_empty(), "{output:?}");
        assert!(String::from_utf8(output.stderr).unwrap().contains(&format!("cannot write \"{out}\"")));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}

#[test]
fn a_comment_with_no_room_for_its_verdict_costs_no_other() {
    let (folder, longest) = (tempfile::tempdir().unwrap(), "x".repeat(16 << 10));
    let output = review(folder.path(), &GAME.replace("Charge!", &longest), &["--out", "out"]);
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("at ply 1: a comment has at most 16 KiB"));
    let record = Record::load(folder.path().join("out")).unwrap();
    let comments: Vec<_> = record.comments().map(|(_, text)| text).collect();
    assert!(comments[0] == longest && comments[1].starts_with("[review: score "));
}

#[test]
fn it_reads_stdin_folders_and_several_files_and_goes_on_after_a_bad_one() {
    let folder = crate::Folder::new();
    folder.write("games/a", GAME);
    folder.write("games/bad", "newgame classic\nmove e4e5\n");
    let lines = folder.run(&["convert", "games/a", "games/a", "--to", "jsonl"]).out;
    folder.write("games/more/two.jsonl", lines);
    let review =
        |words: &[&str]| folder.pipe(GAME, &[&["review", "--nodes", "300", "--option", "Seed=1"], words].concat());

    let table = printed(GAME, &[]);
    assert_eq!(review(&["-"]).out, table);
    let run = review(&["games", "-"]);
    let headed =
        ["games/a", "games/more/two.jsonl:1", "games/more/two.jsonl:2", "-"].map(|it| format!("{it}\n{table}"));
    assert_eq!((run.code, &run.out), (Some(1), &headed.concat()));
    assert!(run.err.starts_with("stratego: games/bad: line 2") && run.err.lines().count() == 1, "{run:?}");

    let run = review(&["--json", "-", "games/more"]);
    let reviews: Vec<Value> = run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let places: Vec<_> = reviews.iter().map(|it| json!([it["file"], it["line"]])).collect();
    assert_eq!(json!(places), json!([["-", null], ["games/more/two.jsonl", 1], ["games/more/two.jsonl", 2]]));
    assert!(reviews.iter().all(|it| it["plies"][0]["mark"] == "blunder"), "{run:?}");

    for flags in [["--to", "record"], ["--out", "reviewed"]] {
        let run = review(&[&["games/more", "-"][..], &flags].concat());
        assert!(run.code == Some(1) && run.out.is_empty() && run.err.contains("a record holds one game"), "{run:?}");
    }
    assert_eq!(folder.names(), ["games"]);
}

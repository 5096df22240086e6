//! `stratego train`, on a board so small that a round takes a moment.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use crate::common::closed_pipe;
use crate::frozen::thaw;

const TINY: &str = "classic size=4x4 homerows=1 lakes=off army=19BF maxplies=30";

fn stratego(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_stratego"));
    command.current_dir(folder).args(words.split(' '));
    command
}

fn try_training(folder: &Path, flags: &str) -> Output {
    stratego(folder, &format!("train {flags}")).args(["--rules", TINY]).output().unwrap()
}

/// Trains into the folder `out`, and returns the weights.
fn train(folder: &Path, out: &str, flags: &str) -> Vec<u8> {
    let output = try_training(folder, &format!("--out {out} {flags}"));
    assert!(output.status.success(), "{output:?}");
    fs::read(folder.join(out).join("weights.bin")).unwrap()
}

/// What `beliefs` says of the flag on a corner square, under some weights.
fn flag_in_corner(folder: &Path, weights: &str) -> f64 {
    fs::write(folder.join("script"), format!("newgame {TINY}\nsetup red F19B\nbeliefs a1\n")).unwrap();
    let output = stratego(folder, &format!("--strict --weights {weights} script")).output().unwrap();
    let reply = String::from_utf8(output.stdout).unwrap();
    reply.lines().find_map(|line| line.strip_prefix("belief flag ")).unwrap().parse().unwrap()
}

#[test]
fn a_resumed_run_on_two_threads_gives_the_same_weights_as_a_straight_one() {
    let folder = tempfile::tempdir().unwrap();
    let straight = train(folder.path(), "straight", "--games 32");
    let halfway = train(folder.path(), "resumed", "--games 16");
    assert!(halfway != straight);
    assert!(train(folder.path(), "resumed", "--games 32 --concurrency 2") == straight);
}

#[test]
fn the_beliefs_learn_where_the_field_keeps_its_flag() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("people.txt"), "\u{feff}FB19\r\nFB91 \r\n\r\nF1B9\r\n").unwrap();
    train(folder.path(), "before", "--scratch --games 0");
    train(folder.path(), "after", "--scratch --games 240 --people people.txt");
    let [before, after] = ["before", "after"].map(|run| flag_in_corner(folder.path(), &format!("{run}/weights.bin")));
    assert!(before < 0.3 && after > 0.45, "from {before} to {after}");
}

#[test]
fn saved_games_teach_the_beliefs_and_the_score_and_are_noted() {
    let folder = tempfile::tempdir().unwrap();
    // In these games the flag is in a corner, and the side that loses its scout wins.
    let opening = format!("newgame {TINY}\nsetup red F19B\nsetup blue F19B\nmove c1c4\n");
    let shuffle = "move c4c3\nmove b1b2\nmove c3c4\nmove b2b1\nmove c4c3\nmove b1b2\n";
    fs::write(folder.path().join("won.stratego"), format!("{opening}{shuffle}resign blue\n")).unwrap();
    train(folder.path(), "before", "--scratch --games 0");
    let after = train(folder.path(), "after", "--scratch --games 320 --saved won.stratego");
    let note = stratego::Weights::from_bytes(&after).unwrap().note().to_owned();
    assert!(note.starts_with("1 saved games, "), "{note}");

    let [before, after] = ["before", "after"].map(|run| flag_in_corner(folder.path(), &format!("{run}/weights.bin")));
    assert!(before < 0.3 && after > 0.35, "from {before} to {after}");
    fs::write(folder.path().join("script"), format!("{opening}analyse nodes 1 lines 1\n")).unwrap();
    let blues_score = |run: &str| {
        let output = stratego(folder.path(), &format!("--strict --weights {run}/weights.bin script")).output().unwrap();
        let reply = String::from_utf8(output.stdout).unwrap();
        reply.lines().find_map(|line| line.strip_prefix("candidate ")?.split(' ').nth(1)?.parse::<f64>().ok()).unwrap()
    };
    let [before, after] = ["before", "after"].map(blues_score);
    assert!(before > 0.5 && after < before - 0.2, "from {before} to {after}");
}

#[test]
fn shards_play_different_games_and_merge_into_their_mean() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] =
        [1, 2].map(|it| train(folder.path(), &format!("{it}"), &format!("--games 32 --shard {it}/2")));
    let merged = train(folder.path(), "merged", "--games 0 --from 1/weights.bin 2/weights.bin");
    assert!(first != second);
    let numbers = |bytes: &[u8]| bytes.as_rchunks().1.iter().map(|&it| f32::from_le_bytes(it)).collect::<Vec<_>>();
    let [first, second, merged] = [first, second, merged].map(|bytes| numbers(&bytes));
    // The first words are the file's header and its note, and the last is its checksum.
    for index in 100..merged.len() - 1 {
        let mean = f32::midpoint(first[index], second[index]);
        assert!((merged[index] - mean).abs() <= 1e-5 * (1.0 + mean.abs()), "number {index}");
    }
}

#[test]
fn files_that_are_of_no_use_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let weights = train(folder.path(), "good", "--games 0");
    fs::write(folder.path().join("short.bin"), &weights[..weights.len() - 4]).unwrap();
    fs::write(folder.path().join("other.txt"), "# Two setups\nF19B\n1234\n").unwrap();
    fs::write(folder.path().join("empty.txt"), "\n").unwrap();
    fs::write(folder.path().join("unplayed.stratego"), "newgame duel\n").unwrap();
    for (flags, cause) in [
        ("--from short.bin", "short.bin: the file is damaged"),
        ("--from other.txt", "other.txt: these are not weights"),
        ("--from missing.bin", "cannot read \"missing.bin\""),
        ("--setups other.txt", "other.txt: line 3 is no setup"),
        ("--people empty.txt", "empty.txt: it holds no setups"),
        ("--saved unplayed.stratego", "unplayed.stratego: it holds no game with moves"),
    ] {
        let output = try_training(folder.path(), &format!("--out refused --games 16 {flags}"));
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && complaint.contains(cause), "{complaint}");
        assert!(!folder.path().join("refused").exists());
    }
}

#[track_caller]
fn assert_refused(output: Output, cause: &str) {
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.code() == Some(1) && complaint.contains(cause), "{complaint}");
}

#[test]
fn weights_with_no_checkpoint_are_never_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let weights = train(folder.path(), "run", "--scratch --games 0");
    fs::remove_file(folder.path().join("run/checkpoint.bin")).unwrap();
    for flags in ["--out run --games 16", "--out run --games 16 --from run/weights.bin"] {
        assert_refused(try_training(folder.path(), flags), "weights.bin has no checkpoint beside it");
        assert!(fs::read(folder.path().join("run/weights.bin")).unwrap() == weights);
        assert!(!folder.path().join("run/checkpoint.bin").exists());
    }
}

#[test]
fn a_run_resumes_only_with_its_own_settings() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, content: &[u8]| fs::write(folder.path().join(name), content).unwrap();
    let run = || ["weights.bin", "checkpoint.bin"].map(|name| fs::read(folder.path().join("run").join(name)).unwrap());
    let [start, other] =
        [1, 2].map(|it| train(folder.path(), &format!("{it}"), &format!("--scratch --games 0 --seed {it}")));
    write("start.bin", &start);
    write("list.txt", b"F19B\n");
    train(folder.path(), "run", "--games 0 --from start.bin --people list.txt");
    let before = run();

    let refuses = |flags: &str, difference: &str| {
        let output = try_training(folder.path(), &format!("--out run --games 16 {flags}"));
        assert_refused(output, &format!("run holds a run with different settings: it has {difference}"));
        assert!(run() == before);
    };
    refuses("--from start.bin --people list.txt --seed 2", "seed 1, not 2;");
    refuses("--from start.bin --people list.txt --shard 1/2", r#"shard "1/1", not "1/2";"#);
    refuses("--from start.bin --people list.txt --rules duel", "rules ");
    refuses("--from start.bin --people list.txt --setups list.txt", "setups none, not ");
    refuses("--from start.bin", "people ");
    refuses("--scratch --people list.txt", "from ");
    write("start.bin", &other);
    refuses("--from start.bin --people list.txt", "from ");
    write("list.txt", b"FB19\n");
    refuses("--from 1/weights.bin --people list.txt", "people ");

    write("moved.txt", b"F19B\n");
    assert!(train(folder.path(), "run", "--games 16 --from 1/weights.bin --people moved.txt") != before[0]);
}

#[test]
fn one_wrong_bit_in_weights_or_a_checkpoint_is_noticed() {
    let folder = tempfile::tempdir().unwrap();
    train(folder.path(), "run", "--games 0");
    for (name, words) in [("weights.bin", "--weights run/weights.bin"), ("checkpoint.bin", "train --out run --games 0")]
    {
        let path = folder.path().join("run").join(name);
        let whole = fs::read(&path).unwrap();
        for place in [24, whole.len() / 2, whole.len() - 1] {
            let mut damaged = whole.clone();
            damaged[place] ^= 1;
            fs::write(&path, damaged).unwrap();
            assert_refused(stratego(folder.path(), words).output().unwrap(), &format!("{name}: the file is damaged"));
        }
    }
}

#[test]
fn the_built_in_weights_have_their_checksum() {
    let folder = tempfile::tempdir().unwrap();
    assert!(train(folder.path(), "run", "--games 0") == include_bytes!("../../src/player/weights.bin"));
}

#[test]
fn a_run_goes_on_though_nobody_reads_its_figures() {
    let folder = tempfile::tempdir().unwrap();
    let mut unread = stratego(folder.path(), "train --out unread --games 16");
    assert!(unread.args(["--rules", TINY]).stdout(closed_pipe()).status().unwrap().success());
    assert!(fs::read(folder.path().join("unread/weights.bin")).unwrap() == train(folder.path(), "read", "--games 16"));
}

#[test]
fn weights_with_no_checksum_are_refused_for_a_number_that_training_never_gives() {
    let folder = tempfile::tempdir().unwrap();
    thaw("engine/saved/training-2", &folder.path().join("old"));
    let mut file = fs::read(folder.path().join("old/weights.bin")).unwrap();
    train(folder.path(), "run", "--games 0 --from old/weights.bin");
    file[1000..1008].fill(b'x');
    fs::write(folder.path().join("old.bin"), &file).unwrap();
    assert_refused(stratego(folder.path(), "--weights old.bin").output().unwrap(), "old.bin: the file is damaged");
}

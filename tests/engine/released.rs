//! Transcripts, weights and a checkpoint that the release wrote. Never make the files in `saved` anew.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::common::{engine, feed};
use crate::frozen::thaw;
use crate::golden;
use crate::transcript::in_repository;

/// The run played 16 games under these rules. It began from a short pattern of numbers, so that its files pack well.
const RULES: &str = "classic size=4x4 homerows=1 lakes=off army=19BF maxplies=30";

/// Asks about a piece that has moved, and about the back row of a full setup, which another network judges.
const QUESTIONS: &str = "newgame classic size=4x4 homerows=1 lakes=off army=19BF
setup red F19B
setup blue 1F9B
move b1b2
beliefs b2
newgame classic
setup red 1233444555/5666677778/8888999999/99SBBBBBBF
setup blue 1233444555/5666677778/8888999999/99SBBBBBBF
beliefs a1";

/// What the release believes under the run's weights.
const BELIEFS: [f64; 14] =
    [0.5215, 0.4785, 0.0331, 0.0197, 0.0295, 0.0653, 0.1549, 0.1050, 0.0798, 0.1001, 0.2070, 0.0309, 0.1551, 0.0197];

/// A folder with the run in `run`.
fn thawed() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    thaw("engine/saved/training-2", &folder.path().join("run"));
    folder
}

/// Runs `stratego train`, and returns what it printed.
fn train(folder: &Path, flags: &str) -> String {
    let output =
        engine().args(["train", "--rules", RULES]).args(flags.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_has_the_beliefs(weights: &Path) {
    let output = feed(engine().args(["--strict", "--weights"]).arg(weights), QUESTIONS);
    assert!(output.status.success(), "{output:?}");
    let replies = String::from_utf8(output.stdout).unwrap();
    let share = |line: &str| line.strip_prefix("belief ")?.split(' ').nth(1)?.parse().ok();
    assert_eq!(replies.lines().filter_map(share).collect::<Vec<f64>>(), BELIEFS);
}

#[test]
fn its_transcripts_pass() {
    let folder = in_repository("tests/engine/saved/transcripts-1");
    let names = ["echo.txt", "echo-json.txt", "updated.transcript"].into_iter();
    let names = names.chain(cfg!(feature = "web").then_some("table.txt"));
    golden::test(names.map(|name| folder.join(name))).unwrap_or_else(|report| panic!("{report}"));
}

#[test]
fn its_weights_play_and_start_a_new_run() {
    let folder = thawed();
    assert_has_the_beliefs(&folder.path().join("run/weights.bin"));
    train(folder.path(), "--out next --games 0 --from run/weights.bin");
    assert_has_the_beliefs(&folder.path().join("next/weights.bin"));
}

#[test]
fn its_checkpoint_gives_its_weights_and_resumes() {
    let folder = thawed();
    let weights = folder.path().join("run/weights.bin");
    fs::remove_file(&weights).unwrap();
    assert_eq!(train(folder.path(), "--out run --games 16").lines().count(), 1, "its games are not played again");
    assert_has_the_beliefs(&weights);

    let rows = train(folder.path(), "--out run --games 32");
    assert!(rows.lines().last().unwrap().trim_start().starts_with("32 "), "{rows}");
}

//! The game that the README plays.

use crate::common;

#[test]
fn the_sample_game_is_played_to_its_end_as_its_comments_say() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/sample-game.txt");
    let output = common::engine().args(["--strict", script]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let replies = String::from_utf8(output.stdout).unwrap();
    let battles: Vec<_> = replies.lines().filter_map(|line| line.strip_prefix("attack ")).collect();
    let told = [
        "red d5 d6 captain sergeant win",
        "blue e6 d6 marshal captain win",
        "red d4 d5 spy marshal win",
        "blue j5 j4 general bomb loss",
        "red d7 d8 spy bomb win",
        "red d8 d9 spy flag win",
    ];
    assert_eq!(battles, told);
    assert!(replies.ends_with("ply 17\nresult red flag-captured\nok\n"), "{replies}");
}

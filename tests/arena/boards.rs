//! Other boards, and unequal armies.

use super::*;

const OTHER_RULES: [&str; 4] = [
    "quick maxplies=40",
    "classic size=3x3 lakes=off homerows=1 army=1F bluearmy=29F maxplies=20",
    "classic size=10x8 lakes=e4,f5 homerows=2 army=1289SBF bluearmy=3399BBBF bombs=once first=blue maxplies=40",
    "basic size=4x10 homerows=1 army=18SF bluearmy=999F maxplies=40",
];

#[test]
fn matches_are_played_saved_and_read_back_on_every_board() {
    for rules in OTHER_RULES {
        let arena = Arena::new();
        let played = table(&mut arena.contest(rules, "--nodes 20 --games 4 --seed 1", &[&ours(""), "builtin:Level=1"]));
        assert_eq!([score(&played, 0)[3], score(&played, 1)[3]], [0, 0], "{}", arena.game(1));
        assert_eq!(table(&mut arena.stratego(&["standings", "--json", "out"])), played);
    }
}

#[test]
fn a_bot_is_checked_on_every_board() {
    let arena = Arena::new();
    let mut command = arena.stratego(&["check", "--bot", "--grace", "120000", "--timeout", "120000", &ours("")]);
    command.args(OTHER_RULES.into_iter().flat_map(|rules| ["--rules", rules]));
    assert_has(&success(&mut command), "\n8 passed, 0 failed\n");
}

//! A match on one core and on two.

use std::process::Command;

use crate::measure::{ENGINE, Goal, fastest, figure, judge, run};

const GAMES: usize = 60;

pub fn concurrency() {
    // A seed and a node limit make both matches the same games.
    let play = |concurrency: &str| {
        let player = shlex::try_quote(ENGINE).expect("a path has no NUL");
        run(Command::new(ENGINE)
            .args(["match", &player, &player, "--rules", "classic maxplies=200", "--nodes", "5000", "--seed", "1"])
            .args(["--games", &GAMES.to_string(), "--concurrency", concurrency]));
    };
    let [one, two] = fastest(2, [&mut || play("1"), &mut || play("2")]);
    figure("--concurrency 1", GAMES as f64 / one, "games a second");
    figure("--concurrency 2", GAMES as f64 / two, "games a second");
    judge("games a second beside --concurrency 1", one / two, "times", Goal::AtLeast(1.8));
}

//! A match on one core and on two.

use std::path::Path;
use std::process::Command;

use crate::measure::{ENGINE, Goal, fastest, figure, judge, run};

const GAMES: usize = 60;

/// A match of an engine against itself. A seed and a node limit make it the same games every time.
pub fn command(engine: &Path, concurrency: usize) -> Command {
    let path = engine.to_string_lossy();
    let player = shlex::try_quote(&path).expect("a path has no NUL");
    let mut command = Command::new(engine);
    command.args(["match", &player, &player, "--rules", "classic maxplies=200", "--nodes", "5000", "--seed", "1"]);
    command.args(["--games", &GAMES.to_string(), "--concurrency", &concurrency.to_string()]);
    command
}

pub fn concurrency() {
    let play = |concurrency| run(&mut command(Path::new(ENGINE), concurrency));
    let [one, two] = fastest(2, [&mut || play(1), &mut || play(2)]);
    figure("--concurrency 1", GAMES as f64 / one, "games a second");
    figure("--concurrency 2", GAMES as f64 / two, "games a second");
    judge("games a second beside --concurrency 1", one / two, "times", Goal::AtLeast(1.8));
}

//! A match on one core and on two, and each way of running its players.

use std::path::Path;
use std::process::Command;

use stratego::Computer;
use stratego::arena::Match;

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

/// The same short games with a new process for each, with kept processes, and with none.
pub fn short_games() {
    const RULES: &str = "duel maxplies=20";
    const SHORT_GAMES: u32 = 300;
    const NODES: u64 = 50;

    let play = |player: &str, flags: &[&str]| {
        let mut command = Command::new(ENGINE);
        command.args(["match", player, player, "--rules", RULES, "--seed", "1"]).args(flags);
        run(command.args(["--nodes", &NODES.to_string(), "--games", &SHORT_GAMES.to_string()]));
    };
    let mut through_library = || {
        let contest = Match::new(RULES.parse().expect("playable rules")).games(SHORT_GAMES).nodes(NODES).seed(1);
        let contest = contest.player("first", Computer::seeded).player("second", Computer::seeded);
        assert_eq!(contest.play().expect("a match").games, u64::from(SHORT_GAMES));
    };
    let program = shlex::try_quote(ENGINE).expect("a path has no NUL");
    let [fresh, reused, built_in, library] = fastest(
        3,
        [
            &mut || play(&program, &[]),
            &mut || play(&program, &["--reuse"]),
            &mut || play("builtin:", &[]),
            &mut through_library,
        ],
    );
    let ways = [("new processes", fresh), ("--reuse", reused), ("builtin:", built_in), ("the library", library)];
    for (way, seconds) in ways {
        figure(way, f64::from(SHORT_GAMES) / seconds, &format!("games a second, {:.1} times", fresh / seconds));
    }
}

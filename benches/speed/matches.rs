//! A match on one core and on two, and each way of running its players.

use std::path::Path;
use std::process::Command;

use stratego::Computer;
use stratego::arena::Match;

use crate::measure::{ENGINE, Goal, fastest, figure, judge, run};

const GAMES: usize = 60;

pub const SHORT_RULES: &str = "duel maxplies=20";
const SHORT_GAMES: u32 = 300;
pub const SHORT_NODES: u64 = 50;

/// A match that `host` runs, with `player` on both sides. A seed and a node limit make it the same games every time.
fn command(host: &Path, player: &str, games: usize, concurrency: usize) -> Command {
    let mut command = Command::new(host);
    command.args(["match", player, player, "--rules", "classic maxplies=200", "--nodes", "5000", "--seed", "1"]);
    command.args(["--games", &games.to_string(), "--concurrency", &concurrency.to_string()]);
    command
}

pub fn concurrency() {
    let program = player(Path::new(ENGINE));
    let play = |concurrency| run(&mut command(Path::new(ENGINE), &program, GAMES, concurrency));
    let [one, two] = fastest(2, [&mut || play(1), &mut || play(2)]);
    figure("--concurrency 1", GAMES as f64 / one, "games a second");
    figure("--concurrency 2", GAMES as f64 / two, "games a second");
    judge("games a second beside --concurrency 1", one / two, "times", Goal::AtLeast(1.8));
}

/// A match of short games that `host` runs, with `player` on both sides.
pub fn short_command(host: &Path, player: &str, games: u32) -> Command {
    let mut command = Command::new(host);
    command.args(["match", player, player, "--rules", SHORT_RULES, "--seed", "1"]);
    command.args(["--nodes", &SHORT_NODES.to_string(), "--games", &games.to_string()]);
    command
}

/// The player that is this program.
fn player(engine: &Path) -> String {
    shlex::try_quote(&engine.to_string_lossy()).expect("a path has no NUL").into_owned()
}

/// The same short games with a new process for each, with kept processes, and with none.
pub fn short_games() {
    let play = |player: &str, flags: &[&str]| run(short_command(Path::new(ENGINE), player, SHORT_GAMES).args(flags));
    let mut through_library = || {
        let contest = Match::new(SHORT_RULES.parse().expect("playable rules"));
        let contest = contest.games(SHORT_GAMES).nodes(SHORT_NODES).seed(1);
        let contest = contest.player("first", Computer::seeded).player("second", Computer::seeded);
        assert_eq!(contest.play().expect("a match").games, u64::from(SHORT_GAMES));
    };
    let program = player(Path::new(ENGINE));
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

//! Each row's work, done by today's program and by the release's. A count is exact, so a little of the work is enough.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{file, peak_memory, referee_by, run};
use crate::pipes::{self, Echo};
use crate::release::{Counter, INSTRUCTIONS, keeps_up};
use crate::{games, long_game, matches, replay};

/// Today's program, then the release's.
type Engines = [PathBuf; 2];

const LINES: usize = 200_000;
/// The event that stands for a system call in callgrind's reports.
const SYSTEM_CALLS: &str = "sysCount";
/// A host starts other players through its own file, which under valgrind is valgrind's.
const BUILT_IN: &str = "builtin:";
/// A player is many times slower while it is counted, which must not lose it a game.
const PATIENT: [&str; 4] = ["--timeout", "600000", "--grace", "600000"];

/// Compares the instructions of one command for each program.
fn count(engines: &Engines, command: impl Fn(&Path) -> Command) -> bool {
    let instructions = engines.each_ref().map(|engine| {
        let counter = Counter::new();
        run(&mut counter.watching(&command(engine)));
        counter.total(INSTRUCTIONS)
    });
    keeps_up("instructions", instructions)
}

pub fn lines(engines: &Engines) -> bool {
    let games = pipes::games_file(LINES);
    count(engines, |engine| referee_by(engine, &games))
}

pub fn json(engines: &Engines) -> bool {
    let games = pipes::games_file(LINES);
    count(engines, |engine| pipes::in_json(referee_by(engine, &games)))
}

/// Nearly all of a round trip is spent in the kernel, so its system calls are what counts.
pub fn round_trip(engines: &Engines) -> bool {
    let calls = engines.each_ref().map(|engine| {
        let counter = Counter::new();
        Echo::start(counter.watching(&Command::new(engine)), pipes::READY).ask(5000);
        counter.total(SYSTEM_CALLS)
    });
    keeps_up("system calls", calls)
}

/// Runs `benches/release/playouts.rs`, which is built beside each program.
pub fn playouts(engines: &Engines) -> bool {
    let [listed, checked] = ["listed", "checked"].map(|way| {
        count(engines, |engine| {
            let mut playouts = Command::new(engine.with_file_name("playouts"));
            playouts.arg(way);
            playouts
        })
    });
    listed && checked
}

pub fn growth(engines: &Engines) -> bool {
    let games = pipes::games_file(10 * LINES);
    count(engines, |engine| referee_by(engine, &games))
}

pub fn long_game(engines: &Engines) -> bool {
    let script = long_game::script_of(20_000);
    count(engines, |engine| referee_by(engine, &script))
}

pub fn memory(engines: &Engines) -> bool {
    let games = pipes::games_file(LINES);
    // How many of a program's pages are brought in hangs on how its file was written, and on where the system places it.
    let least = |engine: &Path| {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).expect("a temporary folder");
        let copy = folder.path().join("stratego");
        std::fs::copy(engine, &copy).expect("a copy of the program");
        (0..25).map(|_| peak_memory(&referee_by(&copy, &games))).fold(f64::INFINITY, f64::min)
    };
    keeps_up("KiB", engines.each_ref().map(|engine| least(engine) * 1024.0))
}

/// Nearly all of a match is its searches. Two versions would play different games, so both get the same positions.
pub fn matches(engines: &Engines) -> bool {
    let game = games::script(games::USUAL_PLIES, &mut games::dice());
    let script = file(&format!("setoption Seed 1\n{}", game.replace("\nmove ", "\ngo nodes 5000\nmove ")));
    count(engines, |engine| referee_by(engine, &script))
}

pub fn short_games(engines: &Engines) -> bool {
    let host = count(engines, |engine| patient(matches::short_command(engine, BUILT_IN, 20)));
    let (rules, nodes) = (matches::SHORT_RULES, matches::SHORT_NODES);
    let first_move =
        format!("setoption Seed 1\nnewgame {rules}\nsetup red auto\nsetup blue auto\nplay nodes {nodes}\n");
    let script = file(&first_move);
    let new_process = count(engines, |engine| referee_by(engine, &script));
    host && new_process
}

fn patient(mut contest: Command) -> Command {
    contest.args(PATIENT);
    contest
}

pub fn perft(engines: &Engines) -> bool {
    let script = file(&format!("{}perft 6\n", games::opening()));
    count(engines, |engine| referee_by(engine, &script))
}

pub fn replay(engines: &Engines) -> bool {
    let folder = replay::folder(replay::FILES / 10);
    count(engines, |engine| replay::command_by(engine, &folder))
}

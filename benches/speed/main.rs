//! Measures the referee beside its peers, and prints the ratios. `docs/performance.md` has the method.
//!
//! `cargo bench --bench speed` runs every row, and `cargo bench --bench speed -- lines playouts` only those.

mod games;
mod long_game;
mod matches;
mod measure;
mod pipes;
mod playouts;
mod replay;

use std::process::ExitCode;
use std::{env, thread};

type Row = (&'static str, fn());

const ROWS: [Row; 9] = [
    ("lines", pipes::lines),
    ("round-trip", pipes::round_trip),
    ("playouts", playouts::playouts),
    ("growth", pipes::growth),
    ("long-game", long_game::long_game),
    ("memory", pipes::memory),
    ("match", matches::concurrency),
    ("perft", playouts::perft),
    ("replay", replay::replay),
];

fn main() -> ExitCode {
    let (flags, wanted): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let names = ROWS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        eprintln!("there is no row {unknown}; the rows are {}", names.join(", "));
        return ExitCode::FAILURE;
    }
    // `cargo test --all-targets` runs this too, unoptimised and without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        eprintln!("nothing was measured; run cargo bench --bench speed");
        return ExitCode::SUCCESS;
    }
    println!("{} cores", thread::available_parallelism().map_or(1, usize::from));
    for (name, run) in ROWS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            run();
        }
    }
    ExitCode::SUCCESS
}

//! Measures the referee beside its peers, and prints the ratios. `docs/performance.md` has the method.
//!
//! `cargo bench --bench speed` runs every row, and `cargo bench --bench speed -- lines playouts` only those.
//! `scripts/compare-speed` runs them beside the release.

mod comparison;
mod games;
mod ids;
mod long_game;
mod matches;
mod measure;
mod pipes;
mod playouts;
#[path = "../release/mod.rs"]
mod release;
mod replay;

use std::path::PathBuf;
use std::process::ExitCode;
use std::{env, thread};

/// A row's name, how it is measured beside its peer, and whether it keeps up with the release, if that can do it.
type Row = (&'static str, fn(), Option<fn(&[PathBuf; 2]) -> bool>);

const ROWS: [Row; 12] = [
    ("lines", pipes::lines, Some(comparison::lines)),
    ("json", pipes::json, Some(comparison::json)),
    ("round-trip", pipes::round_trip, Some(comparison::round_trip)),
    ("ids", ids::ids, None),
    ("playouts", playouts::playouts, Some(comparison::playouts)),
    ("growth", pipes::growth, Some(comparison::growth)),
    ("long-game", long_game::long_game, Some(comparison::long_game)),
    ("memory", pipes::memory, Some(comparison::memory)),
    ("match", matches::concurrency, Some(comparison::matches)),
    ("short-games", matches::short_games, Some(comparison::short_games)),
    ("perft", playouts::perft, Some(comparison::perft)),
    ("replay", replay::replay, Some(comparison::replay)),
];

fn main() -> ExitCode {
    let (flags, wanted): (Vec<_>, Vec<_>) = env::args().skip(1).partition(|argument| argument.starts_with('-'));
    let names = ROWS.map(|(name, ..)| name);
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
    let engines = release::engines();
    let mut behind = Vec::new();
    for (name, beside_peer, keeps_up) in ROWS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            println!("\n{name}");
            match &engines {
                None => beside_peer(),
                Some(engines) if keeps_up.is_none_or(|keeps_up| keeps_up(engines)) => {}
                Some(_) => behind.push(name),
            }
        }
    }
    if behind.is_empty() {
        return ExitCode::SUCCESS;
    }
    eprintln!("\nbehind the release: {}", behind.join(", "));
    ExitCode::FAILURE
}

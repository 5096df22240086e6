//! Other people's games, which are not in the repository. `STRATEGO_DATA` names their folder.

#[path = "../common/mod.rs"]
pub mod common;
#[path = "../common/endings.rs"]
mod solved;
#[path = "../common/transcript.rs"]
pub mod transcript;

mod deals;
mod endings;
mod files;
mod free_setups;
mod moves;

use std::path::PathBuf;
use std::{env, fs};

/// A file or folder of the data, which must be there.
fn data(name: &str) -> PathBuf {
    let folder = env::var_os("STRATEGO_DATA").expect("STRATEGO_DATA must name the folder of real games");
    let path = PathBuf::from(folder).join(name);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// A row of `games.tsv`.
struct RealGame {
    file: String,
    plies: usize,
    result: String,
    rules: String,
    red: String,
    blue: String,
    moves: String,
}

fn real_games() -> Vec<RealGame> {
    let read = |row: &str| {
        let cells: Vec<_> = row.split('\t').map(str::to_owned).collect();
        let [file, plies, result, rules, red, blue, moves] = cells.try_into().expect("seven columns");
        RealGame { file, plies: plies.parse().unwrap(), result, rules, red, blue, moves }
    };
    let games: Vec<_> = fs::read_to_string(data("games.tsv")).unwrap().lines().skip(1).map(read).collect();
    assert_eq!(games.len(), 96);
    games
}

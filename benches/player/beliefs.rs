//! How much of the odds' log-loss the beliefs save, on setups and games that training never saw.
//!
//! `STRATEGO_SETUPS` names a file of `classic` setups, and `STRATEGO_GAMES` folders of saved games, as `PATH` would.

use std::path::Path;
use std::{env, fmt, fs};

use anyhow::{Context, Result, ensure};
use stratego::{Game, Rank, Record, Rules, Ruleset, Setup, Side, Viewer};

/// A game is looked at after every so many plies.
const STRIDE: usize = 20;

pub fn run() -> Result<()> {
    let (setups, folders) = (env::var_os("STRATEGO_SETUPS"), env::var_os("STRATEGO_GAMES"));
    ensure!(setups.is_some() || folders.is_some(), "the row beliefs needs STRATEGO_SETUPS or STRATEGO_GAMES");
    if let Some(path) = setups {
        println!("{}: {}", path.display(), of_setups(path.as_ref())?);
    }
    for folder in folders.iter().flat_map(env::split_paths) {
        println!("{}: {}", folder.display(), of_games(&folder)?);
    }
    Ok(())
}

fn of_setups(path: &Path) -> Result<Samples> {
    let rules = Rules::new(Ruleset::Classic);
    let mut samples = Samples::default();
    for line in fs::read_to_string(path)?.lines() {
        let mut game = Game::new(rules);
        game.set_up(Setup::from_rows(&rules, Side::Red, line)?)?;
        samples.0.push(losses(&game));
    }
    Ok(samples)
}

fn of_games(folder: &Path) -> Result<Samples> {
    let mut samples = Samples::default();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let mut game = Record::read(&fs::read(&path)?).with_context(|| path.display().to_string())?.into_game();
        let mut sum = [0.0; 2];
        loop {
            if game.history().len().is_multiple_of(STRIDE) {
                let [odds, beliefs] = losses(&game);
                sum = [sum[0] + odds, sum[1] + beliefs];
            }
            if game.undo(1).is_err() {
                break;
            }
        }
        samples.0.push(sum);
    }
    Ok(samples)
}

/// The log-loss of the odds and of the beliefs, summed over all face-down pieces.
fn losses(game: &Game) -> [f64; 2] {
    let view = game.view(Viewer::Public);
    let mut sum = [0.0; 2];
    for (square, piece) in game.view(Viewer::All).position().pieces {
        let Some(truth) = piece.rank.filter(|_| !piece.face_up) else { continue };
        let loss = |shares: Vec<(Rank, f64)>| -shares.iter().find(|it| it.0 == truth).map_or(0.0, |it| it.1).ln();
        sum = [sum[0] + loss(view.odds(square)), sum[1] + loss(view.beliefs(square))];
    }
    sum
}

/// The two losses of each setup or game.
#[derive(Default)]
struct Samples(Vec<[f64; 2]>);

impl fmt::Display for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [odds, beliefs] = [0, 1].map(|which| self.0.iter().map(|sample| sample[which]).sum::<f64>());
        let ratio = beliefs / odds;
        let squares: f64 = self.0.iter().map(|[odds, beliefs]| (beliefs - ratio * odds).powi(2)).sum();
        let margin = 1.96 * squares.sqrt() / odds;
        write!(f, "{:.1}% ± {:.1} below the odds, over {}", 100.0 * (1.0 - ratio), 100.0 * margin, self.0.len())
    }
}

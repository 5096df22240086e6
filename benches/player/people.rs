//! The scores and the beliefs against what really happened in saved games that training never saw.
//!
//! `STRATEGO_GAMES` names folders of them, as `PATH` would.

use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};
use stratego::{BattleResult, Computer, Game, Lines, Move, Rank, Record, Review, Side, Viewer};

/// The plies at which a game is scored: the first, and then one in so many, which is odd so that both sides are.
const FIRST: usize = 25;
const STRIDE: usize = 51;

/// A sum and a count for each game, as the plies of one game are not independent.
#[derive(Default)]
struct Ratio(Vec<[f64; 2]>);

impl Ratio {
    /// The ratio of the totals, and half of its 95% interval.
    fn estimate(&self) -> (f64, f64) {
        let [sum, count] = [0, 1].map(|which| self.0.iter().map(|game| game[which]).sum::<f64>());
        let ratio = sum / count;
        let squares: f64 = self.0.iter().map(|[sum, count]| (sum - ratio * count).powi(2)).sum();
        (ratio, 1.96 * squares.sqrt() / count)
    }

    fn add(&mut self, sum: f64, count: f64) {
        let last = self.0.last_mut().expect("a game has begun");
        *last = [last[0] + sum, last[1] + count];
    }
}

#[derive(Default)]
struct Figures {
    error: Ratio,
    surprise: Ratio,
    marked: Ratio,
}

pub fn run() -> Result<()> {
    let folders = env::var_os("STRATEGO_GAMES").context("the row people needs STRATEGO_GAMES")?;
    for folder in env::split_paths(&folders) {
        let Figures { error, surprise, marked } = measure(&folder)?;
        println!("{}: {} games", folder.display(), error.0.len());
        let (error, margin) = error.estimate();
        println!("  squared error of the score: {error:.4} ± {margin:.4}");
        let (surprise, margin) = surprise.estimate();
        println!("  log-loss of the beliefs: {:.1}% ± {:.1} below the odds", 100.0 * (1.0 - surprise), 100.0 * margin);
        let (thrown, (marked, margin)) = (marked.0.iter().map(|game| game[1]).sum::<f64>(), marked.estimate());
        println!("  of {thrown} officers thrown away, {:.0}% ± {:.0} lose 0.05", 100.0 * marked, 100.0 * margin);
    }
    Ok(())
}

fn measure(folder: &Path) -> Result<Figures> {
    let (computer, mut figures) = (Computer::seeded(1), Figures::default());
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let mut game = Record::read(&fs::read(&path)?).with_context(|| path.display().to_string())?.into_game();
        let (winner, plies) = (game.outcome().and_then(|outcome| outcome.winner), game.history().to_vec());
        game.rewind(0);
        [&mut figures.error, &mut figures.surprise, &mut figures.marked].into_iter().for_each(|it| it.0.push([0.0; 2]));
        for ply in plies {
            figures.look(&computer, &game, ply.played(), winner);
            game.play(ply.played())?;
        }
    }
    Ok(figures)
}

impl Figures {
    fn look(&mut self, computer: &Computer, game: &Game, played: Move, winner: Option<Side>) {
        let scores = || {
            let lines = Lines::best(1).and([played]);
            let view = game.view(Viewer::Player(game.turn()));
            let candidates = computer.analyse(&view, Review::DEFAULT_LIMITS, &lines, &mut ());
            let own = candidates.iter().find(|it| it.played == played).expect("the move is legal");
            (candidates[0].score, own.score)
        };
        if game.history().len() % STRIDE == FIRST {
            let [odds, beliefs] = losses(game);
            self.surprise.add(beliefs, odds);
            if let Some(winner) = winner {
                self.error.add((scores().0 - f64::from(winner == game.turn())).powi(2), 1.0);
            }
        }
        if throws_officer_away(game, played)
            && let (best @ 0.2..=0.8, own) = scores()
        {
            self.marked.add(f64::from(best - own >= 0.05), 1.0);
        }
    }
}

/// Whether a major or better attacks a face-up piece that beats it.
fn throws_officer_away(game: &Game, played: Move) -> bool {
    let (Move::Piece { from, to }, view) = (played, game.view(Viewer::All)) else { return false };
    let attacker = view.piece_at(from).and_then(|piece| piece.rank).filter(|&rank| rank <= Rank::Major);
    let defender = view.piece_at(to).filter(|piece| piece.face_up).and_then(|piece| piece.rank);
    attacker.zip(defender).is_some_and(|(ours, theirs)| game.rules().battle(ours, theirs) == BattleResult::Loss)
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

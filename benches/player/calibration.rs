//! The scores of an analysis against the results that followed, in fresh self-play.

use anyhow::{Context, Result};
use stratego::{Agent, Computer, Game, Limits, Lines, Rules, Side, Status, Viewer};

const RULESETS: [&str; 3] = ["classic", "basic", "barrage"];
const GAMES: usize = 600;
const LIMITS: Limits = Limits::nodes(500);
/// Every so many plies are scored. It is odd, so that both sides are.
const STRIDE: usize = 9;
const BANDS: usize = 10;

#[derive(Clone, Copy, Default)]
struct Band {
    positions: u32,
    scores: f64,
    results: f64,
}

pub fn run() -> Result<()> {
    let mut bands = [Band::default(); BANDS];
    for (number, ruleset) in RULESETS.iter().cycle().take(GAMES).enumerate() {
        for (score, result) in play(format!("{ruleset} maxplies=2000").parse()?, number as u64)? {
            let band = &mut bands[((score * BANDS as f64) as usize).min(BANDS - 1)];
            band.positions += 1;
            band.scores += score;
            band.results += result;
        }
    }
    println!("{GAMES} games\npositions  mean score  mean result");
    for Band { positions, scores, results } in bands {
        let [score, result] = [scores, results].map(|sum| sum / f64::from(positions));
        println!("{positions:>9}  {score:>10.3}  {result:>11.3}");
    }
    Ok(())
}

/// The scores of one game, each with the result for the side that it was given to.
fn play(rules: Rules, seed: u64) -> Result<Vec<(f64, f64)>> {
    let (mut computer, mut game) = (Computer::seeded(seed), Game::new(rules));
    for side in Side::ALL {
        game.set_up(computer.choose_setup(&rules, side))?;
    }
    let mut scores = Vec::new();
    while let Status::Turn(side) = game.status() {
        let view = game.view(Viewer::Player(side));
        let chosen = if game.history().len().is_multiple_of(STRIDE) {
            let best = computer.analyse(&view, LIMITS, &Lines::best(1), &mut ()).pop();
            scores.extend(best.as_ref().map(|best| (side, best.score)));
            best.map(|best| best.played)
        } else {
            computer.choose_move(&view, LIMITS)
        };
        game.play(chosen.context("no move was chosen")?)?;
    }
    let winner = game.outcome().and_then(|outcome| outcome.winner);
    let result = |side| winner.map_or(0.5, |winner| f64::from(winner == side));
    Ok(scores.into_iter().map(|(side, score)| (score, result(side))).collect())
}

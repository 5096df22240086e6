//! The player, blind, against a mover that picks any legal move.

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand::rngs::ChaCha12Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use stratego::{Game, Rule, Rules, Ruleset, Setup, Side, Status};

use crate::engine::Engine;

const PLIES: u32 = 1500;

pub fn run() -> Result<()> {
    let mut engine = Engine::start()?;
    for (ruleset, games) in [(Ruleset::Basic, 100), (Ruleset::Classic, 100), (Ruleset::Barrage, 400)] {
        let rules = Rules::custom(ruleset, [Rule::MaxPlies(PLIES)])?;
        let (mut wins, mut plies) = (0, 0);
        for seed in 0..games {
            let side = Side::ALL[seed % 2];
            let game = play(&mut engine, rules, side, seed as u64)?;
            wins += usize::from(game.outcome().is_some_and(|outcome| outcome.winner == Some(side)));
            plies += game.history().len();
        }
        println!(
            "random mover, {rules}, movetime 5: {wins} wins in {games} games of {} plies on average",
            plies / games
        );
    }
    Ok(())
}

fn play(engine: &mut Engine, rules: Rules, side: Side, seed: u64) -> Result<Game> {
    let mut rng = ChaCha12Rng::seed_from_u64(seed);
    let mut game = Game::new(rules);
    engine.ask(&format!("setoption Seed {seed}"))?;
    engine.ask(&format!("newgame {rules}"))?;
    let rows = engine.ask_for(&format!("setup {side} auto"), &format!("setup {side}"))?;
    let rank = |glyph| rules.army().pieces().find(|rank| rank.glyph() == glyph);
    let cells = rules.home_squares(side).zip(rows.chars().filter(|&glyph| glyph != '/'));
    game.set_up(Setup::new(side, cells.filter_map(|(square, glyph)| Some((square, rank(glyph)?)))))?;

    // A shuffled army, so that the player's ideas of where people put things are no help.
    let mut ranks: Vec<_> = rules.army().pieces().map(Some).collect();
    ranks.resize(rules.home_squares(side).count(), None);
    ranks.shuffle(&mut rng);
    let pieces = rules.home_squares(side.other()).zip(&ranks).filter_map(|(square, &rank)| Some((square, rank?)));
    game.set_up(Setup::new(side.other(), pieces))?;
    let hidden = |row: &[Option<_>]| row.iter().map(|rank| if rank.is_some() { '?' } else { '.' }).collect::<String>();
    engine.ask(&format!(
        "setup {} hidden {}",
        side.other(),
        ranks.chunks(10).map(hidden).collect::<Vec<_>>().join("/")
    ))?;

    while let Status::Turn(turn) = game.status() {
        let legal = game.legal_moves();
        let played = if turn == side {
            let best = engine.ask_for("go movetime 5", "bestmove")?;
            legal.iter().find(|played| played.to_string() == best)
        } else {
            legal.choose(&mut rng)
        };
        let ply = game.play(*played.context("no legal move was chosen")?)?;
        let ranks = ply.ranks().map(|(attacker, defender)| format!("{} {}", attacker.glyph(), defender.glyph()));
        engine.ask(&format!("move {} {}", ply.played(), ranks.unwrap_or_default()))?;
    }
    Ok(game)
}

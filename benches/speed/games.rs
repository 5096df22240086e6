//! Random `classic` games, which are the same in every run.

use std::fmt::Write;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use stratego::{Game, Rank, Rules, Ruleset, Session, Setup, Side};

pub type Dice = Xoshiro256PlusPlus;

pub fn dice() -> Dice {
    Dice::seed_from_u64(1)
}

/// A game with both armies shuffled, and their ranks as `setup` lists them.
pub fn deal(dice: &mut Dice) -> (Game, [Vec<Rank>; 2]) {
    let mut game = Game::default();
    let armies = deal_again(&mut game, dice);
    (game, armies)
}

/// As [`deal`], in a game that is there already.
pub fn deal_again(game: &mut Game, dice: &mut Dice) -> [Vec<Rank>; 2] {
    let rules = Rules::new(Ruleset::Classic);
    game.restart(rules);
    Side::ALL.map(|side| {
        let mut ranks: Vec<_> = rules.army().pieces().collect();
        ranks.shuffle(dice);
        // Red's setup alone cannot end the game, so blue's is still welcome.
        game.set_up(Setup::new(side, rules.home_squares(side).zip(ranks.iter().copied()))).expect("a whole army");
        ranks
    })
}

/// Plays random moves until the game is over or has `most_plies`.
pub fn play_out(game: &mut Game, most_plies: usize, dice: &mut Dice) {
    while game.history().len() < most_plies {
        let Some(&chosen) = game.legal_moves().choose(dice) else { return };
        game.play(chosen).expect("a listed move is legal");
    }
}

/// The lines that play one game, which ends in a draw if the rules have not ended it by `most_plies`.
pub fn script(most_plies: usize, dice: &mut Dice) -> String {
    let (mut game, armies) = deal(dice);
    play_out(&mut game, most_plies, dice);
    let mut script = String::from("newgame classic\n");
    for (side, ranks) in Side::ALL.into_iter().zip(armies) {
        let rows: Vec<String> = ranks.chunks(10).map(|row| row.iter().map(|rank| rank.glyph()).collect()).collect();
        writeln!(script, "setup {side} {}", rows.join("/")).expect("a string takes any text");
    }
    script.extend(game.history().iter().map(|ply| format!("move {}\n", ply.played())));
    script + if game.outcome().is_none() { "draw\n" } else { "" }
}

/// The start of a game. A few moves open the lines, as a full board has hardly any to count.
pub fn opening() -> String {
    const PLIES: usize = 60;
    script(PLIES, &mut dice()).trim_end_matches("draw\n").to_owned()
}

/// About as long as a game between people. Random games left to run would hold too few attacks and setups.
pub const USUAL_PLIES: usize = 400;

/// Whole games, one after another, until there are at least so many lines.
pub fn scripts(lines: usize) -> String {
    let (mut all, mut count, mut dice) = (String::new(), 0, dice());
    while count < lines {
        let script = script(USUAL_PLIES, &mut dice);
        count += script.lines().count();
        all += &script;
    }
    all
}

/// A session that has accepted every line of a script.
pub fn session_after(script: &str) -> Session {
    let mut session = Session::new();
    script.lines().for_each(|line| assert!(session.reply(line).ends_with("ok\n"), "{line} was refused"));
    session
}

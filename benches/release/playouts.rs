//! Random games through the library. `scripts/compare-speed` builds this against today's code and the release's.
//!
//! With the argument `checked`, each move goes through `legal_moves` and `play`, and otherwise through `play_on`.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use stratego::{Game, Rules, Ruleset, Setup, Side};

const PLIES: usize = 500_000;

fn main() {
    let is_checked = std::env::args().any(|argument| argument == "checked");
    let rules = Rules::new(Ruleset::Classic);
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(1);
    let (mut game, mut plies) = (Game::new(rules), 0);
    while plies < PLIES {
        game.restart(rules);
        for side in Side::ALL {
            let mut ranks: Vec<_> = rules.army().pieces().collect();
            ranks.shuffle(&mut dice);
            game.set_up(Setup::new(side, rules.home_squares(side).zip(ranks))).expect("a whole army");
        }
        if is_checked {
            while let Some(&chosen) = game.legal_moves().choose(&mut dice) {
                game.play(chosen).expect("a listed move is legal");
            }
        } else {
            game.play_on(|_, moves| Some(dice.random_range(..moves.len())));
        }
        plies += game.history().len();
    }
}

//! Playing moves straight from the legal list, and using a game again.

use stratego::{Game, Move, Position, Rules, Ruleset, Setup, Side, Viewer};

use crate::Tally;
use crate::deal::{Style, dealers, newgame_line, position_words};
use crate::model::move_name;

fn set_up(game: &mut Game) {
    let rules = *game.rules();
    for side in Side::ALL {
        let pieces = rules.home_squares(side).zip(rules.army_of(side).pieces());
        game.set_up(Setup::new(side, pieces)).unwrap();
    }
}

#[test]
fn unchecked_moves_play_the_models_game() {
    let mut seen = Tally::default();
    for mut dealer in dealers(100) {
        let (model_rules, style) = (dealer.rules(7), dealer.style());
        let rules: Rules = newgame_line(&model_rules).strip_prefix("newgame ").unwrap().parse().unwrap();
        let mut model = dealer.position(model_rules);
        let start: Position = position_words(&model, "all").parse().unwrap();
        let mut game = Game::from_position(rules, start.clone()).unwrap();
        game.play_on(|game, moves| {
            let mut sorted = moves.to_vec();
            sorted.sort();
            assert!(sorted.iter().map(Move::to_string).eq(model.moves().into_iter().map(move_name)));
            assert_eq!(game.view(Viewer::All).position().to_string(), position_words(&model, "all"));
            let chosen = (model.turns.len() < 30).then(|| dealer.choose(&model, style))?;
            model.play(chosen);
            moves.iter().position(|listed| listed.to_string() == move_name(chosen))
        });
        assert_eq!((game.history().len(), game.status().to_string()), (model.turns.len(), model.status()));
        seen.note(if game.outcome().is_some() { "played to the end" } else { "stopped" });
        seen.note_if(style == Style::Chasing, "a chase");

        game.undo(model.turns.len()).unwrap();
        assert_eq!(game.view(Viewer::All).position(), start);
    }
    seen.require(&["played to the end", "stopped", "a chase"]);
}

#[test]
fn play_stops_where_it_cannot_go_on() {
    let position = "red a1=rF a2=r1 a3=b? j10=b? lost blue 2899SB".parse().unwrap();
    let mut game = Game::from_position(Ruleset::Barrage.into(), position).unwrap();
    let place_of = |moves: &[Move], name| moves.iter().position(|listed| listed.to_string() == name);
    game.play_on(|_, moves| Some(moves.len()));
    game.play_on(|_, moves| place_of(moves, "a2a3"));
    assert_eq!(game.history().len(), 0, "neither an index past the list nor a blind attack is played");
    game.play_on(|_, moves| Some(place_of(moves, "a2b2").expect("blue's moves are unknown, so it is not asked")));
    assert_eq!(game.history().len(), 1);
}

#[test]
fn a_game_that_is_restarted_plays_as_a_new_one_does_and_allocates_nothing() {
    let rules: Rules = "classic maxplies=3000".parse().unwrap();
    let play = |game: &mut Game| {
        set_up(game);
        game.play_on(|game, moves| Some(game.history().len().pow(2) % 1009 % moves.len()));
    };
    let mut game = Game::default();
    assert_eq!(allocation_counter::measure(|| game = Game::new(rules)).count_total, 0);
    assert!(allocation_counter::measure(|| play(&mut game)).count_total > 0);
    let first = game.clone();
    let again = allocation_counter::measure(|| {
        game.restart(rules);
        play(&mut game);
    });
    assert_eq!(again.count_total, 0);
    assert_eq!((game.history(), game.status()), (first.history(), first.status()));
    assert!(game.history().len() > 256 && game.outcome().is_some());
}

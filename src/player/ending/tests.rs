//! The tables and the races against the referee, on small boards with odd rules.

use rand::rngs::ChaCha12Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

use super::position::{Position, Value};
use super::race::Races;
use super::sketch::Sketch;
use super::table::Tables;
use super::{Library, Solver};
use crate::game::{self, Game, Move, Piece, Rules, Side, Square, Viewer};
use crate::player::Limits;
use crate::player::tables::BySquare;

const BOARD: &str = "ucc2012 size=5x4 homerows=1 lakes=off";

/// Whole armies, face up on random squares. Those that never move keep the squares that `field` gives them.
fn scatter(rules: Rules, field: u64, rng: &mut ChaCha12Rng) -> Option<Game> {
    let mut squares: Vec<Square> = rules.land().into_iter().collect();
    squares.shuffle(&mut ChaCha12Rng::seed_from_u64(field));
    let mut army: Vec<_> =
        Side::ALL.iter().flat_map(|&side| rules.army_of(side).pieces().map(move |it| (side, it))).collect();
    army.sort_by_key(|(_, rank)| rank.can_move());
    squares[army.partition_point(|(_, rank)| !rank.can_move())..].shuffle(rng);
    let pieces = army.into_iter().map(|(side, rank)| Piece { face_up: true, ..Piece::new(side, Some(rank)) });
    let position = game::Position::new(*Side::ALL.choose(rng)?, squares.into_iter().zip(pieces));
    Game::from_position(rules, position).ok().filter(|game| game.outcome().is_none())
}

/// The value of a game to the side whose turn it is, or would be.
fn value(game: &Game, tables: &mut Tables<'_>) -> Value {
    if let Some(outcome) = game.outcome() {
        let score = outcome.score_for(game.turn());
        return [Value::Loss(0), Value::Draw, Value::Win(0)][(2.0 * score) as usize];
    }
    let position = Position::new(&Sketch::new(&game.view(Viewer::All)), 64).unwrap();
    Library::default().fetch(position.material, tables, &mut || Ok(())).unwrap();
    tables.value(&position)
}

fn after(game: &Game, played: Move) -> Game {
    let mut next = game.clone();
    next.play(played).unwrap();
    next
}

/// Whether `winner` can force a win within so many plies, by the referee alone.
fn can_force(game: &mut Game, winner: Side, plies: usize) -> bool {
    if game.outcome().is_some() || plies == 0 {
        return game.outcome().is_some_and(|outcome| outcome.score_for(winner) == 1.0);
    }
    let is_winners_turn = game.turn() == winner;
    let settles = |&played: &Move, game: &mut Game| {
        game.play(played).unwrap();
        let wins = can_force(game, winner, plies - 1);
        game.undo(1).unwrap();
        wins == is_winners_turn
    };
    game.legal_moves().iter().any(|played| settles(played, game)) == is_winners_turn
}

#[test]
fn a_position_is_worth_what_its_best_legal_move_leads_to() {
    let mut rng = ChaCha12Rng::seed_from_u64(1);
    for keys in [
        "army=48BF bluearmy=5BBF",
        "army=99F bluearmy=9BF passing=on",
        "army=1BF bluearmy=9SBF scoutstrike=off defuser=spy",
        "army=89BF bluearmy=8BBF bombs=once tie=attacker",
        "army=4BBF bluearmy=37BF defenderadvances=on lakes=b2,c3",
        "army=5BBBF bluearmy=5BBBF size=5x3 passing=on",
    ] {
        let rules: Rules = format!("{BOARD} {keys}").parse().unwrap();
        let mut tables = Tables::new(&rules);
        let mut decided = 0;
        for round in 0..900 {
            let Some(game) = scatter(rules, round % 6, &mut rng) else { continue };
            let moves = game.legal_moves();
            let values = moves.iter().map(|&played| value(&after(&game, played), &mut tables).before());
            let best = values.max_by_key(|value| value.merit()).unwrap();
            assert_eq!(value(&game, &mut tables), best, "{keys}: {}", game.view(Viewer::All).position());
            assert_ne!(best, Value::Open);
            decided += usize::from(best.plies() > Some(2));
        }
        assert!(decided > 10, "{keys}: {decided}");
    }
}

#[test]
fn the_tables_bear_out_every_race() {
    let mut rng = ChaCha12Rng::seed_from_u64(2);
    let (mut long_races, mut draws) = (0, 0);
    for keys in [
        "army=48BF bluearmy=5BF size=6x4",
        "army=39F bluearmy=9BF size=6x4 passing=on",
        "army=4BF bluearmy=37BF defenderadvances=on bombs=once",
        "army=8BBBF bluearmy=8BBBF size=3x6 homerows=2 lakes=a3,b3,a4,b4",
        "army=5BBBF bluearmy=4BBBF size=3x6 homerows=2 lakes=a3,b3,a4,b4",
    ] {
        let rules: Rules = format!("{BOARD} {keys}").parse().unwrap();
        let mut tables = Tables::new(&rules);
        let fields = if rules.columns() == 3 { 40 } else { 4 };
        for round in 0..400 {
            let Some(game) = scatter(rules, round % fields, &mut rng) else { continue };
            let view = game.view(Viewer::All);
            let sketch = Sketch::new(&view);
            let races = Races::new(&view, &sketch, &sketch).unwrap();
            for &played in game.legal_moves().iter() {
                let Some(claimed) = races.value_of(played) else { continue };
                let solved = value(&after(&game, played), &mut tables).before();
                let is_true = claimed.merit().signum() == solved.merit().signum() && solved.plies() <= claimed.plies();
                assert!(is_true, "{keys}: {} {played} is {solved:?}, not {claimed:?}", view.position());
                long_races += usize::from(claimed.plies() > Some(4));
                draws += usize::from(claimed == Value::Draw);
            }
        }
    }
    assert!(long_races > 50 && draws > 0, "{long_races} and {draws}");
}

#[test]
fn the_referee_bears_out_every_short_proof_under_the_repetition_rules() {
    let mut rng = ChaCha12Rng::seed_from_u64(3);
    let (library, odds) = (Library::default(), BySquare::default());
    let (mut proofs, mut withheld) = (0, 0);
    for keys in ["army=4BF bluearmy=5BF twosquare=2", "army=4BF bluearmy=9BF twosquare=2 chase=on flagmate=on"] {
        let rules: Rules = format!("{BOARD} size=4x3 {keys}").parse().unwrap();
        for round in 0..400 {
            let Some(mut game) = scatter(rules, round % 20, &mut rng) else { continue };
            for _ in 0..rng.random_range(0..6) {
                // Going back and forth brings the rules into play.
                let last = game.history().iter().rev().nth(1).and_then(|ply| ply.step);
                let (moves, back) = (game.legal_moves(), last.map(|it| Move::Piece { from: it.to, to: it.from }));
                let any = *moves.choose(&mut rng).unwrap();
                let next = after(&game, back.filter(|it| moves.contains(it)).unwrap_or(any));
                game = if next.outcome().is_none() { next } else { game };
            }
            let (me, limits) = (game.turn(), Limits::nodes(10_000));
            let view = game.view(Viewer::Player(me));
            let solver =
                Solver { view: &view, odds: &odds, library: Some(library.clone()), limits, start: Default::default() };
            for judgement in solver.judge(|| false).0 {
                let Some(plies @ ..=7) = judgement.value.plies() else { continue };
                let winner = if matches!(judgement.value, Value::Win(_)) { me } else { me.other() };
                let is_true = can_force(&mut after(&game, judgement.played), winner, plies - 1);
                assert!(is_true || !judgement.proved, "{keys}: {} {judgement:?}", view.position());
                proofs += usize::from(judgement.proved && plies > 2);
                withheld += usize::from(!is_true);
            }
        }
    }
    assert!(proofs > 50 && withheld > 0, "{proofs} and {withheld}");
}

//! The longest game that the rules allow, made of long chases, and then taken back.

use rand::seq::SliceRandom;
use stratego::{Game, Move, Piece, Position, Rank, Rules, Ruleset, Side, Square};
use tempfile::NamedTempFile;

use crate::games;
use crate::measure::{Goal, fastest, figure, file, judge, referee, run};

const PLIES: usize = 100_000;

pub fn long_game() {
    let (start, moves, chases) = chases(PLIES);
    figure("a chase lasts on average", PLIES as f64 / chases as f64, "plies");
    let scripts = [0, PLIES / 10, PLIES].map(|plies| script(&start, &moves[..plies]));
    let [mut empty, mut short, mut long] = scripts.each_ref().map(|script| move || run(&mut referee(script)));
    // Starting the program is a good part of the short game's time, and would flatter the ratio.
    let [empty, short, long] = fastest(60, [&mut empty, &mut short, &mut long]);
    let (short, long) = (short - empty, long - empty);
    figure("100,000 plies, played and undone", long * 1e3, "milliseconds");
    judge("time beside 10,000 plies", long / short, "times", Goal::AtMost(12.0));
}

/// The script of a game of so many plies.
pub fn script_of(plies: usize) -> NamedTempFile {
    let (start, moves, _) = chases(plies);
    script(&start, &moves)
}

/// Plays the moves, then takes them back one by one.
fn script(start: &str, moves: &[Move]) -> NamedTempFile {
    let played: String = moves.iter().map(|played| format!("move {played}\n")).collect();
    file(&format!("{start}{played}{}", "undo\n".repeat(moves.len())))
}

/// The lines that set the board, the moves, and the number of chases. Red threatens and blue flees whenever it can.
fn chases(plies: usize) -> (String, Vec<Move>, usize) {
    let rules = Rules::new(Ruleset::Classic);
    let ranks = || rules.army().pieces().take(11).chain([Rank::Flag]);
    let army = |side| rules.home_squares(side).step_by(3).zip(ranks().map(move |rank| Piece::new(side, Some(rank))));
    let position = Position::new(Side::Red, Side::ALL.into_iter().flat_map(army));
    let mut start = String::from("newgame classic\nsetposition red");
    for ((square, piece), rank) in Side::ALL.into_iter().flat_map(|side| army(side).zip(ranks())) {
        start += &format!(" {square}={}{}", if piece.side == Side::Red { 'r' } else { 'b' }, rank.glyph());
    }
    let mut game = Game::from_position(rules, position).expect("a sound position");
    let (mut dice, mut chases) = (games::dice(), 1);
    while game.history().len() < plies {
        let mut moves = game.legal_moves().to_vec();
        moves.shuffle(&mut dice);
        let (reach, best) = moves
            .iter()
            .filter_map(|&it| Some((reach(&mut game, it, 3)?, it)))
            .max_by_key(|it| it.0)
            .expect("a quiet move");
        chases += usize::from(reach == 0);
        game.play(best).expect("a listed move is legal");
    }
    (start + "\n", game.history().iter().map(|ply| ply.played()).collect(), chases)
}

/// For how many plies, up to `depth`, red's chase can go on from a move. There is none for an attack.
fn reach(game: &mut Game, played: Move, depth: usize) -> Option<usize> {
    let Move::Piece { from, to } = played else { return None };
    let (view, previous) = (game.view(stratego::Viewer::All), game.history().last().map(|ply| ply.played()));
    if view.piece_at(to).is_some() {
        return None;
    }
    let is_blue = |square| view.piece_at(square).is_some_and(|piece| piece.side == Side::Blue);
    let goes_on = if is_blue(from) {
        matches!(previous, Some(Move::Piece { to: threat, .. }) if touch(threat, from))
    } else {
        Square::all().any(|square| touch(square, to) && is_blue(square))
    };
    if !goes_on || depth == 1 {
        return Some(usize::from(goes_on));
    }
    game.play(played).expect("a listed move is legal");
    let mut longest = 0;
    for &next in game.legal_moves().iter() {
        if longest + 1 < depth {
            longest = longest.max(reach(game, next, depth - 1).unwrap_or(0));
        }
    }
    game.undo(1).expect("a move was played");
    Some(1 + longest)
}

fn touch(a: Square, b: Square) -> bool {
    a.column().abs_diff(b.column()) + a.row().abs_diff(b.row()) == 1
}

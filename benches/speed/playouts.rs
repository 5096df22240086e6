//! Listing and playing moves through the library.

use arrayvec::ArrayVec;
use rand::RngExt;
use rand::seq::IndexedRandom;
use stratego::Game;

use crate::games::{self, Dice};
use crate::measure::{Goal, fastest, figure, judge};

/// The least plies in one round.
const PLIES: usize = 500_000;

pub fn playouts() {
    let mut game = Game::default();
    let [mut our_plies, mut checked_plies, mut peer_plies] = [0; 3];
    let [ours, checked, peer] = fastest(
        40,
        [
            &mut || our_plies = round(|dice| from_the_list(&mut game, dice)),
            &mut || checked_plies = round(checked_again),
            &mut || peer_plies = round(chess),
        ],
    );
    let ours = our_plies as f64 / ours;
    let checked = checked_plies as f64 / checked;
    let peer = peer_plies as f64 / peer;
    figure("stratego", ours / 1e6, "million plies a second");
    figure("stratego, with each move checked again", checked / 1e6, "million plies a second");
    figure("cozy-chess", peer / 1e6, "million plies a second");
    judge("plies a second beside cozy-chess", ours / peer, "times", Goal::AtLeast(1.6));
}

/// Plays whole games, and returns their plies.
fn round(mut game: impl FnMut(&mut Dice) -> usize) -> usize {
    let (mut plies, mut dice) = (0, games::dice());
    while plies < PLIES {
        plies += game(&mut dice);
    }
    plies
}

/// Plays moves straight from the legal list, in a game that is used again.
fn from_the_list(game: &mut Game, dice: &mut Dice) -> usize {
    games::deal_again(game, dice);
    game.play_on(|_, moves| Some(dice.random_range(..moves.len())));
    game.history().len()
}

/// Plays through `legal_moves` and `play`, in a new game.
fn checked_again(dice: &mut Dice) -> usize {
    let (mut game, _) = games::deal(dice);
    games::play_out(&mut game, usize::MAX, dice);
    game.history().len()
}

/// The peer at its best: it does not check the move again, and unlike us it keeps no history.
fn chess(dice: &mut Dice) -> usize {
    let (mut board, mut plies) = (cozy_chess::Board::startpos(), 0);
    while board.halfmove_clock() < 100 {
        let mut moves = ArrayVec::<cozy_chess::Move, 218>::new();
        board.generate_moves(|of_one_piece| {
            moves.extend(of_one_piece);
            false
        });
        let Some(&chosen) = moves.choose(dice) else { break };
        board.play_unchecked(chosen);
        plies += 1;
    }
    plies
}

pub fn perft() {
    let mut session = games::session_after(&games::opening());
    let mut reply = String::new();
    let [seconds] = fastest(5, [&mut || reply = session.reply("perft 6")]);
    let nodes: f64 = reply.split_whitespace().nth(1).and_then(|nodes| nodes.parse().ok()).expect(&reply);
    figure(format_args!("perft 6, {nodes} nodes"), nodes / seconds / 1e6, "million nodes a second");
}

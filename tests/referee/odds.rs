//! `odds` beside a count of every placement.

use crate::deal::{Style, dealers, move_line, opening_lines, placements};
use crate::model::{GLYPHS, SIDES, square_name};
use crate::{Tally, accept, session_after};

#[test]
fn odds_are_the_share_of_all_placements_that_fit() {
    let mut seen = Tally::default();
    for mut dealer in dealers(60) {
        let (rules, side, plies) = (dealer.rules(6), dealer.pick(&SIDES), dealer.below(20));
        let mut model = dealer.start(rules);
        let opening = opening_lines(&model, &[]);
        dealer.play_on(&mut model, Style::Fierce, plies);
        let mut session = session_after(opening.into_iter().chain(model.turns.iter().map(|it| move_line(it.played))));

        let worlds = placements(&model, side);
        for (square, piece) in model.pieces(side) {
            let reply = accept(&mut session, &format!("odds {}", square_name(square)));
            let mut lines = reply.lines();
            for rank in GLYPHS.chars() {
                let count = worlds.iter().filter(|world| world.board[square].unwrap().rank == rank).count();
                if count > 0 {
                    let share = count as f64 / worlds.len() as f64;
                    assert_eq!(lines.next(), Some(&*format!("odds {} {share:.4}", model.rules.name(rank))));
                }
            }
            assert_eq!(lines.next(), None);
            seen.note(match (piece.face_up, piece.moved) {
                (true, _) => "face up",
                (false, true) => "moved",
                (false, false) => "unmoved",
            });
        }
    }
    seen.require(&["face up", "moved", "unmoved"]);
}

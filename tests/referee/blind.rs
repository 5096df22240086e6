//! A blind game beside the open one, and beside every game that it could be.

use stratego::Session;

use crate::deal::{Dealer, Style, dealers, move_line, opening_lines, placements, position_words, setposition_line};
use crate::model::{Model, Move, SIDES, Side, distance, move_name, other};
use crate::{Tally, accept, session_after};

fn line_with_ranks(played: Move, battle: Option<(char, char)>) -> String {
    // For a side that has no scouts, a 9 would be the spy.
    let word = |rank: char| if rank == '9' { "scout".to_owned() } else { rank.to_string() };
    move_line(played)
        + &battle.map_or(String::new(), |(attacker, defender)| format!(" {} {}", word(attacker), word(defender)))
}

/// Plays a move in both games, and returns the blind game's status.
fn play(model: &mut Model, blind: &mut Session, played: Move) -> String {
    model.play(played);
    let turn = model.turns.last().unwrap();
    let reply = accept(blind, &line_with_ranks(played, turn.battle));
    let (events, status) = reply.rsplit_once('\n').unwrap();
    assert_eq!(events, turn.events.join("\n"));
    status.to_owned()
}

#[test]
fn true_ranks_are_never_a_contradiction() {
    let mut seen = Tally::default();
    for mut dealer in dealers(40) {
        let largest = dealer.pick(&[4, 8, 40]);
        let (rules, hidden) = (dealer.rules(largest), dealer.pick(&[&["red"][..], &["blue"], &SIDES]));
        let mut model = dealer.start(rules);
        let mut blind = session_after(opening_lines(&model, hidden));
        while model.turns.len() < 50 && model.ending().is_none() {
            if !hidden.contains(&model.to_move) {
                let moves: Vec<_> = model.moves().into_iter().map(move_name).collect();
                assert_eq!(accept(&mut blind, "legal"), format!("legal {}", moves.join(" ")));
            }
            let played = dealer.choose(&model, Style::Fierce);
            let status = play(&mut model, &mut blind, played);
            assert!(status == model.status() || status == format!("turn {}", model.to_move), "{status}");
            seen.note_if(model.turns.last().unwrap().battle.is_some(), "a battle");
            seen.note_if(status.starts_with("result"), "a result");
        }
        assert_eq!(accept(&mut blind, "position public"), format!("position {}", position_words(&model, "public")));
        let record = accept(&mut blind, "record").replace("record ", "");
        assert_eq!(session_after(record.lines()).reply("position"), blind.reply("position"));
    }
    seen.require(&["a battle", "a result"]);
}

/// What the rules say of a move, with these ranks if it is an attack, in one of the games that it could be.
fn fits(world: &Model, (from, to): (usize, usize), ranks: Option<(char, char)>) -> bool {
    let rank = |square: usize| world.board[square].map(|piece| piece.rank);
    world.refusal(world.to_move, Some((from, to))).is_none() && rank(from).zip(rank(to)) == ranks
}

/// Sends a move with made-up ranks, which must be accepted just when some placement fits it.
fn try_a_guess(dealer: &mut Dealer, worlds: &[Model], blind: &mut Session, seen: &mut Tally) {
    let world = dealer.pick(worlds);
    let (from, _) = dealer.pick(&world.pieces(world.to_move));
    let near = |&to: &usize| (to % 10 == from % 10 || to / 10 == from / 10) && (1..=3).contains(&distance(from, to));
    let targets: Vec<_> = (0..100).filter(near).collect();
    let enemy = targets.iter().copied().find(|&to| world.board[to].is_some_and(|it| it.side != world.to_move));
    let to = enemy.unwrap_or_else(|| dealer.pick(&targets));
    let army: Vec<_> = SIDES.iter().flat_map(|side| world.rules.army_of(side).chars()).collect();
    let mut rank =
        |square: usize| if dealer.chance(0.7) { world.board[square].unwrap().rank } else { dealer.pick(&army) };
    let ranks = enemy.map(|_| (rank(from), rank(to)));

    let line = line_with_ranks(Some((from, to)), ranks);
    let reply = blind.reply(&line);
    assert_eq!(reply.ends_with("ok\n"), worlds.iter().any(|world| fits(world, (from, to), ranks)), "{line}: {reply}");
    if reply.ends_with("ok\n") {
        accept(blind, "undo");
    }
    seen.note(if reply.ends_with("ok\n") { "accepted" } else { reply.split(' ').nth(1).unwrap() });
}

/// The pieces of `side` with the ranks on which all placements agree.
fn certain_words(worlds: &[Model], side: Side) -> String {
    let texts: Vec<_> = worlds.iter().map(|world| position_words(world, "all")).collect();
    let agreed = |(index, c): (usize, char)| if texts.iter().all(|it| it[index..].starts_with(c)) { c } else { '?' };
    assert!(worlds.iter().all(|world| world.pieces(other(side)) == worlds[0].pieces(other(side))));
    texts[0].char_indices().map(agreed).collect()
}

#[test]
fn what_is_concluded_is_what_holds_in_every_placement() {
    let (mut seen, mut games, mut missed) = (Tally::default(), 0, 0);
    for mut dealer in dealers(240) {
        let (mut rules, side) = (dealer.rules(5), dealer.pick(&SIDES));
        rules.flag_mate = dealer.chance(0.6);
        let mut model = dealer.start(rules);
        let mut blind = session_after(opening_lines(&model, &[side]));
        while model.turns.len() < 24 && model.ending().is_none() {
            if dealer.chance(0.4) {
                let worlds = placements(&model, side);
                try_a_guess(&mut dealer, &worlds, &mut blind, &mut seen);
                assert_eq!(accept(&mut blind, "position"), format!("position {}", certain_words(&worlds, side)));
            }
            let style = dealer.pick(&[Style::Fierce, Style::Fierce, Style::Aimless]);
            let played = dealer.choose(&model, style);
            play(&mut model, &mut blind, played);
        }
        let is_proven =
            model.ending().is_some() && placements(&model, side).iter().all(|it| it.ending() == model.ending());
        let is_over = accept(&mut blind, "status").lines().last() != Some(&format!("turn {}", model.to_move));
        let record = accept(&mut blind, "record");
        assert!(!is_over || (is_proven && accept(&mut blind, "status").ends_with(&model.status())), "{record}");
        assert!(is_over || !is_proven || model.rules.flag_mate, "{record}");
        games += 1;
        missed += usize::from(is_proven && !is_over);
        if let Some((_, reason)) = model.ending() {
            seen.note(format!("{reason}, {}", if is_proven { "proven" } else { "unproven" }));
        }
    }
    // The engine does not try each placement, so under `flagmate` it may miss a proof that takes several cases.
    assert!(missed <= games / 200, "{missed} results were not seen to be proven");
    seen.require(&[
        "accepted",
        "contradiction",
        "illegal-move",
        "no-moves, proven",
        "flag-undefended, proven",
        "flag-undefended, unproven",
    ]);
}

#[test]
fn a_game_from_a_position_has_a_record_in_every_view() {
    let mut seen = Tally::default();
    for mut dealer in dealers(100) {
        let (rules, view, plies) = (dealer.rules(8), dealer.pick(&["red", "blue", "public"]), dealer.below(20));
        let start = dealer.position(rules);
        let mut model = start.clone();
        dealer.play_on(&mut model, Style::Fierce, plies);
        let opening = opening_lines(&start, &[]);
        let moves = model.turns.iter().map(|turn| move_line(turn.played));
        let mut open = session_after(opening.into_iter().chain(moves));

        let record = accept(&mut open, &format!("record {view}")).replace("record ", "");
        assert_eq!(record.lines().nth(1), Some(&*setposition_line(&start, view)));
        let mut blind = session_after(record.lines());
        for line in ["status", "events", "captured", "position public"] {
            assert_eq!(blind.reply(line), open.reply(line), "{record}");
        }

        let is_declared = record.contains("\nadjudicate ");
        accept(&mut blind, &format!("undo {}", model.turns.len() + usize::from(is_declared)));
        let mut anew = session_after(record.lines().take(2));
        assert_eq!(blind.reply("position all"), anew.reply("position all"), "{record}");
        seen.note(view);
        seen.note_if(is_declared, "a result that the view cannot prove");
        seen.note_if(model.turns.iter().any(|turn| turn.battle.is_some()), "a battle");
    }
    seen.require(&["red", "blue", "public", "a battle", "a result that the view cannot prove"]);
}

//! `Computer::review`, and the command `review`.

use std::cell::Cell;

use stratego::hosting::{Context, Found, Next, Signal};
use stratego::{
    Ahead, Computer, Game, Limits, Mark, Move, Observer, Record, Review, ReviewedPly, Side, TurningKind, Viewer,
};

use crate::{accept, session};

fn game(position: &str, moves: &str) -> Game {
    let record: Record = format!("newgame classic\nsetposition {position}").parse().unwrap();
    let mut game = record.into_game();
    for played in moves.split_whitespace() {
        game.play(played.parse().unwrap()).unwrap();
    }
    game
}

fn review(game: &Game, viewer: Viewer) -> Review {
    Computer::seeded(1).review(game, viewer, Limits::nodes(300), &mut ())
}

/// The start of a game of the player against itself.
fn script(plies: usize) -> String {
    format!("newgame classic\nsetup red auto\nsetup blue auto\nautoplay plies {plies} nodes 100")
}

fn played(plies: usize) -> Game {
    let record = accept(&mut session(&script(plies)), "record");
    let lines: Vec<_> = record.lines().filter_map(|line| line.strip_prefix("record ")).collect();
    lines.join("\n").parse::<Record>().unwrap().into_game()
}

#[test]
fn a_missed_flag_is_the_mistake_that_turned_the_game() {
    let game = game("red a1=rF a2=r7 j9=r2+* i9=b1+* j10=bF* a9=b6", "j9i9 i9i8");
    let review = review(&game, Viewer::All);
    assert_eq!(review.start, Some(1.0));
    let verdict = review.plies[0].verdict.unwrap();
    assert_eq!((verdict.best.to_string().as_str(), verdict.mark()), ("j9j10", Some(Mark::Blunder)));
    let point = review.turning_points[0];
    assert_eq!((point.ply, point.side, point.kind), (1, Side::Red, TurningKind::Mistake));
    assert!((point.swing + review.plies[0].chances.unwrap() - 1.0).abs() < 1e-9, "{review:?}");
    assert_eq!((review.red.judged, review.red.blunders, review.red.mean_loss), (1, 1, Some(verdict.loss)));
    assert_eq!(review.red.worst, [1]);
}

#[test]
fn the_only_hope_that_hits_a_bomb_is_a_gamble_and_the_rules_have_the_last_word() {
    // Blue is about to take the flag, so red must guess which of two pieces is blue's.
    let guess = |bomb: &str, flag: &str, moves: &str| {
        let position = format!("red a1=rF* a2=b1+* e5=r7+* j9=r2+* {bomb}=bB {flag}=bF");
        review(&game(&position, moves), Viewer::Player(Side::Red))
    };
    let best = guess("i9", "j10", "j9j8").plies[0].verdict.unwrap().best.to_string();
    let (guessed, other) = if best == "j9i9" { ("i9", "j10") } else { ("j10", "i9") };
    let unlucky = guess(guessed, other, &format!("j9{guessed} a2a1"));
    let lucky = guess(other, guessed, &format!("j9{guessed}"));
    assert_eq!(
        (unlucky.turning_points[0].ply, unlucky.turning_points[0].kind),
        (1, TurningKind::Gamble),
        "{unlucky:?}"
    );
    assert_eq!(unlucky.plies[1].chances, Some(0.0));
    assert_eq!((lucky.turning_points[0].kind, lucky.plies[0].chances), (TurningKind::Find, Some(1.0)));
}

#[test]
fn the_curve_has_no_sawtooth_though_the_sides_disagree() {
    let position = "red a1=rF b1=rB a3=r1 b3=r2 c3=r3 j10=bF i10=bB j8=b1 i8=b2 h8=b3";
    let game = game(position, "a3a2 j8j9 b3b2 i8i9 c3c2 h8h9");
    let curve = |viewer| review(&game, viewer).plies.iter().map(|ply| ply.chances.unwrap()).collect::<Vec<_>>();
    let [red, blue, both] = [Viewer::Player(Side::Red), Viewer::Player(Side::Blue), Viewer::All].map(curve);
    assert!(red.iter().zip(&blue).any(|(red, blue)| (red - blue).abs() > 0.002), "{red:?} {blue:?}");
    for ((red, blue), both) in red.iter().zip(blue).zip(both) {
        assert!(((red + blue) / 2.0 - both).abs() < 0.0002, "{red} {blue} {both}");
    }
}

#[test]
fn a_viewer_gets_what_its_own_record_would() {
    let (game, red) = (played(30), Viewer::Player(Side::Red));
    let own = review(&game, red);
    assert_eq!(own, review(&game.as_seen_by(red), Viewer::All));
    assert_eq!((own.red.judged, own.blue.judged, own.blue.mean_loss), (15, 0, None));
    assert!(own.plies.iter().all(|ply| ply.chances.is_some()));

    let public = review(&game, Viewer::Public);
    assert!(public.start.is_none() && public.turning_points.is_empty() && public.plies.len() == 30);
    assert!(public.plies.iter().all(|ply| ply.chances.is_none() && ply.verdict.is_none()));
}

#[test]
fn a_quiet_game_that_is_resigned_still_has_turning_points_and_worst_moves() {
    let mut game = played(2);
    for _ in 0..14 {
        let view = game.view(Viewer::All);
        let is_quiet = |it: &&Move| matches!(**it, Move::Piece { to, .. } if view.piece_at(to).is_none());
        let quiet = *game.legal_moves().iter().find(is_quiet).unwrap();
        game.play(quiet).unwrap();
    }
    game.declare(stratego::Outcome::win(Side::Blue, stratego::Reason::RESIGNATION)).unwrap();
    let review = review(&game, Viewer::All);
    assert!(review.turning_points.len() >= 3, "{review:?}");
    assert!(review.plies[15].chances > Some(0.0), "a resignation is no move");
    for side in Side::ALL {
        let loss = |ply: &ReviewedPly| ply.verdict.unwrap().loss;
        let mut losses: Vec<_> = review.plies.iter().filter(|ply| ply.side == side).map(loss).collect();
        losses.sort_by(|a, b| b.total_cmp(a));
        losses.retain(|&loss| loss > 0.0);
        losses.truncate(5);
        let worst: Vec<_> = review.summary(side).worst.iter().map(|ply| loss(&review.plies[ply - 1])).collect();
        assert_eq!(worst, losses);
    }
    assert!(review.red.worst.len() + review.blue.worst.len() > 0);
}

#[test]
fn an_observer_hears_each_ply_and_keeps_those_before_it_stops() {
    struct StopsAfterThree(Vec<ReviewedPly>);

    impl Observer for StopsAfterThree {
        fn should_stop(&mut self) -> bool {
            self.0.len() == 3
        }

        fn report_ply(&mut self, ply: &ReviewedPly) {
            self.0.push(*ply);
        }
    }

    let (game, mut observer) = (played(8), StopsAfterThree(Vec::new()));
    let stopped = Computer::seeded(1).review(&game, Viewer::All, Limits::nodes(300), &mut observer);
    assert_eq!(stopped.plies, observer.0);
    assert_eq!(stopped.plies, review(&game, Viewer::All).plies[..3]);
}

#[test]
fn the_command_tells_its_progress_and_answers_a_stop_with_the_plies_so_far() {
    let mut session = session(&script(6));
    let (ahead, mut told) = (Cell::new(Ahead::Open), String::new());
    let hear = |line: &str| {
        told.push_str(line);
        ahead.set(if line.starts_with("info ply 2") { Ahead::Stop } else { Ahead::Open });
    };
    let stopped = session.reply_with("review nodes 300", || ahead.get(), hear);
    assert_eq!(told, "info ply 1 of 6\ninfo ply 2 of 6\n");
    let rows =
        |reply: &str| reply.lines().filter(|line| line.starts_with("ply ")).map(String::from).collect::<Vec<_>>();
    assert_eq!(rows(&stopped), rows(&accept(&mut session, "review nodes 300"))[..2]);
    assert!(stopped.contains("summary blue judged 1 ") && stopped.ends_with("\nok\n"), "{stopped}");
}

#[test]
fn a_seat_has_only_its_own_moves_judged_until_the_result() {
    let mut session = session(&format!("{}\nseat red", script(5)));
    let judged = |reply: String| ["red judged 0", "blue judged 0"].map(|none| !reply.contains(none));
    assert_eq!(judged(accept(&mut session, "review nodes 50")), [true, false]);
    assert_eq!(judged(accept(&mut session, "at 2 review nodes 50")), [true, false]);
    accept(&mut session, "resign red");
    assert_eq!(judged(accept(&mut session, "at 2 review nodes 50")), [true, true]);
}

#[test]
fn what_it_finds_can_come_from_another_process_and_its_memory_is_asked_for_first() {
    let mut session = session(&script(40));
    session.reply("setoption Format json");
    let context = || Context::alone(std::time::Duration::ZERO);
    let mut start = |line: &str| match session.step(line.parse().unwrap(), context()) {
        (Next::Search(search), _) => search,
        other => panic!("{other:?}"),
    };
    let (search, of_one_position) = (start("review nodes 50"), start("analyse nodes 50").memory());
    let for_reply = search.memory() - of_one_position;

    let sent = serde_json::to_string(&search.run(&mut (|| Signal::Open, drop))).unwrap();
    let (answer, _) = session.conclude(serde_json::from_str::<Found>(&sent).unwrap(), Signal::Open, context());
    let reply = session.render(None, &answer);
    assert!(session.reply("review nodes 50").ends_with(&reply) && reply.starts_with(r#"{"ok":true"#), "{reply}");
    assert!(for_reply > 4 * reply.len());
}

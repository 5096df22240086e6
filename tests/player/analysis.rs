//! Analysis, beliefs and deals, through the library.

use stratego::{Agent, Computer, Deal, Game, Limits, Lines, Rank, Rules, Ruleset, Side, Square, Status, View, Viewer};

pub const RED: Viewer = Viewer::Player(Side::Red);

/// A game after an even number of plies of quick play, so that red is to move.
pub fn played(ruleset: Ruleset, plies: usize) -> Game {
    let mut computer = Computer::seeded(3);
    let mut game = Game::new(Rules::new(ruleset));
    for side in Side::ALL {
        game.set_up(computer.choose_setup(game.rules(), side)).unwrap();
    }
    for _ in 0..plies {
        let Status::Turn(side) = game.status() else { panic!("{ruleset:?} ended early") };
        let chosen = computer.choose_move(&game.view(Viewer::Player(side)), Limits::nodes(0));
        game.play(chosen.unwrap()).unwrap();
    }
    game
}

#[test]
fn an_analysis_ranks_as_many_moves_as_are_wanted() {
    let game = played(Ruleset::Classic, 60);
    let legal = game.legal_moves();
    let analyse = |lines| Computer::seeded(1).analyse(&game.view(RED), Limits::nodes(3000), &lines, &mut ());
    for wanted in [1, 3, 1000] {
        let candidates = analyse(Lines::best(wanted));
        assert_eq!(candidates.len(), wanted.min(legal.len()));
        assert!(candidates.is_sorted_by(|a, b| a.score >= b.score));
        assert!(candidates.iter().all(|it| (0.0..=1.0).contains(&it.score) && it.pv[0] == it.played));
    }
    let mut given: Vec<_> = analyse(Lines::of([legal[0], legal[3], legal[0]])).iter().map(|it| it.played).collect();
    given.sort_by_key(|&it| it != legal[0]);
    assert_eq!(given, [legal[0], legal[3]]);
}

#[test]
fn a_dealt_game_is_a_twin_with_the_same_analysis_and_beliefs() {
    for (ruleset, plies) in [(Ruleset::Classic, 120), (Ruleset::Basic, 80), (Ruleset::Barrage, 4)] {
        let game = played(ruleset, plies);
        let analyse =
            |game: &Game| Computer::seeded(1).analyse(&game.view(RED), Limits::nodes(500), &Lines::default(), &mut ());
        let beliefs = |view: View<'_>| Square::all().map(|square| view.beliefs(square)).collect::<Vec<_>>();
        let (true_analysis, true_beliefs) = (analyse(&game), beliefs(game.view(Viewer::Public)));
        for by in [Deal::ByOdds, Deal::ByBeliefs] {
            let twin = game.view(RED).deal(by, 5).unwrap();
            assert_eq!(twin.history(), game.history());
            assert_eq!(twin.view(RED).position(), game.view(RED).position());
            assert_ne!(twin.view(Viewer::All).position(), game.view(Viewer::All).position());
            assert_eq!(analyse(&twin), true_analysis);
            assert_eq!(beliefs(twin.view(Viewer::All)), true_beliefs);
        }
    }
}

#[test]
fn beliefs_share_out_one_among_exactly_the_possible_ranks() {
    let game = played(Ruleset::Classic, 120);
    let view = game.view(Viewer::Public);
    for (square, _) in view.position().pieces {
        let ranks = |shares: Vec<(Rank, f64)>| shares.into_iter().map(|(rank, _)| rank).collect::<Vec<_>>();
        let beliefs = view.beliefs(square);
        assert!(beliefs.iter().all(|&(_, share)| share >= 0.0001), "{square}");
        assert!((beliefs.iter().map(|&(_, share)| share).sum::<f64>() - 1.0).abs() < 1e-9, "{square}");
        assert_eq!(ranks(beliefs), ranks(view.odds(square)));
    }
}

#[test]
fn deals_follow_the_odds_or_the_beliefs() {
    const DEALS: u64 = 300;
    let game = played(Ruleset::Classic, 20);
    let view = game.view(RED);
    let back_row: Vec<_> = (0..10).filter_map(|column| Square::new(column, 9)).collect();
    let flag = |shares: Vec<(Rank, f64)>| shares.iter().find(|it| it.0 == Rank::Flag).map_or(0.0, |it| it.1);
    let by_odds: f64 = back_row.iter().map(|&square| flag(view.odds(square))).sum();
    let by_beliefs: f64 = back_row.iter().map(|&square| flag(view.beliefs(square))).sum();
    assert!(by_beliefs > by_odds + 0.25);
    for (by, expected) in [(Deal::ByOdds, by_odds), (Deal::ByBeliefs, by_beliefs)] {
        let is_at_back = |&seed: &u64| {
            let dealt = view.deal(by, seed).unwrap();
            let all = dealt.view(Viewer::All);
            back_row.iter().any(|&square| all.piece_at(square).is_some_and(|it| it.rank == Some(Rank::Flag)))
        };
        let share = (0..DEALS).filter(is_at_back).count() as f64 / DEALS as f64;
        assert!((share - expected).abs() < 0.1, "{by:?}: {share} for {expected}");
    }
}

#[test]
fn the_last_info_lines_of_an_analysis_are_its_candidates() {
    let mut session = crate::session("newgame classic\nsetup red auto\nsetup blue auto");
    let reply = crate::accept(&mut session, "analyse nodes 2000");
    let lines: Vec<_> = reply.lines().collect();
    let [.., effort, a, b, c, first, second, third, "ok"] = lines[..] else { panic!("{reply}") };
    assert!(effort.starts_with("info depth "), "{reply}");
    assert_eq!([a, b, c].map(|line| line.strip_prefix("info ")), [first, second, third].map(Some));
    assert!(first.starts_with("candidate "), "{reply}");
}

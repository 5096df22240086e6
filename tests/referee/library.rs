//! The library's own API, where the protocol does not reach.

use stratego::{
    Army, Game, IllegalMove, Move, MoveError, Outcome, Piece, Position, Rank, Reason, Rule, Rules, Ruleset, Setup,
    Side, Square, Status, Viewer,
};

fn square(column: u8, row: u8) -> Square {
    Square::new(column, row).unwrap()
}

fn scouts_and_flags() -> Rules {
    Rules::custom(Ruleset::Classic, [Rule::Army([Rank::Scout, Rank::Spy, Rank::Flag].into_iter().collect())]).unwrap()
}

#[test]
fn squares_stay_on_the_board() {
    assert_eq!(format!("{} {:?}", square(0, 0), square(9, 9)), "a1 j10");
    assert_eq!([Square::new(10, 0), Square::new(0, 10)], [None, None]);
    assert_eq!(Square::all().count(), 100);
}

#[test]
fn a_reason_is_one_short_word() {
    assert_eq!(Reason::new("Time-Out_2.0").unwrap().as_str(), "time-out_2.0");
    assert_eq!(Reason::new("TIMEOUT"), Some(Reason::TIMEOUT));
    assert!(Reason::new(&"x".repeat(64)).is_some());
    for word in ["", "two words", "line\nbreak", &"x".repeat(65)] {
        assert_eq!(Reason::new(word), None);
    }
}

#[test]
fn an_army_far_too_large_is_refused() {
    let army: Army = std::iter::repeat_n(Rank::Scout, 257).chain([Rank::Flag]).collect();
    assert!(Rules::custom(Ruleset::Classic, [Rule::Army(army)]).is_err());
}

#[test]
fn a_view_lists_only_its_viewers_moves() {
    let piece = |column, row, side, rank| (square(column, row), Piece::new(side, Some(rank)));
    let pieces = [
        piece(0, 0, Side::Red, Rank::Spy),
        piece(9, 0, Side::Red, Rank::Flag),
        piece(0, 9, Side::Blue, Rank::Spy),
        piece(9, 9, Side::Blue, Rank::Flag),
    ];
    let face_up = pieces.map(|(square, mut piece)| {
        piece.face_up = true;
        (square, piece)
    });
    let game = Game::from_position(scouts_and_flags(), Position::new(Side::Red, face_up)).unwrap();
    let mut moves = game.view(Viewer::Player(Side::Red)).legal_moves();
    moves.sort();
    assert_eq!(moves.iter().map(Move::to_string).collect::<Vec<_>>(), ["a1b1", "a1a2"]);
    assert_eq!(format!("{moves:?}"), format!("{:?}", moves.to_vec()));
    assert!(game.view(Viewer::Player(Side::Blue)).legal_moves().is_empty());
    assert!(game.view(Viewer::Public).legal_moves().is_empty());
}

#[test]
fn a_blind_attack_takes_its_ranks() {
    let rules = scouts_and_flags();
    let mut game = Game::new(rules);
    game.set_up(Setup::new(Side::Red, rules.home_squares(Side::Red).zip(rules.army().pieces()))).unwrap();
    game.set_up(Setup::hidden(Side::Blue, (0..3).map(|column| square(column, 6)))).unwrap();
    assert!(game.knows(Side::Red) && !game.knows(Side::Blue));

    let attack = Move::Piece { from: square(0, 3), to: square(0, 6) };
    assert_eq!(game.play(Move::Pass), Err(MoveError::Illegal(IllegalMove::NoPass)));
    assert_eq!(game.play(attack), Err(MoveError::RanksNeeded));
    assert_eq!(game.play_attack(attack, Rank::Scout, Rank::Bomb), Err(MoveError::Contradiction(square(0, 6))));
    let ply = game.play_attack(attack, Rank::Scout, Rank::Spy).unwrap();
    assert_eq!((ply.side(), ply.played(), ply.ranks()), (Side::Red, attack, Some((Rank::Scout, Rank::Spy))));
    assert!(game.legal_moves().is_empty(), "blue's ranks are still unknown");

    let outcome = Outcome::win(Side::Red, Reason::TIMEOUT);
    game.declare(outcome.clone()).unwrap();
    assert_eq!(game.status(), Status::Over(outcome));
}

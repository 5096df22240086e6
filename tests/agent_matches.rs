//! Matches between agents, through the library alone.

use std::collections::BTreeMap;
use std::thread;
use std::time::Duration;

use stratego::arena::{Hypothesis, Match, Setups};
use stratego::{Agent, Computer, Limits, Move, Rules, Setup, Side, View};

fn rules() -> Rules {
    "barrage maxplies=20".parse().unwrap()
}

/// Sets up as the computer does, and moves as it is told to.
struct Scripted<F>(Computer, F);

impl<F: FnMut(&View<'_>, Limits) -> Option<Move>> Agent for Scripted<F> {
    fn choose_setup(&mut self, rules: &Rules, side: Side) -> Setup {
        self.0.choose_setup(rules, side)
    }

    fn choose_move(&mut self, view: &View<'_>, limits: Limits) -> Option<Move> {
        self.1(view, limits)
    }
}

fn against_computer(choose: fn(&View<'_>, Limits) -> Option<Move>) -> Match {
    let scripted = move |seed| Scripted(Computer::seeded(seed), choose);
    Match::new(rules()).player("scripted", scripted).player("computer", Computer::seeded).nodes(1).seed(1)
}

fn first_move(view: &View<'_>, _: Limits) -> Option<Move> {
    view.legal_moves().first().copied()
}

#[test]
fn a_seed_gives_the_same_records_on_any_number_of_threads() {
    let records = |threads| {
        let mut records = BTreeMap::new();
        let standings = against_computer(first_move).games(6).concurrency(threads).play_with(|record| {
            let (_, number) = record.tags().find(|&(name, _)| name == "Game").unwrap();
            records.insert(number.to_owned(), record.to_string());
        });
        (records, standings.unwrap())
    };
    let (alone, standings) = records(1);
    assert_eq!((alone.len(), standings.distinct), (6, 6));
    assert_eq!(records(3), (alone, standings));
}

#[test]
fn an_agent_gets_its_limits_and_no_hidden_rank() {
    let standings = against_computer(|view, limits| {
        assert_eq!(limits, Limits::nodes(1));
        let position = view.position();
        let mut enemies = position.pieces.iter().filter(|(_, piece)| piece.side != position.turn);
        assert!(enemies.all(|(_, piece)| piece.rank.is_some() == piece.face_up));
        first_move(view, limits)
    });
    assert_eq!(standings.games(2).play().unwrap().players[0].faults, 0);
}

#[test]
fn an_illegal_move_or_a_late_one_forfeits_and_no_move_resigns() {
    let ending = |contest: Match| {
        let mut ending = String::new();
        contest.games(1).play_with(|record| ending = record.game().outcome().unwrap().to_string()).unwrap();
        ending
    };
    assert_eq!(ending(against_computer(|_, _| Some(Move::Pass))), "blue illegal-move");
    assert_eq!(ending(against_computer(|_, _| None)), "blue resignation");
    let slow = against_computer(|view, limits| {
        thread::sleep(Duration::from_secs(3));
        first_move(view, limits)
    });
    assert_eq!(ending(slow.movetime(Duration::from_millis(1))), "blue timeout");
}

#[test]
fn a_test_with_given_setups_ends_the_match() {
    let mut computer = Computer::seeded(1);
    let lines: Vec<_> = (0..20).map(|_| computer.choose_setup(&rules(), Side::Red).to_rows(&rules())).collect();
    let setups = Setups::parse(&rules(), &lines.join("\n")).unwrap();
    let standings = against_computer(|_, _| None).setups(setups).sprt("0,100".parse().unwrap()).play().unwrap();
    // A lead of 100 expects 64.0% of the points, so each lost pair adds ln(0.360 / 0.5), and nine pass -ln(19).
    assert_eq!((standings.games, standings.sprt.unwrap().accepted), (18, Some(Hypothesis::H0)));
}

#[test]
fn settings_that_make_no_match_are_an_error() {
    let complaint = |contest: Match| contest.play().unwrap_err().to_string();
    assert!(complaint(Match::new(rules()).player("alone", Computer::seeded)).contains("at least two players"));
    let foreign = Setups::parse(&"basic army=1F homerows=1".parse().unwrap(), "1F........").unwrap();
    assert!(complaint(against_computer(first_move).setups(foreign)).contains("other rules"));
}

#[test]
#[should_panic(expected = "panicked")]
fn an_agents_panic_reaches_the_caller() {
    let _ = against_computer(|_, _| panic!("a bug")).games(1000).concurrency(2).play();
}

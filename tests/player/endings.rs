//! Games that have to be finished, or held.

use stratego::{Candidate, Computer, Game, Limits, Lines, Observer, Record, Viewer};

use crate::{accept, play_out, result, session, solved};

/// A board on which tables are quickly made.
const SMALL: &str = "ucc2012 size=6x5 homerows=2 lakes=off army=14578BBBF";

fn game(rules: &str, position: &str) -> Game {
    format!("newgame {rules}\nsetposition {position}").parse::<Record>().unwrap().into_game()
}

fn analyse(computer: &Computer, game: &Game, nodes: u64, lines: &Lines) -> Vec<Candidate> {
    computer.analyse(&game.view(Viewer::Player(game.turn())), Limits::nodes(nodes), lines, &mut ())
}

fn best(rules: &str, position: &str) -> Candidate {
    analyse(&Computer::seeded(1), &game(rules, position), 20_000, &Lines::best(1)).remove(0)
}

/// The score and the plies, if they are proved.
fn proof(candidate: &Candidate) -> Option<(f64, Option<usize>)> {
    candidate.proved.then_some((candidate.score, candidate.plies))
}

#[test]
fn endings_that_another_program_has_solved_are_proved_and_played_to_their_results() {
    let mut computer = Computer::seeded(1);
    for ending in solved::read(include_str!("endings.tsv")) {
        ending.check_analysis(&computer, Limits::nodes(300));
        ending.check_play(&mut computer, Limits::nodes(300));
    }
}

#[test]
fn a_loss_is_proved_under_the_repetition_rules_where_the_flags_can_be_deduced() {
    let candidate = best("classic", "red a1=rF e4=r4+* j1=r7+* e5=b1+* j10=bF");
    assert!(matches!(proof(&candidate), Some((0.0, Some(_)))), "{candidate:?}");
}

#[test]
fn only_json_tells_of_a_proof() {
    let mut session = session("newgame ucc2012\nsetoption Info off\nsetposition red a1=rF j8=r4 j10=bF* a10=b1+*");
    assert_eq!(accept(&mut session, "analyse nodes 100 lines 1"), "candidate j8j9 1.0000 pv j8j9 a10a9 j9j10\nok\n");
    session.reply("setoption Format json");
    assert!(session.reply("analyse nodes 100 lines 1").contains(r#""score":1.0,"proved":true,"plies":3}"#));
    session.reply("setposition red a1=rF a2=r4 b2=r5 j10=bF j9=bB a10=b1 b10=b2");
    let unproved = session.reply("analyse nodes 100");
    assert!(unproved.contains("score") && !unproved.contains("proved") && !unproved.contains("plies"), "{unproved}");
}

#[test]
fn a_win_is_proved_only_if_it_fits_the_limits() {
    let with = |limit: &str| best(&format!("{SMALL} {limit}"), "red a1=rF f1=r4+* f5=bF* a5=b5+* a4=bB* b4=bB*");
    for key in ["maxplies", "maxquiet"] {
        assert_eq!(proof(&with(&format!("{key}=7"))), Some((1.0, Some(7))), "{key}");
        let late = with(&format!("{key}=6"));
        assert_eq!((late.score, late.proved), (0.5, false), "{key}");
    }
}

#[test]
fn a_draw_is_not_proved_under_a_repetition_rule() {
    let position = "red a1=rF* a2=rB* b1=rB* c1=r4+* f5=bF* f4=bB* e5=bB* a5=b4+*";
    assert_eq!(proof(&best(SMALL, position)), Some((0.5, None)));
    let limited = best(&format!("{SMALL} twosquare=3"), position);
    assert_eq!((limited.score, limited.proved), (0.5, false));
}

#[test]
fn a_miner_goes_through_the_wall() {
    let candidate = best(SMALL, "red a1=rF* a2=rB* b1=rB* f2=r8+* f5=bF* f4=bB* e5=bB* a3=b4+*");
    assert_eq!(proof(&candidate), Some((1.0, Some(5))));
    assert_eq!(candidate.pv.iter().step_by(2).map(ToString::to_string).collect::<Vec<_>>(), ["f2f3", "f3f4", "f4f5"]);
}

#[test]
fn a_loss_that_hangs_on_a_secret_is_not_proved() {
    let with = |own: &str| best(SMALL, &format!("red {own} f1=r5+* a5=bF* a4=bB* b5=bB* b2=b4+*"));
    assert_eq!(proof(&with("a1=rF* c1=rB*")), Some((0.0, Some(4))));
    let secret = with("a1=rF c1=rB");
    assert!(!secret.proved && secret.score > 0.0, "{secret:?}");
}

#[test]
fn a_guess_between_a_flag_and_a_bomb_is_no_sure_win_and_does_not_depend_on_the_truth() {
    let with = |hidden: &str| {
        let game = game(SMALL, &format!("red a1=rF* e4=r5+* {hidden} a2=b4+*"));
        analyse(&Computer::seeded(1), &game, 20_000, &Lines::best(4))
    };
    let candidates = with("e5=bF f4=bB");
    assert_eq!(candidates, with("e5=bB f4=bF"));
    let [one, other, step, _] = &candidates[..] else { panic!("{candidates:?}") };
    assert!(!one.proved && !other.proved && (one.score + other.score - 1.0).abs() < 0.02, "{candidates:?}");
    assert_eq!(proof(step), Some((0.0, Some(2))));
}

#[test]
fn a_race_is_proved_among_many_pieces() {
    let with = |turn: &str, guard: &str| {
        best("classic", &format!("{turn} a1=rF* b1=r3 c1=r4 j6=r7+ j10=bF* {guard}=b1 a10=b2 b10=b3 c10=bB"))
    };
    assert_eq!(proof(&with("red", "e10")), Some((1.0, Some(7))));
    assert_eq!(proof(&with("red", "h10")), None);
    assert_eq!(proof(&with("blue", "d10")), Some((0.0, Some(8))));
}

#[test]
fn nobody_can_win_where_bombs_keep_the_sides_apart() {
    let with = |rank: char| {
        let walled_in = "j10=bF* i10=b4+* h10=b5+* f10=bB* g9=bB* h9=bB* i9=bB* j9=bB*";
        best("basic", &format!("red a1=rF b2=r1 c2=r2 d2=r{rank} {walled_in}"))
    };
    assert_eq!(proof(&with('3')), Some((0.5, None)));
    assert_ne!(proof(&with('S')), Some((0.5, None)));
}

#[test]
fn a_search_that_is_stopped_again_and_again_ends_up_with_the_same_tables() {
    struct Impatient(u32);
    impl Observer for Impatient {
        fn should_stop(&mut self) -> bool {
            self.0 += 1;
            self.0 > 100
        }
    }
    let game = game(SMALL, "red a1=rF* c1=r4+* d1=r5+* f5=bF* e5=bB* f3=b4+*");
    let (computer, view, lines) = (Computer::seeded(1), game.view(Viewer::Player(game.turn())), Lines::best(9));
    let proves = |_: &usize| computer.analyse(&view, Limits::nodes(100), &lines, &mut Impatient(0))[0].proved;
    assert!((0..100).find(proves) > Some(1));
    assert_eq!(analyse(&computer, &game, 100, &lines), analyse(&Computer::seeded(1), &game, 100, &lines));
}

#[test]
fn a_lone_major_does_not_throw_a_draw_away_on_a_bomb() {
    let position = "a1=rF a2=rB b1=rB e1=r5* j10=bF j9=bB i10=bB e10=b4*";
    let result = play_out(&mut session(&format!("newgame classic maxplies=1000\nsetposition red {position}")), 300);
    assert!(!result.starts_with("red"), "{result}");
}

#[test]
fn an_enemy_that_only_passes_is_beaten_by_a_side_that_is_well_ahead() {
    let red = "a1=rF b1=rB a2=rB c2=r1 d2=r2 e2=r3 f2=r4 g2=rS h2=r8 i2=r8 j2=r8 c3=r7 d3=r7 e3=r6";
    let blue = "j10=bF i10=bB j9=bB e8=bB b9=bB c8=b5 f9=b6 h8=b7 a10=b8";
    let mut session = session(&format!("newgame basic maxplies=1000\nsetposition red {red} {blue}"));
    while accept(&mut session, "play nodes 100").contains("turn blue") && accept(&mut session, "pass").contains("turn")
    {
    }
    assert_eq!(result(&mut session).unwrap().split(' ').next(), Some("red"));
}

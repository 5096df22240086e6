//! Positions with a right answer.

use crate::{accept, ask, play_out, session};

fn best(script: &str) -> String {
    ask(&mut session(script), "go nodes 5000", "bestmove")
}

#[test]
fn takes_a_sure_flag_over_a_marshal() {
    assert_eq!(best("newgame classic\nsetposition red a1=rF e5=rS+ e6=b1+* a9=r7+ a10=bF j9=b2+ j8=b3+"), "a9a10");
}

#[test]
fn steps_away_from_a_stronger_piece() {
    let chosen = best("newgame classic\nsetposition red a1=rF e4=r3+* j1=r7 j2=r7 i1=r6 e5=b2+* a10=bF b10=bB j10=b6");
    assert!(chosen.starts_with("e4") && chosen != "e4e5", "{chosen}");
}

#[test]
fn declines_a_capture_that_loses_more() {
    let position = "a1=rF e4=r2+* j1=r7 j2=r7 i1=r6 e5=b6+* e6=b1+* a10=bF b10=bB j10=b6";
    assert_ne!(best(&format!("newgame classic\nsetposition red {position}")), "e4e5");
    assert_eq!(best(&format!("newgame classic\nsetposition red {}", position.replace("e6=b1", "j9=b1"))), "e4e5");
}

#[test]
fn sends_the_spy_at_the_marshal() {
    assert_eq!(best("newgame classic\nsetposition red a1=rF e4=rS+ j1=r7 e5=b1+* a10=bF j10=b6"), "e4e5");
}

#[test]
fn keeps_its_last_defuser_from_a_gamble() {
    let position = "a1=rF e4=r8+ j1=r4 j2=r4 i1=r5 e5=b9+ a10=bF b10=bB a9=bB j10=b5+ j9=b9+";
    assert_ne!(best(&format!("newgame classic\nsetposition red {position}")), "e4e5");
}

#[test]
fn fears_a_piece_that_came_at_it_more_than_one_that_kept_still() {
    let others = "a1=rF j1=r7 j2=r7 i1=r6 e4=r3+* a10=bF j10=b1+ i10=b7+ h10=b7+";
    let came = format!("newgame classic\nsetposition blue {others} e7=b6+\nmove e7e6\nmove j2j3\nmove e6e5");
    let stood = format!("newgame classic\nsetposition blue {others} e5=b6+\nmove j10j9\nmove j2j3\nmove j9j10");
    assert_ne!(best(&came), "e4e5");
    assert_eq!(best(&stood), "e4e5");
}

#[test]
fn keeps_its_marshal_hidden_for_small_game() {
    let mut session = session(
        "newgame classic
         setup red 9764155679/9832S34869/9B7456B489/8BFB87B99B
         setup blue 9764955679/9832S34861/9B7456B489/8BFB87B99B
         move e4e5
         move f7f5",
    );
    assert_ne!(ask(&mut session, "go nodes 5000", "bestmove"), "e5f5");
}

#[test]
fn brings_a_guard_home_before_a_miner_gets_there() {
    let mut session = session(
        "newgame classic
         setposition red a1=rF a2=rB b1=rB h1=r4+ j7=r7+ b8=b8+* j10=bF i10=bB j9=bB",
    );
    for _ in 0..12 {
        if crate::result(&mut session).is_none() {
            accept(&mut session, "play nodes 500");
        }
    }
    assert!(!ask(&mut session, "captured", "captured red").contains("bomb bomb bomb bomb bomb"));
    assert!(!crate::result(&mut session).is_some_and(|result| result.starts_with("blue")));
}

#[test]
fn walks_a_defuser_across_the_board() {
    // Blue's one piece is shut in, so only the flag can end the game.
    let blue = "j10=bF i10=bB j9=bB a10=b7+* c10=bB* a9=bB* b9=bB*";
    for (rules, defuser) in [("ucc2012", '8'), ("basic", 'S')] {
        let script = format!("newgame {rules} maxplies=80\nsetposition red e1=rF f1=r{defuser} f2=r5 g1=r4 {blue}");
        assert_eq!(play_out(&mut session(&script), 300), "red flag-captured", "{rules}");
    }
}

#[test]
fn corners_the_last_piece_with_two_hunters() {
    for rules in ["ucc2012", "classic", "basic"] {
        let position = "a1=rF a2=rB b1=rB e2=r3+* j2=r4+* e8=b6+* j10=bF* i10=bB* j9=bB*";
        let script = format!("newgame {rules} maxplies=300\nsetposition red {position}");
        assert_eq!(play_out(&mut session(&script), 1000), "red no-moves", "{rules}");
    }
}

//! Games that have to be finished, or held.

use crate::{accept, play_out, result, session};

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

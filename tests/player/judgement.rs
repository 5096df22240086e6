//! Positions with a right answer.

use crate::{accept, ask, play_out, result, session};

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
fn keeps_its_last_defuser() {
    // With miners to spare, it gladly trades one for the enemy's last.
    let blue = "e5=b8+* a10=bF* b10=bB* a9=bB* j10=b5+* j9=b6+*";
    let chosen = |red| best(&format!("newgame classic\nsetposition red a1=rF e4=r8+* j1=r4 j2=r4 {red} {blue}"));
    assert_ne!(chosen("i1=r7 i2=r7 h1=r7"), "e4e5");
    assert_eq!(chosen("i1=r8 i2=r8 h1=r8 a2=rB b1=rB"), "e4e5");
}

#[test]
fn keeps_its_marshal_hidden_for_small_game() {
    let chosen = |marshal| {
        let red = "a1=rF a2=rB b1=rB c1=r2 d1=r3 e1=r3 f1=r4 g1=r4 h1=r4 i1=r5 j1=r5 b2=r5 c2=r5 d2=r6 j2=r6";
        let blue = "j10=bF i10=b1 h10=b2 g10=b3 f10=b3 e10=b4 d10=b4 c10=b4 b10=b5 a10=b5 a9=b5 b9=b5 c9=bS";
        best(&format!("newgame classic\nsetposition red {red} {blue} e4={marshal} e5=b7+*"))
    };
    assert_ne!(chosen("r1+"), "e4e5");
    assert_eq!(chosen("r1+*"), "e4e5");
}

#[test]
fn brings_a_guard_home_before_a_miner_gets_there() {
    let position = "a1=rF a2=rB b1=rB h1=r4+ j4=r7+ b8=b8+* j10=bF i10=bB j9=bB f10=b7+*";
    let mut session = session(&format!("newgame classic\nsetposition red {position}"));
    let mut raid = ["b8b7", "b7b6", "b6b5", "b5b4", "b4b3", "b3b2", "b2b1", "b1a1"].into_iter();
    while accept(&mut session, "position").contains("=b8") {
        if !accept(&mut session, "play nodes 500").contains("miner win") {
            accept(&mut session, &format!("move {}", raid.next().unwrap()));
        }
    }
    assert!(accept(&mut session, "position").contains("a1=rF b1=rB"));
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

/// Plays red against a blue that only passes, except to take a spy that is face up. Returns red's attacks.
fn besiege(start: &str) -> (String, Vec<String>) {
    let mut session = session(start);
    let mut attacks = Vec::new();
    loop {
        let reply = accept(&mut session, "play nodes 100");
        attacks.extend(reply.lines().filter(|line| line.starts_with("attack")).map(str::to_owned));
        if result(&mut session).is_none() {
            let pieces = ask(&mut session, "position", "position");
            let spy = pieces.split(' ').find_map(|piece| piece.strip_suffix("=rS+*"));
            let legal = ask(&mut session, "legal", "legal");
            let capture = legal.split(' ').find(|played| spy.is_some_and(|spy| played.ends_with(spy)));
            accept(&mut session, &format!("move {}", capture.unwrap_or("pass")));
        }
        if let Some(result) = result(&mut session) {
            return (result, attacks);
        }
    }
}

#[test]
fn wins_past_a_decoy_that_would_cost_its_last_defuser() {
    // The bomb on e9 is a decoy with guards beside it. The flag's own wall is met only later.
    let red = "a1=rF a2=rB b1=rB e7=rS+ d6=r1+ f6=r2+ c6=r3+ g6=r8+ h6=r8+ b6=r8+ i6=r7+ j6=r7+";
    let blue = "j10=bF i10=bB j9=bB e9=bB* e10=b6 d9=b7 f9=b8 a10=b8 b9=bB c10=bB";
    let (result, attacks) = besiege(&format!("newgame basic maxplies=400\nsetposition red {red} {blue}"));
    assert!(result.starts_with("red"), "{result} after {attacks:?}");
    assert!(!attacks.iter().any(|attack| attack.contains(" e9 spy ")), "{attacks:?}");
}

#[test]
fn keeps_its_defuser_and_its_marshal_for_the_guard_behind_the_walls() {
    // Four of the 25 pieces that move are behind bombs, and just one way through those leads to the flag.
    const WITHIN_REACH: usize = 21;
    let start = "newgame basic maxplies=2000\nsetup red auto\nsetup blue BB45645645/B1B7837863/.B2B678.7./5FB8BS.8..";
    let is_won = |seed| {
        let (result, attacks) = besiege(&format!("setoption Seed {seed}\n{start}"));
        let before_breach: Vec<_> = attacks.iter().take_while(|it| it.split(' ').nth(4) != Some("spy")).collect();
        assert_eq!(before_breach.iter().filter(|attack| !attack.ends_with("loss")).count(), WITHIN_REACH);
        assert!(!before_breach.iter().any(|attack| attack.contains("marshal bomb")), "{attacks:?}");
        result.starts_with("red")
    };
    // The way is a guess, which must not always be the same wrong one.
    assert!((1..=6).any(is_won));
}

#[test]
fn both_sides_stand_level_at_the_start() {
    for rules in ["classic", "basic", "barrage"] {
        let mut session = session("isready");
        let mut score = |first| {
            for line in [&format!("newgame {rules} first={first}"), "setup red auto", "setup blue auto"] {
                accept(&mut session, line);
            }
            ask(&mut session, "analyse nodes 500 lines 1", "candidate")
                .split(' ')
                .nth(1)
                .unwrap()
                .parse::<f64>()
                .unwrap()
        };
        let mean = (0..5).flat_map(|_| ["red", "blue"]).map(&mut score).sum::<f64>() / 10.0;
        assert!((mean - 0.5).abs() < 0.02, "{rules}: {mean}");
    }
}

#[test]
fn a_major_that_is_thrown_at_a_known_bomb_costs_a_mark() {
    let rows = "4123344555/5666677778/8888999999/99SBBBBBBF";
    let blue = "944455566B/6677778888/8999999S12/33BBBBBF95";
    let moves = "move a4a5\nmove j7j6\nmove a5a6\nmove j6j5\nmove j4j5\nmove i7i6";
    let mut session = session(&format!("newgame classic\nsetup red {rows}\nsetup blue {blue}\n{moves}"));
    let position = ask(&mut session, "position all", "position").replace("a7=bB", "a7=bB*");
    accept(&mut session, &format!("setposition {position}"));
    let mut score = |words: &str| {
        let candidate = ask(&mut session, &format!("analyse nodes 2000 {words}"), "candidate");
        candidate.split(' ').nth(1).unwrap().parse::<f64>().unwrap()
    };
    let (best, thrown) = (score("lines 1"), score("moves a6a7"));
    assert!(best - thrown >= 0.05, "{best} and {thrown}");
}

//! Other boards, unequal armies, and positions with unknown pieces.

use crate::{accept, ask, play_out, result, session};

/// Rules for a board with as many home rows as fit. Red fills them, and blue has three pieces.
fn crowded(columns: usize, rows: usize) -> String {
    let home_rows = (rows / 2).min(4);
    let others = "9B1S8B2573964".chars().cycle().take(columns * home_rows - 1);
    let army: String = others.chain(['F']).collect();
    let lakes = if rows > 2 * home_rows { format!("b{}", home_rows + 1) } else { "off".to_owned() };
    let bombs = if columns.is_multiple_of(2) { "once" } else { "stay" };
    format!("classic size={columns}x{rows} homerows={home_rows} lakes={lakes} army={army} bluearmy=1BF bombs={bombs}")
}

#[test]
fn sets_up_and_plays_on_every_size_of_board() {
    for columns in 3..=10 {
        for rows in 3..=10 {
            let rules = crowded(columns, rows);
            let mut session = session(&format!("newgame {rules} maxplies=12\nsetup red auto\nsetup blue auto"));
            assert_eq!(result(&mut session), None, "{rules}: red is walled in");
            // Where the homes touch, red may fairly capture blue's only mover at once, or lose its own.
            let first = accept(&mut session, "play nodes 100");
            assert!(
                !first.contains("result red no-moves") || first.contains("remove blue"),
                "{rules}: blue is walled in"
            );
            play_out(&mut session, 100);
        }
    }
}

#[test]
fn keeps_its_flag_at_the_back_of_a_short_board() {
    let mut session = session("newgame quick");
    for side in ["red", "blue"] {
        let setups = (0..40).map(|_| ask(&mut session, &format!("setup {side} auto"), "setup"));
        let is_at_back = |rows: &String| rows.rsplit('/').next().unwrap().contains('F');
        assert!(setups.filter(is_at_back).count() >= 30, "{side}");
    }
}

#[test]
fn wins_with_no_miner_where_bombs_go_off_once() {
    let position = "a1=rF b1=r9 c1=r9 c2=r5 a5=bF* a4=bB* b5=bB* e5=b7* c5=bB* d4=bB*";
    let rules = "classic size=5x5 homerows=2 lakes=off army=599F bluearmy=7BBBBF bombs=once maxplies=60 passing=on";
    let mut session = session(&format!("newgame {rules}\nsetposition red {position}"));
    assert!(play_out(&mut session, 500).starts_with("red"), "{}", accept(&mut session, "record"));
}

#[test]
fn advises_in_a_position_with_unknown_pieces() {
    let position = "a1=rF e4=rS j1=r2 e5=b1+* i10=b? j10=b? a9=b?+ lost blue 899S";
    let mut session = session(&format!("newgame barrage\nsetposition red {position}"));
    assert_eq!(ask(&mut session, "go nodes 2000", "bestmove"), "e4e5");
}

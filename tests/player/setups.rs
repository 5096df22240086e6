//! Setups from `auto`.

use std::collections::HashSet;

use crate::{accept, ask, session};

/// Setups as their rows in one string, the front row first.
fn drawn(rules: &str, count: usize) -> Vec<Vec<u8>> {
    let mut session = session(&format!("newgame {rules}"));
    (0..count).map(|_| ask(&mut session, "setup red auto", "setup red").replace('/', "").into_bytes()).collect()
}

fn place(setup: &[u8], glyph: u8) -> usize {
    setup.iter().position(|&it| it == glyph).unwrap()
}

fn neighbours(place: usize) -> impl Iterator<Item = usize> {
    (0..40usize).filter(move |other| (other / 10).abs_diff(place / 10) + (other % 10).abs_diff(place % 10) == 1)
}

#[test]
fn setups_are_sound_and_varied() {
    for rules in ["classic", "basic"] {
        let setups = drawn(rules, 200);
        let percent = |holds: &dyn Fn(&[u8]) -> bool| setups.iter().filter(|setup| holds(setup)).count() / 2;
        assert_eq!(setups.iter().collect::<HashSet<_>>().len(), 200);
        assert!(percent(&|setup| place(setup, b'F') >= 20) >= 99, "{rules}");
        assert!(percent(&|setup| neighbours(place(setup, b'F')).all(|next| setup[next] == b'B')) >= 70, "{rules}");
        assert!(percent(&|setup| place(setup, b'1') < 20) < 85, "{rules}");
        assert!(percent(&|setup| [0, 1, 4, 5, 8, 9].iter().any(|&mouth| setup[mouth] == b'B')) >= 20, "{rules}");
        assert!(percent(&|setup| place(setup, b'1') < 30 && place(setup, b'2') < 30) >= 95, "{rules}");
        let is_blocked = |setup: &Vec<u8>| [0, 4, 8].iter().any(|&lane| &setup[lane..lane + 2] == b"BB");
        assert!(!setups.iter().any(is_blocked), "{rules}");
        for (glyph, square) in b"F12S".iter().flat_map(|&glyph| (0..40).map(move |square| (glyph, square))) {
            assert!(percent(&|setup| setup[square] == glyph) < 20, "{rules}: {} on {square}", char::from(glyph));
        }
    }
}

#[test]
fn a_side_is_walled_in_only_when_nothing_else_fits() {
    let bombs = "B".repeat(38);
    let lanes_but_one = "a4=B b4=B e4=B f4=B i4=B";
    for (rules, given, can_move) in [
        (format!("classic army=1F{bombs}"), String::new(), true),
        ("classic".to_owned(), lanes_but_one.to_owned(), true),
        ("classic".to_owned(), format!("{lanes_but_one} j4=B"), false),
        (format!("classic army=1F{}", &bombs[1..]), format!("{lanes_but_one} j4=B"), true),
        (format!("classic army=1F{}", &bombs[1..]), "a1=1".to_owned(), true),
    ] {
        let mut session = session("isready");
        for _ in 0..10 {
            accept(&mut session, &format!("newgame {rules}"));
            accept(&mut session, "setup blue auto");
            let reply = accept(&mut session, &format!("setup red {given} auto"));
            assert_eq!(reply.contains("turn red"), can_move, "{rules} with {given}: {reply}");
        }
    }
}

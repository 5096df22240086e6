//! Guesses at the ranks that one player of a real game never saw.

use stratego::{Record, Session, Side, Viewer};

use crate::{data, real_games};

#[test]
fn each_players_record_of_a_gravon_game_has_a_deal_at_every_ply() {
    let games: Vec<_> = real_games().into_iter().filter(|game| game.file.starts_with("gravon/")).collect();
    assert_eq!(games.len(), 18);
    for (game, side) in games.iter().flat_map(|game| Side::ALL.map(|side| (game, side))) {
        let one_sided = Record::load(data(&game.file)).unwrap().as_seen_by(Viewer::Player(side));
        let mut session = Session::new();
        for line in one_sided.to_string().lines() {
            assert!(session.reply(line).ends_with("ok\n"), "{}: {line}", game.file);
        }
        for ply in 0..=game.plies {
            let place = format!("{} as {side} saw it, at ply {ply}", game.file);
            let reply = session.reply(format!("at {ply} deal"));
            let script = reply.strip_suffix("ok\n").unwrap_or_else(|| panic!("{place}: {reply}"));
            let dealt = script.replace("record ", "").parse::<Record>().unwrap().into_game();
            assert!(!dealt.is_blind() && dealt.history().len() == ply, "{place}");
            let seen = dealt.view(Viewer::Player(side)).position();
            assert_eq!(session.reply(format!("at {ply} position {side}")), format!("position {seen}\nok\n"), "{place}");
        }
    }
}

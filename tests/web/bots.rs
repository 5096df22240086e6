//! `stratego connect --bot`.

use crate::common::ENGINE;
use crate::pipe::Pipe;
use crate::seats::returning;
use crate::server::{Client, Server, Talk, field};

fn seat_bot(link: &str, command: &str, more: &[&str]) -> Pipe {
    Pipe::with(&[&[link, "--bot", command, "--nodes", "20"], more].concat())
}

/// Plays a side with a liking for long moves and attacks, until the game has that many plies or a result.
fn play_until(person: &mut Client, side: &str, plies: usize) -> String {
    loop {
        let status = person.ok("status");
        if status.contains("result") || field(&status, "ply").parse::<usize>().unwrap() >= plies {
            return status;
        }
        if status.contains(&format!("turn {side}")) {
            let legal = field(&person.ok("legal"), "legal");
            let row = |played: &&str| played.rsplit(char::is_alphabetic).next().unwrap().parse::<i8>().unwrap();
            let moves = legal.split(' ').filter(|&played| played != "pass");
            let furthest = moves.max_by_key(|played| if side == "red" { row(played) } else { -row(played) });
            person.ok(&format!("move {}", furthest.unwrap_or("pass")));
        } else {
            person.ok("wait");
        }
    }
}

#[test]
fn a_bot_of_either_protocol_plays_a_whole_game_on_either_side() {
    let server = Server::start();
    let (native, ucc) = (format!("'{ENGINE}'"), format!("ucc:'{ENGINE}' ucc --movetime 1"));
    for (command, side, rules, clock) in [
        (&native, "red", "basic", "status"),
        (&native, "blue", "quick", "clock 6000000 inc 10"),
        (&ucc, "red", "ucc2012", "status"),
        (&ucc, "blue", "ucc2012", "status"),
    ] {
        let mut person = server.socket("");
        let invitation = field(&person.ok(&format!("table open {side} {rules} maxplies=41")), "invite");
        person.ok(&format!("{clock}\nsetup {side} auto"));
        let mut bot = seat_bot(&invitation, command, &[]);
        let result = field(&play_until(&mut person, side, usize::MAX), "result");
        assert!(!result.contains("resignation"), "{command}: {:?}", bot.end());
        assert!(bot.line().starts_with("seat ") && bot.line().starts_with("key "));
        assert_eq!(bot.line(), format!("result {result}"));
        assert_eq!(bot.end(), (Some(0), String::new()));
    }
}

#[test]
fn a_bot_declines_offers_and_takes_a_game_up_again_by_its_key() {
    let (server, command) = (Server::start(), format!("'{ENGINE}'"));
    let mut person = server.socket("");
    let invitation = field(&person.ok("table open red classic"), "invite");
    let mut first = seat_bot(&invitation, &command, &[]);
    let key = field(&[first.line(), first.line()].join("\n"), "key");
    person.ok("setup red auto");
    play_until(&mut person, "red", 2);
    person.ok("offer undo");
    person.wait_for("declined blue undo");
    drop(first);

    let mut second = seat_bot(&invitation, &command, &["--key", &key]);
    assert!(play_until(&mut person, "red", 4).contains("ply 4"));
    returning(&server, &key).ok("resign blue");
    assert_eq!(second.end(), (Some(0), String::new()));
}

#[test]
fn a_bot_that_cannot_start_spends_no_invitation_and_one_that_fails_resigns() {
    let server = Server::start();
    let mut person = server.socket("");
    let opened = person.ok("table open red");
    for (link, command, cause) in [
        ("invite", "./no-such-bot", "cannot start"),
        ("watch", "cat", "needs an invitation"),
        ("invite", "sh -c 'echo error no'", "the bot resigns"),
        ("invite", "cat", "spent"),
    ] {
        let (code, stderr) = seat_bot(&field(&opened, link), command, &[]).end();
        assert!(code == Some(1) && stderr.contains(cause), "{command}: {stderr}");
    }
    assert_eq!(field(&person.ok("status"), "result"), "red resignation");
}

const POSITION: &str = "setposition blue a1=rF b2=r1 c4=r9 c7=b9 h8=b2 j10=bF";

#[test]
fn a_bot_plays_at_a_table_that_began_with_a_position() {
    let server = Server::start();
    for command in [&format!("'{ENGINE}'"), "builtin:"] {
        for side in ["red", "blue"] {
            let mut person = server.socket("");
            let invitation = field(&person.ok(&format!("table open {side} classic maxplies=12")), "invite");
            person.ok(POSITION);
            let mut bot = seat_bot(&invitation, command, &[]);
            let status = play_until(&mut person, side, usize::MAX);
            assert!(!status.contains("resignation") && field(&status, "ply") != "0", "{status}: {:?}", bot.end());
            assert_eq!(bot.end(), (Some(0), String::new()));
        }
    }
}

#[test]
fn a_bot_that_takes_no_position_leaves_the_game_to_its_key_and_is_shown_no_hidden_rank() {
    let server = Server::start();
    // This one shows what it was sent.
    let native = r#"sh -c 'read x; echo ok; read x; echo "error $x"'"#;
    for (command, cause) in [(native, "a1=r? b2=r? c4=r? c7=b9"), (&format!("ucc:'{ENGINE}' ucc"), "from a position")] {
        let mut person = server.socket("");
        let invitation = field(&person.ok("table open red ucc2012"), "invite");
        person.ok(POSITION);
        let (code, stderr) = seat_bot(&invitation, command, &[]).end();
        assert!(code == Some(1) && stderr.contains(cause) && stderr.contains("its key"), "{stderr}");
        assert_eq!(field(&person.ok("status"), "turn"), "blue");
    }
}

#[test]
fn a_bot_plays_rematches_under_its_name() {
    let server = Server::start();
    let mut person = server.socket("");
    let invitation = field(&person.ok("table open red quick"), "invite");
    let mut bot = seat_bot(&invitation, &format!("'{ENGINE}'"), &["--games", "2", "--name", "Bot"]);
    person.wait_for("named blue \"Bot\"");
    person.ok("resign red\noffer rematch");
    person.wait_for("waiting blue");
    person.ok("resign blue");
    let lines = [(); 5].map(|()| bot.line());
    assert_eq!(lines[2..], ["result blue resignation", "seat red", "result red resignation"]);
    assert_eq!(bot.end(), (Some(0), String::new()));
    assert!(person.ok("table record 2").contains("record tag Red \"Bot\"\n"));
}

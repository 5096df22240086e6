//! Sessions that outlive their connections.

use crate::server::{MANUAL_CLOCK, START, Server, Talk, eventually, field};
use crate::storage::database;

#[test]
fn a_session_is_resumed_with_its_game_and_its_seat() {
    let server = Server::start();
    let (mut first, id) = server.session("new");
    first.ask("seat red");
    first.ask(START);
    let position = first.ask("play nodes 1\nposition");
    drop(first);

    let (mut second, same) = server.session(&id);
    assert_eq!(same, id);
    assert_eq!(second.ask("position"), position);
    assert!(second.ask("seat blue").starts_with("error forbidden "));
    assert!(second.ask("newgame\nposition all").starts_with("error forbidden "));
}

#[test]
fn sessions_share_nothing() {
    let server = Server::start();
    let ((mut first, first_id), (mut second, second_id)) = (server.session("new"), server.session("new"));
    assert!(first_id.len() == 32 && first_id != second_id);
    first.ask(START);
    assert_eq!(second.ask("status"), "ply 0\nwaiting red blue\nok");
}

#[test]
fn an_unknown_id_is_refused() {
    let server = Server::start();
    for id in ["", "mine", &server.token] {
        let refusal = (4404, "there is no such session; it has ended or expired".to_owned());
        assert_eq!(server.socket(&format!("?session={id}")).next(), Err(refusal));
    }
}

#[test]
fn quit_ends_a_session_for_good() {
    let server = Server::start();
    let (mut client, id) = server.session("new");
    assert_eq!(client.ask("quit"), "ok");
    assert_eq!(client.farewell().0, 1000);
    assert_eq!(server.socket(&format!("?session={id}")).farewell().0, 4404);
}

#[test]
fn resuming_takes_a_session_from_a_connection_in_mid_search() {
    let server = Server::start();
    let (mut first, id) = server.session("new");
    first.ask(START);
    first.send("isready\ngo infinite");
    first.reply();
    assert_eq!(server.session(&id).0.ask("status"), "ply 0\nturn red\nok");
    assert_eq!(first.farewell(), (4409, "another connection has resumed this session".to_owned()));
}

#[test]
fn a_client_that_stops_reading_holds_up_no_one_and_can_be_resumed() {
    let server = Server::start();
    let (mut stalled, id) = server.session("new");
    stalled.ask(START);
    stalled.flood("help");
    assert_eq!(server.socket("").ask("isready"), "readyok\nok");
    assert_eq!(server.session(&id).0.ask("status"), "ply 0\nturn red\nok");
}

#[test]
fn a_session_outlasts_a_kill_with_all_that_it_had() {
    const BEFORE: &str = "setoption Seed 7\nsetoption Level 2\nnewgame barrage\nsetup red auto\nsetup blue auto\n\
                          tag Red \"A \\\"b\\\"\"\nplay nodes 9\nplay nodes 9\ncomment x\nplay nodes 9\nundo 2";
    let mut server = Server::start();
    let (mut steady, (mut kept, id)) = (stratego::Session::new(), server.session("new"));
    BEFORE.lines().for_each(|line| drop(steady.reply(line)));
    kept.ok(BEFORE);
    for line in ["redo 2", "record", "newgame", "setup red auto", "setup blue auto", "setoption Format json", "status"]
    {
        server.restart(&[]);
        assert_eq!(server.session(&id).0.ask(line), steady.reply(line).trim_end(), "{line}");
    }
}

#[test]
fn a_session_expires_only_once_it_has_had_no_connection_for_twelve_hours() {
    const HOUR: u32 = 60 * 60 * 1000;
    let mut server = Server::with(MANUAL_CLOCK);
    let ((mut idle, idle_id), (_busy, busy_id)) = (server.session("new"), server.session("new"));
    idle.ok(START);
    idle.close();
    server.advance(13 * HOUR);
    server.restart(MANUAL_CLOCK);
    let count =
        |table| database(&server.home).query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0));
    eventually("the idle session is deleted", || count("sessions") == Ok(1));
    assert_eq!(count("changes"), Ok(0));
    assert_eq!(server.socket(&format!("?session={idle_id}")).farewell().0, 4404);
    assert_eq!(field(&server.session(&busy_id).0.ok("status"), "ply"), "0");
}

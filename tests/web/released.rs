//! The data folder that `kill -9` left of the release's server, with its latest changes only in the write-ahead log.
//!
//! The release wrote everything in `sample/v1-killed`, the expected replies too, so never make it anew.

use std::fs;
use std::sync::Arc;

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;
use tungstenite::Message;

use crate::frozen::thaw;
use crate::seats::returning;
use crate::server::{PATIENCE, Server, Talk, field, new_home, web};
use crate::shelf::notes;
use crate::storage::export;

/// The records of its finished games.
const GAMES: &str = include_str!("sample/v1-killed/games.txt");
/// Paragraphs that each begin with a socket's address, and go on with commands and their replies.
const SESSIONS: &str = include_str!("sample/v1-killed/sessions.txt");

fn thawed() -> Arc<TempDir> {
    let home = new_home();
    thaw("web/sample/v1-killed/data", &home.path().join("data"));
    home
}

/// Something that the release told its clients before it was killed.
fn told(pointer: &str) -> Value {
    let answers: Value = serde_json::from_str(include_str!("sample/v1-killed/answers.json")).unwrap();
    answers.pointer(pointer).unwrap().clone()
}

fn told_text(pointer: &str) -> String {
    told(pointer).as_str().unwrap().to_owned()
}

fn assert_whole(server: &Server) {
    assert_eq!(server.token, told_text("/token"));
    assert_eq!(notes(server), told("/shelf"));
    assert_eq!(export(&server.home).concat(), GAMES);
    for session in SESSIONS.trim_end().split("\n\n") {
        let (address, exchanges) = session.split_once("\n> ").unwrap();
        let mut client = server.socket(address.strip_prefix("socket").unwrap());
        for exchange in exchanges.split("\n> ") {
            let (command, reply) = exchange.split_once('\n').unwrap();
            match reply.strip_prefix("error ") {
                Some(code) => client.refused(command, code),
                None => assert_eq!(client.ask(command), reply, "{command}"),
            }
        }
    }
    let invitation = told_text("/unused_invitation");
    assert_eq!(field(&server.socket_by(&invitation, "").ok(&format!("table join {invitation}")), "seat"), "red");
}

#[test]
fn the_main_file_alone_lacks_most_of_the_games() {
    let home = thawed();
    let alone = home.path().join("alone.sqlite");
    fs::copy(home.path().join("data/tables.sqlite"), &alone).unwrap();
    let finished = Connection::open(alone).unwrap().query_row("SELECT count(*) FROM games", [], |row| row.get(0));
    assert_eq!((finished, GAMES.matches("newgame").count()), (Ok(1), 3));
}

#[test]
fn it_opens_whole() {
    assert_whole(&Server::run(thawed(), web(&[])));
}

#[test]
fn it_is_still_whole_after_another_kill() {
    let mut server = Server::run(thawed(), web(&[]));
    server.restart(&[]);
    assert_whole(&server);
}

#[test]
fn its_games_are_exported_before_any_server_has_opened_it() {
    assert_eq!(export(&thawed()).concat(), GAMES);
}

#[test]
fn its_clock_runs_on() {
    let server = Server::run(thawed(), web(&[]));
    let (before, now) = (told_text("/timed/clock"), returning(&server, &told_text("/timed/key")).ok("clock"));
    assert_eq!([field(&now, "running"), field(&now, "clock red")], ["blue".to_owned(), field(&before, "clock red")]);
    let [before, left] = [before, now].map(|clocks| field(&clocks, "clock blue").parse::<u128>().unwrap());
    // A crash gives the player to move at most half a second back.
    assert!((before - PATIENCE.as_millis()..=before + 500).contains(&left), "{left} of {before}");
}

#[test]
fn its_computer_plays_on() {
    let server = Server::run(thawed(), web(&[]));
    let mut person = returning(&server, &told_text("/computer_key"));
    person.ok("move j7j6");
    person.wait_for("ply 3");
}

#[test]
fn a_numbered_command_whose_reply_was_lost_gets_it_and_its_session_goes_on() {
    let server = Server::run(thawed(), web(&[]));
    for session in [told("/numbered/0"), told("/numbered/1")] {
        let mut client = server.socket(&format!("?client={}", session["client"].as_str().unwrap()));
        client.send(&json!({ "resume": session["resume"] }).to_string());
        assert!(client.line().starts_with(r#"{"resumed":"#));
        for (command, reply) in serde_json::from_value::<Vec<(String, String)>>(session["exchanges"].clone()).unwrap() {
            client.0.send(Message::binary(command)).unwrap();
            let answer: Value = serde_json::from_str(&client.line()).unwrap();
            assert_eq!(answer["reply"]["text"], reply);
        }
    }
}

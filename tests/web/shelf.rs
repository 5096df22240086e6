//! The shelf: notes, and games that outlast the server.

use serde_json::{Value, json};

use crate::server::{Client, MANUAL_CLOCK, START, Server, Talk, assert_response, eventually, field, secret_of};
use crate::storage::{database, stored_time};

const NAME: &str = "0123456789abcdef0123456789abcdef";

/// The status and the body, which under HTTP/1.0 comes in no chunks.
pub fn request(server: &Server, address: &str, method: &str, path: &str, body: &str) -> (u16, String) {
    let (secret, host, length) = (secret_of(address), &server.host, body.len());
    let head = format!("{method} /{secret}/{path} HTTP/1.0\r\nHost: {host}\r\nContent-Length: {length}");
    let response = server.exchange(format!("{head}\r\n\r\n{body}"));
    let (head, body) = response.split_once("\r\n\r\n").unwrap();
    (head.split(' ').nth(1).unwrap().parse().unwrap(), body.to_owned())
}

pub fn notes(server: &Server) -> Value {
    serde_json::from_str(&request(server, &server.address, "GET", "shelf", "").1).unwrap()
}

pub fn change(server: &Server, method: &str, name: &str, note: &str) -> u16 {
    request(server, &server.address, method, &format!("shelf/{name}"), note).0
}

#[test]
fn a_note_and_its_game_outlast_a_kill_until_they_are_deleted() {
    let (mut server, query) = (Server::start(), format!("?game={NAME}"));
    let mut client = server.socket(&query);
    client.ok(&format!("{START}\nplay nodes 1"));
    let record = client.ok("record");
    assert_eq!(change(&server, "PUT", NAME, r#"{"title":"old"}"#), 204);
    assert_eq!(change(&server, "PUT", NAME, r#"{"title":"Zoë"}"#), 204);

    server.restart(&[]);
    assert_eq!(notes(&server), json!({ NAME: { "title": "Zoë" } }));
    assert_eq!(server.socket(&query).ok("record"), record);
    assert_eq!(change(&server, "DELETE", NAME, ""), 204);
    assert_eq!(notes(&server), json!({}));
    assert_eq!(server.socket(&query).ok("record"), "record newgame basic\nok");
}

#[test]
fn a_second_connection_takes_the_game_over() {
    let (server, query) = (Server::start(), format!("?game={NAME}"));
    let mut first = server.socket(&query);
    first.ok(START);
    assert_eq!(server.socket(&query).ok("status"), "ply 0\nturn red\nok");
    assert_eq!(first.next().unwrap_err().0, 4409);
}

#[test]
fn a_link_does_not_reach_the_shelf() {
    let server = Server::start();
    let link = field(&server.socket("").ok("table open red"), "invite");
    let item = format!("shelf/{NAME}");
    for (method, path) in [("GET", "shelf"), ("PUT", &item), ("DELETE", &item)] {
        assert_eq!(request(&server, &link, method, path, "").0, 403, "{method}");
    }
    assert_eq!(server.socket_by(&link, &format!("?game={NAME}")).next().unwrap_err().0, 4404);
    let about: Value = serde_json::from_str(&request(&server, &link, "GET", "about", "").1).unwrap();
    assert_eq!(about, json!({ "access": "link", "base": format!("http://{}", server.host) }));
}

#[test]
fn a_bad_name_or_note_is_refused() {
    let server = Server::start();
    assert_eq!(change(&server, "PUT", "mine", "{}"), 400);
    assert_eq!(change(&server, "PUT", NAME, "[1]"), 400);
    assert_eq!(change(&server, "PUT", NAME, &json!({ "text": "x".repeat(16 << 10) }).to_string()), 413);
    assert_eq!(notes(&server), json!({}));
}

#[cfg(target_os = "linux")]
#[test]
fn a_move_that_cannot_be_stored_is_taken_back() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let server = Server::start();
    let mut client = server.socket(&format!("?game={NAME}"));
    client.ok(START);
    let full = Rlimit { current: Some(0), ..getrlimit(Resource::Fsize) };
    prlimit(Some(Pid::from_child(&server.child)), Resource::Fsize, full).unwrap();
    client.refused("resign red", "io");
    assert_eq!(client.ok("status"), "ply 0\nturn red\nok");
}

fn game(server: &Server) -> Client {
    server.socket(&format!("?game={NAME}"))
}

#[test]
fn reconnecting_gives_back_no_time_and_undoes_no_loss() {
    let mut server = Server::with(MANUAL_CLOCK);
    game(&server).ok(&format!("{START}\nclock 1000"));
    server.advance(400);
    assert_eq!(field(&game(&server).ok("clock"), "clock red"), "600");
    server.advance(600);
    assert_eq!(game(&server).ok("status"), "ply 0\nresult blue timeout\nok");
    server.restart(MANUAL_CLOCK);
    assert_eq!(game(&server).ok("wait"), "result blue timeout\nok");
}

#[test]
fn the_time_of_a_running_turn_is_stored_with_no_command() {
    let server = Server::start();
    game(&server).ok(&format!("{START}\nclock 1000000"));
    let at_start = stored_time(&server);
    eventually("the time is stored", || stored_time(&server) > at_start + 300);
    assert!(stored_time(&server) < at_start + 60_000, "an idle server stores the time once a minute");
}

#[test]
fn the_seat_is_kept_and_may_be_named_again_but_not_changed() {
    let mut server = Server::start();
    game(&server).ok(&format!("seat red\n{START}"));
    server.restart(&[]);
    let mut client = game(&server);
    client.refused("position all", "forbidden");
    client.refused("seat red casual", "forbidden");
    client.refused("seat blue", "forbidden");
    client.ok("seat red");
}

#[test]
fn a_move_stores_little_and_a_journal_stays_in_proportion_to_its_game() {
    let server = Server::start();
    let stored = || -> i64 {
        database(&server.home).query_row("SELECT sum(length(entries)) FROM changes", [], |row| row.get(0)).unwrap()
    };
    let newest = || -> i64 {
        let query = "SELECT length(entries) FROM changes ORDER BY id DESC";
        database(&server.home).query_row(query, [], |row| row.get(0)).unwrap()
    };
    let (mut client, text) = (game(&server), "x".repeat(16_000));
    client.ok("setup red auto\nsetup blue auto");
    client.ok(&format!("tag Event {text}\npass"));
    assert!(newest() < 100, "{}", newest());
    client.ok(&format!("tag Event {text}\n").repeat(40));
    assert!(stored() < 120_000, "{}", stored());
    assert_eq!(game(&server).ok("history"), "history pass\nok");
}

#[test]
fn a_kept_sessions_id_is_no_name_on_the_shelf() {
    let server = Server::start();
    let (mut kept, id) = server.session("new");
    kept.ok(START);
    assert_eq!(server.socket(&format!("?game={id}")).ok("newgame\nstatus"), "ply 0\nwaiting red blue\nok");
    assert_eq!(kept.ok("status"), "ply 0\nturn red\nok");
    assert_eq!(server.session(&id).0.ok("status"), "ply 0\nturn red\nok");
}

#[test]
fn a_game_that_is_deleted_while_it_is_open_is_stored_whole_at_its_next_change() {
    let server = Server::start();
    let mut client = game(&server);
    client.ok(START);
    assert_eq!(change(&server, "DELETE", NAME, ""), 204);
    let record = client.ok("resign red\nrecord");
    assert_eq!(game(&server).ok("record"), record);
}

#[test]
fn an_allowed_origin_may_use_the_shelf_and_no_other_may() {
    let server = Server::with(&["--allow-origin", "http://localhost:5173"]);
    let from = |origin: &str, method: &str, path: &str| {
        let head = format!("{method} /{}/{path} HTTP/1.1\r\nHost: {}\r\nOrigin: {origin}", server.token, server.host);
        server.exchange(format!("{head}\r\nAccess-Control-Request-Method: PUT\r\n\r\n"))
    };
    let (item, welcome) = (format!("shelf/{NAME}"), "Access-Control-Allow-Origin: http://localhost:5173");
    let preflight = from("http://localhost:5173", "OPTIONS", &item);
    assert_response(&preflight, 200, welcome);
    assert_response(&preflight, 200, "Access-Control-Allow-Methods: GET,PUT,DELETE");
    assert_response(&from("http://localhost:5173", "GET", "shelf"), 200, welcome);
    assert_response(&from("http://localhost:5173", "PUT", &item), 400, welcome);
    let refusal = from("http://localhost:5174", "OPTIONS", &item);
    assert!(refusal.starts_with("HTTP/1.1 403") && !refusal.contains("Access-Control"), "{refusal}");
}

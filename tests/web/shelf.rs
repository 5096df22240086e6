//! The shelf: notes, and games that outlast the server.

use serde_json::{Value, json};

use crate::server::{START, Server, Talk, field, secret_of};

const NAME: &str = "0123456789abcdef0123456789abcdef";

/// The status and the body, which under HTTP/1.0 comes in no chunks.
fn request(server: &Server, address: &str, method: &str, path: &str, body: &str) -> (u16, String) {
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

//! Each cap, its refusal, and what frees a place again.

use std::io::Write;

use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::server::{Client, START, Server, assert_response, eventually};

/// Takes every socket but one.
fn crowd(server: &Server) -> Vec<Client> {
    let mut clients: Vec<_> = (1..32).map(|_| server.socket("")).collect();
    clients.iter_mut().for_each(|client| assert_eq!(client.ask("isready"), "readyok\nok"));
    clients
}

fn has_room(server: &Server) -> bool {
    server.socket("?session=new").next().is_ok()
}

#[test]
fn connections() {
    let server = Server::start();
    let mut silent: Vec<_> = (0..128).map(|_| server.connect()).collect();
    assert_response(&server.get("/"), 503, "128 connections");
    silent.pop();
    eventually("the page is served again", || server.get("/").starts_with("HTTP/1.1 200 "));
}

#[test]
fn half_a_request_holds_up_no_one() {
    let server = Server::start();
    let mut slow = server.connect();
    slow.write_all(b"GET / HT").unwrap();
    assert_response(&server.get("/"), 200, "text/html");
}

#[test]
fn the_size_of_a_request() {
    let server = Server::start();
    for headers in [format!("Cookie: {}\r\n", "x".repeat(64 << 10)), "A: b\r\n".repeat(101)] {
        assert_response(&server.exchange(format!("GET / HTTP/1.1\r\n{headers}\r\n")), 431, "100 headers and 64 KiB");
    }
}

#[test]
fn sockets() {
    let server = Server::start();
    let (_crowd, last) = (crowd(&server), server.session("new").0);
    let refusal = (1013, "this server takes 32 sockets at a time; close one and try again".to_owned());
    assert_eq!(server.socket("").next(), Err(refusal));
    assert_response(&server.get("/"), 200, "text/html");
    last.close();
    assert!(has_room(&server));
}

/// A socket's place is free only once its search has ended.
#[test]
fn a_closed_socket_ends_its_search_even_behind_a_full_queue() {
    for backlog in [false, true] {
        let server = Server::start();
        let (_crowd, mut last) = (crowd(&server), server.socket(""));
        last.ask(START);
        last.send("isready\ngo movetime 100000000");
        last.reply();
        if backlog {
            last.flood("isready");
        }
        assert!(!has_room(&server));
        drop(last);
        eventually("the search ends", || has_room(&server));
    }
}

#[test]
fn the_size_of_a_message() {
    let server = Server::start();
    let (mut client, id) = server.session("new");
    client.ask(START);
    assert!(client.ask(&"x".repeat(2 << 20)).starts_with("error line-too-long "));
    client.send(&"x".repeat((2 << 20) + 1));
    assert_eq!(client.farewell(), (1009, "a message has at most 2 MiB".to_owned()));

    let mut client = server.session(&id).0;
    assert_eq!(client.ask("status"), "ply 0\nturn red\nok");
    for kind in [Data::Text, Data::Continue, Data::Continue] {
        client.0.send(Message::Frame(Frame::message(vec![b'x'; 1 << 20], OpCode::Data(kind), false))).unwrap();
    }
    assert_eq!(client.farewell().0, 1009);
}

#[test]
fn threads() {
    let server = Server::start();
    for mut client in [server.socket(""), server.session("new").0] {
        assert_eq!(client.ask("setoption Threads 4"), "ok");
        assert!(
            client.ask("setoption Threads 5").starts_with("error bad-option Threads takes a whole number from 1 to 4")
        );
    }
}

#[test]
fn kept_games() {
    let server = Server::start();
    let keep = |_| {
        let (client, id) = server.session("new");
        client.close();
        id
    };
    let ids: Vec<_> = (0..256).map(keep).collect();
    let (code, reason) = server.socket("?session=new").next().unwrap_err();
    assert!(code == 1013 && reason.contains("keeps 256 games"), "{reason}");
    assert_eq!(server.socket("").ask("isready"), "readyok\nok");

    let mut oldest = server.session(&ids[0]).0;
    oldest.send("quit");
    oldest.farewell();
    assert!(has_room(&server));
}

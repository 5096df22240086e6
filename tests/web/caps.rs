//! Each cap, its refusal, and what frees a place again.

use std::io::{Read, Write};

use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::seats::Seats;
use crate::server::{Client, START, Server, Talk, assert_response, eventually, field, new_home};

/// With 288 files it has room for 224 connections and 160 sockets: 150 for the token, and 10 for each link.
#[cfg(unix)]
fn small_server() -> Server {
    Server::limited(new_home(), "-n 288")
}

fn crowd(server: &Server, link: &str, count: usize) -> Vec<Client> {
    let mut clients: Vec<_> = (0..count).map(|_| server.socket_by(link, "")).collect();
    clients.iter_mut().for_each(|client| assert_eq!(client.ask("isready"), "readyok\nok"));
    clients
}

fn has_room(server: &Server) -> bool {
    server.socket("?session=new").next().is_ok()
}

#[cfg(unix)]
#[test]
fn silent_connections_make_room_for_others_and_push_out_no_socket() {
    let server = small_server();
    let mut seats = Seats::playing(&server);
    let mut silent: Vec<_> = (0..400).map(|_| server.connect()).collect();
    assert_response(&server.get("/"), 200, "text/html");
    assert!(has_room(&server));
    seats.red.ok("move a4a5");
    assert_eq!(silent[0].read(&mut [0]).unwrap(), 0);
}

#[cfg(target_os = "linux")]
#[test]
fn the_soft_limit_on_files_is_raised() {
    let server = Server::limited(new_home(), "-S -n 200");
    crowd(&server, &server.address, 300);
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
        assert_response(&server.exchange(format!("GET / HTTP/1.1\r\n{headers}\r\n")), 431, "Too Large");
    }
}

#[cfg(unix)]
#[test]
fn neither_the_token_nor_a_link_can_take_all_sockets() {
    let server = small_server();
    let (mut opener, _) = server.session("new");
    let opened = opener.ok("table open red");
    let _owners = crowd(&server, &server.address, 149);
    let refusal = |most| Err((1013, format!("this server takes {most} sockets at a time; close one and try again")));
    assert_eq!(server.socket("").next(), refusal(150));
    assert_response(&server.get("/"), 200, "text/html");
    server.socket_by(&field(&opened, "invite"), "").ok("isready");
    drop(opener);
    eventually("the socket is free", || has_room(&server));

    let server = small_server();
    let opened = server.socket("").ok("table open red");
    let _spectators = crowd(&server, &field(&opened, "watch"), 10);
    assert_eq!(server.socket_by(&field(&opened, "watch"), "").next(), refusal(10));
    server.socket_by(&field(&opened, "invite"), "").ok("isready");
}

/// A socket's place is free only once its search has ended.
#[cfg(unix)]
#[test]
fn a_closed_socket_ends_its_search_even_behind_a_full_queue() {
    for backlog in [false, true] {
        let server = small_server();
        let (_crowd, mut last) = (crowd(&server, &server.address, 149), server.socket(""));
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
    let watch = field(&server.socket("").ok("table open red"), "watch");
    let keep = |_| {
        let mut client = server.socket_by(&watch, "?session=new");
        let id = field(&client.line(), "session");
        client.close();
        id
    };
    let ids: Vec<_> = (0..64).map(keep).collect();
    let (code, reason) = server.socket_by(&watch, "?session=new").next().unwrap_err();
    assert!(code == 1013 && reason.contains("keeps 64 games"), "{reason}");
    assert_eq!(server.socket_by(&watch, "").ask("isready"), "readyok\nok");
    assert!(has_room(&server));

    let mut oldest = server.socket_by(&watch, &format!("?session={}", ids[0]));
    oldest.send("quit");
    oldest.farewell();
    assert!(server.socket_by(&watch, "?session=new").next().is_ok());
}

#[test]
fn a_session_that_opens_tables_without_end_pushes_out_no_one() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    let mut greedy = server.socket("");
    greedy.ok(&"table open red\n".repeat(1000));
    greedy.refused("table open red", "limit");
    seats.red.ok("move a4a5");
    server.socket("").ok("table open red");
    greedy.ok("resign red\ntable open red");
    greedy.refused("table open red", "limit");
}

#[test]
fn a_link_has_only_a_few_searches_at_a_time() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    seats.red.ok("resign red");
    let mut clients = crowd(&server, &seats.watch, 5);
    for client in &mut clients {
        client.ok(START);
    }
    for client in &mut clients[1..] {
        client.send("go infinite");
        assert!(client.line().starts_with("info "));
    }
    clients[0].refused("go nodes 1", "limit");
    server.socket("").ok(&format!("{START}\ngo nodes 1"));
    clients[1].ask("stop");
    clients[0].ok("go nodes 1");
}

#[test]
fn a_spectator_who_floods_and_stalls_holds_up_no_player() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    let mut spectator = seats.spectator(&server);
    spectator.flood("board");
    seats.red.ok("move a4a5");
    seats.blue.wait_for("ply 1");
}

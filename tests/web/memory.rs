//! Greedy clients against a server whose memory the system caps. It aborts if it goes past its budget.

use std::fs;
use std::io::{Read, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rustix::process::{Pid, Resource, Rlimit, prlimit};
use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::seats::Seats;
use crate::server::{Client, Server, Talk, assert_response, eventually, field};
use crate::storage::database;

const BUDGET_MIB: u64 = 128;

/// A server that may grow by its budget and a third, as one with the default budget may grow to 1 GiB.
fn capped_server() -> (Server, Seats) {
    let server = Server::with(&["--max-memory", &BUDGET_MIB.to_string()]);
    let seats = Seats::playing(&server);
    let status = fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let used_kib: u64 = field(&status.replace('\t', " "), "VmData:").trim_end_matches("kB").trim().parse().unwrap();
    let cap = Some((used_kib << 10) + (BUDGET_MIB << 20) * 4 / 3);
    prlimit(Some(Pid::from_child(&server.child)), Resource::Data, Rlimit { current: cap, maximum: cap }).unwrap();
    (server, seats)
}

fn watch_links(server: &Server, count: usize) -> Vec<String> {
    let mut opener = server.socket("");
    (0..count).map(|_| field(&opener.ok("table open red"), "watch")).collect()
}

fn assert_tables_play_on(server: &Server, seats: &mut Seats) {
    seats.red.ok("move a4a5");
    seats.blue.wait_for("ply 1");
    assert_response(&server.get("/"), 200, "text/html");
}

/// The first line of the reply, or `None` if the client was told of the limit. The rest is left unread.
fn try_ask(client: &mut Client, line: &str) -> Option<String> {
    // A socket that has been closed takes no more, and then its close frame is still to be read.
    let _ = client.0.send(Message::text(line));
    match client.next() {
        Ok(reply) if reply.starts_with("error limit ") || reply.contains(r#""code":"limit""#) => None,
        Ok(reply) => Some(reply),
        Err((code, reason)) => {
            assert!(code == 1013 && reason.contains("memory"), "{code} {reason}");
            None
        }
    }
}

/// Lets clients of each link be greedy until one is refused. Returns them, and how many each link had.
fn exhaust(server: &Server, links: &[String], greed: impl Fn(&mut Client) -> Option<()>) -> (Vec<Client>, Vec<usize>) {
    let mut clients = Vec::new();
    let served = links.iter().map(|link| {
        let come = |_: &usize| {
            clients.push(server.socket_by(link, ""));
            greed(clients.last_mut().unwrap()).is_some()
        };
        (0..500).take_while(come).count()
    });
    let served: Vec<_> = served.collect();
    assert!(served[0] > 0 && served[0] < 500 && served[1] == served[0], "each link has its share: {served:?}");
    assert_eq!(served.last(), Some(&0), "and all links have one budget: {served:?}");
    (clients, served)
}

#[test]
fn long_games_whose_events_are_never_read() {
    let (server, mut seats) = capped_server();
    let game = "newgame basic maxquiet=0 maxplies=100000\nsetposition red a1=rF a2=r1 j9=b1 j10=bF\n".to_owned();
    let import = format!("import {}", STANDARD.encode(game + &"pass\n".repeat(20_000)));
    let links = watch_links(&server, 24);
    let (clients, _) = exhaust(&server, &links, |client| {
        try_ask(client, "setoption Format json")?;
        assert!(try_ask(client, &import)?.starts_with(r#"{"ok":true"#));
        client.send(&"events\n".repeat(20));
        // The first reply is made before the next client comes.
        client.0.get_ref().peek(&mut [0]).map(drop).ok()
    });
    assert_tables_play_on(&server, &mut seats);
    Seats::playing(&server).red.ok("move a4a5");
    drop(clients);
    eventually("the memory is free again", || try_ask(&mut server.socket_by(&links[23], ""), &import).is_some());
}

#[test]
fn tags_and_comments() {
    let (server, mut seats) = capped_server();
    let text = "x".repeat(16 << 10);
    let _clients = exhaust(&server, &watch_links(&server, 16), |client| {
        try_ask(client, "setposition red a1=rF a2=r1 j9=b1 j10=bF")?;
        client.line();
        (0..100).try_for_each(|number| {
            try_ask(client, "pass")?;
            client.reply();
            try_ask(client, &format!("tag T{number} {text}"))?;
            try_ask(client, &format!("comment {text}")).map(drop)
        })
    });
    assert_tables_play_on(&server, &mut seats);
}

#[test]
fn messages_that_never_end() {
    let (server, mut seats) = capped_server();
    let part = Message::Frame(Frame::message(vec![b'x'; 1 << 20], OpCode::Data(Data::Text), false));
    let _clients = exhaust(&server, &watch_links(&server, 16), |client| {
        let _ = client.0.send(part.clone());
        let _ = client.0.send(Message::Ping("read?".into()));
        match std::iter::repeat_with(|| client.0.read().unwrap()).find(|message| !message.is_ping()).unwrap() {
            Message::Close(Some(frame)) if u16::from(frame.code) == 1013 => None,
            Message::Pong(_) => Some(()),
            other => panic!("{other:?}"),
        }
    });
    assert_tables_play_on(&server, &mut seats);
}

#[test]
fn requests_that_never_end() {
    let (server, mut seats) = capped_server();
    let head = format!("GET / HTTP/1.1\r\nCookie: {}", "x".repeat(60 << 10));
    let mut requests: Vec<_> = (0..200).map(|_| server.connect()).collect();
    requests.iter_mut().for_each(|request| drop(request.write_all(head.as_bytes())));
    // Their 12 MiB are more than the share of all requests, so one of them is dropped.
    eventually("a request is dropped", || {
        requests.iter_mut().any(|request| {
            request.set_nonblocking(true).unwrap();
            !request.read(&mut [0]).is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock)
        })
    });
    assert_tables_play_on(&server, &mut seats);
}

#[test]
fn searches() {
    let (server, mut seats) = capped_server();
    let searching = (0..96).map_while(|_| {
        let mut client = server.socket("");
        // Red is too far ahead for playouts to take over, so the search keeps its table.
        client.ok("setposition red a1=rF a2=r1 b2=r2 c2=r3 d2=r3 e2=r4 f2=r8 j10=bF i10=bB j9=bB a10=b7");
        try_ask(&mut client, "go infinite").map(|_| client)
    });
    let searching: Vec<_> = searching.collect();
    assert!((4..20).contains(&searching.len()), "{}", searching.len());
    assert_tables_play_on(&server, &mut seats);
}

#[test]
fn a_shelf_that_is_larger_than_the_budget_is_listed() {
    const NOTES: usize = 6000;
    let (server, mut seats) = capped_server();
    let fill = "WITH RECURSIVE item (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM item WHERE n < ?1)
                INSERT INTO shelf (name, note) SELECT printf('%032x', n), printf('{\"a\":\"%016000d\"}', 0) FROM item";
    database(&server.home).execute(fill, [NOTES as i64]).unwrap();
    let request = format!("GET /{}/shelf HTTP/1.0\r\nHost: {}\r\n\r\n", server.token, server.host);
    let mut readers = [(); 8].map(|()| server.connect());
    readers.iter_mut().for_each(|reader| reader.write_all(request.as_bytes()).unwrap());
    let response = std::io::read_to_string(&mut readers[7]).unwrap();
    assert!(response.starts_with("HTTP/1.0 200") && response.ends_with("0\"}}") && response.len() > NOTES * 16_040);
    assert_tables_play_on(&server, &mut seats);
}

#[test]
fn an_ending_is_searched_without_its_tables_where_they_have_no_room() {
    let is_solved = |mib| {
        let server = Server::with(&["--max-memory", mib]);
        let mut client = server.socket("");
        client.ok("setoption Info off");
        client.ok("newgame ucc2012");
        client.ok("setposition red a1=rF* a2=rB* b1=rB* g1=r4+* j1=b5+* j10=bF* j9=bB* i10=bB*");
        client.ok("analyse nodes 100 lines 1").contains(" 1.0000 ")
    };
    assert!(is_solved("256") && !is_solved("64"));
}

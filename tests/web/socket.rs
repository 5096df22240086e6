//! The protocol over a plain socket.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tungstenite::Message;
use tungstenite::protocol::frame::Frame;
use tungstenite::protocol::frame::coding::{Data, OpCode};

use crate::common::replies;
use crate::server::{START, Server, Talk};

#[test]
fn it_answers_as_stdout_does_a_line_to_a_message() {
    let script = "isready\nsetoption Seed 7\nnewgame classic\n# a comment\n\nsetup red auto\r\nsetup blue auto\nlegal\n\
                  mvoe\ntag Red \"Zoë\"\nrecord\nsetoption Format json\nboard\nmove a1a9\nquit\nisready\n";
    let (server, expected) = (Server::start(), replies(script));
    for messages in [vec![script], script.lines().collect(), script.split_inclusive('\n').collect()] {
        let mut client = server.socket("");
        messages.iter().for_each(|message| client.send(message));
        let lines: Vec<_> = std::iter::from_fn(|| client.next().ok()).collect();
        assert_eq!(lines, expected.lines().collect::<Vec<_>>());
    }
}

#[test]
fn binary_messages_are_lines_too() {
    let server = Server::start();
    let mut client = server.socket("");
    client.0.send(Message::binary(&b"tag Red \xe9\nisready"[..])).unwrap();
    assert!(client.reply().starts_with("error syntax this line is not UTF-8"));
    assert_eq!(client.reply(), "readyok\nok");
}

#[test]
fn broken_frames_close_the_socket_with_their_cause() {
    let server = Server::start();
    for (kind, code) in [(Data::Text, 1007), (Data::Continue, 1002)] {
        let mut client = server.socket("");
        client.0.send(Message::Frame(Frame::message(&b"\xff"[..], OpCode::Data(kind), true))).unwrap();
        assert_eq!(client.farewell().0, code);
    }
}

#[test]
fn a_ping_is_answered() {
    let server = Server::start();
    let mut client = server.socket("");
    client.0.send(Message::Ping("there?".into())).unwrap();
    let answer = std::iter::repeat_with(|| client.0.read().unwrap()).find(|message| !message.is_ping());
    assert_eq!(answer, Some(Message::Pong("there?".into())));
}

#[test]
fn no_session_can_use_the_servers_files() {
    let (server, folder) = (Server::start(), tempfile::tempdir().unwrap());
    let (old, new) = (folder.path().join("old"), folder.path().join("new"));
    std::fs::write(&old, "newgame duel\n").unwrap();
    let (first, id) = server.session("new");
    first.close();
    for mut client in [server.socket(""), server.session("new").0, server.session(&id).0] {
        assert!(client.ask(&format!("load \"{}\"", old.display())).starts_with("error forbidden "));
        assert!(client.ask(&format!("save \"{}\"", new.display())).starts_with("error forbidden "));
    }
    assert!(!new.exists());
}

#[test]
fn a_file_of_750_kib_travels_as_content_in_any_encoding() {
    let game = "\u{feff}newgame duel\ntag Red \"Zoë\"\n";
    let mut file: Vec<_> = game.encode_utf16().flat_map(u16::to_le_bytes).collect();
    file.extend(b"\n\0".iter().cycle().take((750 << 10) - file.len()));
    let server = Server::start();
    let mut client = server.socket("");
    assert_eq!(client.ask(&format!("import {}", STANDARD.encode(file))), "waiting red blue\nok");
    assert!(client.ask("record").contains("tag Red \"Zoë\""));
}

#[test]
fn stop_reaches_a_search() {
    let server = Server::start();
    let mut client = server.socket("");
    client.ask(START);
    client.send("go infinite");
    client.send("stop");
    assert!(client.reply().contains("bestmove "));
    assert_eq!(client.reply(), "ok");
}

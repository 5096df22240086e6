//! Commands with ids, on a pipe, over the socket and through `connect`.

use crate::common::engine;
use crate::pipe::Pipe;
use crate::proxy::Proxied;
use crate::seats::Seats;
use crate::server::{START, Server, Talk, field};

/// Longer than any test.
const LONG: &str = "movetime 100000000";

fn everywhere(test: impl Fn(&mut dyn Talk)) {
    let server = Server::start();
    let clients: [&mut dyn Talk; 3] =
        [&mut Pipe::run(&mut engine()), &mut server.socket(""), &mut Pipe::to(&server.address)];
    for client in clients {
        client.ok(&format!("setoption Info off\n{START}"));
        test(client);
    }
}

/// Reads a line for each of these, which it must begin with.
#[track_caller]
fn expect(client: &mut (impl Talk + ?Sized), beginnings: &[&str]) {
    for beginning in beginnings {
        let line = client.line();
        assert!(line.starts_with(beginning), "{line} does not begin with {beginning}");
    }
}

#[test]
fn later_commands_do_not_wait_and_a_stop_ends_just_its_own() {
    everywhere(|client| {
        client.send(&format!("@a go infinite\n@B-2_ go {LONG}\n@w wait\n@p perft 30\n@s status\nisready"));
        expect(client, &["@s ply 0", "@s turn red", "@s ok", "readyok", "ok"]);
        client.send("stop @B-2_\n@x stop @nobody\nstop @w\nstop @p\n@a isready\ncancel @a\n@a isready");
        expect(client, &["@B-2_ bestmove ", "@B-2_ ok", "ok", "@x ok", "@w turn red", "@w ok", "ok"]);
        expect(
            client,
            &["@p error limit ", "ok", "@a error id-in-use ", "@a error cancelled ", "ok", "@a readyok", "@a ok"],
        );
    });
}

#[test]
fn a_play_is_made_when_it_is_stopped_unless_the_game_has_changed() {
    everywhere(|client| {
        let legal = field(&client.ok("legal"), "legal");
        let played = legal.split(' ').next().unwrap();
        client.send(&format!("@p play {LONG}\n@g go {LONG}"));
        client.ok(&format!("move {played}\nundo\nmove {played}"));
        client.send("stop @p\nstop");
        expect(client, &["@p error cancelled ", "ok"]);
        let best = client.line();
        assert!(legal.split(' ').any(|legal| best == format!("@g bestmove {legal}")), "{best}");
        expect(client, &["@g ok", "ok"]);

        client
            .send(&format!("undo\n@p play {LONG}\ncancel\nplay {LONG}\ncancel\n@p autoplay {LONG}\ncancel @p\nstatus"));
        expect(client, &["turn red", "ok", "@p error cancelled ", "ok", "error cancelled ", "ok"]);
        expect(client, &["@p error cancelled ", "ok", "ply 0", "turn red", "ok"]);
        client.send(&format!("@p play {LONG}\ncomment \"no change\"\nstop"));
        expect(client, &["ok", "@p bestmove "]);
        while client.line() != "@p ok" {}
        expect(client, &["ok"]);
        assert_eq!(field(&client.ok("status"), "ply"), "1");
    });
}

#[test]
fn a_stop_reaches_its_command_past_one_that_has_no_id() {
    everywhere(|client| {
        client.send("@a go infinite\ngo infinite\nisready\nstop @a");
        expect(client, &["@a bestmove ", "@a ok"]);
        client.send("cancel");
        expect(client, &["error cancelled ", "readyok", "ok", "ok", "ok"]);
    });
}

#[test]
fn at_quit_they_end_as_they_would_with_no_id() {
    everywhere(|client| {
        client.send("@a go infinite\n@a quit\n@p play nodes 3000\n@w wait\nisready");
        let mut lines = Vec::new();
        while !lines.contains(&"ok".to_owned()) {
            lines.push(client.line());
        }
        client.send("@q quit");
        while !lines.contains(&"@q ok".to_owned()) {
            lines.push(client.line());
        }
        for beginning in ["@a error id-in-use ", "@a bestmove ", "@p moved red ", "@w ok"] {
            assert!(lines.iter().any(|line| line.starts_with(beginning)), "{beginning}: {lines:?}");
        }
    });
}

#[test]
fn at_the_end_of_input_they_do_too() {
    let server = Server::start();
    for mut pipe in [Pipe::run(&mut engine()), Pipe::to(&server.address)] {
        pipe.ok(&format!("setoption Info off\n{START}"));
        pipe.send("@a go infinite\n@b go movetime 200");
        pipe.close_input();
        let mut lines = [(); 4].map(|()| pipe.line()[..5].to_owned());
        lines.sort();
        assert_eq!(
            (lines, pipe.end()),
            (["@a be", "@a ok", "@b be", "@b ok"].map(String::from), (Some(0), String::new()))
        );
    }
}

#[test]
fn sixty_four_run_at_once() {
    everywhere(|client| {
        client.send(&(0..=64).map(|id| format!("@{id} wait\n")).collect::<String>());
        expect(client, &["@64 error limit "]);
        client.send("@q isready\ncancel");
        expect(client, &["@q readyok", "@q ok"]);
        (0..64).for_each(|id| expect(client, &[&format!("@{id} error cancelled ")]));
        expect(client, &["ok"]);
    });
}

#[test]
fn info_and_refusals_carry_the_id_in_text_and_in_json() {
    everywhere(|client| {
        let too_long = format!("@{} isready", "x".repeat(33));
        client.send(&format!("@a\n@a @b isready\n@ isready\n{too_long}\n@a mvoe\n@a {}\nstop a", "x".repeat(1 << 20)));
        expect(client, &["@a error syntax ", "@a error syntax ", "error syntax ", "error syntax "]);
        expect(client, &["@a error unknown-command ", "@a error line-too-long ", "error syntax "]);
        client.send("setoption Info on\n@a go infinite");
        expect(client, &["ok", "@a info depth "]);
        client.send("@f setoption Format json\ncancel");
        while client.line() != r#"{"ok":true,"type":"done","id":"f"}"# {}
        let refusal = std::iter::repeat_with(|| client.line()).find(|line| line.contains("cancelled")).unwrap();
        assert!(refusal.ends_with(r#","id":"a"}"#), "{refusal}");
    });
}

#[test]
fn a_player_moves_and_resigns_while_it_waits_and_a_cancelled_wait_takes_no_news() {
    let server = Server::start();
    let Seats { mut red, mut blue, .. } = Seats::playing(&server);
    red.ok("wait 0");
    red.send("@w wait");
    red.ok("move a4a5");
    blue.ok("move j7j6");
    expect(&mut red, &["@w ply 2", "@w moved blue j7 j6", "@w turn red", "@w ok"]);
    red.send("@w wait");
    assert_eq!(red.ok("resign red"), "result blue resignation\nok");
    red.send("cancel @w");
    expect(&mut red, &["@w error cancelled ", "ok"]);
}

#[test]
fn running_commands_outlast_a_restart_unless_their_position_is_gone() {
    let mut proxied = Proxied::start();
    let mut pipe = Pipe::to(&proxied.server.address);
    pipe.ok(&format!("setoption Info off\n{START}"));
    pipe.send("@old go infinite");
    pipe.ok("play nodes 100");
    pipe.send(&format!("@p play {LONG}\n@w wait"));
    pipe.ok("isready");
    proxied.restart(&[]);
    expect(&mut pipe, &["@old error cancelled "]);
    pipe.send("stop @w\nstop @p");
    expect(&mut pipe, &["@w turn blue", "@w ok", "ok", "@p bestmove "]);
    assert!(pipe.reply().ends_with("@p turn red\n@p ok\nok"));
    assert_eq!(field(&pipe.ok("status"), "ply"), "2");
}

#[test]
fn a_play_whose_reply_is_lost_is_made_once() {
    let mut proxied = Proxied::start();
    let mut pipe = Pipe::to(&proxied.server.address);
    pipe.ok(&format!("setoption Info off\n{START}"));
    for ply in 1..=2 {
        proxied.lose_reply("bestmove", || pipe.send("@p play nodes 100"));
        proxied.restart(&[]);
        expect(&mut pipe, &["@p bestmove "]);
        while pipe.line() != "@p ok" {}
        assert_eq!(field(&pipe.ok("status"), "ply"), ply.to_string());
    }
}

#[test]
fn news_that_is_lost_before_a_stored_move_is_told_all_the_same() {
    let mut server = Server::start();
    let Seats { red_key, mut blue, .. } = Seats::playing(&server);
    let numbered = |server: &Server, next: u32, bookmark: &serde_json::Value| {
        let mut client = server.socket(&format!("?client={:032}", 1));
        client.send(&serde_json::json!({ "resume": { "next": next, "bookmark": bookmark } }).to_string());
        client.line();
        client
    };
    let exchange = |client: &mut crate::server::Client, command: &str| {
        client.0.send(tungstenite::Message::binary(command.to_owned())).unwrap();
        serde_json::from_str::<serde_json::Value>(&client.line()).unwrap()
    };
    let mut red = numbered(&server, 1, &serde_json::Value::Null);
    for command in [&format!("table join {red_key}"), "move a4a5", "wait 0"] {
        exchange(&mut red, command);
    }
    let bookmark = exchange(&mut red, "@w wait")["started"]["bookmark"].clone();
    blue.ok("move j7j6");
    let news = exchange(&mut red, "move a5a6")["finished"]["text"].clone();
    assert!(news.as_str().unwrap().starts_with("@w ply 2\n") && red.line().contains("moved red a5 a6"));

    server.restart(&[]);
    let mut red = numbered(&server, 5, &bookmark);
    assert_eq!(exchange(&mut red, "move a5a6")["finished"]["text"], news);
    assert!(red.line().contains("moved red a5 a6"));
    assert!(!exchange(&mut red, "wait 0")["reply"]["text"].as_str().unwrap().contains("ply"));
}

#[test]
fn no_search_outlasts_the_taking_of_a_seat() {
    everywhere(|client| {
        client.send("@a analyse infinite");
        client.refused("seat blue", "forbidden");
        client.send("cancel\nseat blue");
        expect(client, &["@a error cancelled ", "ok", "ok"]);
    });
}

#[test]
fn the_end_of_input_reaches_a_wait_that_starts_again_after_a_lost_reply() {
    let proxied = Proxied::start();
    let mut pipe = Pipe::to(&proxied.server.address);
    pipe.send("@w wait");
    pipe.ok("isready");
    proxied.lose_reply("waiting red blue", || pipe.send("newgame"));
    pipe.close_input();
    proxied.mend();
    expect(&mut pipe, &["waiting red blue", "ok", "@w waiting red blue", "@w ok"]);
    assert_eq!(pipe.end().0, Some(0));
}

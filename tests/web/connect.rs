//! `stratego connect` behaves as the engine on a pipe, whatever happens to the connection.

use crate::common::{engine, feed, replies};
use crate::pipe::Pipe;
use crate::proxy::Proxied;
use crate::seats::{ROWS, Seats};
use crate::server::{START, Server, Talk, field};

fn through(server: &Server, script: &[u8]) -> String {
    let output = feed(engine().args(["connect", &server.address]), script);
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn seated(proxied: &Proxied) -> Seats<Pipe> {
    Seats::seated_by(Pipe::to(&proxied.server.address), "", Pipe::to)
}

#[test]
fn it_answers_as_the_engine_does() {
    let server = Server::start();
    let long = |length: usize| format!("isready{}", " ".repeat(length - "isready".len()));
    for script in [
        b"\xef\xbb\xbfsetoption Seed 7\r\nsetup red auto\n\n# so far\nsetup blue auto\ntag A \xe9\nmvoe\nrecord"
            .to_vec(),
        b"isready\nquit\nisready\n".to_vec(),
        b"setoption Format json\nstatus\nQUIT # now\n".to_vec(),
        b"wait\nwait 1\n".to_vec(),
        Vec::new(),
        format!("{}\r\n{}\n#{}\nisready", long(1 << 20), long((1 << 20) + 1), long(3 << 20)).into_bytes(),
    ] {
        assert_eq!(through(&server, &script), replies(&script));
    }
}

#[test]
fn stop_quit_the_end_of_input_and_a_full_queue_each_end_a_search() {
    let server = Server::start();
    for ending in ["stop", "quit", "", &"isready\n".repeat(10_000)] {
        let mut pipe = Pipe::to(&server.address);
        pipe.ok(START);
        pipe.send("go infinite");
        assert!(pipe.line().starts_with("info "));
        pipe.send(ending);
        if ending.is_empty() {
            pipe.close_input();
        }
        assert!(pipe.reply().contains("bestmove "));
    }
}

#[test]
fn a_stop_ends_only_what_was_sent_before_it() {
    let script = format!("{START}\nperft 30\ngo movetime 100000000\nstop\nperft 4\n");
    let output = through(&Server::start(), script.as_bytes());
    assert!(
        output.contains("\nerror limit ") && output.contains("\nbestmove ") && output.contains("\nnodes "),
        "{output}"
    );
}

#[test]
fn it_joins_no_table_until_it_is_told_to() {
    let server = Server::start();
    let invitation = field(&server.socket("").ok("table open red barrage"), "invite");
    assert_eq!(field(&Pipe::to(&invitation).ok("rules"), "ruleset"), "basic");
    server.socket("").ok(&format!("table join {invitation}"));
}

#[test]
fn its_flags_set_options() {
    let server = Server::start();
    let mut pipe = Pipe::with(&[&server.address, "--json", "--option", "Level=2"]);
    assert_eq!(pipe.ask("isready"), r#"{"ok":true,"type":"ready"}"#);
    let (code, stderr) = Pipe::with(&[&server.address, "--option", "Format=json", "--option", "Level=9"]).end();
    assert!(code == Some(1) && stderr.contains("Level"), "{stderr}");
}

#[test]
fn an_address_that_leads_nowhere_is_a_clear_error_that_shows_no_secret() {
    let proxied = Proxied::start();
    let Server { address, token, .. } = &proxied.server;
    let (code, stderr) = Pipe::to(&address.replace(token, &"0".repeat(32))).end();
    assert!(code == Some(1) && stderr.contains("403"), "{stderr}");
    let (code, stderr) = Pipe::to(&address.replace(token, "")).end();
    assert!(code == Some(2) && stderr.contains("the whole address"), "{stderr}");
    proxied.cut();
    let (code, stderr) = Pipe::to(address).end();
    assert!(code == Some(1) && stderr.contains("cannot connect to 127.0.0.1:") && !stderr.contains(token), "{stderr}");
}

#[test]
fn a_command_whose_reply_is_lost_is_carried_out_once() {
    for restarts in [false, true] {
        let mut proxied = Proxied::start();
        let mut red = Pipe::to(&proxied.server.address);
        red.ok("isready");
        let mut losing = |pipe: &mut Pipe, command: &str, text| {
            proxied.lose_reply(text, || pipe.send(command));
            if restarts {
                proxied.restart(&[])
            } else {
                proxied.mend()
            }
            pipe.reply()
        };
        let opened = losing(&mut red, "table open red barrage", "seat red");
        let invitation = field(&losing(&mut red, "table invite", "invite http"), "invite");
        let mut blue = Pipe::to(&invitation);
        let joined = losing(&mut blue, &format!("table join {invitation}"), "seat blue");
        red.ok(&format!("setup red {ROWS}"));
        let setup = losing(&mut blue, "setup blue auto", "setup blue");
        assert_eq!(losing(&mut red, "move a4a5", "moved red"), "moved red a4 a5\nturn blue\nok");
        assert!(losing(&mut blue, "wait", "ply 1").starts_with("ply 1\nmoved red a4 a5\n"));
        for pipe in [&mut red, &mut blue] {
            assert!(!pipe.ok("wait 0").contains("ply"));
        }

        let mut again = proxied.server.socket("");
        again.ok(&format!("table join {}", field(&opened, "watch")));
        assert_eq!(field(&again.ok(&format!("table join {}", field(&opened, "key"))), "seat"), "red");
        let record = again.ok(&format!("table join {}\nrecord", field(&joined, "key")));
        assert!(record.contains(&field(&setup, "setup")), "{record}");
    }
}

#[test]
fn its_own_game_outlasts_a_lost_connection_and_a_restart() {
    for restarts in [false, true] {
        let mut proxied = Proxied::start();
        let mut pipe = Pipe::to(&proxied.server.address);
        pipe.ok(&format!("seat red\n{START}"));
        proxied.lose_reply("bestmove", || pipe.send("play nodes 10"));
        if restarts {
            proxied.restart(&[])
        } else {
            proxied.mend()
        }
        assert!(pipe.reply().ends_with("turn blue\nok"));
        assert_eq!(pipe.ask("status"), "ply 1\nturn blue\nok");
        pipe.refused("position all", "forbidden");
    }
}

#[test]
fn it_does_not_go_on_without_its_own_game() {
    let mut proxied = Proxied::start();
    let mut pipe = Pipe::to(&proxied.server.address);
    pipe.ok(START);
    proxied.kill();
    crate::storage::database(&proxied.server.home).execute("DELETE FROM sessions", []).unwrap();
    proxied.restart(&[]);
    pipe.send("status");
    let (code, stderr) = pipe.end();
    assert!(code == Some(1) && stderr.contains("no such session"), "{stderr}");
}

#[test]
fn its_options_and_seat_outlast_a_restart_and_so_does_a_wait() {
    let mut proxied = Proxied::start();
    let Seats { mut red, mut blue, .. } = seated(&proxied).set_up();
    blue.ok("wait");
    blue.ask("setoption Format json");
    blue.send("wait");
    proxied.restart(&[]);
    red.ok("move a4a5");
    let mut news = blue.reply();
    while !news.contains("a4a5") {
        news = blue.ask("wait");
    }
    assert!(news.starts_with('{') && blue.ask("move j7j6").starts_with(r#"{"ok":true"#));
}

#[test]
fn it_ends_at_quit_or_the_end_of_input_while_the_server_is_away() {
    let mut proxied = Proxied::start();
    let Seats { mut red, mut blue, .. } = seated(&proxied);
    proxied.kill();
    assert_eq!(red.ask("quit"), "ok");
    blue.close_input();
    assert_eq!([red.end().0, blue.end().0], [Some(0); 2]);
}

#[test]
fn a_new_token_ends_it_but_not_a_links_holder() {
    let mut proxied = Proxied::start();
    let Seats { mut red, mut blue, .. } = seated(&proxied);
    proxied.restart(&["--new-token"]);
    let (code, stderr) = red.end();
    assert!(code == Some(1) && stderr.contains("403"), "{stderr}");
    assert_eq!(field(&blue.ok("rules"), "ruleset"), "barrage");
}

#[test]
fn it_passes_on_the_warning_about_a_small_seed() {
    let server = Server::start();
    let mut pipe = Pipe::to(&server.address);
    pipe.ok("setoption Seed 1\nseat red\nquit");
    assert_eq!(pipe.end().1.as_bytes(), feed(&mut engine(), "setoption Seed 1\nseat red").stderr);
}

#[test]
fn strict_and_echo_work_as_on_the_engine() {
    let server = Server::start();
    let scripts = ["isready\n\n# Next.\nmvoe a1a2\nisready\n", "status\nquit\nmvoe", "> isready\nreadyok\nok\n"];
    for flags in [&["--strict"][..], &["--echo"], &["--strict", "--echo", "--json"]] {
        for script in scripts {
            let connected = feed(engine().args(["connect", &server.address]).args(flags), script);
            assert_eq!(connected, feed(engine().args(flags), script), "{flags:?} {script}");
        }
    }
    let stopped = feed(engine().args(["connect", &server.address, "--strict"]), scripts[0]);
    assert!(stopped.status.code() == Some(1) && stopped.stderr.starts_with(b"stratego: line 4: "), "{stopped:?}");
}

#[test]
fn the_librarys_client_keeps_its_seat_across_a_restart() {
    use stratego::reply::TableSeat;
    use stratego::{Client, Query, Reply, Rules, Ruleset, Side, TableCommand};

    let mut proxied = Proxied::start();
    let mut red = Client::connect(&proxied.server.address).unwrap();
    let open = TableCommand::Open(Some(Side::Red), Rules::new(Ruleset::Quick).into());
    let Reply::Open { invite, .. } = red.ask(open).unwrap() else { panic!() };
    let mut blue = Client::connect(&invite).unwrap();
    let joined = blue.ask(TableCommand::Join(invite)).unwrap();
    assert!(matches!(joined, Reply::Join { seat: TableSeat::Player(Side::Blue), .. }));
    proxied.restart(&[]);
    assert!(matches!(blue.ask(Query::Rules).unwrap(), Reply::Rules { ruleset: Ruleset::Quick, .. }));

    let Server { address, token, .. } = &proxied.server;
    let refused = Client::connect(&address.replace(token, &"0".repeat(32))).unwrap_err();
    assert!(refused.to_string().contains("403"), "{refused}");
    assert!(Client::connect("nowhere").unwrap_err().to_string().contains("the whole address"));
}

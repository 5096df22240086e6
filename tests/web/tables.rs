//! What only a server adds to a table: keys, invitations, waking a `wait`, and the computer's moves.

use std::collections::HashSet;
use std::thread;

use crate::seats::{ROWS, Seats, returning};
use crate::server::{Server, Talk, field, secret_of};

#[test]
fn an_invitation_works_once_and_a_key_always() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    let join = format!("table join {}", seats.invitation);
    let mut latecomer = server.socket_by(&seats.invitation, "");
    for client in [&mut latecomer, &mut seats.red, &mut seats.blue] {
        client.refused(&join, "no-table");
    }
    let key = &seats.blue_key;
    assert_eq!(latecomer.ask(&format!("table join {key}")), format!("seat blue\nkey {key}\nturn red\nok"));
    seats.red.ok("move a4a5");
    latecomer.ok("move j7j6");
    seats.blue.wait_for("ply 2");
}

#[test]
fn of_many_who_take_an_invitation_at_once_one_gets_the_key() {
    let server = Server::start();
    let invitation = field(&server.socket("").ok("table open red"), "invite");
    let take = || server.socket_by(&invitation, "").ask(&format!("table join {invitation}"));
    let replies = thread::scope(|scope| [(); 16].map(|()| scope.spawn(take)).map(|taker| taker.join().unwrap()));
    assert_eq!(replies.iter().filter(|reply| reply.starts_with("seat blue\nkey ")).count(), 1);
    assert_eq!(replies.iter().filter(|reply| reply.starts_with("error no-table ")).count(), 15);
}

#[test]
fn a_wrong_link_or_key_leaves_the_client_where_it_is() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    for wrong in ["nonsense", &"0".repeat(32), &seats.blue_key[1..], &server.address] {
        seats.red.refused(&format!("table join {wrong}"), "no-table");
    }
    seats.red.ok("move a4a5");
}

#[test]
fn secrets_and_sides_owe_nothing_to_the_seed() {
    let server = Server::start();
    let (mut secrets, mut sides) = (HashSet::from([server.token.clone()]), HashSet::new());
    for _ in 0..40 {
        let opened = server.socket("").ok("setoption Seed 1\ntable open random");
        sides.insert(field(&opened, "seat"));
        for name in ["key", "invite", "watch"] {
            let secret = secret_of(&field(&opened, name)).to_owned();
            assert!(secret.len() == 32 && secrets.insert(secret) && !opened.contains(&server.token), "{opened}");
        }
    }
    assert_eq!(sides.len(), 2);
}

#[test]
fn a_new_invitation_puts_every_connection_on_the_old_key_off_the_table() {
    let server = Server::start();
    let mut seats = Seats::seated(&server, "");
    let mut waiter = returning(&server, &seats.blue_key);
    waiter.ok("wait");
    waiter.send("wait");
    seats.blue.refused("table invite", "forbidden");
    let invitation = field(&seats.red.ok("table invite"), "invite");
    assert!(waiter.reply().starts_with("error no-table "));

    seats.blue.ok("setup blue auto");
    assert_eq!(seats.red.ask("status"), "ply 0\nwaiting red blue\nok");
    seats.blue.refused("wait", "no-table");
    for old in [&seats.blue_key, &seats.invitation] {
        waiter.refused(&format!("table join {old}"), "no-table");
    }
    assert_ne!(field(&waiter.ok(&format!("table join {invitation}")), "key"), seats.blue_key);
    waiter.ok("setup blue auto");
    seats.red.ok(&format!("setup red {}\nmove a4a5", crate::seats::ROWS));
    seats.red.refused("table invite", "forbidden");
}

#[test]
fn leaving_goes_back_to_the_clients_own_game_and_the_table_goes_on() {
    let server = Server::start();
    let mut red = server.socket("");
    red.refused("table invite", "no-table");
    red.refused("table computer 1", "no-table");
    red.ok("setup red auto");
    let mut seats = Seats::seated_by(red, "", |link| server.socket_by(link, "")).set_up();
    seats.blue.wait_for("present red");
    assert_eq!(seats.red.ask("table leave"), "waiting blue\nok");
    seats.blue.wait_for("absent red");
    returning(&server, &seats.red_key).ok("move a4a5");
    seats.blue.wait_for("ply 1");
}

#[test]
fn a_wait_ends_after_its_time_at_stop_and_at_quit() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    seats.blue.ok("wait 0");
    assert_eq!(seats.blue.ask("wait 20"), "turn red\nok");
    assert_eq!(seats.blue.ask(&format!("wait {}\nstop", u64::MAX)), "ok");
    assert_eq!(seats.blue.ask("wait\nquit"), "ok");
}

#[test]
fn a_wait_hears_of_a_timeout() {
    let server = Server::start();
    let mut seats = Seats::seated(&server, "100").set_up();
    seats.blue.wait_for("result blue timeout");
    let mut alone = server.socket("");
    alone.ok("clock 100\nsetup red auto\nsetup blue auto");
    alone.wait_for("result blue timeout");
}

#[test]
fn the_computer_takes_the_seat_and_moves_by_itself() {
    let server = Server::start();
    let mut person = server.socket("");
    let opened = person.ok("table open blue barrage");
    assert_eq!(person.ask("table computer 1"), "waiting blue\nok");
    server.socket("").refused(&format!("table join {}", field(&opened, "invite")), "no-table");
    person.ok(&format!("setup blue {ROWS}"));
    person.wait_for("ply 1");
    let played = field(&person.ok("go nodes 10"), "bestmove");
    person.ok(&format!("move {played}"));
    person.wait_for("ply 3");
}

#[test]
fn a_kept_session_comes_back_to_its_table_and_its_news() {
    let server = Server::start();
    let (red, id) = server.session("new");
    let Seats { mut red, mut blue, .. } = Seats::seated_by(red, "", |link| server.socket_by(link, "")).set_up();
    red.ok("move a4a5\nwait 0");
    blue.wait_for("ply 1");
    drop(red);
    blue.wait_for("absent red");
    blue.ok("move j7j6");
    let mut red = server.session(&id).0;
    blue.wait_for("present red");
    assert_eq!(red.ask("wait"), "ply 2\nmoved blue j7 j6\nturn red\nok");
}

#[test]
fn the_replies_in_json_fit_the_schema() {
    let schema = serde_json::from_str(include_str!("../../docs/reply.schema.json")).unwrap();
    let (validator, server) = (jsonschema::validator_for(&schema).unwrap(), Server::start());
    let mut client = server.socket("");
    let mut ask = |command: &str, kind: &str| {
        let reply: serde_json::Value = serde_json::from_str(&client.ask(command)).unwrap();
        assert!(validator.is_valid(&reply) && reply["type"] == kind, "{command}: {reply}");
        reply
    };
    ask("setoption Format json", "done");
    let opened = ask("table open red barrage", "open");
    ask("table invite", "invite");
    for name in ["watch", "key"] {
        ask(&format!("table join {}", opened[name].as_str().unwrap()), "join");
    }
    ask("table computer 1", "changed");
    ask("setup red auto\nresign red\noffer rematch", "changed");
    ask("wait", "wait");
    ask("table leave", "changed");
    ask("table invite", "error");
}

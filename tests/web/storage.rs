//! The data folder: what outlasts a restart, what is never in it, and what happens when it cannot be used.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use rusqlite::Connection;
use tempfile::TempDir;

use crate::common::{engine, replies};
use crate::seats::{ROWS, Seats, returning};
use crate::server::{MANUAL_CLOCK, Server, Talk, eventually, field, new_home, outcome, secret_of, web};

fn export_command() -> Command {
    let mut command = engine();
    command.args(["export", "--data", "data", "games"]);
    command
}

/// The records that `export` writes, in the order of their names.
pub fn export(home: &TempDir) -> Vec<String> {
    let (code, _, stderr) = outcome(home, export_command());
    assert_eq!((code, stderr.as_str()), (Some(0), ""));
    let mut paths: Vec<_> =
        fs::read_dir(home.path().join("games")).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect()
}

pub fn database(home: &TempDir) -> Connection {
    Connection::open(home.path().join("data/tables.sqlite")).unwrap()
}

pub fn stored_time(server: &Server) -> i64 {
    database(&server.home).query_row("SELECT now FROM server", [], |row| row.get(0)).unwrap()
}

#[test]
fn the_token_lasts_until_it_is_renewed_and_links_outlast_that() {
    let mut server = Server::start();
    let (token, seats) = (server.token.clone(), Seats::playing(&server));
    server.restart(&[]);
    assert_eq!(server.token, token);
    server.restart(&["--new-token"]);
    let renewed = server.token.clone();
    assert_ne!(renewed, token);
    server.restart(&[]);
    assert_eq!(server.token, renewed);
    assert_eq!(seats.spectator(&server).ask("status"), "ply 0\nturn red\nok");
}

#[test]
fn offers_invitations_and_the_computer_outlast_a_restart() {
    let mut server = Server::start();
    let mut seats = Seats::playing(&server);
    seats.red.ok("move a4a5\noffer undo");
    let mut person = server.socket("");
    let opened = person.ok("table open blue barrage");
    person.ok(&format!("table computer 5\nsetup blue {ROWS}"));
    let unused = field(&server.socket("").ok("table open red"), "invite");
    server.restart(&[]);

    assert_eq!(returning(&server, &seats.blue_key).ask("accept"), "turn red\nok");
    returning(&server, &field(&opened, "key")).wait_for("ply 1");
    for spent in [seats.invitation, field(&opened, "invite")] {
        server.socket_by(&spent, "").refused(&format!("table join {spent}"), "no-table");
    }
    returning(&server, &unused);
}

#[test]
fn time_during_which_the_server_was_down_is_charged_to_nobody() {
    let mut server = Server::with(MANUAL_CLOCK);
    let seats = Seats::seated(&server, "1000000").set_up();
    server.restart(&[]);
    // With no command to prompt it, the server must store the time that the turn has taken.
    eventually("the time is stored", || stored_time(&server) > 300);
    server.kill();
    let left = 1_000_000 - stored_time(&server);
    server.restart(MANUAL_CLOCK);
    assert_eq!(field(&returning(&server, &seats.red_key).ok("clock"), "clock red"), left.to_string());
}

#[test]
fn a_clock_runs_out_after_a_restart_though_nobody_comes_back() {
    let mut server = Server::with(MANUAL_CLOCK);
    let _seats = Seats::seated(&server, "1500").set_up();
    server.restart(MANUAL_CLOCK);
    assert!(export(&server.home).is_empty());
    server.advance(1500);
    eventually("the game is finished", || !export(&server.home).is_empty());
    assert!(export(&server.home)[0].contains("adjudicate blue timeout"));
}

#[test]
fn no_key_or_link_is_stored_and_only_its_owner_can_read_the_folder() {
    let server = Server::start();
    let seats = Seats::seated_by(crate::pipe::Pipe::to(&server.address), "", crate::pipe::Pipe::to).set_up();
    for file in fs::read_dir(server.home.path().join("data")).unwrap().map(Result::unwrap) {
        let content = fs::read(file.path()).unwrap();
        for secret in [&seats.red_key, &seats.blue_key, &seats.invitation, &seats.watch].map(|link| secret_of(link)) {
            let raw = u128::from_str_radix(secret, 16).unwrap();
            for form in [secret.as_bytes(), &raw.to_be_bytes(), &raw.to_le_bytes()] {
                assert!(memchr::memmem::find(&content, form).is_none(), "{:?}", file.path());
            }
        }
        #[cfg(unix)]
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.metadata().unwrap()) & 0o077, 0);
    }
}

#[cfg(unix)]
#[test]
fn a_full_disk_refuses_the_move_and_loses_nothing() {
    let mut server = Server::limited(new_home(), "-S -f 600");
    let mut seats = Seats::playing(&server);
    let (mut plies, mut refusals) = (0, 0);
    while refusals < 3 {
        let mover = if plies % 2 == 0 { &mut seats.red } else { &mut seats.blue };
        // Each marshal walks round a square of four.
        let played = ["a4a5", "j7j6", "a5b5", "j6i6", "b5b6", "i6i5", "b6a6", "i5j5", "a6a5", "j5j6"];
        let reply = mover.ask(&format!("move {}", played[if plies < 2 { plies } else { 2 + (plies - 2) % 8 }]));
        if reply.starts_with("error io ") {
            refusals += 1;
        } else {
            assert!(reply.ends_with("ok") && plies < 5000, "{reply}");
            plies += 1;
        }
        for player in [&mut seats.red, &mut seats.blue] {
            assert_eq!(field(&player.ok("status"), "ply"), plies.to_string());
            assert!(!player.ok("wait 0").contains(&format!("ply {}", plies + 1)));
        }
    }
    server.restart(&[]);
    let mut red = returning(&server, &seats.red_key);
    assert_eq!(field(&red.ok("status"), "ply"), plies.to_string());
    red.ok("resign red");
}

#[test]
fn export_writes_each_finished_game_once_and_replaces_no_file() {
    let server = Server::start();
    let mut seats = Seats::playing(&server);
    seats.red.ok("move a4a5\nresign red\noffer rematch");
    seats.blue.ok("accept\nresign red");
    let _unfinished = Seats::playing(&server);
    let records = export(&server.home);
    assert_eq!(records.len(), 2);
    assert!(replies(format!("{}status", records[0])).ends_with("ply 1\nresult blue resignation\nok\n"));
    assert_eq!(outcome(&server.home, export_command()).1, "0 written, 2 already there\n");

    let first = server.home.path().join("games/000001.stratego");
    fs::write(&first, "my notes").unwrap();
    let (code, _, stderr) = outcome(&server.home, export_command());
    assert!(code == Some(1) && stderr.contains("holds something else"), "{stderr}");
    assert_eq!(fs::read_to_string(first).unwrap(), "my notes");

    let (code, _, stderr) = outcome(&new_home(), export_command());
    assert!(code == Some(1) && stderr.contains("holds no tables.sqlite"), "{stderr}");
}

#[test]
fn a_table_is_kept_for_a_hundred_days_and_its_finished_games_for_good() {
    const DAY_IN_MS: i64 = 24 * 60 * 60 * 1000;
    let pass = |server: &mut Server, days: i64| {
        server.kill();
        database(&server.home).execute("UPDATE server SET now = now + ?1", [days * DAY_IN_MS]).unwrap();
        server.restart(&[]);
    };
    let mut server = Server::start();
    let mut old = Seats::playing(&server);
    old.red.ok("resign red");
    pass(&mut server, 2);
    let young = Seats::playing(&server);
    pass(&mut server, 99);
    let count =
        |table| database(&server.home).query_row(&format!("SELECT count(*) FROM {table}"), [], |row| row.get(0));
    eventually("the old table is deleted", || count("tables") == Ok(1));
    assert_eq!([count("tickets"), count("changes")], [Ok(4), Ok(4)]);
    server.socket("").refused(&format!("table join {}", old.red_key), "no-table");
    returning(&server, &young.red_key).ok("move a4a5");
    assert_eq!(export(&server.home).len(), 1);
}

/// `sample/` was written by the first release with tables, and must never be made anew.
#[test]
fn the_frozen_database_still_opens() {
    let (home, sample) = (new_home(), Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/web/sample"));
    fs::create_dir(home.path().join("data")).unwrap();
    fs::copy(sample.join("v1.sqlite"), home.path().join("data/tables.sqlite")).unwrap();
    assert_eq!(export(&home).concat(), fs::read_to_string(sample.join("v1-games.txt")).unwrap());
    let server = Server::run(home, web(&[]));
    let transcript = fs::read_to_string(sample.join("v1-session.txt")).unwrap();
    let (token, exchanges) = transcript.split_once("\n> ").unwrap();
    assert_eq!(field(token, "token"), server.token);
    let mut client = server.socket("");
    for exchange in exchanges.trim_end().split("\n> ") {
        let (command, reply) = exchange.split_once('\n').unwrap();
        assert!(client.ask(command).starts_with(reply), "{command}");
    }
    let name = "5".repeat(32);
    assert_eq!(crate::shelf::notes(&server)[&name]["plan"]["mode"], "computer");
    assert_eq!(server.socket(&format!("?game={name}")).ok("history"), "history a1a2\nok");
}

#[cfg(target_os = "linux")]
#[test]
fn a_clock_stands_still_while_the_disk_is_full_and_the_game_then_goes_on() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let server = Server::start();
    let mut seats = Seats::seated(&server, "1000000").set_up();
    let (pid, usual) = (Some(Pid::from_child(&server.child)), getrlimit(Resource::Fsize));
    prlimit(pid, Resource::Fsize, Rlimit { current: Some(0), ..usual }).unwrap();
    seats.red.refused("move a4a5", "io");
    server.socket("").refused("table open red", "io");
    let clocks = seats.red.ok("clock");
    std::thread::sleep(Duration::from_millis(20));
    assert_eq!(seats.red.ok("clock"), clocks);
    assert_eq!(seats.blue.ok("wait 0"), "present red\nturn red\nok");

    prlimit(pid, Resource::Fsize, usual).unwrap();
    eventually("the clock runs again", || seats.red.ok("clock") != clocks);
    seats.red.ok("move a4a5");
    seats.blue.wait_for("ply 1");
}

//! A server or a client that stands still costs nobody a game.

use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::ENGINE;
use crate::pipe::Pipe;
use crate::proxy::Proxied;
use crate::seats::{ROWS, Seats};
use crate::server::{MANUAL_CLOCK, Server, Talk, field};
use crate::storage::database;

/// These stalls are the system's own, so they take real time. A busy machine only makes them longer.
const STALL: Duration = Duration::from_secs(2);

/// What a stall, with a move sent during it, has cost the mover.
fn time_lost_by(stall: impl FnOnce(&Server, &mut dyn FnMut())) -> u64 {
    let server = Server::start();
    let Seats { mut red, .. } = Seats::seated(&server, "100000").set_up();
    let before: u64 = field(&red.ok("clock"), "clock red").parse().unwrap();
    stall(&server, &mut || {
        sleep(STALL);
        red.send("move a4a5");
    });
    assert!(red.reply().ends_with("turn blue\nok"));
    before - field(&red.ok("clock"), "clock red").parse::<u64>().unwrap()
}

#[test]
fn a_stopped_server_charges_nobody() {
    let lost = time_lost_by(|server, meanwhile| {
        let signal = |signal| kill_process(Pid::from_child(&server.child), signal).unwrap();
        signal(Signal::STOP);
        meanwhile();
        signal(Signal::CONT);
    });
    assert!(u128::from(lost) < STALL.as_millis(), "{lost}");
}

#[test]
fn a_locked_database_charges_nobody() {
    let lost = time_lost_by(|server, meanwhile| {
        let other_program = database(&server.home);
        other_program.execute_batch("BEGIN IMMEDIATE").unwrap();
        meanwhile();
    });
    assert!(u128::from(lost) < STALL.as_millis(), "{lost}");
}

#[test]
#[ignore = "it takes half a minute of real time"]
fn a_client_that_answers_no_ping_is_absent_until_it_does() {
    let server = Server::start();
    let Seats { mut red, mut blue, .. } = Seats::playing(&server);
    red.ok("wait 0");
    assert_eq!(red.ok("wait"), "absent blue\nturn red\nok");
    assert!(blue.0.read().unwrap().is_ping());
    blue.0.flush().unwrap();
    assert_eq!(red.ok("wait"), "present blue\nturn red\nok");
    blue.ok("resign blue");
}

#[test]
fn a_player_whose_return_starts_its_clock_keeps_its_seat_though_the_reply_is_lost() {
    let proxied = Proxied::start();
    let Seats { mut red, mut blue, red_key, .. } = Seats::seated(&proxied.server, "100000000");
    red.ok(&format!("setup red {ROWS}\ntable leave"));
    blue.ok(&format!("setup blue {ROWS}"));
    let mut red = Pipe::to(&proxied.server.address);
    red.ok("isready");
    proxied.lose_reply("seat red", || red.send(&format!("table join {red_key}")));
    proxied.mend();
    assert_eq!(field(&red.reply(), "key"), red_key);
    red.ok("move a4a5");
}

#[test]
fn time_with_the_server_down_brings_no_claim_nearer() {
    let mut server = Server::with(MANUAL_CLOCK);
    let Seats { blue_key, .. } = Seats::playing(&server);
    server.advance(1000);
    server.restart(&[]);
    let mut blue = crate::seats::returning(&server, &blue_key);
    let left: u64 = field(&blue.ok("table"), "claim blue").parse().unwrap();
    assert!((3 * 86_400_000 - 600_000..=3 * 86_400_000 - 1000).contains(&left), "{left}");
}

#[test]
fn the_manuals_round_robin_rates_six_players() {
    let manual = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/server.md")).unwrap();
    let (_, section) = manual.split_once("## A club evening").unwrap();
    let script = section.split("```").nth(1).unwrap().strip_prefix("sh\n").unwrap();
    assert!(script.lines().count() <= 12);
    let (folder, programs) = (tempfile::tempdir().unwrap(), std::path::Path::new(ENGINE).parent().unwrap());
    let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh").args(["-ec", script]).env("PATH", path).current_dir(&folder).output().unwrap();
    let printed = String::from_utf8_lossy(&output.stdout);
    assert!(output.status.success() && printed.contains("15 of 15 games of quick"), "{output:?}");
    for name in ["Ann", "Bob", "Cat", "Dan", "Eve", "Fay"] {
        assert!(printed.lines().any(|row| row.starts_with("     5 ") && row.ends_with(name)), "{printed}");
    }

    // Every record has its date, and an aborted game counts for nothing.
    let games = folder.path().join("games");
    let first = std::fs::read_to_string(games.join("000001.stratego")).unwrap();
    assert!(first.contains("\ntag Date \"20"), "{first}");
    std::fs::write(games.join("aborted.stratego"), "newgame\ntag Red Ann\ntag Blue Gus\nadjudicate draw aborted\n")
        .unwrap();
    let again = Command::new(ENGINE).arg("standings").arg(games).output().unwrap();
    assert!(again.status.success() && printed.ends_with(&*String::from_utf8_lossy(&again.stdout)), "{again:?}");
}

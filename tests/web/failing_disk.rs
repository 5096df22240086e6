//! A disk that takes writes but cannot sync them, so that a failed commit may still be found after a restart.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::process::{ChildStderr, Command, Stdio};

use crate::seats::{Seats, returning};
use crate::server::{Server, Talk, new_home, web};

/// A table at which red's resignation has just failed to sync, and the rest of the server's stderr.
fn resignation_in_doubt() -> (Server, Seats, Lines<BufReader<ChildStderr>>) {
    let home = new_home();
    let library = home.path().join("failing_sync.so");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/web/failing_sync.c");
    // Building SQLite needs this compiler too.
    assert!(Command::new("cc").args(["-shared", "-fPIC", source, "-o"]).arg(&library).status().unwrap().success());
    let mut command = web(&[]);
    command.env("LD_PRELOAD", library).stderr(Stdio::piped());
    let mut server = Server::run(home, command);
    let mut stderr = BufReader::new(server.child.stderr.take().unwrap()).lines();
    let mut seats = Seats::playing(&server);
    fs::write(server.home.path().join("failing"), "").unwrap();
    seats.red.send("resign red");
    assert!(stderr.next().unwrap().unwrap().contains("cannot store changes"));
    server.socket("").refused("table open red", "io");
    (server, seats, stderr)
}

#[test]
fn a_change_that_may_have_happened_is_not_denied() {
    let (mut server, mut seats, _stderr) = resignation_in_doubt();
    server.kill();
    let heard = std::iter::from_fn(|| seats.red.0.read().ok()).find(|message| !message.is_ping());
    assert_eq!(heard, None, "the resignation got a reply");
}

#[test]
fn a_change_is_denied_once_it_surely_has_not_happened() {
    let (mut server, mut seats, mut stderr) = resignation_in_doubt();
    fs::remove_file(server.home.path().join("failing")).unwrap();
    assert!(seats.red.reply().starts_with("error io the server cannot store this, so nothing has changed"));
    assert_eq!(stderr.next().unwrap().unwrap(), "stratego: changes are stored again");
    server.restart(&[]);
    assert!(stderr.next().is_none());
    assert_eq!(returning(&server, &seats.red_key).ok("status"), "ply 0\nturn red\nok");
}

//! Stopping a server, copying its data folder, and the folders that it refuses.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use rustix::process::Signal;
use tempfile::TempDir;

use crate::common::engine;
use crate::seats::{Seats, returning};
use crate::server::{Server, Talk, new_home, outcome, web};
use crate::storage::database;

fn file(home: &TempDir) -> PathBuf {
    home.path().join("data/tables.sqlite")
}

fn home_with_copy_of(path: &Path) -> Arc<TempDir> {
    let home = new_home();
    fs::create_dir(home.path().join("data")).unwrap();
    fs::copy(path, file(&home)).unwrap();
    home
}

fn tool(arguments: &[&str]) -> Command {
    let mut command = engine();
    command.args(arguments);
    command
}

#[track_caller]
fn assert_refused(home: &TempDir, command: Command, cause: &str) {
    let (code, stdout, stderr) = outcome(home, command);
    assert!(code == Some(1) && stdout.is_empty() && stderr.contains(cause), "{code:?} {stdout} {stderr}");
}

#[test]
fn an_orderly_stop_closes_the_sockets_and_leaves_one_whole_file() {
    for signal in [Signal::INT, Signal::TERM] {
        let mut server = Server::start();
        let mut seats = Seats::playing(&server);
        seats.red.ok("move a4a5\nwait 0");
        seats.red.send("wait");
        let mut thinker = server.socket("");
        thinker.send(&format!("{}\ngo infinite", crate::server::START));
        assert_eq!(server.stop(signal), Some(0));
        for client in [&mut seats.red, &mut seats.blue, &mut thinker] {
            assert_eq!(client.farewell(), (1001, "the server is stopping".to_owned()));
        }
        assert_eq!(fs::read_dir(server.home.path().join("data")).unwrap().count(), 2, "the database and the lock");

        let copy = Server::run(home_with_copy_of(&file(&server.home)), web(&[]));
        assert_eq!(copy.token, server.token);
        assert_eq!(returning(&copy, &seats.blue_key).ok("status"), "ply 1\nturn blue\nok");
    }
}

#[test]
fn a_backup_is_made_while_the_server_runs_and_restored_beside_a_killed_servers_log() {
    let mut server = Server::start();
    let mut seats = Seats::playing(&server);
    seats.red.ok("move a4a5");
    let (backup, restore) =
        (|| tool(&["backup", "--data", "data", "copy"]), || tool(&["restore", "--data", "data", "copy"]));
    assert_eq!(outcome(&server.home, backup()), (Some(0), String::new(), String::new()));
    assert_eq!(fs::metadata(server.home.path().join("copy")).unwrap().permissions().mode() & 0o077, 0);
    assert_refused(&server.home, backup(), "a backup replaces none");
    assert_refused(&server.home, restore(), "another server is using it");
    seats.blue.ok("move j7j6");
    server.kill();

    let (code, stdout, _) = outcome(&server.home, restore());
    assert_eq!(code, Some(0));
    server.restart(&[]);
    assert_eq!(returning(&server, &seats.red_key).ok("history"), "history a4a5\nok");

    let kept = stdout.split('"').nth(1).unwrap();
    let replaced = Server::run(Arc::clone(&server.home), tool(&["web", "--port", "0", "--data", kept]));
    assert_eq!(returning(&replaced, &seats.red_key).ok("history"), "history a4a5 j7j6\nok");
}

#[test]
fn only_a_whole_backup_is_restored() {
    let mut server = Server::start();
    Seats::playing(&server);
    server.stop(Signal::TERM);
    let whole = fs::read(file(&server.home)).unwrap();
    for (content, cause) in
        [(&whole[..0], "is empty"), (&whole[..whole.len() / 2], "malformed"), (&[7; 4096], "not a database")]
    {
        fs::write(server.home.path().join("copy"), content).unwrap();
        assert_refused(&server.home, tool(&["restore", "--data", "data", "copy"]), cause);
        assert_eq!(fs::read(file(&server.home)).unwrap(), whole);
    }
}

#[test]
fn a_database_that_does_not_fit_its_log_is_refused_and_the_log_is_kept() {
    let mut server = Server::start();
    outcome(&server.home, tool(&["backup", "--data", "data", "copy"]));
    Seats::playing(&server);
    server.kill();
    let (home, log) = (&server.home, server.home.path().join("data/tables.sqlite-wal"));
    let logged = fs::read(&log).unwrap();
    let is_refused = |cause| {
        assert_refused(home, web(&[]), cause);
        assert_refused(home, tool(&["export", "--data", "data", "games"]), cause);
        assert_eq!(fs::read(&log).unwrap(), logged);
    };
    fs::copy(home.path().join("copy"), file(home)).unwrap();
    is_refused("the log of another database");
    fs::write(file(home), "").unwrap();
    is_refused("the database is empty");
    fs::remove_file(file(home)).unwrap();
    is_refused("the log of another database");
}

#[test]
fn a_database_with_nothing_in_it_is_refused() {
    let home = home_with_copy_of(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/web/sample/v1.sqlite").as_path());
    fs::write(file(&home), "").unwrap();
    assert_refused(&home, web(&[]), "the database is empty");
    // The release left such a file when all its data was still in the log.
    database(&home).execute_batch("PRAGMA journal_mode = WAL").unwrap();
    assert_refused(&home, web(&[]), "the database is empty");
}

#[test]
fn a_database_that_others_can_read_is_made_private() {
    let mut server = Server::start();
    Seats::playing(&server);
    server.kill();
    let files: Vec<_> = ["", "-wal", "-shm"].map(|end| format!("{}{end}", file(&server.home).display())).into();
    files.iter().for_each(|path| fs::set_permissions(path, Permissions::from_mode(0o666)).unwrap());
    server.restart(&[]);
    for path in files {
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600, "{path}");
    }
}

/// Only on Linux does the environment choose the default folder.
#[test]
fn a_folder_that_cannot_be_used_is_refused_with_the_cause() {
    let named = ("data", &["web", "--port", "0", "--data", "data"][..]);
    let usual = cfg!(target_os = "linux").then_some(("stratego", &["web", "--port", "0"][..]));
    for (folder, arguments) in usual.into_iter().chain([named]) {
        let mut server = Server::run(new_home(), tool(arguments));
        assert_refused(&server.home, tool(arguments), "another server is using it");
        server.kill();
        for (version, cause) in [(99, "install a newer stratego"), (0, "not made by stratego")] {
            let database = rusqlite::Connection::open(server.home.path().join(folder).join("tables.sqlite")).unwrap();
            database.pragma_update(None, "user_version", version).unwrap();
            assert_refused(&server.home, tool(arguments), cause);
        }
        let blocked = new_home();
        fs::write(blocked.path().join(folder), "a file").unwrap();
        assert_refused(&blocked, tool(arguments), "cannot keep tables in");
    }
}

#[test]
fn running_from_memory_must_be_asked_for() {
    let mut server = Server::run(new_home(), tool(&["web", "--port", "0", "--in-memory"]));
    Seats::playing(&server).red.ok("move a4a5");
    assert_eq!(server.stop(Signal::INT), Some(0));
    assert_eq!(fs::read_dir(server.home.path()).unwrap().count(), 0);
}

//! The same load on today's server and on the release's.

use std::path::{Path, PathBuf};
use std::process::Command;

use futures_util::{StreamExt, stream};

use crate::client::{Client, Server, web};
use crate::release::{Counter, INSTRUCTIONS, keeps_up};
use crate::{data_folder, peak_memory_in_kib, resting_tables, store_games, tables};

/// Whether today's program keeps up with the release's in every part.
pub async fn compare([today, release]: &[PathBuf; 2]) -> bool {
    println!("\ntables: moves");
    let moves = keeps_up("instructions", [moves(today).await, moves(release).await]);
    println!("\ntables: idle");
    let idle = keeps_up("KiB", [idle(today).await, idle(release).await]);
    println!("\ntables: start");
    let start = keeps_up("instructions", [start(today).await, start(release).await]);
    moves && idle && start
}

/// The instructions that a server has run so far. It is ended by a signal that it does not handle, since `kill -9`
/// would end the counter too, and an orderly stop is no part of the work.
fn instructions(mut server: Server, counter: &Counter) -> f64 {
    let kill = format!("kill -s ALRM {}", server.child.id());
    assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    server.child.wait().unwrap();
    counter.total(INSTRUCTIONS)
}

async fn moves(engine: &Path) -> f64 {
    const TABLES: usize = 200;
    const PLIES: usize = 50;
    let (data, counter) = (data_folder(), Counter::new());
    let server = Server::start(&mut counter.watching(&web(engine, data.path())));
    let mut pairs = tables(&server, TABLES).await;
    // The tables move in step, so that the moves share commits alike in every run.
    for _ in 0..PLIES {
        stream::iter(&mut pairs).for_each_concurrent(None, |pair| pair.play()).await;
    }
    instructions(server, &counter)
}

async fn idle(engine: &Path) -> f64 {
    let data = data_folder();
    let server = Server::start(&mut web(engine, data.path()));
    let _pairs = resting_tables(&server).await;
    peak_memory_in_kib(&server) as f64
}

async fn start(engine: &Path) -> f64 {
    let (data, counter) = (data_folder(), Counter::new());
    let key = store_games(&Server::start(&mut web(engine, data.path())), 10_000).await;
    // The killed server leaves a log of any length, and reading that would count. A checkpoint empties it.
    let database = rusqlite::Connection::open(data.path().join("tables.sqlite")).unwrap();
    database.pragma_update(None, "wal_checkpoint", "TRUNCATE").unwrap();
    drop(database);
    let server = Server::start(&mut counter.watching(&web(engine, data.path())));
    Client::new(&server.address).await.ask(&format!("table join {key}")).await;
    instructions(server, &counter)
}

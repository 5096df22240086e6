//! Games go on through `connect` while the server is killed at random moments.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::Duration;

use rand::rngs::ChaCha8Rng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

use crate::pipe::Pipe;
use crate::proxy::Proxied;
use crate::server::{Talk, eventually, field};
use crate::storage::export;

const PAIRS: u64 = 4;
const USUAL_KILLS: usize = 10;

/// What one player has been told of a game, in order.
pub struct Player {
    pipe: Pipe,
    plies: usize,
    events: Vec<String>,
    status: String,
}

impl Player {
    pub fn new(pipe: Pipe) -> Self {
        Self { pipe, plies: 0, events: Vec::new(), status: String::new() }
    }

    fn hear(&mut self, command: &str) {
        if command.starts_with("move") {
            self.plies += 1;
            self.events.push(format!("ply {}", self.plies));
        }
        for line in self.pipe.ok(command).lines() {
            match line.split(' ').next().unwrap() {
                "waiting" | "turn" | "result" => self.status = line.to_owned(),
                "ok" | "setup" | "present" | "absent" => {}
                word => {
                    self.plies += usize::from(word == "ply");
                    self.events.push(line.to_owned());
                }
            }
        }
    }

    /// Plays to the end, and checks that it was told each ply once. Returns the record.
    pub fn play(&mut self, side: &str, seed: u64, moves: &AtomicUsize) -> String {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        self.hear(&format!("setup {side} auto"));
        while !self.status.starts_with("result") {
            if self.status == format!("turn {side}") {
                let legal = field(&self.pipe.ok("legal"), "legal");
                self.hear(&format!("move {}", legal.split(' ').choose(&mut rng).unwrap()));
                moves.fetch_add(1, Ordering::Relaxed);
            } else {
                self.hear("wait");
            }
        }
        self.events.push("ok".to_owned());
        assert_eq!(self.pipe.ok("events"), self.events.join("\n"));
        self.pipe
            .ok("record all")
            .lines()
            .filter_map(|line| Some(format!("{}\n", line.strip_prefix("record ")?)))
            .collect()
    }
}

/// Two `connect` clients open, join and play one table after another. Returns the records.
fn play_games(mut pipes: [Pipe; 2], seed: u64, moves: &AtomicUsize, is_done: &AtomicBool) -> Vec<String> {
    let mut records = Vec::new();
    while !is_done.load(Ordering::Relaxed) {
        let [mut red, mut blue] = pipes.map(Player::new);
        let invitation = field(&red.pipe.ok("table open red barrage maxplies=30"), "invite");
        blue.pipe.ok(&format!("table join {invitation}"));
        let seed = seed << 32 | records.len() as u64;
        thread::scope(|scope| {
            let reds = scope.spawn(|| red.play("red", seed, moves));
            records.push(blue.play("blue", !seed, moves));
            assert_eq!(Some(&reds.join().unwrap()), records.last());
        });
        pipes = [red.pipe, blue.pipe];
    }
    records
}

/// `STRATEGO_KILLS` sets the number of kills.
#[test]
fn no_acknowledged_move_is_lost_or_made_twice() {
    let kills = std::env::var("STRATEGO_KILLS").map_or(USUAL_KILLS, |count| count.parse().unwrap());
    let (mut proxied, mut rng) = (Proxied::start(), ChaCha8Rng::seed_from_u64(9));
    let (moves, is_done) = (&AtomicUsize::new(0), &AtomicBool::new(false));
    let mut played: Vec<_> = thread::scope(|scope| {
        let start_pair = |seed| {
            let mut pipes = [(); 2].map(|()| Pipe::to(&proxied.server.address));
            pipes.iter_mut().for_each(|pipe| drop(pipe.ok("isready")));
            scope.spawn(move || play_games(pipes, seed, moves, is_done))
        };
        let pairs: Vec<_> = (0..PAIRS).map(start_pair).collect();
        for _ in 0..kills {
            // Most kills come under load, and some while the clients are still finding their way back.
            let goal = moves.load(Ordering::Relaxed) + rng.random_range(0..4) * 10;
            eventually("the games go on", || moves.load(Ordering::Relaxed) >= goal);
            thread::sleep(Duration::from_micros(rng.random_range(0..30_000)));
            proxied.restart(&[]);
        }
        is_done.store(true, Ordering::Relaxed);
        pairs.into_iter().flat_map(|pair| pair.join().unwrap()).collect()
    });
    proxied.kill();
    let mut stored = export(&proxied.server.home);
    played.sort();
    stored.sort();
    assert_eq!(stored, played);
    println!("{kills} kills, {} games, {} moves", played.len(), moves.load(Ordering::Relaxed));
}

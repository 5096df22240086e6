//! How `stratego web` bears load, on loopback and with its storage on disk. It reads Linux's `/proc`.
//!
//! `cargo bench --bench tables` runs all four parts, and `-- moves`, `idle`, `latency` or `start` one of them.
//! It fails if a figure misses its target. `scripts/compare-speed tables` runs it beside the release.

mod client;
mod comparison;
mod relay;
#[path = "../release/mod.rs"]
mod release;

use std::process::{self, Command, ExitCode};
use std::time::{Duration, Instant};
use std::{env, fs};

use futures_util::{StreamExt, stream};
use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio::time::sleep;

use client::{Client, Pair, ROWS, Server, field};

const RELAY_FLAG: &str = "--be-the-relay";
/// How many clients connect or set up at a time.
const CROWD: usize = 200;

#[tokio::main]
async fn main() -> ExitCode {
    #[cfg(unix)]
    {
        use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(Resource::Nofile, Rlimit { current: maximum, maximum }).unwrap();
    }
    if env::args().any(|argument| argument == RELAY_FLAG) {
        relay::serve().await;
    }
    if let Some(engines) = release::engines() {
        return if comparison::compare(&engines).await { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let named: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let mut all_met = true;
    for part in ["moves", "idle", "latency", "start"] {
        if named.is_empty() || named.iter().any(|name| name == part) {
            let is_met = match part {
                "moves" => moves().await,
                "idle" => idle().await,
                "latency" => latency().await,
                _ => start().await,
            };
            println!("  target {}", if is_met { "met" } else { "MISSED" });
            all_met &= is_met;
        }
    }
    if all_met { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// Beside the build, since the system's temporary folder may be in memory.
fn data_folder() -> TempDir {
    tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap()
}

async fn tables(server: &Server, count: usize) -> Vec<Pair> {
    stream::iter(0..count).map(|_| Pair::at_table(&server.address)).buffer_unordered(CROWD).collect().await
}

fn percentile<T: PartialOrd + Copy>(values: &mut [T], percent: usize) -> T {
    values.sort_by(|a, b| a.partial_cmp(b).unwrap());
    values[values.len() * percent / 100]
}

/// How pairs have fared that all played as fast as they could.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Round {
    moves_a_second: f64,
    /// The processor's time for each move, which hangs less on what else the machine does.
    server_cost: Duration,
    client_cost: Duration,
}

async fn play_round(pairs: &mut Vec<Pair>, server: &Server) -> Round {
    const ROUND: Duration = Duration::from_secs(3);
    let processes = [server.child.id(), process::id()];
    let (start, before) = (Instant::now(), processes.map(processor_time));
    let play = |mut pair: Pair| async move {
        let mut moves = 0;
        while start.elapsed() < ROUND {
            pair.play().await;
            moves += 1;
        }
        (pair, moves)
    };
    let playing: JoinSet<_> = pairs.drain(..).map(play).collect();
    let (rested, moves): (_, Vec<u32>) = playing.join_all().await.into_iter().unzip();
    *pairs = rested;
    let moves: u32 = moves.iter().sum();
    let [server_cost, client_cost] = [0, 1].map(|index| (processor_time(processes[index]) - before[index]) / moves);
    Round { moves_a_second: f64::from(moves) / start.elapsed().as_secs_f64(), server_cost, client_cost }
}

async fn moves() -> bool {
    const TABLES: usize = 1000;
    const ROUNDS: usize = 3;
    let data = data_folder();
    let server = Server::stratego(data.path());
    let relay = Server::start(Command::new(env::current_exe().unwrap()).arg(RELAY_FLAG));
    let mut at_tables = tables(&server, TABLES).await;
    let mut at_relay = stream::iter(0..TABLES).then(|number| Pair::at_relay(&relay.address, number)).collect().await;
    let (mut ours, mut bare) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        ours.push(play_round(&mut at_tables, &server).await);
        bare.push(play_round(&mut at_relay, &relay).await);
    }
    let [ours, bare] = [ours, bare].map(|mut rounds| percentile(&mut rounds, 50));
    let share = ours.moves_a_second / bare.moves_a_second;
    println!("{TABLES} busy tables reach {share:.2} of a bare relay");
    for (name, Round { moves_a_second, server_cost, client_cost }) in [("tables", ours), ("relay", bare)] {
        println!(
            "  {name}: {moves_a_second:.0} moves a second, each {server_cost:.1?} in the server and {client_cost:.1?} in its clients"
        );
    }
    share >= 0.4
}

/// Games under way, in which both players wait.
async fn resting_tables(server: &Server) -> Vec<Pair> {
    const TABLES: usize = 5000;
    const PLIES: usize = 20;
    let mut pairs = tables(server, TABLES).await;
    let play_and_rest = async |pair: &mut Pair| {
        for _ in 0..PLIES {
            pair.play().await;
        }
        pair.rest().await;
    };
    stream::iter(&mut pairs).for_each_concurrent(CROWD, play_and_rest).await;
    pairs
}

async fn idle() -> bool {
    const WATCHED: Duration = Duration::from_secs(10);
    let data = data_folder();
    let server = Server::stratego(data.path());
    let pairs = resting_tables(&server).await;
    sleep(Duration::from_secs(1)).await;
    let before = processor_time(server.child.id());
    sleep(WATCHED).await;
    let percent = 100.0 * (processor_time(server.child.id()) - before).div_duration_f64(WATCHED);
    let mib = peak_memory_in_kib(&server) >> 10;
    println!(
        "{} open tables, all waiting with clocks running: {mib} MiB at most, {percent:.2}% of a core",
        pairs.len()
    );
    mib < 512 && percent < 2.0
}

fn processor_time(process: u32) -> Duration {
    /// Linux reports in these on every architecture that we run on.
    const TICK: Duration = Duration::from_millis(10);
    /// Where `utime` and `stime` are among the fields after the program's name.
    const FIRST_TIME: usize = 11;
    let stat = fs::read_to_string(format!("/proc/{process}/stat")).unwrap();
    let fields = stat.rsplit_once(") ").unwrap().1.split(' ');
    TICK * fields.skip(FIRST_TIME).take(2).map(|ticks| ticks.parse::<u32>().unwrap()).sum::<u32>()
}

fn peak_memory_in_kib(server: &Server) -> u64 {
    let status = fs::read_to_string(format!("/proc/{}/status", server.child.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim_end_matches("kB").trim().parse().unwrap()
}

async fn slowest_percent(pair: &mut Pair) -> Duration {
    const MOVES: usize = 1500;
    let mut times = Vec::new();
    for _ in 0..MOVES {
        sleep(Duration::from_millis(2)).await;
        let start = Instant::now();
        pair.play().await;
        times.push(start.elapsed());
    }
    percentile(&mut times, 99)
}

/// Answers each of the computer's moves at once, so that it thinks all the time.
async fn keep_computer_busy(address: String) {
    let mut person = Client::new(&address).await;
    loop {
        for command in ["table open blue classic", "table computer 5", "setup blue auto"] {
            person.ask(command).await;
        }
        let mut status = person.ask("status").await.pop().unwrap();
        while !status.starts_with("result") {
            let mut command = "wait".to_owned();
            if status == "turn blue" {
                let legal = field(&person.ask("legal").await, "legal");
                command = format!("move {}", legal.split(' ').next().unwrap());
            }
            status = person.ask(&command).await.pop().unwrap();
        }
    }
}

async fn latency() -> bool {
    let data = data_folder();
    let server = Server::stratego(data.path());
    let mut pair = Pair::at_table(&server.address).await;
    let calm = slowest_percent(&mut pair).await;
    let mut games: JoinSet<_> = (0..2).map(|_| keep_computer_busy(server.address.clone())).collect();
    let (start, before) = (Instant::now(), processor_time(server.child.id()));
    let busy = slowest_percent(&mut pair).await;
    let cores = (processor_time(server.child.id()) - before).div_duration_f64(start.elapsed());
    assert!(games.try_join_next().is_none(), "a game against the computer has failed");
    games.shutdown().await;
    println!("99th percentile from a move to the other's wait: {calm:.2?} when idle, and");
    println!("  {busy:.2?} while two computer games keep {cores:.1} cores busy");
    busy <= (5 * calm).max(Duration::from_millis(20))
}

/// Plays short games to their end, and returns the key of one.
async fn store_games(server: &Server, count: usize) -> String {
    let play = async |address: String| {
        let (mut client, mut key) = (Client::new(&address).await, String::new());
        for _ in 0..count / CROWD {
            let opened = client.ask("table open red classic").await;
            let invitation = field(&opened, "invite");
            let rest = format!("setup red {ROWS}\ntable join {invitation}\nsetup blue {ROWS}\nresign blue");
            client.send(&rest).await;
            for _ in rest.lines() {
                client.reply().await;
            }
            key = field(&opened, "key");
        }
        key
    };
    let players: Vec<_> = (0..CROWD).map(|_| play(server.address.clone())).collect();
    futures_util::future::join_all(players).await.pop().unwrap()
}

async fn start() -> bool {
    const STARTS: usize = 15;
    let (data, mut stored, mut medians) = (data_folder(), 0, Vec::new());
    for games in [10_000, 100_000] {
        let key = store_games(&Server::stratego(data.path()), games - stored).await;
        stored = games;
        let mut times = Vec::new();
        for _ in 0..STARTS {
            let start = Instant::now();
            let server = Server::stratego(data.path());
            Client::new(&server.address).await.ask(&format!("table join {key}")).await;
            times.push(start.elapsed());
        }
        let median = percentile(&mut times, 50);
        println!("from a start after kill -9 to a seat at a table, with {games} stored games: {median:.2?}");
        medians.push(median);
    }
    medians[1] <= 2 * medians[0]
}

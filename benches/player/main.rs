//! Measures the computer player: `cargo bench --bench player -- ROW ...`.

mod calibration;
mod engine;
mod people;
mod random;

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use engine::{Engine, PROGRAM};

const RULES: &str = "classic maxplies=2000";

type Row = (&'static str, fn() -> Result<()>);

const ROWS: [Row; 9] = [
    ("people", people::run),
    ("calibration", calibration::run),
    ("random", random::run),
    ("punctuality", punctuality),
    ("clocks", clocks),
    ("levels", levels),
    ("time", time),
    ("threads", threads),
    ("memory", memory),
];

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let names = ROWS.map(|(name, _)| name);
    let are_known = !wanted.is_empty() && wanted.iter().all(|name| names.contains(&name.as_str()));
    ensure!(are_known, "name some of the rows {}", names.join(", "));
    ROWS.iter().filter(|(name, _)| wanted.iter().any(|it| it == name)).try_for_each(|(_, row)| row())
}

/// How late the reply comes after `movetime` and after `stop`, beside the round trip of `isready`.
fn punctuality() -> Result<()> {
    let mut engine = Engine::start()?;
    let mut delays = [("isready", Vec::new()), ("overrun of movetime", Vec::new()), ("delay after stop", Vec::new())];
    for (number, movetime) in (0..120).zip([5, 20, 100, 300].into_iter().cycle()) {
        engine.ask(&format!("setoption Threads {}", 1 + number / 4 % 2))?;
        if !engine.play_into(["classic", "basic", "barrage"][number % 3], number)? {
            continue;
        }
        let allowed = Duration::from_millis(movetime);
        delays[0].1.push(timed(|| engine.ask("isready"))?);
        delays[1].1.push(timed(|| engine.ask(&format!("go movetime {movetime}")))?.saturating_sub(allowed));
        engine.send("go infinite")?;
        thread::sleep(allowed);
        delays[2].1.push(timed(|| engine.ask("stop"))?);
        engine.reply()?;
    }
    for (name, mut times) in delays {
        times.sort();
        println!(
            "{name}: median {:.2?}, worst {:.2?} of {}",
            times[times.len() / 2],
            times[times.len() - 1],
            times.len()
        );
    }
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<Duration> {
    let start = Instant::now();
    work().map(|_| start.elapsed())
}

fn clocks() -> Result<()> {
    let player = native("Level=5")?;
    contest("2 s a game", "--games 20 --time 2000 --grace 0", &player, &player)?;
    contest("200 ms and 5 ms a move", "--games 20 --time 200 --increment 5 --grace 0", &player, &player)
}

fn levels() -> Result<()> {
    (2..=5).try_for_each(|level| {
        let (higher, lower) = (native(&format!("Level={level}"))?, native(&format!("Level={}", level - 1))?);
        contest(&format!("level {level} against {}", level - 1), "--games 200 --nodes 10000", &higher, &lower)
    })
}

/// A match gives both players the same time, but a UCC bot keeps its own.
fn time() -> Result<()> {
    let player = |movetime| {
        anyhow::Ok(format!("ucc:{} ucc --rules '{RULES}' --movetime {movetime}", shlex::try_quote(PROGRAM)?))
    };
    contest("100 ms against 10 ms", "--games 400 --concurrency 2", &player(100)?, &player(10)?)
}

fn threads() -> Result<()> {
    contest("2 threads against 1", "--games 2000 --movetime 20", &native("Threads=2")?, &native("Threads=1")?)
}

fn memory() -> Result<()> {
    let mut engine = Engine::start()?;
    while !engine.play_into("classic", 60)? {}
    let before = engine.peak_memory()?;
    engine.send("go infinite")?;
    thread::sleep(Duration::from_secs(600));
    let info = engine.ask_for("stop", "info")?;
    println!("ten minutes of go infinite: {:.1} MiB, from {before:.1} MiB before it; {info}", engine.peak_memory()?);
    Ok(())
}

fn native(option: &str) -> Result<String> {
    Ok(shlex::try_join([PROGRAM, "--option", option])?)
}

fn contest(title: &str, flags: &str, first: &str, second: &str) -> Result<()> {
    println!("\n{title}");
    let mut command = Command::new(PROGRAM);
    command.args(["match", "--rules", RULES, "--seed", "1"]).args(flags.split(' '));
    ensure!(command.args([first, second]).status()?.success(), "the match failed");
    Ok(())
}

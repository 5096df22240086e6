//! How soon a query with an id is answered while the engine thinks.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::measure::{ENGINE, Goal, figure, judge};

const ROUNDS: usize = 10;
const QUERIES: usize = 300;
/// A GUI asks now and then, so the engine is asleep when a query comes.
const PAUSE: Duration = Duration::from_millis(1);

pub fn ids() {
    let mut engine = Command::new(ENGINE).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("it starts");
    let mut commands = engine.stdin.take().expect("a pipe");
    let mut replies = BufReader::new(engine.stdout.take().expect("a pipe")).lines();
    let mut ask = |lines: &str| {
        let start = Instant::now();
        commands.write_all(lines.as_bytes()).expect("the engine reads");
        assert!(replies.any(|line| line.expect("a line") == "@q ok"), "the engine has gone");
        start.elapsed().as_secs_f64() * 1e6
    };
    ask("newgame classic\nsetup red auto\n@q setup blue auto\n");
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (times, start) in times.iter_mut().zip(["@q cancel\n", "@search go infinite\n@q isready\n"]) {
            ask(start);
            for _ in 0..QUERIES {
                sleep(PAUSE);
                times.push(ask("@q odds a7\n"));
            }
        }
    }
    drop(commands);
    engine.wait().expect("it ends with its input");
    times.iter_mut().for_each(|times| times.sort_by(f64::total_cmp));
    let [idle, searching] = times.each_ref().map(|times| times[times.len() / 2]);
    figure("idle", idle, "microseconds");
    figure("during a search", searching, "microseconds");
    judge("median time beside idle", searching / idle, "times", Goal::AtMost(2.0));
    judge("99th percentile during a search", times[1][times[1].len() * 99 / 100] / 1000.0, "ms", Goal::AtMost(20.0));
}

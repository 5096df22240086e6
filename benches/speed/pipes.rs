//! The program on files and pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use tempfile::NamedTempFile;

use crate::games;
use crate::measure::{ENGINE, Goal, fastest, figure, file, judge, peak_memory, referee, run};

const LINES: usize = 2_000_000;
const MANY_LINES: usize = 10 * LINES;

/// The engine's answer to `isready`.
pub const READY: &str = "readyok\nok\n";

/// A reply of a move's size for each line, with no rules at all.
const MAWK_PROGRAM: &str = r#"{ print "moved red", $2; print "turn blue"; print "ok" }"#;

pub fn games_file(lines: usize) -> NamedTempFile {
    file(&games::scripts(lines))
}

pub fn lines() {
    let games = games_file(LINES);
    let mut mawk = Command::new("mawk");
    mawk.arg(MAWK_PROGRAM).arg(games.path());
    let [ours, peer] = fastest(15, [&mut || run(&mut referee(&games)), &mut || run(&mut mawk)]);
    figure("stratego", LINES as f64 / ours / 1e6, "million lines a second");
    figure("mawk", LINES as f64 / peer / 1e6, "million lines a second");
    judge("time beside mawk", ours / peer, "times", Goal::AtMost(1.5));
}

pub fn json() {
    let games = games_file(LINES);
    let (mut as_text, mut as_json) = (referee(&games), in_json(referee(&games)));
    let [text, json] = fastest(15, [&mut || run(&mut as_text), &mut || run(&mut as_json)]);
    figure("text", LINES as f64 / text / 1e6, "million lines a second");
    figure("JSON", LINES as f64 / json / 1e6, "million lines a second");
    judge("time beside text", json / text, "times", Goal::AtMost(3.0));
}

pub fn in_json(mut engine: Command) -> Command {
    engine.arg("--json");
    engine
}

pub fn growth() {
    let files = [LINES, MANY_LINES].map(games_file);
    // The small file runs ten times a round, or it alone would often slip between two busy spells.
    let mut ten_small = || (0..10).for_each(|_| run(&mut referee(&files[0])));
    let [ten_small, large] = fastest(3, [&mut ten_small, &mut || run(&mut referee(&files[1]))]);
    judge("time for 20 million lines beside 2 million", large / (ten_small / 10.0), "times", Goal::AtMost(12.0));
    let [small, large] = files.each_ref().map(|file| peak_memory(&referee(file)));
    judge("more memory", large - small, "MiB", Goal::AtMost(8.0));
}

pub fn memory() {
    let games = games_file(LINES);
    judge("peak over 2 million lines", peak_memory(&referee(&games)), "MiB", Goal::AtMost(16.0));
}

pub fn round_trip() {
    let [ours, peer] = round_trips([(ENGINE, READY), ("cat", "isready\n")]);
    figure("stratego", ours, "microseconds");
    figure("cat", peer, "microseconds");
    judge("time beside cat", ours / peer, "times", Goal::AtMost(1.5));
}

/// The microseconds in which each of two programs gives its answer to `isready`.
fn round_trips(programs: [(&str, &'static str); 2]) -> [f64; 2] {
    const TRIPS: usize = 5000;
    const ROUNDS: usize = 41;
    let [mut first, mut second] = programs.map(|(program, answer)| Echo::start(Command::new(program), answer));
    let mut rounds = [(); ROUNDS].map(|()| fastest(1, [&mut || first.ask(TRIPS), &mut || second.ask(TRIPS)]));
    // A round is several times quicker while both ends share a core, so the quickest would be a matter of luck.
    [0, 1].map(|contender| {
        rounds.sort_by(|a, b| a[contender].total_cmp(&b[contender]));
        let median = rounds[ROUNDS / 2][contender];
        median / TRIPS as f64 * 1e6
    })
}

/// A program that gives one known answer to `isready`.
pub struct Echo {
    child: Child,
    replies: BufReader<ChildStdout>,
    answer: &'static str,
}

impl Echo {
    pub fn start(mut program: Command, answer: &'static str) -> Self {
        let child = program.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut child = child.unwrap_or_else(|error| panic!("cannot start {program:?}: {error}"));
        Self { replies: BufReader::new(child.stdout.take().expect("a pipe")), child, answer }
    }

    pub fn ask(&mut self, times: usize) {
        let (commands, mut reply) = (self.child.stdin.as_mut().expect("a pipe"), String::new());
        for _ in 0..times {
            commands.write_all(b"isready\n").expect("the program reads");
            reply.clear();
            while reply.len() < self.answer.len() && self.replies.read_line(&mut reply).expect("a reply") > 0 {}
            assert_eq!(reply, self.answer);
        }
    }
}

impl Drop for Echo {
    fn drop(&mut self) {
        // Waiting closes its input first, which ends it.
        let _ = self.child.wait();
    }
}

//! `match`, `standings`, `ucc`, `check` and `test`, through the real binary, with bots written in sh.

#![cfg(all(unix, feature = "cli"))]

mod boards;
mod check;
#[path = "../common/mod.rs"]
pub mod common;
mod faults;
mod folders;
mod host;
mod matches;
mod processes;
mod recordings;
mod reuse;
mod setups;
mod statistics;
mod transcripts;
mod ucc;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

/// The rules that `bot.sh` has a setup for.
const RULES: &str = "basic army=1F homerows=1 maxplies=4";
const RESIGN: &str = "on_go() { echo bestmove resign; }";
/// Keeps what a bot is sent in the file `heard`.
const LISTEN: &str = r#"on_line() { echo "$1" >> heard; }"#;
/// Gives each of the first 90 games another setup, and counts the games in the lines of the file `games`.
const VARY: &str = r#"echo >> games; on_setup() {
    n=$(($(wc -l < games) - 1)); marshal=$((n % 10)); flag=$(((marshal + 1 + n / 10) % 10)); row=
    for place in 0 1 2 3 4 5 6 7 8 9; do
        case $place in $marshal) row=${row}1;; $flag) row=${row}F;; *) row=$row.;; esac
    done
    echo "setup $side $row"
}"#;

fn quoted(word: &str) -> String {
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// The player that is `bot.sh` with these changes.
fn bot(changes: &str) -> String {
    format!("sh bot.sh {}", quoted(changes))
}

fn ucc_bot(changes: &str) -> String {
    format!("ucc:sh ucc-bot.sh {}", quoted(changes))
}

/// The player that is our own binary.
fn ours(arguments: &str) -> String {
    format!("{} {arguments}", quoted(common::ENGINE))
}

/// A folder to run in, which holds the bots.
struct Arena(TempDir);

impl Arena {
    fn new() -> Self {
        let arena = Self(tempfile::tempdir().unwrap());
        fs::write(arena.path("bot.sh"), include_str!("bot.sh")).unwrap();
        fs::write(arena.path("ucc-bot.sh"), include_str!("ucc-bot.sh")).unwrap();
        arena
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// The lines of the file `heard` that start with these words.
    fn heard(&self, start: &str) -> Vec<String> {
        self.read("heard").lines().filter(|line| line.starts_with(start)).map(str::to_owned).collect()
    }

    fn game(&self, number: u32) -> String {
        self.read(&format!("out/game-{number:04}.stratego"))
    }

    fn stratego(&self, arguments: &[&str]) -> Command {
        let mut command = common::engine();
        command.current_dir(&self.0).args(arguments);
        command
    }

    /// A match. Unless `flags` say otherwise, it is saved in `out`, and no busy machine makes a bot late.
    fn contest(&self, rules: &str, flags: &str, players: &[&str]) -> Command {
        let mut command = self.stratego(&["match", "--json", "--rules", rules]);
        command.args(flags.split_whitespace()).args(players);
        for (flag, value) in [("--out", "out"), ("--games", "2"), ("--grace", "120000"), ("--timeout", "120000")] {
            if !flags.contains(flag) {
                command.args([flag, value]);
            }
        }
        command
    }

    /// The table of a match under [`RULES`], which must succeed.
    fn play(&self, flags: &str, players: &[&str]) -> Value {
        table(&mut self.contest(RULES, flags, players))
    }

    /// What `replay` makes of each file in a folder: its plies and its result.
    fn results(&self, folder: &str) -> Vec<String> {
        let listing = success(&mut self.stratego(&["replay", folder]));
        listing.lines().map(|line| line.split_once('\t').unwrap().1.replace('\t', " ")).collect()
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap()
}

fn success(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{status}\n{}{}", text(&stdout), text(&stderr));
    text(&stdout)
}

fn table(command: &mut Command) -> Value {
    serde_json::from_str(&success(command)).unwrap()
}

/// The complaint of a command that must fail and print nothing else.
fn refusal(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(matches!(output.status.code(), Some(1 | 2)) && output.stdout.is_empty(), "{output:?}");
    text(&output.stderr)
}

/// Sends a signal to a process, or to a group, and returns whether there was one.
fn signal(name: &str, target: &str) -> bool {
    let kill = format!("kill -s {name} -- {target}");
    Command::new("sh").args(["-c", &kill]).stderr(Stdio::null()).status().unwrap().success()
}

/// A player's wins, draws, losses and faults.
fn score(table: &Value, player: usize) -> [u64; 4] {
    ["wins", "draws", "losses", "faults"].map(|column| table["players"][player][column].as_u64().unwrap())
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never happened");
        thread::sleep(Duration::from_millis(10));
    }
}

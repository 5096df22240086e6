//! The real program at the end of two pipes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, bail};

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_stratego");

pub struct Engine {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Engine {
    pub fn start() -> Result<Self> {
        let mut child = Command::new(PROGRAM).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = child.stdin.take().context("no stdin")?;
        let output = BufReader::new(child.stdout.take().context("no stdout")?);
        Ok(Self { child, input, output })
    }

    pub fn send(&mut self, command: &str) -> Result<()> {
        Ok(self.input.write_all(format!("{command}\n").as_bytes())?)
    }

    /// The data lines of the next reply.
    pub fn reply(&mut self) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        for line in (&mut self.output).lines() {
            match line? {
                line if line == "ok" => return Ok(lines),
                line if line.starts_with("error") => bail!("the engine said: {line}"),
                line => lines.push(line),
            }
        }
        bail!("the engine left")
    }

    pub fn ask(&mut self, command: &str) -> Result<Vec<String>> {
        self.send(command)?;
        self.reply()
    }

    /// What follows `head` on the last line of a reply that starts with it.
    pub fn ask_for(&mut self, command: &str, head: &str) -> Result<String> {
        let lines = self.ask(command)?;
        let found = lines.iter().rev().find_map(|line| line.strip_prefix(head));
        Ok(found.with_context(|| format!("no {head} in the reply to {command}"))?.trim().to_owned())
    }

    /// Starts a game and lets the engine play both sides for a while. Returns whether it is still going.
    pub fn play_into(&mut self, ruleset: &str, plies: usize) -> Result<bool> {
        for command in [&format!("newgame {ruleset}"), "setup red auto", "setup blue auto"] {
            self.ask(command)?;
        }
        for _ in 0..plies {
            if self.ask("play nodes 300")?.iter().any(|line| line.starts_with("result")) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The most memory that it has held, in MiB. This needs Linux.
    pub fn peak_memory(&self) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).context("no VmHWM")?;
        Ok(line.trim_end_matches("kB").trim().parse::<f64>()? / 1024.0)
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

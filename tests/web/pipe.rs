//! `stratego connect`, as a GUI would run it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::common::engine;
use crate::server::{PATIENCE, Talk};

pub struct Pipe {
    child: Child,
    lines: Receiver<String>,
}

impl Pipe {
    pub fn to(address: &str) -> Self {
        Self::with(&[address])
    }

    pub fn with(arguments: &[&str]) -> Self {
        Self::run(engine().arg("connect").args(arguments))
    }

    pub fn run(command: &mut Command) -> Self {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { child, lines }
    }

    /// Waits for it to end by itself, and returns its exit status and its stderr.
    pub fn end(&mut self) -> (Option<i32>, String) {
        let stderr = std::io::read_to_string(self.child.stderr.take().unwrap()).unwrap();
        (self.child.wait().unwrap().code(), stderr)
    }

    pub fn close_input(&mut self) {
        self.child.stdin = None;
    }
}

impl Talk for Pipe {
    fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    fn line(&mut self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            let _ = self.child.kill();
            panic!("{error}: {:?}", self.end())
        })
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

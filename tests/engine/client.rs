//! A conversation with a running engine, for tests in which the order of reading and writing matters.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::common::engine;
use crate::transcript::closes_reply;

/// Far longer than anything takes, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(180);
/// How long to watch for something that must not happen. A busy machine can only make such a check pass.
const A_WHILE: Duration = Duration::from_millis(300);

/// The engine is killed when this is dropped.
pub struct Client {
    child: Child,
    stdin: Option<ChildStdin>,
    /// Its output is read only as fast as lines are asked for.
    lines: Option<Receiver<String>>,
}

impl Client {
    pub fn start() -> Self {
        let mut child = engine().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::sync_channel(1000));
        thread::spawn(move || BufReader::new(stdout).lines().try_for_each(|line| sender.send(line.unwrap())));
        Self { stdin: child.stdin.take(), child, lines: Some(lines) }
    }

    /// An engine with a game in play.
    pub fn playing() -> Self {
        let mut client = Self::start();
        assert_eq!(client.ask("setposition red a1=rF e2=r4 f2=r1 j10=bF a9=b7 b9=b2"), "turn red\nok");
        client
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.stdin.as_mut().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn ask(&mut self, command: &str) -> String {
        self.send(format!("{command}\n"));
        self.reply()
    }

    pub fn line(&self) -> String {
        self.lines.as_ref().unwrap().recv_timeout(PATIENCE).expect("the engine owes a line")
    }

    /// The next reply, without its `info` lines.
    pub fn reply(&self) -> String {
        let mut lines: Vec<String> = Vec::new();
        while lines.last().is_none_or(|last| !closes_reply(last)) {
            lines.extend(Some(self.line()).filter(|line| !line.starts_with("info ")));
        }
        lines.join("\n")
    }

    /// Fails if anything but `info` comes for a while.
    pub fn expect_no_reply(&self) {
        let end = Instant::now() + A_WHILE;
        loop {
            match self.lines.as_ref().unwrap().recv_timeout(end.saturating_duration_since(Instant::now())) {
                Ok(line) => assert!(line.starts_with("info "), "{line}"),
                Err(error) => return assert_eq!(error, RecvTimeoutError::Timeout),
            }
        }
    }

    /// Sends `input` from another thread, and then ends the input. Returns how much was taken before a standstill.
    pub fn flood(&mut self, input: String) -> usize {
        let (mut stdin, sent) = (self.stdin.take().unwrap(), Arc::new(AtomicUsize::new(0)));
        let counter = Arc::clone(&sent);
        thread::spawn(move || {
            for chunk in input.as_bytes().chunks(4096) {
                stdin.write_all(chunk).ok()?;
                counter.fetch_add(chunk.len(), Ordering::Relaxed);
            }
            Some(())
        });
        let mut before = usize::MAX;
        while std::mem::replace(&mut before, sent.load(Ordering::Relaxed)) != before {
            thread::sleep(A_WHILE);
        }
        before
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Closes the engine's stdout as soon as it has written another line.
    pub fn close_output(&mut self) {
        self.lines = None;
    }

    /// Waits for the engine to exit by itself, with status 0 and nothing on stderr.
    pub fn expect_quiet_exit(mut self) {
        let start = Instant::now();
        while self.child.try_wait().unwrap().is_none() {
            assert!(start.elapsed() < PATIENCE, "the engine does not exit");
            thread::sleep(Duration::from_millis(5));
        }
        let mut complaints = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut complaints).unwrap();
        assert_eq!((self.child.wait().unwrap().code(), complaints.as_str()), (Some(0), ""));
    }

    /// The most memory that the engine has held, in MiB.
    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim().trim_end_matches(" kB").parse::<usize>().unwrap() / 1024
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

//! The small process between the host and a bot, which sees to it that nothing of the bot is left behind.
//!
//! It outlives a host that is killed, and on Linux it inherits whatever the bot orphans, in any process
//! group. The bot gets its stdin and stdout, so no move passes through here. Its stderr is a socket to
//! the host, on which it writes each [`KeeperMessage`] as a line of JSON. The end of that socket is its order
//! to kill.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::thread;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, wait, waitpid};
use serde::{Deserialize, Serialize};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::stderr::LastLine;
use crate::client::Exit;

/// The hidden subcommand that runs a keeper.
pub(crate) const SUBCOMMAND: &str = "keep-bot";

/// What a keeper tells the host: first whether the bot started, and then how it ended.
#[derive(Debug, Serialize, Deserialize)]
pub(super) enum KeeperMessage {
    Started { pid: i32 },
    NotStarted { cause: String },
    Ended(Exit),
}

pub(crate) fn run(program: &OsStr, arguments: &[OsString]) -> io::Result<()> {
    let host = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    let mut bot = match KeptBot::start(program, arguments, &host) {
        Ok(bot) => bot,
        Err(error) => return tell(&host, &KeeperMessage::NotStarted { cause: error.to_string() }),
    };
    // From here on no failure may skip the sweep.
    let started = KeeperMessage::Started { pid: bot.pid.as_raw_nonzero().get() };
    let is_announced = release_pipes().is_ok() && tell(&host, &started).is_ok();
    let status = if is_announced { bot.wait() } else { None };
    sweep(bot.pid, status.is_some());
    tell(&host, &KeeperMessage::Ended(bot.stderr.exit(status.map(ExitStatus::from_raw))))
}

fn tell(mut host: &File, report: &KeeperMessage) -> io::Result<()> {
    let line = serde_json::to_string(report)? + "\n";
    host.write_all(line.as_bytes())
}

/// A bot that is running.
struct KeptBot {
    pid: Pid,
    /// They end when the host closes its socket.
    signals: Signals,
    stderr: LastLine,
}

impl KeptBot {
    fn start(program: &OsStr, arguments: &[OsString], host: &File) -> io::Result<Self> {
        // If this fails, the bot's own process group is still ended, as on other systems.
        #[cfg(target_os = "linux")]
        let _ = rustix::process::set_child_subreaper(Some(getpid()));
        let signals = Signals::new([SIGCHLD, SIGINT, SIGTERM, SIGHUP])?;
        let (mut from_host, signal_handle) = (host.try_clone()?, signals.handle());
        thread::Builder::new().spawn(move || {
            let _ = io::copy(&mut from_host, &mut io::sink());
            signal_handle.close();
        })?;

        let (stderr_reader, stderr_writer) = io::pipe()?;
        let stderr = LastLine::of(stderr_reader)?;

        let child = Command::new(program).args(arguments).stderr(stderr_writer).process_group(0).spawn()?;
        Ok(Self { pid: Pid::from_child(&child), signals, stderr })
    }

    /// The bot's status once it has left, or nothing if the keeper is told to end it first.
    fn wait(&mut self) -> Option<i32> {
        let mut child_signals = self.signals.forever().take_while(|&signal| signal == SIGCHLD);
        child_signals.find_map(|_| reap(self.pid))
    }
}

/// Leaves the pipes to the bot alone, so that the host notices when it closes them.
fn release_pipes() -> io::Result<()> {
    let nothing = File::open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nothing)?;
    Ok(rustix::stdio::dup2_stdout(&nothing)?)
}

/// Reaps the children that have ended, and returns the bot's status if it is among them.
fn reap(bot: Pid) -> Option<i32> {
    let mut ended = std::iter::from_fn(|| wait(WaitOptions::NOHANG).ok().flatten());
    ended.find(|&(pid, _)| pid == bot).map(|(_, status)| status.as_raw())
}

/// Kills the bot's process group, and then generation after generation of those that left it.
fn sweep(bot: Pid, is_reaped: bool) {
    let _ = kill_process_group(bot, Signal::KILL);
    if !is_reaped {
        finish(bot);
    }
    // The wait fails once no child is left, which as a rule is at once.
    while let Ok(ended) = wait(WaitOptions::NOHANG) {
        if ended.is_none() && children().into_iter().filter(|&child| finish(child)).count() == 0 {
            break;
        }
    }
}

/// Kills a child and waits for it, unless it is not ours to kill.
fn finish(child: Pid) -> bool {
    let waited = || rustix::io::retry_on_intr(|| waitpid(Some(child), WaitOptions::empty()));
    kill_process(child, Signal::KILL).is_ok() && waited().is_ok()
}

fn children() -> Vec<Pid> {
    let keeper = getpid().as_raw_nonzero().to_string();
    let child = |entry: fs::DirEntry| {
        let pid = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        // The fields are `pid (name) state parent`, and a name may hold anything.
        let after_name = stat.rsplit(|&byte| byte == b')').next()?;
        let parent = after_name.split(|&byte| byte == b' ').nth(2)?;
        (parent == keeper.as_bytes()).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}

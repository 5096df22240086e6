//! The small process between the host and a bot, which sees to it that nothing of the bot is left behind.
//!
//! It outlives a host that is killed, and on Linux it inherits whatever the bot orphans, in any process
//! group. The bot gets its stdin and stdout, so no move passes through here. Its stderr is a socket to
//! the host: it writes the bot's process id there, or why there is none, and at the end how the bot
//! ended. The end of that socket is its order to kill.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, WaitOptions, getpid, kill_process, kill_process_group, wait, waitpid};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use crate::notation::Quoted;

/// The hidden subcommand that runs a keeper.
pub(crate) const SUBCOMMAND: &str = "keep-bot";

/// How much of the end of a bot's stderr is kept.
const TAIL: usize = 200;

pub(crate) fn run(program: &str, arguments: &[String]) -> io::Result<()> {
    let mut host = File::from(io::stderr().as_fd().try_clone_to_owned()?);
    // If this fails, the bot's own process group is still ended, as on other systems.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::set_child_subreaper(Some(getpid()));
    let mut signals = Signals::new([SIGCHLD, SIGINT, SIGTERM, SIGHUP])?;
    let (mut orders, alarm) = (host.try_clone()?, signals.handle());
    thread::Builder::new().spawn(move || {
        let _ = io::copy(&mut orders, &mut io::sink());
        alarm.close();
    })?;
    let (errors, errors_in) = io::pipe()?;
    let (tell, last_words) = mpsc::channel();
    thread::Builder::new().spawn(move || tell.send(last_line(errors)))?;

    let started = Command::new(program).args(arguments).stderr(Stdio::from(errors_in)).process_group(0).spawn();
    let bot = match started {
        Ok(child) => Pid::from_child(&child),
        Err(error) => return writeln!(host, "{error}"),
    };
    // From here on no failure may skip the sweep.
    let ready = release_pipes().and_then(|()| writeln!(host, "{}", bot.as_raw_nonzero()));
    let status =
        ready.ok().and_then(|()| signals.forever().take_while(|&signal| signal == SIGCHLD).find_map(|_| reap(bot)));
    sweep(bot, status.is_some());

    let mut report = vec![status.map_or("it was still running".to_owned(), |status| status.to_string())];
    let last = last_words.recv_timeout(Duration::from_secs(1)).ok().flatten();
    report.extend(last.map(|line| format!("last on stderr: {}", Quoted(&line))));
    writeln!(host, "{}", report.join("; "))
}

/// Whether a keeper's last report is of a bot that exited by itself, with status 0.
pub(in crate::arena) fn tells_of_success(report: &str) -> bool {
    report.split(';').next() == Some(&ExitStatus::default().to_string())
}

/// Leaves the pipes to the bot alone, so that the host notices when it closes them.
fn release_pipes() -> io::Result<()> {
    let nothing = File::open("/dev/null")?;
    rustix::stdio::dup2_stdin(&nothing)?;
    Ok(rustix::stdio::dup2_stdout(&nothing)?)
}

/// Reads a stream to its end, in bounded memory, for its last line that is not blank.
fn last_line(mut stream: impl Read) -> Option<String> {
    let (mut chunk, mut tail) = (vec![0; 64 * 1024], Vec::new());
    loop {
        match stream.read(&mut chunk) {
            Ok(count @ 1..) => tail.extend_from_slice(&chunk[count.saturating_sub(TAIL)..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => return String::from_utf8_lossy(&tail).trim().lines().next_back().map(str::to_owned),
        }
        tail.drain(..tail.len().saturating_sub(TAIL));
    }
}

/// Reaps the children that have ended, and returns the bot's status if it is among them.
fn reap(bot: Pid) -> Option<ExitStatus> {
    let mut ended = std::iter::from_fn(|| wait(WaitOptions::NOHANG).ok().flatten());
    ended.find(|&(pid, _)| pid == bot).map(|(_, status)| ExitStatus::from_raw(status.as_raw()))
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
        let parent = stat.rsplit(|&byte| byte == b')').next()?.split(|&byte| byte == b' ').nth(2)?;
        (parent == keeper.as_bytes()).then_some(pid)
    };
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(child).collect()
}

//! The host's end of a child: pipes that never block, and a line to the child's [keeper](super::keeper).

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::{Silence, keeper};
use crate::arena::{Entrant, Error};

/// A keeper has only to kill and to reap, so one that takes longer than this is stuck.
const TIME_TO_SWEEP: Duration = Duration::from_secs(10);

/// Ends every wait for a child, on a signal or on request.
#[derive(Clone, Debug)]
pub(crate) struct Stop(Arc<Alarm>);

#[derive(Debug)]
struct Alarm {
    signal: Arc<AtomicUsize>,
    /// What is written to `button` is never read from `bell`, which so stays readable for every thread.
    button: UnixStream,
    bell: UnixStream,
}

impl Stop {
    pub(crate) fn on_signals() -> io::Result<Self> {
        let (button, bell) = UnixStream::pair()?;
        button.set_nonblocking(true)?;
        let signal = Arc::default();
        for number in [SIGINT, SIGTERM].into_iter().chain((!ignores_hangup()).then_some(SIGHUP)) {
            signal_hook::flag::register_usize(number, Arc::clone(&signal), number as usize)?;
            signal_hook::low_level::pipe::register(number, button.try_clone()?)?;
        }
        Ok(Self(Arc::new(Alarm { signal, button, bell })))
    }

    pub(crate) fn request(&self) {
        // It can only fail when it is full, and then it has been pressed.
        let _ = (&self.0.button).write(&[0]);
    }

    /// The signal that came, if one did.
    pub(crate) fn signal(&self) -> Option<u8> {
        u8::try_from(self.0.signal.load(Ordering::SeqCst)).ok().filter(|&number| number > 0)
    }

    /// Waits until `pipe` is ready.
    fn wait(&self, pipe: BorrowedFd<'_>, ready: PollFlags, deadline: Instant) -> Result<(), Silence> {
        loop {
            let mut watched = [PollFd::new(&self.0.bell, PollFlags::IN), PollFd::new(&pipe, ready)];
            let left = Timespec::try_from(deadline.saturating_duration_since(Instant::now())).ok();
            return match poll(&mut watched, left.as_ref()) {
                Err(Errno::INTR | Errno::AGAIN) => continue,
                Err(_) => Err(Silence::Gone),
                Ok(0) => Err(Silence::Late),
                Ok(_) if watched[0].revents().is_empty() => Ok(()),
                Ok(_) => Err(Silence::Stopped),
            };
        }
    }
}

/// Whether we run under `nohup`, which a handler would undo. Only Linux tells safe code.
fn ignores_hangup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u64::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.is_some_and(|signals| signals >> (SIGHUP - 1) & 1 == 1)
}

#[derive(Debug)]
pub(super) struct Child {
    keeper: process::Child,
    line: BufReader<UnixStream>,
    /// The child itself, until it has been ended.
    pid: Option<Pid>,
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    stop: Stop,
}

impl Child {
    pub(super) fn start(entrant: &Entrant, stop: &Stop) -> Result<Self, Error> {
        let (mut child, report) = Self::start_keeper(entrant, stop).map_err(Error::System)?;
        child.pid = report.parse().ok().filter(|&pid| pid > 1).and_then(Pid::from_raw);
        if child.pid.is_some() {
            return Ok(child);
        }
        child.keeper.wait().map_err(Error::System)?;
        Err(Error::Start { command: entrant.text.clone(), cause: report })
    }

    fn start_keeper(entrant: &Entrant, stop: &Stop) -> io::Result<(Self, String)> {
        // This path still works when a rebuild replaces the program in mid-match.
        let running = Path::new("/proc/self/exe");
        let program = if running.exists() { running.to_owned() } else { std::env::current_exe()? };
        let (line, far_end) = UnixStream::pair()?;
        let mut keeper = Command::new(program)
            .arg0("stratego")
            .args([keeper::SUBCOMMAND, "--", &entrant.program])
            .args(&entrant.arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(OwnedFd::from(far_end))
            // A signal to the host's group must not take the keeper with it.
            .process_group(0)
            .spawn()?;
        let (input, output) = (keeper.stdin.take(), keeper.stdout.take());
        input.iter().try_for_each(|input| rustix::io::ioctl_fionbio(input, true))?;
        let (mut line, mut report) = (BufReader::new(line), String::new());
        line.read_line(&mut report)?;
        Ok((Self { keeper, line, pid: None, input, output, stop: stop.clone() }, report.trim().to_owned()))
    }

    pub(super) fn id(&self) -> i32 {
        Pid::as_raw(self.pid)
    }

    pub(super) fn write(&mut self, mut bytes: &[u8], deadline: Instant) -> Result<(), Silence> {
        let input = self.input.as_mut().ok_or(Silence::Gone)?;
        while !bytes.is_empty() {
            match input.write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if matches!(error.kind(), io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted) => {
                    self.stop.wait(input.as_fd(), PollFlags::OUT, deadline)?;
                }
                Err(_) => return Err(Silence::Gone),
            }
        }
        Ok(())
    }

    /// Appends some of the child's output.
    pub(super) fn read(&mut self, into: &mut Vec<u8>, deadline: Instant) -> Result<(), Silence> {
        let output = self.output.as_ref().ok_or(Silence::Gone)?;
        self.stop.wait(output.as_fd(), PollFlags::IN, deadline)?;
        into.reserve(64 * 1024);
        match rustix::io::retry_on_intr(|| rustix::io::read(output, rustix::buffer::spare_capacity(into))) {
            Ok(1..) => Ok(()),
            Ok(0) | Err(_) => Err(Silence::Gone),
        }
    }

    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// Ends the child if it has not left by the deadline, and returns the keeper's report once nothing of it is left.
    pub(super) fn end(&mut self, deadline: Option<Instant>) -> String {
        let Some(pid) = self.pid.take() else { return String::new() };
        let line = self.line.get_ref();
        // Each step may find its work already done, so none of their errors matters.
        let _ = deadline.map(|deadline| self.stop.wait(line.as_fd(), PollFlags::IN, deadline));
        let _ = line.shutdown(Shutdown::Write);
        let _ = line.set_read_timeout(Some(TIME_TO_SWEEP));
        let _ = kill_process(Pid::from_child(&self.keeper), Signal::CONT);
        let mut report = String::new();
        if self.line.read_to_string(&mut report).is_err() {
            let _ = self.keeper.kill();
        }
        if !self.keeper.wait().is_ok_and(|status| status.success()) {
            let _ = kill_process_group(pid, Signal::KILL);
        }
        report.trim().to_owned()
    }
}

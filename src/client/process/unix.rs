//! The host's end of a child on Unix: pipes that never block, and a socket to the child's [keeper](super::keeper).

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{self, ChildStdin, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use arrayvec::ArrayVec;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::keeper::{self, KeeperMessage};
use super::patience::Patience;
use super::{Program, READ_SIZE, own_executable};
use crate::client::{Error, Exit, Monitor, Silence};

/// A keeper has only to kill and to reap, so one that takes longer than this is stuck.
const TIME_TO_SWEEP: Duration = Duration::from_secs(10);

#[derive(Debug)]
pub(super) struct Child {
    keeper: process::Child,
    reports: BufReader<UnixStream>,
    /// The child itself, until it has been ended.
    pid: Option<Pid>,
    input: Option<ChildStdin>,
    output: Option<ChildStdout>,
    /// What the child's input has had no room for yet.
    backlog: VecDeque<u8>,
    closes_after_backlog: bool,
    pub(super) patience: Patience,
}

impl Child {
    pub(super) fn start(program: &Program, monitor: &Monitor) -> Result<Self, Error> {
        let mut child = Self::start_keeper(program, monitor).map_err(|error| Error::start(&program.text, error))?;
        let report = child.next_report();
        if let Ok(Some(KeeperMessage::Started { pid })) = report {
            child.pid = Pid::from_raw(pid);
            return Ok(child);
        }
        let _ = child.reports.get_ref().shutdown(Shutdown::Write);
        let cause = match (report, child.keeper.wait()) {
            (Ok(Some(KeeperMessage::NotStarted { cause })), _) => cause,
            (Ok(_), Ok(status)) => format!("the {} process that was to run it ended with {status}", keeper::SUBCOMMAND),
            (Err(error), _) | (_, Err(error)) => error.to_string(),
        };
        Err(Error::start(&program.text, cause))
    }

    fn start_keeper(program: &Program, monitor: &Monitor) -> io::Result<Self> {
        let (reports, keepers_end) = UnixStream::pair()?;
        let mut command = Command::new(own_executable()?);
        command.arg0("stratego").args([keeper::SUBCOMMAND, "--"]).arg(&program.executable).args(&program.arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(OwnedFd::from(keepers_end));
        // A signal to the host's group must not take the keeper with it.
        command.process_group(0);
        command.envs(program.environment.iter().copied());
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        let mut keeper = command.spawn()?;
        let (input, output) = (keeper.stdin.take(), keeper.stdout.take());
        if let Some(input) = &input {
            rustix::io::ioctl_fionbio(input, true)?;
        }
        Ok(Self {
            keeper,
            reports: BufReader::new(reports),
            pid: None,
            input,
            output,
            backlog: VecDeque::new(),
            closes_after_backlog: false,
            patience: Patience::new(monitor),
        })
    }

    /// The keeper's next report, or nothing once it has gone.
    fn next_report(&mut self) -> io::Result<Option<KeeperMessage>> {
        // The socket is the keeper's stderr, so its runtime may write other lines there.
        for line in (&mut self.reports).lines() {
            let line = line?;
            match serde_json::from_str(&line) {
                Ok(report) => return Ok(Some(report)),
                Err(_) => log::warn!("a keeper said: {line:?}"),
            }
        }
        Ok(None)
    }

    pub(super) fn id(&self) -> i32 {
        Pid::as_raw(self.pid)
    }

    /// Waits until one of the files is ready.
    fn wait(&self, files: &mut [PollFd<'_>], deadline: Instant) -> Result<(), Silence> {
        self.patience.wait(deadline, |slice| {
            let timeout = Timespec::try_from(slice).ok();
            loop {
                match poll(files, timeout.as_ref()) {
                    Ok(ready) => return Ok((ready > 0).then_some(())),
                    // Out of time, the child is still owed one whole look.
                    Err(Errno::INTR | Errno::AGAIN) if slice.is_zero() => {}
                    Err(Errno::INTR | Errno::AGAIN) => return Ok(None),
                    Err(error) => return Err(Silence::Broken(error.kind())),
                }
            }
        })
    }

    /// Sends as much as there is room for. The rest follows during later calls.
    pub(super) fn queue(&mut self, bytes: &[u8]) {
        self.patience.renew();
        self.backlog.extend(bytes);
        self.send_backlog();
    }

    fn send_backlog(&mut self) {
        while let Some(input) = self.input.as_mut().filter(|_| !self.backlog.is_empty()) {
            match input.write(self.backlog.make_contiguous()) {
                Ok(count) => drop(self.backlog.drain(..count)),
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => return,
                // A child that has gone shows at the next read, after what it wrote first.
                Err(_) => self.input = None,
            }
        }
        self.backlog.clear();
        if self.closes_after_backlog {
            self.input = None;
        }
    }

    /// Waits until all that is queued has been sent.
    pub(super) fn flush(&mut self, deadline: Instant) -> Result<(), Silence> {
        while let Some(input) = self.input.as_ref().filter(|_| !self.backlog.is_empty()) {
            self.wait(&mut [PollFd::new(input, PollFlags::OUT)], deadline)?;
            self.send_backlog();
        }
        Ok(())
    }

    /// Ends the child's input after all that is queued.
    pub(super) fn close_input(&mut self) {
        self.closes_after_backlog = true;
        self.send_backlog();
    }

    /// Appends some of the child's output.
    pub(super) fn read(&mut self, into: &mut Vec<u8>, deadline: Instant) -> Result<(), Silence> {
        while !self.wait_for_pipes(deadline)? {
            self.send_backlog();
        }
        let output = self.output.as_ref().ok_or(Silence::Gone)?;
        into.reserve(READ_SIZE);
        match rustix::io::retry_on_intr(|| rustix::io::read(output, rustix::buffer::spare_capacity(into))) {
            Ok(0) => Err(Silence::Gone),
            Ok(_) => Ok(()),
            Err(error) => Err(Silence::Broken(error.kind())),
        }
    }

    /// Waits for output, or for room for the backlog. Returns whether there is output.
    fn wait_for_pipes(&self, deadline: Instant) -> Result<bool, Silence> {
        let output = self.output.as_ref().ok_or(Silence::Gone)?;
        let input = self.input.as_ref().filter(|_| !self.backlog.is_empty());
        let mut pipes = ArrayVec::<_, 2>::new();
        pipes.push(PollFd::new(output, PollFlags::IN));
        pipes.extend(input.map(|input| PollFd::new(input, PollFlags::OUT)));
        self.wait(&mut pipes, deadline)?;
        Ok(!pipes[0].revents().is_empty())
    }

    /// Ends the child if it has not left by the deadline, and returns once nothing of it is left.
    pub(super) fn end(&mut self, deadline: Option<Instant>) -> Exit {
        let Some(pid) = self.pid.take() else { return Exit::unknown() };
        let socket = self.reports.get_ref();
        // Each step may find its work already done, so none of their errors matters.
        if let Some(deadline) = deadline.filter(|_| self.reports.buffer().is_empty()) {
            let _ = self.wait(&mut [PollFd::new(socket, PollFlags::IN)], deadline);
        }
        let _ = socket.shutdown(Shutdown::Write);
        let _ = socket.set_read_timeout(Some(TIME_TO_SWEEP));
        let _ = kill_process(Pid::from_child(&self.keeper), Signal::CONT);
        if let Ok(Some(KeeperMessage::Ended(exit))) = self.next_report() {
            let _ = self.keeper.wait();
            return exit;
        }
        // The keeper has not done its sweep.
        let _ = self.keeper.kill();
        let _ = self.keeper.wait();
        let _ = kill_process_group(pid, Signal::KILL);
        Exit::unknown()
    }
}

//! A child on Windows: a job object holds it and all that it starts, and a thread serves each of its pipes.
//!
//! The system ends the job when the host's handle to it closes, so nothing outlives a host that is killed.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

use super::patience::Patience;
use super::stderr::LastLine;
use super::{Program, READ_SIZE};
use crate::client::{Error, Exit, Monitor, Silence};

/// The flag `CREATE_NEW_PROCESS_GROUP`. Ctrl-C then reaches the host alone, and so is no bot's crash.
const OWN_GROUP: u32 = 0x200;
/// How often the host looks at a child that is about to leave.
const EXIT_POLL: Duration = Duration::from_millis(2);

#[derive(Debug)]
pub(super) struct Child {
    job: Job,
    has_ended: bool,
    /// What is to be written. It is `None` once the input is closed.
    input: Option<Sender<Vec<u8>>>,
    /// A receipt comes for each piece of input that has been written.
    receipts: Receiver<()>,
    unwritten: usize,
    output: Receiver<Vec<u8>>,
    stderr: LastLine,
    pub(super) patience: Patience,
}

impl Child {
    pub(super) fn start(program: &Program, monitor: &Monitor) -> Result<Self, Error> {
        Self::spawn(program, monitor).map_err(|error| Error::start(&program.text, error))
    }

    fn spawn(program: &Program, monitor: &Monitor) -> io::Result<Self> {
        let (childs_stdin, stdin) = io::pipe()?;
        let (stdout, childs_stdout) = io::pipe()?;
        let (stderr, childs_stderr) = io::pipe()?;

        let (input, pieces) = mpsc::channel();
        let (written, receipts) = mpsc::channel();
        thread::Builder::new().spawn(move || write_pieces(&pieces, stdin, &written))?;
        // A child that floods its output has to wait for the host.
        let (chunks, output) = mpsc::sync_channel(1);
        thread::Builder::new().spawn(move || read_chunks(stdout, &chunks))?;
        let stderr = LastLine::of(stderr)?;

        let mut command = Command::new(&program.executable);
        command.args(&program.arguments).stdin(childs_stdin).stdout(childs_stdout).stderr(childs_stderr);
        command.envs(program.environment.iter().copied());
        if let Some(folder) = &program.folder {
            command.current_dir(folder);
        }
        let job = Job::start(command)?;
        let patience = Patience::new(monitor);
        Ok(Self { job, has_ended: false, input: Some(input), receipts, unwritten: 0, output, stderr, patience })
    }

    pub(super) fn id(&self) -> u32 {
        self.job.0.id()
    }

    /// Sends without waiting.
    pub(super) fn queue(&mut self, bytes: &[u8]) {
        self.patience.renew();
        // A child that has gone shows at the next read, after what it wrote first.
        if self.input.as_ref().is_some_and(|input| input.send(bytes.to_owned()).is_ok()) {
            self.unwritten += 1;
        }
    }

    /// Waits until all that is queued has been sent.
    pub(super) fn flush(&mut self, deadline: Instant) -> Result<(), Silence> {
        while self.unwritten > 0 {
            match self.patience.wait(deadline, |slice| self.job.receive(&self.receipts, slice)) {
                Ok(()) => self.unwritten -= 1,
                Err(Silence::Gone) => self.unwritten = 0,
                Err(silence) => return Err(silence),
            }
        }
        Ok(())
    }

    /// Ends the child's input after all that is queued.
    pub(super) fn close_input(&mut self) {
        self.input = None;
    }

    /// Appends some of the child's output.
    pub(super) fn read(&mut self, into: &mut Vec<u8>, deadline: Instant) -> Result<(), Silence> {
        let chunk = self.patience.wait(deadline, |slice| self.job.receive(&self.output, slice))?;
        into.extend_from_slice(&chunk);
        Ok(())
    }

    /// Ends the child if it has not left by the deadline, and returns once nothing of it is left.
    pub(super) fn end(&mut self, deadline: Option<Instant>) -> Exit {
        if std::mem::replace(&mut self.has_ended, true) {
            return Exit::unknown();
        }
        let look = |slice: Duration| {
            thread::sleep(slice.min(EXIT_POLL));
            Ok(self.job.exit_status())
        };
        let status = self.patience.wait(deadline.unwrap_or_else(Instant::now), look).ok();
        if let Err(error) = self.job.0.kill() {
            log::warn!("cannot end a bot's job: {error}");
        }
        self.stderr.exit(status)
    }
}

/// A process and all its descendants.
#[derive(Debug)]
struct Job(Box<dyn ChildWrapper>);

impl Job {
    fn start(command: Command) -> io::Result<Self> {
        // The job is the outermost wrapper, so the one inside it stands for the first process alone.
        CommandWrap::from(command).wrap(CreationFlags(OWN_GROUP)).wrap(KillOnDrop).wrap(JobObject).spawn().map(Self)
    }

    /// The status of the first process, once it has left.
    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.0.inner_mut().try_wait().ok()?
    }

    /// Waits a while for word from a pipe's thread.
    fn receive<T>(&mut self, from: &Receiver<T>, longest: Duration) -> Result<Option<T>, Silence> {
        match from.recv_timeout(longest) {
            Ok(word) => Ok(Some(word)),
            Err(RecvTimeoutError::Disconnected) => Err(Silence::Gone),
            Err(RecvTimeoutError::Timeout) => {
                // What a child leaves behind would hold its pipes open.
                if self.exit_status().is_some() {
                    let _ = self.0.start_kill();
                }
                Ok(None)
            }
        }
    }
}

fn write_pieces(pieces: &Receiver<Vec<u8>>, mut stdin: PipeWriter, written: &Sender<()>) {
    for piece in pieces {
        if stdin.write_all(&piece).is_err() || written.send(()).is_err() {
            break;
        }
    }
}

fn read_chunks(mut stdout: PipeReader, chunks: &SyncSender<Vec<u8>>) {
    let mut buffer = vec![0; READ_SIZE];
    while let Ok(count @ 1..) = stdout.read(&mut buffer) {
        if chunks.send(buffer[..count].to_vec()).is_err() {
            break;
        }
    }
}

//! A pair of pipes to an engine that is trusted: a child, or a thread that runs a session or a socket.

use std::fmt::Display;
use std::io::{self, BufRead, BufReader, PipeReader, PipeWriter, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::transport::{Exit, Silence, TIME_TO_LEAVE, Transport};

/// How often a child that is about to leave is looked at.
const EXIT_POLL: Duration = Duration::from_millis(2);

pub(super) struct Streams {
    input: Option<Box<dyn Write + Send>>,
    /// A thread fills it, so that the engine never waits to be heard.
    lines: Receiver<io::Result<Vec<u8>>>,
    engine: OtherEnd,
}

enum OtherEnd {
    Child(Child),
    /// It sends how it ended.
    Thread(Receiver<Exit>),
    Ended(Exit),
}

impl Streams {
    pub(super) fn of_child(command: &mut Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Self::new(input, output, OtherEnd::Child(child))
    }

    pub(super) fn of_thread<E: Display>(
        serve: impl FnOnce(PipeReader, PipeWriter) -> Result<(), E> + Send + 'static,
    ) -> io::Result<Self> {
        let (engines_input, input) = io::pipe()?;
        let (output, engines_output) = io::pipe()?;
        let (sender, exit) = mpsc::channel();
        let run = move || serve(engines_input, engines_output).map_or_else(Exit::failure, |()| Exit::success());
        thread::Builder::new().name("engine".to_owned()).spawn(move || sender.send(run()))?;
        Self::new(input, output, OtherEnd::Thread(exit))
    }

    fn new(
        input: impl Write + Send + 'static,
        output: impl Read + Send + 'static,
        engine: OtherEnd,
    ) -> io::Result<Self> {
        let (sender, lines) = mpsc::channel();
        let streams = Self { input: Some(Box::new(input)), lines, engine };
        let pass_on = move || BufReader::new(output).split(b'\n').try_for_each(|line| sender.send(line));
        thread::Builder::new().name("replies".to_owned()).spawn(pass_on)?;
        Ok(streams)
    }
}

impl Transport for Streams {
    fn feed(&mut self, bytes: &[u8]) {
        self.input.take_if(|input| input.write_all(bytes).is_err());
    }

    fn send(&mut self, lines: &str, _: Instant) -> Result<(), Silence> {
        self.feed(format!("{lines}\n").as_bytes());
        Ok(())
    }

    fn close_input(&mut self) {
        self.input = None;
    }

    fn line(&mut self, deadline: Instant) -> Result<String, Silence> {
        match self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(Ok(line)) => Ok(String::from_utf8_lossy(&line).into_owned()),
            Ok(Err(error)) => Err(Silence::Broken(error.kind())),
            Err(RecvTimeoutError::Timeout) => Err(Silence::Late),
            Err(RecvTimeoutError::Disconnected) => Err(Silence::Gone),
        }
    }

    fn end(&mut self, deadline: Instant) -> Exit {
        self.close_input();
        let left = deadline.saturating_duration_since(Instant::now());
        let exit = match &mut self.engine {
            OtherEnd::Child(child) => end_child(child, deadline),
            OtherEnd::Thread(exit) => exit.recv_timeout(left).unwrap_or_else(|_| Exit::unknown()),
            OtherEnd::Ended(exit) => exit.clone(),
        };
        self.engine = OtherEnd::Ended(exit.clone());
        exit
    }
}

fn end_child(child: &mut Child, deadline: Instant) -> Exit {
    while matches!(child.try_wait(), Ok(None)) && Instant::now() < deadline {
        thread::sleep(EXIT_POLL);
    }
    let status = child.try_wait().ok().flatten();
    // Neither does anything to a child that has left.
    let _ = child.kill().and_then(|()| child.wait());
    Exit::of_process(status)
}

impl Drop for Streams {
    fn drop(&mut self) {
        self.end(Instant::now() + TIME_TO_LEAVE);
    }
}

//! Sending a transcript's commands to an engine, and hearing its replies.

use std::time::{Duration, Instant};

use super::difference::{Difference, respell};
use super::format::{self, Exchange};
use super::lenient;
use crate::arena::Error;
use crate::client::process::{Process, Program};
use crate::client::quoting::quoted_line;
use crate::client::{Client, Line, Monitor, Silence};
use crate::notation::words;

/// How many times longer than other commands a `perft` may take.
const PERFT_PATIENCE: u32 = 10;
/// The memory that one reply may take. The events of the longest game, in JSON, take a fifth of it.
const LARGEST_REPLY: usize = 64 << 20;

/// How a reply is held to the expected one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Strictness {
    /// Line for line, apart from `info` lines and what ` ...` leaves open.
    Exact,
    /// With the room that the protocol leaves for growth.
    Lenient,
}

/// What runs transcripts.
#[derive(Clone, Copy, Debug)]
pub(super) struct Runner<'a> {
    pub(super) monitor: &'a Monitor,
    /// The wait for each reply.
    pub(super) timeout: Duration,
    pub(super) strictness: Strictness,
}

/// What came of running a transcript.
#[derive(Debug, Default)]
pub(super) struct Run {
    /// The replies that differ, each with the place of its exchange.
    pub(super) new_replies: Vec<(usize, Vec<String>)>,
    pub(super) differences: Vec<Difference>,
    /// Whether the engine did something that no transcript could expect, such as crashing.
    pub(super) is_broken: bool,
    /// The first exchange whose reply did not come in time.
    pub(super) late: Option<usize>,
}

impl Run {
    /// Notes a reply whose lines are spelt as the transcript would spell them.
    pub(super) fn add(&mut self, index: usize, exchange: &Exchange, heard: Heard) {
        if heard.lines == exchange.reply && heard.cut_short.is_none() {
            return;
        }
        self.differences.push(Difference::in_reply(index, exchange, &heard.lines, &heard.remarks));
        self.new_replies.push((index, heard.lines));
        self.is_broken |= heard.cut_short.is_some();
        if heard.cut_short == Some(CutShort::Late) {
            self.late.get_or_insert(index);
        }
    }

    pub(super) fn add_breakage(&mut self, difference: Difference) {
        self.differences.push(difference);
        self.is_broken = true;
    }
}

/// A reply, or as much of one as came.
#[derive(Debug, Default)]
pub(super) struct Heard {
    pub(super) lines: Vec<String>,
    /// Whole lines that help to explain a difference.
    pub(super) remarks: String,
    pub(super) cut_short: Option<CutShort>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CutShort {
    Gone,
    Late,
    TooLarge,
}

pub(super) struct RunningEngine<'a> {
    runner: Runner<'a>,
    client: Client,
    has_quit: bool,
}

impl<'a> Runner<'a> {
    pub(super) fn start(self, program: &Program) -> Result<RunningEngine<'a>, Error> {
        let mut process = Process::start(program, self.monitor)?;
        if matches!(self.strictness, Strictness::Exact) {
            process.read_exactly(LARGEST_REPLY);
        }
        Ok(RunningEngine { runner: self, client: Client::new(process), has_quit: false })
    }
}

impl RunningEngine<'_> {
    pub(super) fn feed(&mut self, bytes: &[u8]) {
        self.client.transport.feed(bytes);
    }

    pub(super) fn close_input(&mut self) {
        self.client.transport.close_input();
    }

    /// Hears the reply to each of these commands, which have all been sent, and then the engine's end.
    pub(super) fn hear_all(mut self, exchanges: &[Exchange]) -> Result<Run, Error> {
        let fits = match self.runner.strictness {
            Strictness::Exact => format::fits,
            Strictness::Lenient => lenient::fits,
        };
        let mut run = Run::default();
        for (index, exchange) in exchanges.iter().enumerate() {
            let mut heard = self.hear(exchange)?;
            heard.lines = respell(&exchange.reply, heard.lines, fits);
            run.add(index, exchange, heard);
            if run.is_broken {
                return Ok(run);
            }
        }
        if let Some(text) = self.finish()? {
            run.add_breakage(Difference::at_end(exchanges, text));
        }
        Ok(run)
    }

    /// Hears the reply to a command that has been sent.
    pub(super) fn hear(&mut self, exchange: &Exchange) -> Result<Heard, Error> {
        let mut heard = Heard::default();
        let Some((name, arguments)) = words::first_word(&exchange.command).filter(|_| !self.has_quit) else {
            return Ok(heard);
        };
        self.has_quit = name.eq_ignore_ascii_case("quit") && words::first_word(arguments).is_none();
        let patience = if name.eq_ignore_ascii_case("perft") { PERFT_PATIENCE } else { 1 };
        let allowed = self.runner.timeout * patience;
        let deadline = Instant::now() + allowed;
        let next_line = || self.client.line(deadline);
        let listened = match self.runner.strictness {
            Strictness::Exact => listen(next_line, &mut heard),
            Strictness::Lenient => lenient::listen(next_line, &exchange.reply, &mut heard),
        };
        match listened {
            Ok(()) => {}
            Err(Silence::Gone) => {
                heard.cut_short = Some(CutShort::Gone);
                heard.remarks += &format!("Its output ended here ({}).\n", self.client.transport.end(deadline));
            }
            Err(Silence::Late) => {
                let waited = allowed.as_millis();
                heard.cut_short = Some(CutShort::Late);
                heard.remarks +=
                    &format!("No ok or error came in {waited} ms (--timeout). Does it flush its output?\n");
            }
            Err(Silence::Stopped) => return Err(Error::Stopped),
            Err(Silence::Broken(kind)) => return Err(Error::System(kind.into())),
        }
        Ok(heard)
    }

    /// Ends the engine's input. Returns whole lines that say what was wrong, unless it then left quietly.
    pub(super) fn finish(mut self) -> Result<Option<String>, Error> {
        self.close_input();
        let deadline = Instant::now() + self.runner.timeout;
        if let Ok(line) = self.client.transport.line(deadline) {
            return Ok(Some(format!("+ {} (unasked)\n", quoted_line(&line))));
        }
        let exit = self.client.transport.end(deadline);
        if self.runner.monitor.is_stopped() {
            return Err(Error::Stopped);
        }
        Ok((!exit.is_success()).then(|| format!("- exit status: 0\n+ {exit}\n")))
    }
}

/// Hears a reply as it is, but for its `info` lines.
fn listen(mut next_line: impl FnMut() -> Result<Line, Silence>, heard: &mut Heard) -> Result<(), Silence> {
    let mut size = 0;
    while size < LARGEST_REPLY {
        let Line { text, ending } = next_line()?;
        if format::is_info(&text) {
            continue;
        }
        size += text.len() + size_of::<String>();
        // JSON that cannot be read is wrong, but is no reason to wait for more.
        let is_last = ending.is_some() || format::is_json(&text);
        heard.lines.push(text);
        if is_last {
            return Ok(());
        }
    }
    heard.cut_short = Some(CutShort::TooLarge);
    heard.remarks += &format!("The reply is larger than {} MiB.\n", LARGEST_REPLY >> 20);
    Ok(())
}

//! Sending a transcript's commands to an engine, and hearing its replies.

use std::collections::{BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::difference::{Difference, respell};
use super::format::{self, Exchange};
use super::{lenient, pattern};
use crate::arena::Error;
use crate::client::process::{Process, Program};
use crate::client::quoting::quoted_line;
use crate::client::{Client, Line, Monitor, Silence};
use crate::notation::words;
use crate::protocol::Id;
use crate::protocol::reply::read::{Ending, id_of};
use crate::refusal::Code;

/// How many times longer than other commands a `perft` may take.
const PERFT_PATIENCE: u32 = 10;
/// The memory that one reply may take. The events of the longest game, in JSON, take a fifth of it.
const LARGEST_REPLY: usize = 64 << 20;

pub(super) const CANNOT_REPEAT: &str = "a search that time or stop ends may answer otherwise in every run; \
                                        limit it by nodes alone, or leave its reply open with ... or ~>";

/// The code of the error that a reply is, if it is one.
pub(super) fn refusal_code(reply: &[String]) -> Option<Code> {
    let Ending::Error(refusal) = Ending::of(reply.last()?)? else { return None };
    Some(refusal.code)
}

/// How a reply is held to the expected one.
#[derive(Clone, Copy, Debug)]
pub(super) enum Strictness {
    /// Line for line, apart from `info` lines and what wildcards leave open.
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
    /// The first exchange whose reply has only gained what a later version may add.
    pub(super) grown: Option<usize>,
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
        let still_fits = |(old, new): (&String, &String)| old == new || pattern::has_only_grown(old, new);
        let has_grown =
            heard.lines.len() == exchange.reply.len() && exchange.reply.iter().zip(&heard.lines).all(still_fits);
        if has_grown && heard.cut_short.is_none() {
            self.grown.get_or_insert(index);
        } else {
            self.differences.push(Difference::in_reply(index, exchange, &heard.lines, &heard.remarks));
        }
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
    /// The lines that came while the reply to a command with another id was awaited.
    set_aside: VecDeque<(Option<Id>, Line)>,
    /// Refusals for an id in use, which come before the reply to the earlier command that has it.
    ids_in_use: Vec<(Option<Id>, Line)>,
    /// The ids of the commands that have been fed.
    sent_ids: BTreeSet<Id>,
    /// What has been fed and not yet written. It goes in one piece, so that a `stop` comes with what it is for.
    unsent: Vec<u8>,
    has_quit: bool,
}

impl<'a> Runner<'a> {
    pub(super) fn start(self, program: &Program) -> Result<RunningEngine<'a>, Error> {
        let mut process = Process::start(program, self.monitor)?;
        if matches!(self.strictness, Strictness::Exact) {
            process.read_exactly(LARGEST_REPLY);
        }
        Ok(RunningEngine {
            runner: self,
            client: Client::new(process),
            set_aside: VecDeque::new(),
            ids_in_use: Vec::new(),
            sent_ids: BTreeSet::new(),
            unsent: Vec::new(),
            has_quit: false,
        })
    }
}

impl RunningEngine<'_> {
    pub(super) fn feed(&mut self, bytes: &[u8]) {
        self.sent_ids.extend(bytes.split(|&byte| byte == b'\n').filter_map(|line| Id::split(line).0));
        self.unsent.extend_from_slice(bytes);
    }

    pub(super) fn flush(&mut self) {
        if !self.unsent.is_empty() {
            self.client.transport.feed(&std::mem::take(&mut self.unsent));
        }
    }

    /// The next line for the command with this id. A line whose id was never sent is wrong, and is shown here.
    fn line_for(&mut self, id: Option<Id>, deadline: Instant) -> Result<Line, Silence> {
        let earlier = self.set_aside.iter().position(|(other, _)| *other == id);
        if let Some((_, line)) = earlier.and_then(|index| self.set_aside.remove(index)) {
            return Ok(line);
        }
        loop {
            let line = self.client.line(deadline)?;
            let other = if self.sent_ids.is_empty() { None } else { id_of(&line.text) };
            if matches!(&line.ending, Some(Ending::Error(refusal)) if refusal.code == Code::IdInUse) {
                self.ids_in_use.push((other, line));
                continue;
            }
            let is_last = line.ending.is_some();
            let is_wanted = other == id || other.is_some_and(|other| !self.sent_ids.contains(&other));
            let mut line = Some(line);
            let unwanted = line.take_if(|_| !is_wanted).filter(|line| !format::is_info(&line.text));
            self.set_aside.extend(unwanted.map(|line| (other, line)));
            self.set_aside.extend(self.ids_in_use.extract_if(.., |(refused, _)| is_last && *refused == other));
            if let Some(line) = line {
                return Ok(line);
            }
        }
    }

    pub(super) fn close_input(&mut self) {
        self.flush();
        self.client.transport.close_input();
    }

    /// Hears the reply to each of these commands of the contract, which have all been sent, and then the engine's end.
    pub(super) fn hear_all(mut self, exchanges: &[Exchange]) -> Result<Run, Error> {
        let mut run = Run::default();
        for (index, exchange) in exchanges.iter().enumerate() {
            let mut heard = self.hear(&exchange.command, &exchange.reply)?;
            heard.lines = respell(&exchange.reply, heard.lines, lenient::fits);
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
    pub(super) fn hear(&mut self, line: &str, expected: &[String]) -> Result<Heard, Error> {
        self.flush();
        let mut heard = Heard::default();
        let (id, command) = Id::split(line.as_bytes());
        let command = words::first_word(&line[line.len() - command.len()..]);
        if self.has_quit || (id.is_none() && command.is_none()) {
            return Ok(heard);
        }
        let (name, arguments) = command.unwrap_or_default();
        self.has_quit = name.eq_ignore_ascii_case("quit") && words::first_word(arguments).is_none();
        let patience = if name.eq_ignore_ascii_case("perft") { PERFT_PATIENCE } else { 1 };
        let allowed = self.runner.timeout * patience;
        let deadline = Instant::now() + allowed;
        let strictness = self.runner.strictness;
        let next_line = || self.line_for(id, deadline);
        let listened = match strictness {
            Strictness::Exact => listen(next_line, &mut heard),
            Strictness::Lenient => lenient::listen(next_line, expected, &mut heard),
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
        let set_aside = self.set_aside.pop_front().map(|(_, line)| line.text);
        if let Some(line) = set_aside.or_else(|| self.client.transport.line(deadline).ok()) {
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

//! `stratego mock`: a transcript in the engine's place.

use std::io::{self, Read, Write};
use std::path::Path;

use super::captures::Captures;
use super::format::{Exchange, Transcript};
use super::pattern::{self, ANY};
use super::schedule::{self, Action, Kind, Schedule};
use super::secrets::Secrets;
use super::{difference, recorder, suite};
use crate::client::quoting::printable;
use crate::protocol::{LineKind, Queue};

#[derive(Debug, thiserror::Error)]
pub(crate) enum MockError {
    /// The file is no use, or the client has departed from it.
    #[error("{0}")]
    Departure(String),
    #[error("cannot talk to the client")]
    Io(#[from] io::Error),
}

/// Expects the commands of the transcript at `path` on `input`, and gives its replies on `output`.
pub(crate) fn stand_in(path: &Path, input: impl Read, output: impl Write) -> Result<(), MockError> {
    let name = printable(&path.to_string_lossy());
    let at = |(line, cause): (usize, String)| MockError::Departure(format!("{name}:{line}: {}", cause.trim_end()));
    let text = suite::read(path).map_err(|cause| MockError::Departure(format!("{name}: {cause}")))?;
    let transcript = suite::parse(&text).map_err(at)?;
    let schedule = Schedule::of(&transcript).map_err(|fault| at((fault.line, fault.to_string())))?;
    check_one_client(&transcript).map_err(at)?;
    let (queue, unanswered, captures, secrets) = Default::default();
    let mut mock = Mock { schedule: &schedule, input, output, queue, unanswered, captures, secrets };
    mock.run()?.map_or(Ok(()), |departure| Err(at(departure)))
}

fn check_one_client(transcript: &Transcript) -> Result<(), (usize, String)> {
    let mut prompted = transcript.exchanges.iter().filter(|exchange| !exchange.is_bare);
    let first = prompted.next();
    let second = prompted.find(|exchange| first.is_some_and(|first| first.client != exchange.client));
    second.map_or(Ok(()), |second| Err((second.line, "this is a second client, and a mock serves one".to_owned())))
}

struct Mock<'a, R, W> {
    schedule: &'a Schedule<'a>,
    input: R,
    output: W,
    queue: Queue,
    /// The places of the commands that have come, each with whether its `info` lines have been given.
    unanswered: Vec<(usize, bool)>,
    captures: Captures,
    secrets: Secrets,
}

impl<R: Read, W: Write> Mock<'_, R, W> {
    /// Returns the line at which the client departs from the transcript, and how.
    fn run(&mut self) -> io::Result<Option<(usize, String)>> {
        let Schedule { exchanges, steps, .. } = self.schedule;
        for (index, (exchange, step)) in exchanges.iter().zip(steps).enumerate() {
            self.answer_until(index)?;
            if !matches!(step.action, Action::Send(..)) || schedule::request(&exchange.command).is_none() {
                continue;
            }
            let Some(command) = self.next_command()? else {
                let cause = format!("the input ended before this command\n- {}", difference::shown(&exchange.command));
                return Ok(Some((exchange.line, cause)));
            };
            if !self.is_expected(&exchange.command, &command) {
                return Ok(Some((exchange.line, self.other_command(Some(exchange), &command))));
            }
            let has_its_turn = self.unanswered.iter().all(|&(earlier, _)| steps[earlier].id().is_some());
            if has_its_turn {
                self.give(exchange.infos())?;
            }
            self.unanswered.push((index, has_its_turn));
            if step.kind() == Kind::Quit {
                return self.answer_until(usize::MAX).map(|()| None);
            }
        }
        self.answer_until(steps.len())?;
        if let Some(command) = self.next_command()? {
            let line = exchanges.last().map_or(1, |last| last.line_of_reply(usize::MAX));
            return Ok(Some((line, self.other_command(None, &command))));
        }
        self.answer_until(usize::MAX).map(|()| None)
    }

    fn next_command(&mut self) -> io::Result<Option<String>> {
        self.output.flush()?;
        let mut chunk = [0; 8 << 10];
        loop {
            match self.queue.pop() {
                Some(line) if LineKind::of(line) == LineKind::Blank => continue,
                Some(line) => return Ok(Some(recorder::as_written(line))),
                None => {}
            }
            if self.queue.has_ended() {
                return Ok(None);
            }
            match self.input.read(&mut chunk)? {
                0 => self.queue.end(),
                count => self.queue.push(&chunk[..count]),
            }
        }
    }

    /// It may also be spelt in another way that means the same.
    fn is_expected(&mut self, expected: &str, command: &str) -> bool {
        self.secrets.learn(command);
        let meaning = |line| schedule::request(line).and_then(|request| Some((request.id, request.command.ok()?)));
        (self.schedule.has_server && self.captures.capture(expected, command))
            || pattern::fits(expected, command)
            || expected == self.secrets.blank_out(command)
            || meaning(expected).is_some_and(|expected| Some(expected) == meaning(command))
    }

    fn other_command(&mut self, expected: Option<&Exchange>, command: &str) -> String {
        self.secrets.learn(command);
        let cause = if expected.is_some() { "the client sent another command" } else { "the transcript ends here" };
        let expected: Vec<_> = expected.map(|exchange| exchange.command.clone()).into_iter().collect();
        format!("{cause}\n{}", difference::changes(&expected, &[self.secrets.blank_out(command)]))
    }

    /// Gives the replies that are due before the line at this place.
    fn answer_until(&mut self, place: usize) -> io::Result<()> {
        let Schedule { exchanges, steps, .. } = self.schedule;
        let due: Vec<_> = self.unanswered.extract_if(.., |(index, _)| steps[*index].due <= place).collect();
        for (index, has_given_infos) in due {
            self.give(exchanges[index].infos().filter(|_| !has_given_infos))?;
            self.give(exchanges[index].reply.iter().map(String::as_str).filter(|&line| line != ANY))?;
        }
        if place == usize::MAX { self.output.flush() } else { Ok(()) }
    }

    fn give<'l>(&mut self, lines: impl Iterator<Item = &'l str>) -> io::Result<()> {
        for line in lines {
            let line = if self.schedule.has_server { self.captures.make_up(line) } else { line.to_owned() };
            writeln!(self.output, "{line}")?;
        }
        Ok(())
    }
}

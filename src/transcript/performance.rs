//! Takes one engine, or the clients of a server, through a transcript's [`Schedule`].

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::Engine;
use super::captures::Captures;
use super::difference::{Difference, respell};
use super::runner::{CANNOT_REPEAT, Heard, Run, Runner, RunningEngine, refusal_code};
use super::schedule::{Action, Kind, Schedule, Step};
use super::stage::Stage;
use super::{format, pattern};
use crate::arena::Error;
use crate::notation::words;
use crate::protocol::Cue;
use crate::protocol::reply::read::Ending;

pub(super) struct Performance<'a> {
    runner: Runner<'a>,
    engine: &'a Engine,
    folder: &'a Path,
    schedule: &'a Schedule<'a>,
    /// There is none if the one client has no name.
    stage: Option<Stage>,
    clients: BTreeMap<&'a str, RunningEngine<'a>>,
    /// In the order in which they were sent.
    unanswered: Vec<Sent>,
    /// How many `wait`s have been sent.
    waits: u64,
    captures: Captures,
    run: Run,
}

struct Sent {
    /// The place of its exchange.
    index: usize,
    /// The runner's own line, if that was sent in place of the exchange's.
    errand: Option<String>,
    /// The number by which the server knows a `wait`.
    wait: Option<u64>,
}

/// Why a performance ends early.
enum Halt {
    /// The run tells what was wrong.
    Broken,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl<'a> Performance<'a> {
    pub(super) fn run(
        runner: Runner<'a>,
        engine: &'a Engine,
        folder: &'a Path,
        schedule: &'a Schedule<'a>,
    ) -> Result<Run, Error> {
        let (stage, clients, unanswered, captures, run) = Default::default();
        let mut performance =
            Self { runner, engine, folder, schedule, stage, clients, unanswered, waits: 0, captures, run };
        if let Err(Halt::Failed(error)) = performance.perform_all() {
            return Err(error);
        }
        performance.run.differences.sort_by_key(|difference| difference.line);
        Ok(performance.run)
    }

    fn perform_all(&mut self) -> Result<(), Halt> {
        let Schedule { steps, has_server, is_recorded, .. } = self.schedule;
        if *has_server {
            let stage = Stage::start(self.runner, self.engine, self.folder)?;
            self.stage = Some(stage.map_err(|cause| self.refuse(0, &cause))?);
        }
        // A lone engine keeps the order by itself, except for what has an id and for what a `stop` would reach.
        let with_ids = steps.iter().filter(|step| step.id().is_some() && step.kind().takes_time());
        let pauses: BTreeSet<_> = with_ids.map(|step| step.due).collect();
        for (index, step) in steps.iter().enumerate() {
            if *has_server || pauses.contains(&index) || matches!(step.kind(), Kind::Stop(_)) {
                self.hear_until(index)?;
            }
            self.perform(index)?;
        }
        // Every reply is heard before anyone leaves, as a departure is news to the others.
        if *has_server {
            self.hear_until(if *is_recorded { steps.len() } else { usize::MAX })?;
        }
        self.clients.values_mut().for_each(RunningEngine::close_input);
        self.stage.iter_mut().for_each(Stage::give_no_more_cues);
        self.hear_until(usize::MAX)?;
        let names: Vec<_> = self.clients.keys().copied().collect();
        names.iter().try_for_each(|name| self.disconnect(name))
    }

    fn perform(&mut self, index: usize) -> Result<(), Halt> {
        let (exchange, step) = (&self.schedule.exchanges[index], &self.schedule.steps[index]);
        let filled =
            if self.stage.is_some() { self.captures.fill(&exchange.command) } else { Ok(exchange.command.clone()) };
        let command = filled.map_err(|name| self.refuse(index, &format!("No reply so far has given ${name}.")))?;
        if !matches!(step.action, Action::Send(..)) {
            self.run.add(index, exchange, Heard::default());
        }
        match &step.action {
            Action::Send(id, kind) => {
                self.send(index, &command)?;
                let wait = matches!(kind, Kind::Wait(_)).then_some(self.waits + 1);
                self.waits += u64::from(wait.is_some());
                self.unanswered.push(Sent { index, errand: None, wait });
                match (*id, kind) {
                    (Some(id), Kind::Wait(Some(_))) if self.stage.is_none() && step.due == index + 1 => {
                        self.send_errand(index, Cue::Await(id).to_string())
                    }
                    _ => Ok(()),
                }
            }
            Action::Preset(command) => self.send_errand(index, command.clone()),
            Action::Advance(time) if self.stage.is_some() => self.cue(index, Cue::Advance(*time)),
            Action::Advance(time) => self.send_errand(index, Cue::Advance(*time).to_string()),
            Action::Await(id) if self.stage.is_none() && self.is_waiting(*id) => {
                self.send_errand(index, Cue::Await(*id).to_string())
            }
            Action::Await(_) | Action::Recorded => Ok(()),
            Action::Connect => {
                let link = words::first_word(&command).and_then(|(_, rest)| words::first_word(rest));
                self.disconnect(&exchange.client)?;
                self.connect(index, link.map(|(link, _)| link))
            }
            Action::Disconnect => self.disconnect(&exchange.client),
        }
    }

    fn is_waiting(&self, id: crate::Id) -> bool {
        self.unanswered.iter().any(|sent| sent.wait.is_some() && self.schedule.steps[sent.index].id() == Some(id))
    }

    fn send(&mut self, index: usize, command: &str) -> Result<(), Halt> {
        let name = self.schedule.exchanges[index].client.as_str();
        if !self.clients.contains_key(name) {
            self.connect(index, None)?;
        }
        if let Some(client) = self.clients.get_mut(name) {
            client.feed(&format::input_line(command));
        }
        Ok(())
    }

    fn send_errand(&mut self, index: usize, line: String) -> Result<(), Halt> {
        self.send(index, &line)?;
        self.unanswered.push(Sent { index, errand: Some(line), wait: None });
        Ok(())
    }

    fn cue(&mut self, index: usize, cue: Cue) -> Result<(), Halt> {
        let Some(stage) = &mut self.stage else { return Ok(()) };
        self.clients.values_mut().for_each(RunningEngine::flush);
        stage.cue(cue).map_err(|cause| self.refuse(index, cause))
    }

    fn refuse(&mut self, index: usize, cause: &str) -> Halt {
        let line = self.schedule.exchanges[index].line;
        self.run.add_breakage(Difference { exchange: Some(index), line, text: format!("{cause}\n") });
        Halt::Broken
    }

    /// Starts the engine for the client of this exchange.
    fn connect(&mut self, index: usize, link: Option<&str>) -> Result<(), Halt> {
        let exchanges = self.schedule.exchanges;
        let name = exchanges[index].client.as_str();
        let in_json = format::begins_in_json(exchanges[index..].iter().filter(|later| later.client == name));
        let arguments = self.stage.as_ref().map_or(Vec::new(), |stage| vec!["connect", link.unwrap_or(&stage.address)]);
        let client = self.runner.start(&self.engine.session(&arguments, self.folder, in_json))?;
        self.clients.insert(name, client);
        Ok(())
    }

    fn disconnect(&mut self, name: &str) -> Result<(), Halt> {
        let Some(client) = self.clients.remove(name) else { return Ok(()) };
        let Some(mut text) = client.finish()? else { return Ok(()) };
        if !name.is_empty() {
            text = format!("The client {name} did not leave quietly.\n{text}");
        }
        self.run.add_breakage(Difference::at_end(self.schedule.exchanges, text));
        Err(Halt::Broken)
    }

    /// Hears the replies that are due before the line at this place.
    fn hear_until(&mut self, place: usize) -> Result<(), Halt> {
        // The line before may end an earlier `wait`, so no time passes for that until the line has had its effect.
        self.hear_those(place, |sent, step| sent.wait.is_none() || step.is_cut || step.due == sent.index + 1)?;
        if self.unanswered.is_empty() { Ok(()) } else { self.hear_those(place, |_, _| true) }
    }

    /// Hears some of the replies that are due, and lets the server come to rest.
    fn hear_those(&mut self, place: usize, is_wanted: impl Fn(&Sent, &Step) -> bool) -> Result<(), Halt> {
        let Schedule { exchanges, steps, .. } = self.schedule;
        // The replies for one id come in their order, so none is heard before an earlier one.
        let mut still_running = BTreeSet::new();
        let mut is_held_up = false;
        for sent in std::mem::take(&mut self.unanswered) {
            let (client, step) = (&exchanges[sent.index].client, &steps[sent.index]);
            let id = step.id().filter(|_| sent.errand.is_none());
            if step.due <= place && is_wanted(&sent, step) && !still_running.contains(&(client, id)) {
                self.hear(&sent)?;
            } else {
                is_held_up |= still_running.contains(&(client, None));
                still_running.insert((client, id));
                self.unanswered.push(sent);
            }
        }
        // A `wait` that stands behind another command has not begun.
        if is_held_up { Ok(()) } else { self.cue(place.clamp(1, steps.len()) - 1, Cue::Settle(self.waits)) }
    }

    fn hear(&mut self, sent: &Sent) -> Result<(), Halt> {
        let Sent { index, ref errand, wait } = *sent;
        let exchange = &self.schedule.exchanges[index];
        if let Some(number) = wait.filter(|_| !self.schedule.steps[index].is_cut) {
            self.cue(index, Cue::AwaitNumber(number))?;
        }
        let Some(client) = self.clients.get_mut(exchange.client.as_str()) else { return Ok(()) };
        let mut heard = client.hear(errand.as_ref().unwrap_or(&exchange.command), &exchange.reply)?;
        if let Some(errand) = errand {
            let refusal = heard.lines.iter().find(|line| matches!(Ending::of(line), Some(Ending::Error(_))));
            let cause = refusal.map(String::as_str).or(heard.cut_short.map(|_| heard.remarks.trim_end()));
            return cause.map_or(Ok(()), |cause| Err(self.refuse(index, &format!("{errand} failed: {cause}"))));
        }
        if self.stage.is_some() {
            heard.lines = self.captures.respell(&exchange.client, &exchange.reply, &heard.lines);
        }
        heard.lines = respell(&exchange.reply, heard.lines, pattern::fits);
        if exchange.is_example
            && !exchange.reply.is_empty()
            && refusal_code(&heard.lines) == refusal_code(&exchange.reply)
        {
            heard.lines.clone_from(&exchange.reply);
        } else if self.schedule.steps[index].hangs_on_speed() && refusal_code(&heard.lines).is_none() {
            heard.remarks += &format!("Note that {CANNOT_REPEAT}.\n");
        }
        self.run.add(index, exchange, heard);
        if self.run.is_broken { Err(Halt::Broken) } else { Ok(()) }
    }
}

//! A session that never blocks its thread. It tells `lib/engine.js` what to do in [`Event`]s.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::mem;
use std::ops::ControlFlow;
use std::time::Duration;

use serde::Serialize;
use stratego::hosting::{Dispatcher, Origin, Output, Pause, SharedSignal, Signal};
use stratego::{Host, Queue, Refusal, Session};

use crate::search::{Job, Report};
use crate::{JavaScript, json};

const IN_MEMORY: &str = "writing to memory cannot fail";

/// Each `line` is the number of a line that was sent, counted from 1.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub(crate) enum Event {
    Reply { line: u64, text: String },
    Info { line: u64, text: String },
    Search { line: u64, job: String },
    Stop { line: u64 },
    Wake { milliseconds: f64 },
    End,
}

#[derive(Default)]
pub(crate) struct Engine {
    pub(crate) session: Session,
    dispatcher: Dispatcher,
    searches: BTreeMap<u64, RunningSearch>,
    outbox: Outbox,
}

struct RunningSearch {
    origin: Origin,
    signal: SharedSignal,
    /// The weakest signal that ends it, until it has been told to stop.
    ended_by: Option<Signal>,
}

impl Engine {
    pub(crate) const fn queue(&mut self) -> &mut Queue {
        &mut self.dispatcher.queue
    }

    pub(crate) fn hear(&mut self, report: Report) {
        let Self { session, dispatcher, searches, outbox } = self;
        let written = match report {
            Report::Info(line, info) => dispatcher.inform(searches[&line].origin, &info, session, outbox),
            Report::Found(line, found) => {
                let search = searches.remove(&line).expect("a search ends once");
                dispatcher.conclude(search.origin, found, session, outbox)
            }
        };
        written.expect(IN_MEMORY);
    }

    /// Does all that can be done at once, and returns what has happened since the last call.
    pub(crate) fn advance(&mut self) -> Vec<Event> {
        let Self { session, dispatcher, searches, outbox } = self;
        loop {
            match dispatcher.advance(session, outbox).expect(IN_MEMORY) {
                Pause::Search(origin, search, signal) => {
                    let job = Job::new(session, origin.line, &outbox.line, outbox.line_began);
                    outbox.events.push(Event::Search { line: origin.line, job: json(&job) });
                    let ended_by = Some(if search.is_infinite() { Signal::Closed } else { Signal::Stop });
                    searches.insert(origin.line, RunningSearch { origin, signal, ended_by });
                }
                Pause::Idle | Pause::Busy => break,
                Pause::Ended => {
                    outbox.events.push(Event::End);
                    break;
                }
            }
        }
        for (&line, search) in searches {
            if search.ended_by.take_if(|weakest| search.signal.get() >= *weakest).is_some() {
                outbox.events.push(Event::Stop { line });
            }
        }
        if let Some(time) = dispatcher.time_to_wait(session) {
            outbox.events.push(Event::Wake { milliseconds: time.as_secs_f64() * 1000.0 });
        }
        mem::take(&mut outbox.events)
    }
}

#[derive(Default)]
struct Outbox {
    events: Vec<Event>,
    written: Vec<u8>,
    /// The line that has its turn.
    line: Vec<u8>,
    line_began: Duration,
}

impl Outbox {
    fn take_written(&mut self) -> String {
        String::from_utf8_lossy(&mem::take(&mut self.written)).into_owned()
    }
}

impl Write for Outbox {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for Outbox {
    fn begin(&mut self, line: &[u8]) -> io::Result<()> {
        line.clone_into(&mut self.line);
        self.line_began = JavaScript.now();
        Ok(())
    }

    fn replied(&mut self, line: u64, _refusal: Option<&Refusal>) -> ControlFlow<()> {
        let text = self.take_written();
        self.events.push(Event::Reply { line, text });
        ControlFlow::Continue(())
    }

    fn informed(&mut self, line: u64) {
        let report = self.take_written();
        self.events.extend(report.lines().map(|text| Event::Info { line, text: text.to_owned() }));
    }
}

//! `--transcript`: what passes between a live client and its engine, written down as it happens.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

use super::captures::Captures;
use super::format::{self, Exchange};
use super::pattern::ANY;
use super::schedule::{End, Kind, PRESET, RECORDED};
use super::secrets::Secrets;
use crate::host::lock;
use crate::protocol::reply::read::{Ending, id_of};
use crate::protocol::{Command, Cue, Id, Patient, Query, Queue, Request};

/// Listens in on a session's input and output. A reply is in the file before the client has it.
#[derive(Clone)]
pub(crate) struct Recorder(Arc<Mutex<Recording>>);

struct Recording {
    file: File,
    /// The name before each `>`, which only the client of a server has.
    client: &'static str,
    input: Queue,
    /// The start of a line of output.
    unfinished: Vec<u8>,
    /// The end of the file, from the first command that has no reply yet.
    entries: VecDeque<Entry>,
    /// Where the first of those stands in the file.
    offset: u64,
    has_ended: bool,
    captures: Captures,
    secrets: Secrets,
    failure: Option<io::Error>,
}

struct Entry {
    exchange: Exchange,
    id: Option<Id>,
    kind: Kind,
    /// It is a search that changes nothing.
    is_advice: bool,
    is_stopped: bool,
    is_answered: bool,
    /// Its length in the file, unless it has changed since it was written.
    written: Option<usize>,
}

impl Recorder {
    /// `presets` are the commands that the session has had before its client's first.
    pub(crate) fn start(file: File, has_server: bool, presets: &[String]) -> io::Result<Self> {
        let client = if has_server { "me" } else { "" };
        let (input, unfinished, entries, captures, secrets) = Default::default();
        let (offset, has_ended, failure) = (0, false, None);
        let mut recording =
            Recording { file, client, input, unfinished, entries, offset, has_ended, captures, secrets, failure };
        recording.add_directive(RECORDED.to_owned());
        presets.iter().for_each(|command| recording.add_directive(format!("{PRESET} {command}")));
        recording.write_changes()?;
        Ok(Self(Arc::new(Mutex::new(recording))))
    }

    pub(crate) fn watch<T>(&self, stream: T) -> Watched<T> {
        Watched { stream, recorder: self.clone() }
    }

    /// A file that cannot be written does not end the session, so its error is told here.
    pub(crate) fn finish(self) -> io::Result<()> {
        lock(&self.0).failure.take().map_or(Ok(()), Err)
    }

    fn note(&self, change: impl FnOnce(&mut Recording)) {
        let mut recording = lock(&self.0);
        if recording.failure.is_none() {
            change(&mut recording);
            recording.failure = recording.write_changes().err();
        }
    }
}

/// A session's input or output.
pub(crate) struct Watched<T> {
    stream: T,
    recorder: Recorder,
}

impl<R: Read> Read for Watched<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.recorder.note(|recording| recording.hear_input(&buffer[..count]));
        Ok(count)
    }
}

impl<W: Write> Write for Watched<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.recorder.note(|recording| recording.hear_output(bytes));
        // What has been noted must not be offered again, so a stream that is not ready is waited for here.
        Patient(&mut self.stream).write_all(bytes)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Recording {
    /// No bytes are the end of input.
    fn hear_input(&mut self, bytes: &[u8]) {
        if bytes.is_empty() {
            self.input.end()
        } else {
            self.input.push(bytes)
        }
        while let Some(line) = self.input.pop().map(<[u8]>::to_vec) {
            if let Some(request) = Request::read(&line).filter(|_| !self.has_ended) {
                self.add_command(&line, &request);
            }
        }
        if bytes.is_empty() {
            self.end();
        }
    }

    fn add_command(&mut self, line: &[u8], request: &Request) {
        let kind = Kind::of(request);
        for entry in self.running() {
            entry.is_stopped |= kind.stops(entry.id);
            entry.exchange.is_background |= entry.is_stopped || entry.id.is_some();
        }
        if kind == Kind::Quit {
            self.end();
        }
        let is_advice = matches!(
            request.command,
            Ok(Command::Ask(Query::Go(_) | Query::Analyse { .. } | Query::Review { .. })
                | Command::At(_, Query::Go(_) | Query::Analyse { .. } | Query::Review { .. }))
        );
        let command = self.without_secrets(&as_written(line));
        let entry = Entry { id: request.id, kind, is_advice, is_answered: false, ..self.entry(command) };
        self.entries.push_back(entry);
    }

    fn add_directive(&mut self, line: String) {
        let mut entry = self.entry(line);
        entry.exchange.is_bare = self.client.is_empty();
        self.entries.push_back(entry);
    }

    fn entry(&self, command: String) -> Entry {
        let mut exchange = Exchange::default();
        (exchange.client, exchange.command) = (self.client.to_owned(), command);
        let (id, kind, written) = (None, Kind::Quick, None);
        Entry { exchange, id, kind, is_advice: false, is_stopped: false, is_answered: true, written }
    }

    fn running(&mut self) -> impl Iterator<Item = &mut Entry> {
        self.entries.iter_mut().filter(|entry| !entry.is_answered && entry.kind.takes_time())
    }

    /// Notes a `quit` or the end of input.
    fn end(&mut self) {
        self.has_ended = true;
        for entry in self.running().filter(|entry| entry.kind.is_endless() || matches!(entry.kind, Kind::Wait(_))) {
            (entry.is_stopped, entry.exchange.is_background) = (true, true);
        }
    }

    fn hear_output(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished.extend_from_slice(piece);
            if self.unfinished.pop_if(|byte| *byte == b'\n').is_some() {
                let line = std::mem::take(&mut self.unfinished);
                self.add_to_reply(&String::from_utf8_lossy(&line));
            }
        }
    }

    fn add_to_reply(&mut self, line: &str) {
        let (id, ending) = (id_of(line), Ending::of(line).filter(|_| !format::is_info(line)));
        let line = self.without_secrets(line);
        let is_second = ending.as_ref().is_some_and(Ending::is_for_second);
        let mut unanswered = self.entries.iter_mut().filter(|entry| !entry.is_answered && entry.id == id);
        let Some(entry) = unanswered.nth(is_second.into()) else { return };
        entry.exchange.add_line(line);
        (entry.is_answered, entry.written) = (ending.is_some(), None);
        entry.exchange.is_background &= !is_second;
        let has_run_beside_others = entry.is_answered && entry.exchange.is_background && !entry.is_stopped;
        if let Some(id) = id.filter(|_| has_run_beside_others && !self.has_ended) {
            self.add_directive(Cue::Await(id).to_string());
        }
    }

    fn without_secrets(&mut self, line: &str) -> String {
        self.secrets.learn(line);
        if self.client.is_empty() {
            self.secrets.blank_out(line)
        } else {
            self.secrets.blank_out(&self.captures.hide(self.client, line))
        }
    }

    /// Writes the file anew from the first entry that has changed.
    fn write_changes(&mut self) -> io::Result<()> {
        let unchanged = self.entries.iter().map_while(|entry| entry.written);
        let (count, start) = unchanged.fold((0, self.offset), |(count, end), length| (count + 1, end + length as u64));
        let mut text = String::new();
        for entry in self.entries.range_mut(count..) {
            let own = entry.text();
            entry.written = Some(own.len());
            text += &own;
        }
        if !text.is_empty() {
            self.file.seek(SeekFrom::Start(start))?;
            self.file.write_all(text.as_bytes())?;
            self.file.set_len(start + text.len() as u64)?;
        }
        while let Some(entry) = self.entries.pop_front_if(|entry| entry.is_answered) {
            self.offset += entry.written.unwrap_or_default() as u64;
        }
        Ok(())
    }
}

impl Entry {
    /// Until its reply has come, any reply will do, and nothing waits for it.
    fn text(&self) -> String {
        let mut exchange = self.exchange.clone();
        exchange.is_example =
            self.is_answered && self.is_advice && (self.is_stopped || self.kind != Kind::Search(End::Count));
        if !self.is_answered {
            exchange.is_background = self.kind.takes_time();
            exchange.add_line(ANY.to_owned());
        }
        exchange.to_string()
    }
}

/// A line of input as a transcript has it.
pub(super) fn as_written(line: &[u8]) -> String {
    let mut echoed = Vec::new();
    let _ = crate::protocol::echo(&mut echoed, line);
    let echoed = String::from_utf8_lossy(&echoed);
    echoed.strip_prefix("> ").unwrap_or_default().trim_end_matches('\n').to_owned()
}

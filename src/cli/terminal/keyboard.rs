//! The lines that a person types. They are edited on a thread of their own, so that `stop` can be typed in a search.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};

use anyhow::Context;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Editor};

use super::PROMPT;
use super::completion::Completion;
use crate::host;
use crate::protocol::{Ahead, Queue, Vocabulary};

const HISTORY_LINES: usize = 1000;

pub(super) struct Keyboard {
    /// Each of these has the editor's thread prompt once.
    requests: Sender<()>,
    entries: Receiver<rustyline::Result<String>>,
    completion: Completion,
    /// While this holds, the terminal is in raw mode. So no prompt is asked for once the session is sure to end.
    is_prompting: bool,
    /// What was pasted, or typed during a search.
    waiting: Queue,
    /// Ctrl-C is a key at the prompt, and a signal at any other time.
    interrupted: Arc<AtomicBool>,
    end: Option<rustyline::Result<()>>,
}

impl Keyboard {
    pub(super) fn open() -> anyhow::Result<Self> {
        let config = Config::builder()
            .auto_add_history(true)
            .max_history_size(HISTORY_LINES)?
            .completion_type(CompletionType::List)
            .build();
        // The history stays in memory, since a file of it would give setups away.
        let history = MemHistory::with_config(&config);
        let mut editor = Editor::with_history(config, history).context("cannot use this terminal")?;
        let completion = Completion::default();
        editor.set_helper(Some(completion.clone()));

        let (requests, requested) = mpsc::channel();
        let (entered, entries) = mpsc::channel();
        host::spawn("editor", move || {
            for () in requested {
                if entered.send(editor.readline(PROMPT)).is_err() {
                    break;
                }
            }
        })?;

        let interrupted = Arc::new(AtomicBool::new(false));
        raise_at_ctrl_c(Arc::clone(&interrupted))?;
        Ok(Self {
            requests,
            entries,
            completion,
            is_prompting: false,
            waiting: Queue::default(),
            interrupted,
            end: None,
        })
    }

    /// Waits for a line, which is blank if Ctrl-C threw it away. Returns `None` after Ctrl-D.
    pub(super) fn next_line(&mut self, vocabulary: Vocabulary) -> anyhow::Result<Option<String>> {
        self.completion.offer(vocabulary);
        let mut line = self.next_waiting();
        if line.is_none() && self.end.is_none() {
            self.prompt();
            let entry = self.entries.recv().context("the line editor has failed")?;
            self.take(entry);
            line = self.next_waiting();
        }
        self.interrupted.store(false, Relaxed);
        if line.is_some() {
            return Ok(line);
        }
        match self.end.take() {
            Some(end) => end.map(|()| None).context("cannot read from the terminal"),
            None => Ok(Some(String::new())),
        }
    }

    /// What has been typed since the running search began.
    pub(super) fn ahead(&mut self) -> Ahead {
        self.collect();
        if self.interrupted.load(Relaxed) {
            self.waiting = Queue::default();
            return Ahead::Stop;
        }
        match self.waiting.ahead() {
            Ahead::Open if self.end.is_some() => Ahead::Closed,
            Ahead::Open => {
                self.prompt();
                Ahead::Open
            }
            ahead => ahead,
        }
    }

    fn next_waiting(&mut self) -> Option<String> {
        self.waiting.pop().map(|line| String::from_utf8_lossy(line).into_owned())
    }

    pub(super) fn is_prompting(&mut self) -> bool {
        self.collect();
        self.is_prompting
    }

    fn prompt(&mut self) {
        if !self.is_prompting {
            self.is_prompting = self.requests.send(()).is_ok();
        }
    }

    fn collect(&mut self) {
        if let Ok(entry) = self.entries.try_recv() {
            self.take(entry);
        }
    }

    fn take(&mut self, entry: rustyline::Result<String>) {
        self.is_prompting = false;
        match entry {
            Ok(text) => text.lines().for_each(|line| self.waiting.push_line(line.as_bytes())),
            Err(ReadlineError::Interrupted) => self.interrupted.store(true, Relaxed),
            Err(ReadlineError::Eof) => self.end = Some(Ok(())),
            Err(error) => self.end = Some(Err(error)),
        }
    }
}

#[cfg(unix)]
fn raise_at_ctrl_c(flag: Arc<AtomicBool>) -> io::Result<()> {
    signal_hook::flag::register(signal_hook::consts::SIGINT, flag).map(drop)
}

#[cfg(windows)]
fn raise_at_ctrl_c(flag: Arc<AtomicBool>) -> io::Result<()> {
    ctrlc::set_handler(move || flag.store(true, Relaxed)).map_err(io::Error::other)
}

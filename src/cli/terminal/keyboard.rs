//! The lines that a person types. They are edited on a thread of their own, so that `stop` can be typed in a search.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::Context;
use rustyline::error::ReadlineError;
use rustyline::history::MemHistory;
use rustyline::{CompletionType, Config, Editor};

use super::PROMPT;
use super::completion::Completion;
use crate::hosting::Vocabulary;
use crate::{Ahead, Queue, Session, host};

const HISTORY_LINES: usize = 1000;

pub(super) struct Keyboard {
    /// Each of these has the editor's thread prompt once.
    requests: Sender<()>,
    entries: Receiver<rustyline::Result<String>>,
    completion: Completion,
    /// While this holds, the terminal is in raw mode. So no prompt is asked for once the session is sure to end.
    is_prompting: bool,
    /// What has been entered, and is not in the queue yet.
    entered: Option<rustyline::Result<String>>,
    /// Ctrl-C is a key at the prompt, and a signal at any other time.
    interrupted: Arc<AtomicBool>,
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
        Ok(Self { requests, entries, completion, is_prompting: false, entered: None, interrupted })
    }

    /// Adds what is entered within that time to the queue. Ctrl-C ends what runs and drops what waits.
    pub(super) fn receive(
        &mut self,
        queue: &mut Queue,
        patience: Option<Duration>,
        session: &Session,
    ) -> io::Result<()> {
        let is_wanted = patience.is_none() || queue.ahead() == Ahead::Open;
        let must_prompt = is_wanted && !self.is_prompting && self.entered.is_none();
        if must_prompt || patience.is_none() {
            self.completion.offer(Vocabulary::of(session));
        }
        if must_prompt {
            self.is_prompting = self.requests.send(()).is_ok();
        }
        match patience {
            Some(patience) => self.collect(patience),
            None => {
                self.collect(Duration::MAX);
                self.interrupted.store(false, Relaxed);
            }
        }
        match self.entered.take() {
            Some(Ok(text)) => text.lines().for_each(|line| queue.push_line(line.as_bytes())),
            Some(Err(ReadlineError::Interrupted)) => self.interrupted.store(true, Relaxed),
            Some(Err(ReadlineError::Eof)) => queue.end(),
            Some(Err(error)) => return Err(io::Error::other(format!("cannot read from the terminal: {error}"))),
            None if patience.is_none() => return Err(io::Error::other("the line editor has failed")),
            None => {}
        }
        if self.interrupted.swap(false, Relaxed) {
            while queue.pop().is_some() {}
            queue.stop();
        }
        Ok(())
    }

    pub(super) fn is_prompting(&mut self) -> bool {
        self.collect(Duration::ZERO);
        self.is_prompting
    }

    fn collect(&mut self, patience: Duration) {
        if self.entered.is_none() {
            self.entered = self.entries.recv_timeout(patience).ok();
            self.is_prompting &= self.entered.is_none();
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

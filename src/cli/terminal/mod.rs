//! The protocol for a person at a terminal: line editing, history, completion and colour.

mod completion;
mod keyboard;
mod screen;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use keyboard::Keyboard;

use crate::hosting::{Frontend, Output};
use crate::{Queue, Session};

const PROMPT: &str = "stratego> ";
/// The values of `TERM` under which rustyline does no editing, as the cursor cannot be moved.
const PLAIN_TERMINALS: [&str; 3] = ["dumb", "cons25", "emacs"];

/// Whether both stdin and stdout are a terminal on which a line can be edited.
pub(super) fn is_present() -> bool {
    let kind = env::var("TERM").unwrap_or_default();
    let is_plain = PLAIN_TERMINALS.iter().any(|plain| plain.eq_ignore_ascii_case(&kind));
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_plain
}

/// Answers what is typed, until `quit` or Ctrl-D.
pub(super) fn run(session: &mut Session) -> anyhow::Result<()> {
    Ok(session.drive(&mut Terminal { keyboard: Keyboard::open()?, unshown: Vec::new() })?)
}

struct Terminal {
    keyboard: Keyboard,
    /// What was written since the last flush, which the session makes only between whole lines.
    unshown: Vec<u8>,
}

impl Write for Terminal {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unshown.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.unshown.is_empty() {
            return Ok(());
        }
        let unshown = std::mem::take(&mut self.unshown);
        screen::show(&String::from_utf8_lossy(&unshown), self.keyboard.is_prompting())
    }
}

impl Output for Terminal {
    fn warn(&mut self, warning: &str) {
        super::complain(warning);
    }
}

impl Frontend for Terminal {
    fn receive(&mut self, queue: &mut Queue, patience: Option<Duration>, session: &Session) -> io::Result<()> {
        self.keyboard.receive(queue, patience, session)
    }
}

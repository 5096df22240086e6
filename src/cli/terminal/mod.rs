//! The protocol for a person at a terminal: line editing, history, completion and colour.

mod completion;
mod keyboard;
mod screen;

use std::cell::RefCell;
use std::env;
use std::io::{self, IsTerminal, Write};

use keyboard::Keyboard;
use screen::Screen;

use crate::Session;
use crate::protocol::{Supervisor, Vocabulary};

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
    let keyboard = RefCell::new(Keyboard::open()?);
    let mut screen = Screen::new(|| keyboard.borrow_mut().is_prompting());
    loop {
        let Some(line) = keyboard.borrow_mut().next_line(Vocabulary::of(session))? else { return Ok(()) };
        let flow = session.respond(line.as_bytes(), &mut screen, || keyboard.borrow_mut().ahead(), &mut Person)?;
        screen.flush()?;
        if flow.is_break() {
            return Ok(());
        }
    }
}

struct Person;

impl Supervisor for Person {
    fn warn(&mut self, warning: &str) {
        super::complain(warning);
    }
}

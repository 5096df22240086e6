//! Replies on a terminal: above the prompt, and with the board in colour.

use std::io::{self, Write};
use std::mem;

use console::Style;

use super::PROMPT;

/// Goes to the start of the line, and clears it.
const WIPE_LINE: &str = "\r\x1b[K";

/// Holds what is written until a flush, which the session makes only between whole lines.
pub(super) struct Screen<P> {
    unshown: Vec<u8>,
    /// Whether a prompt is on the last line, as it is during a search.
    is_prompting: P,
}

impl<P: FnMut() -> bool> Screen<P> {
    pub(super) const fn new(is_prompting: P) -> Self {
        Self { unshown: Vec::new(), is_prompting }
    }
}

impl<P: FnMut() -> bool> Write for Screen<P> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unshown.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        let unshown = mem::take(&mut self.unshown);
        if unshown.is_empty() {
            return Ok(());
        }
        let mut text: String = String::from_utf8_lossy(&unshown).split_inclusive('\n').map(coloured).collect();
        if (self.is_prompting)() {
            text = format!("{WIPE_LINE}{text}{PROMPT}");
        }
        let mut stdout = io::stdout().lock();
        stdout.write_all(text.as_bytes())?;
        stdout.flush()
    }
}

/// Colours the squares in a row of `show`. `console` leaves the colours out under `NO_COLOR`.
fn coloured(line: &str) -> String {
    if !line.starts_with("show |") {
        return line.to_owned();
    }
    let words: Vec<_> = line.split(' ').map(|word| style_of(word).apply_to(word).to_string()).collect();
    words.join(" ")
}

fn style_of(word: &str) -> Style {
    let plain = Style::new();
    match word.as_bytes() {
        b"r?" => plain.red(),
        b"b?" => plain.blue(),
        [b'r', _] => plain.white().bright().on_red().bold(),
        [b'b', _] => plain.white().bright().on_blue().bold(),
        b"~~" => plain.cyan(),
        b".." => plain.dim(),
        _ => plain,
    }
}

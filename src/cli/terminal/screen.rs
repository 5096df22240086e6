//! Replies on a terminal: above the prompt, and with the board in colour.

use std::io::{self, Write};

use console::Style;

use super::PROMPT;

/// Goes to the start of the line, and clears it.
const WIPE_LINE: &str = "\r\x1b[K";

/// Prints whole lines. During a search the prompt is on the last line, and moves down below them.
pub(super) fn show(lines: &str, is_prompting: bool) -> io::Result<()> {
    let mut text: String = lines.split_inclusive('\n').map(coloured).collect();
    if is_prompting {
        text = format!("{WIPE_LINE}{text}{PROMPT}");
    }
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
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

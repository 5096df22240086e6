//! Commands that wait their turn, and what they mean for the search or `wait` that is running.

use std::collections::VecDeque;

use tungstenite::Bytes;

use crate::protocol::{Ahead, LineKind, classify};

/// Once this many commands or bytes wait, no more is read. These are the limits on a pipe.
const MOST_COMMANDS: usize = 10_000;
const MOST_BYTES: usize = 4 << 20;

#[derive(Default)]
pub(super) struct Queue {
    /// The first commands, which have been looked at because something runs ahead of them.
    commands: VecDeque<(Bytes, LineKind)>,
    /// What follows them, in runs of whole lines.
    unread: VecDeque<Bytes>,
    bytes: usize,
    stops: usize,
}

impl Queue {
    /// Adds one or more whole lines. The last needs no line break.
    pub(super) fn push(&mut self, lines: Bytes) {
        if !lines.is_empty() {
            self.bytes += lines.len();
            self.unread.push_back(lines);
        }
    }

    /// The next line, which may be blank.
    pub(super) fn pop(&mut self) -> Option<Bytes> {
        let Some((line, kind)) = self.commands.pop_front() else { return self.next_unread() };
        self.bytes -= line.len();
        self.stops -= usize::from(kind == LineKind::Stop);
        Some(line)
    }

    fn next_unread(&mut self) -> Option<Bytes> {
        let mut lines = self.unread.pop_front()?;
        let Some(end) = memchr::memchr(b'\n', &lines) else {
            self.bytes -= lines.len();
            return Some(lines);
        };
        self.bytes -= end + 1;
        let rest = lines.split_off(end + 1);
        if !rest.is_empty() {
            self.unread.push_front(rest);
        }
        lines.truncate(end);
        Some(lines)
    }

    /// Whether nothing more should be read: the queue is full, or has a `quit`.
    pub(super) fn is_closed(&mut self) -> bool {
        while self.commands.len() < MOST_COMMANDS && !self.has_quit() {
            let Some(line) = self.next_unread() else { return self.bytes >= MOST_BYTES };
            let kind = classify(&line);
            if kind != LineKind::Blank {
                self.bytes += line.len();
                self.stops += usize::from(kind == LineKind::Stop);
                self.commands.push_back((line, kind));
            }
        }
        true
    }

    pub(super) fn has_quit(&self) -> bool {
        self.commands.back().is_some_and(|&(_, kind)| kind == LineKind::Quit)
    }

    pub(super) fn ahead(&mut self) -> Ahead {
        match (self.is_closed(), self.stops) {
            (_, 1..) => Ahead::Stop,
            (true, 0) => Ahead::Closed,
            (false, 0) => Ahead::Open,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_counts_until_its_turn_and_not_after_a_quit() {
        let mut queue = Queue::default();
        queue.push("go\nSTOP # now\n\ngo infinite\nquit\nstop".into());
        queue.pop();
        assert_eq!(queue.ahead(), Ahead::Stop);
        queue.pop();
        assert_eq!(queue.ahead(), Ahead::Closed);
    }

    #[test]
    fn blank_lines_are_not_commands() {
        let mut queue = Queue::default();
        for _ in 1..MOST_COMMANDS {
            queue.push("isready\n# and\n\n".into());
        }
        assert_eq!(queue.ahead(), Ahead::Open);
        queue.push("isready".into());
        assert_eq!(queue.ahead(), Ahead::Closed);
    }
}

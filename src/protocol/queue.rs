//! The lines that wait their turn, and what they mean for the command that is running.

use std::collections::{BTreeMap, VecDeque};

use super::grammar::{LONGEST_LINE, LineKind};
use super::id::Id;

/// Once this many commands or bytes wait, no more is taken until the running command ends.
const MOST_COMMANDS: usize = 10_000;
const MOST_BYTES: usize = 4 << 20;
/// A longer line is cut to this, which is still too long even if it ends in CR.
const LONGEST_KEPT: usize = LONGEST_LINE + 2;

/// What waits behind the search or `wait` that is running. [`Session::reply_with`](super::Session::reply_with) asks for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ahead {
    /// More commands may come.
    Open,
    /// No `stop` can come: there is a `quit`, the end of input, or a full queue.
    /// `go infinite` and `wait` end, and a search with a limit goes on.
    Closed,
    /// A `stop`, or a client that has gone. Everything ends.
    Stop,
}

impl Ahead {
    /// What a line in the queue means for a command before it that has no id: [`Stop`](Self::Stop) if it is
    /// `stop` or `cancel`, [`Closed`](Self::Closed) if it is `quit`, and otherwise [`Open`](Self::Open).
    ///
    /// ```
    /// use stratego::Ahead;
    ///
    /// assert_eq!(Ahead::of("STOP # now"), Ahead::Stop);
    /// assert_eq!(Ahead::of("quit\n"), Ahead::Closed);
    /// assert_eq!(Ahead::of("stop it"), Ahead::Open);
    /// ```
    pub fn of(line: impl AsRef<[u8]>) -> Self {
        match LineKind::of(line.as_ref()) {
            LineKind::Signal(_, None) => Self::Stop,
            LineKind::Quit => Self::Closed,
            LineKind::Signal(_, Some(_)) | LineKind::Blank | LineKind::Other => Self::Open,
        }
    }
}

/// What a running command is told. Each case overrides those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Signal {
    /// Go on.
    #[default]
    Open,
    /// No `stop` can come, so end unless there is a limit to reach.
    Closed,
    /// Answer now.
    Stop,
    /// End now, and change nothing.
    Cancel,
}

impl From<Ahead> for Signal {
    fn from(ahead: Ahead) -> Self {
        match ahead {
            Ahead::Open => Self::Open,
            Ahead::Closed => Self::Closed,
            Ahead::Stop => Self::Stop,
        }
    }
}

/// A session's input, with the protocol's limits and its rule for `stop`. It does no I/O of its own.
///
/// ```
/// use stratego::{Ahead, Queue};
///
/// let mut queue = Queue::default();
/// queue.push(b"go infinite\nst");
/// assert_eq!(queue.pop(), Some(&b"go infinite"[..]));
/// assert_eq!(queue.ahead(), Ahead::Open);
/// queue.push(b"op\n");
/// assert_eq!(queue.ahead(), Ahead::Stop);
/// ```
#[derive(Debug, Default)]
pub struct Queue {
    /// From `start` on, the whole lines with a line feed each, and then `unfinished` bytes of one more.
    bytes: Vec<u8>,
    start: usize,
    unfinished: usize,
    lengths: VecDeque<u32>,
    /// The number of the line that was taken last. Lines count from 1.
    taken: u64,
    /// Lines are looked at only when a command runs ahead of them: so many lines, and so many bytes, from `start` on.
    seen: (usize, usize),
    /// The numbers of the lines that were seen to be commands.
    commands: VecDeque<u64>,
    /// The number of the last line that gives a signal, to one id or to all. It counts for the lines before it.
    signals: BTreeMap<(Signal, Option<Id>), u64>,
    /// The number of the last line that was seen to be `quit`. It may yet be refused for its id.
    quit: u64,
    has_ended: bool,
}

impl Queue {
    /// Adds bytes of a stream, which may end in the middle of a line.
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.start));
        let Some(first) = memchr::memchr(b'\n', bytes) else { return self.extend_line(bytes) };
        self.push_line(&bytes[..first]);
        let (rest, mut line_start) = (&bytes[first + 1..], 0);
        for end in memchr::memchr_iter(b'\n', rest) {
            self.lengths.push_back((end - line_start) as u32);
            line_start = end + 1;
        }
        self.bytes.extend_from_slice(&rest[..line_start]);
        self.extend_line(&rest[line_start..]);
    }

    /// Adds text that gets one reply, whatever line feeds it holds.
    pub fn push_line(&mut self, line: &[u8]) {
        if self.start > self.bytes.len() / 2 {
            self.bytes.drain(..std::mem::take(&mut self.start));
        }
        self.extend_line(line);
        self.bytes.push(b'\n');
        self.lengths.push_back(std::mem::take(&mut self.unfinished) as u32);
    }

    fn extend_line(&mut self, bytes: &[u8]) {
        let kept = bytes.len().min(LONGEST_KEPT - self.unfinished);
        self.bytes.extend_from_slice(&bytes[..kept]);
        self.unfinished += kept;
    }

    /// Ends a last line that has no line feed.
    pub fn finish_line(&mut self) {
        if self.unfinished > 0 {
            self.push_line(b"");
        }
    }

    /// Notes the end of input.
    pub fn end(&mut self) {
        self.finish_line();
        self.has_ended = true;
    }

    /// Does what a `stop` at the end of the queue would, with no line and no reply.
    pub fn stop(&mut self) {
        self.signal_all(Signal::Stop);
    }

    /// Gives a signal to every line so far.
    #[doc(hidden)]
    pub fn signal_all(&mut self, signal: Signal) {
        self.signals.insert((signal, None), self.taken + self.lengths.len() as u64 + 1);
    }

    /// Whether no whole line waits.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.lengths.is_empty()
    }

    /// The next line, which may be blank. It is the running one from now on.
    #[inline]
    pub fn pop(&mut self) -> Option<&[u8]> {
        let (start, length) = (self.start, self.lengths.pop_front()? as usize);
        self.start += length + 1;
        self.taken += 1;
        if let (lines @ 1.., bytes) = self.seen {
            self.seen = (lines - 1, bytes - length - 1);
            self.commands.pop_front_if(|number| *number == self.taken);
        }
        Some(&self.bytes[start..start + length])
    }

    /// The number of the running line, counted from 1.
    pub const fn line_number(&self) -> u64 {
        self.taken
    }

    /// What the waiting lines mean for the running one.
    pub fn ahead(&mut self) -> Ahead {
        match self.signal_for(self.taken, None) {
            Signal::Open => Ahead::Open,
            Signal::Closed => Ahead::Closed,
            Signal::Stop | Signal::Cancel => Ahead::Stop,
        }
    }

    /// What the waiting lines mean for the command that was taken as line number `line`.
    #[doc(hidden)]
    pub fn signal_for(&mut self, line: u64, id: Option<Id>) -> Signal {
        // A command with an id hears of the end only in its turn, as the lines before that do not wait for it.
        let is_closed = self.is_closed() && (id.is_none() || self.is_empty());
        let is_given = |key| self.signals.get(&key).is_some_and(|&number| number > line);
        let strongest_first = [Signal::Cancel, Signal::Stop, Signal::Closed];
        let given = strongest_first.into_iter().find(|&signal| is_given((signal, None)) || is_given((signal, id)));
        given.unwrap_or(if is_closed { Signal::Closed } else { Signal::Open })
    }

    /// Whether no more input should be read: it has ended, or the queue is full.
    pub fn is_closed(&mut self) -> bool {
        self.has_ended() || self.commands.len() >= MOST_COMMANDS || self.bytes.len() - self.start >= MOST_BYTES
    }

    /// Whether there has been a `quit`, or the end of input.
    pub fn has_ended(&mut self) -> bool {
        self.look_ahead();
        self.quit > self.taken || self.has_ended
    }

    fn look_ahead(&mut self) {
        if self.signals.len() > 2 * self.commands.len() {
            // A line that has had its turn has given its signal itself.
            self.signals.retain(|(_, target), number| target.is_none() || *number > self.taken);
        }
        while self.quit <= self.taken
            && self.commands.len() < MOST_COMMANDS
            && let Some(&length) = self.lengths.get(self.seen.0)
        {
            let (lines, bytes) = self.seen;
            let kind = LineKind::of(&self.bytes[self.start + bytes..][..length as usize]);
            self.seen = (lines + 1, bytes + length as usize + 1);
            let number = self.taken + lines as u64 + 1;
            match kind {
                LineKind::Blank => continue,
                LineKind::Signal(signal, target) => {
                    let last = self.signals.entry((signal, target)).or_default();
                    *last = number.max(*last);
                }
                LineKind::Quit => self.quit = number,
                LineKind::Other => {}
            }
            self.commands.push_back(number);
        }
    }

    /// The bytes that it holds. An empty queue first lets go of what a burst of input has left.
    pub fn memory(&mut self) -> usize {
        const USUAL: usize = 1 << 10;
        if self.start == self.bytes.len() && self.bytes.capacity() > USUAL {
            (self.bytes, self.start, self.lengths, self.commands) = Default::default();
        }
        let numbers = self.lengths.capacity() * size_of::<u32>() + self.commands.capacity() * size_of::<u64>();
        // A tree's nodes may be half empty.
        self.bytes.capacity() + numbers + 2 * self.signals.len() * size_of::<(Signal, Option<Id>, u64)>()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stop_counts_until_its_turn_and_not_after_a_quit() {
        let mut queue = Queue::default();
        queue.push(b"go\nSTOP # now\n\ngo infinite\nquit\nstop\n");
        queue.pop();
        assert_eq!(queue.ahead(), Ahead::Stop);
        queue.pop();
        assert_eq!(queue.ahead(), Ahead::Closed);
        assert_eq!(Ahead::of("stop # now\nisready"), Ahead::Open);
    }

    #[test]
    fn a_stop_with_no_line_ends_only_what_waits() {
        let mut queue = Queue::default();
        queue.push_line(b"go");
        queue.stop();
        queue.push_line(b"go");
        assert_eq!(
            [(); 2].map(|()| queue.pop().map(drop).map(|()| queue.ahead())),
            [Ahead::Stop, Ahead::Open].map(Some)
        );
    }

    #[test]
    fn a_signal_with_an_id_counts_for_that_command_alone() {
        let mut queue = Queue::default();
        queue.push(b"@a go\n@b go\n@c go\ngo\n@x stop @a\ncancel @b\nstop @b\nquit\n");
        (0..4).for_each(|_| _ = queue.pop());
        let signals = [(1, "a"), (2, "b"), (3, "c"), (4, "")].map(|(line, id)| queue.signal_for(line, id.parse().ok()));
        assert_eq!(signals, [Signal::Stop, Signal::Cancel, Signal::Open, Signal::Closed]);
    }

    #[test]
    fn blank_lines_are_not_commands() {
        let mut queue = Queue::default();
        for _ in 1..MOST_COMMANDS {
            queue.push(b"isready\n# and\n\n");
        }
        assert_eq!(queue.ahead(), Ahead::Open);
        queue.push(b"isready\n");
        assert_eq!(queue.ahead(), Ahead::Closed);
        queue.pop();
        assert_eq!(queue.ahead(), Ahead::Open);
    }

    #[test]
    fn a_line_without_end_is_not_kept() {
        let mut queue = Queue::default();
        (0..100).for_each(|_| queue.push(&[b'x'; 1 << 16]));
        queue.push(b"\nisready");
        queue.end();
        assert_eq!(queue.pop().map(<[u8]>::len), Some(LONGEST_KEPT));
        assert_eq!(queue.pop(), Some(&b"isready"[..]));
        assert_eq!(queue.pop(), None);
    }
}

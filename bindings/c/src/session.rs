//! A session on a thread of its own, between a queue of lines and a queue of replies.
//!
//! The queues are not channels, as a wait on one of those leaves memory behind on the caller's thread.

use std::collections::VecDeque;
use std::ffi::{CString, c_char};
use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use engine::Ahead;

use crate::Status;

/// One conversation with the engine, which answers on a thread of its own.
///
/// Any thread may send to it or stop it at any time, but only one at a time may read.
pub struct Session {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// The lines that have no reply yet, but for the one that is running.
    lines: VecDeque<Vec<u8>>,
    /// How many of the lines with no reply came before a stop.
    stopped: usize,
    is_running: bool,
    /// No more lines are taken.
    is_closed: bool,
    texts: VecDeque<(Status, String)>,
    /// The text that the caller has a pointer to.
    lent: CString,
    /// Why the session's thread has gone.
    end: Option<Status>,
}

impl State {
    fn stop(&mut self) {
        self.stopped = self.lines.len() + usize::from(self.is_running);
    }

    /// What waits behind the line that is running.
    const fn ahead(&self) -> Ahead {
        match (self.stopped, self.is_closed) {
            (1.., _) => Ahead::Stop,
            (0, true) => Ahead::Closed,
            (0, false) => Ahead::Open,
        }
    }
}

impl Session {
    pub(crate) fn start() -> io::Result<Self> {
        let mut session = engine::Session::new();
        Self::answered_by(move |line, ahead, info| session.reply_with(line, ahead, info))
    }

    fn answered_by(answer: impl Answer + Send + 'static) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let threads_share = Arc::clone(&shared);
        let thread = thread::Builder::new().name("stratego".to_owned()).spawn(move || threads_share.serve(answer))?;
        Ok(Self { shared, thread: Some(thread) })
    }

    pub(crate) fn send(&self, line: &[u8]) -> Status {
        let ahead = Ahead::of(line);
        self.shared.change(|state| {
            if state.is_closed {
                return state.end.unwrap_or(Status::StrategoEnded);
            }
            match ahead {
                Ahead::Open => {}
                Ahead::Stop => state.stop(),
                Ahead::Closed => state.is_closed = true,
            }
            state.lines.push_back(line.to_owned());
            Status::StrategoOk
        })
    }

    pub(crate) fn stop(&self) -> Status {
        self.shared.change(State::stop);
        Status::StrategoOk
    }

    /// Gives the next text to `lend`, and keeps it until the next read.
    pub(crate) fn read(&self, timeout: Duration, lend: impl FnOnce(*const c_char)) -> Status {
        let mut state = self.shared.wait(timeout, |state| !state.texts.is_empty() || state.end.is_some());
        let Some((status, text)) = state.texts.pop_front() else {
            return state.end.unwrap_or(Status::StrategoTimeout);
        };
        // A loaded file can put a zero byte in a reply, which would cut it short in C.
        state.lent = CString::new(text.replace('\0', "\u{fffd}")).unwrap_or_default();
        lend(state.lent.as_ptr());
        status
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.shared.change(|state| {
            state.lines.clear();
            state.is_closed = true;
            state.stop();
        });
        if let Some(thread) = self.thread.take() {
            // It catches its own panics.
            let _ = thread.join();
        }
    }
}

/// The form of [`engine::Session::reply_with`].
trait Answer: FnMut(&[u8], &dyn Fn() -> Ahead, &dyn Fn(&str)) -> String {}

impl<F: FnMut(&[u8], &dyn Fn() -> Ahead, &dyn Fn(&str)) -> String> Answer for F {}

impl Shared {
    /// The work of the session's thread.
    fn serve(&self, answer: impl Answer) {
        let served = panic::catch_unwind(AssertUnwindSafe(|| self.answer_all(answer)));
        self.change(|state| {
            state.is_closed = true;
            state.end = Some(served.map_or(Status::StrategoFailed, |()| Status::StrategoEnded));
        });
    }

    fn answer_all(&self, mut answer: impl Answer) {
        let ahead = || self.lock().ahead();
        let info = |text: &str| self.change(|state| state.texts.push_back((Status::StrategoInfo, text.to_owned())));
        while let Some(line) = self.next_line() {
            let reply = answer(&line, &ahead, &info);
            self.change(|state| {
                state.is_running = false;
                state.stopped = state.stopped.saturating_sub(1);
                state.texts.push_back((Status::StrategoOk, reply));
            });
        }
    }

    fn next_line(&self) -> Option<Vec<u8>> {
        let mut state = self.wait(Duration::MAX, |state| !state.lines.is_empty() || state.is_closed);
        state.is_running = true;
        state.lines.pop_front()
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    fn wait(&self, timeout: Duration, is_ready: impl Fn(&State) -> bool) -> MutexGuard<'_, State> {
        let waited = self.changed.wait_timeout_while(self.lock(), timeout, |state| !is_ready(state));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;

    #[test]
    fn a_panic_in_the_engine_fails_the_session() {
        let session = Session::answered_by(|_, _, _| panic!("a fault")).unwrap();
        assert_eq!(session.send(b"go"), Status::StrategoOk);
        assert_eq!(session.read(Duration::MAX, drop), Status::StrategoFailed);
        assert_eq!(session.send(b"go"), Status::StrategoFailed);
    }

    #[test]
    fn a_zero_byte_does_not_cut_a_reply_short() {
        let session = Session::answered_by(|_, _, _| "a\0b\nok\n".to_owned()).unwrap();
        session.send(b"record");
        let mut text = std::ptr::null();
        assert_eq!(session.read(Duration::MAX, |lent| text = lent), Status::StrategoOk);
        // SAFETY: the session keeps the text until the next read.
        assert_eq!(unsafe { CStr::from_ptr(text) }, c"a\u{fffd}b\nok\n");
    }
}

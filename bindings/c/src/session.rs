//! A session on a thread of its own, between a queue of lines and a queue of replies.
//!
//! The queues are not channels, as a wait on one of those leaves memory behind on the caller's thread.

use std::collections::VecDeque;
use std::ffi::{CString, c_char};
use std::io::{self, Write};
use std::mem;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use engine::hosting::{Frontend, Output, Request};
use engine::{Command, Queue, Refusal};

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
    /// What the session's thread has yet to take.
    inputs: Vec<Input>,
    /// No more lines are taken.
    has_quit: bool,
    is_freed: bool,
    texts: VecDeque<(Status, String)>,
    /// The text that the caller has a pointer to.
    lent: CString,
    /// Why the session's thread has gone.
    end: Option<Status>,
}

enum Input {
    Line(Vec<u8>),
    Stop,
}

impl Session {
    pub(crate) fn start() -> io::Result<Self> {
        let mut session = engine::Session::new();
        Self::served_by(move |port| session.drive(port))
    }

    fn served_by(serve: impl FnOnce(&mut Port) -> io::Result<()> + Send + 'static) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let mut port = Port { shared: Arc::clone(&shared), written: Vec::new() };
        let thread = thread::Builder::new().name("stratego".to_owned()).spawn(move || {
            let end = match panic::catch_unwind(AssertUnwindSafe(|| serve(&mut port))) {
                Ok(Ok(())) => Status::StrategoEnded,
                Ok(Err(_)) | Err(_) => Status::StrategoFailed,
            };
            port.shared.change(|state| state.end = Some(end));
        })?;
        Ok(Self { shared, thread: Some(thread) })
    }

    pub(crate) fn send(&self, line: &[u8]) -> Status {
        // A `quit` with an id may yet be refused for it.
        let is_quit = matches!(Request::read(line), Some(Request { id: None, command: Ok(Command::Quit) }));
        self.shared.change(|state| {
            if state.has_quit || state.end.is_some() {
                return state.end.unwrap_or(Status::StrategoEnded);
            }
            state.has_quit = is_quit;
            state.inputs.push(Input::Line(line.to_owned()));
            Status::StrategoOk
        })
    }

    pub(crate) fn stop(&self) -> Status {
        self.shared.change(|state| state.inputs.push(Input::Stop));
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
        self.shared.change(|state| state.is_freed = true);
        if let Some(thread) = self.thread.take() {
            // It catches its own panics.
            let _ = thread.join();
        }
    }
}

/// The session's end of the two queues.
struct Port {
    shared: Arc<Shared>,
    /// The reply or the report that is being written.
    written: Vec<u8>,
}

impl Port {
    fn take_written(&mut self) -> String {
        String::from_utf8_lossy(&mem::take(&mut self.written)).into_owned()
    }
}

impl Write for Port {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Output for Port {
    fn replied(&mut self, _line: u64, _refusal: Option<&Refusal>) -> ControlFlow<()> {
        let reply = self.take_written();
        self.shared.change(|state| {
            state.texts.push_back((Status::StrategoOk, reply));
            if state.is_freed { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    fn informed(&mut self, _line: u64) {
        let report = self.take_written();
        let lines = report.split_inclusive('\n').map(|line| (Status::StrategoInfo, line.to_owned()));
        self.shared.change(|state| state.texts.extend(lines));
    }
}

impl Frontend for Port {
    fn receive(&mut self, queue: &mut Queue, patience: Option<Duration>, _: &engine::Session) -> io::Result<()> {
        let patience = patience.unwrap_or(Duration::MAX);
        let mut state = self.shared.wait(patience, |state| !state.inputs.is_empty() || state.is_freed);
        if state.is_freed {
            return Err(io::ErrorKind::BrokenPipe.into());
        }
        for input in state.inputs.drain(..) {
            match input {
                Input::Line(line) => queue.push_line(&line),
                Input::Stop => queue.stop(),
            }
        }
        Ok(())
    }
}

impl Shared {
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
        let session = Session::served_by(|port| {
            port.receive(&mut Queue::default(), None, &engine::Session::new())?;
            panic!("a fault")
        });
        let session = session.unwrap();
        assert_eq!(session.send(b"go"), Status::StrategoOk);
        assert_eq!(session.read(Duration::MAX, drop), Status::StrategoFailed);
        assert_eq!(session.send(b"go"), Status::StrategoFailed);
    }

    #[test]
    fn a_zero_byte_does_not_cut_a_reply_short() {
        let session = Session::served_by(|port| port.write_all(b"a\0b\nok\n").map(|()| _ = port.replied(1, None)));
        let session = session.unwrap();
        let mut text = std::ptr::null();
        assert_eq!(session.read(Duration::MAX, |lent| text = lent), Status::StrategoOk);
        // SAFETY: the session keeps the text until the next read.
        assert_eq!(unsafe { CStr::from_ptr(text) }, c"a\u{fffd}b\nok\n");
    }
}

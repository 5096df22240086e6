//! A session's loop where there are threads: a search with an id gets one, and any other runs on the caller's.

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::dispatch::{Dispatcher, Output, Pause};
use super::queue::{Queue, Signal};
use super::reply::Info;
use super::running::{Origin, SharedSignal};
use super::search::{Found, Listener, POLL, Search};
use super::session::Session;
use crate::host;

/// A search whose client does not read stands still after so many reports.
const MOST_UNWRITTEN: usize = 64;

/// Both ends of a conversation: a pipe, a terminal or another language.
pub trait Frontend: Output {
    /// Adds the input that has come to the queue. It waits for some, though for at most `patience` if that is given.
    ///
    /// # Errors
    /// Reading failed.
    fn receive(&mut self, queue: &mut Queue, patience: Option<Duration>, session: &Session) -> io::Result<()>;
}

enum Event {
    Info(Info),
    Ended(thread::Result<Found>),
}

type Events = (SyncSender<(Origin, Event)>, Receiver<(Origin, Event)>);

struct Driver<'a, F> {
    session: &'a mut Session,
    frontend: &'a mut F,
    dispatcher: Dispatcher,
    /// There is none until a search has a thread.
    events: Option<Events>,
    /// It is dropped last, when the searches have been cancelled and none can wait for room to report.
    threads: SearchThreads,
}

/// Dropping it waits for the threads, so that none outlives its session.
#[derive(Default)]
struct SearchThreads(Vec<JoinHandle<()>>);

impl Session {
    /// Answers a frontend until `quit` or the end of its input.
    #[doc(hidden)]
    pub fn drive(&mut self, frontend: &mut impl Frontend) -> io::Result<()> {
        let (dispatcher, threads) = Default::default();
        let mut driver = Driver { session: self, frontend, dispatcher, events: None, threads };
        loop {
            match driver.dispatcher.advance(driver.session, driver.frontend)? {
                Pause::Idle => driver.receive(None)?,
                Pause::Busy if driver.collect()? => {}
                Pause::Busy => driver.receive(Some(POLL))?,
                Pause::Search(origin, search, signal) => driver.search(origin, search, signal)?,
                Pause::Ended => return driver.frontend.flush(),
            }
        }
    }
}

impl<F: Frontend> Driver<'_, F> {
    fn receive(&mut self, patience: Option<Duration>) -> io::Result<()> {
        self.frontend.flush()?;
        self.frontend.receive(&mut self.dispatcher.queue, patience, self.session)
    }

    /// Passes on one event of a search on another thread, and says whether there was one.
    fn collect(&mut self) -> io::Result<bool> {
        let Some((origin, event)) = self.events.as_ref().and_then(|(_, events)| events.try_recv().ok()) else {
            return Ok(false);
        };
        match event {
            Event::Info(info) => self.dispatcher.inform(origin, &info, self.session, self.frontend)?,
            Event::Ended(Ok(found)) => self.dispatcher.conclude(origin, found, self.session, self.frontend)?,
            Event::Ended(Err(fault)) => panic::resume_unwind(fault),
        }
        Ok(true)
    }

    fn search(&mut self, origin: Origin, mut search: Search, signal: SharedSignal) -> io::Result<()> {
        if origin.id.is_some() {
            let events = self.events.get_or_insert_with(|| mpsc::sync_channel(MOST_UNWRITTEN)).0.clone();
            let Some(kept) = self.threads.hand_over(search, Background { origin, signal: signal.clone(), events })
            else {
                return Ok(());
            };
            search = kept;
            self.dispatcher.running.block_on(origin);
        }
        let mut foreground = Foreground { driver: self, origin, signal, served: Ok(()) };
        let found = search.run(&mut foreground);
        foreground.served?;
        self.dispatcher.conclude(origin, found, self.session, self.frontend)
    }

    /// Serves the other running commands for a moment, from within a search that holds up all later ones.
    fn look_around(&mut self) -> io::Result<()> {
        self.receive(Some(Duration::ZERO))?;
        self.collect()?;
        self.dispatcher.advance(self.session, self.frontend).map(drop)
    }
}

impl SearchThreads {
    /// Starts a search on a thread of its own, or gives it back if there is none to be had.
    fn hand_over(&mut self, search: Search, mut listener: Background) -> Option<Search> {
        let (give, take) = mpsc::channel::<Search>();
        let think = move || {
            let Ok(search) = take.recv() else { return };
            let found = panic::catch_unwind(AssertUnwindSafe(|| search.run(&mut listener)));
            let _ = listener.events.send((listener.origin, Event::Ended(found)));
        };
        self.0.retain(|thread| !thread.is_finished());
        match host::spawn("search", think) {
            Ok(thread) => self.0.push(thread),
            Err(error) => log::warn!("later commands must wait for this search: {error}"),
        }
        give.send(search).err().map(|unsent| unsent.0)
    }
}

impl Drop for SearchThreads {
    fn drop(&mut self) {
        for thread in self.0.drain(..) {
            // Each catches its own panics.
            let _ = thread.join();
        }
    }
}

struct Background {
    origin: Origin,
    signal: SharedSignal,
    events: SyncSender<(Origin, Event)>,
}

impl Listener for Background {
    fn signal(&mut self) -> Signal {
        self.signal.get()
    }

    fn info(&mut self, info: Info) {
        let _ = self.events.send((self.origin, Event::Info(info)));
    }
}

struct Foreground<'a, 'b, F> {
    driver: &'a mut Driver<'b, F>,
    origin: Origin,
    signal: SharedSignal,
    /// A client that cannot be written to has gone, and its search ends.
    served: io::Result<()>,
}

impl<F: Frontend> Listener for Foreground<'_, '_, F> {
    fn signal(&mut self) -> Signal {
        if self.served.is_ok() {
            self.served = self.driver.look_around();
        }
        if self.served.is_ok() { self.signal.get() } else { Signal::Cancel }
    }

    fn info(&mut self, info: Info) {
        if self.served.is_ok() {
            let Driver { dispatcher, session, frontend, .. } = self.driver;
            self.served = dispatcher.inform(self.origin, &info, session, *frontend).and_then(|()| frontend.flush());
        }
    }
}

//! The server that hosts tables and the page.
//!
//! The [`listener`] takes a connection, whose request passes the [`gate`] to the routes in [`http`].
//! It gets a file of the [`page`], or becomes a [`socket`] that carries a [`conversation`]. Tables
//! that are in use live in [`rooms`], and the [`sessions`] that outlast a socket likewise put each change in [`storage`]
//! before anyone sees it.

mod address;
mod budget;
mod conversation;
mod door;
mod gate;
mod hangup;
mod http;
mod limits;
mod listener;
mod metered;
mod numbered;
mod openings;
mod page;
mod preview;
mod quota;
mod rooms;
mod seating;
mod secret;
mod sessions;
mod shelf;
mod socket;
mod stage;
mod storage;
mod thinking;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Once};
use std::time::Duration;

use tokio::net::TcpListener;
use tokio::runtime::{self, Runtime};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

pub(crate) use address::{Base, Origin};
pub(crate) use storage::{Database, Error as StorageError, default_folder};

use budget::Budget;
use gate::{Access, Gate};
use limits::Capacity;
use listener::Listener;
use openings::OpenedTables;
use quota::Quota;
use rooms::Rooms;
use sessions::Connected;
use storage::Timeline;

use crate::hosting::Cue;

/// Hears what the person who runs the program should know.
pub(crate) type Warn = fn(&str);

/// What all connections share.
struct Shared {
    gate: Gate,
    rooms: Arc<Rooms>,
    connected: Connected,
    openings: OpenedTables,
    capacity: Capacity,
    budget: Arc<Budget>,
    stopping: watch::Sender<bool>,
    sockets: Quota<Access>,
    searches: Quota<Access>,
    warn: Warn,
    warned: Once,
}

/// A port that has been taken, and is not yet served.
pub(crate) struct Port {
    listener: TcpListener,
    runtime: Runtime,
}

impl Port {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        /// Each thread may hold a long game's reply before that is charged, so there are no more. Nor are there fewer on a
        /// small machine, where clients or a proxy would then interrupt them for nearly every reply.
        const THREADS: usize = 4;

        budget::tune_allocator();
        let runtime = runtime::Builder::new_multi_thread().worker_threads(THREADS).enable_all().build()?;
        let listener = runtime.block_on(async { listener::bind(address) })?;
        Ok(Self { listener, runtime })
    }

    pub(crate) fn address(&self) -> io::Result<SocketAddr> {
        self.listener.local_addr()
    }
}

pub(crate) struct Server {
    port: Port,
    shared: Arc<Shared>,
}

/// What the operator has chosen.
pub(crate) struct Settings {
    /// The server's public address behind a proxy.
    pub(crate) url: Option<Base>,
    /// The other sites whose pages may use the server.
    pub(crate) origins: Vec<Origin>,
    /// The bytes that clients can make the server hold.
    pub(crate) memory: usize,
    /// Time passes only by [`Server::clock_control`].
    pub(crate) has_manual_clock: bool,
}

impl Server {
    pub(crate) fn new(port: Port, database: Database, settings: Settings, warn: Warn) -> Result<Self, StorageError> {
        let Settings { url, origins, memory, has_manual_clock } = settings;
        let (token, time) = database.token_and_time()?;
        let timeline = Timeline::starting_at(time, has_manual_clock);
        let (capacity, budget) = (Capacity::claim(), Arc::new(Budget::new(memory)));
        let shared = Shared {
            gate: Gate::new(port.address()?, url, token, origins),
            rooms: Arc::new(Rooms::new(database, timeline, Arc::clone(&budget), warn)?),
            connected: Connected::default(),
            openings: OpenedTables::new(),
            capacity,
            budget,
            stopping: watch::Sender::new(false),
            sockets: Quota::new(capacity.sockets),
            searches: Quota::new(limits::SEARCHES),
            warn,
            warned: Once::new(),
        };
        Ok(Self { port, shared: Arc::new(shared) })
    }

    /// The page's address, which holds the token.
    pub(crate) fn address(&self) -> String {
        self.shared.gate.address()
    }

    /// What carries out a test's cues. It returns once a new time is stored.
    pub(crate) fn clock_control(&self) -> impl Fn(Cue) + Send + use<> {
        let (rooms, runtime) = (Arc::clone(&self.shared.rooms), self.port.runtime.handle().clone());
        move |cue| match (cue, &rooms.stage) {
            (Cue::Advance(time), _) => {
                rooms.advance(time);
                let _ = runtime.block_on(rooms.storage().write(|_| Ok(())));
            }
            (Cue::Settle(waits), Some(stage)) => runtime.block_on(stage.settle(waits)),
            (Cue::AwaitNumber(number), Some(stage)) => runtime.block_on(stage.end_wait(number)),
            (Cue::Await(_) | Cue::Settle(_) | Cue::AwaitNumber(_), _) => {}
        }
    }

    /// Serves until it `is_stopped`, and then leaves the database as one whole file. A kill loses nothing either.
    pub(crate) fn run(self, is_stopped: impl Fn() -> bool) -> Result<(), StorageError> {
        const POLL: Duration = Duration::from_millis(50);
        /// How long the clients are given to hear that their sockets are closed.
        const GRACE: Duration = Duration::from_secs(1);

        let Self { port: Port { listener: socket, runtime }, shared } = self;
        let listener = Listener::new(Arc::clone(&shared));
        let accepting = runtime.spawn(Arc::clone(&listener).accept_all(socket));
        runtime.spawn(Arc::clone(&shared.rooms).look_after());
        let closed = runtime.block_on(async {
            while !is_stopped() {
                sleep(POLL).await;
            }
            accepting.abort();
            shared.stopping.send_replace(true);
            let _ = timeout(GRACE, listener.drain()).await;
            shared.rooms.storage().close().await
        });
        runtime.shutdown_background();
        closed
    }
}

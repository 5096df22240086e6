//! The server that hosts tables and the page, and the client that joins a pipe to it.
//!
//! The [`listener`] takes a connection, whose request passes the [`gate`] to the routes in [`http`].
//! It gets a file of the [`page`], or becomes a [`socket`] that carries a [`conversation`]. Tables
//! that are in use live in [`rooms`], which put each change in [`storage`] before anyone sees it.
//! [`connect`] is the other end of a socket, and numbers its commands as [`numbered`] describes.

mod address;
pub(crate) mod connect;
mod conversation;
mod gate;
mod http;
mod limits;
mod listener;
mod numbered;
mod page;
mod queue;
mod quota;
mod rooms;
mod secret;
mod shelf;
mod socket;
mod storage;
mod thinking;

use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Once};

use tokio::net::TcpListener;
use tokio::runtime::Runtime;

pub(crate) use address::{Base, Origin};
pub(crate) use storage::{Database, Error as StorageError, default_folder};

use conversation::{Openings, Sessions};
use gate::{Access, Gate};
use limits::Capacity;
use quota::Quota;
use rooms::Rooms;

/// Hears what the person who runs the program should know.
pub(crate) type Notify = fn(&str);

/// What all connections share.
struct Shared {
    gate: Gate,
    rooms: Arc<Rooms>,
    sessions: Sessions,
    openings: Openings,
    capacity: Capacity,
    sockets: Quota<Access>,
    searches: Quota<Access>,
    warn: Notify,
    warned: Once,
}

/// A port that has been taken, and is not yet served.
pub(crate) struct Port {
    listener: TcpListener,
    runtime: Runtime,
}

impl Port {
    pub(crate) fn bind(address: SocketAddr) -> io::Result<Self> {
        let runtime = Runtime::new()?;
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

impl Server {
    /// `url` is the server's public address behind a proxy, and pages from `origins` may open sockets.
    pub(crate) fn new(
        port: Port,
        database: Database,
        url: Option<Base>,
        origins: Vec<Origin>,
        warn: Notify,
    ) -> Result<Self, StorageError> {
        let capacity = Capacity::claim();
        let shared = Shared {
            gate: Gate::new(port.address()?, url, database.token()?, origins),
            rooms: Arc::new(Rooms::new(database)?),
            sessions: Sessions::new(),
            openings: Openings::new(),
            capacity,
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

    /// Serves until the process is ended, which is safe at any moment.
    pub(crate) fn run(self) {
        let Self { port: Port { listener, runtime }, shared } = self;
        runtime.spawn(Arc::clone(&shared.rooms).look_after());
        runtime.spawn(listener::accept_all(listener, Arc::clone(&shared)));
        runtime.block_on(shared.sessions.look_after());
    }
}

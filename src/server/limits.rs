//! The server's limits, which `docs/server.md` lists.

use std::time::Duration;

const DAY: Duration = Duration::from_hours(24);

/// Room for the cookies that other programs on this host have set.
pub(super) const LONGEST_HEAD: usize = 64 << 10;
pub(super) const MOST_HEADERS: usize = 100;
/// How long a client may take to send its request and to take the response.
pub(super) const REQUEST_TIME: Duration = Duration::from_secs(20);
/// How long a client may take to hear that its connection is closed.
pub(super) const LINGER: Duration = Duration::from_secs(5);
/// More than the longest line, so that a line which is a little too long gets the protocol's own error.
pub(super) const LARGEST_MESSAGE: usize = 2 << 20;

/// Loopback is exempt, since everyone behind a proxy comes from there.
pub(super) const CONNECTIONS_PER_ADDRESS: usize = 1000;
const MOST_SOCKETS: usize = 16_000;
/// Files for the database, and for connections that are not yet sockets.
const SPARE_FILES: usize = 64;

pub(super) const KEPT_SESSIONS: usize = 8192;
pub(super) const KEPT_SESSIONS_FOR_TOKEN: usize = 4096;
pub(super) const KEPT_SESSIONS_PER_LINK: usize = 64;
/// How long a session is kept after its last connection.
pub(super) const SESSION_LIFETIME: Duration = Duration::from_hours(12);

pub(super) const THREADS_FOR_TOKEN: usize = 4;
pub(super) const THREADS_FOR_LINK: usize = 1;
pub(super) const SEARCHES: usize = 128;
pub(super) const SEARCHES_FOR_TOKEN: usize = 96;
pub(super) const SEARCHES_PER_LINK: usize = 4;
/// Moves that the computer thinks about at once: in all, and in answer to one session.
pub(super) const COMPUTER_MOVES: usize = 32;
pub(super) const COMPUTER_MOVES_PER_SESSION: usize = 4;

pub(super) const UNFINISHED_TABLES_PER_SESSION: usize = 1000;
pub(super) const TABLES_PER_ADDRESS: usize = 250_000;
pub(super) const TABLES_PER_ADDRESS_PERIOD: Duration = DAY;
pub(super) const TABLES_PER_PAGE: usize = 100;
/// How long a table is kept after its last change, not counting the time that the server is down.
pub(super) const TABLE_LIFETIME: Duration = DAY.saturating_mul(100);

/// Games and setups on the shelf, and the size of the note that goes with each.
pub(super) const SHELF_ITEMS: u32 = 100_000;
pub(super) const LARGEST_NOTE: usize = 16 << 10;

/// The most bytes that each of these holds before it grows, for the [budget](super::budget).
pub(super) mod memory {
    pub(in crate::server) const REQUEST: usize = 24 << 10;
    pub(in crate::server) const SOCKET: usize = 28 << 10;
    pub(in crate::server) const SESSION: usize = 8 << 10;
    pub(in crate::server) const TABLE: usize = 8 << 10;
    /// A socket's first charge pays for a reply of this size, and for as much waiting input.
    pub(in crate::server) const SMALL_MESSAGE: usize = 4 << 10;
    /// The buffers between the storage and a client that reads the shelf.
    pub(in crate::server) const LISTING: usize = 384 << 10;
}

/// The limits that follow from how many files the system lets the server open.
#[derive(Clone, Copy, Debug)]
pub(super) struct Capacity {
    pub(super) connections: usize,
    pub(super) sockets: usize,
}

impl Capacity {
    /// Raises the limit on open files as far as is needed and allowed.
    pub(super) fn claim() -> Self {
        const MOST_CONNECTIONS: usize = 20_000;
        const FEWEST_FILES: usize = 3 * SPARE_FILES;
        let files = raise_file_limit(MOST_CONNECTIONS + SPARE_FILES).max(FEWEST_FILES);
        let connections = files - SPARE_FILES;
        Self { connections, sockets: MOST_SOCKETS.min(connections - SPARE_FILES) }
    }

    pub(super) const fn sockets_per_link(self) -> usize {
        self.sockets / 16
    }

    /// The token's holders leave room for those who come by a link.
    pub(super) const fn sockets_for_token(self) -> usize {
        self.sockets - self.sockets_per_link()
    }
}

/// Returns how many of the wanted files the process may open.
#[cfg(unix)]
fn raise_file_limit(wanted: usize) -> usize {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

    let capped = |limit: Option<u64>| limit.map_or(wanted, |limit| limit.min(wanted as u64) as usize);
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let (allowed, mut attempt) = (capped(current), capped(maximum));
    // macOS refuses what its own hard limit seems to allow.
    while attempt > allowed {
        if setrlimit(Resource::Nofile, Rlimit { current: Some(attempt as u64), maximum }).is_ok() {
            return attempt;
        }
        attempt /= 2;
    }
    allowed
}

#[cfg(not(unix))]
fn raise_file_limit(wanted: usize) -> usize {
    wanted
}

//! The protocol over a WebSocket.

use std::io::{self, Write};
use std::net::TcpStream;
use std::thread;

use tungstenite::handshake::derive_accept_key;

use super::http::{Request, Response, Status};
use super::link::{Farewell, Inbox, Link, Outbox};
use super::quota::Quota;
use super::store::Store;
use crate::Session;

const MOST_SOCKETS: usize = 32;
/// For each session's search.
const MOST_THREADS: usize = 4;

/// The response that opens the socket, or else the one that refuses it.
pub(super) fn handshake(request: &Request) -> Result<Response, Response> {
    let has = |name, value: &str| request.headers(name).any(|given| given.eq_ignore_ascii_case(value));
    let is_upgrade = request.method == "GET" && has("Upgrade", "websocket") && has("Sec-WebSocket-Version", "13");
    match request.headers("Sec-WebSocket-Key").next() {
        Some(key) if is_upgrade => Ok(Response::bare(Status::Switching)
            .with("Connection", "Upgrade")
            .with("Upgrade", "websocket")
            .with("Sec-WebSocket-Accept", derive_accept_key(key.as_bytes()))),
        _ => Err(Response::text(Status::UpgradeRequired, "open this address as a WebSocket")
            .with("Upgrade", "websocket")
            .with("Sec-WebSocket-Version", 13)),
    }
}

pub(super) struct Sockets {
    open: Quota,
    store: Store,
}

impl Sockets {
    pub(super) fn new() -> Self {
        Self { open: Quota::new(MOST_SOCKETS), store: Store::default() }
    }

    /// Serves a socket after its handshake. Refusals are close frames, since a page cannot read an HTTP status.
    pub(super) fn serve(&self, stream: &TcpStream, request: &Request) -> io::Result<()> {
        let link = Link::new(stream)?;
        thread::scope(|scope| {
            let (sender, inbox) = Inbox::new();
            let receive = || link.receive(&request.surplus, sender);
            thread::Builder::new().name("socket".to_owned()).spawn_scoped(scope, receive)?;
            let _ending = Ending(&link);
            if let Err(refusal) = self.converse(&link, inbox, request.parameter("session")) {
                link.switch.end(refusal);
            }
            Ok(())
        })
    }

    fn converse(&self, link: &Link<'_>, inbox: Inbox, kept: Option<&str>) -> Result<(), Farewell> {
        let _place = self.open.take().ok_or(Farewell::TooManySockets(MOST_SOCKETS))?;
        let mut outbox = Outbox::new(link);
        // The inbox has no end, so only `quit` makes this succeed.
        let run = |session: &mut Session, outbox| session.serve(inbox, outbox);
        let mut loan = match kept {
            None => {
                let _ = run(&mut Session::confined(MOST_THREADS), outbox);
                return Ok(());
            }
            Some("new") => self.store.add(Session::confined(MOST_THREADS), &link.switch)?,
            Some(id) => self.store.resume(id, &link.switch)?,
        };
        if writeln!(outbox, "session {}", loan.id()).and_then(|()| run(&mut loan.session, outbox)).is_err() {
            loan.give_back();
        }
        Ok(())
    }
}

/// Closes a link even after a panic, which would otherwise leave its client and its reader waiting.
struct Ending<'a>(&'a Link<'a>);

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        if let Err(error) = self.0.close() {
            log::debug!("cannot close a socket in good order: {error}");
        }
    }
}

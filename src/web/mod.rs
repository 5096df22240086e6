//! The loopback bridge to the browser, and its page.
//!
//! Each connection has a thread. Its request passes the [`gate`], and gets a file of the [`page`]
//! or becomes a [`socket`], which carries a protocol session that the [`store`] may keep.

mod gate;
mod http;
mod link;
mod page;
mod quota;
mod socket;
mod store;

use std::collections::VecDeque;
use std::io;
use std::net::{Shutdown, TcpListener, TcpStream};
use std::thread;
use std::time::Duration;

pub(crate) use gate::Origin;

use gate::Gate;
use http::{Request, Response, Status};
use quota::Quota;
use socket::Sockets;

const MOST_CONNECTIONS: usize = 128;
/// Connections that were turned away stay open for a while, since closing one at once may reset it unread.
const MOST_TURNED_AWAY: usize = 16;

pub(crate) struct Server {
    listener: TcpListener,
    gate: Gate,
    connections: Quota,
    sockets: Sockets,
}

impl Server {
    pub(crate) fn new(listener: TcpListener, guests: Vec<Origin>) -> io::Result<Self> {
        let gate = Gate::new(listener.local_addr()?.port(), guests);
        Ok(Self { listener, gate, connections: Quota::new(MOST_CONNECTIONS), sockets: Sockets::new() })
    }

    /// The page's address, which holds the token.
    pub(crate) fn address(&self) -> String {
        self.gate.address()
    }

    /// Serves until the process is ended.
    pub(crate) fn run(&self) -> ! {
        let mut turned_away = VecDeque::new();
        thread::scope(|scope| {
            loop {
                let Ok((stream, _)) = self.listener.accept().inspect_err(|error| log::warn!("cannot accept: {error}"))
                else {
                    // Most likely there are no file descriptors left, until a connection ends.
                    thread::sleep(Duration::from_millis(100));
                    continue;
                };
                let Some(place) = self.connections.take() else {
                    turned_away.truncate(MOST_TURNED_AWAY - 1);
                    turned_away.push_front(turn_away(stream));
                    continue;
                };
                let converse = move || {
                    if let Err(error) = self.answer(&stream) {
                        log::debug!("a connection failed: {error}");
                    }
                    http::hang_up(&stream);
                    drop(place);
                };
                if let Err(error) = thread::Builder::new().name("connection".to_owned()).spawn_scoped(scope, converse) {
                    log::warn!("cannot start a connection's thread: {error}");
                }
            }
        })
    }

    fn answer(&self, stream: &TcpStream) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let request = match Request::read(stream)? {
            Ok(request) => request,
            Err(refusal) => return refusal.send(stream),
        };
        let response = match self.gate.admit(&request) {
            Err(refusal) => refusal,
            Ok("/socket") => match socket::handshake(&request) {
                Ok(accepted) => return accepted.send(stream).and_then(|()| self.sockets.serve(stream, &request)),
                Err(refusal) => refusal,
            },
            Ok("") => Response::text(Status::Redirect, "the address ends in /").with("Location", self.address()),
            Ok(path) => page::file(path),
        };
        if request.method == "HEAD" { response.send_head(stream) } else { response.send(stream) }
    }
}

/// The reply is far smaller than a new socket's buffer, so this does not block.
fn turn_away(stream: TcpStream) -> TcpStream {
    let cause = format!("this server takes {MOST_CONNECTIONS} connections at a time; close one and try again");
    let _ = Response::text(Status::Unavailable, cause).send(&stream).and_then(|()| stream.shutdown(Shutdown::Write));
    stream
}

/// 128 random bits in hexadecimal, from a cryptographic generator.
fn secret() -> String {
    format!("{:032x}", rand::random::<u128>())
}

//! Connections: accepting them, answering their one request, and hanging up.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use axum::Router;
use axum::http::StatusCode;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use super::http::{self, Upgrade};
use super::limits::{CONNECTIONS_PER_ADDRESS, LONGEST_HEAD, MOST_HEADERS, REQUEST_TIME};
use super::quota::Quota;
use super::socket::Socket;
use super::{Shared, conversation};
use crate::host::lock;

const BACKLOG: u32 = 4096;
const LINGER: Duration = Duration::from_secs(5);
const RETRY: Duration = Duration::from_millis(100);

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4()? } else { TcpSocket::new_v6()? };
    // A restart gets its port back at once. On Windows it does anyway, and this would let others steal it.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.set_keepalive(true)?;
    socket.bind(address)?;
    socket.listen(BACKLOG)
}

/// The connections that are not open sockets. When the server is full, the oldest of them has to go.
#[derive(Default)]
struct Doorway(Mutex<BTreeMap<u64, oneshot::Sender<Infallible>>>);

impl Doorway {
    /// Runs a connection's work, unless its time runs out or it has to make room.
    async fn hold<T>(&self, number: u64, patience: Duration, work: impl Future<Output = T>) -> Option<T> {
        let (sender, evicted) = oneshot::channel();
        lock(&self.0).insert(number, sender);
        let done = tokio::select! {
            biased;
            done = timeout(patience, work) => done.ok(),
            _ = evicted => None,
        };
        lock(&self.0).remove(&number);
        done
    }

    fn evict_oldest(&self) {
        lock(&self.0).pop_first();
    }
}

struct Listener {
    shared: Arc<Shared>,
    router: Router,
    doorway: Doorway,
    connections: Arc<Semaphore>,
    addresses: Quota<IpAddr>,
}

pub(super) async fn accept_all(socket: TcpListener, shared: Arc<Shared>) {
    let listener = Arc::new(Listener {
        router: http::router(Arc::clone(&shared)),
        doorway: Doorway::default(),
        connections: Arc::new(Semaphore::new(shared.capacity.connections)),
        addresses: Quota::new(usize::MAX),
        shared,
    });
    for number in 0.. {
        match socket.accept().await {
            Ok((stream, peer)) => {
                let permit = listener.make_room().await;
                let listener = Arc::clone(&listener);
                tokio::spawn(async move {
                    listener.serve(number, stream, network_of(peer.ip())).await;
                    drop(permit);
                });
            }
            Err(error) => {
                // Most likely there are no file descriptors left, until a connection ends.
                log::warn!("cannot accept: {error}");
                listener.doorway.evict_oldest();
                sleep(RETRY).await;
            }
        }
    }
}

/// One client has a whole block of IPv6 addresses to choose from.
fn network_of(peer: IpAddr) -> IpAddr {
    const NETWORK: u128 = !0 << 64;
    match peer.to_canonical() {
        IpAddr::V6(ip) if !ip.is_loopback() => Ipv6Addr::from_bits(ip.to_bits() & NETWORK).into(),
        ip => ip,
    }
}

impl Listener {
    async fn make_room(&self) -> OwnedSemaphorePermit {
        loop {
            if self.connections.available_permits() == 0 {
                self.doorway.evict_oldest();
            }
            if let Ok(Ok(permit)) = timeout(RETRY, Arc::clone(&self.connections).acquire_owned()).await {
                return permit;
            }
        }
    }

    async fn serve(&self, number: u64, mut stream: TcpStream, peer: IpAddr) {
        let _ = stream.set_nodelay(true);
        let share = if peer.is_loopback() { usize::MAX } else { CONNECTIONS_PER_ADDRESS };
        let permit = self.addresses.take(peer, share);
        let router = if permit.is_ok() { self.router.clone() } else { turning_away() };
        // On the heap, so that a socket which stays for days does not keep the room for it.
        let exchange = Box::pin(exchange(&mut stream, router));
        let Some(outcome) = self.doorway.hold(number, REQUEST_TIME, exchange).await else { return };
        if let Some((upgrade, surplus)) = outcome {
            let mut socket = Socket::new(&mut stream, surplus).await;
            let farewell = conversation::serve(&self.shared, &mut socket, upgrade, peer).await;
            if self.doorway.hold(number, LINGER, socket.close(farewell)).await.is_none() {
                return;
            }
        }
        self.doorway.hold(number, LINGER, Box::pin(hang_up(&mut stream))).await;
    }
}

fn turning_away() -> Router {
    let cause =
        format!("this server takes {CONNECTIONS_PER_ADDRESS} connections from one address; close one and try again");
    Router::new().fallback(async move || http::finish(http::text(StatusCode::SERVICE_UNAVAILABLE, cause)))
}

/// Answers one request. If that opened a socket, returns what it is for and what was read after the request.
async fn exchange(stream: &mut TcpStream, router: Router) -> Option<(Upgrade, Vec<u8>)> {
    let (router, upgrade) = (TowerToHyperService::new(router), OnceLock::new());
    let service = service_fn(|request| {
        let (response, upgrade) = (router.call(request), &upgrade);
        Box::pin(async move {
            let mut response = response.await?;
            if let Some(accepted) = response.extensions_mut().remove::<Upgrade>() {
                let _ = upgrade.set(accepted);
            }
            Ok::<_, Infallible>(response)
        })
    });
    let mut builder = http1::Builder::new();
    builder.title_case_headers(true).half_close(true).max_header_size(LONGEST_HEAD).max_headers(MOST_HEADERS);
    let mut connection = builder.serve_connection(TokioIo::new(stream), service);
    (&mut connection).await.inspect_err(|error| log::debug!("a request failed: {error}")).ok()?;
    let surplus = connection.into_parts().read_buf.to_vec();
    Some((upgrade.into_inner()?, surplus))
}

/// Closing a connection over unread input would reset it, and the client might lose our last words.
async fn hang_up(stream: &mut TcpStream) {
    let _ = stream.shutdown().await;
    let _ = tokio::io::copy(stream, &mut tokio::io::sink()).await;
}

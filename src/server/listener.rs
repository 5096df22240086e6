//! Connections: accepting them, answering their requests, and hanging up.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::Router;
use axum::http::{Request, StatusCode};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, oneshot};
use tokio::time::{sleep, timeout};

use super::budget::{Charge, Payer};
use super::hangup::Hangup;
use super::limits::{CONNECTIONS_PER_ADDRESS, LINGER, LONGEST_HEAD, MOST_HEADERS, REQUEST_TIME, memory};
use super::metered::{Meter, Metered};
use super::quota::Quota;
use super::{Shared, http};
use crate::host::lock;

const BACKLOG: u32 = 4096;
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
struct Lobby(Mutex<BTreeMap<u64, oneshot::Sender<Infallible>>>);

impl Lobby {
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

/// What the routes know of the connection that a request came by.
#[derive(Clone)]
pub(super) struct Peer {
    pub(super) network: IpAddr,
    pub(super) meter: Meter,
    pub(super) hangup: Arc<Hangup>,
}

pub(super) struct Listener {
    shared: Arc<Shared>,
    router: Router,
    lobby: Lobby,
    connections: Arc<Semaphore>,
    addresses: Quota<IpAddr>,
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
    pub(super) fn new(shared: Arc<Shared>) -> Arc<Self> {
        Arc::new(Self {
            router: http::router(Arc::clone(&shared)),
            lobby: Lobby::default(),
            connections: Arc::new(Semaphore::new(shared.capacity.connections)),
            addresses: Quota::new(usize::MAX),
            shared,
        })
    }

    pub(super) async fn accept_all(self: Arc<Self>, socket: TcpListener) {
        for number in 0.. {
            match socket.accept().await {
                Ok((stream, address)) => {
                    let (permit, charge) = self.make_room().await;
                    let peer =
                        Peer { network: network_of(address.ip()), meter: Meter::new(charge), hangup: Arc::default() };
                    let listener = Arc::clone(&self);
                    tokio::spawn(async move {
                        listener.serve(number, stream, peer).await;
                        drop(permit);
                    });
                }
                Err(error) => {
                    // Most likely there are no file descriptors left, until a connection ends.
                    log::warn!("cannot accept: {error}");
                    self.lobby.evict_oldest();
                    sleep(RETRY).await;
                }
            }
        }
    }

    /// Returns when every connection has ended.
    pub(super) async fn drain(&self) {
        let _ = self.connections.acquire_many(self.shared.capacity.connections as u32).await;
    }

    async fn make_room(&self) -> (OwnedSemaphorePermit, Charge) {
        loop {
            let permit = Arc::clone(&self.connections).try_acquire_owned().ok();
            let charge = self.shared.budget.charge(Payer::Lobby, memory::REQUEST).ok();
            if let Some(room) = permit.zip(charge) {
                return room;
            }
            self.lobby.evict_oldest();
            sleep(Duration::from_millis(1)).await;
        }
    }

    async fn serve(&self, number: u64, stream: TcpStream, peer: Peer) {
        let _ = stream.set_nodelay(true);
        let share = if peer.network.is_loopback() { usize::MAX } else { CONNECTIONS_PER_ADDRESS };
        let permit = self.addresses.take(peer.network, share);
        let router = if permit.is_ok() { self.router.clone() } else { turning_away() };
        let (stream, returned) = Metered::lend(stream, peer.meter.clone());
        // On the heap, so that a socket which stays for days does not keep the room for it.
        let exchange = Box::pin(exchange(stream, router, &peer));
        if self.lobby.hold(number, REQUEST_TIME, exchange).await.is_none() {
            return;
        }
        // A request that opened a socket gives the stream back only when that closes.
        let Ok(mut stream) = self.hang_up_at_stop(returned, &peer.hangup).await else { return };
        let Ok(charge) = self.shared.budget.charge(Payer::Lobby, memory::REQUEST) else { return };
        peer.meter.replace(charge);
        self.lobby.hold(number, LINGER, Box::pin(shut_down(&mut stream))).await;
    }

    /// This is not the socket's own job, which would look for the stop again after each message.
    async fn hang_up_at_stop<T>(&self, mut socket_ends: impl Future<Output = T> + Unpin, hangup: &Hangup) -> T {
        let mut stopping = self.shared.stopping.subscribe();
        tokio::select! {
            ended = &mut socket_ends => return ended,
            _ = stopping.wait_for(|&is_stopping| is_stopping) => hangup.ask(),
        }
        socket_ends.await
    }
}

fn turning_away() -> Router {
    let cause =
        format!("this server takes {CONNECTIONS_PER_ADDRESS} connections from one address; close one and try again");
    Router::new().fallback(async move || http::finish(http::text(StatusCode::SERVICE_UNAVAILABLE, cause)))
}

/// Answers one request, or as many for the page's files as a browser makes before its time is up.
async fn exchange(stream: Metered, router: Router, peer: &Peer) {
    let router = TowerToHyperService::new(router);
    let service = service_fn(|mut request: Request<_>| {
        peer.meter.finish_message();
        request.extensions_mut().insert(peer.clone());
        router.call(request)
    });
    let mut builder = http1::Builder::new();
    builder.title_case_headers(true).half_close(true).max_headers(MOST_HEADERS);
    builder.max_header_size(LONGEST_HEAD).max_buf_size(2 * LONGEST_HEAD);
    if let Err(error) = builder.serve_connection(TokioIo::new(stream), service).with_upgrades().await {
        log::debug!("a request failed: {error}");
    }
}

/// Closing a connection over unread input would reset it, and the client might lose our last words.
async fn shut_down(stream: &mut TcpStream) {
    let _ = stream.shutdown().await;
    let _ = tokio::io::copy(stream, &mut tokio::io::sink()).await;
}

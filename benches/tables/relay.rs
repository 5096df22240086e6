//! The peer: a bare axum server that passes each message from one socket of a pair to the other.

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::extract::{Path, State};
use axum::response::Response;
use axum::routing::get;
use axum::serve::ListenerExt;
use tokio::net::TcpListener;

use crate::client::READ_BUFFER;

/// The first socket of each pair, until the second comes.
type Waiting = Arc<Mutex<HashMap<usize, WebSocket>>>;

pub async fn serve() {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    println!("http://{}/", listener.local_addr().unwrap());
    let router = Router::new().route("/{pair}/socket", get(open)).with_state(Waiting::default());
    axum::serve(listener.tap_io(|stream| stream.set_nodelay(true).unwrap()), router).await.unwrap();
}

async fn open(Path(pair): Path<usize>, State(waiting): State<Waiting>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.read_buffer_size(READ_BUFFER).on_upgrade(async move |second| {
        let first = {
            let mut waiting = waiting.lock().unwrap();
            let Some(first) = waiting.remove(&pair) else { return drop(waiting.insert(pair, second)) };
            first
        };
        relay(first, second).await;
    })
}

async fn relay(mut one: WebSocket, mut other: WebSocket) -> Option<()> {
    loop {
        tokio::select! {
            message = one.recv() => other.send(message?.ok()?).await.ok()?,
            message = other.recv() => one.send(message?.ok()?).await.ok()?,
        }
    }
}

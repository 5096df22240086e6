//! The routes: the page's files, the shelf, and the handshake that opens a socket.

use std::fmt::Display;
use std::sync::Arc;

use axum::extract::{Query, Request, State};
use axum::http::header::{self, HeaderMap, HeaderName, HeaderValue};
use axum::http::{Method, StatusCode, Uri, Version};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::any;
use axum::{Extension, Router};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;
use tungstenite::handshake::derive_accept_key;

use super::gate::Access;
use super::{Shared, page, shelf};

/// Every response has these. The address holds a secret, so it is never sent on as a referrer.
const SAFETY_HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; \
         frame-ancestors 'none'; require-trusted-types-for 'script'",
    ),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("referrer-policy", "no-referrer"),
    ("x-content-type-options", "nosniff"),
];

/// The query of a socket's address.
#[derive(Clone, Deserialize)]
pub(super) struct Parameters {
    /// `new`, or the id of a kept session.
    pub(super) session: Option<String>,
    /// The secret of a client that numbers its commands.
    pub(super) client: Option<String>,
    /// The name of a game on the shelf.
    pub(super) game: Option<String>,
}

/// A handshake's response carries this to the connection, which then becomes a socket.
#[derive(Clone)]
pub(super) struct Upgrade {
    pub(super) access: Access,
    pub(super) parameters: Parameters,
}

pub(super) fn router(shared: Arc<Shared>) -> Router {
    let inside = shelf::routes(Arc::clone(&shared)).route("/socket", any(handshake)).fallback(file);
    Router::new()
        .fallback_service(inside)
        .layer(middleware::from_fn_with_state(shared, admit))
        .layer(middleware::map_response(async |response| finish(response)))
}

/// One line for a person.
pub(super) fn text(status: StatusCode, text: impl Display) -> Response {
    (status, format!("{text}\n")).into_response()
}

pub(super) fn finish(mut response: Response) -> Response {
    let headers = response.headers_mut();
    for (name, value) in SAFETY_HEADERS {
        headers.insert(name, HeaderValue::from_static(value));
    }
    headers.entry(header::CONNECTION).or_insert(HeaderValue::from_static("close"));
    response
}

/// Lets a request through the gate, and takes the secret off its path.
async fn admit(State(shared): State<Arc<Shared>>, mut request: Request, next: Next) -> Response {
    let gate = &shared.gate;
    let unknown = || {
        let cause = "the token or link is missing, wrong or expired; open the whole address that you were given";
        text(StatusCode::FORBIDDEN, cause)
    };
    if let Err(cause) = gate.check_site(request.headers()) {
        return text(StatusCode::FORBIDDEN, cause);
    }
    let uri = request.uri().clone();
    let Some((secret, rest)) = gate.split(uri.path()) else { return unknown() };
    let access = match gate.access(secret, shared.rooms.storage()).await {
        Ok(Some(access)) => access,
        Ok(None) => return unknown(),
        Err(refusal) => return text(StatusCode::SERVICE_UNAVAILABLE, refusal.message),
    };
    if !matches!(*request.method(), Method::GET | Method::HEAD) && !shelf::is_item(rest) {
        let refusal = text(StatusCode::METHOD_NOT_ALLOWED, "only GET and HEAD are served");
        return ([(header::ALLOW, "GET, HEAD")], refusal).into_response();
    }
    if rest.is_empty() {
        let redirect = text(StatusCode::TEMPORARY_REDIRECT, "the address ends in /");
        return ([(header::LOCATION, gate.link(secret))], redirect).into_response();
    }
    let Ok(inner) = format!("{rest}?{}", uri.query().unwrap_or_default()).parse() else { return unknown() };
    *request.uri_mut() = inner;
    request.extensions_mut().insert(access);
    next.run(request).await
}

async fn file(uri: Uri) -> Response {
    page::file(uri.path()).unwrap_or_else(|| text(StatusCode::NOT_FOUND, "there is no such file"))
}

/// The opening handshake of RFC 6455, section 4.2. axum's own lets HTTP/1.0 and any key through.
async fn handshake(
    Extension(access): Extension<Access>,
    Query(parameters): Query<Parameters>,
    request: Request,
) -> Response {
    const VERSION: &str = "13";
    let headers = request.headers();
    let is_upgrade = request.method() == Method::GET && lists(headers, header::UPGRADE, "websocket");
    if !is_upgrade || only(headers, header::SEC_WEBSOCKET_VERSION).is_none_or(|version| version != VERSION) {
        let wanted = [(header::UPGRADE, "websocket"), (header::SEC_WEBSOCKET_VERSION, VERSION)];
        return (wanted, text(StatusCode::UPGRADE_REQUIRED, "open this address as a WebSocket")).into_response();
    }
    if request.version() != Version::HTTP_11 {
        return text(StatusCode::BAD_REQUEST, "a WebSocket handshake needs HTTP/1.1");
    }
    if !lists(headers, header::CONNECTION, "upgrade") {
        return text(StatusCode::BAD_REQUEST, "a WebSocket handshake needs Connection: Upgrade");
    }
    let Some(key) = only(headers, header::SEC_WEBSOCKET_KEY).filter(|key| is_key(key)) else {
        return text(StatusCode::BAD_REQUEST, "a WebSocket handshake needs one Sec-WebSocket-Key: 16 bytes in base64");
    };
    let accepted = [
        (header::CONNECTION, "Upgrade".to_owned()),
        (header::UPGRADE, "websocket".to_owned()),
        (header::SEC_WEBSOCKET_ACCEPT, derive_accept_key(key.as_bytes())),
    ];
    (StatusCode::SWITCHING_PROTOCOLS, accepted, Extension(Upgrade { access, parameters })).into_response()
}

fn is_key(key: &HeaderValue) -> bool {
    const BYTES: usize = 16;
    STANDARD.decode(key).is_ok_and(|bytes| bytes.len() == BYTES)
}

/// The value of a header that is there exactly once.
fn only(headers: &HeaderMap, name: HeaderName) -> Option<&HeaderValue> {
    let mut values = headers.get_all(name).into_iter();
    values.next().filter(|_| values.next().is_none())
}

/// Whether a word is in a header's list.
fn lists(headers: &HeaderMap, name: HeaderName, word: &str) -> bool {
    let lists = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|item| item.trim().eq_ignore_ascii_case(word))
}

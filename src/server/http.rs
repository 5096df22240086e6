//! The routes: the page's files, the shelf, and the handshake that opens a socket.

use std::fmt::Display;
use std::sync::Arc;

use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::{Query, Request, State, WebSocketUpgrade};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::{Method, StatusCode, Uri};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get};
use axum::{Extension, Router};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

use super::conversation::Parameters;
use super::gate::Access;
use super::listener::Peer;
use super::{Shared, conversation, door, page, preview, shelf, socket};

/// Every response has these, but for the door's own policy. The address holds a secret, so it is never sent on as a referrer.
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

pub(super) fn router(shared: Arc<Shared>) -> Router {
    let routes = shelf::routes().route("/preview", get(preview::answer)).route("/socket", any(handshake));
    let inside = routes.fallback(file).with_state(Arc::clone(&shared));
    let mut router =
        Router::new().fallback_service(inside).layer(middleware::from_fn_with_state(Arc::clone(&shared), admit));
    if shared.gate.allows_other_origins() {
        // No origin gets this far unless it is welcome.
        let cors =
            CorsLayer::new().allow_origin(AllowOrigin::mirror_request()).allow_headers(AllowHeaders::mirror_request());
        router =
            router.layer(cors.allow_methods([Method::GET, Method::PUT, Method::DELETE]).allow_private_network(true));
    }
    router.layer(middleware::from_fn_with_state(shared, answer))
}

/// Every request begins and ends here.
async fn answer(State(shared): State<Arc<Shared>>, request: Request, next: Next) -> Response {
    let response = match shared.gate.check_site(request.headers()) {
        Ok(()) => next.run(request).await,
        Err(cause) => text(StatusCode::FORBIDDEN, cause),
    };
    finish(response)
}

/// One line for a person.
pub(super) fn text(status: StatusCode, text: impl Display) -> Response {
    (status, format!("{text}\n")).into_response()
}

pub(super) fn finish(mut response: Response) -> Response {
    let headers = response.headers_mut();
    for (name, value) in SAFETY_HEADERS {
        headers.entry(name).or_insert(HeaderValue::from_static(value));
    }
    headers.entry(header::CONNECTION).or_insert(HeaderValue::from_static("close"));
    response
}

/// Lets a request through the gate, and takes the secret off its path.
async fn admit(State(shared): State<Arc<Shared>>, mut request: Request, next: Next) -> Response {
    let gate = &shared.gate;
    let is_for_door = door::is_for(request.headers());
    let unknown = || {
        if is_for_door {
            return door::response();
        }
        let cause = "the token or link is missing, wrong or expired; open the whole address that you were given";
        text(StatusCode::FORBIDDEN, cause)
    };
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

async fn file(uri: Uri, headers: HeaderMap) -> Response {
    page::file(uri.path(), &headers).unwrap_or_else(|| text(StatusCode::NOT_FOUND, "there is no such file"))
}

/// Opens a socket. axum's upgrade alone lets HTTP/1.0 and any key through, which RFC 6455 forbids.
async fn handshake(
    State(shared): State<Arc<Shared>>,
    Extension(access): Extension<Access>,
    Extension(peer): Extension<Peer>,
    Query(parameters): Query<Parameters>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
    request: Request,
) -> Response {
    use WebSocketUpgradeRejection::{ConnectionNotUpgradable, InvalidConnectionHeader, WebSocketKeyHeaderMissing};

    let headers = request.headers();
    let lacking = match upgrade {
        Ok(upgrade) if has_one_key(headers) && asks_to_upgrade(headers) => {
            let serve = move |frames| conversation::serve(shared, frames, access, peer, parameters);
            return socket::configure(upgrade).on_upgrade(serve);
        }
        Ok(_) if has_one_key(headers) => "Connection: Upgrade",
        Err(InvalidConnectionHeader(_)) if headers.contains_key(header::UPGRADE) => "Connection: Upgrade",
        Ok(_) | Err(WebSocketKeyHeaderMissing(_)) => "one Sec-WebSocket-Key: 16 bytes in base64",
        Err(ConnectionNotUpgradable(_)) => "HTTP/1.1",
        Err(_) => {
            let wanted = [(header::UPGRADE, "websocket"), (header::SEC_WEBSOCKET_VERSION, "13")];
            return (wanted, text(StatusCode::UPGRADE_REQUIRED, "open this address as a WebSocket")).into_response();
        }
    };
    text(StatusCode::BAD_REQUEST, format_args!("a WebSocket handshake needs {lacking}"))
}

fn has_one_key(headers: &HeaderMap) -> bool {
    let keys: Vec<_> = headers.get_all(header::SEC_WEBSOCKET_KEY).iter().collect();
    matches!(keys[..], [key] if STANDARD.decode(key).is_ok_and(|bytes| bytes.len() == 16))
}

fn asks_to_upgrade(headers: &HeaderMap) -> bool {
    let lists = headers.get_all(header::CONNECTION).into_iter().filter_map(|value| value.to_str().ok());
    lists.flat_map(|list| list.split(',')).any(|item| item.trim().eq_ignore_ascii_case("upgrade"))
}

//! What a browser is shown at an address that opens nothing.
//!
//! The page takes the token out of the address bar, so its reloads come here too. The door holds no secret: its script
//! leads on only in a browser that has stored the whole address for this very origin.

use std::collections::HashMap;
use std::sync::LazyLock;

use axum::http::header::{ACCEPT, CONTENT_SECURITY_POLICY};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{Html, IntoResponse, Response};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use sha2::{Digest, Sha256};

use super::page::FILES;

const SCRIPT: &str = include_str!("page/door.js");
const STYLE: &str = "body{max-width:32rem;margin:15vh auto;padding:1rem;font:1.1rem/1.5 system-ui,sans-serif}";

static POLICY: LazyLock<String> = LazyLock::new(|| {
    let [script, style] = [SCRIPT, STYLE].map(|source| STANDARD.encode(Sha256::digest(source)));
    format!(
        "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    )
});

static DOCUMENT: LazyLock<String> = LazyLock::new(|| {
    let catalogues = FILES.get_dir("messages").into_iter().flat_map(|folder| folder.files());
    let advice: String = catalogues.filter_map(|catalogue| advice_in(catalogue.contents())).collect();
    format!(
        "<!doctype html><meta name=viewport content='width=device-width'><meta name=color-scheme content=dark>\
         <title>Stratego</title><link rel=icon href='data:,'><style>{STYLE}</style><script>{SCRIPT}</script>{advice}"
    )
});

fn advice_in(catalogue: &[u8]) -> Option<String> {
    let messages: HashMap<String, String> = serde_json::from_slice(catalogue).ok()?;
    Some(format!("<p dir=auto>{}</p>", quick_xml::escape::escape(messages.get("door")?)))
}

pub(super) fn is_for(headers: &HeaderMap) -> bool {
    headers.get(ACCEPT).and_then(|types| types.to_str().ok()).is_some_and(|types| types.contains("text/html"))
}

pub(super) fn response() -> Response {
    (StatusCode::FORBIDDEN, [(CONTENT_SECURITY_POLICY, POLICY.as_str())], Html(DOCUMENT.as_str())).into_response()
}

//! The page's files, which are built into the program.

use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, include_dir};

pub(super) static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/server/page");

const MEDIA_TYPES: [(&str, &str); 5] = [
    (".html", "text/html"),
    (".js", "text/javascript"),
    (".css", "text/css"),
    (".svg", "image/svg+xml"),
    (".json", "application/json"),
];

pub(super) fn file(path: &str) -> Option<Response> {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let file = FILES.get_file(name)?;
    let (_, media_type) = MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending))?;
    // An address outlives an upgrade of the program, so a browser may not trust its old copy.
    let headers =
        [(CONTENT_TYPE, format!("{media_type}; charset=utf-8")), (CACHE_CONTROL, "private, no-cache".to_owned())];
    Some((headers, file.contents()).into_response())
}

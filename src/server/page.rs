//! The page's files, which are built into the program.
//!
//! An address outlives an upgrade of the program, so a browser must ask whether its copy of a file is still good.
//! To spare it that for every script, `index.html` names them under a folder that changes with their content.

use std::sync::LazyLock;

use axum::body::Bytes;
use axum::http::header::{CACHE_CONTROL, CONNECTION, CONTENT_TYPE, ETAG, IF_NONE_MATCH};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use include_dir::{Dir, DirEntry, include_dir};

pub(super) static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/server/page");

const INDEX: &str = "index.html";
const MEDIA_TYPES: [(&str, &str); 5] = [
    (".html", "text/html"),
    (".js", "text/javascript"),
    (".css", "text/css"),
    (".svg", "image/svg+xml"),
    (".json", "application/json"),
];

/// It tells this program's page from any other's.
static EDITION: LazyLock<String> = LazyLock::new(|| {
    fn add(folder: &Dir<'_>, sum: &mut crc32fast::Hasher) {
        for entry in folder.entries() {
            match entry {
                DirEntry::Dir(inner) => add(inner, sum),
                DirEntry::File(file) => sum.update(file.contents()),
            }
        }
    }
    let mut sum = crc32fast::Hasher::new();
    add(&FILES, &mut sum);
    format!("edition-{:08x}", sum.finalize())
});

static INDEX_OF_EDITION: LazyLock<String> = LazyLock::new(|| {
    let index = FILES.get_file(INDEX).and_then(|file| file.contents_utf8()).unwrap_or_default();
    let into_edition =
        |text: String, folder| text.replace(&format!("=\"{folder}/"), &format!("=\"{}/{folder}/", *EDITION));
    ["js", "css"].into_iter().fold(index.to_owned(), into_edition)
});

pub(super) fn file(path: &str, request: &HeaderMap) -> Option<Response> {
    let path = if path == "/" { INDEX } else { path.trim_start_matches('/') };
    let in_edition = path.strip_prefix(EDITION.as_str()).and_then(|rest| rest.strip_prefix('/'));
    let name = in_edition.unwrap_or(path);
    let contents = if name == INDEX { INDEX_OF_EDITION.as_bytes() } else { FILES.get_file(name)?.contents() };
    let (_, media_type) = MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending))?;

    let tag = format!("\"{}\"", *EDITION);
    let is_cached = request.get(IF_NONE_MATCH).is_some_and(|known| known == &tag);
    let (status, body) = if is_cached { (StatusCode::NOT_MODIFIED, &[][..]) } else { (StatusCode::OK, contents) };
    let caching = if in_edition.is_some() { "private, max-age=31536000, immutable" } else { "private, no-cache" };
    let headers =
        [(CONTENT_TYPE, format!("{media_type}; charset=utf-8")), (CACHE_CONTROL, caching.to_owned()), (ETAG, tag)];
    let mut response = (status, headers, Bytes::from_static(body)).into_response();
    // Browsers ask for this. Every other response closes its connection.
    if request.get(CONNECTION).is_some_and(|wish| wish.as_bytes().eq_ignore_ascii_case(b"keep-alive")) {
        response.headers_mut().insert(CONNECTION, HeaderValue::from_static("keep-alive"));
    }
    Some(response)
}

//! The page's files, which are built into the program.

use include_dir::{Dir, include_dir};

use super::http::{Response, Status};

static FILES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/src/web/page");

const MEDIA_TYPES: [(&str, &str); 4] =
    [(".html", "text/html"), (".js", "text/javascript"), (".css", "text/css"), (".svg", "image/svg+xml")];

pub(super) fn file(path: &str) -> Response {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    match (FILES.get_file(name), MEDIA_TYPES.iter().find(|(ending, _)| name.ends_with(ending))) {
        // Each run has its own token, so the file at an address never changes.
        (Some(file), Some((_, media_type))) => {
            Response::new(Status::Ok, media_type, file.contents()).with("Cache-Control", "private, max-age=86400")
        }
        _ => Response::text(Status::NotFound, "there is no such file"),
    }
}

//! The routes of the shelf, on which the token's holder keeps games and setups.
//!
//! An item has a name and a note, which is JSON that only the frontend reads. A game's record is
//! kept under the same name by its session, and no route gives it out, since it holds every rank.

use std::sync::Arc;

use axum::body::{Body, to_bytes};
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, put};
use axum::{Extension, Router};
use futures_util::{StreamExt, stream};
use serde_json::{Map, Value, json};

use super::Shared;
use super::budget::{Charge, Payer};
use super::gate::Access;
use super::limits::{LARGEST_NOTE, SHELF_ITEMS, memory};
use super::secret::Secret;
use super::storage::shelf;
use crate::refusal::{Cause, Refusal};

/// A status, and its cause for people.
type HttpError = (StatusCode, String);

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/about", get(about))
        .route("/shelf", get(list))
        .route("/shelf/{name}", put(keep).delete(remove))
}

/// Whether a path is an item's. No other takes a method that changes anything.
pub(super) fn is_item(path: &str) -> bool {
    path.starts_with("/shelf/")
}

pub(super) fn full() -> Refusal {
    Cause::ShelfFull { most: SHELF_ITEMS }.into()
}

async fn about(State(shared): State<Arc<Shared>>, Extension(access): Extension<Access>) -> Response {
    let about = json!({ "access": access.choose("token", "link"), "base": shared.gate.base().to_string() });
    as_json(about.to_string().into())
}

/// All the notes may be far more than the server can hold, so they are read only as the client takes them.
async fn list(State(shared): State<Arc<Shared>>, Extension(access): Extension<Access>) -> Result<Response, HttpError> {
    check_access(access)?;
    let charge = shared.budget.charge(Payer::Client(access), memory::LISTING);
    let charge = charge.map_err(|refusal| (StatusCode::SERVICE_UNAVAILABLE, refusal.message))?;
    let mut listing = Listing { shared, last_name: None, has_ended: false, _charge: charge };
    // A storage that cannot be read at all can still be told by the status.
    let first = listing.next_part().await.map_err(unavailable)?;
    let rest = stream::try_unfold(listing, async |mut listing| {
        Ok::<_, Refusal>(listing.next_part().await?.map(|part| (part, listing)))
    });
    Ok(as_json(Body::from_stream(stream::iter(first.map(Ok)).chain(rest))))
}

/// The JSON object of all notes, as far as it has been sent.
struct Listing {
    shared: Arc<Shared>,
    last_name: Option<String>,
    has_ended: bool,
    _charge: Charge,
}

impl Listing {
    async fn next_part(&mut self) -> Result<Option<String>, Refusal> {
        const PART: usize = 32 << 10;
        if self.has_ended {
            return Ok(None);
        }
        let after = self.last_name.clone().unwrap_or_default();
        let notes = self.shared.rooms.storage().read(move |db| shelf::notes(db, &after, PART)).await?;
        self.has_ended = notes.is_empty();
        let mut part = String::from(if self.last_name.is_none() { "{" } else { "" });
        for (name, note) in notes {
            let comma = if self.last_name.is_some() { "," } else { "" };
            part += &format!("{comma}\"{name}\":{note}");
            self.last_name = Some(name);
        }
        part.extend(self.has_ended.then_some('}'));
        Ok(Some(part))
    }
}

async fn keep(
    State(shared): State<Arc<Shared>>,
    Extension(access): Extension<Access>,
    Path(name): Path<String>,
    body: Body,
) -> Result<StatusCode, HttpError> {
    check_access(access)?;
    let (name, storage) = (parse_name(&name)?, shared.rooms.storage());
    let note = read_note(body).await?;
    let is_kept = storage.write(move |batch| shelf::save(batch.db, name, Some(&note))).await.map_err(unavailable)?;
    if is_kept { Ok(StatusCode::NO_CONTENT) } else { Err(unavailable(full())) }
}

async fn remove(
    State(shared): State<Arc<Shared>>,
    Extension(access): Extension<Access>,
    Path(name): Path<String>,
) -> Result<StatusCode, HttpError> {
    check_access(access)?;
    let name = parse_name(&name)?;
    shared.rooms.storage().write(move |batch| shelf::remove(batch.db, name)).await.map_err(unavailable)?;
    Ok(StatusCode::NO_CONTENT)
}

fn check_access(access: Access) -> Result<(), HttpError> {
    let cause = "a link reaches its own table only; the shelf takes the server's address";
    access.choose(Some(()), None).ok_or_else(|| (StatusCode::FORBIDDEN, cause.to_owned()))
}

fn parse_name(name: &str) -> Result<Secret, HttpError> {
    name.parse().map_err(|_| (StatusCode::BAD_REQUEST, "an item's name is 32 hexadecimal digits".to_owned()))
}

async fn read_note(body: Body) -> Result<String, HttpError> {
    let too_large = |_| (StatusCode::PAYLOAD_TOO_LARGE, format!("a note has at most {} KiB", LARGEST_NOTE >> 10));
    let bytes = to_bytes(body, LARGEST_NOTE).await.map_err(too_large)?;
    let malformed = |error| (StatusCode::BAD_REQUEST, format!("a note is a JSON object: {error}"));
    let note: Map<String, Value> = serde_json::from_slice(&bytes).map_err(malformed)?;
    Ok(Value::from(note).to_string())
}

fn unavailable(refusal: Refusal) -> HttpError {
    (StatusCode::INSUFFICIENT_STORAGE, refusal.message().to_owned())
}

pub(super) fn as_json(body: Body) -> Response {
    let headers = [(header::CONTENT_TYPE, "application/json"), (header::CACHE_CONTROL, "no-store")];
    (headers, body).into_response()
}

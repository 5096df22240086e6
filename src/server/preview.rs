//! What a link leads to, told without using it: nobody takes a seat, is counted as present, or starts a clock.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::Response;
use serde_json::{Value, json};

use super::Shared;
use super::gate::Access;
use super::http::text;
use super::rooms::no_table;
use super::secret::Digest;
use super::shelf::as_json;
use super::storage::rows;
use crate::Reply;
use crate::game::Start;
use crate::refusal::Refusal;
use crate::table::TableSeat;

pub(super) async fn answer(State(shared): State<Arc<Shared>>, Extension(access): Extension<Access>) -> Response {
    let Access::Link { link, .. } = access else {
        return text(StatusCode::NOT_FOUND, "only a table's link has a preview");
    };
    match preview(&shared, link).await {
        Ok(preview) => as_json(preview.to_string().into()),
        Err(refusal) => text(StatusCode::SERVICE_UNAVAILABLE, refusal.message),
    }
}

async fn preview(shared: &Shared, link: Digest) -> Result<Value, Refusal> {
    let ticket = shared.rooms.storage().read(move |db| rows::ticket(db, link)).await?.ok_or_else(no_table)?;
    let room = shared.rooms.room(ticket.table);
    let mut entered = room.enter().await?;
    let (is_honoured, now, place) = (entered.honours(ticket), entered.now, ticket.kind.place());
    let table = entered.table();
    if !is_honoured {
        let is_final = matches!(table.seat_of(place), TableSeat::Player(side) if table.is_taken_for_good(side));
        return Ok(json!({ "spent": true, "final": is_final }));
    }
    let game = table.game();
    Ok(json!({
        "spent": false,
        "table": Reply::table(table, place, now),
        "rules": Reply::rules(game.rules()),
        "clock": Reply::clock(table.live().clocks(now)),
        "plies": game.history().len(),
        "setposition": !matches!(game.start(), Start::Setups(_)),
    }))
}

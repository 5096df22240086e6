//! The little that a seated bot needs of the JSON replies.

use serde::Deserialize;

use crate::game::{Move, Rank, Side};

#[derive(Deserialize)]
pub(super) struct Refused {
    pub(super) code: String,
    pub(super) message: String,
}

#[derive(Deserialize)]
pub(super) struct Joined {
    pub(super) seat: String,
    pub(super) key: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Record {
    pub(super) lines: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct Progress {
    pub(super) ply: usize,
    pub(super) status: State,
}

#[derive(Deserialize)]
#[serde(tag = "state", rename_all = "lowercase")]
pub(super) enum State {
    Waiting,
    Turn { side: Side },
    Result,
}

#[derive(Deserialize)]
pub(super) struct Events {
    pub(super) plies: Vec<Ply>,
}

#[derive(Deserialize)]
pub(super) struct Ply {
    #[serde(rename = "move")]
    pub(super) played: Move,
    pub(super) events: Vec<Event>,
}

#[derive(Deserialize)]
pub(super) struct Event {
    pub(super) attacker: Option<Rank>,
    pub(super) defender: Option<Rank>,
}

#[derive(Deserialize)]
pub(super) struct Clocks {
    pub(super) red: u64,
    pub(super) blue: u64,
}

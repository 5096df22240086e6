//! The file from which training goes on.
//!
//! It is a line that names its format, a line of JSON with the run's settings, the bodies of the learner's four sets
//! of weights, and a checksum. The earlier format is four files of weights in a row.

use anyhow::bail;
use serde::{Deserialize, Serialize};

use super::Learner;
use crate::player::weights::{self, HEADER_WITHOUT_CHECKSUM, Weights, WeightsError};

const HEADER: &[u8] = b"stratego checkpoint 3\n";

/// All that decides a run's weights, apart from how many games it plays. Fields are named after their flags.
///
/// A file stands here as the [`checksum`] of its content, so that it may be moved but not changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) seed: u64,
    pub(crate) from: Vec<String>,
    pub(crate) scratch: bool,
    pub(crate) rules: Vec<String>,
    pub(crate) people: Vec<String>,
    pub(crate) setups: Vec<String>,
    pub(crate) shard: String,
}

pub(crate) struct Checkpoint {
    /// The earlier format does not say them.
    pub(crate) settings: Option<Settings>,
    pub(crate) learner: Learner,
}

pub(crate) fn checksum(content: &[u8]) -> String {
    format!("{:08x}", crc32fast::hash(content))
}

pub(crate) fn write(settings: &Settings, learner: &Learner) -> serde_json::Result<Vec<u8>> {
    let bodies = learner.parts().map(Weights::to_body).concat();
    Ok(weights::with_checksum([HEADER, &serde_json::to_vec(settings)?, b"\n", &bodies].concat()))
}

pub(crate) fn read(file: &[u8]) -> anyhow::Result<Checkpoint> {
    if file.starts_with(HEADER_WITHOUT_CHECKSUM) {
        return Ok(Checkpoint { settings: None, learner: learner_in(file, Weights::from_bytes)? });
    }
    let body = match weights::checked_body(file, HEADER) {
        Err(WeightsError::UnknownFormat) => bail!("this is no checkpoint from `stratego train` of this version"),
        body => body?,
    };
    let line_end = memchr::memchr(b'\n', body).ok_or(WeightsError::Damaged)?;
    let (line, bodies) = body.split_at(line_end + 1);
    Ok(Checkpoint { settings: Some(serde_json::from_slice(line)?), learner: learner_in(bodies, Weights::from_body)? })
}

fn learner_in(parts: &[u8], read: fn(&[u8]) -> Result<Weights, WeightsError>) -> Result<Learner, WeightsError> {
    let part_size = parts.len().div_ceil(Learner::PARTS).max(1);
    let parts: Option<Vec<_>> = parts.chunks(part_size).map(|part| read(part).ok()).collect();
    let parts = parts.and_then(|parts| parts.try_into().ok());
    parts.map(Learner::from_parts).ok_or(WeightsError::Damaged)
}

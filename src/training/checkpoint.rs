//! The file from which training goes on.
//!
//! It is a line that names its format, a line of JSON with the run's settings, the bodies of the learner's four sets
//! of weights, each after its length, and a checksum. The earlier format is four files of weights in a row.

use anyhow::bail;
use serde::{Deserialize, Serialize};

use super::Learner;
use crate::player::weights::{self, Weights, WeightsError, earlier};

const HEADER: &[u8] = b"stratego checkpoint 5\n";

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
    pub(crate) saved: Vec<String>,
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
    let with_length = |body: Vec<u8>| [&(body.len() as u32).to_le_bytes()[..], &body].concat();
    let bodies = learner.parts().map(Weights::to_body).map(with_length).concat();
    Ok(weights::with_checksum([HEADER, &serde_json::to_vec(settings)?, b"\n", &bodies].concat()))
}

pub(crate) fn read(file: &[u8]) -> anyhow::Result<Checkpoint> {
    if file.starts_with(earlier::HEADER) {
        return Ok(Checkpoint { settings: None, learner: earlier_learner_in(file).ok_or(WeightsError::Damaged)? });
    }
    let body = match weights::checked_body(file, HEADER) {
        Err(WeightsError::UnknownFormat) => bail!("this is no checkpoint from `stratego train` of this version"),
        body => body?,
    };
    let line_end = memchr::memchr(b'\n', body).ok_or(WeightsError::Damaged)?;
    let (line, bodies) = body.split_at(line_end + 1);
    let learner = learner_in(bodies).ok_or(WeightsError::Damaged)?;
    Ok(Checkpoint { settings: Some(serde_json::from_slice(line)?), learner })
}

fn learner_in(mut bodies: &[u8]) -> Option<Learner> {
    let mut next = || {
        let (length, rest) = bodies.split_first_chunk()?;
        let (body, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        bodies = rest;
        Weights::from_body(body).ok()
    };
    Some(Learner::from_parts([next()?, next()?, next()?, next()?]))
}

/// The optimiser's means are no weights, so they are taken as they stand.
fn earlier_learner_in(file: &[u8]) -> Option<Learner> {
    let mut parts = file.chunks(file.len().div_ceil(Learner::PARTS));
    let mut next = |read: fn(&[u8]) -> Result<Weights, WeightsError>| read(parts.next()?).ok();
    let (weights, means) = (earlier::weights, earlier::numbers);
    Some(Learner::from_parts([next(weights)?, next(weights)?, next(means)?, next(means)?]))
}

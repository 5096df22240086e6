//! The two files that training writes: weights to play with, and a checkpoint to go on from.
//!
//! Each is a line that names its format, a body, and the CRC-32 of both. A checkpoint's body is a line of JSON with
//! the run's settings, and then the bodies of the learner's four sets of weights.

use serde::{Deserialize, Serialize};

use super::Learner;
use crate::player::weights::{CHECKSUM_BYTES, HEADER as WEIGHTS, Weights};

const CHECKPOINT: &[u8] = b"stratego checkpoint 3\n";
/// The earlier format, which has no checksum. Its checkpoint is four such files in a row, with no settings.
const UNSEALED_WEIGHTS: &[u8] = b"stratego weights 2\n";
/// Far beyond any number or count of games that training gives, while a third of all random words are larger.
const LARGEST_NUMBER: f32 = 1e9;
const MOST_GAMES: u64 = 1 << 40;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unusable {
    #[error("these are not weights from `stratego train` of this version")]
    NotWeights,
    #[error("this is no checkpoint from `stratego train` of this version")]
    NoCheckpoint,
    #[error("the file is damaged")]
    Damaged,
}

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

pub(crate) fn write_weights(weights: &Weights) -> Vec<u8> {
    seal([WEIGHTS, &weights.to_body()].concat())
}

pub(crate) fn read_weights(file: &[u8]) -> Result<Weights, Unusable> {
    match file.strip_prefix(UNSEALED_WEIGHTS) {
        Some(body) => weights_in(body),
        None if file.starts_with(WEIGHTS) => weights_in(unseal(file, WEIGHTS)?),
        None => Err(Unusable::NotWeights),
    }
}

pub(crate) fn write_checkpoint(settings: &Settings, learner: &Learner) -> serde_json::Result<Vec<u8>> {
    let bodies = learner.parts().map(Weights::to_body).concat();
    Ok(seal([CHECKPOINT, &serde_json::to_vec(settings)?, b"\n", &bodies].concat()))
}

pub(crate) fn read_checkpoint(file: &[u8]) -> Result<Checkpoint, Unusable> {
    if file.starts_with(UNSEALED_WEIGHTS) {
        return Ok(Checkpoint { settings: None, learner: learner_in(file, read_weights)? });
    }
    if !file.starts_with(CHECKPOINT) {
        return Err(Unusable::NoCheckpoint);
    }
    let body = unseal(file, CHECKPOINT)?;
    let line_end = memchr::memchr(b'\n', body).ok_or(Unusable::Damaged)?;
    let (line, bodies) = body.split_at(line_end + 1);
    let settings = serde_json::from_slice(line).map_err(|_| Unusable::Damaged)?;
    Ok(Checkpoint { settings: Some(settings), learner: learner_in(bodies, weights_in)? })
}

fn seal(mut file: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&file);
    file.extend(checksum.to_le_bytes());
    file
}

/// The body of a file whose checksum is right.
fn unseal<'a>(file: &'a [u8], header: &[u8]) -> Result<&'a [u8], Unusable> {
    let (content, checksum) = file.split_last_chunk::<CHECKSUM_BYTES>().ok_or(Unusable::Damaged)?;
    let is_whole = crc32fast::hash(content) == u32::from_le_bytes(*checksum);
    content.strip_prefix(header).filter(|_| is_whole).ok_or(Unusable::Damaged)
}

fn weights_in(body: &[u8]) -> Result<Weights, Unusable> {
    let mut weights = Weights::from_body(body).ok_or(Unusable::Damaged)?;
    let is_sound = weights.games <= MOST_GAMES && weights.numbers_mut().all(|number| number.abs() <= LARGEST_NUMBER);
    if is_sound { Ok(weights) } else { Err(Unusable::Damaged) }
}

fn learner_in(parts: &[u8], read: fn(&[u8]) -> Result<Weights, Unusable>) -> Result<Learner, Unusable> {
    let part_size = parts.len().div_ceil(Learner::PARTS).max(1);
    let parts: Vec<_> = parts.chunks(part_size).map(read).collect::<Result<_, _>>().map_err(|_| Unusable::Damaged)?;
    parts.try_into().map(Learner::from_parts).map_err(|_| Unusable::Damaged)
}

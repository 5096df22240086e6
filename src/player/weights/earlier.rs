//! The format of version 0.1, which has no note, no checksum, no forecast, no imitator and no traits of setups.
//!
//! Its networks are narrower, do not see the board and have one layer. Filled up with zeros, they answer as they did.

use super::{Weights, WeightsError};
use crate::player::beliefs::formation;
use crate::player::network::{FIRST_OF_BOARD, LAST_OF_CONTEXT, Network, Row, WIDTH};

pub(crate) const HEADER: &[u8] = b"stratego weights 2\n";
const INPUTS: usize = FIRST_OF_BOARD as usize;
const ROW_BYTES: usize = 64 * size_of::<f32>();

/// Weights that play as those in the file did.
pub(crate) fn weights(file: &[u8]) -> Result<Weights, WeightsError> {
    let mut weights = numbers(file)?;
    // Its beliefs took half of the formation's evidence, and had no input that tells of that network.
    let outputs = weights.formation.layers[formation::INPUTS..].as_flattened_mut();
    outputs.as_flattened_mut().iter_mut().for_each(|it| *it *= 0.5);
    weights.beliefs.rows[usize::from(LAST_OF_CONTEXT)] = [0.0; WIDTH];
    weights.imitator = weights.policy.clone();
    Ok(weights)
}

/// The numbers of a file, just as they stand. A forecast of zeros goes by material alone.
pub(crate) fn numbers(file: &[u8]) -> Result<Weights, WeightsError> {
    Weights::from_body(&body(file).ok_or(WeightsError::Damaged)?)
}

/// The same numbers in the layout of today.
fn body(file: &[u8]) -> Option<Vec<u8>> {
    let mut rest = file.strip_prefix(HEADER)?;
    let mut body = [b"\n", rest.split_off(..size_of::<u64>())?].concat();
    let mut blank = Weights::zeros();
    body.extend(widened(&mut rest, &blank.beliefs)?);
    body.extend(widened(&mut rest, &blank.policy)?);
    body.extend(widened(&mut rest, &blank.value)?);
    body.extend(rest);
    let [gains, tried] = blank.traits.parts_mut();
    let added: usize =
        [blank.forecast.as_mut(), blank.imitator.as_mut(), gains, tried].map(|it| size_of_val(it)).iter().sum();
    body.resize(body.len() + added, 0);
    Some(body)
}

/// Takes a network off the front of some bytes, and gives it the shape of another.
fn widened<const I: usize, const O: usize>(bytes: &mut &[u8], shape: &Network<I, O>) -> Option<Vec<u8>> {
    let mut rows = vec![[0; size_of::<Row>()]; shape.rows.len()];
    for row in (0..INPUTS).chain(Network::<I, O>::FIRST_OUTPUT..rows.len()) {
        rows[row][..ROW_BYTES].copy_from_slice(bytes.split_off(..ROW_BYTES)?);
    }
    Some(rows.into_flattened())
}

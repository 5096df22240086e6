//! Functions that give the same bits on every machine, which those of the system's maths library do not.

pub(crate) use libm::{expf as exp, logf as ln, powf as pow};

/// The chance that has these log-odds.
pub(crate) fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + exp(-logit))
}

/// An amount of any size as an input of about one: its logarithm, with its sign.
pub(super) fn squash(amount: f32) -> f32 {
    (0.3 * ln(1.0 + amount.abs())).copysign(amount)
}

/// A number to a small whole power.
pub(super) fn power(base: f32, exponent: u8) -> f32 {
    (0..exponent).fold(1.0, |product, _| product * base)
}

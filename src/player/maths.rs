//! Functions that give the same bits on every machine, which those of the system's maths library do not.

pub(crate) use libm::{expf as exp, logf as ln, powf as pow};

/// The chance that has these log-odds.
pub(crate) fn logistic(logit: f32) -> f32 {
    1.0 / (1.0 + exp(-logit))
}

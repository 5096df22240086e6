//! What a match's results say about the players' strength, in logistic Elo.

mod joint;
mod rating;
mod sample;
mod sprt;

pub(super) use joint::{Meeting, fit};
pub(super) use rating::Rating;
pub(super) use sample::{Points, Sample};
pub use sprt::{Hypothesis, Sprt, SprtStatus};

/// The normal deviate that leaves 2.5% on each side.
const Z_95: f64 = 1.959_964;

/// The Elo points by which the odds of winning grow e-fold. They grow tenfold in 400.
const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The share of the points that a player with this lead in log-odds expects.
fn logistic(logit: f64) -> f64 {
    1.0 / (1.0 + (-logit).exp())
}

/// The share of the points that a player with this lead in Elo expects.
fn expected_share(elo: f64) -> f64 {
    logistic(elo / ELO_PER_LOGIT)
}

/// A lead in log-odds as Elo, to a tenth.
fn rounded_elo(logit: f64) -> f64 {
    let tenths = (logit * ELO_PER_LOGIT * 10.0).round();
    // Adding zero turns -0 into 0.
    tenths / 10.0 + 0.0
}

//! The mover's expected result.

use super::maths::logistic;
use super::world::World;

/// Turns what the search gains into an expected result.
#[derive(Clone, Copy, Debug)]
pub(super) struct Outlook {
    /// The log-odds of winning if the search gains nothing.
    logit: f32,
    /// What each unit of material adds to them.
    slope: f32,
}

impl Outlook {
    pub(super) fn new(world: &World<'_>) -> Self {
        const SLOPE: f32 = 1.0 / 300.0;
        Self { logit: SLOPE * world.known.values.lead, slope: SLOPE }
    }

    pub(super) fn expected(&self, gain: f32) -> f32 {
        logistic(self.logit + self.slope * gain)
    }
}

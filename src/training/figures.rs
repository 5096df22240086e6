//! The figures by which a run is watched.

use std::ops::AddAssign;

/// A running mean.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Mean {
    sum: f64,
    count: u64,
}

impl Mean {
    pub(super) fn add(&mut self, number: impl Into<f64>) {
        self.sum += number.into();
        self.count += 1;
    }

    pub(crate) fn get(self) -> f64 {
        self.sum / self.count.max(1) as f64
    }
}

impl AddAssign for Mean {
    fn add_assign(&mut self, other: Self) {
        self.sum += other.sum;
        self.count += other.count;
    }
}

/// How training is going.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Figures {
    pub(crate) plies: Mean,
    /// The learner's result against the same player without a policy, and with the first guesses for its tuning.
    pub(crate) against_plain: Mean,
    pub(crate) belief_loss: Mean,
    pub(crate) formation_loss: Mean,
    pub(crate) value_error: Mean,
    pub(crate) forecast_error: Mean,
    pub(crate) entropy: Mean,
    pub(crate) imitation_loss: Mean,
}

impl AddAssign for Figures {
    fn add_assign(&mut self, other: Self) {
        self.plies += other.plies;
        self.against_plain += other.against_plain;
        self.belief_loss += other.belief_loss;
        self.formation_loss += other.formation_loss;
        self.value_error += other.value_error;
        self.forecast_error += other.forecast_error;
        self.entropy += other.entropy;
        self.imitation_loss += other.imitation_loss;
    }
}

//! Gradients of a network, and the Adam optimiser that follows them.

use multiversion::multiversion;

use crate::player::maths::pow;
use crate::player::network::{Answer, INPUTS, Network, Query, Row, WIDTH, add_scaled};

/// What the running means of the gradient and of its square keep at each step.
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.998;
/// Keeps an input that is hardly ever on from taking huge steps.
const EPSILON: f32 = 1e-6;
/// The share of each weight that a step takes away, for each unit of its size.
const DECAY: f32 = 0.02;

/// Adds to `gradient` that of a loss whose slope at each item's outputs is given.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn backward<const OUTPUTS: usize>(
    network: &Network<OUTPUTS>,
    query: &Query,
    answers: &[Answer<OUTPUTS>],
    slopes: &[[f32; OUTPUTS]],
    gradient: &mut Network<OUTPUTS>,
) {
    let mut at_context: Row = [0.0; WIDTH];
    for ((item, answer), slopes) in query.items().zip(answers).zip(slopes) {
        let mut at_hidden: Row = [0.0; WIDTH];
        for (output, &slope) in slopes.iter().enumerate() {
            add_scaled(&mut gradient.rows[INPUTS + output], &answer.hidden, slope);
            add_scaled(&mut at_hidden, &network.rows[INPUTS + output], slope);
        }
        for (slope, &unit) in at_hidden.iter_mut().zip(&answer.hidden) {
            *slope = if unit > 0.0 { *slope } else { 0.0 };
        }
        for feature in item {
            add_scaled(&mut gradient.rows[usize::from(feature.input)], &at_hidden, feature.value);
        }
        add_scaled(&mut at_context, &at_hidden, 1.0);
    }
    for feature in query.context() {
        add_scaled(&mut gradient.rows[usize::from(feature.input)], &at_context, feature.value);
    }
}

/// A network with the optimiser's running means.
pub(super) struct Adam<'a, N> {
    pub(super) network: &'a mut N,
    pub(super) mean: &'a mut N,
    pub(super) square: &'a mut N,
    /// About how many steps the means have seen.
    pub(super) steps: u64,
    pub(super) rate: f32,
}

impl<N: Default + AsMut<[f32]>> Adam<'_, N> {
    /// Takes one step down the mean gradient of a batch. `teach` adds that of one lesson.
    pub(super) fn step<L>(&mut self, batch: &[L], mut teach: impl FnMut(&L, &N, &mut N)) {
        let mut gradient = N::default();
        batch.iter().for_each(|lesson| teach(lesson, self.network, &mut gradient));
        self.steps += 1;
        let warmth = |kept| 1.0 - pow(kept, self.steps as f32);
        let rate = self.rate * warmth(MEMORY).sqrt() / warmth(MOMENTUM);
        let shrink = 1.0 - self.rate * DECAY;
        let means = self.mean.as_mut().iter_mut().zip(self.square.as_mut());
        let weights = self.network.as_mut().iter_mut().zip(&*gradient.as_mut());
        for ((weight, sum), (mean, square)) in weights.zip(means) {
            let slope = sum / batch.len() as f32;
            *mean = flush(MOMENTUM * *mean + (1.0 - MOMENTUM) * slope);
            *square = flush(MEMORY * *square + (1.0 - MEMORY) * slope * slope);
            *weight = flush(shrink * *weight - rate * *mean / (square.sqrt() + EPSILON));
        }
    }
}

/// Numbers that fade for long become subnormal, which processors handle very slowly.
fn flush(number: f32) -> f32 {
    if number.abs() < 1e-25 { 0.0 } else { number }
}

//! The Adam optimiser, which follows the gradients.

use rayon::prelude::*;

use super::figures::Mean;
use crate::player::maths::pow;

/// What the running means of the gradient and of its square keep at each step.
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.998;
/// Keeps an input that is hardly ever on from taking huge steps.
const EPSILON: f32 = 1e-6;
/// The share of each weight that a step takes away, for each unit of its size.
const DECAY: f32 = 0.02;
/// A batch is shared out in so many parts whatever the threads, so that its sum is always taken in the same order.
const PARTS: usize = 4;

/// A network with the optimiser's running means.
pub(super) struct Adam<'a, N> {
    pub(super) network: &'a mut N,
    pub(super) mean: &'a mut N,
    pub(super) square: &'a mut N,
    /// About how many steps the means have seen.
    pub(super) steps: u64,
    pub(super) rate: f32,
}

impl<N: Default + AsMut<[f32]> + Send + Sync> Adam<'_, N> {
    /// Takes one step down the mean gradient of a batch. `teach` adds that of one lesson, and returns its loss.
    pub(super) fn step<L: Sync>(&mut self, batch: &[L], teach: impl Fn(&L, &N, &mut N) -> f32 + Sync) -> Mean {
        let teach_part = |part: &[L]| {
            let (mut gradient, mut loss) = (N::default(), Mean::default());
            part.iter().for_each(|lesson| loss.add(teach(lesson, self.network, &mut gradient)));
            (gradient, loss)
        };
        let mut parts: Vec<_> = batch.par_chunks(batch.len().div_ceil(PARTS)).map(teach_part).collect();
        let (mut gradient, mut loss) = parts.pop().unwrap_or_default();
        for (mut more, its_loss) in parts {
            gradient.as_mut().iter_mut().zip(more.as_mut()).for_each(|(sum, slope)| *sum += *slope);
            loss += its_loss;
        }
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
        loss
    }
}

/// Numbers that fade for long become subnormal, which processors handle very slowly.
fn flush(number: f32) -> f32 {
    if number.abs() < 1e-25 { 0.0 } else { number }
}

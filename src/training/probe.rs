//! Tuning by simultaneous perturbation (SPSA): two sides play with the tuning moved opposite ways,
//! and it then takes a small step toward the winner's.

use rand::{Rng, RngExt};

use crate::game::{Rules, Side};
use crate::player::tuning::{Shift, Shifts, Tuning};

/// How far each side's numbers are moved.
const REACH: f32 = 0.33;
/// The first steps, for each unit of result.
const RATE: f32 = 0.012;
/// How much a result counts for the other kinds of game.
const SHARED: f32 = 0.35;

pub(super) struct Probe {
    kind: usize,
    /// Red's way for each number, 1 or -1.
    signs: Shift,
}

impl Probe {
    pub(super) fn random(rules: &Rules, rng: &mut impl Rng) -> Self {
        let signs = std::array::from_fn(|_| if rng.random() { 1.0 } else { -1.0 });
        Self { kind: Shifts::index(rules, Side::Red), signs }
    }

    pub(super) fn tuning(&self, shifts: &Shifts, side: Side) -> Tuning {
        let reach = if side == Side::Red { REACH } else { -REACH };
        Tuning::shifted(&std::array::from_fn(|number| shifts.0[self.kind][number] + reach * self.signs[number]))
    }

    /// Takes in red's result, from 0 to 1. `pace` shrinks the step as training settles.
    pub(super) fn teach(&self, shifts: &mut Shifts, result: f32, pace: f32) {
        for (kind, shift) in shifts.0.iter_mut().enumerate() {
            let step = RATE * pace * (result - 0.5) * if kind == self.kind { 1.0 } else { SHARED };
            shift.iter_mut().zip(self.signs).for_each(|(number, sign)| *number += step * sign);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha12Rng;

    use super::*;

    #[test]
    fn the_number_that_decides_games_moves_and_the_others_stay_near() {
        let (mut shifts, mut rng) = (Shifts::default(), ChaCha12Rng::seed_from_u64(1));
        let rules = Rules::default();
        for _ in 0..1000 {
            let probe = Probe::random(&rules, &mut rng);
            let red_wins = rng.random_bool(0.5 + 0.2 * f64::from(probe.signs[0]));
            probe.teach(&mut shifts, f32::from(red_wins), 1.0);
        }
        let [decisive, others @ ..] = shifts.0[Shifts::index(&rules, Side::Red)];
        assert!(decisive > 2.0, "{decisive}");
        assert!(others.iter().all(|number| number.abs() < 0.8), "{others:?}");
    }
}

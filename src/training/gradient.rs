//! The gradient of a network, by backpropagation.

use multiversion::multiversion;

use crate::player::network::{Answer, Feature, Network, Query, Row, WIDTH, active, add_scaled, dot};

/// Adds to `gradient` that of a loss whose slope at each item's outputs is given.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub(super) fn backward<const INPUTS: usize, const OUTPUTS: usize>(
    network: &Network<INPUTS, OUTPUTS>,
    query: &Query,
    answers: &[Answer<OUTPUTS>],
    slopes: &[[f32; OUTPUTS]],
    gradient: &mut Network<INPUTS, OUTPUTS>,
) {
    let mut at_context: Row = [0.0; WIDTH];
    let mut room = [Feature::default(); WIDTH];
    for ((item, answer), slopes) in query.items().zip(answers).zip(slopes) {
        let [first, second] = &answer.layers;
        let mut at_second: Row = [0.0; WIDTH];
        for (row, &slope) in (Network::<INPUTS, OUTPUTS>::FIRST_OUTPUT..).zip(slopes) {
            add_scaled(&mut gradient.rows[row], second, slope);
            add_scaled(&mut at_second, &network.rows[row], slope);
        }
        for (slope, &unit) in at_second.iter_mut().zip(second) {
            *slope = if unit > 0.0 { *slope } else { 0.0 };
        }
        let mut at_first: Row = [0.0; WIDTH];
        for feature in active(first, &mut room) {
            let unit = usize::from(feature.input);
            add_scaled(&mut gradient.rows[INPUTS + unit], &at_second, feature.value);
            at_first[unit] = at_second[unit] + dot(&network.rows[INPUTS + unit], &at_second);
        }
        spread(&mut gradient.rows, item, at_first);
        add_scaled(&mut at_context, &at_first, 1.0);
    }
    spread(&mut gradient.rows, query.context(), at_context);
}

/// Hands the slope at the first layer on to the weights of the inputs that were on.
#[inline(always)]
fn spread(rows: &mut [Row], features: &[Feature], slope: Row) {
    for feature in features {
        add_scaled(&mut rows[usize::from(feature.input)], &slope, feature.value);
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_gradient_foretells_what_a_nudge_to_each_layer_does() {
        const INPUTS: usize = 200;
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        let mut network = Network::<INPUTS, 2>::default();
        network.as_mut().fill_with(|| rng.random_range(-0.3..0.3));
        let mut query = Query::new();
        for chosen in [[0, 3], [1, 3]] {
            query.among(4, chosen);
            query.begin_item();
        }
        query.among(4, [2, 3]);
        let slopes = [[1.0, -2.0], [0.5, 3.0]];
        let loss = |network: &Network<INPUTS, 2>| -> f32 {
            let outputs = network.answer(&query).into_iter().flat_map(|answer| answer.outputs);
            outputs.zip(slopes.as_flattened()).map(|(output, slope)| output * slope).sum()
        };
        let mut gradient = Network::default();
        backward(&network, &query, &network.answer(&query), &slopes, &mut gradient);

        let rows = network.rows.len();
        for layer in [0..192, 192..INPUTS, INPUTS..INPUTS + WIDTH, INPUTS + WIDTH..rows] {
            let slopes = &gradient.rows[layer.clone()];
            let length = slopes.iter().map(|row| dot(row, row)).sum::<f32>().sqrt();
            let mut nudged = network.clone();
            for (row, slope) in nudged.rows[layer.clone()].iter_mut().zip(slopes) {
                add_scaled(row, slope, 1e-4 / length);
            }
            let rise = (loss(&nudged) - loss(&network)) / 1e-4;
            assert!((rise / length - 1.0).abs() < 0.02, "rows {layer:?}: {rise} against {length}");
        }
    }
}

//! The small neural networks behind the beliefs, the policy, the outlook and the forecast.
//!
//! Each has one hidden layer. Its sums are taken in a fixed order, with no fused steps, so wider
//! vector instructions change the speed but not one bit of the result.

use multiversion::multiversion;

/// The units in the hidden layer.
pub(crate) const WIDTH: usize = 64;
/// The inputs that a network has room for. Those of the context come first.
pub(crate) const INPUTS: usize = 512;
const CONTEXT_INPUTS: u16 = 192;
pub(super) const LAST_OF_CONTEXT: u16 = CONTEXT_INPUTS - 1;
/// How many partial sums a dot product keeps.
const LANES: usize = 16;

/// A number for each hidden unit.
pub(crate) type Row = [f32; WIDTH];

/// An input that is not zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Feature {
    pub(crate) input: u16,
    pub(crate) value: f32,
}

/// What a network is asked: a context, and items in it, such as pieces or moves, that each get an answer.
///
/// Inputs are numbered in the order in which they are written, so every item must write the same ones.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query {
    features: Vec<Feature>,
    /// Where each item's features begin.
    starts: Vec<usize>,
    next_input: u16,
}

impl Query {
    /// A query whose context so far is the constant input.
    pub(super) fn new() -> Self {
        const USUAL_FEATURES: usize = 640;
        let mut query = Self { features: Vec::with_capacity(USUAL_FEATURES), ..Self::default() };
        query.flag(true);
        query
    }

    /// Ends the context or the last item, and begins an item.
    pub(super) fn begin_item(&mut self) {
        debug_assert!(!self.starts.is_empty() || self.next_input <= CONTEXT_INPUTS);
        self.starts.push(self.features.len());
        self.next_input = CONTEXT_INPUTS;
    }

    #[inline]
    pub(super) fn number(&mut self, value: f32) {
        if value != 0.0 {
            self.features.push(Feature { input: self.next_input, value });
        }
        self.next_input += 1;
    }

    #[inline]
    pub(super) fn numbers(&mut self, values: impl IntoIterator<Item = f32>) {
        values.into_iter().for_each(|value| self.number(value));
    }

    #[inline]
    pub(crate) fn flag(&mut self, on: bool) {
        self.number(f32::from(on));
    }

    /// Ends the context with its last input.
    pub(super) fn last_flag(&mut self, on: bool) {
        debug_assert!(self.next_input <= LAST_OF_CONTEXT);
        self.next_input = LAST_OF_CONTEXT;
        self.flag(on);
    }

    /// `count` inputs, of which the `chosen` ones are on.
    #[inline]
    pub(crate) fn among(&mut self, count: usize, chosen: impl IntoIterator<Item = usize>) {
        for choice in chosen {
            debug_assert!(choice < count);
            self.features.push(Feature { input: self.next_input + choice as u16, value: 1.0 });
        }
        self.next_input += count as u16;
    }

    /// An input for each band between rising `bounds`, of which the one that holds `value` is on.
    #[inline]
    pub(super) fn band(&mut self, value: Option<usize>, bounds: &[usize]) {
        let band = value.map(|value| bounds.iter().filter(|&&bound| value >= bound).count());
        self.among(bounds.len() + 1, band);
    }

    pub(crate) fn context(&self) -> &[Feature] {
        &self.features[..self.starts.first().copied().unwrap_or(self.features.len())]
    }

    pub(crate) fn items(&self) -> impl Iterator<Item = &[Feature]> {
        let ends = self.starts.iter().skip(1).copied().chain([self.features.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.features[start..end])
    }
}

/// A network with `OUTPUTS` answers for each item.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Network<const OUTPUTS: usize> {
    /// A row of weights for each input, and then one for each output.
    pub(crate) rows: Vec<Row>,
}

impl<const OUTPUTS: usize> Default for Network<OUTPUTS> {
    fn default() -> Self {
        Self { rows: vec![[0.0; WIDTH]; INPUTS + OUTPUTS] }
    }
}

impl<const OUTPUTS: usize> AsMut<[f32]> for Network<OUTPUTS> {
    fn as_mut(&mut self) -> &mut [f32] {
        self.rows.as_flattened_mut()
    }
}

/// What a network works out for one item.
#[derive(Clone, Debug)]
pub struct Answer<const OUTPUTS: usize> {
    /// Only the trainer looks at these.
    pub hidden: Row,
    pub(crate) outputs: [f32; OUTPUTS],
}

impl<const OUTPUTS: usize> Network<OUTPUTS> {
    pub(crate) fn answer(&self, query: &Query) -> Vec<Answer<OUTPUTS>> {
        forward(&self.rows, query)
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn forward<const OUTPUTS: usize>(rows: &[Row], query: &Query) -> Vec<Answer<OUTPUTS>> {
    let (input_rows, output_rows) = rows.split_at(INPUTS);
    let context = accumulate([0.0; WIDTH], input_rows, query.context());
    let mut answers = Vec::with_capacity(query.starts.len());
    for item in query.items() {
        let mut hidden = accumulate(context, input_rows, item);
        rectify(&mut hidden);
        let mut outputs = [0.0; OUTPUTS];
        for (output, row) in outputs.iter_mut().zip(output_rows) {
            *output = dot(&hidden, row);
        }
        answers.push(Answer { hidden, outputs });
    }
    answers
}

#[inline(always)]
fn accumulate(mut sum: Row, rows: &[Row], features: &[Feature]) -> Row {
    for feature in features {
        add_scaled(&mut sum, &rows[usize::from(feature.input)], feature.value);
    }
    sum
}

/// Here and in [`dot`], `while` makes an unoptimised build several times as fast as `for` does.
#[inline(always)]
pub(crate) fn add_scaled(sum: &mut Row, row: &Row, factor: f32) {
    let mut unit = 0;
    while unit < WIDTH {
        sum[unit] += factor * row[unit];
        unit += 1;
    }
}

#[inline(always)]
pub(super) fn rectify(units: &mut Row) {
    for unit in units {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
}

#[inline(always)]
pub(super) fn dot(left: &Row, right: &Row) -> f32 {
    let mut sums = [0.0; LANES];
    for (left, right) in left.as_chunks::<LANES>().0.iter().zip(right.as_chunks::<LANES>().0) {
        let mut lane = 0;
        while lane < LANES {
            sums[lane] += left[lane] * right[lane];
            lane += 1;
        }
    }
    let quarter = |lane: usize| (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
}

#[cfg(test)]
mod tests {
    use rand::rngs::ChaCha12Rng;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_processors_widest_instructions_give_the_same_bits_as_its_plainest() {
        let mut rng = ChaCha12Rng::seed_from_u64(1);
        let mut network = Network::<1>::default();
        network.rows.as_flattened_mut().fill_with(|| rng.random_range(-1.0..1.0));
        let mut query = Query::new();
        for _ in 0..20 {
            query.numbers((0..100).map(|_| rng.random_range(-1.0..1.0)));
            query.begin_item();
        }
        let context = accumulate([0.0; WIDTH], &network.rows, query.context());
        for (item, answer) in query.items().zip(network.answer(&query)) {
            let hidden = accumulate(context, &network.rows, item).map(|unit| unit.max(0.0));
            assert_eq!(answer.outputs[0].to_bits(), dot(&hidden, &network.rows[INPUTS]).to_bits());
        }
    }
}

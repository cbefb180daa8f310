//! A small network from senses to an expected score.
//!
//! It uses only `+`, `-`, `*`, `/` and square roots, in a fixed order. Those round alike on every processor,
//! with vector instructions or without, so practice gives the same player everywhere.

use crate::game::{Rng, Senses, with_fast_bit_instructions};

const LANES: usize = 8;
const VECTORS: usize = 4;
/// A game may have this many. With a table of just this size, no look-up needs a check.
const MOST_INPUTS: usize = 1 << 13;
/// A stored weight is a whole number of these to 1.
const STEPS: f32 = 1_024.0;
/// Shares of the learning rate: the least that an input gets, what a fresh one gets on top, and the output's.
const SETTLED: f32 = 0.3;
const FRESH: f32 = 10.0;
const OUTPUT: f32 = 0.1;

type Vector = [f32; LANES];

/// One number for each hidden unit, laid out as the processor's vectors are.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct WeightRow([Vector; VECTORS]);

impl WeightRow {
    fn of(mut value: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(|vector| std::array::from_fn(|lane| value(vector * LANES + lane))))
    }

    #[inline(always)]
    fn with(mut self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        for vector in 0..VECTORS {
            for lane in 0..LANES {
                self.0[vector][lane] = join(self.0[vector][lane], other.0[vector][lane]);
            }
        }
        self
    }

    #[inline(always)]
    pub fn add(&mut self, other: &Self, times: f32) {
        *self = self.with(other, |mine, theirs| mine + theirs * times);
    }
}

pub struct Net {
    /// What each input adds to the hidden units.
    rows: Box<[WeightRow; MOST_INPUTS]>,
    /// The squared errors that each input has met. A rare one still learns fast when a common one has settled.
    squared_errors: Box<[f32; MOST_INPUTS]>,
    bias: WeightRow,
    output: WeightRow,
    age: u64,
}

impl Net {
    #[cfg(test)]
    pub const MOST_INPUTS: usize = MOST_INPUTS;
    pub const BYTES: usize = (2 + MOST_INPUTS) * VECTORS * LANES * size_of::<i16>();

    fn blank() -> Self {
        let Ok(rows) = vec![WeightRow::default(); MOST_INPUTS].try_into() else {
            unreachable!("it has that length")
        };
        Self {
            rows,
            squared_errors: Box::new([1.0; MOST_INPUTS]),
            bias: WeightRow::default(),
            output: WeightRow::default(),
            age: 0,
        }
    }

    /// Its first weights lie within ± `spread`.
    pub fn new(inputs: usize, spread: f32, rng: &mut Rng) -> Self {
        let mut net = Self {
            bias: WeightRow::of(|_| 0.1),
            output: WeightRow::of(|unit| [0.12, -0.12][unit % 2]),
            ..Self::blank()
        };
        net.rows[..inputs].fill_with(|| WeightRow::of(|_| spread * (2.0 * rng.unit() as f32 - 1.0)));
        net
    }

    /// As it is stored, so that it plays the same before and after. An input that it never met counts for nothing.
    pub fn rounded(mut self) -> Self {
        let round = |row: &WeightRow| row.with(row, |weight, _| f32::from(steps(weight)) / STEPS);
        (self.bias, self.output) = (round(&self.bias), round(&self.output));
        for (row, squared_errors) in self.rows.iter_mut().zip(&*self.squared_errors) {
            *row = if *squared_errors == 1.0 { WeightRow::default() } else { round(row) };
        }
        self
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = [&self.bias, &self.output].into_iter().chain(self.rows.iter());
        let mut bytes = vec![0; Self::BYTES];
        for (&weight, bytes) in rows.flat_map(|row| row.0.as_flattened()).zip(bytes.as_chunks_mut().0) {
            // Most inputs are never met, and rounding is slow.
            if weight != 0.0 {
                *bytes = steps(weight).to_le_bytes();
            }
        }
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Self {
        let mut net = Self::blank();
        let rows = [&mut net.bias, &mut net.output].into_iter().chain(net.rows.iter_mut());
        for (weight, bytes) in rows.flat_map(|row| row.0.as_flattened_mut()).zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(*bytes)) / STEPS;
        }
        net
    }

    /// The hidden units before any input.
    pub fn at_rest(&self) -> WeightRow {
        self.bias
    }

    /// Changes whenever it learns.
    pub fn age(&self) -> u64 {
        self.age
    }

    /// Adds these inputs to the hidden units.
    pub fn take_in(&self, units: &mut WeightRow, senses: &Senses) {
        take_in(self, units, senses);
    }

    /// The same, and the score that the units then give, from 0 to 1.
    pub fn forward(&self, units: &mut WeightRow, marks: &[u16], measures: &[(u16, f32)]) -> f32 {
        forward(self, units, marks, measures)
    }

    /// Moves its score for these senses a step toward `target`.
    pub fn learn(&mut self, marks: &[u16], measures: &[(u16, f32)], target: f32, rate: f32) {
        let mut units = self.bias;
        let error = target - self.forward(&mut units, marks, measures);
        self.age += 1;
        correct(self, &units, marks, measures, error, rate);
    }
}

#[inline(always)]
fn with_inputs(net: &Net, mut units: WeightRow, marks: &[u16], measures: &[(u16, f32)]) -> WeightRow {
    for &input in marks {
        units.add(&net.rows[usize::from(input) % MOST_INPUTS], 1.0);
    }
    for &(input, value) in measures {
        units.add(&net.rows[usize::from(input) % MOST_INPUTS], value);
    }
    units
}

// These stand alone because, inlined into a game's rules, their loops are no longer made of vectors.
with_fast_bit_instructions! {
    fn take_in(net: &Net, units: &mut WeightRow, senses: &Senses) {
        *units = with_inputs(net, *units, senses.marks(), senses.measures());
    }
}

with_fast_bit_instructions! {
    fn forward(net: &Net, units: &mut WeightRow, marks: &[u16], measures: &[(u16, f32)]) -> f32 {
        let sum = with_inputs(net, *units, marks, measures);
        *units = sum;
        let mut lanes = [0.0; LANES];
        for (units, weights) in sum.0.iter().zip(&net.output.0) {
            for lane in 0..LANES {
                lanes[lane] += rectified(units[lane]) * weights[lane];
            }
        }
        let sum: f32 = lanes.iter().sum();
        0.5 + 0.5 * sum / (1.0 + sum * sum).sqrt()
    }
}

with_fast_bit_instructions! {
    fn correct(net: &mut Net, units: &WeightRow, marks: &[u16], measures: &[(u16, f32)], error: f32, rate: f32) {
        let change = units.with(&net.output, |unit, weight| if unit > 0.0 { rate * error * weight } else { 0.0 });
        net.output = net.output.with(units, |weight, unit| weight + rectified(unit) * (rate * error * OUTPUT));
        net.bias.add(&change, SETTLED);
        for &input in marks {
            let input = usize::from(input) % MOST_INPUTS;
            net.squared_errors[input] += error * error;
            net.rows[input].add(&change, SETTLED + FRESH / net.squared_errors[input].sqrt());
        }
        for &(input, value) in measures {
            let input = usize::from(input) % MOST_INPUTS;
            net.squared_errors[input] += (error * value) * (error * value);
            net.rows[input].add(&change, value * (SETTLED + FRESH / net.squared_errors[input].sqrt()));
        }
    }
}

fn steps(weight: f32) -> i16 {
    (weight * STEPS).round() as i16
}

fn rectified(unit: f32) -> f32 {
    if unit > 0.0 { unit } else { 0.0 }
}

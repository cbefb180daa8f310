//! AdamW for sparse inputs: each step changes only the rows that have had a gradient since the last step.

use super::network::{BIAS, Input, OUTPUT, Row, UNITS, Weights, relu};
use crate::game::with_fast_bit_instructions;

/// How much of the means of the gradient and of its square is kept at each step.
const BETAS: [f32; 2] = [0.5, 0.99];
const WEIGHT_DECAY: f32 = 0.02;
/// Added to the means, to keep them out of the range of subnormal numbers, where arithmetic is slow.
const TINY: f32 = 1e-20;

/// Gathers the gradient of one network, and follows it upward.
#[derive(Default)]
pub struct Optimizer {
    gradient: Vec<Row>,
    moments: Vec<Moments>,
    is_touched: Vec<bool>,
}

#[derive(Clone)]
struct Moments {
    mean: Row,
    mean_square: Row,
    /// Each of the [`BETAS`], to the power of the row's number of steps.
    powers: [f32; 2],
}

impl Optimizer {
    /// Makes room for every row of `weights`.
    pub fn fit(&mut self, weights: &Weights) {
        self.gradient.resize(weights.0.len(), Row::ZERO);
        self.moments
            .resize(weights.0.len(), Moments { mean: Row::ZERO, mean_square: Row::ZERO, powers: [1.0; 2] });
        self.is_touched.resize(weights.0.len(), false);
    }

    /// Adds the gradient for one option, whose output should rise by `slope`. `units` are its hidden sums. The part
    /// that falls to the position's inputs is added to `shared`, for [`Self::add_position`].
    pub fn add_option(
        &mut self,
        weights: &Weights,
        units: &Row,
        inputs: &[Input],
        slope: f32,
        shared: &mut Row,
    ) {
        add_option(self, &weights.0[OUTPUT], units, inputs, slope, shared);
    }

    pub fn add_position(&mut self, inputs: &[Input], shared: &Row) {
        spread(self, inputs, shared);
        spread(self, &[(BIAS as u32, 1.0)], shared);
    }

    /// Takes one step, and clears the gradient.
    pub fn step(&mut self, weights: &mut Weights, learning_rate: f32) {
        step(self, weights, learning_rate);
    }
}

with_fast_bit_instructions! {
    fn add_option(optimizer: &mut Optimizer, output: &Row, units: &Row, inputs: &[Input], slope: f32, shared: &mut Row) {
        let mut change = Row::ZERO;
        let of_output = &mut optimizer.gradient[OUTPUT];
        for unit in 0..UNITS {
            change.0[unit] = if units.0[unit] > 0.0 { slope * output.0[unit] } else { 0.0 };
            of_output.0[unit] += slope * relu(units.0[unit]);
        }
        optimizer.is_touched[OUTPUT] = true;
        shared.add_scaled(&change, 1.0);
        spread(optimizer, inputs, &change);
    }
}

with_fast_bit_instructions! {
    fn spread(optimizer: &mut Optimizer, inputs: &[Input], change: &Row) {
        let change = *change;
        for &(row, value) in inputs {
            optimizer.gradient[row as usize].add_scaled(&change, value);
            optimizer.is_touched[row as usize] = true;
        }
    }
}

with_fast_bit_instructions! {
    fn step(optimizer: &mut Optimizer, weights: &mut Weights, learning_rate: f32) {
        let [first, second] = BETAS;
        for (row, is_touched) in optimizer.is_touched.iter_mut().enumerate() {
            if !std::mem::take(is_touched) {
                continue;
            }
            let Moments { mean, mean_square, powers } = &mut optimizer.moments[row];
            *powers = [0, 1].map(|it| if powers[it] < 1e-6 { 0.0 } else { powers[it] * BETAS[it] });
            let rate = learning_rate * (1.0 - powers[1]).sqrt() / (1.0 - powers[0]);
            let kept = if row == OUTPUT { 1.0 } else { 1.0 - learning_rate * WEIGHT_DECAY };
            let gradient = std::mem::replace(&mut optimizer.gradient[row], Row::ZERO).0;
            let weights = &mut weights.0[row].0;
            for unit in 0..UNITS {
                mean.0[unit] = first * mean.0[unit] + (1.0 - first) * gradient[unit] + TINY;
                mean_square.0[unit] = second * mean_square.0[unit] + (1.0 - second) * gradient[unit] * gradient[unit] + TINY;
                weights[unit] = kept * weights[unit] + rate * mean.0[unit] / (mean_square.0[unit].sqrt() + 1e-5);
            }
        }
    }
}

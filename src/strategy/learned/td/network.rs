//! The value network, which maps sparse features to an expected score from 0 to 1. It has one hidden layer of
//! 32 ReLU units, and learns by stochastic gradient descent with an AdaGrad-style rate for each input.
//!
//! The code uses only `+`, `-`, `*`, `/` and square roots, in a fixed order. Those round alike on every
//! processor, with vector instructions or without, so training gives the same network everywhere.

use crate::game::{Features, Rng, with_fast_bit_instructions};

/// The number of floats in one SIMD vector.
const LANES: usize = 8;
/// The number of SIMD vectors in the hidden layer.
const VECTORS: usize = 4;
/// The most input features that a game may have. The tables always have this size, so no lookup needs a
/// bounds check.
pub const MAX_INPUTS: usize = 1 << 13;
/// A weight is stored as an `i16`, after multiplying it by this scale.
const QUANTIZATION_SCALE: f32 = 1_024.0;
/// The least multiple of the learning rate that an input's weights get. The hidden bias always gets this.
const BASE_RATE_FACTOR: f32 = 0.3;
/// The further multiple of the learning rate that a new input gets. It decays as the input's errors add up.
const ADAPTIVE_RATE_FACTOR: f32 = 10.0;
/// The multiple of the learning rate that the output weights get.
const OUTPUT_RATE_FACTOR: f32 = 0.1;

type Vector = [f32; LANES];

/// One number for each hidden unit, laid out as SIMD vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct WeightRow([Vector; VECTORS]);

impl WeightRow {
    fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        Self(std::array::from_fn(|vector| std::array::from_fn(|lane| value(vector * LANES + lane))))
    }

    #[inline(always)]
    fn zip_with(mut self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        for vector in 0..VECTORS {
            for lane in 0..LANES {
                self.0[vector][lane] = join(self.0[vector][lane], other.0[vector][lane]);
            }
        }
        self
    }

    /// Adds `other` times `factor`.
    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        *self = self.zip_with(other, |mine, theirs| mine + theirs * factor);
    }
}

/// A value network with one hidden layer.
pub struct Network {
    /// What each input adds to the hidden units.
    rows: Box<[WeightRow; MAX_INPUTS]>,
    /// For each input, 1 plus the sum of the squared errors that it has met. The input's learning rate falls
    /// with the square root, so a rare input still learns fast when a common one has settled.
    squared_errors: Box<[f32; MAX_INPUTS]>,
    bias: WeightRow,
    output: WeightRow,
    update_count: u64,
}

impl Network {
    /// The length of [`Self::to_bytes`].
    const BYTES: usize = (2 + MAX_INPUTS) * VECTORS * LANES * size_of::<i16>();

    fn zeroed() -> Self {
        let Ok(rows) = vec![WeightRow::default(); MAX_INPUTS].try_into() else {
            unreachable!("it has that length")
        };
        Self {
            rows,
            squared_errors: Box::new([1.0; MAX_INPUTS]),
            bias: WeightRow::default(),
            output: WeightRow::default(),
            update_count: 0,
        }
    }

    /// An untrained network, whose input weights are uniformly distributed within ± `initial_weight_range`.
    pub fn new(inputs: usize, initial_weight_range: f32, rng: &mut Rng) -> Self {
        let mut network = Self {
            bias: WeightRow::from_fn(|_| 0.1),
            output: WeightRow::from_fn(|unit| [0.12, -0.12][unit % 2]),
            ..Self::zeroed()
        };
        network.rows[..inputs].fill_with(|| {
            WeightRow::from_fn(|_| initial_weight_range * (2.0 * rng.unit_interval() as f32 - 1.0))
        });
        network
    }

    /// Rounds the weights to their stored precision, so that the network plays the same before and after it
    /// is saved. The weights of an input that training never met become 0.
    pub fn quantized(mut self) -> Self {
        let round =
            |row: &WeightRow| row.zip_with(row, |weight, _| f32::from(quantize(weight)) / QUANTIZATION_SCALE);
        (self.bias, self.output) = (round(&self.bias), round(&self.output));
        for (row, squared_errors) in self.rows.iter_mut().zip(&*self.squared_errors) {
            *row = if *squared_errors == 1.0 { WeightRow::default() } else { round(row) };
        }
        self
    }

    /// Serializes the hidden bias, the output weights and then each input's row, as little-endian `i16`s.
    pub fn to_bytes(&self) -> Vec<u8> {
        let rows = [&self.bias, &self.output].into_iter().chain(self.rows.iter());
        let mut bytes = vec![0; Self::BYTES];
        for (&weight, bytes) in rows.flat_map(|row| row.0.as_flattened()).zip(bytes.as_chunks_mut().0) {
            // Most inputs are never met, and rounding is slow.
            if weight != 0.0 {
                *bytes = quantize(weight).to_le_bytes();
            }
        }
        bytes
    }

    /// Reads what [`Self::to_bytes`] wrote. Returns `None` if the length is wrong.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        if bytes.len() != Self::BYTES {
            return None;
        }
        let mut network = Self::zeroed();
        let rows = [&mut network.bias, &mut network.output].into_iter().chain(network.rows.iter_mut());
        for (weight, bytes) in rows.flat_map(|row| row.0.as_flattened_mut()).zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(*bytes)) / QUANTIZATION_SCALE;
        }
        Some(network)
    }

    /// The sums of the hidden units before any input is added.
    pub fn hidden_bias(&self) -> WeightRow {
        self.bias
    }

    /// The number of gradient steps so far. A cache of hidden sums uses this to tell when it is stale.
    pub fn update_count(&self) -> u64 {
        self.update_count
    }

    /// Adds the features' weights to the hidden sums in `units`.
    pub fn accumulate(&self, units: &mut WeightRow, features: &Features) {
        take_in(self, units, features);
    }

    /// Adds the features' weights to the hidden sums in `units`, and returns the expected score from 0 to 1.
    pub fn forward(
        &self,
        units: &mut WeightRow,
        binary_features: &[u16],
        numeric_features: &[(u16, f32)],
    ) -> f32 {
        forward(self, units, binary_features, numeric_features)
    }

    /// Takes one gradient step that moves the score for these features toward `target`.
    pub fn learn(
        &mut self,
        binary_features: &[u16],
        numeric_features: &[(u16, f32)],
        target: f32,
        learning_rate: f32,
    ) {
        let mut units = self.bias;
        let error = target - self.forward(&mut units, binary_features, numeric_features);
        self.update_count += 1;
        backpropagate(self, &units, binary_features, numeric_features, error, learning_rate);
    }
}

/// Returns `units` plus each feature's row of weights, scaled by the feature's value.
#[inline(always)]
fn with_inputs(
    network: &Network,
    mut units: WeightRow,
    binary_features: &[u16],
    numeric_features: &[(u16, f32)],
) -> WeightRow {
    for &input in binary_features {
        units.add_scaled(&network.rows[usize::from(input) % MAX_INPUTS], 1.0);
    }
    for &(input, value) in numeric_features {
        units.add_scaled(&network.rows[usize::from(input) % MAX_INPUTS], value);
    }
    units
}

// These functions stay out of line, because their loops are not vectorized when they are inlined into a
// game's rules.
with_fast_bit_instructions! {
    fn take_in(network: &Network, units: &mut WeightRow, features: &Features) {
        *units = with_inputs(network, *units, features.binary(), features.numeric());
    }
}

with_fast_bit_instructions! {
    fn forward(
        network: &Network,
        units: &mut WeightRow,
        binary_features: &[u16],
        numeric_features: &[(u16, f32)],
    ) -> f32 {
        let sum = with_inputs(network, *units, binary_features, numeric_features);
        *units = sum;
        let mut lanes = [0.0; LANES];
        for (units, weights) in sum.0.iter().zip(&network.output.0) {
            for lane in 0..LANES {
                lanes[lane] += relu(units[lane]) * weights[lane];
            }
        }
        let sum: f32 = lanes.iter().sum();
        0.5 + 0.5 * sum / (1.0 + sum * sum).sqrt()
    }
}

with_fast_bit_instructions! {
    /// Updates the weights for one sample, given its hidden sums and `error`, the target minus the score.
    fn backpropagate(
        network: &mut Network,
        units: &WeightRow,
        binary_features: &[u16],
        numeric_features: &[(u16, f32)],
        error: f32,
        learning_rate: f32,
    ) {
        let change = units.zip_with(&network.output, |unit, weight| {
            if unit > 0.0 { learning_rate * error * weight } else { 0.0 }
        });
        network.output = network.output.zip_with(units, |weight, unit| {
            weight + relu(unit) * (learning_rate * error * OUTPUT_RATE_FACTOR)
        });
        network.bias.add_scaled(&change, BASE_RATE_FACTOR);
        for &input in binary_features {
            let input = usize::from(input) % MAX_INPUTS;
            network.squared_errors[input] += error * error;
            network.rows[input].add_scaled(&change, BASE_RATE_FACTOR + ADAPTIVE_RATE_FACTOR / network.squared_errors[input].sqrt());
        }
        for &(input, value) in numeric_features {
            let input = usize::from(input) % MAX_INPUTS;
            network.squared_errors[input] += (error * value) * (error * value);
            network.rows[input].add_scaled(&change, value * (BASE_RATE_FACTOR + ADAPTIVE_RATE_FACTOR / network.squared_errors[input].sqrt()));
        }
    }
}

fn quantize(weight: f32) -> i16 {
    (weight * QUANTIZATION_SCALE).round() as i16
}

fn relu(unit: f32) -> f32 {
    if unit > 0.0 { unit } else { 0.0 }
}

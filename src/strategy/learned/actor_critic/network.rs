//! The actor and the critic: two networks over the same sparse inputs, each with one hidden layer of ReLU units. For
//! each option of a choice, the actor gives a logit and the critic an expected score.
//!
//! An input gets its row of weights when training first meets it, so a game may have any number of inputs.
//!
//! The code uses only `+`, `-`, `*`, `/` and square roots, in a fixed order. Those round alike on every
//! processor, with vector instructions or without, so training gives the same network everywhere.

use rustc_hash::FxHashMap;

use crate::game::{Key, Rng, mix, with_fast_bit_instructions};

/// The hidden units of each network. With 32, the actor loses at tic-tac-toe.
pub const UNITS: usize = 64;
const LANES: usize = 8;
/// An input's weights start uniformly distributed within ± this value.
const INITIAL_WEIGHT_RANGE: f32 = 0.3;
/// A weight is stored as an `i16`, after multiplying it by this scale.
const QUANTIZATION_SCALE: f32 = 1_024.0;

/// The rows that belong to no input: the hidden units' bias, and the weights from those units to the output.
pub const BIAS: usize = 0;
pub const OUTPUT: usize = 1;
const FIRST_INPUT: usize = 2;

/// One number for each hidden unit.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Row(pub [f32; UNITS]);

/// An input that is not 0: its row, and its value.
pub type Input = (u32, f32);

impl Row {
    pub const ZERO: Self = Self([0.0; UNITS]);

    /// Adds `other` times `factor`.
    #[inline(always)]
    pub fn add_scaled(&mut self, other: &Self, factor: f32) {
        for unit in 0..UNITS {
            self.0[unit] += other.0[unit] * factor;
        }
    }
}

/// The weights of one network, as a row for each input.
#[derive(Clone, Default)]
pub struct Weights(pub Vec<Row>);

impl Weights {
    /// The hidden sums for a position.
    pub fn position(&self, inputs: &[Input]) -> Row {
        let mut units = self.0[BIAS];
        take_in(self, &mut units, inputs);
        units
    }

    /// Adds an option's inputs to the hidden sums of its position, and returns the network's output.
    pub fn option(&self, units: &mut Row, inputs: &[Input]) -> f32 {
        take_in(self, units, inputs)
    }

    /// Moves each weight this share of the way to that of `other`. A row that only `other` has is copied.
    pub fn blend(&mut self, other: &Self, share: f32) {
        for (mine, theirs) in self.0.iter_mut().zip(&other.0) {
            for (weight, target) in mine.0.iter_mut().zip(theirs.0) {
                *weight += share * (target - *weight);
            }
        }
        self.catch_up_with(other);
    }

    /// Copies the rows that only `other` has.
    pub fn catch_up_with(&mut self, other: &Self) {
        self.0.extend_from_slice(&other.0[self.0.len()..]);
    }
}

with_fast_bit_instructions! {
    /// Adds each input's row to `units`, and returns the output for those sums.
    fn take_in(weights: &Weights, units: &mut Row, inputs: &[Input]) -> f32 {
        let mut sums = *units;
        for &(row, value) in inputs {
            sums.add_scaled(&weights.0[row as usize], value);
        }
        *units = sums;
        let mut lanes = [0.0; LANES];
        for (sums, outputs) in sums.0.as_chunks::<LANES>().0.iter().zip(weights.0[OUTPUT].0.as_chunks::<LANES>().0) {
            for lane in 0..LANES {
                lanes[lane] += relu(sums[lane]) * outputs[lane];
            }
        }
        ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
    }
}

#[inline(always)]
pub fn relu(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

fn quantize(weight: f32) -> i16 {
    (weight * QUANTIZATION_SCALE + 0.5_f32.copysign(weight)) as i16
}

/// Turns the critic's output into a score from 0 to 1.
pub fn as_score(output: f32) -> f32 {
    0.5 + 0.5 * output / (1.0 + output * output).sqrt()
}

/// e to the power of `x`, for an `x` that is not above 0. The library's function rounds differently on each system.
pub fn exp(x: f32) -> f32 {
    let small = x.max(-30.0) / 64.0;
    (0..6).fold(1.0 + small * (1.0 + small * (0.5 + small / 6.0)), |power, _| power * power)
}

/// Turns logits into probabilities, in place.
pub fn softmax(values: &mut [f32]) {
    let highest = values.iter().copied().fold(f32::MIN, f32::max);
    values.iter_mut().for_each(|value| *value = exp(*value - highest));
    let sum: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= sum);
}

/// Draws a position in proportion to the weights, of which some must be above 0.
pub fn sample(weights: &[f32], rng: &mut Rng) -> usize {
    let mut left = rng.unit_interval() as f32 * weights.iter().sum::<f32>();
    let drawn = weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    });
    drawn.or(weights.iter().rposition(|&weight| weight > 0.0)).unwrap_or(0)
}

/// The actor and the critic, which have their rows in the same order.
#[derive(Clone)]
pub struct Network {
    rows: FxHashMap<Key, u32>,
    pub actor: Weights,
    pub critic: Weights,
}

impl Network {
    /// A network that has met no input.
    pub fn new() -> Self {
        let first = Weights(vec![Row([0.1; UNITS]), Row(std::array::from_fn(|unit| [0.1, -0.1][unit % 2]))]);
        Self { rows: FxHashMap::default(), actor: first.clone(), critic: first }
    }

    /// How many inputs the network has met.
    pub fn input_count(&self) -> u64 {
        self.rows.len() as u64
    }

    /// The row of an input, if the network has met it.
    #[inline]
    pub fn row(&self, key: Key) -> Option<u32> {
        self.rows.get(&key).copied()
    }

    /// The row of an input. A new input gets random weights, which depend only on its key and on `seed`.
    #[inline]
    pub fn row_or_new(&mut self, key: Key, seed: u64) -> u32 {
        self.row(key).unwrap_or_else(|| self.add_row(key, seed))
    }

    #[cold]
    fn add_row(&mut self, key: Key, seed: u64) -> u32 {
        let mut rng = Rng::from_seed(mix(seed) ^ key.0);
        for weights in [&mut self.actor, &mut self.critic] {
            let weight = |_| INITIAL_WEIGHT_RANGE * (2.0 * rng.unit_interval() as f32 - 1.0);
            weights.0.push(Row(std::array::from_fn(weight)));
        }
        let row = self.actor.0.len() as u32 - 1;
        self.rows.insert(key, row);
        row
    }

    /// This network with other weights, for as many of its inputs as those have rows.
    pub fn with_weights(&self, actor: Weights, critic: Weights) -> Self {
        let rows = self.rows.iter().filter(|(_, row)| (**row as usize) < actor.0.len().min(critic.0.len()));
        Self { rows: rows.map(|(&key, &row)| (key, row)).collect(), actor, critic }
    }

    /// Writes the number of inputs, each input's key, and then the actor's and the critic's weights as `i16`s. All
    /// are little-endian.
    pub fn write(&self, bytes: &mut Vec<u8>) {
        let mut keys = vec![Key::ROOT; self.rows.len()];
        for (&key, &row) in &self.rows {
            keys[row as usize - FIRST_INPUT] = key;
        }
        bytes.extend((keys.len() as u32).to_le_bytes());
        bytes.extend(keys.iter().flat_map(|key| key.0.to_le_bytes()));
        for row in self.actor.0.iter().chain(&self.critic.0) {
            bytes.extend_from_slice(row.0.map(|weight| quantize(weight).to_le_bytes()).as_flattened());
        }
    }

    /// Reads what [`Self::write`] wrote. Returns `None` if the length is wrong.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        let (count, bytes) = bytes.split_first_chunk()?;
        let count = u32::from_le_bytes(*count) as usize;
        let (keys, weights) = bytes.split_at_checked(count.checked_mul(size_of::<u64>())?)?;
        let keys = keys.as_chunks().0.iter().map(|key| Key(u64::from_le_bytes(*key)));
        let rows: FxHashMap<Key, u32> = keys.zip(FIRST_INPUT as u32..).collect();
        if rows.len() != count || weights.len() != 2 * (count + FIRST_INPUT) * UNITS * size_of::<i16>() {
            return None;
        }
        let (actor, critic) = weights.as_chunks::<2>().0.as_chunks::<UNITS>().0.split_at(count + FIRST_INPUT);
        let row = |row: &[[u8; 2]; UNITS]| {
            Row(row.map(|it| f32::from(i16::from_le_bytes(it)) / QUANTIZATION_SCALE))
        };
        let [actor, critic] = [actor, critic].map(|rows| Weights(rows.iter().map(row).collect()));
        Some(Self { rows, actor, critic })
    }
}

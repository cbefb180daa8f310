//! Features: the sparse input that a learned strategy's network gets for a position or a move.
//!
//! A *binary feature* is an input whose value is 1, and a *numeric feature* is an input with any other value.
//! A built-in game doesn't number its inputs: it writes its features through a [`FeatureWriter`], always in the
//! same order, and each write takes the next block of inputs. A script has no fixed set of inputs, and names each by a
//! [`Key`].

use std::borrow::Cow;
use std::ops::RangeInclusive;

/// The most binary features, and the most numeric features, that can be nonzero at once.
const MAX_ACTIVE: usize = 256;

/// The nonzero inputs of a network. The arrays have a fixed size so that, for a game that always writes the
/// same number of features, the compiler can work out every position in them.
#[derive(Clone)]
pub struct Features {
    binary: [u16; MAX_ACTIVE],
    binary_count: usize,
    numeric: [(u16, f32); MAX_ACTIVE],
    numeric_count: usize,
    keyed: Vec<(Key, f32)>,
}

/// The name of an input, as a hash of what it stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(pub u64);

impl Key {
    /// The key that all others are made from.
    pub const ROOT: Self = Self(0x243f_6a88_85a3_08d3);

    /// The key for one part of what this key stands for.
    #[inline(always)]
    pub fn and(self, part: usize) -> Self {
        Self((self.0.rotate_left(29) ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

impl Default for Features {
    fn default() -> Self {
        Self {
            binary: [0; MAX_ACTIVE],
            binary_count: 0,
            numeric: [(0, 0.0); MAX_ACTIVE],
            numeric_count: 0,
            keyed: Vec::new(),
        }
    }
}

impl Features {
    pub fn clear(&mut self) {
        (self.binary_count, self.numeric_count) = (0, 0);
        self.keyed.clear();
    }

    /// The inputs whose value is 1.
    pub fn binary(&self) -> &[u16] {
        &self.binary[..self.binary_count]
    }

    /// The numeric inputs, with their values.
    pub fn numeric(&self) -> &[(u16, f32)] {
        &self.numeric[..self.numeric_count]
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.binary_count, self.numeric_count) = (other.binary_count, other.numeric_count);
        self.binary[..other.binary_count].copy_from_slice(other.binary());
        self.numeric[..other.numeric_count].copy_from_slice(other.numeric());
        self.keyed.clone_from(&other.keyed);
    }

    /// Adds to the input with this key. There is no limit on the number of such inputs.
    #[inline(always)]
    pub fn add(&mut self, key: Key, value: f32) {
        if value != 0.0 {
            self.keyed.push((key, value));
        }
    }

    /// Visits every input that is not 0. A numbered input has its number as its key.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Key, f32)) {
        self.binary().iter().for_each(|&input| visit(Key(input.into()), 1.0));
        self.numeric().iter().for_each(|&(input, value)| visit(Key(input.into()), value));
        self.keyed.iter().for_each(|&(key, value)| visit(key, value));
    }

    /// The numeric inputs for a network that has only `count` inputs. Those that have keys share them.
    pub fn folded(&self, count: usize) -> Cow<'_, [(u16, f32)]> {
        if self.keyed.is_empty() {
            return self.numeric().into();
        }
        let keyed = self.keyed.iter().map(|&(key, value)| (((key.0 >> 32) as usize % count) as u16, value));
        self.numeric().iter().copied().chain(keyed).collect()
    }

    /// Returns a writer whose first block of inputs begins at input number `first`.
    pub fn starting_at(&mut self, first: usize) -> FeatureWriter<'_> {
        FeatureWriter {
            binary_count: self.binary_count,
            numeric_count: self.numeric_count,
            features: self,
            next_input: first,
        }
    }
}

/// Receives the features of a position or a move.
pub trait FeatureSink {
    /// The buffer to write features to.
    fn features(&mut self) -> &mut Features;

    /// Writes a group of features that many positions share. A sink may reuse its work from an earlier call
    /// with the same key and skip `write`, so the key must determine the features completely.
    fn write_cached(&mut self, _key: [u64; 3], write: impl FnOnce(&mut Features)) {
        write(self.features());
    }
}

impl FeatureSink for Features {
    fn features(&mut self) -> &mut Features {
        self
    }
}

/// Appends features to a [`Features`], giving each one the next unused block of inputs.
pub struct FeatureWriter<'a> {
    features: &'a mut Features,
    /// The first input of the next block.
    next_input: usize,
    /// The two counts are copied back when the writer is dropped, so that until then they can stay in
    /// registers.
    binary_count: usize,
    numeric_count: usize,
}

impl Drop for FeatureWriter<'_> {
    fn drop(&mut self) {
        debug_assert!(self.binary_count.max(self.numeric_count) <= MAX_ACTIVE, "too many inputs at once");
        (self.features.binary_count, self.features.numeric_count) = (self.binary_count, self.numeric_count);
    }
}

/// A categorical value: one of `count` possibilities, each of which gets its own input.
#[derive(Clone, Copy)]
pub struct Category {
    value: usize,
    count: usize,
}

impl Category {
    /// A category with one possibility for each integer in `range`. A value outside the range counts as the
    /// nearer end.
    #[inline(always)]
    pub fn clamped(value: i32, range: RangeInclusive<i32>) -> Self {
        let (low, high) = range.into_inner();
        Self { value: (value.clamp(low, high) - low) as usize, count: (high - low + 1) as usize }
    }

    pub fn from_bool(holds: bool) -> Self {
        Self { value: holds.into(), count: 2 }
    }

    /// Crosses two categories, so that each combination of their values has its own input.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self { value: self.value * other.count + other.value, count: self.count * other.count }
    }
}

impl FeatureWriter<'_> {
    /// With debug assertions on, asserts that the blocks so far use no input from `end` on.
    #[inline(always)]
    pub fn check_ends_by(&self, end: usize) {
        debug_assert!(self.next_input <= end, "{} inputs too many", self.next_input - end);
    }

    /// Takes a block with one input for each possibility of the category, and sets the actual one to 1.
    #[inline(always)]
    pub fn one_hot(&mut self, category: Category) {
        // The remainder spares a bounds check. `drop` asserts that the count stayed within the capacity.
        self.features.binary[self.binary_count % MAX_ACTIVE] = (self.next_input + category.value) as u16;
        self.binary_count += 1;
        self.next_input += category.count;
    }

    /// Takes a block with one input for each possibility of the category, and sets the actual one to `value`,
    /// which should be roughly between -1 and 1.
    #[inline(always)]
    pub fn numeric(&mut self, category: Category, value: f64) {
        self.features.numeric[self.numeric_count % MAX_ACTIVE] =
            ((self.next_input + category.value) as u16, value as f32);
        // A zero is not counted, so the next feature overwrites it. This avoids a branch.
        self.numeric_count += usize::from(value != 0.0);
        self.next_input += category.count;
    }

    /// Takes one block of `inputs` inputs, and writes the features of every item to that same block. There
    /// may be any number of items, including none.
    #[inline(always)]
    pub fn write_each<T>(
        &mut self,
        inputs: usize,
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut FeatureWriter, T),
    ) {
        let first = self.next_input;
        for item in items {
            write(self, item);
            self.check_ends_by(first + inputs);
            self.next_input = first;
        }
        self.next_input = first + inputs;
    }
}

//! Features: the sparse input that a learned strategy's network gets for a position or a move.
//!
//! A *binary feature* is an input whose value is 1, and a *numeric feature* is an input with any other value.
//! A game doesn't number its inputs: it writes its features through a [`FeatureWriter`], always in the same
//! order, and each write takes the next block of inputs.

use std::ops::RangeInclusive;

/// The most binary features, and the most numeric features, that can be nonzero at once.
const MOST: usize = 256;

/// The nonzero inputs of a network. The arrays have a fixed size so that, for a game that always writes the
/// same number of features, the compiler can work out every position in them.
#[derive(Clone)]
pub struct Senses {
    marks: [u16; MOST],
    mark_count: usize,
    measures: [(u16, f32); MOST],
    measure_count: usize,
}

impl Default for Senses {
    fn default() -> Self {
        Self { marks: [0; MOST], mark_count: 0, measures: [(0, 0.0); MOST], measure_count: 0 }
    }
}

impl Senses {
    pub fn clear(&mut self) {
        (self.mark_count, self.measure_count) = (0, 0);
    }

    /// The inputs whose value is 1.
    pub fn marks(&self) -> &[u16] {
        &self.marks[..self.mark_count]
    }

    /// The numeric inputs, with their values. Every input that is in neither list is 0.
    pub fn measures(&self) -> &[(u16, f32)] {
        &self.measures[..self.measure_count]
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.mark_count, self.measure_count) = (other.mark_count, other.measure_count);
        self.marks[..other.mark_count].copy_from_slice(other.marks());
        self.measures[..other.measure_count].copy_from_slice(other.measures());
    }

    /// Sets one input by its number, for a game whose layout is known only at run time. Features beyond the
    /// capacity of [`MAX_ACTIVE`] are dropped.
    pub fn add(&mut self, input: usize, value: f32) {
        if value == 1.0 && self.mark_count < MOST {
            self.marks[self.mark_count] = input as u16;
            self.mark_count += 1;
        } else if value != 0.0 && self.measure_count < MOST {
            self.measures[self.measure_count] = (input as u16, value);
            self.measure_count += 1;
        }
    }

    /// Returns a writer whose first block of inputs begins at input number `first`.
    pub fn starting_at(&mut self, first: usize) -> Sensing<'_> {
        Sensing { marks: self.mark_count, measures: self.measure_count, senses: self, next: first }
    }
}

/// Receives the features of a position or a move.
pub trait Mind {
    /// The buffer to write features to.
    fn senses(&mut self) -> &mut Senses;

    /// Writes a group of features that many positions share. A sink may reuse its work from an earlier call
    /// with the same key and skip `write`, so the key must determine the features completely.
    fn recognise(&mut self, _key: [u64; 3], write: impl FnOnce(&mut Senses)) {
        write(self.senses());
    }
}

impl Mind for Senses {
    fn senses(&mut self) -> &mut Senses {
        self
    }
}

/// Appends features to a [`Features`], giving each one the next unused block of inputs.
pub struct Sensing<'a> {
    senses: &'a mut Senses,
    /// The first input of the next block.
    next: usize,
    /// The two counts are copied back when the writer is dropped, so that until then they can stay in
    /// registers.
    marks: usize,
    measures: usize,
}

impl Drop for Sensing<'_> {
    fn drop(&mut self) {
        debug_assert!(self.marks.max(self.measures) <= MOST, "too many inputs at once");
        (self.senses.mark_count, self.senses.measure_count) = (self.marks, self.measures);
    }
}

/// A categorical value: one of `count` possibilities, each of which gets its own input.
#[derive(Clone, Copy)]
pub struct Case {
    number: usize,
    of: usize,
}

impl Case {
    /// A category with one possibility for each integer in `range`. A value outside the range counts as the
    /// nearer end.
    #[inline(always)]
    pub fn within(value: i32, range: RangeInclusive<i32>) -> Self {
        let (low, high) = range.into_inner();
        Self { number: (value.clamp(low, high) - low) as usize, of: (high - low + 1) as usize }
    }

    pub fn whether(holds: bool) -> Self {
        Self { number: holds.into(), of: 2 }
    }

    /// Crosses two categories, so that each combination of their values has its own input.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { number: self.number * other.of + other.number, of: self.of * other.of }
    }
}

impl Sensing<'_> {
    /// In test builds, asserts that the blocks so far use no input from `end` on.
    #[inline(always)]
    pub fn check_ends_by(&self, end: usize) {
        debug_assert!(self.next <= end, "{} inputs too many", self.next - end);
    }

    /// Takes a block with one input for each possibility of the category, and sets the actual one to 1.
    #[inline(always)]
    pub fn mark(&mut self, category: Case) {
        self.senses.marks[self.marks % MOST] = (self.next + category.number) as u16;
        self.marks += 1;
        self.next += category.of;
    }

    /// Takes a block with one input for each possibility of the category, and sets the actual one to `value`,
    /// which should be roughly between -1 and 1.
    #[inline(always)]
    pub fn measure(&mut self, category: Case, value: f64) {
        self.senses.measures[self.measures % MOST] = ((self.next + category.number) as u16, value as f32);
        self.measures += usize::from(value != 0.0);
        self.next += category.of;
    }

    /// Takes one block of `inputs` inputs, and writes the features of every item to that same block. There
    /// may be any number of items, including none.
    #[inline(always)]
    pub fn each<T>(
        &mut self,
        inputs: usize,
        items: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Sensing, T),
    ) {
        let first = self.next;
        for item in items {
            write(self, item);
            self.check_ends_by(first + inputs);
            self.next = first;
        }
        self.next = first + inputs;
    }
}

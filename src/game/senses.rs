//! What a learned player is shown of a position or a move: some of a fixed list of inputs.
//!
//! A game lays its inputs out just by naming them, always in the same order.

use std::ops::RangeInclusive;

/// The most inputs of each sort that can be other than 0 at once.
const MOST: usize = 256;

/// Fixed arrays, so that for a game that always names as many inputs there is no counting left to do.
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

    /// The inputs that are 1.
    pub fn marks(&self) -> &[u16] {
        &self.marks[..self.mark_count]
    }

    /// Those that have another value. The rest are 0.
    pub fn measures(&self) -> &[(u16, f32)] {
        &self.measures[..self.measure_count]
    }

    pub fn copy_from(&mut self, other: &Self) {
        (self.mark_count, self.measure_count) = (other.mark_count, other.measure_count);
        self.marks[..other.mark_count].copy_from_slice(other.marks());
        self.measures[..other.measure_count].copy_from_slice(other.measures());
    }

    /// For a game whose layout is known only at run time. Past the most that there can be, it is lost.
    pub fn add(&mut self, input: usize, value: f32) {
        if value == 1.0 && self.mark_count < MOST {
            self.marks[self.mark_count] = input as u16;
            self.mark_count += 1;
        } else if value != 0.0 && self.measure_count < MOST {
            self.measures[self.measure_count] = (input as u16, value);
            self.measure_count += 1;
        }
    }

    /// Names inputs from `first` on.
    pub fn starting_at(&mut self, first: usize) -> Sensing<'_> {
        Sensing { marks: self.mark_count, measures: self.measure_count, senses: self, next: first }
    }
}

/// Takes in a position or a move.
pub trait Mind {
    fn senses(&mut self) -> &mut Senses;

    /// For a part that many positions share, which need not be sensed again. `key` must settle it.
    fn recognise(&mut self, _key: [u64; 3], sense: impl FnOnce(&mut Senses)) {
        sense(self.senses());
    }
}

impl Mind for Senses {
    fn senses(&mut self) -> &mut Senses {
        self
    }
}

pub struct Sensing<'a> {
    senses: &'a mut Senses,
    next: usize,
    /// The counts are kept here until it is dropped, so that they stay in registers.
    marks: usize,
    measures: usize,
}

impl Drop for Sensing<'_> {
    fn drop(&mut self) {
        assert!(!cfg!(for_tests) || self.marks.max(self.measures) <= MOST, "too many inputs at once");
        (self.senses.mark_count, self.senses.measure_count) = (self.marks, self.measures);
    }
}

/// One of a few things that can be so.
#[derive(Clone, Copy)]
pub struct Case {
    number: usize,
    of: usize,
}

impl Case {
    /// A value outside the range counts as its nearer end.
    #[inline(always)]
    pub fn within(value: i32, range: RangeInclusive<i32>) -> Self {
        let (low, high) = range.into_inner();
        Self { number: (value.clamp(low, high) - low) as usize, of: (high - low + 1) as usize }
    }

    pub fn whether(holds: bool) -> Self {
        Self { number: holds.into(), of: 2 }
    }

    /// Both together, so that each combination has an input of its own.
    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self { number: self.number * other.of + other.number, of: self.of * other.of }
    }
}

impl Sensing<'_> {
    /// The inputs from `end` on belong to something else.
    #[inline(always)]
    pub fn check_ends_by(&self, end: usize) {
        assert!(!cfg!(for_tests) || self.next <= end, "{} inputs too many", self.next - end);
    }

    #[inline(always)]
    pub fn mark(&mut self, case: Case) {
        self.senses.marks[self.marks % MOST] = (self.next + case.number) as u16;
        self.marks += 1;
        self.next += case.of;
    }

    /// A number of about -1 to 1, with an input of its own for each case.
    #[inline(always)]
    pub fn measure(&mut self, case: Case, value: f64) {
        self.senses.measures[self.measures % MOST] = ((self.next + case.number) as u16, value as f32);
        self.measures += usize::from(value != 0.0);
        self.next += case.of;
    }

    /// Senses any number of like things, none too, on the same `inputs`.
    #[inline(always)]
    pub fn each<T>(
        &mut self,
        inputs: usize,
        things: impl Iterator<Item = T>,
        mut sense: impl FnMut(&mut Sensing, T),
    ) {
        let first = self.next;
        for thing in things {
            sense(self, thing);
            self.check_ends_by(first + inputs);
            self.next = first;
        }
        self.next = first + inputs;
    }
}

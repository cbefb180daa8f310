//! Integer expressions that have been parsed and checked, and their evaluation. A [`Number`] is kept as a
//! flat weighted sum, which is far quicker to evaluate than a tree and shows directly how it depends on the
//! move.

use super::{FactReference, Varies};

/// The index and group of the move that an expression is evaluated for. Use the default if there is no move.
#[derive(Clone, Copy, Default)]
pub struct TestedMove {
    pub index: i64,
    pub group: i64,
}

/// An integer expression, as the sum of a constant and weighted terms. All arithmetic wraps, which still
/// gives the true value because the parser has proved that the result fits in 64 bits.
#[derive(Clone)]
pub struct Number<F> {
    pub constant: i64,
    /// The weight of the tested move's index.
    pub per_index: i64,
    /// The weight of the tested move's group.
    pub per_group: i64,
    /// The facts in the sum, each with its weight.
    pub facts: Vec<(i64, FactReference<F>)>,
    /// The terms that are not linear, each as a weight, an operation and two operands.
    pub nested: Vec<(i64, Operation, Number<F>, Number<F>)>,
    /// A lower and an upper bound on the value, found by interval arithmetic.
    pub bounds: (i128, i128),
}

/// An operation on two numbers that can't be flattened into a weighted sum.
#[derive(Clone, Copy)]
pub enum Operation {
    Times,
    Min,
    Max,
}

impl Operation {
    fn apply(self, left: i64, right: i64) -> i64 {
        match self {
            Self::Times => left.wrapping_mul(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        }
    }
}

impl<F: Copy + PartialEq> Number<F> {
    pub fn constant(value: i64) -> Self {
        let bounds = (value.into(), value.into());
        Self { constant: value, per_index: 0, per_group: 0, facts: Vec::new(), nested: Vec::new(), bounds }
    }

    pub fn fact(reading: FactReference<F>) -> Self {
        let bounds = ((*reading.range.start()).into(), (*reading.range.end()).into());
        Self { facts: vec![(1, reading)], bounds, ..Self::constant(0) }
    }

    /// Whether every possible value fits in an `i64`.
    pub fn fits_in_i64(&self) -> bool {
        [self.bounds.0, self.bounds.1].iter().all(|&bound| i64::try_from(bound).is_ok())
    }

    /// The value, if it depends on no fact and no move.
    pub fn as_constant(&self) -> Option<i64> {
        (self.per_index == 0 && self.per_group == 0 && self.facts.is_empty() && self.nested.is_empty())
            .then_some(self.constant)
    }

    pub fn plus(mut self, other: Self) -> Self {
        self.constant = self.constant.wrapping_add(other.constant);
        self.per_index = self.per_index.wrapping_add(other.per_index);
        self.per_group = self.per_group.wrapping_add(other.per_group);
        self.facts.extend(other.facts);
        self.nested.extend(other.nested);
        self.bounds = (self.bounds.0 + other.bounds.0, self.bounds.1 + other.bounds.1);
        self
    }

    pub fn scaled(mut self, factor: i64) -> Self {
        let terms = self
            .facts
            .iter_mut()
            .map(|term| &mut term.0)
            .chain(self.nested.iter_mut().map(|term| &mut term.0));
        for weight in terms.chain([&mut self.constant, &mut self.per_index, &mut self.per_group]) {
            *weight = weight.wrapping_mul(factor);
        }
        let (from, to) = (self.bounds.0 * i128::from(factor), self.bounds.1 * i128::from(factor));
        self.bounds = (from.min(to), from.max(to));
        self
    }

    /// Applies `operation` to two numbers. Constants are folded, so that the result stays linear if it can.
    pub fn combined(self, operation: Operation, other: Self) -> Self {
        let ((low, high), (other_low, other_high)) = (self.bounds, other.bounds);
        let bounds = match (operation, self.as_constant(), other.as_constant()) {
            (Operation::Times, Some(factor), _) => return other.scaled(factor),
            (Operation::Times, _, Some(factor)) => return self.scaled(factor),
            (_, Some(left), Some(right)) => return Self::constant(operation.apply(left, right)),
            (Operation::Min, ..) => (low.min(other_low), high.min(other_high)),
            (Operation::Max, ..) => (low.max(other_low), high.max(other_high)),
            (Operation::Times, ..) => {
                let corners = [low * other_low, low * other_high, high * other_low, high * other_high];
                corners
                    .into_iter()
                    .fold((i128::MAX, i128::MIN), |(low, high), corner| (low.min(corner), high.max(corner)))
            }
        };
        Self { nested: vec![(1, operation, self, other)], bounds, ..Self::constant(0) }
    }

    /// How the value differs among the legal moves of one decision.
    pub fn varies(&self) -> Varies {
        let own = if self.per_index != 0 {
            Varies::ByMove
        } else if self.per_group != 0 {
            Varies::ByGroup
        } else {
            Varies::Never
        };
        let nested = self.nested.iter().map(|(_, _, left, right)| left.varies().max(right.varies()));
        self.facts.iter().map(|(_, reading)| reading.varies).chain(nested).fold(own, Varies::max)
    }

    /// Appends every mention of a fact to `readings`.
    pub fn collect_readings<'a>(&'a self, readings: &mut Vec<&'a FactReference<F>>) {
        readings.extend(self.facts.iter().map(|(_, reading)| reading));
        for (_, _, left, right) in &self.nested {
            left.collect_readings(readings);
            right.collect_readings(readings);
        }
    }

    /// Evaluates the number for one move. `read` gives the value of a fact for that move.
    #[inline(always)]
    pub fn value(&self, tested: TestedMove, read: &impl Fn(F) -> i64) -> i64 {
        let mut sum = self.linear_part(tested, read);
        for (weight, operation, left, right) in &self.nested {
            let term = operation.apply(left.inner_value(tested, read), right.inner_value(tested, read));
            sum = sum.wrapping_add(weight.wrapping_mul(term));
        }
        sum
    }

    /// Evaluates an operand of a nested term. Recursion can't be inlined, so it begins only where terms are
    /// nested twice.
    #[inline(always)]
    fn inner_value(&self, tested: TestedMove, read: &impl Fn(F) -> i64) -> i64 {
        if self.nested.is_empty() { self.linear_part(tested, read) } else { self.deep_value(tested, read) }
    }

    #[inline(never)]
    fn deep_value(&self, tested: TestedMove, read: &impl Fn(F) -> i64) -> i64 {
        self.value(tested, read)
    }

    /// The sum of everything except the nested terms.
    #[inline(always)]
    fn linear_part(&self, tested: TestedMove, read: &impl Fn(F) -> i64) -> i64 {
        let own =
            self.per_index.wrapping_mul(tested.index).wrapping_add(self.per_group.wrapping_mul(tested.group));
        let mut sum = self.constant.wrapping_add(own);
        for (weight, reading) in &self.facts {
            sum = sum.wrapping_add(weight.wrapping_mul(read(reading.fact)));
        }
        sum
    }
}

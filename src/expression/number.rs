//! Checked numbers. A number is kept as a flat sum, which is far quicker to work out than a
//! tree, and shows at once how it depends on the move.

use super::{Reading, Varies};

/// The move under test, where there is one.
#[derive(Clone, Copy, Default)]
pub struct Tested {
    pub index: i64,
    pub group: i64,
}

/// All arithmetic wraps. That gives the true value, since the parser has shown that it fits 64 bits.
#[derive(Clone)]
pub struct Number<F> {
    pub constant: i64,
    pub per_index: i64,
    pub per_group: i64,
    pub facts: Vec<(i64, Reading<F>)>,
    /// Weighted terms that are not linear.
    pub nested: Vec<(i64, Operation, Number<F>, Number<F>)>,
    /// No value lies outside these.
    pub bounds: (i128, i128),
}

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

    pub fn fact(reading: Reading<F>) -> Self {
        let bounds = ((*reading.range.start()).into(), (*reading.range.end()).into());
        Self { facts: vec![(1, reading)], bounds, ..Self::constant(0) }
    }

    pub fn fits(&self) -> bool {
        [self.bounds.0, self.bounds.1].iter().all(|&bound| i64::try_from(bound).is_ok())
    }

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

    /// Every mention of a fact.
    pub fn collect_readings<'a>(&'a self, readings: &mut Vec<&'a Reading<F>>) {
        readings.extend(self.facts.iter().map(|(_, reading)| reading));
        for (_, _, left, right) in &self.nested {
            left.collect_readings(readings);
            right.collect_readings(readings);
        }
    }

    /// The value for one move, where `read` gives that move's facts.
    #[inline(always)]
    pub fn value(&self, tested: Tested, read: &impl Fn(F) -> i64) -> i64 {
        let mut sum = self.linear_part(tested, read);
        for (weight, operation, left, right) in &self.nested {
            let term = operation.apply(left.inner_value(tested, read), right.inner_value(tested, read));
            sum = sum.wrapping_add(weight.wrapping_mul(term));
        }
        sum
    }

    /// Recursion can't be inlined, so it begins only where terms are nested twice.
    #[inline(always)]
    fn inner_value(&self, tested: Tested, read: &impl Fn(F) -> i64) -> i64 {
        if self.nested.is_empty() { self.linear_part(tested, read) } else { self.deep_value(tested, read) }
    }

    #[inline(never)]
    fn deep_value(&self, tested: Tested, read: &impl Fn(F) -> i64) -> i64 {
        self.value(tested, read)
    }

    #[inline(always)]
    fn linear_part(&self, tested: Tested, read: &impl Fn(F) -> i64) -> i64 {
        let own =
            self.per_index.wrapping_mul(tested.index).wrapping_add(self.per_group.wrapping_mul(tested.group));
        let mut sum = self.constant.wrapping_add(own);
        for (weight, reading) in &self.facts {
            sum = sum.wrapping_add(weight.wrapping_mul(read(reading.fact)));
        }
        sum
    }
}

//! Conditions that have been parsed and type-checked, and their evaluation. A condition is a tree of `and`,
//! `or` and `not` over comparisons of [`Number`]s and `chance(percent)` tests.

use std::cmp::Ordering;

use super::{FactReference, Number, TestedMove};

/// A comparison operator, stored as the interval of differences (left minus right) that it accepts: `from` to
/// `from + span`. The interval wraps around for `!=`, so every operator is tested in the same way, without a
/// branch.
#[derive(Clone, Copy)]
pub struct Comparison {
    from: i64,
    span: u64,
}

impl Comparison {
    pub const UNEQUAL: Self = Self::accepting(1, -1);

    const fn accepting(from: i64, to: i64) -> Self {
        Self { from, span: to.wrapping_sub(from) as u64 }
    }

    /// Parses an operator such as `<=`. Returns `None` for any other text.
    pub fn from_operator(operator: &str) -> Option<Self> {
        Some(match operator {
            "<" => Self::accepting(i64::MIN, -1),
            "<=" => Self::accepting(i64::MIN, 0),
            "==" => Self::accepting(0, 0),
            "!=" => Self::UNEQUAL,
            ">=" => Self::accepting(0, i64::MAX),
            ">" => Self::accepting(1, i64::MAX),
            _ => return None,
        })
    }

    /// Whether the comparison is true of two values that have this ordering.
    pub fn holds(self, ordering: Ordering) -> bool {
        self.holds_against_zero(ordering as i64)
    }

    /// Whether the comparison is true with `value` on the left and 0 on the right.
    pub fn holds_against_zero(self, value: i64) -> bool {
        value.wrapping_sub(self.from) as u64 <= self.span
    }
}

/// An expression that is true or false.
#[derive(Clone)]
pub enum Condition<F> {
    Compare(Number<F>, Comparison, Number<F>),
    /// True at random, with this probability in percent.
    Chance(Number<F>),
    Not(Box<Condition<F>>),
    All(Vec<Condition<F>>),
    Any(Vec<Condition<F>>),
}

impl<F: Copy + PartialEq> Condition<F> {
    /// Appends every mention of a fact to `readings`.
    pub fn collect_readings<'a>(&'a self, readings: &mut Vec<&'a FactReference<F>>) {
        match self {
            Self::Compare(left, _, right) => {
                left.collect_readings(readings);
                right.collect_readings(readings);
            }
            Self::Chance(percent) => percent.collect_readings(readings),
            Self::Not(inner) => inner.collect_readings(readings),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.collect_readings(readings);
                }
            }
        }
    }

    /// Whether the condition contains a `chance` test.
    pub fn has_chance(&self) -> bool {
        match self {
            Self::Compare(..) => false,
            Self::Chance(_) => true,
            Self::Not(inner) => inner.has_chance(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::has_chance),
        }
    }

    /// A warning for each `chance` test whose percentage is a constant outside 0 to 100.
    pub fn impossible_chances(&self) -> Vec<String> {
        match self {
            Self::Compare(..) => Vec::new(),
            Self::Chance(percent) => match percent.as_constant() {
                Some(percent) if !(0..=100).contains(&percent) => {
                    let when = if percent > 0 { "always" } else { "never" };
                    vec![format!("`chance({percent})` {when} holds: a chance is in percent, from 0 to 100.")]
                }
                _ => Vec::new(),
            },
            Self::Not(inner) => inner.impossible_chances(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::impossible_chances).collect(),
        }
    }

    /// Evaluates the condition for one move, from left to right with short-circuiting. `read` gives a fact's
    /// value, and `chance` draws whether something with the given percentage happens.
    pub fn holds(
        &self,
        tested: TestedMove,
        read: &impl Fn(F) -> i64,
        chance: &mut impl FnMut(i64) -> bool,
    ) -> bool {
        match self {
            Self::Compare(left, comparison, right) => {
                comparison.holds(left.value(tested, read).cmp(&right.value(tested, read)))
            }
            Self::Chance(percent) => chance(percent.value(tested, read)),
            Self::Not(inner) => !inner.holds(tested, read, chance),
            Self::All(parts) => parts.iter().all(|part| part.holds(tested, read, chance)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(tested, read, chance)),
        }
    }
}

//! Checked conditions.

use std::cmp::Ordering;

use super::{Number, Reading, Tested};

/// The differences that a comparison accepts: `span` more after `from`, wrapping round for `!=`.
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

    pub fn from_sign(sign: &str) -> Option<Self> {
        Some(match sign {
            "<" => Self::accepting(i64::MIN, -1),
            "<=" => Self::accepting(i64::MIN, 0),
            "==" => Self::accepting(0, 0),
            "!=" => Self::UNEQUAL,
            ">=" => Self::accepting(0, i64::MAX),
            ">" => Self::accepting(1, i64::MAX),
            _ => return None,
        })
    }

    pub fn holds(self, ordering: Ordering) -> bool {
        self.holds_against_zero(ordering as i64)
    }

    pub fn holds_against_zero(self, value: i64) -> bool {
        value.wrapping_sub(self.from) as u64 <= self.span
    }
}

#[derive(Clone)]
pub enum Condition<F> {
    Compare(Number<F>, Comparison, Number<F>),
    Chance(Number<F>),
    Not(Box<Condition<F>>),
    All(Vec<Condition<F>>),
    Any(Vec<Condition<F>>),
}

impl<F: Copy + PartialEq> Condition<F> {
    pub fn collect_readings<'a>(&'a self, readings: &mut Vec<&'a Reading<F>>) {
        match self {
            Self::Compare(left, _, right) => {
                [left, right].iter().for_each(|side| side.collect_readings(readings))
            }
            Self::Chance(percent) => percent.collect_readings(readings),
            Self::Not(inner) => inner.collect_readings(readings),
            Self::All(parts) | Self::Any(parts) => {
                parts.iter().for_each(|part| part.collect_readings(readings))
            }
        }
    }

    pub fn has_chance(&self) -> bool {
        match self {
            Self::Compare(..) => false,
            Self::Chance(_) => true,
            Self::Not(inner) => inner.has_chance(),
            Self::All(parts) | Self::Any(parts) => parts.iter().any(Self::has_chance),
        }
    }

    /// A sentence's end for each `chance` whose percentage is fixed, and can't be one.
    pub fn impossible_chances(&self) -> Vec<String> {
        match self {
            Self::Compare(..) => Vec::new(),
            Self::Chance(percent) => {
                let percent = percent.as_constant().filter(|percent| !(0..=100).contains(percent));
                Vec::from_iter(percent.map(|percent| {
                    let when = if percent > 0 { "always" } else { "never" };
                    format!("`chance({percent})` {when} holds: a chance is in percent, from 0 to 100.")
                }))
            }
            Self::Not(inner) => inner.impossible_chances(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::impossible_chances).collect(),
        }
    }

    /// `chance` tells whether something of so many percent comes about.
    pub fn holds(
        &self,
        tested: Tested,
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

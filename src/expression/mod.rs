//! The small expression language of priority-list lines and card conditions: integers, arithmetic,
//! comparisons, `and`, `or`, `not` and `chance`.
//!
//! [`Tokens`] splits a text, and a [`NameResolver`] parses the tokens into a [`Number`] or a [`Condition`].
//! The module knows no game: the resolver says what each name means, and `F` throughout is the caller's type
//! of fact.

mod condition;
mod number;
mod parse;
mod tokens;

use std::ops::RangeInclusive;

pub use condition::{Comparison, Condition};
pub use number::{Number, TestedMove};
pub use parse::{Expression, KEYWORDS, NameResolver};
pub use tokens::{Token, Tokens, is_name};

/// A fact that an expression reads, with what is known about it before any game is played.
#[derive(Clone, PartialEq)]
pub struct FactReference<F> {
    pub fact: F,
    pub varies: Varies,
    /// Every value that the fact can have lies in this range.
    pub range: RangeInclusive<i64>,
}

/// How a value differs among the legal moves of one decision. The variants are in order of increasing
/// variation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Varies {
    /// The value is the same for every move.
    Never,
    /// The value is the same for moves in the same group.
    ByGroup,
    /// Each move may have its own value.
    ByMove,
}

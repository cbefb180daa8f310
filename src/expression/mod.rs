//! The numbers and conditions that strategy lines and cards are written with. It knows no game: whoever reads
//! one says what its names mean.

mod condition;
mod number;
mod parse;
mod tokens;

use std::ops::RangeInclusive;

pub use condition::{Comparison, Condition};
pub use number::{Number, Tested};
pub use parse::{Expression, KEYWORDS, Names};
pub use tokens::{Token, Tokens, is_name};

/// A fact that an expression reads.
#[derive(Clone, PartialEq)]
pub struct Reading<F> {
    pub fact: F,
    pub varies: Varies,
    pub range: RangeInclusive<i64>,
}

/// How a value differs among the legal moves of one decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Varies {
    Never,
    ByGroup,
    ByMove,
}

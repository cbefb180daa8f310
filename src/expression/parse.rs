//! A recursive-descent parser for numbers and conditions. It checks types as it goes, and refuses a number
//! that could overflow 64 bits.
//!
//! From loosest to tightest, the operators are `or`, `and`, `not`, comparisons, `+` and `-`, `*`, and unary
//! minus.

use std::ops::Range;

use super::number::Operation;
use super::{Comparison, Condition, Number, Token, Tokens};
use crate::error::Result;
use crate::input::limits;
use crate::wording::thousands;

/// The words of the language itself, which can't be used as names.
pub const KEYWORDS: [&str; 7] = ["if", "and", "or", "not", "min", "max", "chance"];

/// A parsed expression of either type.
pub enum Expression<F> {
    Number(Number<F>),
    Condition(Condition<F>),
}

/// Says what the names in an expression mean, and provides the parser's entry points.
pub trait NameResolver: Sized {
    type Fact: Copy + PartialEq;

    /// The expression that a name stands for. The parser points any error at the name.
    fn meaning(&self, name: &str) -> Result<Expression<Self::Fact>>;

    /// Parses a number, and leaves any tokens after it unread.
    fn read_number(&self, tokens: &mut Tokens) -> Result<Number<Self::Fact>> {
        Parser { tokens, names: self, depth: 0 }.number(Parser::disjunction)
    }

    /// Parses a condition, and leaves any tokens after it unread.
    fn read_condition(&self, tokens: &mut Tokens) -> Result<Condition<Self::Fact>> {
        Parser { tokens, names: self, depth: 0 }.condition(Parser::disjunction)
    }
}

/// An expression, and the range of bytes that it was written in.
type Parsed<N> = (Expression<<N as NameResolver>::Fact>, Range<usize>);

struct Parser<'a, 'text, N> {
    tokens: &'a mut Tokens<'text>,
    names: &'a N,
    /// The current depth of nesting, which is limited so that no input can overflow the stack.
    depth: u64,
}

impl<N: NameResolver> Parser<'_, '_, N> {
    fn disjunction(&mut self) -> Result<Parsed<N>> {
        self.joined("or", Self::conjunction, Condition::Any)
    }

    fn conjunction(&mut self) -> Result<Parsed<N>> {
        self.joined("and", Self::negation, Condition::All)
    }

    /// Parses one or more `part`s separated by `word`, and combines several with `join`.
    fn joined(&mut self, word: &str, part: Production<Self, N>, join: Join<N::Fact>) -> Result<Parsed<N>> {
        let first = part(self)?;
        if self.tokens.peek() != word {
            return Ok(first);
        }
        let start = first.1.start;
        let mut parts = vec![self.as_condition(first)?];
        while self.tokens.take(word) {
            parts.push(self.condition(part)?);
        }
        Ok((Expression::Condition(join(parts)), self.tokens.span_since(start)))
    }

    fn negation(&mut self) -> Result<Parsed<N>> {
        let start = self.tokens.peek_nth(0).bytes.start;
        if !self.tokens.take("not") {
            return self.comparison();
        }
        let inner = self.nested(|parser| parser.condition(Self::negation))?;
        Ok((Expression::Condition(Condition::Not(Box::new(inner))), self.tokens.span_since(start)))
    }

    fn comparison(&mut self) -> Result<Parsed<N>> {
        let left = self.sum()?;
        let Some(comparison) = Comparison::from_operator(self.tokens.peek()) else { return Ok(left) };
        self.tokens.advance();
        let start = left.1.start;
        let compared = Condition::Compare(self.as_number(left)?, comparison, self.number(Self::sum)?);
        if Comparison::from_operator(self.tokens.peek()).is_some() {
            let sign = self.tokens.advance();
            return Err(self
                .tokens
                .error(sign.bytes, "comparisons don't chain")
                .help("write `a < b and b < c`"));
        }
        Ok((Expression::Condition(compared), self.tokens.span_since(start)))
    }

    fn sum(&mut self) -> Result<Parsed<N>> {
        let mut sum = self.product()?;
        while matches!(self.tokens.peek(), "+" | "-") {
            let start = sum.1.start;
            let sign = if self.tokens.advance().text == "+" { 1 } else { -1 };
            let total = self.as_number(sum)?.plus(self.number(Self::product)?.scaled(sign));
            sum = self.check_overflow(total, start)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Parsed<N>> {
        let mut product = self.unary_minus()?;
        while self.tokens.take("*") {
            let start = product.1.start;
            let total = self.as_number(product)?.combined(Operation::Times, self.number(Self::unary_minus)?);
            product = self.check_overflow(total, start)?;
        }
        Ok(product)
    }

    fn unary_minus(&mut self) -> Result<Parsed<N>> {
        let start = self.tokens.peek_nth(0).bytes.start;
        if !self.tokens.take("-") {
            return self.atom();
        }
        let negated = self.nested(|parser| parser.number(Self::unary_minus))?.scaled(-1);
        self.check_overflow(negated, start)
    }

    /// Parses a literal, a name, an expression in brackets, or a call of `chance`, `min` or `max`.
    fn atom(&mut self) -> Result<Parsed<N>> {
        let token = self.tokens.advance();
        let value = match token.text.as_str() {
            "(" => self.nested(Self::disjunction)?.0,
            "chance" => {
                self.tokens.expect("(", "`(`, as in chance(25)")?;
                Expression::Condition(Condition::Chance(
                    self.nested(|parser| parser.number(Self::disjunction))?,
                ))
            }
            name @ ("min" | "max") => {
                self.tokens.expect("(", "`(`, as in min(a, b)")?;
                let left = self.nested(|parser| parser.number(Self::disjunction))?;
                self.tokens.expect(",", "`,` and a second number")?;
                let right = self.nested(|parser| parser.number(Self::disjunction))?;
                Expression::Number(
                    left.combined(if name == "min" { Operation::Min } else { Operation::Max }, right),
                )
            }
            digits if digits.starts_with(|first: char| first.is_ascii_digit()) => {
                return Ok((self.literal(&token)?, token.bytes));
            }
            name if name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && !KEYWORDS.contains(&name) =>
            {
                let meaning = self.names.meaning(name);
                return Ok((
                    meaning.map_err(|error| self.tokens.point_at(token.bytes.clone(), error))?,
                    token.bytes,
                ));
            }
            _ => return Err(self.tokens.unexpected(&token, "a number, a fact or `(`")),
        };
        self.tokens.expect(")", "`)`")?;
        Ok((value, self.tokens.span_since(token.bytes.start)))
    }

    fn literal(&self, token: &Token) -> Result<Expression<N::Fact>> {
        let digits = token.text.replace('_', "");
        match digits.parse::<i64>() {
            Ok(value) if value <= limits::LITERAL => Ok(Expression::Number(Number::constant(value))),
            _ if digits.bytes().all(|digit| digit.is_ascii_digit()) => Err(self
                .tokens
                .error(
                    token.bytes.clone(),
                    format!("the number {}: the limit is {}", thousands(digits), thousands(limits::LITERAL)),
                )
                .help("use a smaller number")),
            _ => Err(self
                .tokens
                .error(token.bytes.clone(), format!("`{}` is not a whole number", token.text))
                .help("numbers are whole, and chances are in percent: 25, not 0.25")),
        }
    }

    /// Parses with `rule`, and requires the result to be a number.
    fn number(&mut self, rule: Production<Self, N>) -> Result<Number<N::Fact>> {
        let parsed = rule(self)?;
        self.as_number(parsed)
    }

    /// Parses with `rule`, and requires the result to be a condition.
    fn condition(&mut self, rule: Production<Self, N>) -> Result<Condition<N::Fact>> {
        let parsed = rule(self)?;
        self.as_condition(parsed)
    }

    fn as_number(&self, (value, bytes): Parsed<N>) -> Result<Number<N::Fact>> {
        match value {
            Expression::Number(number) => Ok(number),
            Expression::Condition(_) => Err(self
                .tokens
                .error(bytes, "this is a condition, where a number belongs")
                .help("put conditions after `if`, and join them with `and` or `or`")),
        }
    }

    fn as_condition(&self, (value, bytes): Parsed<N>) -> Result<Condition<N::Fact>> {
        match value {
            Expression::Condition(condition) => Ok(condition),
            Expression::Number(_) => Err(self
                .tokens
                .error(bytes, "this is a number, where a condition belongs")
                .help("compare it, as with `> 0`")),
        }
    }

    /// Accepts a number that was written from byte `start` on, unless it could overflow.
    fn check_overflow(&self, number: Number<N::Fact>, start: usize) -> Result<Parsed<N>> {
        if !number.fits_in_i64() {
            return Err(self
                .tokens
                .error(self.tokens.span_since(start), "this number could pass 64 bits")
                .help("use smaller factors"));
        }
        Ok((Expression::Number(number), self.tokens.span_since(start)))
    }

    /// Runs `rule` one level deeper, or fails at the limit on nesting.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        limits::check(self.depth, limits::NESTING, "levels of nesting").map_err(|error| {
            self.tokens.point_at(self.tokens.peek_nth(0).bytes.clone(), error).help("drop needless brackets")
        })?;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }
}

/// A method of the parser that parses one rule of the grammar.
type Production<P, N> = fn(&mut P) -> Result<Parsed<N>>;
type Join<F> = fn(Vec<Condition<F>>) -> Condition<F>;

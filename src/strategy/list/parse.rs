//! Parses one strategy line, and checks its names, its types and the size of its numbers.

use std::ops::Range;

use indexmap::IndexMap;

use super::expression::{Comparison, Condition, Number, Operation};
use super::tokens::{self, Token};
use crate::error::{Error, Result};
use crate::game::{FactEntry, Game, Meaning, Move, Varies};
use crate::input::{Node, limits};
use crate::wording::{closest, listed, suggestion, thousands};

pub const KEYWORDS: [&str; 10] =
    ["highest", "lowest", "any", "if", "and", "or", "not", "min", "max", "chance"];

pub struct Scope<'a, F> {
    pub decision: usize,
    pub facts: &'a [FactEntry<F>],
    pub params: &'a IndexMap<&'a str, i64>,
}

pub struct Line<F> {
    pub pick: Pick<F>,
    pub condition: Option<Condition<F>>,
}

pub enum Pick<F> {
    Word(Move),
    Any,
    Highest(Number<F>),
    Lowest(Number<F>),
}

pub fn line<G: Game>(node: &Node, scope: &Scope<G::Fact>) -> Result<Line<G::Fact>> {
    let text = node.text(G::DECISIONS[scope.decision].name)?;
    limits::check(text.chars().count(), limits::LINE_CHARS, "characters in a strategy line")
        .map_err(|error| error.at(&node.at).help("split it into several lines"))?;
    Parser::<G> { node, scope, tokens: tokens::split(node, text)?, next: 0, depth: 0, is_word_line: false }
        .line()
}

enum Value<F> {
    Number(Number<F>),
    Condition(Condition<F>),
}

/// A value and the bytes that it was written in.
type Parsed<G> = (Value<<G as Game>::Fact>, Range<usize>);

struct Parser<'a, G: Game> {
    node: &'a Node,
    scope: &'a Scope<'a, G::Fact>,
    tokens: Vec<Token>,
    next: usize,
    depth: u64,
    is_word_line: bool,
}

impl<G: Game> Parser<'_, G> {
    fn line(mut self) -> Result<Line<G::Fact>> {
        let decision = &G::DECISIONS[self.scope.decision];
        let first = self.advance();
        let pick = match (first.text.as_str(), decision.words.iter().position(|word| *word == first.text)) {
            (_, Some(word)) => Pick::Word(Move::word(word)),
            ("any" | "highest" | "lowest", _) if !decision.has_moves => {
                let cause = format!(
                    "`{}` has only words, so `{}` has nothing to choose from",
                    decision.name, first.text
                );
                return Err(self
                    .error(first.bytes, cause)
                    .help(format!("start with {}", listed(decision.words, "or", 9))));
            }
            ("any", _) => Pick::Any,
            ("highest", _) => Pick::Highest(self.number(Self::either)?),
            ("lowest", _) => Pick::Lowest(self.number(Self::either)?),
            (other, _) => {
                let picks = KEYWORDS[..3].iter().filter(|_| decision.has_moves);
                let remedy = suggestion(other, picks.chain(decision.words).copied());
                return Err(self
                    .error(first.bytes, format!("a line of `{}` can't start with `{other}`", decision.name))
                    .help(remedy));
            }
        };
        self.is_word_line = matches!(pick, Pick::Word(_));
        let condition = if self.take("if") { Some(self.condition(Self::either)?) } else { None };
        self.expect(
            "",
            if condition.is_some() {
                "`and`, `or` or the end of the line"
            } else {
                "`if` or the end of the line"
            },
        )?;
        Ok(Line { pick, condition })
    }

    fn either(&mut self) -> Result<Parsed<G>> {
        self.joined("or", Self::both, Condition::Any)
    }

    fn both(&mut self) -> Result<Parsed<G>> {
        self.joined("and", Self::negation, Condition::All)
    }

    fn joined(&mut self, word: &str, part: Rule<Self, G>, join: Join<G::Fact>) -> Result<Parsed<G>> {
        let first = part(self)?;
        if self.peek() != word {
            return Ok(first);
        }
        let start = first.1.start;
        let mut parts = vec![self.as_condition(first)?];
        while self.take(word) {
            parts.push(self.condition(part)?);
        }
        Ok((Value::Condition(join(parts)), self.since(start)))
    }

    fn negation(&mut self) -> Result<Parsed<G>> {
        let start = self.tokens[self.next].bytes.start;
        if !self.take("not") {
            return self.comparison();
        }
        let inner = self.nested(|parser| parser.condition(Self::negation))?;
        Ok((Value::Condition(Condition::Not(Box::new(inner))), self.since(start)))
    }

    fn comparison(&mut self) -> Result<Parsed<G>> {
        let left = self.sum()?;
        let Some(comparison) = Comparison::from_sign(self.peek()) else { return Ok(left) };
        self.advance();
        let start = left.1.start;
        let compared = Condition::Compare(self.as_number(left)?, comparison, self.number(Self::sum)?);
        if Comparison::from_sign(self.peek()).is_some() {
            let sign = self.advance();
            return Err(self.error(sign.bytes, "comparisons don't chain").help("write `a < b and b < c`"));
        }
        Ok((Value::Condition(compared), self.since(start)))
    }

    fn sum(&mut self) -> Result<Parsed<G>> {
        let mut sum = self.product()?;
        while matches!(self.peek(), "+" | "-") {
            let (start, sign) = (sum.1.start, if self.advance().text == "+" { 1 } else { -1 });
            let total = self.as_number(sum)?.plus(self.number(Self::product)?.scaled(sign));
            sum = self.sized(total, start)?;
        }
        Ok(sum)
    }

    fn product(&mut self) -> Result<Parsed<G>> {
        let mut product = self.signed()?;
        while self.take("*") {
            let start = product.1.start;
            let total = self.as_number(product)?.combined(Operation::Times, self.number(Self::signed)?);
            product = self.sized(total, start)?;
        }
        Ok(product)
    }

    fn signed(&mut self) -> Result<Parsed<G>> {
        let start = self.tokens[self.next].bytes.start;
        if !self.take("-") {
            return self.atom();
        }
        let negated = self.nested(|parser| parser.number(Self::signed))?.scaled(-1);
        self.sized(negated, start)
    }

    fn atom(&mut self) -> Result<Parsed<G>> {
        let token = self.advance();
        let value = match token.text.as_str() {
            "(" => self.nested(Self::either)?.0,
            "chance" => {
                self.expect("(", "`(`, as in chance(25)")?;
                Value::Condition(Condition::Chance(self.nested(|parser| parser.number(Self::either))?))
            }
            name @ ("min" | "max") => {
                self.expect("(", "`(`, as in min(a, b)")?;
                let left = self.nested(|parser| parser.number(Self::either))?;
                self.expect(",", "`,` and a second number")?;
                let right = self.nested(|parser| parser.number(Self::either))?;
                Value::Number(
                    left.combined(if name == "min" { Operation::Min } else { Operation::Max }, right),
                )
            }
            digits if digits.starts_with(|first: char| first.is_ascii_digit()) => {
                return Ok((self.literal(&token)?, token.bytes));
            }
            name if name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                && !KEYWORDS.contains(&name) =>
            {
                return Ok((self.name(&token)?, token.bytes));
            }
            _ => return Err(self.unexpected(&token, "a number, a fact or `(`")),
        };
        self.expect(")", "`)`")?;
        Ok((value, self.since(token.bytes.start)))
    }

    fn literal(&self, token: &Token) -> Result<Value<G::Fact>> {
        let digits = token.text.replace('_', "");
        match digits.parse::<i64>() {
            Ok(value) if value <= limits::LITERAL => Ok(Value::Number(Number::constant(value))),
            _ if digits.bytes().all(|digit| digit.is_ascii_digit()) => Err(self
                .error(
                    token.bytes.clone(),
                    format!("the number {}: the limit is {}", thousands(digits), thousands(limits::LITERAL)),
                )
                .help("use a smaller number")),
            _ => Err(self
                .error(token.bytes.clone(), format!("`{}` is not a whole number", token.text))
                .help("numbers are whole, and chances are in percent: 25, not 0.25")),
        }
    }

    fn name(&self, token: &Token) -> Result<Value<G::Fact>> {
        let (Scope { decision, facts, params }, name) = (self.scope, token.text.as_str());
        if let Some(value) = params.get(name) {
            return Ok(Value::Number(Number::constant(*value)));
        }
        let error = |cause: String| self.error(token.bytes.clone(), cause);
        let known_here = || facts.iter().filter(|fact| fact.decisions >> decision & 1 == 1);
        let Some(fact) = known_here().find(|fact| fact.name == name) else {
            if facts.iter().any(|fact| fact.name == name) {
                let cause = format!("the decision `{}` can't know `{name}`", G::DECISIONS[*decision].name);
                return Err(
                    error(cause).help("use it in a decision that has it; docs/strategies.md lists them")
                );
            }
            let near =
                closest(name, known_here().map(|fact| fact.name.as_str()).chain(params.keys().copied()));
            let remedy = near
                .map_or("use a fact from docs/strategies.md, or declare it under [params]".into(), |near| {
                    format!("did you mean `{near}`?")
                });
            return Err(error(format!("`{name}` is neither a fact nor a param")).help(remedy));
        };
        let number = match &fact.meaning {
            Meaning::Constant(value) => Number::constant(*value),
            Meaning::Index => {
                Number { per_index: 1, bounds: (0, G::HIGHEST_INDEX as i128), ..Number::constant(0) }
            }
            Meaning::Group => {
                Number { per_group: 1, bounds: (0, G::GROUPS as i128 - 1), ..Number::constant(0) }
            }
            Meaning::Read(reading) => Number::fact(reading.clone()),
        };
        if self.is_word_line && number.varies() != Varies::Never {
            return Err(error(format!(
                "a line that yields a word can't know `{name}`, as no move is under test"
            ))
            .help("use a fact that is the same for every move"));
        }
        Ok(if fact.is_condition {
            Value::Condition(Condition::Compare(number, Comparison::UNEQUAL, Number::constant(0)))
        } else {
            Value::Number(number)
        })
    }

    fn number(&mut self, rule: Rule<Self, G>) -> Result<Number<G::Fact>> {
        let parsed = rule(self)?;
        self.as_number(parsed)
    }

    fn condition(&mut self, rule: Rule<Self, G>) -> Result<Condition<G::Fact>> {
        let parsed = rule(self)?;
        self.as_condition(parsed)
    }

    fn as_number(&self, (value, bytes): Parsed<G>) -> Result<Number<G::Fact>> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Condition(_) => Err(self
                .error(bytes, "this is a condition, where a number belongs")
                .help("put conditions after `if`, and join them with `and` or `or`")),
        }
    }

    fn as_condition(&self, (value, bytes): Parsed<G>) -> Result<Condition<G::Fact>> {
        match value {
            Value::Condition(condition) => Ok(condition),
            Value::Number(_) => Err(self
                .error(bytes, "this is a number, where a condition belongs")
                .help("compare it, as with `> 0`")),
        }
    }

    fn sized(&self, number: Number<G::Fact>, start: usize) -> Result<Parsed<G>> {
        if !number.fits() {
            return Err(self
                .error(self.since(start), "this number could pass 64 bits")
                .help("use smaller factors"));
        }
        Ok((Value::Number(number), self.since(start)))
    }

    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += 1;
        limits::check(self.depth, limits::NESTING, "levels of nesting")
            .map_err(|error| error.at(&self.node.at).help("split the line, or drop needless brackets"))?;
        let parsed = rule(self);
        self.depth -= 1;
        parsed
    }

    fn peek(&self) -> &str {
        &self.tokens[self.next].text
    }

    fn advance(&mut self) -> Token {
        let token = self.tokens[self.next].clone();
        self.next = (self.next + 1).min(self.tokens.len() - 1);
        token
    }

    fn take(&mut self, text: &str) -> bool {
        self.peek() == text && self.advance().text == text
    }

    fn expect(&mut self, text: &str, wanted: &str) -> Result<()> {
        let token = self.advance();
        if token.text == text { Ok(()) } else { Err(self.unexpected(&token, wanted)) }
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: usize) -> Range<usize> {
        start..self.tokens[self.next.saturating_sub(1)].bytes.end.max(start)
    }

    fn unexpected(&self, token: &Token, wanted: &str) -> Error {
        let cause = if token.text.is_empty() {
            "the line ends too soon".to_owned()
        } else {
            format!("`{}` can't stand here", token.text)
        };
        self.error(token.bytes.clone(), cause).help(format!("write {wanted}"))
    }

    fn error(&self, bytes: Range<usize>, cause: impl Into<String>) -> Error {
        self.node.part(bytes).error(cause)
    }
}

type Rule<P, G> = fn(&mut P) -> Result<Parsed<G>>;
type Join<F> = fn(Vec<Condition<F>>) -> Condition<F>;

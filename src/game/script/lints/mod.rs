//! Lints: checks for faults that Lua would run without complaint, and that would give a wrong result.
//!
//! They run once a scenario's cards are known, before the first game. A certain fault is an error, and a
//! likely one is a note. `conditions` and `comparisons` look for tests that can only come out one way, with
//! the help of `flow`; `loops` looks for a loop that skips cards, `players` for a list that is
//! taken for one player, `effects` for an effect or a token that doesn't exist, and `spelling` for a name that
//! is spelt in two ways.

mod comparisons;
mod conditions;
mod effects;
mod flow;
mod loops;
mod players;
mod spelling;

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};

use super::declaration::Declaration;
use super::declaration::cards::{Catalogue, FieldType};
use super::declaration::fields::Field;
use super::declaration::script::Script;
use super::syntax::{Id, Kind, Tree};
use crate::error::{Errors, Place, Result};
use crate::input::sheet::Entry;
use crate::wording::{shortened, with_full_stop};
use flow::{Flow, Type, Value, Values};

/// More findings than this would only bury the first ones.
const MAX_FINDINGS: usize = 100;

impl Script {
    /// Returns the notes, or all of the errors. `rows` has the row of each card that came from a sheet.
    pub fn lint(&self, cards: &Catalogue, rows: &IndexMap<String, Entry>) -> Result<IndexSet<String>> {
        let declared = &self.declared;
        let syntax = declared.code.syntax();
        let flow = Flow::of(syntax, declared, &cards.vocabulary);
        let mut findings = Findings::default();
        if let Some((tree, flow)) = syntax.tree.as_ref().zip(flow.as_ref()) {
            let linter = Linter { declared, cards, tree, flow };
            for lint in linter.all_lints().into_iter().take(MAX_FINDINGS) {
                findings.add(&linter, lint);
            }
        } else {
            findings.notes.insert(format!(
                "{} was not checked for tests that always come out the same, as it is very long or has \
                 Lua that the check can't read, such as a statement straight after `break`.",
                self.description.name
            ));
        }
        spelling::check(declared, cards, rows, flow.as_ref(), &mut findings);
        findings.errors.into_result()?;
        Ok(findings.notes)
    }
}

/// The errors and notes of all lints.
#[derive(Default)]
struct Findings {
    errors: Errors,
    notes: IndexSet<String>,
}

impl Findings {
    fn add(&mut self, linter: &Linter, Lint { at, cause, remedy, is_certain }: Lint) {
        let source = &linter.declared.code.source;
        let span = linter.tree.span(at);
        if is_certain {
            self.errors.push(Place::Span(source.clone(), span).error(cause).help(remedy));
        } else {
            let file = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
            let line = 1 + source.text[..span.start].matches('\n').count();
            self.notes.insert(format!("{file}, line {line}: {cause}; {}", with_full_stop(&remedy)));
        }
    }
}

/// A test that comes out one way, or that seems to.
struct Lint {
    at: Id,
    cause: String,
    remedy: String,
    /// A certain lint is an error, and any other is only a note.
    is_certain: bool,
}

impl Lint {
    fn new(at: Id, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), remedy: remedy.into(), is_certain: true }
    }

    /// Makes the lint a mere note unless `is_certain`, for a key whose owner may be no card or player.
    fn certain_if(self, is_certain: bool) -> Self {
        let cause = if is_certain { self.cause } else { format!("it seems that {}", self.cause) };
        Self { cause, is_certain, ..self }
    }
}

/// All that the lints of a script's tests consult.
struct Linter<'a> {
    declared: &'a Declaration,
    cards: &'a Catalogue,
    tree: &'a Tree,
    flow: &'a Flow<'a>,
}

/// An expression of which enough is known to lint it.
struct Subject<'a> {
    /// The expression as the script spells it.
    code: String,
    values: Values<'a>,
    types: BTreeSet<Type>,
    /// False for a key such as `x.power`, where `x` could not be traced and the key's name is all the
    /// evidence.
    /// A certain lint is an error, and any other is only a note.
    is_certain: bool,
}

impl<'a> Linter<'a> {
    fn all_lints(&self) -> Vec<Lint> {
        // A script that takes a list for a player would set off other lints, whose remedies would mislead.
        let mix_ups = self.player_mix_ups();
        if !mix_ups.is_empty() {
            return mix_ups;
        }
        [self.lints(), self.skipping_loops(), self.unknown_names()].into_iter().flatten().collect()
    }

    /// What `fields` says of the field at this position in the vocabulary.
    fn declared_field(&self, field: usize) -> Option<&'a Field> {
        self.declared.field(self.cards.vocabulary.fields.get_index(field)?.0)
    }

    /// Whether the expression is always a card's effect, or nil.
    fn is_an_effect(&self, subject: &Subject) -> bool {
        subject.field().is_some_and(|field| self.cards.vocabulary.fields[field] == FieldType::Effect)
    }

    /// The script's source for one expression.
    fn source(&self, id: Id) -> &'a str {
        &self.declared.code.source.text[self.tree.span(self.tree.unwrapped(id))]
    }

    /// An expression on one short line, for a message.
    fn code(&self, id: Id) -> String {
        let code = shortened(&self.declared.code.source.text[self.tree.span(id)], 60);
        code.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Returns `None` for an expression that may hold anything, or whose tests may well be meant to come out
    /// one way.
    fn subject(&self, id: Id) -> Option<Subject<'a>> {
        let mut values = self.flow.values(id);
        let is_certain = !values.remove(&Value::Unknown);
        let is_declared = values.iter().all(|value| value.is_declared());
        let is_opaque =
            |value: &Value| *value != Value::Nil && value.types(&self.cards.vocabulary).is_empty();
        let kind = self.tree.kind(self.tree.unwrapped(id));
        let is_left_alone = match *kind {
            _ if values.iter().any(is_opaque) => true,
            Kind::Index { .. } => !is_certain && !is_declared,
            _ if !is_certain => true,
            // A setting such as `local LIMIT = 10` is there to be edited, perhaps to `nil`.
            Kind::Variable(_) | Kind::Call { .. } if is_a_setting(&values) => true,
            // A function may allow for arguments that it is never given.
            Kind::Variable(variable) if self.tree.variables[variable].is_parameter => {
                let is_of_the_game = |value: &Value| {
                    value.is_declared()
                        || matches!(
                            value,
                            Value::Card | Value::Player | Value::Players | Value::Chosen(_) | Value::Nil
                        )
                };
                self.tree.variables[variable].assignments > 0 || !values.iter().all(is_of_the_game)
            }
            _ => false,
        };
        let types = values.iter().flat_map(|value| value.types(&self.cards.vocabulary)).copied().collect();
        (!is_left_alone && !values.is_empty()).then(|| Subject {
            code: self.code(id),
            values,
            types,
            is_certain,
        })
    }
}

/// Whether the only value is one literal, other than the 0 and the empty text that look false and are not.
fn is_a_setting(values: &Values) -> bool {
    match values.first().filter(|_| values.len() == 1) {
        Some(Value::NumberLiteral(bits)) => f64::from_bits(*bits) != 0.0,
        Some(Value::TextLiteral(text)) => !text.is_empty(),
        Some(Value::Flag(_)) => true,
        _ => false,
    }
}

impl Subject<'_> {
    fn is_a_pile(&self) -> bool {
        self.values.iter().eq([&Value::Pile])
    }

    /// The position of the card's field that the expression always is.
    fn field(&self) -> Option<usize> {
        let mut values = self.values.iter().filter(|value| !matches!(value, Value::Nil));
        if let (Some(Value::Field(field)), None) = (values.next(), values.next()) {
            Some(*field)
        } else {
            None
        }
    }

    /// What the expression is, such as "a number".
    fn noun(&self) -> String {
        if self.is_a_pile() {
            return "a pile".to_owned();
        }
        if self.values.iter().eq([&Value::Players]) {
            return "a list of players".to_owned();
        }
        let nouns: Vec<_> = self.types.iter().map(|found| found.noun()).collect();
        nouns.join(" or ")
    }
}

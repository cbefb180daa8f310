//! Lints one comparison: its sides may be of types that are never equal, or one may be out of the other's
//! reach.

use super::conditions::Sibling;
use super::flow::{Type, Value};
use super::spelling::is_a_typo_for;
use super::{Lint, Linter, Subject};
use crate::game::script::declaration::cards::FieldType;
use crate::game::script::declaration::fields::Field;
use crate::game::script::declaration::flags;
use crate::game::script::syntax::{Comparison, Id, Kind, Operator};
use crate::wording::{closest, suggestion};

impl Linter<'_> {
    /// Lints the comparison `id`. `siblings` are the operands that `and` or `or` join it to.
    pub(super) fn comparison(
        &self,
        id: Id,
        (comparison, left, right): (Comparison, Id, Id),
        siblings: &[Sibling],
    ) -> Option<Lint> {
        let lint_of_subject = |comparison: Comparison, subject: Id, other: Id| {
            if self.flag_in(subject).is_some() && self.is_also_tested_as_a_flag(subject, comparison, siblings)
            {
                return None;
            }
            self.flag_against_a_cell(id, subject, other)
                .or_else(|| {
                    self.against_nil(id, subject, other).filter(|_| !self.is_a_nil_guard(subject, siblings))
                })
                .or_else(|| self.against_a_new_table(id, subject, other))
                .or_else(|| self.out_of_range(id, comparison, subject, other))
                .or_else(|| self.unknown_text(id, subject, other).filter(|_| comparison.is_equality()))
                .or_else(|| self.different_types(id, subject, other))
        };
        // Each side that is not a literal takes a turn as the subject, the left first.
        self.misplaced_not(id, left, right)
            .or_else(|| self.against_itself(id, comparison, left, right))
            .or_else(|| {
                let forwards =
                    || lint_of_subject(comparison, left, right).filter(|_| !self.tree.is_literal(left));
                forwards().or_else(|| {
                    lint_of_subject(comparison.mirrored(), right, left)
                        .filter(|_| !self.tree.is_literal(right))
                })
            })
    }

    /// `not a == b`, which Lua reads as `(not a) == b`.
    fn misplaced_not(&self, id: Id, left: Id, right: Id) -> Option<Lint> {
        let Kind::Not(operand) = *self.tree.kind(left) else { return None };
        let values = self.flow.values(right);
        if values.is_empty() || values.iter().any(|value| value.types(&self.cards.vocabulary) == [Type::Flag])
        {
            return None;
        }
        let (operand, rest) = (self.code(operand), self.tree.span(left).end..self.tree.span(id).end);
        let rest = self.declared.code.source.text[rest].split_whitespace().collect::<Vec<_>>().join(" ");
        let cause =
            format!("this test always comes out the same, because `not` applies to `{operand}` alone");
        let remedy = format!("write `not ({operand} {rest})`; \"not equal\" is ~=");
        Some(Lint::new(id, cause, remedy).certain_if(!values.contains(&Value::Unknown)))
    }

    /// Finds a value that is compared with itself, as in `me.life > me.life`. A plain `x ~= x` is allowed, because
    /// that is Lua's test for "not a number".
    fn against_itself(&self, id: Id, comparison: Comparison, left: Id, right: Id) -> Option<Lint> {
        let is_deliberate = match self.tree.kind(left) {
            Kind::Variable(_) => comparison.is_equality() && self.flow.values(left).contains(&Value::Number),
            Kind::Index { .. } | Kind::Length(_) | Kind::Binary { .. } => false,
            _ => true,
        };
        (!is_deliberate && self.source(left) == self.source(right) && self.is_repeatable(left)).then(|| {
            let cause = format!(
                "this test always comes out the same, because it compares `{}` with itself",
                self.code(left)
            );
            Lint::new(id, cause, "change one side, perhaps to the other player's or the other card's")
        })
    }

    /// The name of a card's flag that the expression may be.
    fn flag_in(&self, id: Id) -> Option<&str> {
        self.flow.values(id).into_iter().find_map(|value| {
            let Value::Field(field) = value else { return None };
            let (key, form) = self.cards.vocabulary.fields.get_index(field)?;
            (*form == FieldType::Flag).then_some(key.as_str())
        })
    }

    /// Whether a neighbour tests the flag rightly, as in `x == true or x == "yes"`, which allows for any
    /// sheet.
    fn is_also_tested_as_a_flag(&self, flag: Id, comparison: Comparison, siblings: &[Sibling]) -> bool {
        // Joined in this way, a comparison that never finds its sides equal changes nothing.
        let harmless = if comparison == Comparison::Equal { Operator::Or } else { Operator::And };
        siblings.iter().filter(|sibling| sibling.operator == harmless).any(
            |&Sibling { id: sibling, .. }| {
                let tested = match (self.tree.comparison(sibling), self.tree.kind(sibling)) {
                    (Some((_, left, right)), _) if matches!(self.tree.kind(right), Kind::Flag(_)) => left,
                    (_, Kind::Not(operand)) => *operand,
                    _ => sibling,
                };
                self.source(tested) == self.source(flag)
            },
        )
    }

    /// `card.flying == "yes"`. This is an error wherever a flag may arrive, since the sheet does say "yes".
    fn flag_against_a_cell(&self, id: Id, subject: Id, other: Id) -> Option<Lint> {
        let key = self.flag_in(subject)?;
        let is_made_a_text = self.flow.values(subject).contains(&Value::Text);
        let is_a_cell = |value: &Value| match *value {
            Value::TextLiteral("true" | "false") if is_made_a_text => false,
            Value::TextLiteral(text) => text.parse::<i64>().is_err() && flags::is_a_flag_word(text),
            _ => false,
        };
        self.flow.values(other).iter().any(is_a_cell).then(|| {
            let cause =
                format!("`{key}` is a flag, so it is true or false and never equals {}", self.code(other));
            Lint::new(id, cause, flag_test(&format!("card.{key}")))
        })
    }

    /// `bonus[card.flying]`, where the table's keys are the sheet's words for the flag.
    pub(super) fn flag_as_a_key(&self, id: Id, owner: Id, key: Id) -> Option<Lint> {
        let flag = self.flag_in(key)?;
        let keys_of = |value| if let Value::Table(table) = value { self.flow.keys(table) } else { [].into() };
        let word = self.flow.values(owner).into_iter().flat_map(keys_of).find_map(|key| match key {
            Value::TextLiteral(text) if flags::is_a_flag_word(text) => Some(text),
            _ => None,
        })?;
        let cause = format!("`{flag}` is a flag, so it is true or false and never finds the key \"{word}\"");
        Some(Lint::new(id, cause, "write the table's keys as [true] and [false]"))
    }

    /// `card.skip ~= nil`, though a card that lacks the field has 0.
    fn against_nil(&self, id: Id, subject: Id, other: Id) -> Option<Lint> {
        if !matches!(self.tree.kind(other), Kind::Nil) {
            return None;
        }
        let subject = self.subject(subject).filter(|it| it.values.iter().all(|value| value.is_declared()))?;
        let cause = format!("`{}` is always {}, and never nil", subject.code, subject.noun());
        Some(Lint::new(id, cause, remedy_for(&subject)).certain_if(subject.is_certain))
    }

    /// `me.hand == {}`, though a table only ever equals itself.
    fn against_a_new_table(&self, id: Id, subject: Id, other: Id) -> Option<Lint> {
        let Kind::Table(entries) = self.tree.kind(self.tree.unwrapped(other)) else { return None };
        let code = self.code(subject);
        let remedy = match entries.len() {
            0 => format!("to see whether it is empty, write `#{code} == 0`"),
            _ => format!("compare one value at a time, as in `{code} == a or {code} == b`"),
        };
        Some(Lint::new(id, format!("nothing ever equals the new table `{}`", self.code(other)), remedy))
    }

    /// `#pile < 0`, or `roll(6) == 7`.
    fn out_of_range(&self, id: Id, comparison: Comparison, subject: Id, other: Id) -> Option<Lint> {
        let bound = self.tree.number(other)?;
        let assigned = self.tree.only_value(subject);
        let (low, high, reach) = self.range(assigned.unwrap_or(subject))?;
        // A test that comes out the same at both ends of the range and nearest the bound does so throughout.
        let samples = [low, high, bound.clamp(low, high)];
        let outcome = comparison.holds(low, bound);
        // The `die <= 6` of `die >= 5 and die <= 6` is only there for the reader.
        if outcome && assigned.is_some() {
            return None;
        }
        samples.iter().all(|&sample| comparison.holds(sample, bound) == outcome).then(|| {
            let how_often = if outcome { "always" } else { "never" };
            let cause = format!("this test is {how_often} true, because `{}` is {reach}", self.code(subject));
            Lint::new(id, cause, "check the number, and whether you mean <, <=, ==, >= or >")
        })
    }

    /// The lowest and the highest value of a size or a die, and the same in words.
    fn range(&self, id: Id) -> Option<(f64, f64, String)> {
        let (callee, arguments) = match self.tree.kind(self.tree.unwrapped(id)) {
            Kind::Length(_) if !self.flow.values(id).contains(&Value::Unknown) => {
                return Some((0.0, f64::MAX, "never below 0".to_owned()));
            }
            Kind::Call { callee, arguments } => (self.flow.values(*callee), arguments),
            _ => return None,
        };
        let is_a_die =
            |value: &Value| matches!(value, Value::Builtin("", "roll") | Value::Builtin("math", "random"));
        if callee.is_empty() || !callee.iter().all(is_a_die) {
            return None;
        }
        let (low, high) = match arguments[..] {
            [] => return Some((0.0, 1f64.next_down(), "a fraction from 0 to just under 1".to_owned())),
            [sides] => (1.0, self.tree.number(sides)?),
            [low, high] => (self.tree.number(low)?, self.tree.number(high)?),
            _ => return None,
        };
        (low < high).then(|| (low, high, format!("from {low} to {high}")))
    }

    /// A text that no card has, that no choice offers, or that is none of a part's words.
    fn unknown_text(&self, id: Id, subject: Id, other: Id) -> Option<Lint> {
        let text = self.tree.text(other)?;
        let subject = self.subject_among_words(subject)?;
        if let Some(field) = subject.field() {
            return self.text_of_no_card(id, &subject, field, text);
        }
        let mut words = Vec::new();
        for value in &subject.values {
            match *value {
                Value::Chosen(word) => words.push(word),
                Value::WordOf(part) => {
                    words.extend(self.declared.numbers[part].words.iter().map(String::as_str))
                }
                _ if value.types(&self.cards.vocabulary).contains(&Type::Text) => return None,
                _ => {}
            }
        }
        if words.is_empty() || words.contains(&text) || self.is_a_decision_word(&subject, text) {
            return None;
        }
        let code = &subject.code;
        let remedy = if subject.types.contains(&Type::Card) && self.cards.find(text).is_ok() {
            format!("for a card's name, write `{code}.name`")
        } else {
            suggestion(text, words)
        };
        Some(
            Lint::new(id, format!("`{code}` is never \"{text}\", and capitals count"), remedy)
                .certain_if(subject.is_certain),
        )
    }

    /// Like [`Self::subject`], but `choice.name` counts as a card's name even where the choice may be a word.
    fn subject_among_words(&self, id: Id) -> Option<Subject<'_>> {
        let mut subject = self.subject(id)?;
        if let Kind::Index { owner, .. } = *self.tree.kind(id) {
            subject.is_certain |= !self.flow.values(owner).contains(&Value::Unknown);
        }
        Some(subject)
    }

    /// A script may keep its test for a word of a decision that it doesn't offer at present.
    fn is_a_decision_word(&self, subject: &Subject, text: &str) -> bool {
        let may_be_a_choice = subject.values.iter().all(|value| !value.is_declared());
        may_be_a_choice && self.declared.decisions.iter().any(|decision| decision.words.contains(&text))
    }

    /// A text that no card has in `field`. Another sheet may have the text, so the fault is certain only
    /// where the text is near another that the script never tests.
    fn text_of_no_card(&self, id: Id, subject: &Subject, field: usize, text: &str) -> Option<Lint> {
        if let Some(Field::Word(words)) = self.declared_field(field) {
            let cause = format!("`{}` is never \"{text}\", and capitals count", subject.code);
            let lint = Lint::new(id, cause, suggestion(text, words.iter().map(String::as_str)));
            // In a fact, a card that the player can't see has the empty text.
            let is_possible = text.is_empty() || words.iter().any(|word| word == text);
            return (!is_possible).then(|| lint.certain_if(subject.is_certain));
        }
        let texts = self.cards.texts(field);
        if text.is_empty() || texts.contains(text) || !subject.types.contains(&Type::Text) {
            return None;
        }
        let (key, _) = self.cards.vocabulary.fields.get_index(field)?;
        let mut untested = texts.iter().filter(|other| !self.flow.compared_texts.contains(*other));
        let meant = untested.find(|other| is_a_typo_for(text, other));
        let remedy = match meant.copied().or_else(|| closest(text, texts.iter().copied())) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => suggestion(text, texts.iter().copied()),
        };
        let cause = format!("no card's `{key}` is \"{text}\", and capitals count");
        Some(Lint { is_certain: subject.is_certain && meant.is_some(), ..Lint::new(id, cause, remedy) })
    }

    /// `card.power == "2"`, or `me.hand == 0`.
    fn different_types(&self, id: Id, subject: Id, other: Id) -> Option<Lint> {
        let text = self.tree.text(other);
        let (subject, other) = (self.subject(subject)?, self.subject(other)?);
        if subject.types.is_empty() || other.types.is_empty() || !subject.types.is_disjoint(&other.types) {
            return None;
        }
        // A side that may be nil is often a variable that has yet to be given its other values.
        let may_be_nil = |side: &Subject| side.values.contains(&Value::Nil);
        if may_be_nil(&subject) && may_be_nil(&other)
            || text.is_some_and(|text| self.is_a_decision_word(&subject, text))
        {
            return None;
        }
        let cause = format!(
            "`{}` is {} and `{}` is {}, so comparing them always comes out the same",
            subject.code,
            subject.noun(),
            other.code,
            other.noun()
        );
        let remedy = remedy_for(if other.is_a_pile() { &other } else { &subject });
        Some(Lint::new(id, cause, remedy).certain_if(subject.is_certain && other.is_certain))
    }
}

/// How to test an expression of this type.
fn remedy_for(subject: &Subject) -> String {
    let code = &subject.code;
    match subject.types.first() {
        _ if subject.is_a_pile() => {
            format!("for its size write `#{code}`, as in `#{code} == 0`; its top card is `{code}[1]`")
        }
        Some(Type::Flag) if subject.field().is_some() => flag_test(code),
        Some(Type::Flag) => {
            format!("test `{code}` on its own, or with `not`; join two comparisons with `and`")
        }
        Some(Type::Number) => format!("compare it with a number, without quotes, as in `{code} > 0`"),
        Some(Type::Text) => format!("compare it with a text in quotes, as in `{code} ~= \"\"`"),
        Some(Type::Card) => format!("compare one of its fields, such as `{code}.name`"),
        Some(Type::Player) => {
            format!("compare it with a player, or compare one of its parts, such as `{code}.name`")
        }
        Some(Type::Function) if subject.field().is_some() => {
            format!(
                "test `{code}` on its own, or compare it with an effect itself, as in `{code} == effects.burn`"
            )
        }
        Some(Type::Function) => format!("call it, as in `{code}(...)`"),
        Some(Type::Table) | None => format!("compare one of its values, or its size `#{code}`"),
    }
}

fn flag_test(flag: &str) -> String {
    format!("write `if {flag} then` or `if not {flag} then`")
}

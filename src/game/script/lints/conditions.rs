//! Finds a script's tests, and lints the values that they use as true or false and the way that they are
//! joined.
//!
//! To Lua everything but `nil` and `false` is true, even 0, an empty text and an empty pile.

use super::flow::{Type, Value};
use super::{Lint, Linter, Subject};
use crate::game::script::declaration::cards::FieldType;
use crate::game::script::declaration::fields::Field;
use crate::game::script::syntax::{Comparison, Condition, Id, Kind, Operator};
use crate::wording::listed;

/// An operand or a branch is compared with at most this many neighbours, which keeps a huge script quick.
const MAX_NEIGHBOURS: usize = 16;

/// An operand that `and` or `or` joins to the expression that is being linted.
#[derive(Clone, Copy)]
pub struct Sibling {
    pub id: Id,
    /// `and` or `or`.
    pub operator: Operator,
}

impl Linter<'_> {
    /// Every lint in the script's tests, from the top down.
    pub(super) fn lints(&self) -> Vec<Lint> {
        let tree = self.tree;
        let mut lints = Vec::new();
        // For each expression: whether only its truth matters, and the operands that `and` or `or` join it
        // to.
        let mut is_tested = vec![false; tree.expressions.len()];
        let mut siblings: Vec<Vec<Sibling>> = vec![Vec::new(); tree.expressions.len()];
        for condition in &tree.conditions {
            let is_endless_loop = condition.is_of_while && tree.number(condition.test) == Some(1.0);
            is_tested[condition.test] = !is_endless_loop;
            lints.extend(self.repeated_branch(condition));
        }
        // Going backwards meets each expression before its parts.
        for id in (0..tree.expressions.len()).rev() {
            let own_siblings = std::mem::take(&mut siblings[id]);
            match *tree.kind(id) {
                Kind::Parentheses(inner) => {
                    is_tested[inner] = is_tested[id];
                    siblings[inner] = own_siblings;
                    continue;
                }
                Kind::Not(operand) => {
                    is_tested[operand] = true;
                    siblings[operand] = own_siblings;
                    continue;
                }
                Kind::Binary { operator: operator @ (Operator::And | Operator::Or), left, right } => {
                    is_tested[left] = is_tested[id] || operator == Operator::And;
                    is_tested[right] = is_tested[id];
                    lints.extend(self.contradiction(id, operator, left, right));
                    if operator == Operator::Or {
                        let lint = self.bare_alternative(id, left, right);
                        is_tested[right] &= lint.is_none();
                        lints.extend(
                            lint.or_else(|| self.unused_default(id, left, right).filter(|_| !is_tested[id])),
                        );
                    }
                    for (operand, other) in [(left, right), (right, left)] {
                        let joined = self.operands(other, operator).into_iter();
                        siblings[operand] = joined.map(|id| Sibling { id, operator }).collect();
                        siblings[operand].extend(own_siblings.iter().take(MAX_NEIGHBOURS));
                    }
                    continue;
                }
                Kind::Binary { operator: Operator::Compare(comparison), left, right } => {
                    lints.extend(self.comparison(id, (comparison, left, right), &own_siblings));
                }
                Kind::Index { owner, key } => lints.extend(self.flag_as_a_key(id, owner, key)),
                _ => {}
            }
            if is_tested[id] && !self.is_a_nil_guard(id, &own_siblings) {
                lints.extend(self.uncalled_function(id).or_else(|| self.always_true(id)));
            }
        }
        // In `not card.power == 0`, the fault is the whole comparison and not also `card.power`.
        lints.sort_by_key(|lint| (tree.span(lint.at).start, std::cmp::Reverse(tree.span(lint.at).end)));
        lints.dedup_by(|inner, outer| outer.is_certain && tree.span(inner.at).end <= tree.span(outer.at).end);
        lints
    }

    /// The last few operands of a chain such as `a or b or c`. Any other expression is a chain of one.
    fn operands(&self, mut chain: Id, wanted: Operator) -> Vec<Id> {
        let mut operands = Vec::new();
        while let Kind::Binary { operator, left, right } = *self.tree.kind(self.tree.unwrapped(chain))
            && operator == wanted
        {
            operands.push(right);
            if operands.len() == MAX_NEIGHBOURS {
                return operands;
            }
            chain = left;
        }
        operands.push(chain);
        operands
    }

    /// Whether `id` is tested only before a use of it, as in `card.power and card.power > 0`. Such a guard
    /// against nil is needless here, but harmless.
    pub(super) fn is_a_nil_guard(&self, id: Id, siblings: &[Sibling]) -> bool {
        // Whether `used` is the expression itself, its size, or something in it.
        let reads_the_guarded_value = |mut used: Id| loop {
            match *self.tree.kind(self.tree.unwrapped(used)) {
                _ if self.source(used) == self.source(id) => break true,
                Kind::Length(inner) | Kind::Index { owner: inner, .. } | Kind::Call { callee: inner, .. } => {
                    used = inner
                }
                _ => break false,
            }
        };
        let is_a_use = |operand: Id| match *self.tree.kind(self.tree.unwrapped(operand)) {
            Kind::Binary { operator: Operator::And | Operator::Or, .. } => false,
            Kind::Binary { left, right, .. } => {
                reads_the_guarded_value(left) || reads_the_guarded_value(right)
            }
            _ => reads_the_guarded_value(operand),
        };
        let later = siblings.iter().filter(|sibling| sibling.id > id);
        later.flat_map(|sibling| self.operands(sibling.id, Operator::Or)).any(is_a_use)
    }

    /// Lints a number, a text or a pile that is used as a condition.
    fn always_true(&self, id: Id) -> Option<Lint> {
        let subject = self.subject(id).filter(|subject| !subject.values.contains(&Value::Nil))?;
        let Subject { code, types, .. } = &subject;
        let is_a_variable = matches!(self.tree.kind(id), Kind::Variable(_));
        // `if not answer then` may only guard against `choose` having no option.
        let is_compared_elsewhere =
            |value: &Value| matches!(value, Value::Chosen(word) if self.flow.compared_texts.contains(word));
        if is_a_variable && subject.values.iter().any(is_compared_elsewhere) {
            return None;
        }
        let (cause, remedy) = if subject.is_a_pile() {
            let remedy = format!("for its size write `#{code}`, as in `#{code} > 0`");
            (format!("`{code}` is a pile, and always counts as true, even when it is empty"), remedy)
        } else if !types.iter().all(|found| matches!(found, Type::Number | Type::Text)) {
            return None;
        } else if self.tree.is_literal(id) {
            let remedy = format!("say what to compare it with, as in `x == {code}`, each time in full");
            (format!("`{code}` on its own always counts as true"), remedy)
        } else if types.contains(&Type::Text) {
            (
                format!("`{code}` is a text, and always counts as true, even when it is empty"),
                self.remedy_for_a_text(&subject),
            )
        } else {
            let remedy = format!("write `{code} > 0`, `{code} ~= 0` or `{code} == 0`");
            (format!("`{code}` is a number, and always counts as true, even when it is 0"), remedy)
        };
        Some(Lint::new(id, cause, remedy).certain_if(subject.is_certain))
    }

    /// Lints `if game_over then`, where `game_over` is a function that returns a value.
    fn uncalled_function(&self, id: Id) -> Option<Lint> {
        let Kind::Function(function) = *self.tree.kind(self.tree.only_value(id)?) else { return None };
        let returns_a_value = self.tree.functions[function].returns.iter().any(|values| !values.is_empty());
        let code = self.code(id);
        let cause = format!("`{code}` is a function, and always counts as true");
        returns_a_value.then(|| Lint::new(id, cause, format!("call it, as in `{code}(...)`")))
    }

    /// The remedy for a text that is used as a condition.
    fn remedy_for_a_text(&self, subject: &Subject) -> String {
        let code = &subject.code;
        let Some(field) = subject.field() else { return format!("compare it, as in `{code} == \"word\"`") };
        match self.declared_field(field) {
            Some(Field::Word(words)) => return format!("compare it, as in `{code} == \"{}\"`", words[0]),
            Some(_) => return format!("compare it, as in `{code} ~= \"\"`"),
            None => {}
        }
        let texts = listed(self.cards.texts(field).iter().map(|text| format!("\"{text}\"")), "and", 6);
        format!(
            "compare it, as in `{code} ~= \"\"`. For a flag, keep only TRUE and FALSE, yes and no, or x and \
             blanks in its column, or write true and false in the script. The cards have {texts}"
        )
    }

    /// Lints `kind == "pet" or "tree"` and `winner == me or foe`, which are true whatever is compared.
    fn bare_alternative(&self, id: Id, left: Id, right: Id) -> Option<Lint> {
        let tree = self.tree;
        let is_a_player = |side| {
            // To the flow analysis, `players[2]` may be nil.
            let is_in_a_list = matches!(tree.kind(side), Kind::Index { .. });
            self.flow
                .values(side)
                .iter()
                .filter(|value| !is_in_a_list || **value != Value::Nil)
                .eq([&Value::Player])
        };
        let subject = self.operands(left, Operator::Or).into_iter().find_map(|operand| {
            let (comparison, subject, first) = tree.comparison(operand)?;
            let are_alike = tree.text(first).is_some() && tree.text(right).is_some()
                || tree.number(first).is_some() && tree.number(right).is_some()
                || is_a_player(first) && is_a_player(right);
            (comparison.is_equality() && are_alike).then_some(subject)
        })?;
        let (subject, alternative) = (self.code(subject), self.code(right));
        Some(Lint::new(
            id,
            format!("this test is always true, because `{alternative}` on its own counts as true"),
            format!("write each comparison in full: `... or {subject} == {alternative}`"),
        ))
    }

    /// Lints `"pet" or "tree"` and `card.hits or 1`, whose right sides are never used.
    fn unused_default(&self, id: Id, left: Id, right: Id) -> Option<Lint> {
        let (first, second) = (self.code(left), self.code(right));
        if self.tree.is_literal(left) {
            let remedy = format!("write each comparison in full: `x == {first} or x == {second}`");
            return Some(Lint::new(id, format!("`{first} or {second}` is always {first}"), remedy));
        }
        let subject = self.subject(left).filter(|subject| subject.is_certain && subject.values.len() == 1)?;
        let (key, field_type) = self.cards.vocabulary.fields.get_index(subject.field()?)?;
        let text = |text: &str| (format!("\"{text}\""), self.tree.text(right) == Some(text));
        let number = |number: i32| (number.to_string(), self.tree.number(right) == Some(number.into()));
        let (blank, is_the_same) = match (field_type, self.declared.field(key)) {
            (FieldType::Flag | FieldType::Effect, _) => return None,
            (_, Some(Field::Number(default))) => number(*default),
            (_, Some(Field::Text(default))) => text(default),
            (_, Some(Field::Word(words))) => text(&words[0]),
            (FieldType::Text, _) => text(""),
            (FieldType::Number | FieldType::NumberOrText, _) => number(0),
        };
        let is_a_field = matches!(self.subject(right), Some(other) if other.field().is_some());
        if is_the_same || !(self.tree.is_literal(right) || is_a_field) {
            return None;
        }
        let card = self.cards.first_without(key)?;
        Some(Lint::new(
            id,
            format!(
                "`or {second}` never applies: on a card with no `{key}`, such as {card}, it is {blank} and not nil"
            ),
            format!("write `{first} ~= {blank} and {first} or {second}`, or give every card its `{key}`"),
        ))
    }

    /// Lints `x == 1 and x == 2`, which is never true, and `x ~= "a" or x ~= "b"`, which always is.
    fn contradiction(&self, id: Id, operator: Operator, left: Id, right: Id) -> Option<Lint> {
        let (subject, second, second_literal) = self.comparison_with_a_literal(right)?;
        // One operand with this value settles the whole test: true for `or`, and false for `and`.
        let deciding_value = operator == Operator::Or;
        let clashes = |operand: &Id| {
            let Some((other, first, first_literal)) = self.comparison_with_a_literal(*operand) else {
                return false;
            };
            let bounds = match (self.tree.text(first_literal), self.tree.text(second_literal)) {
                // Two texts are compared as two numbers that are equal only if the texts are.
                (Some(one), Some(two)) if first.is_equality() && second.is_equality() => {
                    Some((0.0, f64::from(one != two)))
                }
                _ => self.tree.number(first_literal).zip(self.tree.number(second_literal)),
            };
            let Some((one, two)) = bounds.filter(|_| self.source(other) == self.source(subject)) else {
                return false;
            };
            // The two literals cut the number line into five parts, and one number stands for each part.
            let samples = [one.min(two) - 1.0, one, one.midpoint(two), two, one.max(two) + 1.0];
            samples
                .iter()
                .all(|&x| first.holds(x, one) == deciding_value || second.holds(x, two) == deciding_value)
        };
        let first = self.operands(left, operator).into_iter().find(clashes)?;
        let (first, second) = (self.code(first), self.code(right));
        Some(if operator == Operator::Or {
            let cause =
                format!("this test is always true, because one of `{first}` and `{second}` always holds");
            Lint::new(id, cause, "did you mean `and` in place of `or`?")
        } else {
            let cause = format!("this test is never true, because `{first}` and `{second}` can't both hold");
            Lint::new(id, cause, "did you mean `or` in place of `and`?")
        })
    }

    /// Splits a comparison of a repeatable expression with a literal, turned so that the literal is last.
    fn comparison_with_a_literal(&self, id: Id) -> Option<(Id, Comparison, Id)> {
        let (comparison, left, right) = self.tree.comparison(id)?;
        let turned = [(left, comparison, right), (right, comparison.mirrored(), left)];
        turned
            .into_iter()
            .find(|&(subject, _, literal)| self.tree.is_literal(literal) && self.is_repeatable(subject))
    }

    /// Whether an expression calls nothing, so that it gives the same value twice in a row. A very long
    /// expression is not searched, and counts as not repeatable.
    pub(super) fn is_repeatable(&self, id: Id) -> bool {
        let start = self.tree.span(id).start;
        // An expression's parts have the ids just below its own.
        let mut parts = (0..=id).rev().take_while(|&part| self.tree.span(part).start >= start).enumerate();
        parts.all(|(count, part)| {
            count < 4 * MAX_NEIGHBOURS && !matches!(self.tree.kind(part), Kind::Call { .. })
        })
    }

    /// Lints an `elseif` with the same test as a branch above it.
    fn repeated_branch(&self, condition: &Condition) -> Option<Lint> {
        let above = |branch: &Condition| branch.previous_branch.map(|branch| &self.tree.conditions[branch]);
        let branches = std::iter::successors(above(condition), |branch| above(branch)).take(MAX_NEIGHBOURS);
        let mut tests = branches.map(|branch| branch.test).take_while(|&test| self.is_repeatable(test));
        tests.any(|test| self.source(test) == self.source(condition.test)).then(|| {
            let cause = "this test is never true here, because a branch above has the same test";
            Lint::new(condition.test, cause, "change one of the two tests, or join the two branches")
        })
    }
}

//! Lints the names that a script gives for effects, and for the cards that it creates.

use super::flow::Value;
use super::spelling::is_a_typo_for;
use super::{Lint, Linter};
use crate::game::script::syntax::{Id, Kind};
use crate::wording::{suggestion, with_full_stop};

impl Linter<'_> {
    /// Finds each effect that doesn't exist or is looked up wrongly, and each card that `create` won't find.
    pub(super) fn unknown_names(&self) -> Vec<Lint> {
        let lint = |id| match *self.tree.kind(id) {
            Kind::Index { owner, key } => {
                self.unknown_effect(id, owner, key).or_else(|| self.effect_as_a_key(id, owner, key))
            }
            Kind::Call { callee, ref arguments } => self.unknown_card(callee, *arguments.first()?),
            _ => None,
        };
        (0..self.tree.expressions.len()).filter_map(lint).collect()
    }

    /// `on_play = effects.brun`, which Lua reads as nil, so that the card would have no effect.
    fn unknown_effect(&self, id: Id, owner: Id, key: Id) -> Option<Lint> {
        let name = self.tree.text(key).filter(|_| self.flow.values(id).iter().eq([&Value::Nil]))?;
        let owners = self.flow.values(owner);
        let is_the_owner = |field: &usize| {
            let tables = self.flow.effect_tables(*field);
            !owners.is_empty() && owners.iter().all(|owner| *owner != Value::Nil && tables.contains(owner))
        };
        let field = (0..self.cards.vocabulary.fields.len()).find(is_the_owner)?;
        let effects = self.declared_field(field)?.choices().iter().map(String::as_str);
        let cause = format!("`{}` has no effect `{name}`", self.code(owner));
        Some(Lint::new(id, cause, suggestion(name, effects)))
    }

    /// `effects[card.on_play]`, though the card holds the function and not its name.
    fn effect_as_a_key(&self, id: Id, owner: Id, key: Id) -> Option<Lint> {
        self.subject(key).filter(|subject| subject.is_certain && self.is_an_effect(subject))?;
        let has_only_names = |owner: &Value| {
            let Value::Table(table) = *owner else { return false };
            self.flow.keys(table).iter().all(|key| matches!(key, Value::TextLiteral(_)))
        };
        let (owners, effect) = (self.flow.values(owner), self.code(key));
        (!owners.is_empty() && owners.iter().all(has_only_names)).then(|| {
            let cause =
                format!("`{effect}` is the effect's function and not its name, so this is always nil");
            Lint::new(id, cause, format!("call it directly, as in `if {effect} then {effect}(...) end`"))
        })
    }

    /// `create("Welp", pile)`. A name that comes from a table or a card may have other uses there, so it
    /// counts only if it is a typo for a card's name.
    fn unknown_card(&self, callee: Id, name: Id) -> Option<Lint> {
        if !self.flow.values(callee).iter().eq([&Value::Builtin("", "create")]) {
            return None;
        }
        let is_written_here = self.tree.text(self.tree.only_value(name).unwrap_or(name)).is_some();
        let must_exist = is_written_here && !self.is_in_an_unused_effect(callee);
        let names = self.flow.values(name).into_iter().flat_map(|value| match value {
            Value::TextLiteral(text) | Value::Chosen(text) => vec![text],
            Value::Field(field) if field > 0 => self.cards.texts(field).into_iter().collect(),
            _ => Vec::new(),
        });
        let cards = || (0..self.cards.len()).map(|card| self.cards.name(card));
        let mut unknown = names.filter(|text| self.cards.find(text).is_err());
        let text = unknown.find(|text| must_exist || cards().any(|card| is_a_typo_for(text, card)))?;
        let near = with_full_stop(&suggestion(text, cards()));
        let remedy = match self.cards.len() {
            0 => "the script has no `cards`. If they are in a sheet, run the scenario that names the sheet, or add --set cards=SHEET".to_owned(),
            _ => format!("{near} A card that only `create` makes is listed with copies = 0"),
        };
        Some(Lint::new(name, format!("there is no card `{text}` to create"), remedy))
    }

    /// Whether an expression is in an effect that no card has. A sheet may leave out such an effect's tokens.
    fn is_in_an_unused_effect(&self, id: Id) -> bool {
        let surrounds_it = |outer: &Id| self.tree.span(*outer).contains(&self.tree.span(id).start);
        let mut around = (id..self.tree.expressions.len()).filter(surrounds_it);
        around.any(|outer| {
            let Kind::Function(function) = *self.tree.kind(outer) else { return false };
            let names = self.flow.names_of_effect(function);
            !names.is_empty() && names.iter().all(|&(field, name)| !self.cards.texts(field).contains(name))
        })
    }
}

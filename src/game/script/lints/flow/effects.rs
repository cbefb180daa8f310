//! What the flow analysis knows of effects: the functions that `fields` lists, which a card's field may hold.

use super::{Flow, Slot, Value, Values};
use crate::game::script::declaration::cards::FieldType;

impl<'a> Flow<'a> {
    /// Notes which table lists the effects of each field. `game` is what the script returns.
    pub(super) fn find_effect_tables(&mut self, game: &Values<'a>) {
        let declared = self.member(game, "fields");
        for (field, (key, field_type)) in self.vocabulary.fields.iter().enumerate() {
            if *field_type == FieldType::Effect {
                let tables = self.member(&declared, key);
                self.add(Slot::EffectTables(field), tables);
                if self.computes_card_keys {
                    self.add(Slot::Escaped, [Value::Field(field)]);
                }
            }
        }
    }

    /// The tables that may list a field's effects. There are none for a field that holds no effect.
    pub fn effect_tables(&self, field: usize) -> Values<'a> {
        self.get(Slot::EffectTables(field))
    }

    /// The functions that a field may hold.
    pub(super) fn effects(&mut self, field: usize) -> Values<'a> {
        let mut effects = self.contents(&self.effect_tables(field));
        effects.retain(|effect| matches!(effect, Value::Function(_) | Value::Unknown));
        effects
    }

    /// Each field that lists one of the script's functions as an effect, with the name that it has there.
    pub fn names_of_effect(&self, function: usize) -> Vec<(usize, &'a str)> {
        let mut names = Vec::new();
        for field in 0..self.vocabulary.fields.len() {
            for table in self.effect_tables(field) {
                let Value::Table(table) = table else { continue };
                names.extend(self.keys(table).into_iter().filter_map(|key| {
                    let Value::TextLiteral(name) = key else { return None };
                    let is_it = self.get(Slot::Named(table, name)).contains(&Value::Function(function));
                    is_it.then_some((field, name))
                }));
            }
        }
        names
    }

    /// Adds nil to values among which is an effect, since a card may have none.
    pub(super) fn with_missing_effect(&self, mut values: Values<'a>) -> Values<'a> {
        let is_an_effect = |value: &Value| matches!(*value, Value::Field(field) if self.vocabulary.fields[field] == FieldType::Effect);
        if values.iter().any(is_an_effect) {
            values.insert(Value::Nil);
        }
        values
    }
}

//! What the flow analysis finds under the keys of cards, players, piles and the script's own tables.

use super::{Flow, Slot, Type, Value, Values};
use crate::game::Seat;
use crate::game::script::declaration::cards::COPIES;
use crate::game::script::declaration::players::PLAYERS;
use crate::game::script::declaration::rules::{DECK_SIZE, MAX_TURNS};
use crate::game::script::syntax::Id;
use crate::input;

impl<'a> Flow<'a> {
    /// Puts values in a table of the script's own. With no key they go into its list.
    pub(super) fn store(&mut self, table: Id, key: Option<Id>, values: &Values<'a>) {
        let name = key.and_then(|key| self.tree.text(key));
        self.add(name.map_or(Slot::Unnamed(table), |name| Slot::Named(table, name)), values.iter().copied());
        self.add(Slot::Contents(table), values.iter().copied());
        self.add(Slot::Keys(table), key.map_or([Value::Number].into(), |key| self.values(key)));
    }

    /// What `owner[key]` may be.
    pub(super) fn index(&mut self, owners: &Values<'a>, key: Id) -> Values<'a> {
        if let Some(name) = self.tree.text(key) {
            return self.member(owners, name);
        }
        let mut values = self.contents(owners);
        values.insert(Value::Nil);
        if owners.contains(&Value::Card) || owners.contains(&Value::Unknown) {
            for key in self.values(key) {
                match key {
                    Value::TextLiteral(name) | Value::Chosen(name) => values.extend(self.of_a_card(name)),
                    Value::Nil | Value::Exempt | Value::Number | Value::NumberLiteral(_) => {}
                    _ => self.computes_card_keys = true,
                }
            }
        }
        self.with_missing_effect(values)
    }

    /// What `owner.name` may be.
    pub(super) fn member(&mut self, owners: &Values<'a>, name: &'a str) -> Values<'a> {
        let mut values = Values::new();
        for &owner in owners {
            match owner {
                Value::Card => values.extend(self.of_a_card(name).or(Some(Value::Unknown))),
                Value::Player => values.extend(self.part(Some(Seat::A), name).or(Some(Value::Unknown))),
                Value::Middle => values.extend(self.part(None, name).or(Some(Value::Unknown))),
                Value::Rules => values.extend(self.rule(name)),
                Value::Table(table) => {
                    values.extend(self.exempt(self.get(Slot::Named(table, name))));
                    values.extend(self.exempt(self.get(Slot::Unnamed(table))));
                    values.insert(Value::Nil);
                }
                Value::Builtin("", library) => values.extend([Value::Builtin(library, name)]),
                Value::Chosen(word) | Value::TextLiteral(word) if self.is_told_from_cards(word, name) => {}
                Value::Unknown => {
                    values
                        .extend([self.of_a_card(name), self.part(Some(Seat::A), name)].into_iter().flatten());
                    values.extend(self.part(None, name).into_iter().chain([Value::Unknown]));
                }
                // Lua stops with an error on these.
                Value::Nil | Value::Flag(_) | Value::Number | Value::NumberLiteral(_) | Value::Counter => {}
                Value::Exempt => {}
                _ => values.extend([Value::Unknown]),
            }
        }
        self.work += owners.len();
        self.with_missing_effect(values)
    }

    /// A choice may be a card, a player or a word, and a word's `key` is nil. A script that tests for the word,
    /// or for the choice's `type`, is taken to read keys from cards and players alone. Testing `name` is itself
    /// such a test.
    fn is_told_from_cards(&self, word: &str, key: &str) -> bool {
        let is_tested = [word, "string", "table"].iter().any(|text| self.compared_texts.contains(text));
        is_tested && key != "name" && (self.of_a_card(key).is_some() || self.is_part_of_a_player(key))
    }

    /// Whether a player has a pile, a number or a word called `name`, or `name` is the key `name` itself.
    pub fn is_part_of_a_player(&self, name: &str) -> bool {
        self.part(Some(Seat::A), name).is_some()
    }

    /// A card's field, mark or count of copies.
    fn of_a_card(&self, name: &str) -> Option<Value<'a>> {
        let is_a_counter = name == COPIES || self.declared.marks.iter().any(|(mark, _)| mark == name);
        self.vocabulary.fields.get_index_of(name).map(Value::Field).or(is_a_counter.then_some(Value::Counter))
    }

    /// A pile, a number or a word of a player, or with no `owner` of the middle.
    fn part(&self, owner: Option<Seat>, name: &str) -> Option<Value<'a>> {
        let numbers = &self.declared.numbers;
        match numbers.of(owner).find(|&number| numbers[number].name == name) {
            Some(number) if numbers[number].words.is_empty() => Some(Value::Counter),
            Some(number) => Some(Value::WordOf(number)),
            None if self.declared.piles.names(owner).any(|pile| pile == name) => Some(Value::Pile),
            None => (owner.is_some() && name == "name").then_some(Value::Text),
        }
    }

    fn rule(&self, name: &str) -> Vec<Value<'a>> {
        match self.declared.rules.get(name).map(|default| &default.value) {
            _ if name == DECK_SIZE => vec![Value::Nil, Value::Number],
            _ if name == MAX_TURNS => vec![Value::Counter],
            _ if name == PLAYERS && self.declared.players.is_listed => vec![Value::Counter],
            Some(input::Value::Flag(_)) => vec![Value::Flag(false), Value::Flag(true)],
            Some(input::Value::Text(_)) => vec![Value::Text],
            Some(_) => vec![Value::Counter],
            None => vec![Value::Unknown],
        }
    }

    /// What `owners` may hold under any key.
    pub(super) fn contents(&mut self, owners: &Values<'a>) -> Values<'a> {
        let mut values = Values::new();
        for &owner in owners {
            match owner {
                Value::Table(table) => values.extend(self.exempt(self.get(Slot::Contents(table)))),
                Value::Pile => values.extend([Value::Card]),
                Value::Players => {
                    values.extend(self.exempt(self.get(Slot::AddedToPlayers)));
                    values.insert(Value::Player);
                }
                Value::Player | Value::Middle => values.extend([Value::Pile, Value::Exempt, Value::Text]),
                Value::Card | Value::Rules => values.extend([Value::Exempt, Value::Text]),
                Value::Unknown | Value::Builtin(..) => values.extend([Value::Unknown]),
                _ => {}
            }
        }
        self.work += owners.len();
        values
    }

    /// Marks the numbers, texts and flags of a table of the script's own, which the script may use as it
    /// likes.
    fn exempt(&mut self, mut values: Values<'a>) -> Values<'a> {
        self.work += values.len();
        let mut types = values.iter().flat_map(|value| value.types(self.vocabulary));
        if types.any(|found| matches!(found, Type::Flag | Type::Number | Type::Text)) {
            values.insert(Value::Exempt);
        }
        values
    }

    /// The keys that `pairs` may give for `owners`.
    pub(super) fn keys_of(&mut self, owners: &Values<'a>) -> Values<'a> {
        let of_one = |owner: &Value| match *owner {
            Value::Table(table) => self.keys(table),
            Value::Pile | Value::Players => [Value::Number].into(),
            _ => [Value::Unknown].into(),
        };
        let keys = owners.iter().flat_map(of_one).collect();
        self.exempt(keys)
    }
}

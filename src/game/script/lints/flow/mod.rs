//! Works out what each expression of a script may hold, so that the lints can tell a card from any other table.
//!
//! This is a flow-insensitive points-to analysis (0-CFA). It starts from the arguments of `play` and of the facts,
//! and spreads values through variables, tables and calls until nothing changes. A variable holds all that is ever
//! assigned to it. A table or a function that reaches code which isn't followed *escapes*: anything may then be put
//! in it, or passed to it.

mod builtins;
mod value;

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use crate::game::Seat;
use crate::game::script::declaration::Declaration;
use crate::game::script::keys::cards::{COPIES, Form, Vocabulary};
use crate::game::script::keys::rules::{DECK_SIZE, MAX_TURNS};
use crate::game::script::syntax::{Id, Kind, Operator, Statement, Syntax, Tree};
use crate::input;
pub use value::{Type, Value, Values};

/// The analysis gives up after handling this many values. A game of a thousand lines needs under a tenth of that.
const MOST_WORK: usize = 20_000_000;

/// Something that holds values.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Slot<'a> {
    Expression(Id),
    /// A call's results after its first.
    LaterResults(Id),
    Variable(usize),
    /// What a table holds under one written name.
    Named(Id, &'a str),
    /// What a table holds as a list, or under computed keys.
    Unnamed(Id),
    /// What a table holds under any key.
    Contents(Id),
    Keys(Id),
    /// The first value that a function returns.
    Returned(usize),
    LaterReturned(usize),
    Escaped,
}

/// The values that each expression of a script may have.
pub struct Flow<'a> {
    syntax: &'a Syntax,
    tree: &'a Tree,
    declared: &'a Declaration,
    vocabulary: &'a Vocabulary,
    slots: FxHashMap<Slot<'a>, Values<'a>>,
    /// The string literals that stand beside `==` or `~=`.
    pub compared_texts: HashSet<&'a str>,
    /// Whether the script reads cards under keys that it computes, as in `card[suit .. "_bonus"]`.
    pub computes_card_keys: bool,
    has_changed: bool,
    work: usize,
}

impl<'a> Flow<'a> {
    /// Returns `None` for a script that the parser couldn't read, or that is too large to follow.
    pub fn of(syntax: &'a Syntax, declared: &'a Declaration, vocabulary: &'a Vocabulary) -> Option<Self> {
        let tree = syntax.tree.as_ref()?;
        let comparisons = (0..tree.expressions.len()).filter_map(|id| tree.comparison(id));
        let sides = comparisons.flat_map(|(_, left, right)| [left, right]);
        let mut flow = Self {
            syntax,
            tree,
            declared,
            vocabulary,
            slots: FxHashMap::default(),
            compared_texts: sides.filter_map(|side| tree.text(side)).collect(),
            computes_card_keys: false,
            has_changed: true,
            work: 0,
        };
        while std::mem::take(&mut flow.has_changed) {
            flow.spread()?;
        }
        Some(flow)
    }

    pub fn values(&self, id: Id) -> Values<'a> {
        self.get(Slot::Expression(id))
    }

    /// The keys that a table of the script's own may have.
    pub fn keys(&self, table: Id) -> Values<'a> {
        self.get(Slot::Keys(table))
    }

    /// The positions of the fields that the script may read from a card by name.
    pub fn fields_read(&self) -> HashSet<usize> {
        let values = self.slots.values().flatten();
        values.filter_map(|value| if let Value::Field(field) = value { Some(*field) } else { None }).collect()
    }

    fn get(&self, slot: Slot<'a>) -> Values<'a> {
        self.slots.get(&slot).cloned().unwrap_or_default()
    }

    fn add(&mut self, slot: Slot<'a>, values: impl IntoIterator<Item = Value<'a>>) {
        let held = self.slots.entry(slot).or_default();
        for value in values {
            self.has_changed |= held.insert(value);
            self.work += 1;
        }
        self.work += 1;
    }

    /// Goes over the whole script once. Returns `None` once the work is over the limit.
    fn spread(&mut self) -> Option<()> {
        let tree = self.tree;
        for id in 0..tree.expressions.len() {
            let values = self.evaluate(id);
            self.add(Slot::Expression(id), values);
            self.check_work()?;
        }
        for statement in &tree.statements {
            match statement {
                Statement::Assign { targets, values } => {
                    for (position, &target) in targets.iter().enumerate() {
                        self.assign(target, self.nth(values, position));
                    }
                }
                Statement::ForIn { targets, values } => self.iterate(targets, values),
            }
            self.check_work()?;
        }
        for (number, function) in tree.functions.iter().enumerate() {
            for values in &function.returns {
                self.add(Slot::Returned(number), self.nth(values, 0));
                self.add(Slot::LaterReturned(number), self.all_from(values, 1));
                self.check_work()?;
            }
        }
        self.enter_the_game();
        self.follow_escapes();
        Some(())
    }

    fn check_work(&self) -> Option<()> {
        (self.work <= MOST_WORK).then_some(())
    }

    /// Passes to `play` and to each fact what Evenhand calls them with.
    fn enter_the_game(&mut self) {
        let game = self.get(Slot::Returned(0));
        let facts = self.member(&game, "facts");
        let mut entries = self.member(&game, "play");
        entries.extend(self.contents(&facts));
        let option = [Value::Card, Value::Number, Value::Text];
        let arguments = [&[Value::Player][..], &[Value::Player], &[Value::Middle], &option];
        for entry in entries {
            let Value::Function(function) = entry else { continue };
            for (&parameter, values) in self.tree.functions[function].parameters.iter().zip(arguments) {
                self.add(Slot::Variable(parameter), values.iter().copied());
            }
        }
    }

    fn follow_escapes(&mut self) {
        for value in self.get(Slot::Escaped) {
            match value {
                Value::Table(table) => {
                    self.add(Slot::Escaped, self.get(Slot::Contents(table)));
                    self.add(Slot::Escaped, self.get(Slot::Keys(table)));
                    self.add(Slot::Keys(table), [Value::Unknown]);
                    self.store(table, None, &[Value::Unknown].into());
                }
                Value::Function(function) => {
                    self.add(Slot::Escaped, self.get(Slot::Returned(function)));
                    self.add(Slot::Escaped, self.get(Slot::LaterReturned(function)));
                    for &parameter in &self.tree.functions[function].parameters {
                        self.add(Slot::Variable(parameter), [Value::Unknown]);
                    }
                }
                Value::Iterator { over, .. } => self.add(Slot::Escaped, self.values(over)),
                _ => {}
            }
        }
    }

    /// The value at `position` of a list of expressions, whose last may give several values.
    fn nth(&self, list: &[Id], position: usize) -> Values<'a> {
        if let Some(&id) = list.get(position) {
            return self.values(id);
        }
        let mut values = self.all_from(list, position);
        values.insert(Value::Nil);
        values
    }

    /// All the values of a list of expressions from `position` on.
    fn all_from(&self, list: &[Id], position: usize) -> Values<'a> {
        let later = list.last().map(|&last| self.get(Slot::LaterResults(last))).unwrap_or_default();
        list.iter().skip(position).flat_map(|&id| self.values(id)).chain(later).collect()
    }

    fn evaluate(&mut self, id: Id) -> Values<'a> {
        match *self.tree.kind(id) {
            Kind::Nil => [Value::Nil].into(),
            Kind::Flag(flag) => [Value::Flag(flag)].into(),
            Kind::Number(number) => [Value::NumberLiteral(number.to_bits())].into(),
            Kind::Text(ref text) => [Value::TextLiteral(text)].into(),
            Kind::OtherText => [Value::Text].into(),
            Kind::OtherNumber => [Value::Number].into(),
            Kind::Varargs => {
                self.add(Slot::LaterResults(id), [Value::Unknown]);
                [Value::Unknown].into()
            }
            Kind::Variable(variable) => self.variable(variable),
            Kind::Function(function) => [Value::Function(function)].into(),
            Kind::Table(ref entries) => {
                for &(key, value) in entries {
                    match key {
                        Some(key) => self.store(id, Some(key), &self.values(value)),
                        None => self.store(id, None, &self.all_from(&[value], 0)),
                    }
                }
                [Value::Table(id)].into()
            }
            Kind::Index { owner, key } => self.index(&self.values(owner), key),
            Kind::Call { callee, ref arguments } => {
                self.values(callee).into_iter().flat_map(|callee| self.call(id, callee, arguments)).collect()
            }
            Kind::Parentheses(inner) => self.values(inner),
            Kind::Not(_) | Kind::Binary { operator: Operator::Compare(_), .. } => {
                [Value::Flag(false), Value::Flag(true)].into()
            }
            Kind::Length(operand) | Kind::Negation(operand) => self.computed(Value::Number, &[operand]),
            Kind::Binary { operator: Operator::Arithmetic, left, right } => {
                self.computed(Value::Number, &[left, right])
            }
            Kind::Binary { operator: Operator::Concatenate, left, right } => {
                self.computed(Value::Text, &[left, right])
            }
            Kind::Binary { operator: Operator::And, left, right } => {
                let if_false = |value| match value {
                    Value::Nil | Value::Flag(false) => Some(value),
                    Value::Field(field) if self.vocabulary.fields[field] == Form::Flag => {
                        Some(Value::Flag(false))
                    }
                    Value::Unknown | Value::Builtin(..) => Some(Value::Exempt),
                    Value::Exempt => Some(value),
                    _ => None,
                };
                self.values(left).into_iter().filter_map(if_false).chain(self.values(right)).collect()
            }
            Kind::Binary { operator: Operator::Or, left, right } => {
                let if_true = |value: &Value| !matches!(value, Value::Nil | Value::Flag(false));
                self.values(left).into_iter().filter(if_true).chain(self.values(right)).collect()
            }
        }
    }

    /// The result of an operator, which is `usual` unless a metatable may define the operator.
    fn computed(&mut self, usual: Value<'a>, operands: &[Id]) -> Values<'a> {
        if self.syntax.names.contains("setmetatable") {
            let operands = self.all_from(operands, 0);
            if operands.iter().any(|value| matches!(value, Value::Table(_) | Value::Unknown)) {
                self.add(Slot::Escaped, operands);
                return [usual, Value::Unknown].into();
            }
        }
        [usual].into()
    }

    fn variable(&mut self, number: usize) -> Values<'a> {
        let variable = &self.tree.variables[number];
        let mut values = self.get(Slot::Variable(number));
        if variable.is_global {
            let is_set = variable.assignments > 0;
            values.insert(builtins::global(&variable.name, is_set));
            if is_set && self.syntax.reaches_globals_as_a_table() {
                values.insert(Value::Unknown);
                self.add(Slot::Escaped, values.clone());
            }
        }
        values
    }

    fn assign(&mut self, target: Id, values: Values<'a>) {
        match *self.tree.kind(target) {
            Kind::Variable(variable) => self.add(Slot::Variable(variable), values),
            Kind::Index { owner, key } => {
                for owner in self.values(owner) {
                    match owner {
                        Value::Table(table) => self.store(table, Some(key), &values),
                        Value::Unknown | Value::Builtin(..) => {
                            self.add(Slot::Escaped, values.iter().copied().chain(self.values(key)));
                        }
                        _ => {}
                    }
                }
            }
            _ => {}
        }
    }

    /// Puts values in a table of the script's own. With no key they go into its list.
    fn store(&mut self, table: Id, key: Option<Id>, values: &Values<'a>) {
        let name = key.and_then(|key| self.tree.text(key));
        self.add(name.map_or(Slot::Unnamed(table), |name| Slot::Named(table, name)), values.iter().copied());
        self.add(Slot::Contents(table), values.iter().copied());
        self.add(Slot::Keys(table), key.map_or([Value::Number].into(), |key| self.values(key)));
    }

    fn index(&mut self, owners: &Values<'a>, key: Id) -> Values<'a> {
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
        values
    }

    /// What `owner.name` may be.
    fn member(&mut self, owners: &Values<'a>, name: &'a str) -> Values<'a> {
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
        values
    }

    /// A choice may be a card or a word, and a word's `key` is nil. A script that tests for the word, or for the
    /// choice's `type`, is taken to read a card's keys from cards alone. Testing `name` is itself such a test.
    fn is_told_from_cards(&self, word: &str, key: &str) -> bool {
        let is_tested = [word, "string", "table"].iter().any(|text| self.compared_texts.contains(text));
        is_tested && key != "name" && self.of_a_card(key).is_some()
    }

    fn of_a_card(&self, name: &str) -> Option<Value<'a>> {
        let is_a_counter = name == COPIES || self.declared.marks.iter().any(|(mark, _)| mark == name);
        self.vocabulary.fields.get_index_of(name).map(Value::Field).or(is_a_counter.then_some(Value::Counter))
    }

    /// A pile, a number or a word of a player, or with no `owner` of the middle.
    fn part(&self, owner: Option<Seat>, name: &str) -> Option<Value<'a>> {
        let numbers = &self.declared.numbers;
        match numbers.iter().position(|part| part.owner == owner && part.name == name) {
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
            Some(input::Value::Flag(_)) => vec![Value::Flag(false), Value::Flag(true)],
            Some(input::Value::Text(_)) => vec![Value::Text],
            Some(_) => vec![Value::Counter],
            None => vec![Value::Unknown],
        }
    }

    /// What `owners` may hold under any key.
    fn contents(&mut self, owners: &Values<'a>) -> Values<'a> {
        let mut values = Values::new();
        for &owner in owners {
            match owner {
                Value::Table(table) => values.extend(self.exempt(self.get(Slot::Contents(table)))),
                Value::Pile => values.extend([Value::Card]),
                Value::Player | Value::Middle => values.extend([Value::Pile, Value::Exempt, Value::Text]),
                Value::Card | Value::Rules => values.extend([Value::Exempt, Value::Text]),
                Value::Unknown | Value::Builtin(..) => values.extend([Value::Unknown]),
                _ => {}
            }
        }
        self.work += owners.len();
        values
    }

    /// Marks the numbers, texts and flags of a table of the script's own, which the script may use as it likes.
    fn exempt(&mut self, mut values: Values<'a>) -> Values<'a> {
        self.work += values.len();
        let mut types = values.iter().flat_map(|value| value.types(self.vocabulary));
        if types.any(|found| matches!(found, Type::Flag | Type::Number | Type::Text)) {
            values.insert(Value::Exempt);
        }
        values
    }

    fn call(&mut self, call: Id, callee: Value<'a>, arguments: &'a [Id]) -> Values<'a> {
        match callee {
            Value::Function(number) => {
                let function = &self.tree.functions[number];
                for (position, &parameter) in function.parameters.iter().enumerate() {
                    self.add(Slot::Variable(parameter), self.nth(arguments, position));
                }
                if function.takes_varargs {
                    self.add(Slot::Escaped, self.all_from(arguments, function.parameters.len()));
                }
                self.add(Slot::LaterResults(call), self.get(Slot::LaterReturned(number)));
                self.get(Slot::Returned(number))
            }
            Value::Builtin(library, name) => self.call_builtin(call, (library, name), arguments),
            Value::Unknown | Value::Table(_) | Value::Iterator { .. } => {
                self.add(Slot::Escaped, [callee]);
                self.call_unknown(call, arguments)
            }
            _ => Values::new(),
        }
    }

    fn call_unknown(&mut self, call: Id, arguments: &[Id]) -> Values<'a> {
        self.add(Slot::Escaped, self.all_from(arguments, 0));
        self.add(Slot::LaterResults(call), [Value::Unknown]);
        [Value::Unknown].into()
    }

    /// Gives the variables of `for targets in list do` their values.
    fn iterate(&mut self, targets: &[Id], list: &[Id]) {
        for iterator in self.nth(list, 0) {
            let mut values = vec![Values::from([Value::Unknown]); targets.len().max(2)];
            match iterator {
                Value::Nil | Value::Exempt => continue,
                Value::Iterator { over, is_ipairs } => {
                    let owners = self.values(over);
                    values[0] = if is_ipairs { [Value::Number].into() } else { self.keys_of(&owners) };
                    values[1] = self.contents(&owners);
                }
                _ => self.add(Slot::Escaped, self.all_from(list, 0)),
            }
            for (&target, values) in targets.iter().zip(values) {
                self.assign(target, values);
            }
        }
    }

    fn keys_of(&mut self, owners: &Values<'a>) -> Values<'a> {
        let of_one = |owner: &Value| match *owner {
            Value::Table(table) => self.keys(table),
            Value::Pile => [Value::Number].into(),
            _ => [Value::Unknown].into(),
        };
        let keys = owners.iter().flat_map(of_one).collect();
        self.exempt(keys)
    }
}

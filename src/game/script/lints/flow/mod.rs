//! Works out what each expression of a script may hold, so that the lints can tell a card from any other
//! table.
//!
//! This is a flow-insensitive points-to analysis (0-CFA). It starts from the arguments of `play` and of the
//! facts, and spreads values through variables, tables and calls until nothing changes. A variable holds all
//! that is ever assigned to it. A table or a function that reaches code which isn't followed *escapes*:
//! anything may then be put in it, or passed to it.

mod builtins;
mod effects;
mod evaluation;
mod tables;
mod value;

use std::collections::HashSet;

use rustc_hash::FxHashMap;

use crate::game::script::declaration::Declaration;
use crate::game::script::declaration::cards::Vocabulary;
use crate::game::script::syntax::{Id, Statement, Syntax, Tree};
pub use value::{Type, Value, Values};

/// The analysis gives up after handling this many values.
const MAX_WORK: usize = 20_000_000;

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
    /// What the script itself puts in a list of players that it was given.
    AddedToPlayers,
    /// The table under `fields` that lists the effects of a field, by the field's position in the vocabulary.
    EffectTables(usize),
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
    /// What the script's `play` may be.
    pub play: Values<'a>,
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
            play: Values::new(),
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
        (self.work <= MAX_WORK).then_some(())
    }

    /// Passes to `play` and to each fact what Evenhand calls them with.
    fn enter_the_game(&mut self) {
        let game = self.get(Slot::Returned(0));
        self.find_effect_tables(&game);
        self.play = self.member(&game, "play");
        let others = if self.declared.players.is_listed {
            self.pass(self.play.clone(), &[&[Value::Players], &[Value::Middle]]);
            Value::Players
        } else {
            self.pass(self.play.clone(), &[&[Value::Player], &[Value::Player], &[Value::Middle]]);
            Value::Player
        };
        let facts = self.member(&game, "facts");
        let facts = self.contents(&facts);
        let option = [Value::Card, Value::Player, Value::Number, Value::Text];
        self.pass(facts, &[&[Value::Player], &[others], &[Value::Middle], &option]);
    }

    /// Gives each of the functions these arguments.
    fn pass(&mut self, functions: Values<'a>, arguments: &[&[Value<'a>]]) {
        for function in functions {
            let Value::Function(function) = function else { continue };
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
                Value::Field(field) => {
                    let effects = self.effects(field);
                    self.add(Slot::Escaped, effects);
                }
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
}

//! Finds where each part of the table that a script returns was written, since Lua's values keep no places.
//!
//! A part that stands in a table constructor is found exactly, also through variables. A part that the script
//! computes is placed at the first key or string literal that spells it, or else at the table around it.

use std::collections::HashMap;

use super::{Id, Kind, Span, Statement, Tree};

/// How many variables are followed to reach a constructor. The limit ends a circle such as `a = b; b = a`.
const MAX_ALIASES: usize = 8;

/// Where one value was written.
#[derive(Clone, Default)]
pub struct Written {
    /// What an error about the value points at.
    pub span: Span,
    /// The expression that gave the value, where that is known.
    expression: Option<Id>,
}

/// An index of a script's keys and string literals.
pub struct Places<'a> {
    tree: &'a Tree,
    /// The key and the value of each named entry, by its constructor and its name.
    entries: HashMap<(Id, &'a str), (Id, Id)>,
    /// The key and the value of the first entry or assignment of each name.
    first_keys: HashMap<&'a str, (Id, Id)>,
    /// The first constructor with each `name = "..."`.
    named_tables: HashMap<&'a str, Id>,
    first_texts: HashMap<&'a str, Id>,
}

impl<'a> Places<'a> {
    pub fn new(tree: &'a Tree) -> Self {
        let (entries, first_keys, named_tables, first_texts) = Default::default();
        let mut places = Self { tree, entries, first_keys, named_tables, first_texts };
        for (id, expression) in tree.expressions.iter().enumerate() {
            match &expression.kind {
                Kind::Text(text) => {
                    places.first_texts.entry(text).or_insert(id);
                }
                Kind::Table(entries) => places.add_constructor(id, entries),
                _ => {}
            }
        }
        for statement in &tree.statements {
            let Statement::Assign { targets, values } = statement else { continue };
            for (&target, &value) in targets.iter().zip(values) {
                if let Kind::Index { owner, key } = *tree.kind(target)
                    && let Some(name) = tree.text(key)
                {
                    places.first_keys.entry(name).or_insert((key, value));
                    if let Some(table) = places.constructor(owner) {
                        places.entries.entry((table, name)).or_insert((key, value));
                    }
                }
            }
        }
        places
    }

    fn add_constructor(&mut self, table: Id, entries: &[(Option<Id>, Id)]) {
        for &(key, value) in entries {
            let Some((key, name)) = key.and_then(|key| Some((key, self.tree.text(key)?))) else { continue };
            self.entries.insert((table, name), (key, value));
            self.first_keys.entry(name).or_insert((key, value));
            if let ("name", Some(text)) = (name, self.tree.text(value)) {
                self.named_tables.entry(text).or_insert(table);
            }
        }
    }

    /// The place of the whole table that the script returns.
    pub fn returned(&self) -> Written {
        let last_return = self.tree.functions.first().and_then(|script| script.returns.last()?.first());
        last_return.map(|&value| self.written(value, value)).unwrap_or_default()
    }

    /// The place of the key `name` in `table`.
    pub fn of_key(&self, table: &Written, name: &str) -> Written {
        let constructor = table.expression.and_then(|table| self.constructor(table));
        let exact = constructor.and_then(|constructor| self.entries.get(&(constructor, name)));
        match exact.or(self.first_keys.get(name)) {
            Some(&(key, value)) => self.written(key, value),
            None => Written { span: table.span.clone(), expression: None },
        }
    }

    /// The place of each item of `list`. `labels` has each item's text or `name`, if it has one.
    pub fn of_items(&self, list: &Written, labels: &[Option<String>]) -> Vec<Written> {
        let constructor = list.expression.and_then(|list| self.constructor(list));
        if let Some(Kind::Table(items)) = constructor.map(|id| self.tree.kind(id))
            && items.len() == labels.len()
        {
            return items.iter().map(|&(_, item)| self.written(item, item)).collect();
        }
        let by_label = |label: &Option<String>| {
            let label = label.as_deref()?;
            let &item = self.named_tables.get(label).or(self.first_texts.get(label))?;
            Some(self.written(item, item))
        };
        let unknown = Written { span: list.span.clone(), expression: None };
        labels.iter().map(|label| by_label(label).unwrap_or_else(|| unknown.clone())).collect()
    }

    fn written(&self, pointed_at: Id, value: Id) -> Written {
        Written { span: self.tree.span(pointed_at), expression: Some(value) }
    }

    /// The table constructor that an expression is, or that its variable was first given.
    fn constructor(&self, mut id: Id) -> Option<Id> {
        for _ in 0..MAX_ALIASES {
            id = self.tree.unwrapped(id);
            match *self.tree.kind(id) {
                Kind::Table(_) => return Some(id),
                Kind::Variable(variable) => id = self.tree.variables[variable].first_value?,
                _ => return None,
            }
        }
        None
    }
}

//! What the flow analysis knows of Evenhand's calls and of Lua's library. Any other function is unknown code.

use super::{Flow, Id, Slot, Value, Values};

/// What a global variable holds before the script sets it. `is_set` says whether the script ever does.
pub fn global(name: &str, is_set: bool) -> Value<'_> {
    const GIVEN: [&str; 12] = [
        "choose", "turn", "roll", "draw", "move", "count", "pairs", "ipairs", "print", "math", "string",
        "table",
    ];
    match name {
        "rules" => Value::Rules,
        _ if is_set && !GIVEN.contains(&name) => Value::Nil,
        _ => Value::Builtin("", name),
    }
}

impl<'a> Flow<'a> {
    pub(super) fn call_builtin(&mut self, call: Id, name: (&str, &str), arguments: &'a [Id]) -> Values<'a> {
        let first = self.nth(arguments, 0);
        match name {
            ("", "choose") => self.chosen(arguments),
            ("", "roll") | ("math", "abs" | "ceil" | "floor" | "fmod" | "random" | "sqrt") => {
                [Value::Number].into()
            }
            ("math", "max" | "min") => self.computed(Value::Number, arguments),
            // `while turn() do` is one way to write `while true do`.
            ("", "turn") => [Value::Number, Value::Exempt].into(),
            ("", "draw") => {
                self.append(&self.nth(arguments, 1), &[Value::Card].into());
                [Value::Number].into()
            }
            ("", "move") => {
                self.append(&self.nth(arguments, 2), &[Value::Card].into());
                [Value::Nil].into()
            }
            ("", "create") => {
                self.append(&self.nth(arguments, 1), &[Value::Card].into());
                [Value::Card].into()
            }
            ("", "about" | "count" | "error" | "print" | "say" | "show" | "shuffle") => [Value::Nil].into(),
            ("", "assert") => {
                self.add(Slot::LaterResults(call), self.all_from(arguments, 1));
                first
            }
            ("", "type") | ("table", "concat") | ("string", "format" | "lower" | "upper") => {
                [Value::Text].into()
            }
            // The field is passed on, so that `tostring(card.flying) == "yes"` is seen to test a flag.
            ("", "tostring") => {
                let fields = first.into_iter().filter(|value| matches!(value, Value::Field(_)));
                fields.chain([Value::Text, Value::Exempt]).collect()
            }
            ("", "pairs" | "ipairs") if !arguments.is_empty() => {
                [Value::Iterator { over: arguments[0], is_ipairs: name.1 == "ipairs" }].into()
            }
            ("table", "insert") => {
                self.append(&first, &self.all_from(arguments, arguments.len().saturating_sub(1)));
                [Value::Nil].into()
            }
            ("table", "remove" | "unpack") => {
                let mut items = self.contents(&first);
                items.insert(Value::Nil);
                if name.1 == "unpack" {
                    self.add(Slot::LaterResults(call), items.clone());
                }
                items
            }
            ("table", "sort") => {
                self.compare_with(&self.nth(arguments, 1), &first);
                [Value::Nil].into()
            }
            _ => self.call_unknown(call, arguments),
        }
    }

    fn append(&mut self, lists: &Values<'a>, items: &Values<'a>) {
        for &list in lists {
            match list {
                Value::Table(table) => self.store(table, None, items),
                Value::Players => self.add(Slot::AddedToPlayers, items.clone()),
                Value::Unknown => self.add(Slot::Escaped, items.clone()),
                _ => {}
            }
        }
    }

    /// Passes the items of `lists` to the functions that sort them.
    fn compare_with(&mut self, comparators: &Values<'a>, lists: &Values<'a>) {
        let items = self.contents(lists);
        for &comparator in comparators {
            match comparator {
                Value::Function(function) => {
                    for &parameter in &self.tree.functions[function].parameters {
                        self.add(Slot::Variable(parameter), items.clone());
                    }
                }
                Value::Unknown => self.add(Slot::Escaped, items.clone()),
                _ => {}
            }
        }
    }

    /// What `choose` returns: one of its options, or nil if it may have none.
    fn chosen(&mut self, arguments: &[Id]) -> Values<'a> {
        let mut options = Values::new();
        for argument in self.all_from(arguments, 2) {
            match argument {
                Value::Table(list) => options.extend(self.get(Slot::Contents(list))),
                Value::Pile | Value::Players => options.extend(self.contents(&[argument].into())),
                option => options.extend([option]),
            }
        }
        let as_chosen = |option| match option {
            Value::Nil | Value::Flag(_) | Value::Exempt => None,
            Value::TextLiteral(word) => Some(Value::Chosen(word)),
            Value::NumberLiteral(_) | Value::Counter => Some(Value::Number),
            _ => Some(option),
        };
        let is_literal = |&option: &Id| self.tree.is_literal(option);
        let may_have_none = !arguments.iter().skip(2).any(is_literal);
        options.into_iter().filter_map(as_chosen).chain(may_have_none.then_some(Value::Nil)).collect()
    }
}

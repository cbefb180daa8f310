//! What each kind of expression and statement does to the values of the flow analysis.

use super::{Flow, Slot, Value, Values, builtins};
use crate::game::script::declaration::cards::FieldType;
use crate::game::script::syntax::{Id, Kind, Operator};

impl<'a> Flow<'a> {
    /// What an expression may be, given what is known so far of its parts.
    pub(super) fn evaluate(&mut self, id: Id) -> Values<'a> {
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
                    Value::Field(field) if self.vocabulary.fields[field] == FieldType::Flag => {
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
    pub(super) fn computed(&mut self, usual: Value<'a>, operands: &[Id]) -> Values<'a> {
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

    pub(super) fn assign(&mut self, target: Id, values: Values<'a>) {
        match *self.tree.kind(target) {
            Kind::Variable(variable) => self.add(Slot::Variable(variable), values),
            Kind::Index { owner, key } => {
                for owner in self.values(owner) {
                    match owner {
                        Value::Table(table) => self.store(table, Some(key), &values),
                        Value::Players => self.add(Slot::AddedToPlayers, values.iter().copied()),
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

    /// Passes the arguments to one possible callee, and returns what it may return.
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
            Value::Field(field) => self
                .effects(field)
                .into_iter()
                .flat_map(|effect| self.call(call, effect, arguments))
                .collect(),
            Value::Builtin(library, name) => self.call_builtin(call, (library, name), arguments),
            Value::Unknown | Value::Table(_) | Value::Iterator { .. } => {
                self.add(Slot::Escaped, [callee]);
                self.call_unknown(call, arguments)
            }
            _ => Values::new(),
        }
    }

    /// A call of code that is not followed: its arguments escape, and it may return anything.
    pub(super) fn call_unknown(&mut self, call: Id, arguments: &[Id]) -> Values<'a> {
        self.add(Slot::Escaped, self.all_from(arguments, 0));
        self.add(Slot::LaterResults(call), [Value::Unknown]);
        [Value::Unknown].into()
    }

    /// Gives the variables of `for targets in list do` their values.
    pub(super) fn iterate(&mut self, targets: &[Id], list: &[Id]) {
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
}

//! Finds the loops whose counter is used as a position in the list, as in `table.remove(hand, i)`.
//!
//! A loop over cards goes on with the cards that it began with, even as they leave the list. Its counter then can't be both
//! the number of the round and the card's position. It is the number of the round, unless the body needs a position.

use super::{Id, Kind, Span, Statement, Tree};

/// The function of `sandbox/lists.lua` that makes a loop count by position.
const BY_POSITION: &str = "evenhand_by_position";

impl Tree {
    /// The script with each such loop's `ipairs(list)` or `pairs(list)` wrapped in [`BY_POSITION`]. No line moves. Returns
    /// `None` if there is no such loop.
    pub fn with_loops_by_position(&self, script: &str) -> Option<String> {
        let mut insertions = Vec::new();
        for Span { start, end } in self.loops_by_position(script) {
            insertions.extend([(start, format!("{BY_POSITION}(")), (end, ")".to_owned())]);
        }
        insertions.sort();
        let mut script = script.to_owned();
        for (at, text) in insertions.iter().rev() {
            script.insert_str(*at, text);
        }
        (!insertions.is_empty()).then_some(script)
    }

    fn loops_by_position(&self, script: &str) -> Vec<Span> {
        // For each variable, the lists that it indexes, and whether it is handed to code that may index any list.
        let mut indexes: Vec<Vec<&str>> = vec![Vec::new(); self.variables.len()];
        let mut is_handed_on = vec![false; self.variables.len()];
        for expression in &self.expressions {
            match &expression.kind {
                Kind::Index { owner, key } => {
                    if let Some(variable) = self.variable(*key) {
                        indexes[variable].push(&script[self.span(*owner)]);
                    }
                }
                Kind::Call { callee, arguments } if self.may_take_a_position(*callee, script) => {
                    for variable in arguments.iter().filter_map(|&argument| self.variable(argument)) {
                        is_handed_on[variable] = true;
                    }
                }
                _ => {}
            }
        }
        let by_position = |statement: &Statement| {
            let Statement::ForIn { targets, values } = statement else { return None };
            let (counter, [call]) = (self.variable(*targets.first()?)?, &values[..]) else { return None };
            let Kind::Call { callee, arguments } = self.kind(*call) else { return None };
            let list = &script[self.span(*arguments.first()?)];
            let is_a_plain_loop = ["ipairs", "pairs"].contains(&&script[self.span(*callee)]);
            (is_a_plain_loop && (is_handed_on[counter] || indexes[counter].contains(&list)))
                .then(|| self.span(*call))
        };
        self.statements.iter().filter_map(by_position).collect()
    }

    /// Whether a function is `table.remove`, `table.insert` or one of the script's own.
    fn may_take_a_position(&self, callee: Id, script: &str) -> bool {
        match self.variable(callee) {
            Some(variable) => !self.variables[variable].is_global || self.variables[variable].assignments > 0,
            None => ["table.remove", "table.insert"].contains(&&script[self.span(callee)]),
        }
    }
}

//! Finds the loops whose counter is used as a position in the list, as in `table.remove(hand, i)`.
//!
//! A loop over cards goes on with the cards that it began with, even as they leave the list. Its counter then can't be both
//! the number of the round and the card's position. It is the number of the round, unless the body needs a position.

use super::rewriting::{Edit, insertion};
use super::{Id, Kind, Statement, Tree};

/// The function of `sandbox/lists.lua` that makes a loop count by position.
const BY_POSITION: &str = "evenhand_by_position";

impl Tree {
    /// The edits that turn each such loop's `ipairs(list)` into `evenhand_by_position(ipairs, list)`, and likewise for
    /// `pairs`.
    pub(super) fn loops_by_position(&self, script: &str) -> Vec<Edit> {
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
            let callee = self.span(*callee);
            let bracket = script.len() - script[callee.end..].trim_start().strip_prefix('(')?.len() - 1;
            (is_a_plain_loop && (is_handed_on[counter] || indexes[counter].contains(&list))).then(|| {
                [insertion(callee.start, format!("{BY_POSITION}(")), (bracket..bracket + 1, ",".to_owned())]
            })
        };
        self.statements.iter().filter_map(by_position).flatten().collect()
    }

    /// Whether a function is `table.remove`, `table.insert` or one of the script's own.
    fn may_take_a_position(&self, callee: Id, script: &str) -> bool {
        match self.variable(callee) {
            Some(variable) => !self.variables[variable].is_global || self.variables[variable].assignments > 0,
            None => ["table.remove", "table.insert"].contains(&&script[self.span(callee)]),
        }
    }
}

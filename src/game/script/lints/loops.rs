//! The lint for a numeric loop that moves cards out of the pile that it counts through, and so skips every card that
//! follows a moved one.

use super::{Lint, Linter};
use crate::game::script::syntax::{Id, Kind};

impl Linter<'_> {
    /// Finds each `move(pile[i], pile, …)` in a `for i = 1, …` that goes on afterwards.
    pub(super) fn skipping_loops(&self) -> Vec<Lint> {
        (0..self.tree.expressions.len()).filter_map(|id| self.skipping_move(id)).collect()
    }

    fn skipping_move(&self, call: Id) -> Option<Lint> {
        let tree = self.tree;
        let &[card, from, _] = self.arguments_of(call, "move")? else { return None };
        let Kind::Index { owner, key } = *tree.kind(tree.only_value(card).unwrap_or(card)) else {
            return None;
        };
        let variable = tree.variable(key)?;
        let counter =
            *tree.rising_counters.iter().find(|&&counter| tree.variable(counter) == Some(variable))?;
        let ends_the_loop =
            tree.blocks_that_exit.iter().any(|block| block.start > counter && block.contains(&call));
        let refills_the_place = || {
            let mut inserts =
                (counter..tree.expressions.len()).filter_map(|id| self.arguments_of(id, "table.insert"));
            inserts.any(|arguments| arguments.len() == 3 && tree.variable(arguments[1]) == Some(variable))
        };
        if self.source(owner) != self.source(from) || ends_the_loop || refills_the_place() {
            return None;
        }
        let pile = self.code(from);
        Some(Lint::new(
            call,
            format!("this loop skips cards: once a card leaves `{pile}`, the next one takes its position"),
            format!("write `for _, card in ipairs({pile}) do`, or take the top cards with draw(from, to, n)"),
        ))
    }

    /// The arguments of an expression that is a call of `function`.
    fn arguments_of(&self, id: Id, function: &str) -> Option<&[Id]> {
        match self.tree.kind(id) {
            Kind::Call { callee, arguments } if self.source(*callee) == function => Some(arguments),
            _ => None,
        }
    }
}

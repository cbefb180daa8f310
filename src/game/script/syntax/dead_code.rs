//! Finds the code that only builds what a script declares, such as its list of cards. Each game runs the script's top
//! level again, for fresh functions and variables, but the declarations have been read by then.

use std::ops::Range;

use super::rewriting::Edit;
use super::{Id, Kind, Span, Statement, Tree};

/// The keys of the returned table that a game never reads.
const DECLARATIONS: [&str; 7] = ["cards", "decisions", "events", "marks", "middle", "player", "about"];

impl Tree {
    /// The edits that take out such code, and keep its line breaks. Code that calls anything is left in.
    pub(super) fn dead_code(&self, script: &str) -> Vec<Edit> {
        let [returned] = &self.functions[0].returns[..] else { return Vec::new() };
        let Some(Kind::Table(entries)) = returned.first().map(|&table| self.kind(table)) else {
            return Vec::new();
        };
        let is_declared = |key: &Option<Id>| {
            key.and_then(|key| self.text(key)).is_some_and(|it| DECLARATIONS.contains(&it))
        };
        let mut dead = Vec::new();
        for &(_, value) in
            entries.iter().filter(|(key, value)| is_declared(key) && self.is_plain(self.span(*value), 0))
        {
            dead.push((self.span(value), "nil"));
            dead.extend(self.filling_of(value).unwrap_or_default());
        }
        let line_breaks = |span: &Span| script[span.clone()].matches(['\n', '\r']).collect::<String>();
        dead.into_iter()
            .map(|(span, text)| (span.clone(), format!(" {text} {}", line_breaks(&span))))
            .collect()
    }

    /// The code that fills a local list, each piece with the text to take its place. Returns `None` unless the list is
    /// used for nothing else but `returned`.
    fn filling_of(&self, returned: Id) -> Option<Vec<(Span, &'static str)>> {
        let (list, constructor) = (self.variable(returned)?, self.own_table(returned)?);
        let is_the_list = |id: Id| self.variable(id) == Some(list);
        let mut code = vec![(self.span(constructor), "{}")];
        let mut fillers: Vec<Range<usize>> = Vec::new();
        for &call in
            self.calls.iter().filter(|&&call| self.appended(call).is_some_and(|[it, _]| is_the_list(it)))
        {
            code.push((self.span(call), ";"));
            fillers.push(self.span(call));
        }
        for statement in &self.statements {
            if let Statement::Assign { targets, values } = statement
                && let ([target], [value]) = (&targets[..], &values[..])
                && matches!(*self.kind(*target), Kind::Index { owner, .. } if is_the_list(owner))
            {
                code.push((self.span(*target).start..self.span(*value).end, ";"));
                fillers.push(self.span(*target));
            }
        }
        let other_uses = (0..self.expressions.len())
            .filter(|&id| matches!(self.kind(id), Kind::Variable(it) if *it == list));
        let other_uses =
            other_uses.filter(|&id| !fillers.iter().any(|filler| filler.contains(&self.span(id).start)));
        let is_a_call = |span: &Span| self.calls.iter().any(|&call| self.span(call) == *span);
        let is_plain = |(span, _): &(Span, &str)| self.is_plain(span.clone(), usize::from(is_a_call(span)));
        let is_at_the_top = |(span, _): &(Span, &str)| {
            !self
                .expressions
                .iter()
                .any(|it| matches!(it.kind, Kind::Function(_)) && it.span.contains(&span.start))
        };
        // The list's other two uses are its `local` and the returned table.
        (other_uses.count() == 2 && code.iter().all(|it| is_plain(it) && is_at_the_top(it))).then_some(code)
    }

    /// Whether a stretch of code has no more than this many calls and functions in it.
    fn is_plain(&self, span: Span, calls: usize) -> bool {
        let inside = self.expressions.iter().filter(|it| span.contains(&it.span.start));
        inside.filter(|it| matches!(it.kind, Kind::Call { .. } | Kind::Function(_))).count() <= calls
    }
}

//! Rewrites a script's text into the one that its games run. The new text does the same, and no line moves. It
//! also tells the sandbox two things that would be slow to find out in any other way:
//!
//! - It counts its **rounds**, the runs of a loop's or a function's body, so that an endless loop is noticed.
//! - It reports each table that it writes to by position, so that a change to a pile is noticed.
//!
//! The rest is for speed, and for the loops of `loops.rs`.

use super::{Id, Kind, Span, Statement, Syntax, Tree};

/// The script reports its rounds in batches of this many.
const ROUNDS_PER_REPORT: u64 = 256;
/// Takes the script's globals, a function that is given each batch of rounds, and a function that is given each table
/// that is written to and returns it.
const PARAMETERS: &str = "local _ENV, evenhand_rounds, evenhand_written = ...;";

/// A stretch of the script, and the text that takes its place.
pub(super) type Edit = (Span, String);

pub(super) fn insertion(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

impl Syntax {
    /// The script as a function of its globals, without the counting and the reports.
    pub fn plain_text(&self, script: &str) -> String {
        let edits = self.tree.as_ref().map(|tree| tree.loops_by_position(script));
        format!("local _ENV = ...; {}", edited(script, edits.unwrap_or_default()))
    }

    /// The script as a function of [`PARAMETERS`], or `None` if it could not be parsed or uses one of our names. `functions` are globals that
    /// the sandbox provides, which the script then keeps in local variables.
    pub fn reporting_text<'a>(
        &self,
        script: &str,
        functions: impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        let tree =
            self.tree.as_ref().filter(|_| !self.names.iter().any(|name| name.starts_with("evenhand_")))?;
        let round = format!(
            " evenhand_left = evenhand_left - 1 if evenhand_left == 0 then \
             evenhand_left = {ROUNDS_PER_REPORT} evenhand_rounds({ROUNDS_PER_REPORT}) end "
        );
        let mut edits: Vec<Edit> = tree.rounds.iter().map(|&at| insertion(at, &*round)).collect();
        edits.extend(tree.reported_writes());
        edits.extend(tree.loops_by_position(script));
        if !self.may_set_global("table") && tree.only_reads_from("table") {
            edits.extend(tree.calls.iter().filter_map(|&call| tree.plain_append(call, script)));
        }
        let kept = functions.filter(|name| self.names.contains(*name) && !self.may_set_global(name));
        let kept: String = kept.map(|name| format!("local {name} = {name};")).collect();
        Some(format!(
            "{PARAMETERS} local evenhand_left = {ROUNDS_PER_REPORT}; {kept} {}",
            edited(script, edits)
        ))
    }
}

impl Tree {
    /// Wraps the table in each assignment that might change a pile, such as `cards[i] = card`.
    fn reported_writes(&self) -> impl Iterator<Item = Edit> {
        let lists = self.targets().filter_map(|target| match *self.kind(target) {
            Kind::Index { owner, key } if self.text(key).is_none() && !self.is_own_table(owner) => {
                Some(self.span(owner))
            }
            _ => None,
        });
        lists.flat_map(|list| [insertion(list.start, " evenhand_written("), insertion(list.end, ")")])
    }

    /// Turns the statement `table.insert(list, value)` into an assignment, if working out the value can't change the list.
    fn plain_append(&self, call: Id, script: &str) -> Option<Edit> {
        let Kind::Call { callee, arguments } = self.kind(call) else { return None };
        let (&[list, value], &Kind::Index { owner, key }) = (&arguments[..], self.kind(*callee)) else {
            return None;
        };
        let is_plain = self.is_global(owner, "table")
            && self.text(key) == Some("insert")
            && owner != list
            && matches!(self.kind(list), Kind::Variable(_))
            && (self.variable(value).is_some() || self.is_literal(value))
            && !script[self.span(call)].contains(['\n', '\r']);
        let (name, value) = (&script[self.span(list)], &script[self.span(value)]);
        let written =
            if self.is_own_table(list) { name.to_owned() } else { format!("evenhand_written({name})") };
        is_plain.then(|| (self.span(call), format!(" {written}[#{name} + 1] = {value};")))
    }

    /// Whether the expression is a local variable that only ever holds a table that the script made. Such a table can
    /// become a pile only by an assignment to a player or to the middle, which those notice.
    fn is_own_table(&self, id: Id) -> bool {
        self.variable(id).is_some_and(|variable| !self.variables[variable].is_global)
            && self.only_value(id).is_some_and(|value| matches!(self.kind(value), Kind::Table(_)))
    }

    /// Whether the script does nothing with a global table but read its keys.
    fn only_reads_from(&self, name: &str) -> bool {
        let is_a_key =
            |id: &Id| matches!(*self.kind(*id), Kind::Index { owner, .. } if self.is_global(owner, name));
        let all = || 0..self.expressions.len();
        all().filter(|&id| self.is_global(id, name)).count() == all().filter(is_a_key).count()
            && !self.targets().any(|target| is_a_key(&target))
    }

    /// Everything that is assigned to.
    fn targets(&self) -> impl Iterator<Item = Id> {
        self.statements.iter().flat_map(|statement| match statement {
            Statement::Assign { targets, .. } => targets.iter().copied(),
            Statement::ForIn { .. } => [].iter().copied(),
        })
    }
}

/// Applies edits that don't overlap. Those at the same place keep their order.
fn edited(script: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| span.start);
    let mut text = String::new();
    let mut done = 0;
    for (span, new) in edits {
        text += &script[done..span.start];
        text += &new;
        done = span.end;
    }
    text + &script[done..]
}

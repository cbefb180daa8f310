//! Rewrites a script's text into the one that its games run. The new text does the same, and no line moves. It
//! also tells the sandbox two things that would be slow to find out in any other way:
//!
//! - It counts its **rounds**, the runs of a loop's or a function's body, so that an endless loop is noticed.
//! - It reports each table that it writes to, wherever that may change a pile or a card.
//!
//! `shortcuts.rs` and `dead_code.rs` add edits for speed, and `loops.rs` those for loops that need a card's position.

use super::{Id, Kind, Span, Statement, Syntax, Tree};

/// The script reports its rounds in batches of this many.
const ROUNDS_PER_REPORT: u64 = 256;
/// The script's globals, and three functions: one that is given each batch of rounds, one that is given a table and
/// returns the table to write to in its place, and one that returns the list that `ipairs` would go through.
const PARAMETERS: &str = "local _ENV, evenhand_rounds, evenhand_written, evenhand_items = ...;";

/// A stretch of the script, and the text that takes its place.
pub(super) type Edit = (Span, String);

pub(super) fn insertion(at: usize, text: impl Into<String>) -> Edit {
    (at..at, text.into())
}

/// The statement that counts one round.
pub(super) fn count_a_round() -> String {
    format!(
        " evenhand_left = evenhand_left - 1 if evenhand_left == 0 then \
         evenhand_left = {ROUNDS_PER_REPORT} evenhand_rounds({ROUNDS_PER_REPORT}) end "
    )
}

impl Syntax {
    /// The script as a function of its globals, without the counting and the reports.
    pub fn plain_text(&self, script: &str) -> String {
        let edits = self.tree.as_ref().map(|tree| tree.loops_by_position(script));
        format!("local _ENV = ...; {}", edited(script, edits.unwrap_or_default()))
    }

    /// The script as a function of [`PARAMETERS`], or `None` if it could not be parsed or its writes can't all be found.
    /// `provided` are globals of the sandbox, which the script then keeps in local variables. A write under one of the
    /// `watched` keys is reported, and so is one whose key is worked out.
    pub fn reporting_text<'a>(
        &self,
        script: &str,
        provided: impl Iterator<Item = &'a str>,
        watched: &[&str],
    ) -> Option<String> {
        // Through these two, a plain assignment could reach a card.
        let hides_writes =
            ["__newindex", "_ENV"].iter().any(|&name| self.names.contains(name) || self.texts.contains(name));
        let uses_our_names = self.names.iter().any(|name| name.starts_with("evenhand_"));
        let tree = self.tree.as_ref().filter(|_| !hides_writes && !uses_our_names)?;
        let by_position = tree.loops_by_position(script);
        let mut edits = Vec::new();
        // Without metamethods, a function that calls nothing can't be part of an endless recursion.
        let has_metamethods = self.names.contains("setmetatable") || self.reaches_globals_as_a_table();
        let functions = tree.functions[1..].iter().filter(|function| function.has_calls || has_metamethods);
        edits.extend(functions.map(|function| insertion(function.body_start, count_a_round())));
        edits.extend(tree.rounds.iter().map(|&at| insertion(at, count_a_round())));
        for each in &tree.for_in_loops {
            let counted =
                tree.counted_loop(each, script, &by_position).filter(|_| !self.may_set_global("ipairs"));
            edits.extend(counted.unwrap_or_else(|| vec![insertion(each.header.end, count_a_round())]));
        }
        edits.extend(by_position);
        edits.extend(tree.reported_writes(watched));
        let has_our_insert = !self.may_set_global("table") && tree.only_reads_from("table");
        edits.extend(tree.quick_appends(script, has_our_insert));
        if has_our_insert && !has_metamethods {
            let dead = tree.dead_code(script);
            edits.retain(|(span, _)| !dead.iter().any(|(dead, _)| dead.contains(&span.start)));
            edits.extend(dead);
        }
        let kept = provided.filter(|name| self.names.contains(*name) && !self.may_set_global(name));
        let kept: String = kept.map(|name| format!("local {name} = {name};")).collect();
        Some(format!(
            "{PARAMETERS} local evenhand_left = {ROUNDS_PER_REPORT}; {kept} {}",
            edited(script, edits)
        ))
    }
}

impl Tree {
    /// Wraps the table in each assignment that must be reported, such as `cards[i] = card` or `card.damage = 0`.
    fn reported_writes(&self, watched: &[&str]) -> impl Iterator<Item = Edit> {
        let targets = self.targets().filter(|target| !self.function_names.contains(target));
        let tables = targets.filter_map(|target| match *self.kind(target) {
            Kind::Index { owner, key } if self.text(key).is_none_or(|key| watched.contains(&key)) => {
                Some(owner)
            }
            _ => None,
        });
        let tables = tables.filter(|&table| self.own_table(table).is_none()).map(|table| self.span(table));
        tables.flat_map(|table| [insertion(table.start, " evenhand_written("), insertion(table.end, ")")])
    }

    /// The constructor of a local variable that only ever holds one table that the script made. Such a table is no card,
    /// and it can become a pile only by an assignment to a player or to the middle, which is reported.
    pub(super) fn own_table(&self, id: Id) -> Option<Id> {
        let is_local = !self.variables[self.variable(id)?].is_global;
        self.only_value(id).filter(|&value| is_local && matches!(self.kind(value), Kind::Table(_)))
    }

    /// Everything that is assigned to.
    pub(super) fn targets(&self) -> impl Iterator<Item = Id> {
        self.statements.iter().flat_map(|statement| match statement {
            Statement::Assign { targets, .. } => targets.iter().copied(),
            Statement::ForIn { .. } => [].iter().copied(),
        })
    }
}

/// Applies edits that don't overlap. Insertions at one place keep their order, and come before a replacement there.
fn edited(script: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(span, _)| (span.start, span.end));
    let mut text = String::new();
    let mut done = 0;
    for (span, new) in edits {
        text += &script[done..span.start];
        text += &new;
        done = span.end;
    }
    text + &script[done..]
}

//! Edits that make a script's commonest idioms run faster, and change nothing else. `rewriting.rs` applies them.

use indexmap::IndexSet;

use super::rewriting::{Edit, count_a_round, insertion};
use super::tree::ForInLoop;
use super::{Id, Kind, Operator, Span, Tree};

/// A loop over a list counts as one round for up to this many items.
const ITEMS_IN_ONE_ROUND: usize = 32;
/// A list that is filled one item at a time starts with room for a few, since Lua would otherwise grow it three times.
const ROOMY_LIST: &str = "{ nil, nil, nil, nil }";

impl Tree {
    /// Turns `for i, item in ipairs(list) do` into a loop that counts, which calls no function for each item. The edits
    /// also count its rounds. Returns `None` for any other loop, and for one that `earlier` edits have changed.
    pub(super) fn counted_loop(&self, each: &ForInLoop, script: &str, earlier: &[Edit]) -> Option<Vec<Edit>> {
        let (&[counter, item], &[call]) = (&each.targets[..], &each.values[..]) else { return None };
        let Kind::Call { callee, .. } = *self.kind(call) else { return None };
        let (before, after) =
            (each.header.start..self.span(callee).end, self.span(call).end..each.header.end);
        if !self.is_global(callee, "ipairs")
            || !is_on_one_line(script, &before)
            || !is_on_one_line(script, &after)
            || earlier.iter().any(|(span, _)| span.start == self.span(callee).start)
        {
            return None;
        }
        let (counter, item, round) = (&script[self.span(counter)], &script[self.span(item)], count_a_round());
        let header = format!(
            " for {counter} = 1, {} do if {counter} > {ITEMS_IN_ONE_ROUND} then {round} end \
             local {item} = evenhand_list[{counter}] if {item} == nil then break end ",
            i64::MAX
        );
        let opening = format!(" do {round} local evenhand_list = evenhand_items");
        Some(vec![(before, opening), (after, header), insertion(each.end, " end ")])
    }

    /// Turns the statement `table.insert(list, value)` into an assignment, if `has_our_insert` says that nothing changes
    /// that function. Also makes room in each list of the script's own that is appended to.
    pub(super) fn quick_appends(&self, script: &str, has_our_insert: bool) -> Vec<Edit> {
        let inserts: Vec<_> =
            self.calls.iter().filter_map(|&call| Some((call, self.appended(call)?))).collect();
        let mut edits = Vec::new();
        for &(call, [list, value]) in inserts.iter().filter(|_| has_our_insert) {
            // Working out any other value might change the list's length.
            let is_plain = self.variable(value).is_some() || self.is_literal(value);
            if is_plain
                && matches!(self.kind(list), Kind::Variable(_))
                && is_on_one_line(script, &self.span(call))
            {
                let (name, value) = (&script[self.span(list)], &script[self.span(value)]);
                let written = if self.own_table(list).is_some() { "" } else { "evenhand_written" };
                edits.push((self.span(call), format!("; {written}({name})[#{name} + 1] = {value};")));
            }
        }
        let assigned = self.targets().filter_map(|target| match *self.kind(target) {
            Kind::Index { owner, key } if self.is_past_the_end(key) => Some(owner),
            _ => None,
        });
        // The length of a list with gaps depends on the room in it.
        let may_have_gaps = self.targets().filter_map(|target| match *self.kind(target) {
            Kind::Index { owner, key } if !self.is_past_the_end(key) => self.own_table(owner),
            _ => None,
        });
        let may_have_gaps: IndexSet<Id> = may_have_gaps.collect();
        let lists = inserts.iter().map(|(_, [list, _])| *list).chain(assigned);
        for constructor in lists.filter_map(|list| self.own_table(list)).collect::<IndexSet<Id>>() {
            let is_empty = matches!(self.kind(constructor), Kind::Table(entries) if entries.is_empty());
            if is_empty
                && !may_have_gaps.contains(&constructor)
                && is_on_one_line(script, &self.span(constructor))
            {
                edits.push((self.span(constructor), ROOMY_LIST.to_owned()));
            }
        }
        edits
    }

    /// The list and the value, if the call is `table.insert(list, value)`.
    pub(super) fn appended(&self, call: Id) -> Option<[Id; 2]> {
        let Kind::Call { callee, arguments } = self.kind(call) else { return None };
        let (&[list, value], &Kind::Index { owner, key }) = (&arguments[..], self.kind(*callee)) else {
            return None;
        };
        (self.is_global(owner, "table") && self.text(key) == Some("insert") && owner != list)
            .then_some([list, value])
    }

    /// Whether a key looks like `#list + 1`.
    fn is_past_the_end(&self, key: Id) -> bool {
        matches!(*self.kind(key), Kind::Binary { operator: Operator::Arithmetic, left, right }
            if matches!(self.kind(left), Kind::Length(_)) && self.number(right) == Some(1.0))
    }

    /// Whether the script does nothing with a global table but read its keys.
    pub(super) fn only_reads_from(&self, name: &str) -> bool {
        let is_a_key =
            |id: &Id| matches!(*self.kind(*id), Kind::Index { owner, .. } if self.is_global(owner, name));
        let all = || 0..self.expressions.len();
        all().filter(|&id| self.is_global(id, name)).count() == all().filter(is_a_key).count()
            && !self.targets().any(|target| is_a_key(&target))
    }
}

fn is_on_one_line(script: &str, span: &Span) -> bool {
    !script[span.clone()].contains(['\n', '\r'])
}

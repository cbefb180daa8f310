//! Numbers the tags of one set of cards, so that a game compares numbers and not text.
//!
//! An effect may name a tag before the Combatant that has it is read. So the card reader records both kinds
//! of use here, and asks for the unknown tags once every card is read.

use std::cell::RefCell;

use indexmap::IndexMap;

use super::terms::split_tag_name;
use super::tokens::{peek_filter, tokenize};
use crate::error::Error;
use crate::input::{Node, Table, text};
use crate::wording::closest;

/// The words that can stand before `ally` and the like without being tags.
const FILTERS: [&str; 2] = ["other", "wounded"];
/// English words that a designer may put before `ally` and the like, where they would be read as tags.
const NEEDLESS_WORDS: [&str; 10] = ["all", "every", "each", "an", "a", "one", "the", "my", "your", "target"];

/// Every tag met so far. A tag's number is its position in the map.
#[derive(Default)]
pub struct Tags(RefCell<IndexMap<String, Tag>>);

/// What is known about one tag.
#[derive(Default)]
struct Tag {
    /// Whether any Combatant has the tag.
    is_on_a_combatant: bool,
    /// The error to report if no Combatant has the tag. It points at the first effect that names the tag.
    if_unknown: Option<Error>,
    /// The remedy for that error, if the word looks like a mistake for something other than a tag.
    likely_meant: Option<String>,
}

impl Tags {
    /// Returns the tag's number, adding the tag if it is new, and lets `update` change its record.
    fn intern(&self, tag: &str, update: impl FnOnce(&mut Tag)) -> u32 {
        let mut tags = self.0.borrow_mut();
        let entry = tags.entry(text::normalize_name(tag).into());
        let number = entry.index() as u32;
        update(entry.or_default());
        number
    }

    /// Reads a Combatant's `tags` key, and returns the tags' numbers.
    pub fn read(&self, node: &Node) -> Vec<u32> {
        let listed =
            text::normalize_keyword(&node.items().iter().map(Node::label).collect::<Vec<_>>().join(" "));
        let tags = listed.split([' ', ',', ';']).filter(|tag| !tag.is_empty());
        tags.map(|tag| self.intern(tag, |record| record.is_on_a_combatant = true)).collect()
    }

    /// Records that an effect names `tag`, with the error to report if no Combatant has it. Returns the tag's
    /// number.
    pub(super) fn record_use(&self, tag: &str, if_unknown: Error, likely_meant: Option<String>) -> u32 {
        self.intern(tag, |record| {
            if record.if_unknown.is_none() {
                (record.if_unknown, record.likely_meant) = (Some(if_unknown), likely_meant);
            }
        })
    }

    pub(super) fn number_of(&self, tag: &str) -> u32 {
        self.intern(tag, |_| {})
    }

    /// Returns an error for each tag that an effect names and no Combatant has.
    pub fn unknown_tag_errors(self) -> Vec<Error> {
        let (on_combatants, others): (Vec<_>, Vec<_>) =
            self.0.into_inner().into_iter().partition(|(_, record)| record.is_on_a_combatant);
        let remedy = |tag: &str| match closest(
            tag,
            on_combatants.iter().map(|(tag, _)| tag.as_str()).chain(FILTERS),
        ) {
            _ if tag == "must" => "to force an ability, write `must:` with a colon".to_owned(),
            _ if NEEDLESS_WORDS.contains(&tag) => {
                format!(
                    "drop `{tag}`: `ally` and `enemy` are one that you choose, and `allies` and `enemies` are all"
                )
            }
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("put `{tag}` in some Combatant's `tags`"),
        };
        others
            .into_iter()
            .filter_map(|(tag, record)| {
                Some(record.if_unknown?.help(record.likely_meant.unwrap_or_else(|| remedy(&tag))))
            })
            .collect()
    }

    /// Whether any effect in these tables of cards names a tag, as a filter or in an expression.
    pub fn are_named_in(tables: &Table) -> bool {
        let names_one = |effect: &Node| {
            let Ok(mut tokens) = tokenize(effect, &effect.label()) else {
                return false;
            };
            while !tokens.peek().is_empty() {
                let is_a_tag = peek_filter(&tokens).is_some_and(|word| !FILTERS.contains(&&*word));
                if is_a_tag || split_tag_name(&tokens.advance().text).is_some() {
                    return true;
                }
            }
            false
        };
        tables
            .leaves()
            .iter()
            .any(|(path, node)| path.last().is_some_and(|key| key.starts_with("effect")) && names_one(node))
    }
}

//! The tags of one set of cards, as numbers.

use std::cell::RefCell;

use indexmap::IndexMap;

use super::read::{filter_ahead, tokens_of};
use super::terms::tag_in;
use crate::error::Error;
use crate::input::{Node, Table, text};
use crate::wording::closest;

const FILTERS: [&str; 2] = ["other", "wounded"];
const NEEDLESS_WORDS: [&str; 10] = ["all", "every", "each", "an", "a", "one", "the", "my", "your", "target"];

#[derive(Default)]
pub struct Tags(RefCell<IndexMap<String, Tag>>);

#[derive(Default)]
struct Tag {
    is_borne: bool,
    /// What to say if an effect names it and nobody has it.
    if_unknown: Option<Error>,
    /// The remedy, where the word looks like a slip for something other than a tag.
    likely_meant: Option<String>,
}

impl Tags {
    fn number(&self, tag: &str, note: impl FnOnce(&mut Tag)) -> u32 {
        let mut tags = self.0.borrow_mut();
        let entry = tags.entry(text::composed(tag).into());
        let number = entry.index() as u32;
        note(entry.or_default());
        number
    }

    /// A Combatant's `tags`.
    pub fn read(&self, node: &Node) -> Vec<u32> {
        let listed = text::plain(&node.items().iter().map(Node::label).collect::<Vec<_>>().join(" "));
        let tags = listed.split([' ', ',', ';']).filter(|tag| !tag.is_empty());
        tags.map(|tag| self.number(tag, |it| it.is_borne = true)).collect()
    }

    pub(super) fn named(&self, tag: &str, if_unknown: Error, likely_meant: Option<String>) -> u32 {
        self.number(tag, |it| {
            if it.if_unknown.is_none() {
                (it.if_unknown, it.likely_meant) = (Some(if_unknown), likely_meant);
            }
        })
    }

    pub(super) fn number_of(&self, tag: &str) -> u32 {
        self.number(tag, |_| {})
    }

    /// An error for each tag that an effect names and no Combatant has.
    pub fn unknown(self) -> Vec<Error> {
        let (borne, others): (Vec<_>, Vec<_>) =
            self.0.into_inner().into_iter().partition(|(_, it)| it.is_borne);
        let remedy = |tag: &str| match closest(tag, borne.iter().map(|(tag, _)| tag.as_str()).chain(FILTERS))
        {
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
            .filter_map(|(tag, it)| {
                Some(it.if_unknown?.help(it.likely_meant.unwrap_or_else(|| remedy(&tag))))
            })
            .collect()
    }

    /// Whether any effect in these tables of cards has a tag before its WHO, or reads one.
    pub fn are_named_in(tables: &Table) -> bool {
        let names_one = |effect: &Node| {
            let Ok(mut tokens) = tokens_of(effect, &effect.label()) else {
                return false;
            };
            while !tokens.peek().is_empty() {
                let is_a_tag = filter_ahead(&tokens).is_some_and(|word| !FILTERS.contains(&&*word));
                if is_a_tag || tag_in(&tokens.advance().text).is_some() {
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

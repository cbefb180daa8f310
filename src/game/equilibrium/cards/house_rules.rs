//! Reads a scenario's `[house_rules]`: effects that each side has and that no Combatant owns.
//!
//! Each rule becomes a [`Card`] in the catalogue, so the rules of the game play it like an ability with
//! `must`.

use std::sync::Arc;

use super::effect::Tags;
use super::{ABILITY_KEYS, Card, CardKind, timing};
use crate::error::{Errors, Result};
use crate::input::{Fields, Node, Table, limits, text};

/// The scenario's key for the table of house rules.
pub const HOUSE_RULES: &str = "house_rules";

/// Reads the house rules in written order. A rule with an error is left out, and the error is added to
/// `errors`.
pub fn read(tables: &Table, tags: &Tags, errors: &mut Errors) -> Vec<Arc<Card>> {
    let Some(node) = tables.get(HOUSE_RULES) else { return Vec::new() };
    let Some(rules) = errors.keep(node.table(HOUSE_RULES)) else { return Vec::new() };
    let count = limits::check(rules.keys().count(), limits::HOUSE_RULES as u64, "house rules");
    errors.keep(count.map_err(|error| error.at(&node.at).help("join those that share a trigger with `;`")));
    let results = rules.entries().map(|(name, at, keys)| {
        text::check_name(name).map_err(|error| error.at(at))?;
        if ABILITY_KEYS[0].contains(&name) && keys.table(name).is_err() {
            return Err(at
                .error("a house rule needs a name")
                .help("put its keys under a heading such as [house_rules.fresh-cards]"));
        }
        read_one(name, keys, tags).map_err(|error| error.note(format!("in the house rule `{name}`")))
    });
    results.filter_map(|rule| errors.keep(rule)).map(Arc::new).collect()
}

/// Reads one house rule. The rule gets no copies if it is switched off or its effect is empty.
fn read_one(name: &str, keys: &Node, tags: &Tags) -> Result<Card> {
    let fields = Fields::new(keys, "a house rule", &["effect", "trigger", "enabled"])?;
    fields.required("effect", "\"draw 1 if my.hand < 4\"")?;
    if let Some(refusal) = fields.get("trigger").and_then(timing::ability_only_trigger_error) {
        return Err(refusal);
    }
    let rule = Card::read_effect(name, CardKind::HouseRule, &fields, ABILITY_KEYS[0], tags)?;
    let is_enabled = fields.optional("enabled", Node::flag)?.unwrap_or(true);
    Ok(Card { copies: (is_enabled && !rule.effect.clauses.is_empty()).into(), ..rule })
}

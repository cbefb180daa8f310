//! Gives a scenario that has cards but no sides of its own the sides that `rate` deals, so that one file serves
//! every command.

use super::document::generated_keys;
use super::games::{GameKind, game_of};
use super::rated_set::{DEFAULT_GAMES, default_keys};
use super::{Library, Scenario, script};
use crate::error::Result;
use crate::input::{Node, Table, Value};

impl Scenario {
    /// Works as [`Self::read`] does, but a scenario that sets up no sides of its own becomes the dealt game of
    /// `rate`, with that command's defaults. It may still adjust the dealt sides, as in `sides.dark.mistakes`.
    pub fn read_or_deal(keys: Node, mut library: Library) -> Result<Self> {
        let keys = script::embed_script(keys, &mut library)?;
        let (game, user_keys) = (game_of(&keys)?, keys.table("a scenario")?);
        let has_cards =
            ["cards"].iter().chain(game.tables_of_cards()).any(|key| user_keys.get(key).is_some());
        let Some(adjusted) = adjusted_sides(user_keys, &*game).filter(|_| has_cards && game.deals()) else {
            return Self::read(keys, library);
        };
        let dealt = match game.sides_to_rate(&keys, &mut library) {
            // A script may have one side of its own, and no cards to deal.
            Err(_) if !adjusted.is_empty() && game.about().conventions.user_wrote_the_rules => {
                return Self::read(keys, library);
            }
            sides => generated_keys(sides?, &keys.at)?,
        };
        let dealt = dealt.table("a scenario")?;
        if adjusted.iter().any(|side| dealt.get_path(&["sides", side]).is_none()) {
            return Self::read(keys, library);
        }
        let mut all = default_keys(&keys, DEFAULT_GAMES / game.about().slowdown_factor as i64);
        all.overlay(dealt);
        all.overlay(user_keys);
        Self::read(keys.with_value(Value::Table(all)), library)
    }
}

/// The names of the sides that the scenario or its sweep mentions, or `None` if it sets up sides of its own.
fn adjusted_sides(keys: &Table, game: &dyn GameKind) -> Option<Vec<String>> {
    let card_keys = game.about().alternative_keys.as_flattened();
    let mut names: Vec<String> = match keys.get("sides") {
        Some(sides) => sides.table("sides").ok()?.keys().map(str::to_owned).collect(),
        None => Vec::new(),
    };
    for (path, _) in keys.leaves() {
        let words: Vec<&str> = path.iter().flat_map(|key| key.split('.')).collect();
        match words.strip_prefix(&["sweep"]).unwrap_or(&words) {
            ["sides", _, key, ..] if card_keys.contains(key) => return None,
            ["sides", name, ..] => names.push((*name).to_owned()),
            ["sides"] if words.len() > 1 => return None,
            _ => {}
        }
    }
    names.sort();
    names.dedup();
    // Where a side needs no key for its cards, as in a script, any two sides are complete.
    (names.len() < 2 || !card_keys.is_empty()).then_some(names)
}

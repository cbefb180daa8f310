//! Expansions: sheets of new cards, named by the key `with`, that play in one set with the old cards. `rate`
//! uses these methods to tell the new cards from the old.

use std::collections::HashSet;

use super::Scenario;
use crate::input::Node;

/// The scenario key that names an expansion's sheets.
pub const WITH: &str = "with";

impl Scenario {
    /// The expansion's sheets, by their names in [`StoredInputs::sheets`](super::StoredInputs::sheets).
    pub fn new_sheets(&self) -> Vec<String> {
        let named = self.keys.table("a scenario").ok().and_then(|keys| keys.get(WITH));
        named.map_or(&[][..], Node::items).iter().map(Node::label).collect()
    }

    /// The names of the cards in the expansion's sheets.
    pub fn new_cards(&self) -> HashSet<&str> {
        let sheets =
            self.new_sheets().into_iter().filter_map(|name| self.stored.sheets.get(&name)?.as_object());
        let tables = sheets.flat_map(|tables| tables.values()).filter_map(|cards| cards.as_object());
        tables.flat_map(|cards| cards.keys()).map(String::as_str).collect()
    }
}

//! Finds which cells of which cards differ between two runs. `diff`, `--watch` and a repeated `rate` use this
//! to tell the cards that the designer edited from those that only moved.

use indexmap::IndexMap;

use super::Run;
use super::inputs::{Difference, keys_with_sheets};
use super::stored_meta::StoredMeta;
use crate::input::{Value, text};
use crate::scenario::is_a_table_of_cards;

/// How one card differs between two runs.
pub enum CardDifference {
    Added,
    Removed,
    /// The cells that changed. Each difference's path is a key of the card, such as `attack`.
    Cells(Vec<Difference>),
}

/// The cards that differ between two runs, by their names in Unicode's composed form, in the order of the
/// sheets.
pub struct CardEdits(pub IndexMap<String, CardDifference>);

/// One card's values, by their keys.
type Cells = IndexMap<String, String>;

/// The key that stands for all the cells of a card that is written in neither a sheet nor the scenario, such
/// as a script's card.
const WHOLE_CARD: &str = "card";

impl CardEdits {
    pub fn between(old: &Run, new: &Run) -> Self {
        Self::between_cells(cells_by_card(old), cells_by_card(new))
    }

    /// The edits between two results of `meta`.
    pub fn between_metas(old: &StoredMeta, new: &StoredMeta) -> Self {
        let [old, new] = [old, new].map(|meta| {
            let mut cards = cells_by_card(&meta.run);
            for pick in &meta.picks {
                let cells = cards.entry(text::normalize_name(&pick.card).into()).or_default();
                if let Some(cost) = pick.cost {
                    cells.insert("cost".into(), cost.to_string());
                }
            }
            cards
        });
        Self::between_cells(old, new)
    }

    fn between_cells(old: IndexMap<String, Cells>, new: IndexMap<String, Cells>) -> Self {
        let edit = |name: &String| match (old.get(name), new.get(name)) {
            (None, _) => Some(CardDifference::Added),
            (_, None) => Some(CardDifference::Removed),
            (Some(old), Some(new)) => {
                (old != new).then(|| CardDifference::Cells(Difference::between(old, new)))
            }
        };
        let names = new.keys().chain(old.keys().filter(|name| !new.contains_key(*name)));
        Self(names.filter_map(|name| Some((name.clone(), edit(name)?))).collect())
    }

    /// How the card with this name was edited, or `None` where it was not.
    pub fn of(&self, card: &str) -> Option<&CardDifference> {
        self.0.get(&*text::normalize_name(card))
    }
}

/// The cells of each of a run's cards, by the card's name.
fn cells_by_card(run: &Run) -> IndexMap<String, Cells> {
    let mut cards: IndexMap<String, Cells> = IndexMap::new();
    for (path, node) in keys_with_sheets(run).leaves() {
        if let [table, name, key @ ..] = &path[..]
            && is_a_table_of_cards(table)
        {
            let cells = cards.entry(text::normalize_name(name).into()).or_default();
            if !matches!(node.value, Value::Table(_)) {
                cells.insert(key.join("."), node.label());
            }
        }
    }
    for card in run.rating.iter().flat_map(|rating| rating.cards()) {
        let whole =
            || [(WHOLE_CARD.into(), card.details.clone()), ("copies".into(), card.copies.to_string())];
        let cells = cards.entry(text::normalize_name(&card.name).into()).or_insert_with(|| whole().into());
        if let Some(cost) = card.cost {
            cells.insert("cost".into(), cost.to_string());
        }
    }
    for cells in cards.values_mut() {
        cells.entry("copies".into()).or_insert("1".into());
    }
    cards
}

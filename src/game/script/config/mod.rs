//! Reads what users type for a script's game. This file reads the sides, and the others add the abilities
//! that `cards`, `rate`, `tune` and `meta` need.

mod builds;
mod deals;
mod edits;
mod experiments;
mod recorded_game;
mod sheets;

use std::hash::Hash;
use std::sync::Arc;

use super::declaration::cards::{Catalogue, StartingPile};
use super::declaration::rules::Rules;
use super::declaration::script::Script;
use super::declaration::{DECK, NUMBER_RANGE, cards};
use super::table::setup::Setup;
use super::table::side::Side;
use crate::error::Result;
use crate::game::builds::Buildable;
use crate::game::experiments::ExperimentControl;
use crate::game::{DealControl, GameConfig, Seat, SheetSupport, SideEdit, TableShape};
use crate::input::{Fields, Node, Table, limits, text};
use crate::wording::listed;
use deals::Decks;
use edits::Edit;

/// The sides that `rate` plays: two standard ones.
const RATED_SIDES: &str = "sides.first = {}\nsides.second = {}";

impl Side {
    /// Reads a side's `deck`, which is a list of card names.
    fn read_deck(&self, names: &Node) -> Result<Vec<u16>> {
        limits::check(names.items().len(), limits::DRAW_PILE, "cards in a deck")
            .map_err(|error| error.at(&names.at).help("list fewer"))?;
        let read = |item: &Node| {
            let name = item.name(DECK)?;
            let card = self.cards.find(&name).map_err(|error| error.at(&item.at))?;
            if self.cards[card].start != StartingPile::Deck {
                let cause = format!("`{name}` has a `pile`, and starts there and nowhere else");
                return Err(item.at.error(cause).help("take it out of `deck`"));
            }
            Ok(card)
        };
        names.items().iter().map(read).collect()
    }
}

impl GameConfig for Script {
    type Rules = Rules;
    type Side = Side;
    type Cards = Arc<Catalogue>;

    fn default_rules(&self) -> Rules {
        Rules::default()
    }

    fn read_rules(&self, table: &Node) -> Result<Rules> {
        Rules::read(&self.declared, table)
    }

    fn rules_in_force(&self, rules: &Rules, _: &Table) -> Vec<(String, String)> {
        rules.values.entries().map(|(key, _, value)| (key.to_lowercase(), value.label())).collect()
    }

    fn table_under(rules: &Rules) -> TableShape {
        rules.table
    }

    fn max_length(rules: &Rules) -> u32 {
        rules.max_turns
    }

    fn read_cards(&self, tables: &Table) -> Result<Arc<Catalogue>> {
        Catalogue::read(&self.declared, &self.vocabulary, tables.get(cards::TABLE)).map(Arc::new)
    }

    fn card_names(cards: &Arc<Catalogue>, _: &str) -> Vec<String> {
        cards.in_play().map(|card| cards.name(card).to_owned()).collect()
    }

    fn read_side(&self, fields: &Fields, _: &Rules, cards: &Arc<Catalogue>) -> Result<Side> {
        let mut side = Side::standard(self, cards);
        if let Some(names) =
            fields.get(DECK).filter(|_| self.declared.piles.find(Some(Seat::A), DECK).is_some())
        {
            side.deck = side.read_deck(names)?;
        }
        for (value, part) in side.numbers.iter_mut().zip(self.declared.player_numbers()) {
            let Some(node) = fields.get(&part.name.to_lowercase()) else { continue };
            *value = match part
                .words
                .iter()
                .position(|word| text::normalize_keyword(word) == text::normalize_keyword(&node.label()))
            {
                Some(word) => word as i32,
                None if part.words.is_empty() => node.integer(&part.name, NUMBER_RANGE)? as i32,
                None => {
                    return Err(node.type_error(&part.name, listed(&part.words, "or", 9), &part.words[0]));
                }
            };
        }
        Ok(side)
    }

    fn name_side(side: &mut Side, name: &str) {
        name.clone_into(&mut side.name);
    }

    fn describe_side(side: &Side) -> String {
        let numbers = side.script.declared.player_numbers().iter().zip(&side.numbers);
        let changed = numbers.filter(|(part, value)| part.start != **value);
        let numbers = changed.map(|(part, &value)| format!("{} {}", part.name, part.shown(value)));
        let usual = Side::standard(&side.script, &side.cards);
        let deck = (side.deck != usual.deck).then(|| side.cards.list(&side.deck));
        let all: Vec<String> = deck.into_iter().chain(side.changes_from(&usual)).chain(numbers).collect();
        if all.is_empty() { "as the script has it".to_owned() } else { all.join("; ") }
    }

    fn identity(side: &Side) -> impl Hash {
        (side.script.fingerprint, side.cards.fingerprint, &side.deck, &side.placed, &side.numbers)
    }

    fn setup(&self, rules: &Rules, sides: &[&Side]) -> Setup {
        Setup::new(self, rules, sides)
    }

    fn read_edit(&self, text: &str) -> Result<Box<dyn SideEdit<Side>>> {
        Ok(Box::new(Edit::read(text)?))
    }

    fn smallest_edits(side: &Side) -> Vec<Box<dyn SideEdit<Side>>> {
        let numbers = side
            .script
            .declared
            .player_numbers()
            .iter()
            .filter(|part| part.words.is_empty() && part.start != 0);
        let names =
            numbers.map(|part| &*part.name).chain(side.cards.in_play().map(|card| side.cards.name(card)));
        let edits = names.flat_map(|name| [1, -1].map(|by| Edit { name: name.to_owned(), by }));
        edits.filter(|edit| edit.apply(&mut side.clone()).is_ok()).map(|edit| Box::new(edit) as _).collect()
    }

    fn quick_side_key(text: &Node) -> Option<&'static str> {
        (text::normalize_keyword(&text.label()) != "standard").then_some("change")
    }

    fn rated_sides(&self, cards: &Arc<Catalogue>) -> Result<&'static str> {
        let lacking = || {
            self.description.unsupported("cards").help("list some under `cards`, or compare sides with `run`")
        };
        (cards.len() > 0).then_some(RATED_SIDES).ok_or_else(lacking)
    }

    fn sheets(&self) -> Option<&dyn SheetSupport> {
        Some(&*self.declared)
    }

    fn deal_control(&self) -> Option<&'static dyn DealControl<Self>> {
        Some(&Decks)
    }

    fn experiment_control(&self) -> Option<&'static dyn ExperimentControl<Self>> {
        Some(&Decks)
    }

    fn buildable(&self) -> Option<&'static dyn Buildable<Self>> {
        Some(&Decks)
    }
}

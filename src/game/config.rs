//! How a game is configured: reading rule keys, sides, cards and edits from what users type.
//!
//! The `scenario` module calls [`GameConfig`] to turn a scenario into each matchup's [`Game::Setup`]. The
//! other traits here are optional abilities that `cards`, `rate` and `tune` need.

pub mod builds;
pub mod experiments;
pub mod rule;
pub mod set;

use std::fmt::Display;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use self::builds::Buildable;
use self::experiments::ExperimentControl;
use self::rule::Rule;
use self::set::{ForcedDeal, Pool, TunableParameter};
use super::{Game, Seat, TableShape};
use crate::error::Result;
pub use crate::input::sheet::Sheet;
use crate::input::sheet::{Entry, Schema};
use crate::input::{Fields, Node, Table};

/// Reads a game's rules, cards and sides from a scenario, and combines them into a setup that can be played.
pub trait GameConfig: Game {
    /// The values of the keys under `[rules]`.
    type Rules: Send + Sync + 'static;
    /// One side's deck or team, without its strategy.
    type Side: Clone + Send + Sync + 'static;
    /// The cards that the scenario defines.
    type Cards: Default + Send + Sync;

    fn default_rules(&self) -> Self::Rules;
    /// The length at which a game is stopped as unfinished.
    fn max_length(rules: &Self::Rules) -> u32;
    /// Reads a side from the game's own keys in that side's table.
    fn read_side(&self, fields: &Fields, rules: &Self::Rules, cards: &Self::Cards) -> Result<Self::Side>;
    /// A short description of the side's deck or team, for reports.
    fn describe_side(side: &Self::Side) -> String;
    /// A value that hashes alike for two sides only if they are the same deck or team, however each was
    /// written. Stored learned strategies are found by this hash.
    fn identity(side: &Self::Side) -> impl Hash;
    /// Prepares everything that the games of one matchup share. The first side takes seat A, and the others
    /// are its field. A game for two has exactly one other side. At a larger table, each game fills the other
    /// seats from the field at random, with no repeats while there are enough. In a cooperative game the first
    /// side fills every seat.
    fn setup(&self, rules: &Self::Rules, sides: &[&Self::Side]) -> Self::Setup;

    /// How many play under these rules, and whether they play together.
    fn table_under(_rules: &Self::Rules) -> TableShape {
        TableShape::DUEL
    }

    /// The keys under `[rules]`.
    fn rules(&self) -> &'static [Rule<Self::Rules>] {
        &[]
    }

    /// Reads the `[rules]` table. Keys that it omits keep their defaults.
    fn read_rules(&self, table: &Node) -> Result<Self::Rules> {
        let keys: Vec<&str> = self.rules().iter().map(|rule| rule.key).collect();
        let (fields, mut rules) = (Fields::new(table, "[rules]", &keys)?, self.default_rules());
        for rule in self.rules() {
            fields.optional(rule.key, |node, _| rule.read(&mut rules, node))?;
        }
        Self::finish_rules(&mut rules, &fields)?;
        Ok(rules)
    }

    /// Lists the rule keys with their values, for reports. `given` is the scenario's own `[rules]` table.
    fn rules_in_force(&self, rules: &Self::Rules, given: &Table) -> Vec<(String, String)> {
        let listed =
            self.rules().iter().filter(|rule| rule.is_always_listed || given.get(rule.key).is_some());
        listed.map(|rule| (rule.key.to_owned(), rule.show(rules))).collect()
    }

    /// Tells a side its name, for games whose rules can read it.
    fn name_side(_side: &mut Self::Side, _name: &str) {}

    /// Checks the rule keys that depend on each other, once all of them are read.
    fn finish_rules(_rules: &mut Self::Rules, _given: &Fields) -> Result<()> {
        Ok(())
    }

    /// The names of the scenario tables that define cards, one for each type of card.
    fn card_tables(&self) -> &'static [&'static str] {
        self.sheets().map_or(&[], |sheets| sheets.schema().tables)
    }

    /// Reads the cards. `tables` holds the [`Self::card_tables`], merged from sheets and from the scenario.
    fn read_cards(&self, _tables: &Table) -> Result<Self::Cards> {
        Ok(Self::Cards::default())
    }

    /// The names of the cards in play that one of the [`Self::card_tables`] defines.
    fn card_names(_cards: &Self::Cards, _table: &str) -> Vec<String> {
        Vec::new()
    }

    /// The key path and text of each house rule, which is a rule that the scenario writes in the card
    /// language.
    fn house_rules(_cards: &Self::Cards) -> Vec<(String, String)> {
        Vec::new()
    }

    /// The name of each of the side's cards, and what the card does in plain English.
    fn describe_cards(_side: &Self::Side) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Warnings, in whole sentences, about cards of these sides that probably don't do what was meant.
    fn notes_on_cards(_sides: &[&Self::Side]) -> Vec<String> {
        Vec::new()
    }

    /// What the designer should know before trusting the win rate of `sides[0]` against `sides[1]`.
    fn caution(_rules: &Self::Rules, _sides: [&Self::Side; 2], _names: [&str; 2]) -> Option<Caution> {
        None
    }

    /// The side key that the text of a `--side` flag is a value for. `None` leaves the side at its defaults.
    fn quick_side_key(_text: &Node) -> Option<&'static str> {
        Some("change")
    }

    /// Reads one edit of a `change`.
    fn read_edit(&self, _text: &str) -> Result<Box<dyn SideEdit<Self::Side>>> {
        Err(self.description().unsupported("changes").help("write each side with its own keys"))
    }

    /// Every smallest edit that `tune` may try on the side.
    fn smallest_edits(_side: &Self::Side) -> Vec<Box<dyn SideEdit<Self::Side>>> {
        Vec::new()
    }

    /// The sides that `rate` plays for these cards, as a scenario's TOML.
    fn rated_sides(&self, _cards: &Self::Cards) -> Result<&'static str> {
        Err(self.description().unsupported("cards to rate").help("compare its sides with `run`"))
    }

    /// The game's support for card sheets, if it has any.
    fn sheets(&self) -> Option<&dyn SheetSupport> {
        None
    }

    /// The game's support for observing and forcing deals, if it has any.
    fn deal_control(&self) -> Option<&'static dyn DealControl<Self>> {
        None
    }

    /// The game's support for experiments with cards that are picked or drawn in play, if it has any.
    fn experiment_control(&self) -> Option<&'static dyn ExperimentControl<Self>> {
        None
    }

    /// The game's support for sides that players build, if it has any.
    fn buildable(&self) -> Option<&'static dyn Buildable<Self>> {
        None
    }
}

/// One edit to a side, as the key `change` makes. `Display` writes the edit as users would type it.
pub trait SideEdit<Side>: Display + Send + Sync {
    fn apply(&self, side: &mut Side) -> Result<()>;

    /// A sentence that warns of a likely misreading of the edit.
    fn caveat(&self) -> Option<&'static str> {
        None
    }
}

/// A game whose cards can be read from a spreadsheet, and tuned there.
pub trait SheetSupport: Sync {
    /// The columns and card types that a sheet may have.
    fn schema(&self) -> &Schema;
    /// Reads the sheet file called `name` from its bytes. `own` holds the scenario's own tables of cards.
    fn read(&self, name: &str, bytes: &[u8], own: &Table) -> Result<Sheet>;
    /// The text of a sheet of the game's built-in cards, if `name` refers to them.
    fn built_in_sheet(&self, _name: &str) -> Option<String> {
        None
    }

    /// The numbers that `tune` may change on a card, given the card's keys.
    fn tunable_parameters(&self, card: &Table) -> Vec<TunableParameter>;
    /// The keys that change, with their new texts, when the card's tunable parameters are set to `values`.
    /// The values are in the order of [`Self::tunable_parameters`].
    fn changed_keys(&self, card: &Table, values: &[i32]) -> Vec<(&'static str, String)>;

    /// The column that holds `key` in a card's row, and the text that the cell should have for the keys in
    /// `card`. `None` means that no single cell can be rewritten to set the key.
    fn cell(&self, row: &Entry, card: &Table, key: &'static str) -> Option<(&'static str, String)> {
        row.has_column(key).then(|| (key, card.get(key).map(Node::label).unwrap_or_default()))
    }
}

/// A game that deals a side's cards from a pool, and lets `rate` observe and force the deal.
pub trait DealControl<G: GameConfig>: Sync {
    /// The pool that `seat` is dealt from. `side` is the side in that seat.
    fn pool(&self, setup: &G::Setup, seat: Seat, side: &G::Side, name: &str) -> Pool;
    /// Calls `visit` for each copy of a card that `seat` was dealt, with the card's position in the pool and
    /// whether it was played or its ability used.
    fn for_each_copy(&self, setup: &G::Setup, end: &G::State, seat: Seat, visit: &mut dyn FnMut(usize, bool));
    /// Whether `seat` is dealt any cards before play begins.
    fn is_dealt_at_start(&self, _setup: &G::Setup, _seat: Seat) -> bool {
        true
    }
    /// Adds the cards that [`Self::force_deal`] needs to the setup. Games with ordinary deals are unaffected.
    fn prepare_forced_deals(&self, setup: &mut G::Setup);
    /// Changes the cards of `seat` in a game that has just been dealt.
    fn force_deal(&self, setup: &G::Setup, start: &mut G::State, seat: Seat, forced: &ForcedDeal);
}

/// A warning that a result may mislead. It is stored with the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caution {
    pub text: String,
    /// A `--set` assignment that looks at the question another way, or an empty text if there is none.
    pub remedy: String,
}

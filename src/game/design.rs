//! The half of a game that users type: rule keys, side keys, cards and changes.

pub mod builds;
pub mod rule;
pub mod set;

use std::fmt::Display;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use self::builds::Buildable;
use self::rule::Rule;
use self::set::{Dial, Pool, Trial};
use super::{Game, Seat};
use crate::error::Result;
pub use crate::input::sheet::Sheet;
use crate::input::sheet::{Entry, Schema};
use crate::input::{Fields, Node, Table};

pub trait Design: Game {
    type Rules: Send + Sync + 'static;
    type Side: Clone + Send + Sync + 'static;
    /// The cards that the scenario defines.
    type Cards: Default + Send + Sync;

    fn default_rules(self) -> Self::Rules;
    fn longest_game(rules: &Self::Rules) -> u32;
    fn read_side(self, fields: &Fields, rules: &Self::Rules, cards: &Self::Cards) -> Result<Self::Side>;
    fn describe_side(side: &Self::Side) -> String;
    /// Equal for two sides only where they are the same deck or team, however they came to be.
    fn identity(side: &Self::Side) -> impl Hash;
    fn setup(self, rules: &Self::Rules, sides: [&Self::Side; 2]) -> Self::Setup;

    /// The keys under `[rules]`.
    fn rules(self) -> &'static [Rule<Self::Rules>] {
        &[]
    }

    fn read_rules(self, table: &Node) -> Result<Self::Rules> {
        let keys: Vec<&str> = self.rules().iter().map(|rule| rule.key).collect();
        let (fields, mut rules) = (Fields::new(table, "[rules]", &keys)?, self.default_rules());
        for rule in self.rules() {
            fields.optional(rule.key, |node, _| rule.read(&mut rules, node))?;
        }
        Self::settle_rules(&mut rules, &fields)?;
        Ok(rules)
    }

    /// Each key and its value. `given` holds those that the scenario has.
    fn rules_in_force(self, rules: &Self::Rules, given: &Table) -> Vec<(String, String)> {
        let listed =
            self.rules().iter().filter(|rule| rule.is_always_listed || given.get(rule.key).is_some());
        listed.map(|rule| (rule.key.to_owned(), rule.show(rules))).collect()
    }

    /// For rules that can read a side's name.
    fn name_side(_side: &mut Self::Side, _name: &str) {}

    /// Checks the keys that bear on each other, once all are read.
    fn settle_rules(_rules: &mut Self::Rules, _given: &Fields) -> Result<()> {
        Ok(())
    }

    /// The scenario's tables of cards, by type.
    fn card_tables(self) -> &'static [&'static str] {
        self.sheets().map_or(&[], |sheets| sheets.schema().tables)
    }

    /// `tables` holds those, from sheets and from the scenario.
    fn read_cards(self, _tables: &Table) -> Result<Self::Cards> {
        Ok(Self::Cards::default())
    }

    /// The cards in play from one of them.
    fn card_names(_cards: &Self::Cards, _table: &str) -> Vec<String> {
        Vec::new()
    }

    /// The rules that the scenario writes as it does cards: each one's path, and what it says.
    fn house_rules(_cards: &Self::Cards) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Each card's name and what it does, in plain English.
    fn cards_in_words(_side: &Self::Side) -> Vec<(String, String)> {
        Vec::new()
    }

    /// Where these sides' cards probably don't do what was meant, in whole sentences.
    fn notes_on_cards(_sides: &[&Self::Side]) -> Vec<String> {
        Vec::new()
    }

    /// What the designer should know of `sides[0]` against `sides[1]` before trusting the score.
    fn caution(_rules: &Self::Rules, _sides: [&Self::Side; 2], _names: [&str; 2]) -> Option<Caution> {
        None
    }

    /// The side key that the text of a `--side` stands for, if any.
    fn quick_side(_text: &Node) -> Option<&'static str> {
        Some("change")
    }

    /// Reads one edit of a `change`.
    fn read_edit(self, _text: &str) -> Result<Box<dyn Editing<Self::Side>>> {
        Err(self.description().lacks("changes").help("write each side with its own keys"))
    }

    /// Every smallest edit, for `tune`.
    fn smallest_edits(_side: &Self::Side) -> Vec<Box<dyn Editing<Self::Side>>> {
        Vec::new()
    }

    /// The sides that `rate` plays for these cards, as a scenario's TOML.
    fn rated_sides(self, _cards: &Self::Cards) -> Result<&'static str> {
        Err(self.description().lacks("cards to rate").help("compare its sides with `run`"))
    }

    fn sheets(self) -> Option<&'static dyn Sheets> {
        None
    }

    fn dealt(self) -> Option<&'static dyn Dealt<Self>> {
        None
    }

    fn buildable(self) -> Option<&'static dyn Buildable<Self>> {
        None
    }
}

/// One edit to a side. It is shown as users would type it.
pub trait Editing<Side>: Display + Send + Sync {
    fn apply(&self, side: &mut Side) -> Result<()>;

    /// What a reader might mistake about it.
    fn caveat(&self) -> Option<&'static str> {
        None
    }
}

/// Its cards can be read from a sheet, and tuned there.
pub trait Sheets: Sync {
    fn schema(&self) -> &'static Schema;
    /// `own` holds the scenario's own tables of cards.
    fn read(&self, name: &str, bytes: &[u8], own: &Table) -> Result<Sheet>;
    /// The game's own cards as a sheet, where `name` stands for them.
    fn own_sheet(&self, _name: &str) -> Option<String> {
        None
    }

    /// The numbers that `tune` may change on the card with these keys.
    fn dials(&self, card: &Table) -> Vec<Dial>;
    /// The keys that change when its dials are set to `values`.
    fn turned(&self, card: &Table, values: &[i32]) -> Vec<(&'static str, String)>;

    /// The column of a card's row that holds a key, with what it would say for these keys.
    fn cell(&self, row: &Entry, card: &Table, key: &'static str) -> Option<(&'static str, String)> {
        row.has_column(key).then(|| (key, card.get(key).map(Node::label).unwrap_or_default()))
    }
}

/// A side's cards are dealt from a pool, and `rate` can watch and steer the deal.
pub trait Dealt<G: Design>: Sync {
    /// What `seat` is dealt from. `side` is the one in that seat.
    fn pool(&self, setup: &G::Setup, seat: Seat, side: &G::Side, name: &str) -> Pool;
    /// Visits each copy of a pool's card that `seat` was dealt, with whether it was played or its ability used.
    fn for_each_copy(&self, setup: &G::Setup, end: &G::State, seat: Seat, visit: &mut dyn FnMut(usize, bool));
    /// Else `seat` gains its cards in play, and nothing can steer that.
    fn is_at_the_start(&self, _setup: &G::Setup, _seat: Seat) -> bool {
        true
    }
    /// Adds the cards that [`Self::tamper`] needs. It changes no other game.
    fn prepare_trials(&self, setup: &mut G::Setup);
    /// Changes a game that has just been dealt.
    fn tamper(&self, setup: &G::Setup, start: &mut G::State, seat: Seat, trial: &Trial);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caution {
    pub text: String,
    /// A `--set` that shows the matter another way.
    pub remedy: String,
}

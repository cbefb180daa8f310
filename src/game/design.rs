//! The half of a game that users type: rule keys, side keys, cards and changes.

pub mod rule;
pub mod set;

use std::fmt::Display;
use std::hash::Hash;

use serde::{Deserialize, Serialize};

use self::rule::Rule;
use self::set::{Dial, Pool, Trial};
use super::{Game, Seat};
use crate::error::{Error, Result};
pub use crate::input::sheet::Sheet;
use crate::input::sheet::{self, Entry, Schema};
use crate::input::{Fields, Node, Table};

pub trait Design: Game {
    type Rules: Send + Sync + 'static;
    type Side: Clone + Send + Sync;
    /// One edit to a side. It is shown as users would type it.
    type Edit: Display + Send + Sync + 'static;
    /// The cards that the scenario defines.
    type Cards: Default + Send + Sync;

    /// What a game's length counts.
    const LENGTH_UNIT: &'static str;
    /// The rule key that ends a game as unfinished.
    const LENGTH_KEY: &'static str;
    const RULES: &'static [Rule<Self::Rules>];
    /// [`rule::keys`] of those.
    const RULE_KEYS: &'static [&'static str];
    const SIDE_KEYS: &'static [&'static str];
    /// Pairs of side keys that say the same thing, so that under `like` one replaces the other.
    const RIVAL_KEYS: &'static [[&'static str; 2]];
    /// Whether a side's cards are dealt from a pool.
    const DEALS: bool = false;
    /// How its sheets are laid out, if it reads any.
    const SHEET: Option<&'static Schema> = None;
    /// The scenario's tables of cards, by type.
    const CARD_TABLES: &'static [&'static str] = match Self::SHEET {
        Some(schema) => schema.tables,
        None => &[],
    };
    /// The built-in lists, as names and the texts of their files.
    const STRATEGIES: &'static [(&'static str, &'static str)];
    /// The name of the strongest of those.
    const BEST_LIST: &'static str;
    /// The files of the lists that `search` imagines: it follows the first, and its opponent any of them.
    const PLAYOUT_LISTS: &'static [&'static str];
    const DEFAULT_PLAYOUTS: i64;
    /// The built-in lists that `expert` practises against, each as often as it is named; `None` for itself.
    const SPARRING_PARTNERS: &'static [Option<&'static str>];
    /// The games that each player of `expert` practises, and of `exploiter`.
    const DEFAULT_PRACTICE: [i64; 2];
    /// The commented scenario that `new` writes.
    const TEMPLATE: &'static str;
    /// The `[rules]` of `run GAME --side ...`.
    const QUICK_RULES: &'static str = "";
    /// The flags of an example of that command.
    const QUICK_EXAMPLE: &'static str;
    /// Why a hopeless game is so, and a `--set` that changes it.
    const HOPELESS: (&'static str, &'static str);
    /// A `--set` that brings chance into a matchup that has none.
    const MORE_CHANCE: &'static str;

    fn default_rules() -> Self::Rules;
    fn longest_game(rules: &Self::Rules) -> u32;

    fn read_rules(fields: &Fields) -> Result<Self::Rules> {
        let mut rules = Self::default_rules();
        for rule in Self::RULES {
            fields.optional(rule.key, |node, _| rule.read(&mut rules, node))?;
        }
        Ok(rules)
    }

    /// `_own` holds the scenario's own tables of cards.
    fn read_sheet(name: &str, bytes: &[u8], _own: &Table) -> Result<Sheet> {
        let none = || Error::new(format!("{} has no card sheets", Self::NAME)).help("remove `cards`");
        sheet::read(name, bytes, Self::SHEET.ok_or_else(none)?, |tables| Self::read_cards(tables).map(drop))
    }

    /// `tables` holds the [`Self::CARD_TABLES`], from sheets and from the scenario.
    fn read_cards(_tables: &Table) -> Result<Self::Cards> {
        Ok(Self::Cards::default())
    }

    /// The cards in play from one of the [`Self::CARD_TABLES`].
    fn card_names(_cards: &Self::Cards, _table: &str) -> Vec<String> {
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

    fn read_side(fields: &Fields, rules: &Self::Rules, cards: &Self::Cards) -> Result<Self::Side>;
    /// The side key that the text of a `--side` stands for, if any.
    fn quick_side(text: &Node) -> Option<&'static str>;
    /// Reads one edit of a `change`.
    fn read_edit(text: &str) -> Result<Self::Edit>;
    fn edit(side: &mut Self::Side, edit: &Self::Edit) -> Result<()>;
    fn describe_side(side: &Self::Side) -> String;
    /// Equal for two sides only where they are the same deck or team, however they came to be.
    fn identity(side: &Self::Side) -> impl Hash;
    /// Every smallest edit, for `tune`.
    fn smallest_edits(side: &Self::Side) -> Vec<Self::Edit>;
    /// What a reader might mistake about an edit.
    fn caveat(_edit: &Self::Edit) -> Option<&'static str> {
        None
    }

    fn setup(rules: &Self::Rules, sides: [&Self::Side; 2]) -> Self::Setup;
    /// What the designer should know of `sides[0]` against `sides[1]` before trusting the score.
    fn caution(rules: &Self::Rules, sides: [&Self::Side; 2], names: [&str; 2]) -> Option<Caution>;

    /// The sides that `rate` plays for these cards, as a scenario's TOML.
    fn rated_sides(cards: &Self::Cards) -> Result<&'static str>;

    /// The numbers that `tune` may change on the card with these keys.
    fn dials(card: &Table) -> Vec<Dial>;
    /// The keys that change when its dials are set to `values`.
    fn turned(card: &Table, values: &[i32]) -> Vec<(&'static str, String)>;
    /// The column of a card's row that holds a key, with what it would say for these keys.
    fn cell(row: &Entry, card: &Table, key: &'static str) -> Option<(&'static str, String)> {
        row.has_column(key).then(|| (key, card.get(key).map(Node::label).unwrap_or_default()))
    }

    /// What `seat` is dealt from, in a game that deals. `side` is the one in that seat.
    fn pool(_setup: &Self::Setup, _seat: Seat, _side: &Self::Side, _name: &str) -> Option<Pool> {
        None
    }

    /// Visits each copy of a pool's card that `seat` was dealt, with whether it was played or its ability used.
    fn for_each_copy(_setup: &Self::Setup, _end: &Self::State, _seat: Seat, _visit: impl FnMut(usize, bool)) {
    }

    /// Adds the cards that [`Self::tamper`] needs. It changes no other game.
    fn prepare_trials(_setup: &mut Self::Setup) {}

    /// Changes a game that has just been dealt.
    fn tamper(_setup: &Self::Setup, _start: &mut Self::State, _seat: Seat, _trial: &Trial) {}
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Caution {
    pub text: String,
    /// A `--set` that shows the matter another way.
    pub remedy: String,
}

/// The files in `strategies/GAME/`, for [`Design::STRATEGIES`].
macro_rules! built_in_lists {
    ($game:literal: $($name:literal),*) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/strategies/", $game, "/", $name, ".toml")))),*]
    };
}
pub(super) use built_in_lists;

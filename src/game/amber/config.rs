//! Reads Amber's part of a scenario: the rule keys, characters, each side's deck, and edits to a deck. This
//! file implements [`GameConfig`], and its submodules parse the pieces.

mod deck;
mod edit;
mod roster;
mod tuning;

use std::hash::Hash;

use self::deck::{SUIT_KEYS, read_ranks};
use self::edit::Edit;
use super::Amber;
use super::cards::{self, RANKS};
use super::setup::{Deck, Rules, Setup};
use crate::error::{Error, Errors, Result};
use crate::game::config::rule::{BOOLEAN_WORDS, Rule};
use crate::game::{Caution, GameConfig, SheetSupport, SideEdit};
use crate::input::{CardTable, Fields, Node, Table, limits, text};
use crate::wording::suggestion;

/// The names of the ranges, in the order of their suits.
pub const RANGES: [&str; 3] = ["far", "near", "touching"];

const RULES: [Rule<Rules>; 9] = [
    Rule::custom("shuffle", |rules| format!("{:?}", rules.shuffle), read_shuffle),
    Rule::choice(
        "opening",
        &["random", RANGES[0], RANGES[1], RANGES[2]],
        |rules| rules.opening.map_or(0, |suit| suit + 1),
        |rules, word| rules.opening = word.checked_sub(1),
    ),
    Rule::choice(
        "unpaid_wound",
        &["ignored", "fatal"],
        |rules| rules.unpaid_wound_is_fatal.into(),
        |rules, word| rules.unpaid_wound_is_fatal = word == 1,
    ),
    Rule::choice(
        "combine_hearts",
        BOOLEAN_WORDS,
        |rules| rules.combine_hearts.into(),
        |rules, word| rules.combine_hearts = word == 1,
    ),
    Rule::choice(
        "may_decline",
        BOOLEAN_WORDS,
        |rules| rules.may_decline.into(),
        |rules, word| rules.may_decline = word == 1,
    ),
    Rule::choice(
        "free_range",
        BOOLEAN_WORDS,
        |rules| rules.free_range.into(),
        |rules, word| rules.free_range = word == 1,
    ),
    Rule::choice(
        "after_pause",
        &["same-range", "opening"],
        |rules| rules.pause_resets_range.into(),
        |rules, word| rules.pause_resets_range = word == 1,
    ),
    Rule::custom("max_pauses", show_max_pauses, read_max_pauses).ruling(&["2"]),
    Rule::integer(
        "max_rounds",
        1..=limits::GAME_LENGTH,
        |rules| rules.max_rounds.into(),
        |rules, rounds| rules.max_rounds = rounds as u32,
    ),
];

fn read_shuffle(rules: &mut Rules, node: &Node, key: &str) -> Result<()> {
    rules.shuffle = read_ranks(node, key)?;
    rules.shuffle.sort_unstable();
    rules.shuffle.dedup();
    Ok(())
}

fn show_max_pauses(rules: &Rules) -> String {
    rules.max_pauses.map_or("no limit".into(), |pauses| pauses.to_string())
}

fn read_max_pauses(rules: &mut Rules, node: &Node, key: &str) -> Result<()> {
    rules.max_pauses = Some(node.integer(key, 0..=limits::LITERAL)? as u32);
    Ok(())
}

/// One side's deck.
#[derive(Clone)]
pub struct Side {
    deck: Deck,
    /// The deck before any `change`.
    unedited: Deck,
}

impl GameConfig for Amber {
    type Rules = Rules;
    type Side = Side;
    type Cards = CardTable<Deck>;

    fn rules(&self) -> &'static [Rule<Rules>] {
        &RULES
    }

    fn default_rules(&self) -> Rules {
        Rules {
            shuffle: Vec::new(),
            opening: None,
            unpaid_wound_is_fatal: false,
            combine_hearts: true,
            may_decline: false,
            free_range: false,
            pause_resets_range: false,
            max_pauses: None,
            max_rounds: 200,
        }
    }

    fn max_length(rules: &Rules) -> u32 {
        rules.max_rounds
    }

    fn read_cards(&self, tables: &Table) -> Result<CardTable<Deck>> {
        let mut errors = Errors::default();
        let characters = CardTable::read(tables, roster::TABLE, "character", &mut errors, |_, keys| {
            deck::read(&Fields::new(keys, "a character", &SUIT_KEYS)?, deck::standard()).map(Some)
        });
        errors.into_result().map(|()| characters)
    }

    fn card_names(characters: &CardTable<Deck>, _: &str) -> Vec<String> {
        characters.names().map(str::to_owned).collect()
    }

    fn read_side(&self, fields: &Fields, _: &Rules, characters: &CardTable<Deck>) -> Result<Side> {
        let character = fields.optional("character", |node, key| {
            let name = node.name(key)?;
            characters.get(name.trim()).copied().ok_or_else(|| {
                let remedy = match characters.names().next() {
                    Some(_) => suggestion(&name, characters.names()),
                    None => "name a roster with `cards`, or define it under [characters]".to_owned(),
                };
                node.at.error(format!("there is no character named `{name}`")).help(remedy)
            })
        })?;
        let deck = deck::read(fields, character.unwrap_or_else(deck::standard))?;
        Ok(Side { deck, unedited: deck })
    }

    fn quick_side_key(text: &Node) -> Option<&'static str> {
        (text::normalize_keyword(&text.label()) != "standard").then_some("change")
    }

    fn read_edit(&self, text: &str) -> Result<Box<dyn SideEdit<Side>>> {
        Ok(Box::new(Edit::read(text)?))
    }

    fn describe_side(side: &Side) -> String {
        cards::describe(&side.deck)
    }

    fn identity(side: &Side) -> impl Hash {
        side.deck.map(|pile| RANKS.map(|rank| pile.copies(rank)).collect::<Vec<_>>())
    }

    fn smallest_edits(_: &Side) -> Vec<Box<dyn SideEdit<Side>>> {
        Edit::smallest().into_iter().map(|edit| Box::new(edit) as _).collect()
    }

    fn setup(&self, rules: &Rules, sides: &[&Side]) -> Setup {
        Setup::new(rules, [&sides[0].deck, &sides[1].deck])
    }

    fn rated_sides(&self, characters: &CardTable<Deck>) -> Result<&'static str> {
        if characters.names().next().is_some() {
            return Err(Error::new("in Amber, `rate` measures single cards, and these are characters")
                .help("rank them with `run`, or give `evenhand rate amber`"));
        }
        Ok(include_str!("rated.toml"))
    }

    fn sheets(&self) -> Option<&dyn SheetSupport> {
        Some(&Self)
    }

    /// Warns when the `shuffle` rule pools the very rank that sets a side apart, which hides the difference.
    fn caution(rules: &Rules, [side, opponent]: [&Side; 2], [name, _]: [&str; 2]) -> Option<Caution> {
        let differs = |other: &Deck, rank: usize| {
            side.deck.iter().zip(other).any(|(pile, other)| pile.copies(rank) != other.copies(rank))
        };
        if let Some((rank, remedy)) = find_shuffled_difference(rules, |rank| differs(&side.unedited, rank)) {
            let text = format!(
                "The {rank}s are shuffled and dealt again, so their suit doesn't matter: {name} stands for any {rank}."
            );
            return Some(Caution { text, remedy });
        }
        let standard = deck::standard();
        let (rank, remedy) = find_shuffled_difference(rules, |rank| {
            differs(&standard, rank) && differs(&opponent.deck, rank)
        })?;
        let text = format!(
            "The {rank}s are shuffled and dealt again, so it matters how many {name} has, but not in which suits."
        );
        Some(Caution { text, remedy })
    }
}

impl SideEdit<Side> for Edit {
    fn apply(&self, side: &mut Side) -> Result<()> {
        self.apply_to_deck(&mut side.deck)
    }
}

/// Finds the first shuffled rank for which `is_special` holds. Returns that rank, and a `--set` assignment
/// that shuffles the nearest ordinary rank in its place.
fn find_shuffled_difference(rules: &Rules, is_special: impl Fn(usize) -> bool) -> Option<(usize, String)> {
    let rank = rules.shuffle.iter().copied().find(|&rank| is_special(rank))?;
    let is_free = |other: &usize| !rules.shuffle.contains(other) && !is_special(*other);
    let other = RANKS.filter(is_free).min_by_key(|other| other.abs_diff(rank));
    let kept = rules.shuffle.iter().copied().filter(|&rank| !is_special(rank));
    let shuffle: Vec<String> = kept.chain(other).map(|rank| rank.to_string()).collect();
    Some((rank, format!("rules.shuffle=[{}]", shuffle.join(","))))
}

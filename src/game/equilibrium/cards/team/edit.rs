//! An edit to a team's printed numbers: `attack +1` for the first Combatant, or `Abyss Knight morale -1` for
//! every copy of a card.
//!
//! A side's `change` key is read into edits, and studies that try small changes to a team make their own.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Team;
use crate::error::{Error, ErrorKind, Result};
use crate::game::SideEdit;
use crate::game::equilibrium::cards::effect::STATS;
use crate::game::equilibrium::cards::{self, Card, CardKind};
use crate::game::equilibrium::table::board::Stat;
use crate::input::text;
use crate::wording::{shortened, suggestion};

/// The numbers that are printed on a Combatant.
pub const PRINTED_STATS: [Stat; 4] = [Stat::Attack, Stat::Defense, Stat::Rerolls, Stat::Morale];

/// A change of one printed number by a fixed amount.
pub struct Edit {
    /// The name of the card to change, or `None` for the team's first Combatant.
    pub card: Option<String>,
    stat: Stat,
    amount: i64,
}

/// The key under which a card gives this stat, such as `attack`.
pub fn key_of(stat: Stat) -> &'static str {
    STATS[stat as usize].0
}

impl Edit {
    pub fn read(edit: &str) -> Result<Self> {
        let (name, key, amount) = split(edit).ok_or_else(|| {
            Error::new(format!("`{}` is not a change to a card", shortened(edit, 80))).help(
                "write \"attack +1\" for the first Combatant, or \"Abyss Knight morale -1\" for a card by name",
            )
        })?;
        let &(_, stat) = STATS
            .iter()
            .find(|(word, stat)| *word == key && PRINTED_STATS.contains(stat))
            .ok_or_else(|| {
                Error::new(format!("`{key}` is not a number on a card"))
                    .help(suggestion(&key, PRINTED_STATS.map(key_of)))
            })?;
        Ok(Self { card: (!name.is_empty()).then(|| name.to_owned()), stat, amount })
    }

    /// Every edit that moves one of the team's printed numbers up or down by one.
    pub fn single_steps(team: &Team) -> Vec<Self> {
        let mut numbers: IndexSet<(Option<&str>, usize)> = IndexSet::new();
        // The first Combatant can also be edited alone, which leaves any other copies of it as they are.
        numbers.extend((0..PRINTED_STATS.len()).map(|stat| (None, stat)));
        // `;` separates the edits of a `change`, so no edit can name a card that has one in its name.
        for card in team.cards().filter(|card| !card.name.contains(';')) {
            let is_printed =
                |stat: &usize| card.kind == CardKind::Combatant || PRINTED_STATS[*stat] == Stat::Morale;
            numbers.extend(
                (0..PRINTED_STATS.len()).filter(is_printed).map(|stat| (Some(card.name.as_str()), stat)),
            );
        }
        let both_ways = |(card, stat): (Option<&str>, usize)| {
            [-1, 1].map(|amount| Self { card: card.map(str::to_owned), stat: PRINTED_STATS[stat], amount })
        };
        numbers.into_iter().flat_map(both_ways).collect()
    }

    /// A copy of the Combatant with `stat` raised by one, or an unchanged copy if the stat is at its limit.
    /// Morale is raised toward the alignment `sign`.
    pub fn raised(card: &Arc<Card>, stat: Stat, sign: i32) -> Arc<Card> {
        let amount = if stat == Stat::Morale { sign.into() } else { 1 };
        let mut raised = card.clone();
        let edit = Self { card: None, stat, amount };
        match edit.apply_to_card(&mut raised) {
            Ok(()) => raised,
            Err(_) => card.clone(),
        }
    }

    /// Applies the edit to one card, which is copied first if it is shared.
    fn apply_to_card(&self, card: &mut Arc<Card>) -> Result<()> {
        let card = Arc::make_mut(card);
        let key = key_of(self.stat);
        let value = match self.stat {
            Stat::Morale => &mut card.morale,
            stat if card.kind == CardKind::Combatant => &mut card.stats[stat as usize],
            _ => return Err(Error::new(format!("an Advantage has no `{key}`")).help("change its morale")),
        };
        *value = cards::checked_stat(key, self.amount.saturating_add((*value).into()))
            .map_err(|error| error.of_kind(ErrorKind::ImpossibleChange))?;
        Ok(())
    }
}

impl SideEdit<Team> for Edit {
    fn apply(&self, team: &mut Team) -> Result<()> {
        let Some(name) = &self.card else {
            let (first, copies) = team.combatants[0].clone();
            if copies > 1 {
                team.combatants.splice(..1, [(first.clone(), 1), (first, copies - 1)]);
            }
            return self.apply_to_card(&mut team.combatants[0].0);
        };
        if !team.cards().any(|card| text::same_name(&card.name, name)) {
            let names: IndexSet<&str> = team.cards().map(|card| card.name.as_str()).collect();
            return Err(
                Error::new(format!("this side has no card named `{name}`")).help(suggestion(name, names))
            );
        }
        let cards = team
            .combatants
            .iter_mut()
            .chain(&mut team.advantages)
            .chain(&mut team.pile)
            .map(|(card, _)| card);
        for card in cards.filter(|card| text::same_name(&card.name, name)) {
            self.apply_to_card(card)?;
        }
        Ok(())
    }

    fn caveat(&self) -> Option<&'static str> {
        self.card
            .is_none()
            .then_some("a change that names no card alters only the team's first Combatant, not its twins")
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(name) = &self.card {
            write!(f, "{name} ")?;
        }
        write!(f, "{} {:+}", key_of(self.stat), self.amount)
    }
}

/// Splits an edit into the card's name (which may be empty), the key and the amount. Returns `None` unless
/// the text ends with a signed whole number.
fn split(edit: &str) -> Option<(&str, String, i64)> {
    let before_digits = edit.trim_end().trim_end_matches(|digit: char| digit.is_ascii_digit()).trim_end();
    let words = before_digits.trim_end_matches(|sign| sign == '+' || text::is_dash(sign));
    let amount =
        text::parse_integer(&edit[words.len()..].replace(' ', "")).filter(|_| words != before_digits)?;
    let (name, key) = words.trim().rsplit_once(' ').unwrap_or(("", words.trim()));
    Some((name.trim(), key.to_lowercase(), amount))
}

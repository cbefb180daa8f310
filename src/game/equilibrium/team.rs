//! One side's lists of cards, and changes to them.

use std::sync::Arc;

use indexmap::IndexSet;

use super::board::Stat;
use super::cards::{self, Card, Catalogue, Kind};
use super::effect::{Action, STATS};
use crate::error::{Error, ErrorKind, Result};
use crate::input::{Fields, Node, Shelf, Value, limits, text};
use crate::wording::{closest, shortened, suggestion};

/// Cards in written order, each with its number of copies.
pub type CardList = Vec<(Arc<Card>, u32)>;

#[derive(Clone)]
pub struct Team {
    pub combatants: CardList,
    pub advantages: CardList,
    /// +1 for light and -1 for dark.
    pub sign: i32,
}

impl Team {
    pub const KEYS: [&str; 4] = ["combatants", "team", "advantages", "alignment"];

    pub fn read(fields: &Fields, fielded: usize, catalogue: &Catalogue) -> Result<Self> {
        let (listed, copies) = match (fields.get("team"), fields.get("combatants")) {
            (Some(team), Some(_)) => {
                return Err(team
                    .at
                    .error("a side can't have both `team` and `combatants`")
                    .help("keep one of the two"));
            }
            (Some(team), None) if team.items().len() != 1 || is_all(team) => {
                return Err(team.mismatch(
                    "team",
                    "one card or stat line, whose copies fill the team",
                    "team = \"4/2/1\"",
                ));
            }
            (Some(team), None) => (team, fielded as u32),
            (None, _) => (fields.required("combatants", "[\"4/2/1\", \"5/1/0\"]")?, 1),
        };
        let alignment =
            fields.optional("alignment", |node, key| node.choice(key, &[("light", 1), ("dark", -1)]))?;
        let mut combatants = CardList::new();
        if !is_all(listed) {
            let cards = listed.items().iter().map(|node| Ok((find_combatant(node, catalogue)?, copies)));
            combatants = cards.collect::<Result<_>>()?;
        }
        let morale: i64 = combatants.iter().map(|(card, _)| i64::from(card.morale)).sum();
        let sign = alignment.unwrap_or(if morale < 0 { -1 } else { 1 });
        if is_all(listed) {
            combatants = all_that_favour(&catalogue.combatants, sign);
        }
        if combatants.is_empty() {
            return Err(listed.at.error("this side has no Combatant").help(
                "list at least one; \"all\" takes only those whose morale is 0 or favours the side's `alignment`",
            ));
        }
        let advantages = match fields.get("advantages") {
            None => CardList::new(),
            Some(node) if is_all(node) => all_that_favour(&catalogue.advantages, sign),
            Some(node) => node
                .items()
                .iter()
                .map(|node| Ok((find_advantage(node, catalogue)?, 1)))
                .collect::<Result<_>>()?,
        };
        let team = Self { combatants, advantages, sign };
        if team.can_draw() {
            let pile: u64 = team.advantages.iter().map(|(_, copies)| u64::from(*copies)).sum();
            limits::check(pile, limits::DRAW_PILE, "Advantages on a side that can draw")
                .map_err(|error| error.at(fields.at).help("list fewer, or give them fewer `copies`"))?;
        }
        Ok(team)
    }

    pub fn cards(&self) -> impl Iterator<Item = &Card> {
        self.combatants.iter().chain(&self.advantages).map(|(card, _)| &**card)
    }

    pub fn can_draw(&self) -> bool {
        self.cards().flat_map(|card| card.effect.actions()).any(|action| matches!(action, Action::Draw(_)))
    }

    /// `attack +1` for the first Combatant, or `Abyss Knight morale -1` for every copy of a card.
    pub fn edit(&mut self, edit: &str) -> Result<()> {
        let (name, key, amount) = split_edit(edit)?;
        let stat = STATS
            .iter()
            .find(|&&(word, stat)| {
                word == key && matches!(stat, Stat::Attack | Stat::Defense | Stat::Rerolls)
            })
            .map(|(_, stat)| *stat);
        if stat.is_none() && key != "morale" {
            let known = ["attack", "defense", "rerolls", "morale"];
            return Err(
                Error::new(format!("`{key}` is not a number on a card")).help(suggestion(&key, known))
            );
        }
        let alter = |card: &mut Arc<Card>| {
            let card = Arc::make_mut(card);
            let value = match stat {
                None => &mut card.morale,
                Some(stat) if card.kind == Kind::Combatant => &mut card.stats[stat as usize],
                Some(_) => {
                    return Err(Error::new(format!("an Advantage has no `{key}`")).help("change its morale"));
                }
            };
            *value = cards::checked(&key, amount.saturating_add((*value).into()))
                .map_err(|error| error.of_kind(ErrorKind::ImpossibleChange))?;
            Ok(())
        };
        if name.is_empty() {
            let (first, copies) = self.combatants[0].clone();
            if copies > 1 {
                self.combatants.splice(..1, [(first.clone(), 1), (first, copies - 1)]);
            }
            return alter(&mut self.combatants[0].0);
        }
        if !self.cards().any(|card| text::same_name(&card.name, name)) {
            let remedy = suggestion(name, self.names());
            return Err(Error::new(format!("this side has no card named `{name}`")).help(remedy));
        }
        let cards = self.combatants.iter_mut().chain(&mut self.advantages).map(|(card, _)| card);
        cards.filter(|card| text::same_name(&card.name, name)).try_for_each(alter)
    }

    fn names(&self) -> IndexSet<&str> {
        self.cards().map(|card| card.name.as_str()).collect()
    }

    pub fn smallest_changes(&self) -> Vec<String> {
        let mut keys: IndexSet<String> = IndexSet::new();
        // The first Combatant alone, too, where it has a twin that should stay as it is.
        let combatants = self.combatants.iter().map(|(card, _)| format!("{} ", card.name));
        for owner in [String::new()].into_iter().chain(combatants) {
            keys.extend(["attack", "defense", "rerolls", "morale"].map(|key| format!("{owner}{key}")));
        }
        keys.extend(self.advantages.iter().map(|(card, _)| format!("{} morale", card.name)));
        keys.iter().flat_map(|key| [format!("{key} -1"), format!("{key} +1")]).collect()
    }

    pub fn describe(&self) -> String {
        let list = |cards: &CardList| {
            let runs = cards.chunk_by(|first, second| first.0 == second.0);
            let described = runs.map(|run| match run.iter().map(|(_, copies)| copies).sum() {
                1u32 => run[0].0.to_string(),
                copies => format!("{copies} × {}", run[0].0),
            });
            described.collect::<Vec<_>>().join(", ")
        };
        let alignment = if self.sign > 0 { "light" } else { "dark" };
        let advantages = if self.advantages.is_empty() {
            String::new()
        } else {
            format!("; with {}", list(&self.advantages))
        };
        format!("{alignment}: {}{advantages}", list(&self.combatants))
    }
}

/// The card's name, the key and the amount.
pub fn split_edit(edit: &str) -> Result<(&str, String, i64)> {
    let split = || {
        let before_digits = edit.trim_end().trim_end_matches(|digit: char| digit.is_ascii_digit()).trim_end();
        let words = before_digits.trim_end_matches(|sign| sign == '+' || text::is_dash(sign));
        let amount = text::whole(&edit[words.len()..].replace(' ', "")).filter(|_| words != before_digits)?;
        let (name, key) = words.trim().rsplit_once(' ').unwrap_or(("", words.trim()));
        Some((name.trim(), key.to_lowercase(), amount))
    };
    split().ok_or_else(|| {
        Error::new(format!("`{}` is not a change to a card", shortened(edit, 80))).help(
            "write \"attack +1\" for the first Combatant, or \"Abyss Knight morale -1\" for a card by name",
        )
    })
}

fn is_all(node: &Node) -> bool {
    matches!(&node.value, Value::Text(word) if text::plain(word) == "all")
}

fn all_that_favour(cards: &Shelf<Arc<Card>>, sign: i32) -> CardList {
    cards.cards().filter(|card| card.morale * sign >= 0).map(|card| (card.clone(), card.copies)).collect()
}

fn find_combatant(node: &Node, catalogue: &Catalogue) -> Result<Arc<Card>> {
    let name = node.name("combatants")?;
    if let Some(card) = catalogue.combatants.get(name.trim()) {
        return Ok(card.clone());
    }
    let unknown = || {
        let remedy = match closest(&name, catalogue.combatants.names()) {
            _ if catalogue.advantages.get(&name).is_some() => {
                "that card is an Advantage: list it under `advantages`".into()
            }
            Some(card) => format!("did you mean `{card}`?"),
            None => {
                "name a card, or write attack/defense/rerolls and any morale, as in \"4/2/1\" or \"5/1/0 -3\""
                    .into()
            }
        };
        Err(Error::new(format!("`{}` is neither a Combatant nor a stat line", shortened(&name, 80)))
            .help(remedy))
    };
    Card::from_stat_line(&name).unwrap_or_else(unknown).map(Arc::new).map_err(|error| error.at(&node.at))
}

fn find_advantage(node: &Node, catalogue: &Catalogue) -> Result<Arc<Card>> {
    let name = node.name("advantages")?;
    catalogue.advantages.get(name.trim()).cloned().ok_or_else(|| {
        let remedy = if catalogue.advantages.names().next().is_none() {
            "define it under [advantages], or name a card sheet with `cards`".into()
        } else {
            suggestion(&name, catalogue.advantages.names())
        };
        node.at.error(format!("there is no Advantage named `{}`", shortened(&name, 80))).help(remedy)
    })
}

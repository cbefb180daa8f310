//! One side's Combatants and Advantages, read from the side's keys and looked up in the [`Catalogue`].
//!
//! A matchup's set-up is made from two teams, and each game deals its cards from their lists.

pub mod edit;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::effect::Action;
use super::{Card, Catalogue};
use crate::error::{Error, Result};
use crate::game::equilibrium::table::rule_keys::Rules;
use crate::input::{CardTable, Fields, Node, Value, limits, text};
use crate::wording::{closest, shortened, suggestion};

/// Cards in written order, each with its number of copies.
pub type CardList = Vec<(Arc<Card>, u32)>;

/// The cards from which one side is dealt, and the side's alignment.
#[derive(Clone)]
pub struct Team {
    pub combatants: CardList,
    pub advantages: CardList,
    /// Advantages that are never dealt, and can only be drawn.
    pub pile: CardList,
    /// The scenario's house rules, which every side has. Some may be switched off.
    pub house_rules: Vec<Arc<Card>>,
    /// The side's alignment: +1 for light and -1 for dark.
    pub sign: i32,
}

impl Team {
    /// The keys of a side that describe its team.
    pub const KEYS: [&str; 5] = ["combatants", "team", "advantages", "pile", "alignment"];

    /// Reads a side's keys. The `team` key fields as many copies of one card as the rules put in play.
    pub fn read(fields: &Fields, rules: &Rules, catalogue: &Catalogue) -> Result<Self> {
        let (listed, copies) = match (fields.get("team"), fields.get("combatants")) {
            (Some(team), Some(_)) => {
                return Err(team
                    .at
                    .error("a side can't have both `team` and `combatants`")
                    .help("keep one of the two"));
            }
            (Some(team), None) if team.items().len() != 1 || is_all(team) => {
                return Err(team.type_error(
                    "team",
                    "one card or stat line, whose copies fill the team",
                    "team = \"4/2/1\"",
                ));
            }
            (Some(team), None) => (team, rules.fielded as u32),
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
        let pools: i32 = combatants.iter().filter_map(|(card, _)| card.pool).sum();
        let is_dark = if pools == 0 { morale < 0 } else { pools < 0 };
        let sign = alignment.unwrap_or(if is_dark { -1 } else { 1 });
        if is_all(listed) {
            combatants = pool_of(&catalogue.combatants, sign);
        }
        if combatants.is_empty() {
            return Err(listed.at.error("this side has no Combatant").help(
                "list at least one; \"all\" takes only those whose `pool`, or else morale, suits the side's `alignment`",
            ));
        }
        let advantages = match fields.get("advantages") {
            None => CardList::new(),
            Some(node) if is_all(node) => pool_of(&catalogue.advantages, sign),
            Some(node) => find_advantages(node, catalogue)?,
        };
        let pile = fields.optional("pile", |node, _| find_advantages(node, catalogue))?.unwrap_or_default();
        let held = count(&advantages);
        if let Some(node) = fields.get("pile").filter(|_| !pile.is_empty() && held > rules.hand as u64) {
            return Err(node
                .at
                .error(format!(
                    "a side with a `pile` holds all of its `advantages`, but this one lists {held} and a hand is {}",
                    rules.hand
                ))
                .help("move some of them to the `pile`, or remove the `pile`: the cards that a deal leaves form one"));
        }
        let team = Self { combatants, advantages, pile, house_rules: catalogue.house_rules.clone(), sign };
        if team.can_draw() {
            limits::check(held + count(&team.pile), limits::DRAW_PILE, "Advantages on a side that can draw")
                .map_err(|error| error.at(fields.at).help("list fewer, or give them fewer `copies`"))?;
        }
        Ok(team)
    }

    /// The card of each entry in the three lists, without regard to its number of copies.
    pub fn cards(&self) -> impl Iterator<Item = &Card> {
        self.combatants.iter().chain(&self.advantages).chain(&self.pile).map(|(card, _)| &**card)
    }

    pub fn house_rules_in_force(&self) -> impl Iterator<Item = &Arc<Card>> {
        self.house_rules.iter().filter(|rule| rule.copies > 0)
    }

    /// Everything that carries an effect: each card, each second ability, and each house rule in force.
    pub fn parts(&self) -> impl Iterator<Item = &Card> {
        self.cards().flat_map(Card::parts).chain(self.house_rules_in_force().map(|rule| &**rule))
    }

    /// The action of every clause of every effect that this side has.
    pub fn actions(&self) -> impl Iterator<Item = &Action> {
        self.parts().flat_map(|part| part.effect.actions())
    }

    /// Whether any of this side's effects draws cards.
    pub fn can_draw(&self) -> bool {
        // A card in the pile can't be the first to draw.
        let cards = self.combatants.iter().chain(&self.advantages).flat_map(|(card, _)| card.parts());
        let parts = cards.chain(self.house_rules_in_force().map(|rule| &**rule));
        parts.flat_map(|part| part.effect.actions()).any(|action| matches!(action, Action::Draw(_)))
    }

    /// The alignment and the cards in one line, such as `light: 2 × 4/2/1`.
    pub fn describe(&self) -> String {
        let list = |cards: &CardList| {
            let described = merge_adjacent_copies(cards).into_iter().map(|(card, copies)| match copies {
                1 => card.to_string(),
                copies => format!("{copies} × {card}"),
            });
            described.collect::<Vec<_>>().join(", ")
        };
        let alignment = if self.sign > 0 { "light" } else { "dark" };
        let advantages = if self.advantages.is_empty() {
            String::new()
        } else {
            format!("; with {}", list(&self.advantages))
        };
        let pile =
            if self.pile.is_empty() { String::new() } else { format!("; drawing from {}", list(&self.pile)) };
        format!("{alignment}: {}{advantages}{pile}", list(&self.combatants))
    }
}

/// Stored learned players are looked up by this hash, so it must stay the same between releases. The hash
/// adds nothing for house rules when none is in force.
impl Hash for Team {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        (self.sign, merge_adjacent_copies(&self.combatants), merge_adjacent_copies(&self.advantages))
            .hash(hasher);
        for rule in self.house_rules_in_force() {
            rule.hash(hasher);
        }
        if !self.pile.is_empty() {
            merge_adjacent_copies(&self.pile).hash(hasher);
        }
    }
}

/// Joins neighbouring entries for the same card into one, and adds up their copies.
fn merge_adjacent_copies(cards: &CardList) -> Vec<(&Card, u32)> {
    let runs = cards.chunk_by(|first, second| first.0 == second.0);
    runs.map(|run| (&*run[0].0, run.iter().map(|(_, copies)| copies).sum())).collect()
}

fn is_all(node: &Node) -> bool {
    matches!(&node.value, Value::Text(word) if text::normalize_keyword(word) == "all")
}

/// The cards that `"all"` means for a side whose alignment is `sign`.
fn pool_of(cards: &CardTable<Arc<Card>>, sign: i32) -> CardList {
    cards
        .cards()
        .filter(|card| card.pool_sign() * sign >= 0)
        .map(|card| (card.clone(), card.copies))
        .collect()
}

/// Looks up a Combatant by name, or else reads the name as a stat line.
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

fn count(cards: &CardList) -> u64 {
    cards.iter().map(|&(_, copies)| u64::from(copies)).sum()
}

fn find_advantages(names: &Node, catalogue: &Catalogue) -> Result<CardList> {
    names.items().iter().map(|name| Ok((find_advantage(name, catalogue)?, 1))).collect()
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

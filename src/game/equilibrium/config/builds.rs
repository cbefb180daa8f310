//! Tells `meta` how an Equilibrium side is built from a pool: a player chooses a team and a hand. The
//! Advantages that are left out form the pile that the hand draws from.

use crate::error::Result;
use crate::game::builds::{BuildPart, Buildable, Offer};
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::cards::team::edit::Edit;
use crate::game::equilibrium::cards::team::{CardList, Team};
use crate::game::equilibrium::table::rule_keys::Rules;
use crate::input::text;

impl Buildable<Self> for Equilibrium {
    fn parts(&self, rules: &Rules, pool: &Team) -> Vec<BuildPart> {
        let part = |column, key, size, cards| BuildPart { column, key, size, offers: offers(cards) };
        vec![
            part("combatants", "combatants", rules.fielded, &pool.combatants),
            part("hand", "advantages", rules.hand, &pool.advantages),
        ]
    }

    fn build_side(&self, pool: &Team, chosen: &[Vec<usize>]) -> Team {
        let taken = |cards: &CardList, part: usize| {
            chosen[part].iter().map(|&offer| (cards[offer].0.clone(), 1)).collect()
        };
        let mut team = Team {
            combatants: taken(&pool.combatants, 0),
            advantages: taken(&pool.advantages, 1),
            pile: CardList::new(),
            house_rules: pool.house_rules.clone(),
            sign: pool.sign,
        };
        if team.can_draw() {
            team.pile = without(&pool.advantages, &team.advantages);
            team.pile.extend(pool.pile.iter().cloned());
        }
        team
    }

    fn card_lists(&self, build: &Team) -> Vec<(&'static str, Vec<String>)> {
        let names = |cards: &CardList| {
            cards.iter().flat_map(|(card, copies)| vec![card.name.clone(); *copies as usize]).collect()
        };
        let mut lists =
            vec![("combatants", names(&build.combatants)), ("advantages", names(&build.advantages))];
        lists.extend((!build.pile.is_empty()).then(|| ("pile", names(&build.pile))));
        lists
    }

    fn needs_edit(&self, pool: &Team, chosen: &[Vec<usize>], edit: &str) -> Result<bool> {
        Ok(match Edit::read(edit)?.card {
            Some(name) => {
                self.build_side(pool, chosen).cards().any(|card| text::same_name(&card.name, &name))
            }
            // The edit is to the pool's first Combatant, which also comes first in any build that takes it.
            None => chosen[0].contains(&0),
        })
    }

    fn inherited_keys(&self, pool: &Team) -> Vec<(&'static str, &'static str)> {
        vec![("alignment", if pool.sign > 0 { "light" } else { "dark" })]
    }
}

/// The copies of `cards` that are left once those in `taken` are removed.
fn without(cards: &CardList, taken: &CardList) -> CardList {
    let mut left = cards.clone();
    for (card, _) in taken {
        if let Some((_, copies)) = left.iter_mut().find(|(other, copies)| other == card && *copies > 0) {
            *copies -= 1;
        }
    }
    left.retain(|&(_, copies)| copies > 0);
    left
}

/// Each card of a pool's list as a choice for the builder, in the same order.
fn offers(cards: &CardList) -> Vec<Offer> {
    let offers = cards.iter().enumerate().map(|(position, (card, copies))| {
        // A `change` to the first Combatant leaves two different cards of one name.
        let has_a_namesake =
            cards[..position].iter().any(|(other, _)| other.name == card.name && other != card);
        Offer {
            name: if has_a_namesake { card.to_string() } else { card.name.clone() },
            copies: *copies,
            cost: None,
        }
    });
    offers.collect()
}

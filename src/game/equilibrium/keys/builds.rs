//! A pool as `meta` sees it: a team and a hand to choose.

use crate::game::builds::{BuildPart, Buildable, Offer};
use crate::game::equilibrium::Equilibrium;
use crate::game::equilibrium::cards::effect::Action;
use crate::game::equilibrium::cards::team::{CardList, Team};
use crate::game::equilibrium::table::rule_keys::Rules;

const NO_PILE: &str = "A built hand has no pile behind it, so `draw` takes nothing, and no card that draws is called \
    never-picked.";

impl Buildable<Self> for Equilibrium {
    fn parts(&self, rules: &Rules, pool: &Team) -> Vec<BuildPart> {
        let caveat = pool.can_draw().then_some(NO_PILE);
        let part = |column, key, size, cards| BuildPart { column, key, size, offers: offers(cards), caveat };
        vec![
            part("combatants", "combatants", rules.fielded, &pool.combatants),
            part("hand", "advantages", rules.hand, &pool.advantages),
        ]
    }

    fn built(&self, pool: &Team, chosen: &[Vec<usize>]) -> Team {
        let taken =
            |cards: &CardList, part: usize| chosen[part].iter().map(|&it| (cards[it].0.clone(), 1)).collect();
        Team {
            combatants: taken(&pool.combatants, 0),
            advantages: taken(&pool.advantages, 1),
            house_rules: pool.house_rules.clone(),
            sign: pool.sign,
        }
    }

    fn inherited_keys(&self, pool: &Team) -> Vec<(&'static str, &'static str)> {
        vec![("alignment", if pool.sign > 0 { "light" } else { "dark" })]
    }
}

fn offers(cards: &CardList) -> Vec<Offer> {
    let offers = cards.iter().enumerate().map(|(position, (card, copies))| {
        // A `change` to the first Combatant leaves two different cards of one name.
        let has_a_namesake =
            cards[..position].iter().any(|(other, _)| other.name == card.name && other != card);
        let mut actions = card.parts().flat_map(|part| part.effect.actions());
        Offer {
            name: if has_a_namesake { card.to_string() } else { card.name.clone() },
            copies: *copies,
            cost: None,
            is_hampered: actions.any(|action| matches!(action, Action::Draw(_))),
        }
    });
    offers.collect()
}

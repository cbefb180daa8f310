//! The moves that `expert` weighs.
//!
//! Cards of one suit that would fare alike differ by less than its network's error. If it weighed them all, that error
//! would choose among them, and an exploiter could learn where it leads.

use super::cards::{ATTACK_SUITS, CardSet};
use super::conflict::{Conflict, Step};
use super::setup::Rules;
use crate::game::{Move, MoveSet};

#[inline(always)]
pub fn among(legal: CardSet, rules: &Rules, state: &Conflict) -> CardSet {
    let in_each_suit = |choose: &dyn Fn(CardSet, CardSet) -> CardSet| {
        let suits = (0..ATTACK_SUITS).map(CardSet::of_group);
        suits.fold(CardSet::NONE, |chosen, suit| chosen | choose(legal & suit, suit))
    };
    match state.step {
        // Where a wound can kill, the size of each counts.
        Step::Attack if !rules.unpaid_wound_is_fatal => in_each_suit(&|cards, suit| {
            let their_best = highest(state.fighters[state.holder.other()].ready & suit);
            let reversible = cards & CardSet::before(their_best.first()).when(!their_best.is_empty());
            ends(reversible) | ends(cards & !reversible)
        }),
        Step::Defend => {
            let below = |rank: u8| legal & CardSet::before(Move::new(rank.into(), 0));
            let (words, losing, not_reversing) = (below(1), below(state.attack), below(state.attack + 1));
            let least_wound = highest(losing).when(rules.unpaid_wound_is_fatal);
            words
                | lowest(legal & !words)
                | least_wound
                | not_reversing & !losing
                | lowest(legal & !not_reversing)
        }
        Step::Forfeit => in_each_suit(&|cards, _| lowest(cards)),
        _ => legal,
    }
}

fn lowest(cards: CardSet) -> CardSet {
    cards & !cards.without_first()
}

fn highest(cards: CardSet) -> CardSet {
    if cards.is_empty() { cards } else { CardSet::only(cards.last()) }
}

fn ends(cards: CardSet) -> CardSet {
    lowest(cards) | highest(cards)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::amber::{Amber, cards, word};
    use crate::game::testing::setup;
    use crate::game::{Game, Rng, Seat, Stepped, step};

    /// The candidates after these cards of warfare, where the opponent's best is a 7.
    fn after(rules: &str, ranks: &[usize]) -> String {
        let text = format!("rules = {{ opening = 'near', {rules} }}\na.warfare = '2-10'\nb.warfare = '2-7'");
        let setup = setup(Amber, &text);
        let mut state = Amber::start(&setup, Seat::A, &mut Rng::from_seed(1));
        let mut legal = state.fighters[Seat::A].ready & state.reach;
        state.step = Step::Attack;
        for &rank in ranks {
            let Stepped::Asking(.., next) = step::<Amber>(&setup, &mut state, Move::new(rank, 1)) else {
                panic!("the conflict is over")
            };
            legal = next;
        }
        let name = |it| if it == word::DECLINE { "decline".to_owned() } else { cards::name(it) };
        let names: Vec<String> = among(legal, &setup.rules, &state).moves().map(name).collect();
        names.join(" ").replace("warfare ", "")
    }

    #[test]
    fn it_attacks_with_the_ends_of_the_cards_that_can_be_reversed_and_of_those_that_cant() {
        assert_eq!(after("", &[]), "2 6 7 10");
        assert_eq!(after("unpaid_wound = 'fatal'", &[]), "2 3 4 5 6 7 8 9 10");
    }

    #[test]
    fn it_answers_with_the_cheapest_card_for_each_result() {
        assert_eq!(after("", &[5]), "2 5 6");
        assert_eq!(after("", &[2]), "2 3");
        assert_eq!(after("", &[10]), "2");
        assert_eq!(after("may_decline = true", &[5]), "decline 2 5 6");
        assert_eq!(after("unpaid_wound = 'fatal'", &[5]), "2 4 5 6");
    }
}

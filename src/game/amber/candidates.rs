//! Narrows Amber's legal moves to the candidates that a learned strategy evaluates.
//!
//! Cards of one suit that would have the same result differ in value by less than the network's error. If the
//! strategy evaluated them all, that error would choose among them, and an exploiter could learn where it
//! leads.

use super::cards::{ATTACK_SUITS, CardSet};
use super::conflict::{Conflict, Step};
use super::setup::Rules;
use crate::game::{Move, MoveSet};

/// Returns the candidates among the `legal` moves.
///
/// - To attack, each suit offers up to four cards: the lowest and the highest that the opponent can reverse, and
///   the lowest and the highest that it can't.
/// - To defend, the candidates are the cheapest card for each outcome of the exchange.
/// - To forfeit a card, they are the lowest card of each suit.
#[inline(always)]
pub fn among(legal: CardSet, rules: &Rules, state: &Conflict) -> CardSet {
    let in_each_suit = |choose: &dyn Fn(CardSet, CardSet) -> CardSet| {
        let suits = (0..ATTACK_SUITS).map(CardSet::of_group);
        suits.fold(CardSet::NONE, |chosen, suit| chosen | choose(legal & suit, suit))
    };
    match state.step {
        // If an unpaid wound is fatal, the exact size of each wound matters, so every attack is kept.
        Step::Attack if !rules.unpaid_wound_is_fatal => in_each_suit(&|cards, suit| {
            let their_best = highest(state.fighters[state.holder.other()].ready & suit);
            let reversible = cards & CardSet::before(their_best.first()).when(!their_best.is_empty());
            lowest_and_highest(reversible) | lowest_and_highest(cards & !reversible)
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

fn lowest_and_highest(cards: CardSet) -> CardSet {
    lowest(cards) | highest(cards)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::amber::{Amber, cards, word};
    use crate::game::testing::setup;
    use crate::game::{Game, Rng, Seat, StepResult, step};

    /// The candidates after these ranks of warfare are played, when the second fighter's best card is a 7.
    fn candidates_after(rules: &str, ranks: &[usize]) -> String {
        let text = format!("rules = {{ opening = 'near', {rules} }}\na.warfare = '2-10'\nb.warfare = '2-7'");
        let setup = setup(&Amber, &text);
        let mut state = Amber::start(&setup, Seat::A, &mut Rng::from_seed(1));
        let mut legal = state.fighters[Seat::A].ready & state.reach;
        state.step = Step::Attack;
        for &rank in ranks {
            let StepResult::Asking(.., next) = step::<Amber>(&setup, &mut state, Move::new(rank, 1)) else {
                panic!("the conflict is over")
            };
            legal = next;
        }
        let name = |choice| if choice == word::DECLINE { "decline".to_owned() } else { cards::name(choice) };
        let names: Vec<String> = among(legal, &setup.rules, &state).moves().map(name).collect();
        names.join(" ").replace("warfare ", "")
    }

    #[test]
    fn attacks_are_the_lowest_and_highest_reversible_and_irreversible_cards() {
        assert_eq!(candidates_after("", &[]), "2 6 7 10");
        assert_eq!(candidates_after("unpaid_wound = 'fatal'", &[]), "2 3 4 5 6 7 8 9 10");
    }

    #[test]
    fn answers_are_the_cheapest_card_for_each_result() {
        assert_eq!(candidates_after("", &[5]), "2 5 6");
        assert_eq!(candidates_after("", &[2]), "2 3");
        assert_eq!(candidates_after("", &[10]), "2");
        assert_eq!(candidates_after("may_decline = true", &[5]), "decline 2 5 6");
        assert_eq!(candidates_after("unpaid_wound = 'fatal'", &[5]), "2 4 5 6");
    }
}

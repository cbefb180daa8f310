//! What a person in one seat is shown. A card goes by its name and numbers, and is explained apart.

use indexmap::IndexMap;

use super::narration::{Narrator, stat_changes};
use crate::game::Seat;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{State, Step};
use crate::game::equilibrium::table::sets::Fighter;
use crate::wording::counted;

impl Narrator<'_> {
    /// Without the opponent's hand, and without declarations that are still sealed.
    pub fn position(&self, viewer: Seat) -> Vec<String> {
        let Self { setup, state, names } = *self;
        let mut lines = Vec::new();
        for seat in [viewer.other(), viewer] {
            let (side, hand) = (&setup.sides[seat], state.holdings[seat].hand());
            let banner = if side.sign > 0 { "light" } else { "dark" };
            lines.push(format!(
                "{}, for the {banner}, has {} in hand",
                names[seat],
                counted(hand.count(), "card")
            ));
            lines
                .extend(side.team.slots.iter().map(|slot| self.condition(Fighter::new(seat, slot.number()))));
            if seat == viewer {
                lines.extend(
                    hand.iter().map(|slot| {
                        format!("  in hand: {}", with_its_numbers(state.card(setup, seat, slot)))
                    }),
                );
            }
        }
        if state.step != Step::Declare {
            let battles = state.battles().rolls_of(viewer);
            lines.extend(
                battles.map(|it| {
                    format!("In battle: {} and {}", self.fighter(it.roller), self.fighter(it.target))
                }),
            );
        }
        let waiting = state.stack.plays().iter();
        lines.extend(
            waiting.map(|play| format!("Yet to resolve: {}'s {}", names[play.seat], play.card(setup).name)),
        );
        lines.extend(
            state.waiting.iter().map(|&it| format!("Waiting for turn {}: {}", it.due, self.waiting(it))),
        );
        lines.extend(
            setup.sides[Seat::A].house_rules().map(|(_, rule)| format!("Each side has {}", rule.name)),
        );
        lines.push(format!("For now {}. A lead of {} wins.", self.score(), setup.rules.goal));
        lines
    }

    /// A Combatant's card, and how it differs from that now.
    fn condition(&self, fighter: Fighter) -> String {
        let (outlook, board) = (self.state.outlook(self.setup), &self.state.board);
        let (name, details) = (self.fighter(fighter), outlook.card(fighter).numbers());
        let card = if outlook.card(fighter).name == details { name } else { format!("{name} ({details})") };
        if !board.standing.contains(fighter) {
            return format!("  {card}: knocked out");
        }
        let mut marks = vec![format!("{} of {} wounds", board.wounds(fighter), board.health(fighter))];
        marks.extend(stat_changes(&outlook.printed(fighter), &outlook.stats(fighter, None)));
        marks.extend(outlook.hidden_in(self.state.turn).contains(fighter).then(|| "hides".to_owned()));
        format!("  {card}: {}", marks.join(", "))
    }
}

fn with_its_numbers(card: &Card) -> String {
    format!("{} ({})", card.name, card.numbers())
}

pub fn cards_in_view(setup: &Setup, state: &State, viewer: Seat) -> Vec<(String, String)> {
    let teams = [viewer.other(), viewer]
        .into_iter()
        .flat_map(|seat| setup.sides[seat].team.slots.iter().map(move |slot| state.card(setup, seat, slot)));
    let hand = state.holdings[viewer].hand().iter().map(|slot| state.card(setup, viewer, slot));
    let played = state.stack.plays().iter().map(|play| play.card(setup));
    let house_rules = setup.sides[Seat::A].house_rules().map(|(_, rule)| rule);
    let mut cards = IndexMap::new();
    for card in teams.chain(hand).chain(played).chain(house_rules) {
        cards.entry(card.name.clone()).or_insert_with(|| card.effects_in_words().trim().to_owned());
    }
    cards.into_iter().collect()
}

//! Describes the current position to a person who sits in one seat of `evenhand play`.
//!
//! The position gives each card by its name and numbers. [`cards_in_view`] explains their effects separately.

use indexmap::IndexMap;

use super::narration::{Narrator, stat_changes};
use crate::game::Seat;
use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::rules::setup::Setup;
use crate::game::equilibrium::rules::state::{State, Step};
use crate::game::equilibrium::table::sets::Fighter;
use crate::wording::counted;

impl Narrator<'_> {
    /// The lines that show the position to `viewer`, without the opponent's hand or any sealed declarations.
    pub fn position(&self, viewer: Seat) -> Vec<String> {
        let Self { setup, state, names } = *self;
        let mut lines = Vec::new();
        for seat in [viewer.other(), viewer] {
            let side = &setup.sides[seat];
            let hand = state.holdings[seat].hand();
            let alignment = if side.sign > 0 { "light" } else { "dark" };
            lines.push(format!(
                "{}, for the {alignment}, has {} in hand",
                names[seat],
                counted(hand.count(), "card")
            ));
            for slot in side.team.slots.iter() {
                lines.push(self.status_line(Fighter::new(seat, slot.number())));
            }
            if seat == viewer {
                for slot in hand.iter() {
                    lines.push(format!("  in hand: {}", with_its_numbers(state.card(setup, seat, slot))));
                }
            }
        }
        if state.step != Step::Declare {
            for roll in state.battles().rolls_of(viewer) {
                lines.push(format!(
                    "In battle: {} and {}",
                    self.combatant_name(roll.roller),
                    self.combatant_name(roll.target)
                ));
            }
        }
        for play in state.stack.plays() {
            lines.push(format!("Yet to resolve: {}'s {}", names[play.seat], play.card(setup).name));
        }
        for &clause in &state.waiting {
            lines.push(format!("Waiting for turn {}: {}", clause.due, self.describe_waiting_clause(clause)));
        }
        for (_, rule) in setup.sides[Seat::A].house_rules() {
            lines.push(format!("Each side has {}", rule.name));
        }
        lines.push(format!("For now {}. A lead of {} wins.", self.describe_lead(), setup.rules.goal));
        lines
    }

    /// One line with a Combatant's card, its wounds, and how its stats differ from the printed ones.
    fn status_line(&self, fighter: Fighter) -> String {
        let (effective, board) = (self.state.effective_board(self.setup), &self.state.board);
        let (name, details) = (self.combatant_name(fighter), effective.card(fighter).stats_summary());
        let card = if effective.card(fighter).name == details { name } else { format!("{name} ({details})") };
        if !board.standing.contains(fighter) {
            return format!("  {card}: knocked out");
        }
        let mut status = vec![format!("{} of {} wounds", board.wounds(fighter), board.health(fighter))];
        status.extend(stat_changes(&effective.printed(fighter), &effective.stats(fighter, None)));
        if effective.hidden_in(self.state.turn).contains(fighter) {
            status.push("hides".to_owned());
        }
        format!("  {card}: {}", status.join(", "))
    }
}

fn with_its_numbers(card: &Card) -> String {
    format!("{} ({})", card.name, card.stats_summary())
}

/// The name of each card and house rule that `viewer` can see, with its effects in plain English.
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

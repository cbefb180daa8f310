//! Finds cards that are valid but probably don't do what their designer meant, such as a drawback that its
//! player can decline. Commands print these notes before they play.

use indexmap::IndexSet;

use crate::game::equilibrium::cards::Card;
use crate::game::equilibrium::cards::team::Team;
use crate::wording::listed;

/// One sentence or two for each kind of likely mistake among the cards of `sides`, naming the cards.
pub fn notes(sides: &[&Team]) -> Vec<String> {
    // Lists the names of the cards that pass the test, or returns `None` if no card does.
    let named = |is_suspect: fn(&Card, &Team) -> bool| {
        let cards = sides.iter().flat_map(|side| side.cards().filter(|card| is_suspect(card, side)));
        let names: IndexSet<&str> = cards.map(|card| card.name.as_str()).collect();
        (!names.is_empty()).then(|| listed(names, "and", 6))
    };
    let drawbacks = named(|card, _| card.has_an_optional_drawback()).map(|names| {
        format!(
            "The effect of {names} only harms its own side. It is its player's choice, so it will go unused, and \
             the card's verdict can't be trusted. To force a Combatant's ability, start it with `must:`."
        )
    });
    let scoring_for_opponent = named(|card, side| card.pool.is_some() && card.morale * side.sign < 0).map(|names| {
        format!(
            "The morale of {names} scores for the opponent of a side that is dealt it. Whatever the `pool`, plus \
             scores for light and minus for dark."
        )
    });
    let late = named(|card, _| card.turns <= 1 && card.parts().any(|part| part.effect.is_played_too_late(part.timing))).map(|names| {
        format!(
            "A clause of {names} comes too late to bear on this turn, and ends with it. To carry it into the next, \
             add `for 2 turns`."
        )
    });
    let durations = named(|card, _| card.parts().any(|part| part.effect.has_duration_only_on_last_clause())).map(|names| {
        format!("The duration of {names} holds only for the last clause. Give each clause that should last its own.")
    });
    let chances = sides.iter().flat_map(|side| side.parts()).flat_map(|card| {
        card.effect.impossible_chances().map(|chance| format!("In the effect of {}, {chance}", card.name))
    });
    drawbacks.into_iter().chain(scoring_for_opponent).chain(late).chain(durations).chain(chances).collect()
}

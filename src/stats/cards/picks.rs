//! Finds the teams that look best on paper, by adding up their cards' worths and their pairs' synergies. The
//! pilot run of `rate` takes these as candidates, and then plays them.

use std::collections::HashMap;

use super::synergy::Pair;
use super::worth::CardRating;
use crate::game::set::Pool;
use crate::stats::SortByFloat;

/// How many teams have all their neighbours tried, which is also how many teams the search keeps.
const TEAMS_EXPLORED: usize = 60;
/// How many of the best cards of each type, and how many combos, the search tries to swap in.
const CARDS_CONSIDERED: usize = 24;

/// Up to `count` teams, the best first, each as its cards' positions in rising order.
///
/// This is a best-first local search. It starts from the best cards of each type, and swaps in one card or
/// one combo at a time.
pub fn best_teams(pool: &Pool, worths: &[CardRating], pairs: &[Pair], count: usize) -> Vec<Vec<usize>> {
    let worth = |card: usize| worths[card].worth.map_or(0.0, |worth| worth.value);
    let clear = pairs
        .iter()
        .filter_map(|pair| Some((pair.cards, pair.synergy.filter(|it| it.excludes_zero())?.value)));
    let combos: HashMap<[usize; 2], f64> = clear.clone().collect();
    let predicted_worth = |team: &[usize]| {
        let pairs = team.iter().enumerate().flat_map(|(at, &a)| team[at + 1..].iter().map(move |&b| [a, b]));
        team.iter().map(|&card| worth(card)).sum::<f64>()
            + pairs.filter_map(|pair| combos.get(&pair)).sum::<f64>()
    };

    let mut greedy = Vec::new();
    let mut swaps: Vec<Vec<usize>> = Vec::new();
    for (of_type, card_type) in pool.types.iter().enumerate() {
        let mut cards: Vec<usize> = pool.cards_of_type(of_type).collect();
        cards.sort_highest_first(|&card| worth(card));
        let copies = cards.iter().flat_map(|&card| (0..pool.cards[card].copies).map(move |_| card));
        greedy.extend(copies.take(card_type.dealt));
        swaps.extend(cards.iter().take(CARDS_CONSIDERED).map(|&card| vec![card]));
    }
    // The two halves of a combo may each be poor alone, so they come in together.
    swaps.extend(clear.take(CARDS_CONSIDERED).map(|(cards, _)| cards.to_vec()));
    greedy.sort_unstable();

    let mut found = vec![(predicted_worth(&greedy), greedy)];
    let mut explored: Vec<Vec<usize>> = Vec::new();
    while explored.len() < TEAMS_EXPLORED
        && let Some((_, team)) = found.iter().find(|(_, team)| !explored.contains(team)).cloned()
    {
        for incoming in &swaps {
            found.extend(
                teams_with_cards(pool, &team, incoming)
                    .into_iter()
                    .map(|team| (predicted_worth(&team), team)),
            );
        }
        found.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
        found.dedup();
        found.truncate(TEAMS_EXPLORED);
        explored.push(team);
    }
    found.into_iter().take(count).map(|(_, team)| team).collect()
}

/// Every team that has the `incoming` cards in place of others of their types.
fn teams_with_cards(pool: &Pool, team: &[usize], incoming: &[usize]) -> Vec<Vec<usize>> {
    let Some((&card, rest)) = incoming.split_first() else { return vec![team.to_vec()] };
    if team.iter().filter(|&&held| held == card).count() >= pool.cards[card].copies as usize {
        return teams_with_cards(pool, team, rest);
    }
    let places = (0..team.len()).filter(|&place| pool.cards[team[place]].of_type == pool.cards[card].of_type);
    let swapped = places.flat_map(|place| {
        let mut team = team.to_vec();
        team[place] = card;
        team.sort_unstable();
        teams_with_cards(pool, &team, rest)
    });
    swapped.collect()
}

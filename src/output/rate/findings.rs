//! The further findings of `rate`, for a set whose cards are dealt: combos, unused effects, mispriced cards, the
//! best teams and what each stat adds. The page gives them all, and `highlights` shortens a few for the summary.

use indexmap::IndexSet;

use super::opinions::disagreements;
use crate::game::set::Pool;
use crate::output::format::{percent, plus_minus, points};
use crate::results::rated::{RatedCard, RatedPool, SetRating};
use crate::scenario::RunSpec;
use crate::stats::{Interval, SortByFloat};
use crate::wording::{counted, listed};

/// If a card is played in less than this share of its games, its rating says nothing about its effect.
const HARDLY_PLAYED: f64 = 0.02;

pub fn findings(rated: &SetRating, spec: &RunSpec) -> Vec<String> {
    let others = [
        match rated.table {
            Some(_) => {
                Some("All players were dealt from one pool, and one player's cards were counted.".to_owned())
            }
            None => (rated.pools.len() == 1)
                .then(|| "The set has one pool, which played against itself.".to_owned()),
        },
        combos(rated),
        unused(rated, spec),
        mispriced(rated),
        without_a_cost_scale(rated),
        best_teams(rated),
        stat_values(rated),
    ];
    disagreements(rated, spec).into_iter().chain(others.into_iter().flatten()).collect()
}

fn combos(rated: &SetRating) -> Option<String> {
    let combos = rated.combos();
    if combos.is_empty() {
        let tried: usize = rated.pools.iter().map(|pool| pool.pairs.len()).sum();
        (tried > 0).then(|| format!("No combo stands out among {}.", counted(tried, "pair")))
    } else {
        Some(format!("Combos, in points beyond what each card adds alone: {}.", named_combos(rated, &combos)))
    }
}

pub fn named_combos(rated: &SetRating, combos: &[(&Pool, [&str; 2], Interval)]) -> String {
    let named = combos.iter().map(|(pool, [a, b], synergy)| {
        let place = if rated.pools.len() > 1 { format!(" for {}", pool.name) } else { String::new() };
        format!("{a} with {b} ({} {}{place})", points(synergy.value), plus_minus(synergy.half_width()))
    });
    listed(named, "and", 4)
}

/// The cards whose effects went unused, and the words for how seldom they were played.
pub fn unused_effects<'a>(rated: &'a SetRating, spec: &RunSpec) -> Option<(IndexSet<&'a str>, &'static str)> {
    let idle =
        || rated.cards().filter(|entry| entry.rating.play_rate.is_some_and(|rate| rate < HARDLY_PLAYED));
    let names: IndexSet<&str> = idle().map(|entry| entry.card.name.as_str()).collect();
    let how_often =
        if idle().all(|entry| entry.rating.play_rate == Some(0.0)) { "never" } else { "hardly ever" };
    (!names.is_empty() && !spec.game.conventions().cards_can_act_unchosen).then_some((names, how_often))
}

fn unused(rated: &SetRating, spec: &RunSpec) -> Option<String> {
    let (names, how_often) = unused_effects(rated, spec)?;
    Some(format!(
        "The effect of {} was {how_often} played. Either the chance never came, or the strategy sees no use in it. \
         The rating says nothing about that effect.",
        listed(names, "and", 6)
    ))
}

/// The name, cost and fair cost of each mispriced card, the largest gap first.
pub fn mispriced_cards(rated: &SetRating) -> Vec<(&str, f64, f64)> {
    let mispriced = rated.worst_first().into_iter().filter_map(|entry| {
        let fair = entry.fair_cost.filter(|fair| fair.is_mispriced)?;
        Some((entry.card.name.as_str(), entry.card.cost?, fair.cost))
    });
    let mut cards: Vec<_> = mispriced.collect();
    cards.sort_highest_first(|(_, cost, fair_cost)| (fair_cost - cost).abs());
    let mut seen = IndexSet::new();
    cards.retain(|(name, ..)| seen.insert(*name));
    cards
}

fn mispriced(rated: &SetRating) -> Option<String> {
    rated.cards().find(|entry| entry.card.cost.is_some() && entry.fair_cost.is_some())?;
    let cards = mispriced_cards(rated);
    if cards.is_empty() {
        let is_any_left_out = rated.cards().any(|entry| lacks_a_fair_cost(&entry));
        let which = if is_any_left_out { " that has a fair cost" } else { "" };
        return Some(format!("No card{which} is clearly mispriced."));
    }
    let named = cards
        .iter()
        .map(|(name, cost, fair_cost)| format!("{name} (costs {cost}, fair cost {fair_cost:.1})"));
    Some(format!("Mispriced: {}.", listed(named, "and", 20)))
}

/// Whether a card has a cost and a rating, but the costs of its type give no scale to price it on.
fn lacks_a_fair_cost(card: &RatedCard) -> bool {
    card.card.cost.is_some() && card.rating.edge().is_some() && card.fair_cost.is_none()
}

/// Says which types of card have costs but get no fair costs.
fn without_a_cost_scale(rated: &SetRating) -> Option<String> {
    let type_of = |entry: RatedCard| match rated.pools.len() {
        1 => format!("{}s", entry.noun),
        _ => format!("{} {}s", entry.pool.name, entry.noun),
    };
    let types: IndexSet<String> = rated.cards().filter(lacks_a_fair_cost).map(type_of).collect();
    if types.is_empty() {
        return None;
    }
    let has_any_scale = rated.cards().any(|entry| entry.fair_cost.is_some());
    let which = if has_any_scale { format!(" for {}", listed(types, "or", 4)) } else { String::new() };
    Some(format!("There are no fair costs{which}, as costlier cards are not clearly stronger."))
}

/// Names the best team of each pool. To choose between the pools by these win rates would flatter the one chosen.
fn best_teams(rated: &SetRating) -> Option<String> {
    let best_of = |RatedPool { pool, teams, .. }: &RatedPool| {
        let team = teams.first()?;
        let names = pool.names_by_type(&team.subject).into_iter().filter(|names| !names.is_empty());
        let names: Vec<String> = names.map(|names| listed(names, "and", 6)).collect();
        let score = team.figure?;
        Some(format!(
            "The best team{}, {}, wins {} {}{}.",
            if rated.pools.len() > 1 { format!(" for {}", pool.name) } else { String::new() },
            names.join(" with "),
            percent(score.value),
            plus_minus(score.half_width()),
            match rated.table {
                Some(table) if table.players == 1 => "",
                Some(_) => " where the other players' cards are dealt",
                None if rated.is_mirrored => " against a dealt side of its own pool",
                None => " against a dealt side",
            }
        ))
    };
    let sentences: Vec<String> = rated.pools.iter().filter_map(best_of).collect();
    let subject = match sentences.len() {
        0 => return None,
        _ if rated.table.is_some() => return Some(sentences.join(" ")),
        1 => "It",
        _ => "Either",
    };
    Some(format!(
        "{} {subject} may lose to a team that was chosen to beat it, which the meta command looks for.",
        sentences.join(" ")
    ))
}

/// What one more of each stat adds to the win rate, averaged over the pools, the largest gain first. The pools'
/// figures share some games, so their bounds are averaged too.
pub fn stat_gains(rated: &SetRating) -> Option<Vec<(&str, Interval)>> {
    let first = rated.pools.first().filter(|first| !first.stat_values.is_empty())?;
    let mut gains = Vec::new();
    for (position, stat) in first.pool.stats.iter().enumerate() {
        let by_pool = rated.pools.iter().map(|pool| pool.stat_values.get(position)?.figure);
        let by_pool: Vec<Interval> = by_pool.collect::<Option<_>>()?;
        let mean = |part: fn(&Interval) -> f64| by_pool.iter().map(part).sum::<f64>() / by_pool.len() as f64;
        let gain = Interval { value: mean(|it| it.value), low: mean(|it| it.low), high: mean(|it| it.high) };
        gains.push((stat.as_str(), gain));
    }
    gains.sort_highest_first(|(_, gain)| gain.value);
    Some(gains)
}

fn stat_values(rated: &SetRating) -> Option<String> {
    let gains = stat_gains(rated)?
        .into_iter()
        .map(|(stat, gain)| format!("{stat} {} {}", points(gain.value), plus_minus(gain.half_width())));
    Some(format!(
        "Raising a stat of one {} by 1 changes the win rate by these points: {}.",
        rated.pools[0].pool.types[0].noun,
        listed(gains, "and", usize::MAX)
    ))
}

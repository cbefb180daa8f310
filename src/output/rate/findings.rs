//! The table and findings in the summary of `rate`, for a set whose cards are dealt. The findings cover
//! combos, unplayed effects, mispriced cards, the best teams and the value of each stat.

use indexmap::IndexSet;

use super::cards::second_opinion_label;
use super::opinions::disagreements;
use crate::game::set::Pool;
use crate::output::answer::TextTable;
use crate::output::format::{percent, plus_minus, points, whole_percent};
use crate::results::rated::{RatedCard, RatedPool, SetRating};
use crate::scenario::RunSpec;
use crate::stats::{Interval, SortByFloat, Verdict};
use crate::wording::{counted, listed, shortened};

const MAX_ROWS: usize = 10;
/// If a card is played in less than this share of its games, its rating says nothing about its effect.
const HARDLY_PLAYED: f64 = 0.02;

pub fn table(rated: &SetRating, has_every_row: bool) -> TextTable {
    let cards = rated.worst_first();
    let most_rows = if has_every_row { cards.len() } else { MAX_ROWS };
    let widest = cards.iter().filter_map(|entry| Some(entry.rating.edge()?.half_width())).fold(0.0, f64::max);
    let rows =
        cards.iter().take(most_rows).map(|entry @ RatedCard { pool, card, noun, rating: worth, .. }| {
            let [lift, edge] = [worth.worth, worth.edge()]
                .map(|figure| figure.map_or(String::new(), |figure| points(figure.value)));
            let played = worth.play_rate.map(whole_percent).unwrap_or_default();
            vec![
                shortened(&card.name, 32),
                shortened(&pool.name, 12),
                if card.is_new { format!("new {noun}") } else { (*noun).to_owned() },
                lift,
                edge,
                played,
                worth.verdict().to_string(),
                second_opinion_label(entry).to_owned(),
            ]
        });
    let caption = format!(
        "points of score that a card adds, and its edge over the {}median (each {} or closer)",
        if rated.has_new_cards() { "old " } else { "" },
        plus_minus(widest)
    );
    let rest = cards.get(most_rows..).unwrap_or_default();
    let verdicts = Verdict::ALL.into_iter().filter_map(|verdict| {
        match rest.iter().filter(|entry| entry.rating.verdict() == verdict).count() {
            0 => None,
            count if count == rest.len() => Some(format!("all {verdict}")),
            count => Some(format!("{count} {verdict}")),
        }
    });
    let verdicts = verdicts.collect::<Vec<_>>().join(", ");
    let footer = (!rest.is_empty())
        .then(|| format!("… and {} in ratings.csv, {verdicts}", counted(rest.len(), "more row")));
    let headings = ["card", "pool", "type", "worth", "edge", "played", "", "in other styles"];
    TextTable { caption: Some(caption), footer, ..TextTable::new(&headings, "<<<>>><<", rows) }
}

pub fn findings(rated: &SetRating, spec: &RunSpec) -> Vec<String> {
    let unplayed = unplayed(rated).filter(|_| !spec.game.conventions().cards_can_act_unchosen);
    let others = [
        combos(rated),
        unplayed,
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
        Some(format!("Combos, in points beyond their cards' own worths: {}.", named_combos(rated, &combos)))
    }
}

pub fn named_combos(rated: &SetRating, combos: &[(&Pool, [&str; 2], Interval)]) -> String {
    let named = combos.iter().map(|(pool, [a, b], synergy)| {
        let place = if rated.pools.len() > 1 { format!(" for {}", pool.name) } else { String::new() };
        format!("{a} with {b} ({} {}{place})", points(synergy.value), plus_minus(synergy.half_width()))
    });
    listed(named, "and", 4)
}

fn unplayed(rated: &SetRating) -> Option<String> {
    let idle =
        || rated.cards().filter(|entry| entry.rating.play_rate.is_some_and(|rate| rate < HARDLY_PLAYED));
    let names: IndexSet<&str> = idle().map(|entry| entry.card.name.as_str()).collect();
    let how_often =
        if idle().all(|entry| entry.rating.play_rate == Some(0.0)) { "never" } else { "hardly ever" };
    (!names.is_empty()).then(|| {
        format!(
            "The effect of {} was {how_often} played: it had no occasion, or the strategy sees no use in it. Its worth says nothing of that effect.",
            listed(names, "and", 6)
        )
    })
}

fn mispriced(rated: &SetRating) -> Option<String> {
    let cards = rated.worst_first();
    let priced =
        || cards.iter().filter_map(|entry| Some((&entry.card.name, entry.card.cost?, entry.fair_cost?)));
    priced().next()?;
    let mut wrong: Vec<_> = priced().filter(|(.., fair)| fair.is_mispriced).collect();
    wrong.sort_highest_first(|(_, cost, fair)| (fair.cost - cost).abs());
    let mut seen = IndexSet::new();
    wrong.retain(|(name, ..)| seen.insert(*name));
    if wrong.is_empty() {
        let is_any_left_out = rated.cards().any(|entry| lacks_a_fair_cost(&entry));
        let which = if is_any_left_out { " that has a fair cost" } else { "" };
        return Some(format!("No card{which} is clearly mispriced."));
    }
    let named =
        wrong.iter().map(|(name, cost, fair)| format!("{name} (costs {cost}, fair cost {:.1})", fair.cost));
    Some(format!("Mispriced: {}.", listed(named, "and", 5)))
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

/// Names the best team of each pool. To choose between the pools by these scores would flatter the one chosen.
fn best_teams(rated: &SetRating) -> Option<String> {
    let best_of = |RatedPool { pool, teams, .. }: &RatedPool| {
        let team = teams.first()?;
        let names = pool.names_by_type(&team.subject).into_iter().filter(|names| !names.is_empty());
        let names: Vec<String> = names.map(|names| listed(names, "and", 6)).collect();
        let score = team.figure?;
        Some(format!(
            "The best pick{}, {}, scores {} ({}) against a dealt side{}.",
            if rated.pools.len() > 1 { format!(" for {}", pool.name) } else { String::new() },
            names.join(" with "),
            percent(score.value),
            plus_minus(score.half_width()),
            if rated.is_mirrored { " of its own pool" } else { "" }
        ))
    };
    let sentences: Vec<String> = rated.pools.iter().filter_map(best_of).collect();
    let subject = match sentences.len() {
        0 => return None,
        1 => "It",
        _ => "Either",
    };
    Some(format!("{} {subject} may lose to a built one: ask `meta`.", sentences.join(" ")))
}

/// A sentence on what one more point of each stat is worth, averaged over the pools.
fn stat_values(rated: &SetRating) -> Option<String> {
    let first = rated.pools.first().filter(|first| !first.stat_values.is_empty())?;
    let price = |(stat, name): (usize, &String)| {
        let each = rated.pools.iter().map(|pool| Some(pool.stat_values.get(stat)?.figure?.value));
        Some(format!("{name} {}", points(each.sum::<Option<f64>>()? / rated.pools.len() as f64)))
    };
    let prices: Vec<String> = first.pool.stats.iter().enumerate().map(price).collect::<Option<_>>()?;
    let noise = rated
        .pools
        .iter()
        .flat_map(|pool| &pool.stat_values)
        .filter_map(|price| Some(price.figure?.half_width()));
    let (noun, noise) = (&first.pool.types[0].noun, plus_minus(noise.fold(0.0, f64::max)));
    Some(format!("A point more on one {noun} is worth: {} ({noise}).", prices.join(", ")))
}

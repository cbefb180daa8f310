//! The summary of a set that is dealt: the figures, and what was found besides the answer.

use indexmap::IndexSet;

use super::cards::in_other_styles;
use super::opinions::disagreements;
use crate::game::script::is_a_script;
use crate::game::set::Pool;
use crate::output::answer::TextTable;
use crate::output::format::{percent, plus_minus, points, whole_percent};
use crate::results::rated::{Rated, RatedCard};
use crate::scenario::Outline;
use crate::stats::{Interval, SortByFigure, Verdict};
use crate::wording::{counted, listed, shortened};

const MOST_ROWS: usize = 10;
/// A card that is played in less than this share of its games can't be judged by its worth.
const HARDLY_PLAYED: f64 = 0.02;

pub fn table(rated: &Rated) -> TextTable {
    let cards = rated.worst_first();
    let widest = cards.iter().filter_map(|it| Some(it.worth.edge()?.half_width())).fold(0.0, f64::max);
    let rows = cards.iter().take(MOST_ROWS).map(|it @ RatedCard { pool, card, noun, worth, .. }| {
        let [lift, edge] =
            [worth.worth, worth.edge()].map(|it| it.map_or(String::new(), |it| points(it.value)));
        let played = worth.play_rate.map(whole_percent).unwrap_or_default();
        vec![
            shortened(&card.name, 32),
            shortened(&pool.name, 12),
            if card.is_new { format!("new {noun}") } else { (*noun).to_owned() },
            lift,
            edge,
            played,
            worth.verdict().to_string(),
            in_other_styles(it).to_owned(),
        ]
    });
    let caption = format!(
        "points of score that a card adds, and its edge over the {}median (each {} or closer)",
        if rated.has_new_cards() { "old " } else { "" },
        plus_minus(widest)
    );
    let rest = cards.get(MOST_ROWS..).unwrap_or_default();
    let verdicts = Verdict::ALL.into_iter().filter_map(|verdict| {
        match rest.iter().filter(|it| it.worth.verdict() == verdict).count() {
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

pub fn findings(rated: &Rated, outline: &Outline) -> Vec<String> {
    // A script's card may well act without ever being chosen.
    let unplayed = unplayed(rated).filter(|_| !is_a_script(&outline.game.name));
    let others = [combos(rated), unplayed, mispriced(rated), best_team(rated), prices(rated)];
    disagreements(rated, outline).into_iter().chain(others.into_iter().flatten()).collect()
}

fn combos(rated: &Rated) -> Option<String> {
    let combos = rated.combos();
    if combos.is_empty() {
        let tried: usize = rated.pools.iter().map(|pool| pool.pairs.len()).sum();
        (tried > 0).then(|| format!("No combo stands out among {}.", counted(tried, "pair")))
    } else {
        Some(format!("Combos, in points beyond their cards' own worths: {}.", named_combos(rated, &combos)))
    }
}

pub fn named_combos(rated: &Rated, combos: &[(&Pool, [&str; 2], Interval)]) -> String {
    let named = combos.iter().map(|(pool, [a, b], synergy)| {
        let place = if rated.pools.len() > 1 { format!(" for {}", pool.name) } else { String::new() };
        format!("{a} with {b} ({}{place})", points(synergy.value))
    });
    listed(named, "and", 4)
}

fn unplayed(rated: &Rated) -> Option<String> {
    let idle = || rated.cards().filter(|it| it.worth.play_rate.is_some_and(|rate| rate < HARDLY_PLAYED));
    let names: IndexSet<&str> = idle().map(|it| it.card.name.as_str()).collect();
    let how_often = if idle().all(|it| it.worth.play_rate == Some(0.0)) { "never" } else { "hardly ever" };
    (!names.is_empty()).then(|| {
        format!(
            "The effect of {} was {how_often} played: it had no occasion, or the strategy sees no use in it. Its worth says nothing of that effect.",
            listed(names, "and", 6)
        )
    })
}

fn mispriced(rated: &Rated) -> Option<String> {
    let cards = rated.worst_first();
    let priced = || cards.iter().filter_map(|it| Some((&it.card.name, it.card.cost?, it.fair?)));
    priced().next()?;
    let mut wrong: Vec<_> = priced().filter(|(.., fair)| fair.is_mispriced).collect();
    wrong.sort_highest_first(|it| (it.2.cost - it.1).abs());
    let mut seen = IndexSet::new();
    wrong.retain(|(name, ..)| seen.insert(*name));
    let named =
        wrong.iter().map(|(name, cost, fair)| format!("{name} (costs {cost}, worth {:.1})", fair.cost));
    let text = if wrong.is_empty() {
        "No card is clearly mispriced.".to_owned()
    } else {
        format!("Mispriced: {}.", listed(named, "and", 5))
    };
    let caveat =
        " Where dearer cards are no better, fair costs take 25 points of worth to double the median cost.";
    Some(if priced().all(|(.., fair)| fair.is_fitted) { text } else { text + caveat })
}

fn best_team(rated: &Rated) -> Option<String> {
    let firsts = rated.pools.iter().filter_map(|it| Some((&it.pool, it.teams.first()?)));
    let (pool, team) = firsts.max_by(|a, b| a.1.rank().total_cmp(&b.1.rank()))?;
    let names = pool.names_by_type(&team.what).into_iter().filter(|names| !names.is_empty());
    let names: Vec<String> = names.map(|names| listed(names, "and", 6)).collect();
    let score = team.figure?;
    Some(format!(
        "The best pick, {}, scores {} ({}) against a dealt side{}. It may lose to a built one: ask `meta`.",
        names.join(" with "),
        percent(score.value),
        plus_minus(score.half_width()),
        if rated.is_mirrored { " of its own pool" } else { "" }
    ))
}

/// The mean over the pools.
fn prices(rated: &Rated) -> Option<String> {
    let first = rated.pools.first().filter(|first| !first.prices.is_empty())?;
    let price = |(stat, name): (usize, &String)| {
        let each = rated.pools.iter().map(|pool| Some(pool.prices.get(stat)?.figure?.value));
        Some(format!("{name} {}", points(each.sum::<Option<f64>>()? / rated.pools.len() as f64)))
    };
    let prices: Vec<String> = first.pool.stats.iter().enumerate().map(price).collect::<Option<_>>()?;
    let noise =
        rated.pools.iter().flat_map(|pool| &pool.prices).filter_map(|it| Some(it.figure?.half_width()));
    let (noun, noise) = (&first.pool.types[0].noun, plus_minus(noise.fold(0.0, f64::max)));
    Some(format!("A point more on one {noun} is worth: {} ({noise}).", prices.join(", ")))
}

//! The charts on the page of `meta`: each pool's equilibrium mix of builds, the scores between those builds,
//! and the must-pick and never-picked cards. The page of `tune` reuses some of them.

use maud::{Markup, html};

use super::{in_words, parts_in_words};
use crate::output::answer::chart::{Dot, Scale, Unit, dot_plot, percent_tick, row, series_of};
use crate::output::answer::{extremes, section, truncation_note};
use crate::output::format::whole_percent;
use crate::output::run::charts::heat_map;
use crate::scenario::BuildPool;
use crate::stats::SortByFloat;
use crate::study::meta::{Metagame, Pick, PoolMeta};

/// The most cards that are drawn for each pool.
const MAX_CARDS: usize = 150;

pub fn mixes(metagame: &Metagame) -> Markup {
    let scale = Scale::covering(metagame.pools.iter().map(|pool| pool.mix[0].share).chain([0.0]), 0.01);
    let body = html! {
        div.rows.wordy {
            (scale.axis(percent_tick))
            @for (number, PoolMeta { pool, mix, .. }) in metagame.pools.iter().enumerate() {
                @for (position, entry) in mix.iter().enumerate() {
                    @let label = html! { b { (metagame.label(number, position)) } small { (in_words(pool, &entry.build)) } };
                    (row(label, html! { (scale.grid()) (scale.bars(&[entry.share])) }, html! { (whole_percent(entry.share)) }))
                }
            }
        }
    };
    let how_to_read = "Each bar is a pick rate: how often good players would choose that build. Pick rates swing between \
        builds that are nearly equal, so no verdict rests on them.";
    section("mixes", "The builds that good players pick", how_to_read, body)
}

/// A heat map of the builds' scores against each other. `None` if the only build meets only itself.
pub fn who_beats_whom(metagame: &Metagame) -> Option<Markup> {
    let names = |number: usize| {
        let PoolMeta { pool, mix, .. } = &metagame.pools[number];
        let first_part = |build| parts_in_words(pool, build).into_iter().next().unwrap_or_default();
        mix.iter()
            .enumerate()
            .map(|(at, entry)| format!("{}: {}", metagame.label(number, at), first_part(&entry.build)))
            .collect()
    };
    let (mix, has_two_pools) = (&metagame.pools[0].mix, metagame.pools.len() == 2);
    let scores =
        mix.iter().map(|entry| entry.against.iter().map(|score| Some(score.value)).collect()).collect();
    let grid = heat_map::grid(names(0), has_two_pools.then(|| names(1)), scores);
    let how_to_read = "The win rate of each row's build against each column's build, in percent.";
    (has_two_pools || mix.len() > 1).then(|| section("matchups", "Who beats whom", how_to_read, grid))
}

/// A dot plot of how much players need each card. With `before`, each card's earlier figure is drawn too.
pub fn picks(metagame: &Metagame, before: Option<&Metagame>, margin: f64) -> Option<Markup> {
    let groups = metagame.pools.iter().map(|PoolMeta { pool, picks, .. }| {
        let dot = |pick: &Pick| {
            let name = pool.card_name(pick.card);
            let is_the_same = |(other, other_pick): &(&BuildPool, &Pick)| {
                pool.name == other.name && other.card_name(other_pick.card) == name
            };
            let earlier = before.and_then(|before| before.picks().find(is_the_same)?.1.need());
            let series = series_of(pick.verdict.as_rating_verdict());
            Some(Dot {
                before: earlier,
                ..Dot::new(name, "", pick.need()?).with_verdict(series, pick.verdict.name())
            })
        };
        let mut dots: Vec<Dot> = picks.iter().filter_map(dot).collect();
        dots.sort_highest_first(|dot| dot.estimate.value);
        (if metagame.pools.len() > 1 { pool.name.clone() } else { String::new() }, extremes(dots, MAX_CARDS))
    });
    let groups: Vec<(String, Vec<Dot>)> = groups.collect();
    let shown: usize = groups.iter().map(|(_, dots)| dots.len()).sum();
    let body = html! {
        (dot_plot(Unit::Points, Some(margin), groups))
        @if before.is_none() { (truncation_note("picks.csv", shown, metagame.picks().count(), "row")) }
    };
    let how_to_read = "To the right are the points of win rate that a player loses without a card. To the left are the \
        points that a player loses by taking it. A card inside the band is playable.";
    (shown > 0).then(|| section("picks", "Must-pick and never-picked cards", how_to_read, body))
}

//! The page of a set that is dealt.

use maud::{Markup, html};

use super::{answer, command, notes, summary};
use crate::output::format::{percent, points, whole_percent};
use crate::output::report::chart::{self, Scale};
use crate::output::report::{extremes, frame, note, rest_in, section};
use crate::results::Results;
use crate::results::rated::{Rated, RatedCard};
use crate::stats::{Holds, Interval, Verdict};
use crate::wording::{counted, listed};

/// Of each type in each pool.
pub const MOST_CARDS: usize = 200;
const MOST_COMBOS: usize = 20;

pub fn page(results: &Results, rated: &Rated) -> String {
    let top = html! {
        h1 { (answer::answer(rated, results.outline())) }
        @for paragraph in answer::overview(rated) { p { (paragraph) } }
        @for finding in summary::findings(rated, results.outline()) { p { (finding) } }
    };
    whole(results, top, html! { (worths(rated)) (combos(rated)) (teams(rated)) (prices(rated)) })
}

/// With the notes, the rules and the command.
pub(super) fn whole(results: &Results, top: Markup, charts: Markup) -> String {
    let (run, outline) = (&results.run, results.outline());
    let rules = html! { dl { @for (key, value) in &outline.points[0].rules { dt { code { (key) } } dd { (value) } } } };
    let repeat = format!(
        "With evenhand {} and seed {}, this plays the same games.",
        run.program_version, outline.seed
    );
    let body = html! {
        header {
            (top)
            p.aside { (run.name) ": " (counted(run.games_played(), "game")) "." }
            @for note in &run.notes { p.note { (note) } }
            @for it in notes::notes(results, None) { (note(&it)) }
        }
        (charts)
        (section("rules", "Rules in force", "Every rule key, set or not.", rules))
        (section("command", "To repeat it", &repeat, html! { p.note { code { (command("rate", &run.command)) } } }))
    };
    frame(&run.name, body)
}

pub fn points_tick(value: f64) -> String {
    format!("{:+.0}", value * 100.0).replace("+0", "0")
}

pub fn series(verdict: Verdict) -> usize {
    match verdict {
        Verdict::Balanced => 0,
        Verdict::Overpowered => 1,
        Verdict::Underpowered => 2,
        Verdict::Stalled => 3,
        Verdict::Unclear => 4,
    }
}

fn worths(rated: &Rated) -> Markup {
    let par = |card: &RatedCard| card.worth.worth.map_or(0.0, |worth| worth.value - card.edge());
    let reach = rated.cards().filter_map(|it| {
        Some([it.worth.worth?.low, it.worth.worth?.high, par(&it) - rated.margin, par(&it) + rated.margin])
    });
    let scale = Scale::covering(reach.flatten(), 0.01);
    let row = |it: &RatedCard| {
        let RatedCard { card, worth, fair, .. } = it;
        chart::row(
            html! { span title=(card.in_words) { (card.name) } small { (card.details) } },
            html! {
                @if let Some(lift) = worth.worth {
                    (scale.band(par(it) - rated.margin, par(it) + rated.margin))
                    (scale.grid())
                    (scale.upright("par", par(it)))
                    (scale.estimate(lift, series(worth.verdict())))
                }
            },
            html! {
                @if let Some(lift) = worth.worth { (points(lift.value)) " " }
                span.verdict { (worth.verdict()) }
                @if it.holds() == Some(Holds::No) { small { "not in every style" } }
                @if let Some(rate) = worth.play_rate { small { "played " (whole_percent(rate)) } }
                @if let Some((cost, fair)) = card.cost.zip(*fair) { small { "costs " (cost) ", fair " (format!("{:.1}", fair.cost)) } }
            },
        )
    };
    let (mut rows, mut shown) = (Vec::new(), 0);
    for pool in &rated.pools {
        for (of_type, card_type) in pool.pool.types.iter().enumerate() {
            let cards = extremes(pool.ranked(of_type), MOST_CARDS);
            shown += cards.len();
            rows.push(html! {
                @if !cards.is_empty() { h3 { (pool.pool.name) ": " (card_type.noun) "s" } (scale.axis(points_tick)) }
                @for card in &cards { (row(card)) }
            });
        }
    }
    let how_to_read = "A side's score when it is dealt the card, less its score when it is not, in points. The band \
                       around the median of a type counts as balanced; the median has noise too, so a card near the \
                       band's edge is unclear. The intervals all hold together, 95% of the time.";
    let body = html! { (chart::rows(html! { @for group in rows { (group) } })) (rest_in("ratings.csv", shown, rated.cards().count(), "rating")) };
    section("worths", "What each card is worth", how_to_read, body)
}

/// A chart of estimates, with a line at `par`. It is nothing where there are none.
fn estimates(words: [&str; 3], rows: Vec<(Markup, Interval)>, par: f64) -> Markup {
    let scale = Scale::covering(rows.iter().flat_map(|(_, it)| [it.low, it.high, par]), 0.01);
    let tick = |value| if par == 0.0 { points_tick(value) } else { chart::percent_tick(value) };
    let figure = |value| if par == 0.0 { points(value) } else { percent(value) };
    let is_empty = rows.is_empty();
    let rows = html! {
        (scale.axis(tick))
        @for (label, estimate) in rows {
            (chart::row(label, html! { (scale.grid()) (scale.upright("par", par)) (scale.estimate(estimate, 0)) }, html! { (figure(estimate.value)) }))
        }
    };
    let [id, heading, how_to_read] = words;
    html! { @if !is_empty { (section(id, heading, how_to_read, chart::rows(rows))) } }
}

fn combos(rated: &Rated) -> Markup {
    let combos = rated.combos().into_iter().take(MOST_COMBOS);
    let rows =
        combos.map(|(pool, [a, b], synergy)| (html! { (a) " with " (b) small { (pool.name) } }, synergy));
    let how_to_read = "What a pair scores beyond its two cards' own worths, in points. pairs.csv has every pair that was counted.";
    estimates(["combos", "Combos", how_to_read], rows.collect(), 0.0)
}

fn teams(rated: &Rated) -> Markup {
    let mut rows = Vec::new();
    for (pool, team) in rated.pools.iter().flat_map(|it| it.teams.iter().map(move |team| (&it.pool, team))) {
        let names: Vec<String> =
            pool.names_by_type(&team.what).into_iter().map(|names| listed(names, "and", 20)).collect();
        let label = html! { (pool.name) ": " (names[0]) @for more in &names[1..] { small { (more) } } };
        rows.extend(team.figure.map(|score| (label, score)));
    }
    let how_to_read = "The teams that look best, each with its score against a dealt side, on games that had no part in picking it.";
    estimates(["teams", "What a player would pick", how_to_read], rows, 0.5)
}

fn prices(rated: &Rated) -> Markup {
    let prices = rated.pools.iter().flat_map(|it| it.prices.iter().map(move |price| (&it.pool, price)));
    let rows = prices
        .filter_map(|(pool, price)| Some((html! { (price.what) small { (pool.name) } }, price.figure?)));
    let how_to_read =
        "What a side's score gains, in points, when one of its cards has a point more of the stat.";
    estimates(["prices", "What a point of each stat is worth", how_to_read], rows.collect(), 0.0)
}

//! The bar charts on the page of `run` that count what happened in the games: each event, and how often each
//! line of a priority list chose the move.

use indexmap::IndexMap;
use maud::{Markup, html};

use crate::output::answer::chart::{self, Scale};
use crate::output::answer::{extremes, section, truncation_note};
use crate::output::format::percent;
use crate::output::run::pooled::{self, LineUse};
use crate::results::Results;
use crate::stats::{MatchupSide, SortByFloat};
use crate::strategy::Reason;
use crate::wording::shortened;

const MAX_SIDES: usize = 20;
const MAX_STRATEGIES: usize = 12;
const MAX_LINES: usize = 100;

pub fn events(results: &Results) -> Option<Markup> {
    let spec = results.spec();
    let names = spec.names(*results.matchups.first()?);
    let has_one_pair = results.matchups.iter().all(|&matchup| spec.names(matchup) == names);
    let is_a_duel = has_one_pair && !spec.is_at_a_table();
    let games = pooled::sum(results, |tally| tally.games);
    let per_game = |event: usize| {
        let count = |side: MatchupSide| {
            pooled::sum(results, |tally| tally.sides[side].events.get(event).copied().unwrap_or(0))
        };
        let [a, b] = MatchupSide::BOTH.map(|side| count(side) / games);
        if spec.is_at_a_table() {
            vec![a]
        } else if is_a_duel {
            vec![a, b]
        } else {
            vec![a.midpoint(b)]
        }
    };
    let events = spec.game.events.iter().enumerate().map(|(event, name)| (name, per_game(event)));
    let events: Vec<_> = events.filter(|(_, rates)| rates.iter().any(|&rate| rate > 0.0)).collect();
    let scale = Scale::covering(events.iter().flat_map(|(_, rates)| rates).copied().chain([0.0]), 1.0);
    let rows = html! {
        (scale.axis(|rate| rate.to_string()))
        @for (name, rates) in &events {
            @let figures: Vec<String> = rates.iter().map(|rate| format!("{rate:.2}")).collect();
            (chart::row(
                html! { (name.replace('_', " ")) },
                html! { (scale.grid()) (scale.bars(rates)) },
                html! { (figures.join(" / ")) },
            ))
        }
    };
    let body = html! {
        @if is_a_duel { (chart::legend_in_order(names.map(String::from))) }
        (chart::rows(rows))
        @if !has_one_pair { (events_by_side(results)) }
    };
    let whom = match spec.points[0].table {
        Some(table) if table.is_cooperative => "the whole team",
        Some(_) => "one player",
        None => "one side",
    };
    (!events.is_empty()).then(|| {
        section(
            "events",
            "What happens in a game",
            &format!("How many times each event happens to {whom} in an average game."),
            body,
        )
    })
}

/// A folded section with a chart for each event that happened, which ranks the sides by its rate.
fn events_by_side(results: &Results) -> Markup {
    let spec = results.spec();
    let mut by_side: IndexMap<&str, (f64, Vec<f64>)> = IndexMap::new();
    for (matchup, tally) in results.tallies().filter(|(_, tally)| tally.games > 0) {
        for (name, side) in spec.names(matchup).into_iter().zip(&tally.sides).take(spec.counted_sides().len())
        {
            let (games, counts) = by_side.entry(name).or_insert_with(|| (0.0, vec![0.0; side.events.len()]));
            *games += tally.games as f64;
            for (sum, &count) in counts.iter_mut().zip(&side.events) {
                *sum += count as f64;
            }
        }
    }
    let chart = |event: usize| {
        let mut rates: Vec<(&str, f64)> =
            by_side.iter().map(|(name, (games, counts))| (*name, counts[event] / games)).collect();
        rates.sort_highest_first(|(_, rate)| *rate);
        let highest = rates.first().map(|(_, rate)| *rate).filter(|rate| *rate > 0.0)?;
        let scale = Scale::covering([0.0, highest], 0.01);
        let shown = extremes(rates, MAX_SIDES);
        let rows = html! {
            @for (name, rate) in &shown {
                (chart::row(html! { (name) }, scale.bars(&[*rate]), html! { (format!("{rate:.2}")) }))
            }
        };
        Some(
            html! { (chart::rows(rows)) (truncation_note("events.csv", shown.len(), by_side.len(), "side")) },
        )
    };
    html! {
        details {
            summary { "For each side" }
            @for (event, name) in spec.game.events.iter().enumerate() {
                @if let Some(chart) = chart(event) { h3 { (name.replace('_', " ")) } (chart) }
            }
        }
    }
}

pub fn lines(results: &Results) -> Option<Markup> {
    let fired = pooled::fired(results);
    let mut strategies: Vec<_> = results.spec().strategies.iter().zip(&fired).collect();
    strategies.retain(|(strategy, fired)| {
        !fired.is_empty() && strategy.reasons.iter().any(Reason::is_written_line)
    });
    strategies.sort_by_key(|(strategy, _)| !strategy.is_own);
    let body = html! {
        @for (strategy, fired) in strategies.iter().take(MAX_STRATEGIES) {
            details open[strategy.is_own] {
                summary { (strategy.name) }
                (uses(pooled::uses(&strategy.reasons, fired)))
            }
        }
        (truncation_note("lines.csv", strategies.len().min(MAX_STRATEGIES), strategies.len(), "priority list"))
    };
    let how_to_read = "How often each line of a priority list chose the move, when there was more than one move to choose from.";
    (!strategies.is_empty()).then(|| section("lines", "How the strategies chose", how_to_read, body))
}

fn uses(mut uses: Vec<LineUse>) -> Markup {
    uses.retain(|line| line.fired > 0 || line.reason.is_written_line() && line.share.is_some());
    let scale = Scale::covering([0.0, 1.0], 0.5);
    let shown = &uses[..uses.len().min(MAX_LINES)];
    let rows = html! {
        @for decision in shown.chunk_by(|a, b| a.reason.decision == b.reason.decision) {
            h3 { (decision[0].reason.decision) }
            @for LineUse { reason, fired, share } in decision {
                (chart::row(
                    html! {
                        @if !reason.is_written_line() { (reason.line) ": " }
                        code { (shortened(&reason.text, 200)) }
                    },
                    html! { (scale.grid()) (scale.bars(&[share.unwrap_or(0.0)])) },
                    html! { @if *fired == 0 { "never" } @else { (percent(share.unwrap_or(0.0))) } },
                ))
            }
        }
    };
    html! { div.rows.wordy { (rows) } (truncation_note("lines.csv", shown.len(), uses.len(), "line")) }
}

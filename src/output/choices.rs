//! How the players play a script's game: `choices.csv`, the chart of what is picked when, and the cards that are hardly
//! ever played.

use std::io;

use indexmap::IndexMap;
use maud::{Markup, html};

use super::answer::chart::{self, svg_percent};
use super::answer::{Figure, Highlight, section, truncation_note};
use super::csv::Csv;
use super::format::whole_percent;
use crate::results::Results;
use crate::stats::choices::{Choices, Offers, OptionTally, PERIOD_ENDS};
use crate::stats::{SortByFloat, median};
use crate::study::{ResultFile, ResultWriter};
use crate::wording::listed;

pub const FILE: ResultFile<Results> = ResultFile { name: "choices.csv", write };

const MAX_SIDES: usize = 4;
const MAX_OPTIONS: usize = 40;
/// The decision in which cards are taken to be played, if a script has one of this name.
pub const PLAY: &str = "play";
/// A card is hardly ever played if its pick rate is under this, and also under a third of the median card's.
const HARDLY_EVER: f64 = 0.15;
/// The fewest offers from which a card's pick rate is judged.
const MIN_OFFERS: u64 = 100;

/// Each side's choices over all its matchups, by sweep point and name.
fn by_side(results: &Results) -> IndexMap<(usize, &str), Choices> {
    let spec = results.spec();
    let mut sides: IndexMap<_, Choices> = IndexMap::new();
    for (matchup, tally) in results.tallies() {
        for &side in spec.counted_sides() {
            sides
                .entry((matchup.point, spec.names(matchup)[side]))
                .or_default()
                .add(&tally.sides[side].choices);
        }
    }
    sides
}

fn of_all_sides(results: &Results) -> Choices {
    let mut all = Choices::default();
    for side in results.run.tallies.iter().flat_map(|tally| &tally.sides) {
        all.add(&side.choices);
    }
    all
}

/// A decision's options, the most often chosen first.
fn ranked<'a>(
    options: impl IntoIterator<Item = (&'a String, &'a OptionTally)>,
) -> Vec<(&'a String, &'a OptionTally)> {
    let mut options: Vec<_> = options.into_iter().collect();
    options.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.all.chosen));
    options
}

fn write(results: &Results, out: &mut ResultWriter) -> io::Result<()> {
    let spec = results.spec();
    let columns = "side decision option offered chosen pick_rate mean_turn winner_pick_rate loser_pick_rate";
    let mut csv = Csv::new(out, columns, &spec.axes)?;
    for ((point, side), choices) in by_side(results) {
        for (decision, options) in &choices.0 {
            for (option, counts) in ranked(options) {
                csv.texts([side, decision]).setting(option).numbers([counts.all.offered, counts.all.chosen]);
                csv.decimal(counts.all.pick_rate()).decimal(counts.mean_turn());
                csv.decimal(counts.in_wins.pick_rate()).decimal(counts.in_losses.pick_rate());
                csv.end_with(&spec.points[point].values)?;
            }
        }
    }
    csv.finish()
}

/// The section on what is picked when. Sides that are alike are drawn together, and of a sweep only the first setting.
pub fn chart(results: &Results) -> Option<Markup> {
    let spec = results.spec();
    let are_alike = spec.points[0].are_sides_alike();
    let mut groups: IndexMap<&str, Choices> = IndexMap::new();
    for ((_, side), choices) in
        by_side(results).iter().filter(|((point, _), it)| *point == 0 && !it.is_empty())
    {
        groups.entry(if are_alike { "" } else { side }).or_default().add(choices);
    }
    let body = html! {
        @for (side, choices) in groups.iter().take(MAX_SIDES) {
            @for (decision, options) in &choices.0 {
                h3 { @if !side.is_empty() { (side) ": " } (decision) }
                (grid(&ranked(options)))
            }
        }
        (truncation_note(FILE.name, groups.len().min(MAX_SIDES), groups.len(), "side"))
        @if spec.points.len() > 1 { p.aside { "This is the setting " (spec.describe_point(0)) "." } }
    };
    let how_to_read = "Each column is a span of turns. A cell gives the percentage of the choices in those turns that \
        went to the option. Under each option is its pick rate: how often it was chosen when it was on offer. The winners' and \
        losers' pick rates are an observation and no cause, since a player who is ahead can afford other choices.";
    (!groups.is_empty()).then(|| section("choices", "What is picked when", how_to_read, body))
}

/// One decision's options against the periods of a game in which the decision came up.
fn grid(options: &[(&String, &OptionTally)]) -> Markup {
    let chosen =
        |counts: &OptionTally, period: usize| counts.by_period.get(period).map_or(0.0, |&it| it as f64);
    let total = |period| (period, options.iter().map(|(_, counts)| chosen(counts, period)).sum::<f64>());
    let periods: Vec<_> = (0..=PERIOD_ENDS.len()).map(total).filter(|(_, total)| *total > 0.0).collect();
    let width = 1.0 / periods.len() as f64;
    let middle = |column: usize| svg_percent((column as f64 + 0.5) * width);
    let heading = html! {
        @for (column, (period, _)) in periods.iter().enumerate() {
            text.tick x=(middle(column)) y="70%" { (turns_of(*period)) }
        }
    };
    let rate = |offers: Offers| offers.pick_rate().map_or("none".to_owned(), whole_percent);
    let row = |(option, counts): &(&String, &OptionTally)| {
        let cells = html! {
            @for (column, (period, total)) in periods.iter().enumerate() {
                @let share = chosen(counts, *period) / total;
                g.series-0 {
                    rect x=(svg_percent(column as f64 * width)) width=(svg_percent(width)) height="100%"
                        fill="currentColor" fill-opacity=(format!("{:.2}", 0.55 * share.sqrt())) {}
                    @if share >= 0.005 { text x=(middle(column)) y="50%" { ((share * 100.0).round()) } }
                }
            }
        };
        let rates = html! { (rate(counts.all)) "; winners " (rate(counts.in_wins)) ", losers " (rate(counts.in_losses)) };
        chart::row(html! { (option) small { (rates) } }, cells, html! {})
    };
    let shown = &options[..options.len().min(MAX_OPTIONS)];
    html! {
        div.rows.cells { (chart::row(html! {}, heading, html! {})) @for option in shown { (row(option)) } }
        (truncation_note(FILE.name, shown.len(), options.len(), "option"))
    }
}

/// The turns of a period, such as `5–6`.
fn turns_of(period: usize) -> String {
    let first = period.checked_sub(1).map_or(1, |earlier| PERIOD_ENDS[earlier] + 1);
    match PERIOD_ENDS.get(period) {
        None => format!("{first}+"),
        Some(&last) if last == first => first.to_string(),
        Some(last) => format!("{first}–{last}"),
    }
}

/// The dealt cards that are hardly ever played when they could be, with their pick rates, the lowest first.
fn hardly_played(results: &Results) -> Vec<(&str, f64)> {
    let all = of_all_sides(results);
    let rate_of = |card| {
        let mut offers = Offers::default();
        let decisions = all.0.iter().filter(|(name, _)| *name == PLAY || !all.0.contains_key(PLAY));
        decisions.filter_map(|(_, options)| options.get(card)).for_each(|counts| offers.add(counts.all));
        Some((card, offers.pick_rate().filter(|_| offers.offered >= MIN_OFFERS)?))
    };
    let mut rates: Vec<(&str, f64)> = results.dealt_cards().into_iter().filter_map(rate_of).collect();
    if !rates.is_empty() {
        let limit = HARDLY_EVER.min(median(rates.iter().map(|(_, rate)| *rate)) / 3.0);
        rates.retain(|(_, rate)| *rate < limit);
    }
    rates.sort_highest_first(|(_, rate)| -rate);
    rates
}

/// The line of a summary that names the cards which are hardly ever played.
pub fn highlight(results: &Results) -> Option<Highlight> {
    Some(Highlight::new("Unplayed", sentence_on_unplayed_cards(results, 3)?))
}

pub fn sentence_on_unplayed_cards(results: &Results, most: usize) -> Option<String> {
    let cards = hardly_played(results);
    let (is, it) = if cards.len() == 1 { ("is", "it") } else { ("are", "they") };
    let named =
        listed(cards.iter().map(|(name, rate)| format!("{name} ({})", whole_percent(*rate))), "and", most);
    (!cards.is_empty()).then(|| format!("{named} {is} hardly ever played when {it} could be."))
}

/// The numbers of [`highlight`], for `summary.csv`.
pub fn figures(results: &Results) -> Vec<Figure> {
    hardly_played(results)
        .into_iter()
        .map(|(card, rate)| Figure::exact("hardly_played", card, rate))
        .collect()
}

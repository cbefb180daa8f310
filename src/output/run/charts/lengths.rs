//! The histogram of game lengths on the page of `run`, over all matchups, stacked by how the games ended.

use maud::{Markup, html};

use crate::output::answer::chart::{self, Scale, Series, svg_percent};
use crate::output::answer::section;
use crate::output::format::whole_percent;
use crate::output::run::pooled;
use crate::results::Results;
use crate::stats::{Lengths, MatchupOutcome};
use crate::wording::{counted, thousands};

const MAX_BARS: u32 = 70;

/// A group of outcomes that is drawn as one colour of the stacked bars.
struct Ending {
    series: Series,
    name: String,
    outcomes: &'static [MatchupOutcome],
}

pub fn lengths(results: &Results) -> Option<Markup> {
    let lengths = pooled::lengths(results);
    let (longest, games) = (longest_worth_drawing(&lengths)?, lengths.games() as f64);
    let per_bar = (longest + 1).div_ceil(MAX_BARS);
    let mut bars = vec![[0.0; 4]; (longest / per_bar + 1) as usize];
    for (length, counts) in lengths.0.iter().take_while(|(length, _)| *length <= longest) {
        let bar = &mut bars[(length / per_bar) as usize];
        for (share, &count) in bar.iter_mut().zip(counts) {
            *share += count as f64 / games;
        }
    }
    // A bar for a single length is centred on it, and so needs half a unit beyond the longest.
    let x_scale = Scale::covering([0.0, f64::from(longest) + if per_bar == 1 { 0.5 } else { 0.0 }], 1.0);
    let y_scale = Scale::covering(bars.iter().map(|bar| bar.iter().sum()).chain([0.0]), 0.01);
    let part = |ending: &Ending, bar: &[f64; 4]| {
        ending.outcomes.iter().map(|&outcome| bar[outcome as usize]).sum::<f64>()
    };
    let endings = endings(results);

    let mut blocks = Vec::new();
    for (bar, number) in bars.iter().zip(0..) {
        let [left, right] =
            [number, number + 1].map(|edge| x_scale.fraction(f64::from(edge * per_bar) - 0.5));
        let mut top = 1.0;
        for ending in endings.iter().filter(|ending| part(ending, bar) > 0.0) {
            let height = y_scale.fraction(part(ending, bar));
            top -= height;
            blocks.push(html! {
                rect class={ "series-" (ending.series) } x=(svg_percent(left)) y=(svg_percent(top))
                    width=(svg_percent((right - left) * 0.9)) height=(svg_percent(height)) {}
            });
        }
    }
    let shares = endings.iter().map(|ending| {
        (ending, ending.outcomes.iter().map(|&outcome| lengths.count(outcome) as f64 / games).sum::<f64>())
    });
    let legend = shares
        .filter(|(_, share)| *share > 0.0)
        .map(|(ending, share)| (ending.series, format!("{}: {}", ending.name, whole_percent(share))));
    let body = html! {
        div.histogram {
            svg.bars aria-hidden="true" {
                @for tick in y_scale.ticks() {
                    @let y = svg_percent(1.0 - y_scale.fraction(tick));
                    line.grid x1="0" x2="100%" y1=(y) y2=(y) {}
                    text.tick.upward x="-6" y=(y) { (chart::percent_tick(tick)) }
                }
                @for block in blocks { (block) }
            }
            svg.axis aria-hidden="true" { (x_scale.tick_labels(|length| thousands(length as u64))) }
        }
        (chart::legend(legend))
    };
    let unit = &results.spec().game.length_unit;
    let how_to_read = format!(
        "The share of games that lasted each number of {unit}s{}. The longest game lasted {}.",
        if per_bar > 1 { format!(", in steps of {per_bar}") } else { String::new() },
        counted(lengths.percentile(100)?, unit)
    );
    Some(section("lengths", "How long games last", &how_to_read, body))
}

/// The length at which the histogram ends. The longest thousandth of the games would only squeeze the rest.
fn longest_worth_drawing(lengths: &Lengths) -> Option<u32> {
    let (games, mut in_the_tail) = (lengths.games(), 0);
    let last = lengths.0.iter().rfind(|(_, counts)| {
        in_the_tail += counts.iter().sum::<u64>();
        in_the_tail >= games / 1_000
    });
    last.map(|(length, _)| *length)
}

/// The colours of the bars. Wins are split by side only if side b is the same in every matchup.
fn endings(results: &Results) -> Vec<Ending> {
    let names =
        |side: usize| results.matchups.iter().map(move |&matchup| results.spec().names(matchup)[side]);
    let only_name = |side| names(side).next().filter(|first| names(side).all(|name| name == *first));
    let ending = |series, name: &str, outcomes| Ending { series, name: name.to_owned(), outcomes };
    let mut endings = match only_name(1).filter(|_| !results.spec().is_at_a_table()) {
        None if results.spec().is_cooperative() => vec![
            ending(Series::Nth(0), "won", &[MatchupOutcome::AWins]),
            ending(Series::Nth(1), "lost", &[MatchupOutcome::BWins]),
        ],
        Some(b) => vec![
            ending(
                Series::Nth(0),
                &format!("{} wins", only_name(0).unwrap_or("the other side")),
                &[MatchupOutcome::AWins],
            ),
            ending(Series::Nth(1), &format!("{b} wins"), &[MatchupOutcome::BWins]),
        ],
        None => vec![ending(Series::PLAIN, "won", &[MatchupOutcome::AWins, MatchupOutcome::BWins])],
    };
    endings.extend([
        ending(Series::Nth(2), "drawn", &[MatchupOutcome::Draw]),
        ending(Series::Caution, "unfinished", &[MatchupOutcome::Unfinished]),
    ]);
    endings
}

//! Each figure for each matchup, a few games' expected score over time, and how well that is calibrated.

use maud::{Markup, html};

use super::{MEASURES, Measure, TABLE, summary};
use crate::game::{Outcome, Seat};
use crate::output::format::{capitalised, whole_percent};
use crate::output::report::chart::{self, Scale, share};
use crate::output::report::{frame, note, rest_in, section};
use crate::stats::Interval;
use crate::stats::feel::BINS;
use crate::study::feel::{Feel, MatchupFeel};
use crate::wording::{counted, shortened};

const MOST_ROWS: usize = 40;
const MOST_DRAWN: usize = 4;

pub fn page(feel: &Feel) -> String {
    let run = &feel.run;
    let labels: Vec<String> = summary::labels(feel).iter().map(|label| shortened(label, 120)).collect();
    let body = html! {
        header {
            p.question { "How does " (run.name) " feel to play?" }
            h1 { (summary::headline(feel)) }
            @for sentence in summary::details(feel) { p { (sentence) } }
            @for note in &run.notes { p.note { (note) } }
            @for it in summary::notes(feel) { (note(&it)) }
        }
        (courses(feel, &labels))
        (figures(feel, &labels))
        (calibration(feel))
    };
    frame(&format!("How {} feels", run.name), body)
}

fn courses(feel: &Feel, labels: &[String]) -> Markup {
    let (outline, all) = (&feel.run.outline, feel.matchups.len());
    // One more than an even step, so that it doesn't land on the same side at every sweep point.
    let step = all.div_ceil(MOST_DRAWN) + usize::from(all > 2 * MOST_DRAWN);
    let drawn: Vec<usize> = (0..all).step_by(step).collect();
    let how_to_read = format!(
        "The first side's expected score as each {} begins, and at last its result. The replay command tells each game.",
        outline.game.length_unit
    );
    let body = html! {
        @for &position in &drawn {
            h3 { (labels[position]) @if all > 1 { " (matchup " (position + 1) ")" } }
            (curves(feel, &feel.matchups[position]))
        }
    };
    section("courses", "A few games", &how_to_read, body)
}

fn curves(feel: &Feel, it: &MatchupFeel) -> Markup {
    let (outline, courses) = (&feel.run.outline, &it.tally.courses);
    let lengths = courses.iter().map(|(_, course, _)| course.expected.len() as f64);
    let across = Scale::covering(lengths.chain([0.0]), 1.0);
    let height = |score: f32| share(1.0 - f64::from(score));
    let name = shortened(outline.names(it.matchup)[Seat::A], 30);
    let legend = courses.iter().enumerate().map(|(series, (game, _, outcome))| {
        let ending = match outcome {
            Outcome::AWins => format!("{name} wins"),
            Outcome::BWins => format!("{name} loses"),
            Outcome::Draw | Outcome::Unfinished => "no winner".to_owned(),
        };
        (series, format!("game {game}: {ending}"))
    });
    html! {
        div.histogram {
            svg.bars aria-hidden="true" {
                rect.band y="45%" width="100%" height="10%" {}
                @for tick in [0.0, 0.25, 0.5, 0.75, 1.0] {
                    line.grid x1="0" x2="100%" y1=(height(tick)) y2=(height(tick)) {}
                    text.tick.upward x="-6" y=(height(tick)) { (chart::percent_tick(tick.into())) }
                }
                @for (series, (_, course, outcome)) in courses.iter().enumerate() {
                    @let scores: Vec<f32> = course.curve(*outcome).collect();
                    @for (round, pair) in scores.windows(2).enumerate() {
                        line class={ "interval series-" (series) }
                            x1=(across.at(round as f64)) y1=(height(pair[0]))
                            x2=(across.at(round as f64 + 1.0)) y2=(height(pair[1])) {}
                    }
                    @let last = scores.len() - 1;
                    (chart::mark_at(series, &across.at(last as f64), &height(scores[last])))
                }
            }
            svg.axis aria-hidden="true" { (across.tick_labels(|round| round.to_string())) }
        }
        (chart::legend(legend))
    }
}

fn figures(feel: &Feel, labels: &[String]) -> Markup {
    let shown = feel.matchups.len().min(MOST_ROWS);
    let chart = |measure: &Measure| {
        let rows: Vec<(&String, Interval)> = labels
            .iter()
            .zip(&feel.matchups[..shown])
            .filter_map(|(label, it)| Some((label, (measure.of)(it)?)))
            .collect();
        let scale = Scale::covering(rows.iter().map(|(_, it)| it.high).chain([0.0, 1.0]), 0.25);
        let tick =
            |value: f64| if measure.is_a_share { chart::percent_tick(value) } else { value.to_string() };
        html! {
            @if !rows.is_empty() {
                h3 { (capitalised(measure.heading)) small { (measure.meaning) } }
                (scale.axis(tick))
                @for (label, figure) in rows {
                    (chart::row(
                        html! { @if shown > 1 { (label) } },
                        html! { (scale.grid()) (scale.estimate(figure, 0)) },
                        html! { (measure.show(figure.value)) },
                    ))
                }
            }
        }
    };
    let body = html! {
        (chart::rows(html! { @for measure in &MEASURES { (chart(measure)) } }))
        (rest_in(TABLE, shown, feel.matchups.len(), "matchup"))
    };
    let games = counted(feel.matchups[0].tally.games, "game");
    let how_to_read = format!("From {games} a matchup. The line through each mark is its 95% interval.");
    section("figures", "The figures", &how_to_read, body)
}

fn calibration(feel: &Feel) -> Markup {
    let (bins, scale) = (summary::pooled(feel).bins, Scale::covering([0.0, 1.0], 0.25));
    let positions: f64 = bins.iter().map(|bin| bin.positions).sum();
    let rows = html! {
        (scale.axis(chart::percent_tick))
        @for (bin, tenth) in bins.iter().zip(0..).filter(|(bin, _)| bin.positions > 0.0) {
            @let [expected, scored] = [bin.expected, bin.scored].map(|sum| sum / bin.positions);
            (chart::row(
                html! {
                    (100 * tenth / BINS) " to " (100 * (tenth + 1) / BINS) "%"
                    small { (whole_percent(bin.positions / positions)) " of positions" }
                },
                html! { (scale.grid()) (scale.upright("par", expected)) (chart::mark(0, &scale.at(scored))) },
                html! { (whole_percent(scored)) },
            ))
        }
    };
    let how_to_read = "Positions from games that the fit never saw, by the score expected of them. The mark is \
                       what they went on to score. In a good fit it lies on the dark line, which is what was expected.";
    html! { @if positions > 0.0 { (section("calibration", "Can the expected score be trusted?", how_to_read, chart::rows(rows))) } }
}

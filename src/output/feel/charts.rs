//! The charts on the page of `feel`: the expected score through a few games, each measure for each matchup,
//! and the calibration of the expected score.

use maud::{Markup, html};

use super::measures::{CSV_FILE, MEASURES, Measure};
use super::{summary, table};
use crate::output::answer::chart::{self, Dot, Scale, Series, Unit, dot_plot, svg_percent};
use crate::output::answer::{section, truncation_note};
use crate::output::format::{capitalised, whole_percent};
use crate::stats::feel::BINS;
use crate::stats::{Interval, MatchupOutcome, MatchupSide};
use crate::study::feel::{Feel, MatchupFeel};
use crate::wording::{counted, shortened};

const MAX_ROWS: usize = 40;
/// The most matchups whose sample games are drawn.
const MAX_DRAWN: usize = 4;

pub fn all(feel: &Feel) -> Vec<Option<Markup>> {
    let labels: Vec<String> = table::labels(feel).iter().map(|label| shortened(label, 120)).collect();
    vec![Some(trajectories(feel, &labels)), Some(figures(feel, &labels)), calibration(feel)]
}

fn trajectories(feel: &Feel, labels: &[String]) -> Markup {
    let (spec, all) = (&feel.run.spec, feel.matchups.len());
    // One more than an even step, so that it doesn't land on the same side at every sweep point.
    let step = all.div_ceil(MAX_DRAWN) + usize::from(all > 2 * MAX_DRAWN);
    let drawn: Vec<usize> = (0..all).step_by(step).collect();
    let how_to_read = format!(
        "Each line is one game. It shows the chance that the side named first wins, as each {} begins, and ends at the result.",
        spec.game.length_unit
    );
    let body = html! {
        @for &position in &drawn {
            h3 { (labels[position]) @if all > 1 { " (matchup " (position + 1) ")" } }
            (curves(feel, &feel.matchups[position]))
        }
    };
    section("courses", "A few games", &how_to_read, body)
}

fn curves(feel: &Feel, measured: &MatchupFeel) -> Markup {
    let (spec, trajectories) = (&feel.run.spec, &measured.tally.trajectories);
    let lengths = trajectories.iter().map(|(_, trajectory, _)| trajectory.expected.len() as f64);
    let across = Scale::covering(lengths.chain([0.0]), 1.0);
    let height = |score: f32| svg_percent(1.0 - f64::from(score));
    let name = shortened(spec.names(measured.matchup)[MatchupSide::A], 30);
    let legend = trajectories.iter().enumerate().map(|(series, (game, _, outcome))| {
        let ending = match outcome {
            MatchupOutcome::AWins => format!("{name} wins"),
            MatchupOutcome::BWins => format!("{name} loses"),
            MatchupOutcome::Draw | MatchupOutcome::Unfinished => "no winner".to_owned(),
        };
        (Series::Nth(series), format!("game {game}: {ending}"))
    });
    html! {
        div.histogram {
            svg.bars aria-hidden="true" {
                rect.band y="45%" width="100%" height="10%" {}
                @for tick in [0.0, 0.25, 0.5, 0.75, 1.0] {
                    line.grid x1="0" x2="100%" y1=(height(tick)) y2=(height(tick)) {}
                    text.tick.upward x="-6" y=(height(tick)) { (chart::percent_tick(tick.into())) }
                }
                @for (series, (_, trajectory, outcome)) in trajectories.iter().enumerate() {
                    @let scores: Vec<f32> = trajectory.curve(*outcome).collect();
                    @for (round, pair) in scores.windows(2).enumerate() {
                        line class={ "interval series-" (series) }
                            x1=(across.at(round as f64)) y1=(height(pair[0]))
                            x2=(across.at(round as f64 + 1.0)) y2=(height(pair[1])) {}
                    }
                    @let last = scores.len() - 1;
                    (chart::mark_at(Series::Nth(series), &across.at(last as f64), &height(scores[last])))
                }
            }
            svg.axis aria-hidden="true" { (across.tick_labels(|round| round.to_string())) }
        }
        (chart::legend(legend))
    }
}

fn figures(feel: &Feel, labels: &[String]) -> Markup {
    let shown = feel.matchups.len().min(MAX_ROWS);
    let chart = |measure: &Measure| {
        let dot = |(label, measured): (&String, _)| {
            Some(Dot::new(if shown > 1 { label } else { "" }, "", (measure.value_of)(measured)?))
        };
        let dots: Vec<Dot> = labels.iter().zip(&feel.matchups[..shown]).filter_map(dot).collect();
        html! {
            @if !dots.is_empty() {
                h3 { (capitalised(measure.heading)) small { (measure.meaning) } }
                (dot_plot(measure.unit, None, vec![(String::new(), dots)]))
            }
        }
    };
    let body = html! {
        @for measure in &MEASURES { (chart(measure)) }
        (truncation_note(CSV_FILE, shown, feel.matchups.len(), "matchup"))
    };
    let games = counted(feel.matchups[0].tally.games, "game");
    let how_to_read = format!(
        "Each matchup was measured on {games}. The line through each mark is its margin of error (95%)."
    );
    section("figures", "The figures", &how_to_read, body)
}

fn calibration(feel: &Feel) -> Option<Markup> {
    let bins = summary::pooled(feel).bins;
    let positions: f64 = bins.iter().map(|bin| bin.positions).sum();
    let dots = bins.iter().zip(0..).filter(|(bin, _)| bin.positions > 0.0).map(|(bin, tenth)| {
        let band = format!("{} to {}%", 100 * tenth / BINS, 100 * (tenth + 1) / BINS);
        let share = format!("{} of positions", whole_percent(bin.positions / positions));
        let dot = Dot::new(&band, &share, Interval::exactly(bin.scored / bin.positions));
        Dot { baseline: Some(bin.expected / bin.positions), ..dot }
    });
    let plot = dot_plot(Unit::Share, None, vec![(String::new(), dots.collect())]);
    let how_to_read = "Positions from fresh games are grouped by their estimated chance of winning. The dark line is the \
                       estimate, and the mark is the win rate that followed. In a good estimate, the two meet.";
    (positions > 0.0)
        .then(|| section("calibration", "How good are the estimated chances?", how_to_read, plot))
}

//! The sweep charts on the page of `run`. For each swept key, they show each side's win rate at each value,
//! averaged over the other keys.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use crate::output::answer::chart::{self, MAX_SERIES, Scale, Series};
use crate::output::answer::{extremes, section, truncation_note};
use crate::output::format::percent;
use crate::output::run::sides::{Profile, profiles, value_label};
use crate::results::Results;

const MAX_VALUES: usize = 40;
const MAX_KEYS: usize = 14;

pub fn sweep(results: &Results) -> Option<Markup> {
    let (spec, profiles) = (results.spec(), profiles(results));
    if !spec.has_sides_to_judge() {
        return None;
    }
    let asked = spec.asked_side().and_then(|asked| profiles.iter().find(|profile| profile.name == asked));
    let mut shown = extremes(profiles.iter().collect(), MAX_SERIES);
    if let Some(asked) = asked.filter(|asked| shown.iter().all(|profile| profile.name != asked.name)) {
        shown[MAX_SERIES / 2] = asked;
    }
    let charts: Vec<Markup> =
        (0..spec.axes.len()).filter_map(|axis| chart_of_axis(results, axis, &shown)).take(MAX_KEYS).collect();
    let how_to_read = match charts.len() {
        0 => return None,
        1 => "Each side's win rate at each value.",
        _ => "Each side's win rate at each value, averaged over everything else that was varied.",
    };
    let body = html! {
        (chart::legend_in_order(shown.iter().map(|profile| profile.name.to_owned())))
        @for chart in charts { (chart) }
        (truncation_note("standings.csv", shown.len(), profiles.len(), "side"))
    };
    (!shown.is_empty()).then(|| section("sweep", "How the settings change the win rates", how_to_read, body))
}

/// The chart of one swept key, with a row for each value. `None` if the key has only one value.
fn chart_of_axis(results: &Results, axis: usize, profiles: &[&Profile]) -> Option<Markup> {
    let (key, points) = (&results.spec().axes[axis], &results.spec().points);
    let all_values: IndexSet<&str> = points.iter().map(|point| point.values[axis].as_str()).collect();
    let values: Vec<&str> =
        all_values.iter().copied().step_by(all_values.len().div_ceil(MAX_VALUES)).collect();
    let means = |profile: &&Profile| {
        let mut sums: IndexMap<&str, (f64, f64)> = values.iter().map(|&value| (value, (0.0, 0.0))).collect();
        for (point, standing) in &profile.standings {
            if let Some((sum, count)) = sums.get_mut(points[*point].values[axis].as_str()) {
                *sum += standing.score.value;
                *count += 1.0;
            }
        }
        sums.into_values().map(|(sum, count)| (count > 0.0).then(|| sum / count)).collect()
    };
    let curves: Vec<Vec<Option<f64>>> = profiles.iter().map(means).collect();
    let scale = Scale::covering(curves.iter().flatten().flatten().copied(), 0.01);
    let rows = html! {
        (scale.axis(chart::percent_tick))
        @for (row, value) in values.iter().enumerate() {
            (chart::row(
                html! { (value_label(key, value)) },
                html! {
                    (scale.grid())
                    @for (series, curve) in curves.iter().enumerate() { (scale.curve_segment(curve, row, Series::Nth(series))) }
                },
                html! { @if let [only] = &curves[..] && let Some(score) = only[row] { (percent(score)) } },
            ))
        }
    };
    let rest = truncation_note("standings.csv", values.len(), all_values.len(), "value");
    (values.len() > 1).then(|| html! { h3 { (key) } (chart::rows(rows)) (rest) })
}

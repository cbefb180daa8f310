//! The building blocks of the pages' charts: scales, dot plots, bars and legends. A chart is made of rows,
//! each with a label, an SVG drawing and a figure. Labels are HTML, so that they wrap where SVG text would be
//! cut off. Drawings place their marks in percent, so that they fit any width.

use std::fmt;

use maud::{Markup, html};

use crate::output::format::{percent, points, whole_percent};
use crate::stats::{Interval, Verdict};

/// How many things one chart can tell apart with [`Series::Nth`].
pub const MAX_SERIES: usize = 6;

/// What a mark stands for, which gives it its colour and its shape. Each colour has one meaning on every page.
#[derive(Clone, Copy, PartialEq)]
pub enum Series {
    Verdict(Verdict),
    /// Something to look into that is no verdict, such as a combo or an unfinished game.
    Caution,
    /// A figure from before a change, which is drawn as a ring.
    Before,
    /// One of up to [`MAX_SERIES`] things that a legend names, counted from 0.
    Nth(usize),
}

impl Series {
    /// The series of a figure that has no verdict and needs no legend.
    pub const PLAIN: Self = Self::Nth(0);

    /// The series of a verdict as result files write it, whether it is from `rate` or from `meta`.
    pub fn of_verdict_word(word: &str) -> Self {
        Self::Verdict(match word {
            "balanced" | "playable" => Verdict::Balanced,
            "overpowered" | "must-pick" => Verdict::Overpowered,
            "underpowered" | "never-picked" => Verdict::Underpowered,
            "stalled" => Verdict::Stalled,
            _ => Verdict::Unclear,
        })
    }

    /// The outline of the series' mark, as an SVG path.
    fn shape(self) -> &'static str {
        const CIRCLE: &str = "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0";
        const UP: &str = "M0-5.5l5.5 9.5h-11z";
        const DOWN: &str = "M0 5.5l5.5-9.5h-11z";
        const SQUARE: &str = "M-4-4h8v8h-8z";
        const DIAMOND: &str = "M0-6l6 6-6 6-6-6z";
        const CROSS: &str = "M-2-6h4v4h4v4h-4v4h-4v-4h-4v-4h4z";
        const LEFT: &str = "M-5.5 0l9.5 5.5v-11z";
        const RIGHT: &str = "M5.5 0l-9.5 5.5v-11z";
        match self {
            Self::Verdict(Verdict::Balanced) | Self::Before => CIRCLE,
            Self::Verdict(Verdict::Overpowered) => UP,
            Self::Verdict(Verdict::Underpowered) => DOWN,
            Self::Verdict(Verdict::Unclear) => DIAMOND,
            Self::Verdict(Verdict::Stalled) | Self::Caution => SQUARE,
            Self::Nth(index) => [CIRCLE, SQUARE, DIAMOND, CROSS, LEFT, RIGHT][index],
        }
    }
}

/// The end of the series' class in `style.css`, after `series-`.
impl fmt::Display for Series {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Verdict(Verdict::Stalled) | Self::Caution => f.write_str("caution"),
            Self::Verdict(verdict) => f.write_str(verdict.name()),
            Self::Before => f.write_str("before"),
            Self::Nth(index) => write!(f, "{index}"),
        }
    }
}

pub fn series_of(verdict: Verdict) -> Series {
    Series::Verdict(verdict)
}

/// What a chart's values measure, which decides their format and the range of the axis.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    /// A win rate in which draws count half, from 0 to 1.
    Score,
    /// A difference of scores, shown in percentage points.
    Points,
    /// A fraction, on an axis that covers at least 0 to 1.
    Share,
    /// A mean count, on an axis that covers at least 0 to 1.
    Count,
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Self::Score => percent(value),
            Self::Points => points(value),
            Self::Share => whole_percent(value),
            Self::Count => format!("{value:.1}"),
        }
    }

    pub fn tick(self, value: f64) -> String {
        match self {
            Self::Score | Self::Share => percent_tick(value),
            Self::Points => format!("{:+.0}", value * 100.0).replace("+0", "0"),
            Self::Count => value.to_string(),
        }
    }
}

/// One row of a dot plot: an estimate, on a line across its interval.
pub struct Dot {
    pub label: Markup,
    pub estimate: Interval,
    pub series: Series,
    /// Text that follows the row's figure.
    pub remark: Markup,
    /// The value at which this row has a vertical reference line.
    pub baseline: Option<f64>,
    /// The estimate from before a change, which is drawn as a second mark.
    pub before: Option<Interval>,
}

impl Dot {
    pub fn new(name: &str, detail: &str, estimate: Interval) -> Self {
        let label = html! { (name) @if !detail.is_empty() { small { (detail) } } };
        Self { label, estimate, series: Series::PLAIN, remark: html! {}, baseline: None, before: None }
    }

    pub fn with_verdict(self, series: Series, verdict: &str) -> Self {
        Self { series, remark: html! { " " span.verdict { (verdict) } }, ..self }
    }
}

/// Draws groups of dots on one scale, each group under its heading. `margin` draws a band of that half-width
/// around the baseline. For [`Unit::Points`], the baseline is 0 unless a dot has its own.
pub fn dot_plot(unit: Unit, margin: Option<f64>, groups: Vec<(String, Vec<Dot>)>) -> Markup {
    let par = |dot: &Dot| dot.baseline.or((unit == Unit::Points).then_some(0.0));
    let band = |dot: &Dot| par(dot).map(|par| [par - margin.unwrap_or(0.0), par + margin.unwrap_or(0.0)]);
    let reach = groups.iter().flat_map(|(_, dots)| dots).flat_map(|dot| {
        let intervals =
            dot.before.into_iter().chain([dot.estimate]).map(|interval| [interval.low, interval.high]);
        intervals.chain(band(dot)).flatten()
    });
    let scale = match unit {
        Unit::Score => Scale::covering(reach.map(|score| score.clamp(0.0, 1.0)), 0.01),
        Unit::Points => Scale::covering(reach, 0.01),
        Unit::Share | Unit::Count => Scale::covering(reach.chain([0.0, 1.0]), 0.25),
    };
    let drawing = |dot: &Dot| {
        html! {
            @if let Some([from, to]) = margin.and(band(dot)) { (scale.band(from, to)) }
            (scale.grid())
            @if let Some(par) = par(dot) { (scale.vertical_line("par", par)) }
            @if let Some(before) = dot.before {
                line class={ "curve series-" (Series::Before) }
                    x1=(scale.at(before.value)) x2=(scale.at(dot.estimate.value)) y1="50%" y2="50%" {}
                (scale.estimate(before, Series::Before))
            }
            (scale.estimate(dot.estimate, dot.series))
        }
    };
    let has_a_before = groups.iter().flat_map(|(_, dots)| dots).any(|dot| dot.before.is_some());
    html! {
        @if has_a_before { (legend([(Series::Before, "A ring is before, and a filled mark is after.".to_owned())])) }
        div.rows {
            @for (heading, dots) in groups.iter().filter(|(_, dots)| !dots.is_empty()) {
                @if !heading.is_empty() { h3 { (heading) } }
                (scale.axis(|tick| unit.tick(tick)))
                @for dot in dots {
                    (row(dot.label.clone(), drawing(dot), html! { (unit.show(dot.estimate.value)) (dot.remark) }))
                }
            }
        }
    }
}

/// An axis: a range of values whose ends and ticks are round numbers.
pub struct Scale {
    step: f64,
    /// The first tick, as a multiple of `step`.
    first: i64,
    /// The last tick, as a multiple of `step`.
    last: i64,
}

impl Scale {
    /// The finest scale that covers `values` in at most five steps, which fit a phone, of at least
    /// `least_step`.
    pub fn covering(values: impl IntoIterator<Item = f64>, least_step: f64) -> Self {
        let (low, high) = values
            .into_iter()
            .fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        let (low, high) = if low <= high { (low, high) } else { (0.0, 0.0) };
        let with_step = |step: f64| {
            let first = (low / step + 1e-9).floor() as i64;
            Self { step, first, last: ((high / step - 1e-9).ceil() as i64).max(first + 1) }
        };
        let steps =
            (0..20).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * least_step * 10f64.powi(power)));
        steps.map(with_step).find(|scale| scale.last - scale.first <= 5).unwrap_or_else(|| with_step(high))
    }

    /// Where a value lies, as an SVG length.
    pub fn at(&self, value: f64) -> String {
        svg_percent(self.fraction(value))
    }

    pub fn fraction(&self, value: f64) -> f64 {
        ((value / self.step - self.first as f64) / (self.last - self.first) as f64).clamp(0.0, 1.0)
    }

    pub fn ticks(&self) -> impl Iterator<Item = f64> {
        (self.first..=self.last).map(|steps| steps as f64 * self.step)
    }

    /// A row of tick labels.
    pub fn axis(&self, label: impl Fn(f64) -> String) -> Markup {
        row(html! {}, self.tick_labels(label), html! {})
    }

    pub fn tick_labels(&self, label: impl Fn(f64) -> String) -> Markup {
        html! { @for tick in self.ticks() { text.tick x=(self.at(tick)) y="70%" { (label(tick)) } } }
    }

    pub fn grid(&self) -> Markup {
        html! { @for tick in self.ticks() { (self.vertical_line("grid", tick)) } }
    }

    pub fn vertical_line(&self, class: &str, value: f64) -> Markup {
        html! { line class=(class) x1=(self.at(value)) x2=(self.at(value)) y1="0" y2="100%" {} }
    }

    fn band(&self, from: f64, to: f64) -> Markup {
        let width = svg_percent(self.fraction(to) - self.fraction(from));
        html! { rect.band x=(self.at(from)) width=(width) height="100%" {} }
    }

    /// A mark at the value, on a line across its interval.
    fn estimate(&self, interval: Interval, series: Series) -> Markup {
        html! {
            line class={ "interval series-" (series) }
                x1=(self.at(interval.low)) x2=(self.at(interval.high)) y1="50%" y2="50%" {}
            (mark(series, &self.at(interval.value)))
        }
    }

    /// One row's part of a curve: its mark, and half of the way to each neighbour.
    pub fn curve_segment(&self, curve: &[Option<f64>], row: usize, series: Series) -> Markup {
        let Some(score) = curve[row] else { return html! {} };
        let neighbours = [(row.wrapping_sub(1), "0"), (row + 1, "100%")];
        html! {
            @for (neighbour, y) in neighbours {
                @if let Some(Some(other)) = curve.get(neighbour) {
                    line class={ "curve series-" (series) }
                        x1=(self.at(score)) y1="50%" x2=(self.at(score.midpoint(*other))) y2=(y) {}
                }
            }
            (mark(series, &self.at(score)))
        }
    }

    /// A bar for each series, one above the other.
    pub fn bars(&self, values: &[f64]) -> Markup {
        let thickness = 0.6 / values.len() as f64;
        html! {
            @for (series, value) in values.iter().enumerate() {
                rect class={ "series-" (series) } y=(svg_percent(0.2 + thickness * series as f64))
                    width=(self.at(*value)) height=(svg_percent(thickness)) {}
            }
        }
    }
}

/// A fraction of the drawing's width or height, as an SVG length.
pub fn svg_percent(fraction: f64) -> String {
    format!("{:.2}%", fraction * 100.0)
}

pub fn percent_tick(value: f64) -> String {
    format!("{:.0}%", value * 100.0)
}

pub fn rows(rows: Markup) -> Markup {
    html! { div.rows { (rows) } }
}

pub fn row(label: Markup, drawing: Markup, figure: Markup) -> Markup {
    html! { div.label { (label) } div.drawing { svg aria-hidden="true" { (drawing) } } div.figure { (figure) } }
}

/// The marker of a series, centred vertically. Each series has its own shape as well as its own colour.
pub fn mark(series: Series, x: &str) -> Markup {
    mark_at(series, x, "50%")
}

pub fn mark_at(series: Series, x: &str, y: &str) -> Markup {
    html! { svg x=(x) y=(y) { path class={ "series-" (series) } d=(series.shape()) {} } }
}

/// A legend that gives the first name to the first [`Series::Nth`], and so on.
pub fn legend_in_order(names: impl IntoIterator<Item = String>) -> Markup {
    legend((0..).map(Series::Nth).zip(names))
}

pub fn legend(entries: impl IntoIterator<Item = (Series, String)>) -> Markup {
    html! {
        ul.legend {
            @for (series, name) in entries { li { svg aria-hidden="true" { (mark(series, "50%")) } (name) } }
        }
    }
}

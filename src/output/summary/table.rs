//! The summary's figures, in whichever shape fits a screen.

use unicode_width::UnicodeWidthStr;

use super::{Profile, point_label, profiles, subject};
use crate::output::format::{SCREEN_WIDTH, aligned, percent, plus_minus, points};
use crate::results::Results;
use crate::stats::{Standing, Verdict};
use crate::wording::{shortened, thousands};

const MOST_ROWS: usize = 12;
/// How many rows stay at each end where there are more.
const EXTREMES: usize = 4;
const NAME_WIDTH: usize = 40;

pub fn lines(results: &Results) -> Vec<String> {
    let (outline, profiles) = (results.outline(), profiles(results));
    let Some(widest) = results.standings().map(|(.., standing)| standing.score.half_width()).reduce(f64::max)
    else {
        return Vec::new();
    };
    let first = &outline.points[0];
    let opponent =
        first.against.map_or(if first.sides.len() == 2 { "each other" } else { "the others" }, |side| {
            &first.sides[side].name
        });
    let caption =
        format!("score against {} (each {} or closer)", shortened(opponent, NAME_WIDTH), plus_minus(widest));
    let table = Layout { results, profiles: &profiles };
    let fits = |lines: &Vec<String>| lines.iter().all(|line| line.width() <= SCREEN_WIDTH);
    let lines = match (outline.points.len(), subject(results, &profiles)) {
        (1, _) => table.one_point(),
        (points, subject) => {
            (points <= 8).then(|| table.column_for_each_point()).filter(fits).unwrap_or_else(|| match subject
            {
                Some(subject) => table.row_for_each_point(subject),
                None => table.spread(),
            })
        }
    };
    [caption].into_iter().chain(lines).collect()
}

struct Layout<'a> {
    results: &'a Results,
    profiles: &'a [Profile<'a>],
}

fn cells<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}

/// All the items, or else the extremes and those to `keep`, with a count for each gap.
fn abridged<T>(items: &[T], keep: impl Fn(&T) -> bool, row: impl Fn(&T) -> Vec<String>) -> Vec<Vec<String>> {
    let (mut rows, mut skipped) = (Vec::new(), 0);
    for (position, item) in items.iter().enumerate() {
        if items.len() <= MOST_ROWS || position < EXTREMES || position >= items.len() - EXTREMES || keep(item)
        {
            rows.extend((skipped > 0).then(|| vec![format!("… {} more", thousands(skipped))]));
            rows.push(row(item));
            skipped = 0;
        } else {
            skipped += 1;
        }
    }
    rows
}

impl Layout<'_> {
    fn side_rows(&self, figures: impl Fn(&Profile) -> Vec<String>) -> Vec<Vec<String>> {
        let is_asked = |profile: &Profile| self.results.outline().ask.as_deref() == Some(profile.name);
        abridged(self.profiles, is_asked, |profile| {
            let verdict = profile.verdict().map_or("depends", Verdict::name);
            [vec![shortened(profile.name, NAME_WIDTH)], figures(profile), vec![verdict.to_owned()]].concat()
        })
    }

    fn par_label(&self) -> String {
        format!("par ± {}", (self.results.outline().judging.margin * 1e4).round() / 100.0)
    }

    fn one_point(&self) -> Vec<String> {
        let figures = |standing: &Standing| vec![percent(standing.score.value), points(standing.edge.value)];
        let mut rows = vec![cells(["side", "score", "edge"])];
        rows.extend(self.side_rows(|profile| figures(profile.standings[0].1)));
        rows.push(vec![self.par_label(), percent(self.profiles[0].standings[0].1.par)]);
        aligned(&rows, "<>><")
    }

    fn column_for_each_point(&self) -> Vec<String> {
        let points = 0..self.results.points.len();
        let mut rows = vec![
            ["side".to_owned()]
                .into_iter()
                .chain(points.clone().map(|point| point_label(self.results, point)))
                .collect(),
        ];
        rows.extend(self.side_rows(|profile| {
            let at =
                |point| profile.standings.iter().find(|(at, _)| *at == point).map(|(_, standing)| standing);
            let is_mixed = profile.verdicts().len() > 1;
            let cell = |standing: &&Standing| {
                format!(
                    "{}{}",
                    if is_mixed { mark(standing.verdict) } else { "" },
                    percent(standing.score.value)
                )
            };
            points.clone().map(|point| at(point).map_or(String::new(), cell)).collect()
        }));
        let pars = self
            .results
            .points
            .iter()
            .map(|point| point.standings.first().map_or(String::new(), |standing| percent(standing.par)));
        rows.push([self.par_label()].into_iter().chain(pars).collect());
        let is_marked = |verdict: &Verdict| {
            !mark(*verdict).is_empty()
                && rows[1..].iter().flat_map(|row| &row[1..]).any(|cell| cell.starts_with(mark(*verdict)))
        };
        let legend: Vec<String> = Verdict::ALL
            .iter()
            .filter(|verdict| is_marked(verdict))
            .map(|verdict| format!("{}{verdict}", mark(*verdict)))
            .collect();
        let mut lines = aligned(&rows, &format!("<{}<", ">".repeat(points.len())));
        lines.extend((!legend.is_empty()).then(|| format!("({})", legend.join(", "))));
        lines
    }

    fn row_for_each_point(&self, subject: &Profile) -> Vec<String> {
        let mut standings = subject.standings.clone();
        if standings.len() > MOST_ROWS {
            standings.sort_by(|a, b| b.1.edge.value.total_cmp(&a.1.edge.value));
        }
        let mut rows = vec![cells([
            &format!("{}, with", shortened(subject.name, NAME_WIDTH)),
            "score",
            &self.par_label(),
        ])];
        rows.extend(abridged(
            &standings,
            |_| false,
            |(point, standing)| {
                vec![
                    shortened(&point_label(self.results, *point), 64),
                    percent(standing.score.value),
                    percent(standing.par),
                    standing.verdict.to_string(),
                ]
            },
        ));
        aligned(&rows, "<>><")
    }

    fn spread(&self) -> Vec<String> {
        let mut rows = vec![cells([
            &format!("side, over {} sweep points", thousands(self.results.points.len())),
            "lowest",
            "mean",
            "highest",
        ])];
        rows.extend(self.side_rows(|profile| {
            let scores = || profile.standings.iter().map(|(_, standing)| standing.score.value);
            [scores().fold(1.0, f64::min), profile.mean_score(), scores().fold(0.0, f64::max)]
                .map(percent)
                .to_vec()
        }));
        aligned(&rows, "<>>><")
    }
}

fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Overpowered => "▲ ",
        Verdict::Underpowered => "▼ ",
        Verdict::Stalled => "■ ",
        Verdict::Unclear => "? ",
        Verdict::Balanced => "",
    }
}

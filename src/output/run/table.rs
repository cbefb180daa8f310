//! The table in the summary of `run`. It picks a layout that fits the screen: a row for each side, with a
//! column for each sweep point if those fit; else a row for each point, or each side's best and worst points.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::sides::{Profile, ShortNames, point_label, profiles, subject};
use super::stalls::Stalls;
use crate::output::answer::TextTable;
use crate::output::format::{
    SCREEN_WIDTH, command_line, path_argument, percent, plus_minus, points, shorten_distinctly,
};
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{SideStanding, SortByFloat, Verdict};
use crate::wording::thousands;

const MAX_ROWS: usize = 12;
/// The most rows that are kept at each end of an abridged table.
const ROWS_AT_EACH_END: usize = 4;
/// The lines besides the sides' rows: the caption, the headings and the baseline.
const OTHER_LINES: usize = 3;
const NAME_WIDTH: usize = 40;

/// `room` is the number of lines that the table may fill. With `None`, every row is shown.
pub fn table(results: &Results, folder: &Path, room: Option<usize>) -> Option<TextTable> {
    let (spec, profiles) = (results.spec(), profiles(results));
    let widest = results.standings().map(|(.., standing)| standing.score.half_width()).reduce(f64::max)?;
    let first = &spec.points[0];
    let names = ShortNames::new(results, NAME_WIDTH);
    let opponent = match first.against {
        Some(side) => names.of(&first.sides[side].name),
        None if first.sides.len() == 2 => "each other",
        None => "the others",
    };
    let caption = format!("score against {opponent} (each {} or closer)", plus_minus(widest));
    let room = room.map(|room| room.saturating_sub(OTHER_LINES));
    let layout = Layout {
        results,
        profiles: &profiles,
        asked: spec.asked_side(),
        names,
        stalls: Stalls::new(results),
        room,
    };
    let fits = |table: &TextTable| table.lines().iter().all(|line| line.width() <= SCREEN_WIDTH);
    let table = match (spec.points.len(), subject(results, &profiles)) {
        (1, _) => layout.one_point(),
        (points, subject) => {
            (points <= 8).then(|| layout.column_for_each_point()).filter(fits).unwrap_or_else(|| {
                subject.map_or_else(
                    || layout.best_and_worst_points(),
                    |subject| layout.row_for_each_point(subject),
                )
            })
        }
    };
    let mut table = TextTable { caption: Some(caption), ..table };
    if let Some([gap]) = table.rows.iter_mut().map(Vec::as_mut_slice).find(|row| row.len() == 1) {
        *gap += &format!(": {}", command_line(["report", &path_argument(folder), "--all"]));
    }
    Some(table)
}

/// What the table's layouts share. Each layout is a method.
struct Layout<'a> {
    results: &'a Results,
    profiles: &'a [Profile<'a>],
    asked: Option<&'a str>,
    names: ShortNames<'a>,
    stalls: Stalls,
    /// The number of lines available for the sides' rows, or `None` for no limit.
    room: Option<usize>,
}

fn cells<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}

/// The rows of all the items if they fit. Otherwise, the rows of both ends and of the items to `keep`, with a
/// count in each gap.
fn abridged<T>(
    items: &[T],
    room: Option<usize>,
    keep: impl Fn(&T) -> bool,
    rows_of: impl Fn(&T) -> Vec<Vec<String>>,
) -> Vec<Vec<String>> {
    let ends = match room {
        Some(room) if items.len() > room.clamp(4, MAX_ROWS) => {
            (room.saturating_sub(1) / 2).clamp(2, ROWS_AT_EACH_END)
        }
        _ => items.len(),
    };
    let mut rows = Vec::new();
    let mut skipped = 0;
    for (position, item) in items.iter().enumerate() {
        if position < ends || position >= items.len() - ends || keep(item) {
            if skipped > 0 {
                rows.push(vec![format!("… {} more", thousands(skipped))]);
            }
            rows.extend(rows_of(item));
            skipped = 0;
        } else {
            skipped += 1;
        }
    }
    rows
}

impl Layout<'_> {
    fn is_asked(&self, profile: &Profile) -> bool {
        self.asked == Some(profile.name)
    }

    fn verdict(&self, profile: &Profile) -> &'static str {
        profile.verdict().map_or("depends", |verdict| self.stalls.label(verdict, &profile.standings))
    }

    fn side_rows(&self, figures: impl Fn(&Profile) -> Vec<String>) -> Vec<Vec<String>> {
        let row = |profile: &Profile| {
            [cells([self.names.of(profile.name)]), figures(profile), cells([self.verdict(profile)])].concat()
        };
        abridged(self.profiles, self.room, |profile| self.is_asked(profile), |profile| vec![row(profile)])
    }

    /// The label of each sweep point, shortened to about `most` characters.
    fn point_labels(&self, most: usize) -> Vec<String> {
        let labels: Vec<String> =
            (0..self.results.points.len()).map(|point| point_label(self.results, point)).collect();
        let cut = shorten_distinctly(labels.iter().map(String::as_str), most);
        labels.iter().map(|label| cut[label.as_str()].clone()).collect()
    }

    fn par_label(&self) -> String {
        format!("par ± {}", (self.results.spec().judging.margin * 1e4).round() / 100.0)
    }

    fn one_point(&self) -> TextTable {
        let figures =
            |standing: &SideStanding| vec![percent(standing.score.value), points(standing.edge.value)];
        let mut rows = self.side_rows(|profile| figures(profile.standings[0].1));
        rows.push(vec![self.par_label(), percent(self.profiles[0].standings[0].1.par)]);
        TextTable::new(&["side", "score", "edge"], "<>><", rows)
    }

    fn column_for_each_point(&self) -> TextTable {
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
            let cell = |standing: &&SideStanding| {
                format!(
                    "{}{}",
                    if is_mixed { verdict_symbol(standing.verdict) } else { "" },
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
            !verdict_symbol(*verdict).is_empty()
                && rows[1..]
                    .iter()
                    .flat_map(|row| &row[1..])
                    .any(|cell| cell.starts_with(verdict_symbol(*verdict)))
        };
        let legend: Vec<String> = Verdict::ALL
            .iter()
            .filter(|verdict| is_marked(verdict))
            .map(|verdict| {
                format!("{}{}", verdict_symbol(*verdict), Subject::of(self.results).label(*verdict))
            })
            .collect();
        let footer = (!legend.is_empty()).then(|| format!("({})", legend.join(", ")));
        TextTable {
            rows,
            alignment: format!("<{}<", ">".repeat(points.len())),
            footer,
            caption: None,
            ..TextTable::default()
        }
    }

    fn row_for_each_point(&self, subject: &Profile) -> TextTable {
        let mut standings = subject.standings.clone();
        if standings.len() > self.room.map_or(MAX_ROWS, |room| room.min(MAX_ROWS)) {
            standings.sort_highest_first(|(_, standing)| standing.edge.value);
        }
        let labels = self.point_labels(60);
        let row = |&(point, standing): &(usize, &SideStanding)| {
            let verdict = self.stalls.label(standing.verdict, &[(point, standing)]);
            vec![cells([&labels[point], &percent(standing.score.value), &percent(standing.par), verdict])]
        };
        let headings = [&format!("{}, with", self.names.of(subject.name)), "score", &self.par_label()];
        TextTable::new(&headings, "<>><", abridged(&standings, self.room, |_| false, row))
    }

    /// Two rows for each side: where it does best, and where worst.
    fn best_and_worst_points(&self) -> TextTable {
        let (names, labels) = (ShortNames::new(self.results, 20), self.point_labels(41));
        let extremes = format!("highest and lowest of {} sweep points", thousands(labels.len()));
        let rows_of = |profile: &Profile| {
            let mut standings = profile.standings.clone();
            standings.sort_highest_first(|(_, standing)| standing.score.value);
            let [highest, lowest] =
                [standings[0], standings[standings.len() - 1]].map(|(point, standing)| {
                    format!("{:>6} with {}", percent(standing.score.value), labels[point])
                });
            vec![
                cells([
                    names.of(profile.name),
                    &percent(profile.mean_score()),
                    self.verdict(profile),
                    &highest,
                ]),
                cells(["", "", "", &lowest]),
            ]
        };
        let room = self.room.map(|room| room / 2);
        TextTable::new(
            &["side", "mean", "", &extremes],
            "<><<",
            abridged(self.profiles, room, |profile| self.is_asked(profile), rows_of),
        )
    }
}

fn verdict_symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Overpowered => "▲ ",
        Verdict::Underpowered => "▼ ",
        Verdict::Stalled => "■ ",
        Verdict::Unclear => "? ",
        Verdict::Balanced => "",
    }
}

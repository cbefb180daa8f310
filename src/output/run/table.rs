//! The table in the summary of `run`. It picks a layout that fits the screen: a row for each side, with a column for
//! each opponent or setting if those fit; else a row for each setting, or each side's best and worst settings.

use std::path::Path;

use unicode_width::UnicodeWidthStr;

use super::first_player::{self, FirstPlayer};
use super::sides::{Profile, ShortNames, point_label, profiles, subject, target_in_words};
use super::stalls::Stalls;
use super::{difficulty, grid, pace, seats};
use crate::output::answer::TextTable;
use crate::output::format::{
    SCREEN_WIDTH, command_line, path_argument, percent, plus_minus, points, shorten_distinctly,
};
use crate::output::verdict::Subject;
use crate::results::Results;
use crate::stats::{Interval, Par, SideStanding, SortByFloat, Verdict};
use crate::wording::{listed, thousands};

const MAX_ROWS: usize = 12;
/// The most rows that are kept at each end of an abridged table.
const ROWS_AT_EACH_END: usize = 4;
/// The lines besides the rows: the caption, two of headings, and the footer.
const OTHER_LINES: usize = 4;
const NAME_WIDTH: usize = 40;
const MAX_SETTING_COLUMNS: usize = 8;

/// `room` is the number of lines that the table may fill. With `None`, every row is shown.
pub fn table(results: &Results, folder: &Path, room: Option<usize>) -> Option<TextTable> {
    let profiles = profiles(results);
    profiles.first()?;
    let layout = Layout {
        results,
        profiles: &profiles,
        names: ShortNames::new(results, NAME_WIDTH),
        stalls: Stalls::new(results),
        room: room.map(|room| room.saturating_sub(OTHER_LINES)),
    };
    let fits = |table: &TextTable| table.lines().iter().all(|line| line.width() <= SCREEN_WIDTH);
    let in_columns = || {
        (results.points.len() <= MAX_SETTING_COLUMNS).then(|| layout.column_for_each_setting()).filter(fits)
    };
    let mut table = match (results.points.len(), subject(results, &profiles)) {
        _ if results.spec().is_cooperative() => difficulty::table(results, layout.room)?,
        _ if seats::are_the_answer(results) => seats::table(results, layout.room),
        // The headline says all that there is to say.
        (1, _) if results.are_sides_identical() => return None,
        (1, _) => (layout.grid(ColumnNames::Whole).filter(fits))
            .or_else(|| layout.grid(ColumnNames::Letters).filter(fits))
            .unwrap_or_else(|| layout.row_for_each_side()),
        _ if let Some(settings) = first_player::as_the_answer(results) => layout.first_player(&settings),
        (_, Some(subject)) if profiles.len() <= 2 => layout.row_for_each_setting(subject),
        (_, Some(subject)) => in_columns().unwrap_or_else(|| layout.row_for_each_setting(subject)),
        (_, None) => in_columns().unwrap_or_else(|| layout.best_and_worst_settings()),
    };
    if let Some([gap]) = table.rows.iter_mut().map(Vec::as_mut_slice).find(|row| row.len() == 1) {
        *gap += &format!(": {}", command_line(["report", &path_argument(folder), "--all"]));
    }
    Some(table)
}

/// What the table's layouts share. Each layout is a method.
struct Layout<'a> {
    results: &'a Results,
    profiles: &'a [Profile<'a>],
    names: ShortNames<'a>,
    stalls: Stalls,
    /// The number of lines available for the rows, or `None` for no limit.
    room: Option<usize>,
}

/// How the grid heads its opponents' columns.
#[derive(Clone, Copy, PartialEq)]
enum ColumnNames {
    Whole,
    /// By a letter, which also stands before the side's name in its row.
    Letters,
}

/// A row's cells, and the verdict that its last cell shows.
pub type Row = (Vec<String>, Option<Verdict>);

/// A table whose first column and column of verdicts are aligned left, and whose figures are aligned right.
pub fn with_verdicts(headings: Vec<String>, rows: Vec<Row>) -> TextTable {
    let verdict_column = headings.len();
    let mut table = TextTable {
        alignment: format!("<{}<", ">".repeat(headings.len() - 1)),
        rows: vec![[headings, cells(["verdict"])].concat()],
        ..TextTable::default()
    };
    for (row, verdict) in rows {
        match verdict {
            Some(verdict) => table.push_with_verdict(row, verdict_column, verdict),
            None => table.rows.push(row),
        }
    }
    table
}

pub fn cells<const N: usize>(cells: [&str; N]) -> Vec<String> {
    cells.map(String::from).to_vec()
}

pub fn tolerance_in_points(results: &Results) -> f64 {
    (results.spec().judging.margin * 1e4).round() / 100.0
}

/// The widest margin of error of some estimates, such as `±1.5`.
pub fn widest(estimates: impl Iterator<Item = Interval>) -> String {
    plus_minus(estimates.map(Interval::half_width).fold(0.0, f64::max))
}

/// The rows of all the items if they fit. Otherwise, the rows of both ends and of the items to `keep`, with a
/// count in each gap.
pub fn abridged<T>(
    items: &[T],
    room: Option<usize>,
    keep: impl Fn(&T) -> bool,
    rows_of: impl Fn(&T) -> Vec<Row>,
) -> Vec<Row> {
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
                rows.push((vec![format!("… {} more", thousands(skipped))], None));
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
        self.results.spec().asked_side() == Some(profile.name)
    }

    fn verdict(&self, profile: &Profile) -> &'static str {
        match profile.verdict() {
            None => "depends",
            Some(_) if profile.verdicts().len() > 1 => "partly unclear",
            Some(verdict) => self.stalls.label(verdict, &profile.standings),
        }
    }

    /// A row for each side, with its verdict after the cells that `cells_of` gives.
    fn side_rows(&self, cells_of: impl Fn(&Profile) -> Vec<String>) -> Vec<Row> {
        let row =
            |side: &Profile| vec![([cells_of(side), cells([self.verdict(side)])].concat(), side.verdict())];
        abridged(self.profiles, self.room, |profile| self.is_asked(profile), row)
    }

    /// The label of each setting, shortened to about `most` characters.
    fn setting_labels(&self, most: usize) -> Vec<String> {
        let labels: Vec<String> =
            (0..self.results.points.len()).map(|point| point_label(self.results, point)).collect();
        let cut = shorten_distinctly(labels.iter().map(String::as_str), most);
        labels.iter().map(|label| cut[label.as_str()].clone()).collect()
    }

    fn standings(&self) -> impl Iterator<Item = &SideStanding> {
        self.results.standings().map(|(.., standing)| standing)
    }

    /// Whom the sides played: one side's name, `the other sides` or `the field`.
    fn opponents(&self) -> &str {
        let first = &self.results.spec().points[0];
        let others = if first.table.is_some() { "the field" } else { "the other sides" };
        first.against.map_or(others, |side| self.names.of(&first.sides[side].name))
    }

    /// Whether verdicts compare the sides with a baseline that is itself measured, or with one other than 50%.
    fn needs_a_baseline(&self) -> bool {
        self.profiles.len() > 2
            || self.results.spec().is_at_a_table()
            || self.standings().any(|standing| (standing.par - 0.5).abs() > 1e-9)
    }

    /// The headings over [`Self::figures`].
    fn figure_headings(&self) -> Vec<String> {
        let win_rate = format!("win rate\n({})", widest(self.standings().map(|it| it.score)));
        let difference = format!("vs. baseline\n({})", widest(self.standings().map(|it| it.edge)));
        [win_rate].into_iter().chain(self.needs_a_baseline().then_some(difference)).collect()
    }

    fn figures(&self, standing: &SideStanding) -> Vec<String> {
        let difference = self.needs_a_baseline().then(|| points(standing.edge.value));
        [percent(standing.score.value)].into_iter().chain(difference).collect()
    }

    /// Says what the baseline is, and how near to it a balanced side stays.
    fn what_balanced_means(&self) -> String {
        let spec = self.results.spec();
        if !self.needs_a_baseline() {
            return format!("Balanced means a win rate of {}.", target_in_words(self.results, 0.5));
        }
        let (first, value) = (&spec.points[0], percent(self.profiles[0].standings[0].1.par));
        let baseline = match &first.par {
            Par::Score(_) if spec.points.iter().all(|point| point.par == first.par) => value,
            Par::Score(_) => "set by each setting".to_owned(),
            Par::BySide(_) => "each side's own".to_owned(),
            Par::EqualShare(_) if spec.points.len() == 1 => format!("an equal share of the wins, {value}"),
            Par::EqualShare(_) => "an equal share of the wins".to_owned(),
            Par::Sides(sides) => {
                let names = sides.iter().map(|&side| self.names.of(&first.sides[side].name));
                let whose = match listed(names, "and", 4) {
                    _ if sides.len() == first.ranked_count() => "the median side".to_owned(),
                    name if sides.len() == 1 && name.width() <= 30 => name,
                    names if names.width() <= 30 => format!("the median of {names}"),
                    _ => "the median of the chosen sides".to_owned(),
                };
                if spec.points.len() == 1 { format!("{whose}, {value}") } else { whose }
            }
        };
        let tolerance = tolerance_in_points(self.results);
        format!("The baseline is {baseline}. Within {tolerance} points of it is balanced.")
    }

    fn row_for_each_side(&self) -> TextTable {
        let rows = self.side_rows(|side| {
            [cells([self.names.of(side.name)]), self.figures(side.standings[0].1)].concat()
        });
        let table = with_verdicts([cells(["side"]), self.figure_headings()].concat(), rows);
        let first = &self.results.spec().points[0];
        let caption = match (first.table, first.against) {
            (None, _) if first.sides.len() == 2 => None,
            (None, _) => Some(format!("Each side played against {}.", self.opponents())),
            (Some(_), None) => {
                Some("Each side took one seat, and the others were drawn from the other sides.".to_owned())
            }
            (Some(_), Some(_)) => {
                Some(format!("Each side took one seat, and {} filled the others.", self.opponents()))
            }
        };
        TextTable { caption, footer: self.needs_a_baseline().then(|| self.what_balanced_means()), ..table }
    }

    /// `None` unless this is a small round robin, and there is room for all its rows.
    fn grid(&self, column_names: ColumnNames) -> Option<TextTable> {
        let has_room = self.room.is_none_or(|room| self.profiles.len() <= room);
        let win_rates = grid::win_rates(self.results).filter(|_| has_room)?;
        let names = ShortNames::new(self.results, 24);
        let (mut headings, mut rows) = (cells(["side"]), Vec::new());
        for (side, letter) in self.profiles.iter().zip('A'..) {
            let name = names.of(side.name);
            let [heading, label] = match column_names {
                ColumnNames::Whole => [name.to_owned(), name.to_owned()],
                ColumnNames::Letters => [letter.to_string(), format!("{letter}  {name}")],
            };
            headings.push(heading);
            let row = [
                vec![label],
                grid::row(&win_rates, side, self.profiles),
                self.figures(side.standings[0].1),
                cells([self.verdict(side)]),
            ];
            rows.push((row.concat(), side.verdict()));
        }
        headings.extend(
            self.figure_headings()
                .iter()
                .map(|heading| heading.replace("win rate", "overall").replace("vs. ", "vs.\n")),
        );
        Some(TextTable {
            caption: Some(grid::caption(&win_rates)),
            footer: Some(self.what_balanced_means()),
            ..with_verdicts(headings, rows)
        })
    }

    /// The caption of a table that is full of win rates.
    fn caption_for_win_rates(&self) -> Option<String> {
        let margin_of_error = widest(self.standings().map(|it| it.score));
        Some(format!("Win rates against {}, in each setting ({margin_of_error}):", self.opponents()))
    }

    fn column_for_each_setting(&self) -> TextTable {
        let settings = 0..self.results.points.len();
        let mut rows = self.side_rows(|side| {
            let is_mixed = side.verdicts().len() > 1;
            let cell = |point| match side.standings.iter().find(|(at, _)| *at == point) {
                Some((_, it)) if is_mixed => format!("{}{}", symbol(it.verdict), percent(it.score.value)),
                Some((_, it)) => percent(it.score.value),
                None => String::new(),
            };
            cells([self.names.of(side.name)]).into_iter().chain(settings.clone().map(cell)).collect()
        });
        let is_marked = |verdict: &Verdict| {
            let mut figures = rows.iter().flat_map(|(row, _)| &row[1..]);
            !symbol(*verdict).is_empty() && figures.any(|cell| cell.starts_with(symbol(*verdict)))
        };
        let marked = Verdict::ALL.into_iter().filter(is_marked);
        let legend: Vec<String> = marked
            .map(|it| format!("{}is {}", symbol(it), Subject::of_the_sides(self.results.spec()).label(it)))
            .collect();
        let legend = if legend.is_empty() { String::new() } else { format!("\n{}.", legend.join(", ")) };
        let baselines = self
            .results
            .points
            .iter()
            .map(|point| point.standings.first().map_or(String::new(), |standing| percent(standing.par)));
        if !self.results.spec().points.iter().any(|point| matches!(point.par, Par::BySide(_))) {
            rows.push((cells(["baseline"]).into_iter().chain(baselines).collect(), None));
        }
        let headings = settings.map(|point| point_label(self.results, point));
        TextTable {
            caption: self.caption_for_win_rates(),
            footer: Some(self.what_balanced_means() + &legend),
            ..with_verdicts(cells(["side"]).into_iter().chain(headings).collect(), rows)
        }
    }

    /// A table with a row for each of `rows`, which are each a setting, a figure to sort by, and the row without its
    /// label. It adds the mean length where house rules are swept.
    fn by_setting(&self, mut headings: Vec<String>, mut rows: Vec<(usize, f64, Row)>) -> TextTable {
        if self.room.is_some_and(|room| rows.len() > room.min(MAX_ROWS)) {
            rows.sort_highest_first(|(_, figure, _)| *figure);
        }
        let lengths = pace::mean_lengths(self.results);
        let unit = &self.results.spec().game.length_unit;
        headings.extend(lengths.as_ref().map(|it| format!("mean {unit}s\n({})", pace::margin_of_error(it))));
        let labels = self.setting_labels(SCREEN_WIDTH - 22 - 13 * headings.len());
        let labelled = |(point, _, (figures, verdict)): &(usize, f64, Row)| {
            let mut row = [cells([&labels[*point]]), figures.clone()].concat();
            if let Some(lengths) = &lengths {
                row.insert(row.len() - 1, format!("{:.2}", lengths[*point].value));
            }
            vec![(row, *verdict)]
        };
        with_verdicts(
            [cells(["setting"]), headings].concat(),
            abridged(&rows, self.room, |_| false, labelled),
        )
    }

    fn row_for_each_setting(&self, subject: &Profile) -> TextTable {
        let row = |&(point, standing): &(usize, &SideStanding)| {
            let verdict = self.stalls.label(standing.verdict, &[(point, standing)]);
            let row = [self.figures(standing), cells([verdict])].concat();
            (point, standing.edge.value, (row, Some(standing.verdict)))
        };
        let opponents = match self.profiles {
            [a, b]
                if self.results.spec().points[0].against.is_none()
                    && !self.results.spec().is_at_a_table() =>
            {
                self.names.of(if a.name == subject.name { b.name } else { a.name })
            }
            _ => self.opponents(),
        };
        TextTable {
            caption: Some(format!("How {} does against {opponents}:", self.names.of(subject.name))),
            footer: Some(self.what_balanced_means()),
            ..self.by_setting(self.figure_headings(), subject.standings.iter().map(row).collect())
        }
    }

    fn first_player(&self, settings: &[FirstPlayer]) -> TextTable {
        let heading = format!("first player's\nwin rate ({})", widest(settings.iter().map(|it| it.win_rate)));
        let rows = settings.iter().enumerate().map(|(point, FirstPlayer { win_rate, verdict })| {
            let row = cells([&percent(win_rate.value), first_player::in_words(*verdict)]);
            (point, win_rate.value, (row, Some(*verdict)))
        });
        TextTable {
            footer: Some(format!("Fair means a win rate of {}.", target_in_words(self.results, 0.5))),
            ..self.by_setting(vec![heading], rows.collect())
        }
    }

    /// Two rows for each side: where it does best, and where worst.
    fn best_and_worst_settings(&self) -> TextTable {
        let (names, labels) = (ShortNames::new(self.results, 20), self.setting_labels(44));
        let rows_of = |side: &Profile| {
            let mut standings = side.standings.clone();
            standings.sort_highest_first(|(_, standing)| standing.score.value);
            let [highest, lowest] =
                [standings[0], standings[standings.len() - 1]].map(|(point, standing)| {
                    format!("{:>6} with {}", percent(standing.score.value), labels[point])
                });
            vec![
                (cells([names.of(side.name), &highest, self.verdict(side)]), side.verdict()),
                (cells(["", &lowest]), None),
            ]
        };
        let room = self.room.map(|room| room / 2);
        let rows = abridged(self.profiles, room, |profile| self.is_asked(profile), rows_of);
        TextTable {
            caption: self.caption_for_win_rates(),
            alignment: "<<<".to_owned(),
            footer: Some(self.what_balanced_means()),
            ..with_verdicts(cells(["side", "highest and lowest"]), rows)
        }
    }
}

/// The mark of a verdict in a cell that holds a win rate.
pub fn symbol(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Overpowered => "▲ ",
        Verdict::Underpowered => "▼ ",
        Verdict::Stalled => "■ ",
        Verdict::Unclear => "? ",
        Verdict::Balanced => "",
    }
}

//! Finds the rows that sum up other rows, such as `Total` and `Average`, so that they are not played as
//! cards. A card may have such a name too, so the row's numbers are checked against the statistic that it
//! names.

use std::collections::HashMap;

use super::grid::Cell;
use super::schema::NAME;
use super::{Entry, as_number};
use crate::input::text;

/// How much a row looks like a summary of other rows.
#[derive(Clone, Copy, PartialEq)]
pub enum SummaryStatus {
    /// An ordinary card.
    Card,
    /// The row's name is a word for a summary, but its numbers don't bear that out.
    NamedLikeOne,
    /// The row is a summary.
    Summary,
}

/// What a summary row reports of each column.
#[derive(Clone, Copy)]
enum Statistic {
    Sum,
    Mean,
    Median,
    Lowest,
    Highest,
    Count,
    /// A statistic that is not checked, such as the variance.
    Other,
}

/// Words for a summary that are unlikely to name a card.
const SURE_WORDS: [(&[&str], Statistic); 7] = [
    (&["total", "totals", "sum", "grand total", "subtotal"], Statistic::Sum),
    (&["average", "averages", "avg", "mean"], Statistic::Mean),
    (&["median"], Statistic::Median),
    (&["minimum", "lowest"], Statistic::Lowest),
    (&["maximum", "highest"], Statistic::Highest),
    (&["number of cards"], Statistic::Count),
    (&["stdev", "std dev", "standard deviation", "variance", "mode"], Statistic::Other),
];
/// Words for a summary that may well name a card.
const AMBIGUOUS_WORDS: [(&[&str], Statistic); 3] =
    [(&["min"], Statistic::Lowest), (&["max"], Statistic::Highest), (&["count"], Statistic::Count)];

/// Each column's numbers over some rows, in rising order, with their sum.
struct Columns(HashMap<u32, (Vec<f64>, f64)>);

impl Columns {
    fn of<'a>(entries: impl Iterator<Item = &'a Entry>) -> Self {
        let mut columns: HashMap<u32, (Vec<f64>, f64)> = HashMap::new();
        for (column, number) in entries.flat_map(|entry| numbers(entry.row.cells.iter())) {
            let (all, sum) = columns.entry(column).or_default();
            all.push(number);
            *sum += number;
        }
        for (all, _) in columns.values_mut() {
            all.sort_by(f64::total_cmp);
        }
        Self(columns)
    }

    /// Whether `number` is the statistic of its column, to the nearest whole number, as a spreadsheet may
    /// show it.
    fn match_statistic(&self, statistic: Statistic, (column, number): (u32, f64)) -> bool {
        let Some((all, sum)) = self.0.get(&column).filter(|(all, _)| all.len() > 1) else {
            return number == 0.0;
        };
        let count = all.len();
        let expected = match statistic {
            Statistic::Sum => *sum,
            Statistic::Mean => sum / count as f64,
            Statistic::Median => all[(count - 1) / 2].midpoint(all[count / 2]),
            Statistic::Lowest => all[0],
            Statistic::Highest => all[count - 1],
            Statistic::Count => count as f64,
            Statistic::Other => return false,
        };
        (number - expected).abs() <= 0.5
    }
}

/// The cells that hold numbers, as pairs of a column and a number.
fn numbers<'a>(cells: impl Iterator<Item = &'a Cell>) -> impl Iterator<Item = (u32, f64)> {
    cells.filter_map(|cell| Some((cell.column, as_number(&cell.text)?)))
}

/// The statistic that a row's name mentions, and whether the name is nothing but an unmistakable word for it.
fn named_statistic(entry: &Entry) -> Option<(Statistic, bool)> {
    let name = text::normalize_keyword(&entry.raw_cell(NAME)?.text);
    let name = name.trim_matches(|character: char| !character.is_alphanumeric());
    let among = |known: &[(&[&str], Statistic)], word: &str| {
        known.iter().find(|(words, _)| words.contains(&word)).map(|(_, statistic)| *statistic)
    };
    let in_part =
        || name.split(' ').find_map(|word| among(&SURE_WORDS, word).or(among(&AMBIGUOUS_WORDS, word)));
    among(&SURE_WORDS, name).map(|statistic| (statistic, true)).or_else(|| Some((in_part()?, false)))
}

/// Classifies each entry. A summary may cover all cards, or the cards since the last heading or summary.
pub fn classify(entries: &[Entry]) -> Vec<SummaryStatus> {
    let named: Vec<_> = entries.iter().map(named_statistic).collect();
    if named.iter().all(Option::is_none) {
        return vec![SummaryStatus::Card; entries.len()];
    }
    let all =
        Columns::of(entries.iter().zip(&named).filter(|(_, named)| named.is_none()).map(|(entry, _)| entry));
    let mut found = Vec::new();
    let mut group = Vec::new();
    let mut last_group = Columns::of([].into_iter());
    for (entry, named) in entries.iter().zip(named) {
        let Some((statistic, is_sure)) = named else {
            if entry.has_only_a_name() || entry.merged_heading().is_some() {
                group.clear();
            } else {
                group.push(entry);
            }
            found.push(SummaryStatus::Card);
            continue;
        };
        if !group.is_empty() {
            last_group = Columns::of(group.drain(..));
        }
        // A row may sum up only columns that the game doesn't read, such as a price.
        let fills_only_unread = entry.read_cells().count() == 1 && !entry.has_only_a_name();
        let numbers: Vec<_> = if fills_only_unread {
            numbers(entry.row.cells.iter()).collect()
        } else {
            numbers(entry.read_cells()).collect()
        };
        let sums_up = |columns: &Columns| {
            let is_right = |number: &(u32, f64)| columns.match_statistic(statistic, *number);
            if is_sure {
                fills_only_unread || numbers.first().is_some_and(is_right)
            } else {
                numbers.len() > usize::from(!fills_only_unread) && numbers.iter().all(is_right)
            }
        };
        // Max may be a card with the highest numbers, so a doubtful name must also stand apart from the
        // cards.
        let next = entries.get(found.len() + 1).filter(|next| next.row.number == entry.row.number + 1);
        let ends_a_group = next.is_none_or(|next| named_statistic(next).is_some() || next.has_only_a_name());
        found.push(match (sums_up(&all) || sums_up(&last_group), is_sure) {
            (true, _) if is_sure || ends_a_group => SummaryStatus::Summary,
            (false, true) => SummaryStatus::NamedLikeOne,
            _ => SummaryStatus::Card,
        });
    }
    found
}

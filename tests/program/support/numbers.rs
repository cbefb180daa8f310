//! Checks that a designer can find each number of a summary in a CSV file, to take it into a spreadsheet.

use std::collections::BTreeSet;
use std::path::Path;

use super::Desk;
use super::summaries::page_of;

/// Phrases whose numbers are fixed wording, and measure nothing.
const FIXED_PHRASES: [&str; 5] =
    ["(95% sure)", "\"psyche +7\" adds the 7", "\"psyche -7\"", "under 1%", "over 99%"];
/// A CSV file rounds to six decimals, which is four decimals of a percentage.
const CSV_ROUNDING: f64 = 2e-4;

/// What some CSV files hold.
#[derive(Default)]
struct Cells {
    numbers: Vec<f64>,
    /// Half of the distance from each column `…low` to its column `…high`.
    margins_of_error: Vec<f64>,
    /// The texts that have a digit in them, such as the name `warfare 8`.
    names: BTreeSet<String>,
}

impl Cells {
    fn add_file(&mut self, text: &str) {
        let mut reader = csv::Reader::from_reader(text.as_bytes());
        let columns = reader.headers().unwrap().clone();
        for row in reader.records().map(Result::unwrap) {
            for (column, cell) in columns.iter().zip(&row) {
                let Ok(number) = cell.parse::<f64>() else {
                    let has_digit = cell.contains(|it: char| it.is_ascii_digit());
                    self.names.extend(has_digit.then(|| cell.trim_start_matches('\'').to_owned()));
                    continue;
                };
                self.numbers.push(number);
                let high = column.strip_suffix("low").and_then(|stem| {
                    row[columns.iter().position(|it| it == format!("{stem}high"))?].parse::<f64>().ok()
                });
                self.margins_of_error.extend(high.map(|high| (high - number) / 2.0));
            }
        }
    }

    /// Whether some cell rounds to `word`, which is such as `2,000`, `51.5%`, `-3.2` or `±0.4`.
    fn has(&self, word: &str) -> bool {
        let digits = word.trim_start_matches('±').trim_end_matches('%').replace(',', "");
        let Ok(shown) = digits.parse::<f64>() else { return false };
        let step = 0.1f64.powi(digits.split_once('.').map_or(0, |(_, decimals)| decimals.len() as i32));
        let is_margin = word.starts_with('±');
        let rounds_to_it = |value: f64| {
            // A margin of error may be rounded up, and a gap or a loss may be given without its sign.
            let value = if word.starts_with(['+', '-']) { value } else { value.abs() };
            let most_above = if is_margin { step } else { step / 2.0 };
            (-step / 2.0 - CSV_ROUNDING..=most_above + CSV_ROUNDING).contains(&(shown - value))
        };
        let cells = if is_margin { &self.margins_of_error } else { &self.numbers };
        cells.iter().any(|&cell| rounds_to_it(100.0 * cell) || !word.ends_with('%') && rounds_to_it(cell))
    }
}

/// The summary on one line, without its commands, the path of its page, and the lines that quote the input.
fn prose(summary: &str) -> String {
    let mut quotes_the_input = false;
    let lines = summary.lines().filter(|line| {
        quotes_the_input = line.starts_with("Input  ")
            || line.starts_with("Caution  ")
            || quotes_the_input && line.starts_with(' ');
        !quotes_the_input && !line.starts_with("Report  ")
    });
    let words = lines.flat_map(|line| line.split("evenhand ").next().unwrap().split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

/// `text` without `name`, except where a number runs on from the name's first or last digit.
fn without(text: &str, name: &str) -> String {
    let is_digit = |it: char| it.is_ascii_digit();
    let mut rest = text.to_owned();
    for (start, _) in text.match_indices(name) {
        let after = &text[start + name.len()..];
        if !text[..start].ends_with(is_digit) && !after.trim_start_matches('.').starts_with(is_digit) {
            rest.replace_range(start..start + name.len(), &" ".repeat(name.len()));
        }
    }
    rest
}

/// The numbers of `summary` that are in none of the CSV `files`. A count of rows that were left out, as in
/// `3 more`, is not looked for.
fn numbers_missing_from<'a>(summary: &str, files: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let mut cells = Cells::default();
    files.into_iter().for_each(|file| cells.add_file(file));
    let mut names: Vec<&str> = cells.names.iter().map(String::as_str).chain(FIXED_PHRASES).collect();
    names.sort_by_key(|name| std::cmp::Reverse(name.len()));
    let text = names.into_iter().fold(prose(summary), |text, name| without(&text, name));
    let words = text.split([' ', '–', '→', '(', ')']).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.map(|word| word.trim_end_matches(['.', ',', ';', ':'])).collect();
    let is_number = |word: &str| {
        word.contains(|it: char| it.is_ascii_digit())
            && word.chars().all(|it| it.is_ascii_digit() || "±+-,.%".contains(it))
    };
    let numbers = words.iter().enumerate().filter(|(position, word)| {
        is_number(word) && words.get(position + 1) != Some(&"more") && !cells.has(word)
    });
    numbers.map(|(_, word)| word.to_string()).collect()
}

impl Desk {
    /// Each number in `summary` must be in a CSV file beside the page that the summary names. A percentage
    /// is a fraction there, and a ± is half of high minus low.
    #[track_caller]
    pub fn assert_numbers_are_in_csv(&self, summary: &str) {
        let folder = Path::new(page_of(summary)).parent().unwrap().to_str().unwrap();
        self.assert_numbers_are_in_folder(summary, folder);
    }

    /// Each number in `summary` must be in a CSV file in `folder`. This is for a summary that has no page.
    #[track_caller]
    pub fn assert_numbers_are_in_folder(&self, summary: &str, folder: &str) {
        let missing = numbers_missing_from(summary, self.files(folder, ".csv").values().map(String::as_str));
        assert!(missing.is_empty(), "no CSV file in {folder} has {missing:?}, from:\n{summary}");
    }
}

#[test]
fn a_number_is_found_only_where_a_cell_rounds_to_it() {
    let file = "card,games,gain,gain_low,gain_high\nwarfare 8,2000,-0.1234,-0.1445,-0.1023\n";
    let found = "warfare 8 loses 12 points (-12.3, ±2.2) in 2,000 games; 7 more.\nNext  Try: evenhand run x --games 9";
    assert_eq!(numbers_missing_from(found, [file]), [""; 0]);
    let wrong = "warfare 9 gains +12.3 (±2.0), or 12.4%, in 2,001 games.";
    assert_eq!(numbers_missing_from(wrong, [file]), ["9", "+12.3", "±2.0", "12.4%", "2,001"]);
}

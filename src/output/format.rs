//! Formatting that all summaries and pages share: percentages, aligned columns, wrapped text, shortened names
//! and commands to paste.

mod shell;

use std::collections::HashMap;

use unicode_width::UnicodeWidthStr;

use crate::scenario::RunSpec;
use crate::wording::shortened;
pub use shell::{command, command_line, path_argument};

/// The width of a summary, in terminal columns.
pub const SCREEN_WIDTH: usize = 100;

/// What a summary says, once, to explain its ±.
pub const MARGIN_OF_ERROR: &str = "± is the margin of error (95% sure).";

/// What a summary of duels adds to [`MARGIN_OF_ERROR`] where some games had no winner.
pub const DRAWS_COUNT_HALF: &str = " A game without a winner counts as half a win.";

/// What any summary adds to [`MARGIN_OF_ERROR`] where some games had no winner, or several.
pub fn how_draws_count(spec: &RunSpec) -> &'static str {
    if spec.is_cooperative() {
        " An unfinished game counts as a loss."
    } else if spec.is_at_a_table() {
        " Winners share a win equally, and everyone shares a draw."
    } else {
        DRAWS_COUNT_HALF
    }
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// A share as a whole percentage. A share that only rounds to 0% or 100% becomes `under 1%` or `over 99%`.
pub fn whole_percent(share: f64) -> String {
    match (share * 100.0).round() {
        0.0 if share > 0.0 => "under 1%".to_owned(),
        100.0 if share < 1.0 => "over 99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

/// A difference of two shares, in percentage points.
pub fn points(difference: f64) -> String {
    format!("{:+.1}", (difference * 1_000.0).round() / 10.0 + 0.0)
}

/// An interval's half-width in percentage points, rounded up, such as `±0.4`.
pub fn plus_minus(half_width: f64) -> String {
    format!("±{:.1}", (half_width * 1_000.0).ceil() / 10.0)
}

/// Lays out `rows` in columns. `alignment` has a `<` (left) or a `>` (right) for each column. A row with only
/// one cell may run across all the columns.
pub fn aligned(rows: &[Vec<String>], alignment: &str) -> Vec<String> {
    padded_cells(rows, alignment).into_iter().map(|cells| cells.concat()).collect()
}

/// The cells of [`aligned`], each with the spaces that bring it into its column. No row ends in a space.
pub fn padded_cells(rows: &[Vec<String>], alignment: &str) -> Vec<Vec<String>> {
    let width = |column: usize| {
        let cells = rows.iter().filter(|row| row.len() > 1).filter_map(|row| row.get(column));
        cells.map(|cell| cell.width()).max().unwrap_or(0)
    };
    let columns: Vec<(usize, char)> =
        alignment.chars().enumerate().map(|(column, side)| (width(column), side)).collect();
    let pad = |row: &Vec<String>| {
        let mut cells = Vec::new();
        for (cell, &(width, side)) in row.iter().zip(&columns) {
            let gap = if cells.is_empty() { "" } else { "   " };
            let padding = " ".repeat(width.saturating_sub(cell.width()));
            cells.push(if side == '<' {
                format!("{gap}{cell}{padding}")
            } else {
                format!("{gap}{padding}{cell}")
            });
        }
        while cells.pop_if(|cell| cell.trim().is_empty()).is_some() {}
        if let Some(last) = cells.last_mut() {
            last.truncate(last.trim_end().len());
        }
        cells
    };
    rows.iter().map(pad).collect()
}

/// Wraps a text to the width of the screen, without breaking words.
pub fn wrapped(text: &str) -> String {
    wrapped_to(SCREEN_WIDTH, text)
}

pub fn wrapped_to(width: usize, text: &str) -> String {
    let options = textwrap::Options::new(width).break_words(false);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

/// Maps each name to a form of about `most` characters that keeps the part that sets it apart from the
/// others. Names that would still look alike stay whole.
pub fn shorten_distinctly<'a>(
    names: impl IntoIterator<Item = &'a str>,
    most: usize,
) -> HashMap<&'a str, String> {
    let mut names: Vec<&str> = names.into_iter().collect();
    names.sort_unstable();
    names.dedup();
    let cut = |(position, name): (usize, &&str)| {
        // In sorted order, the name with the longest common prefix is a neighbour.
        let neighbours = [position.wrapping_sub(1), position + 1].map(|index| names.get(index));
        let in_common = |other: &&str| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let shared = neighbours.into_iter().flatten().map(in_common).max().unwrap_or(0);
        let length = name.chars().count();
        if length <= most || shared < most - 1 {
            return shortened(name, most);
        }
        let (head, tail) = (most / 3, most - most / 3);
        let from = (shared - tail / 2).min(length - tail);
        shortened(name, head) + &shortened(&name.chars().skip(from).collect::<String>(), tail)
    };
    let cuts: Vec<String> = names.iter().enumerate().map(cut).collect();
    let mut uses: HashMap<&str, usize> = HashMap::new();
    for cut in &cuts {
        *uses.entry(cut).or_default() += 1;
    }
    let distinct = |(&name, cut): (&&'a str, &String)| {
        (name, if uses[cut.as_str()] > 1 { name } else { cut }.to_owned())
    };
    names.iter().zip(&cuts).map(distinct).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_shortened_name_keeps_its_distinguishing_part() {
        let [red, blue] = ["red", "blue"].map(|colour| format!("Knight of the Most Noble Order, {colour}"));
        let cut = shorten_distinctly([&red, &blue, "Squire of the Most Noble Order"], 21);
        assert_eq!([&cut[&*red], &cut[&*blue]], ["Knight…ble Order, red", "Knight…le Order, blue"]);
        assert_eq!(cut["Squire of the Most Noble Order"], "Squire of the Most N…");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn no_two_names_look_alike(names in prop::collection::hash_set("(é{9}|[ab]){0,5}", 0..20)) {
            let cut = shorten_distinctly(names.iter().map(String::as_str), 12);
            prop_assert_eq!(cut.values().collect::<HashSet<_>>().len(), names.len());
        }
    }
}

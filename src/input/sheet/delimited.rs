//! Parses comma-, semicolon-, tab- and bar-separated text into one [`Tab`], and quotes cells for writing.
//!
//! The `csv` crate is not used for reading: it lets an unclosed quote swallow the rest of the file, takes a
//! quote after a space for text, and skips empty rows, which would make the cell names in errors wrong.

use std::borrow::Cow;
use std::sync::Arc;

use super::grid::{Cell, Content, Row, Tab, check_size};
use crate::error::{Place, Result};

const SEPARATORS: [char; 4] = [',', ';', '\t', '|'];

/// Parses text whose lines end in `\n`. `is_header` recognises column names, which reveal the separator.
pub fn parse(name: Arc<str>, text: &str, is_header: &dyn Fn(&str) -> bool) -> Result<Tab> {
    let (separator, mut rest) = separator_and_rows(text, is_header);
    let mut rows = Vec::new();
    let mut filled_rows = 0;
    for number in 0.. {
        if rest.is_empty() {
            break;
        }
        let mut cells = Vec::new();
        let mut width = 0;
        let mut filled_width = 0;
        loop {
            let (content, after) = next_cell(rest, separator).ok_or_else(|| {
                Place::Cell { sheet: name.clone(), row: number, column: width }
                    .error("an unclosed quote: this cell opens a quote (\") that doesn't close where the cell ends")
                    .help("close the quote or remove it; inside quotes, write a quote twice (\"\")")
            })?;
            width += 1;
            if !content.trim().is_empty() {
                filled_width = width as usize;
                // Past a limit, only count on, so that the message can give the real size.
                if check_size(filled_rows, filled_width).is_ok() {
                    cells.extend(Cell::new((number, width - 1), &content, Content::Plain));
                }
            }
            rest = after.get(1..).unwrap_or("");
            if !after.starts_with(separator) {
                break;
            }
        }
        check_size(0, filled_width)?;
        filled_rows += usize::from(filled_width > 0);
        if check_size(filled_rows, 0).is_err() {
            check_size(filled_rows + rest.lines().count(), 0)?;
        }
        if !cells.is_empty() {
            rows.push(Row { number, cells, width: Some(width) });
        }
    }
    Ok(Tab { name, is_hidden: false, rows })
}

/// A cell as it must be written: in quotes if it holds the separator, a quote or a line break.
pub fn quoted(cell: &str, separator: char) -> String {
    if cell.contains([separator, '"', '\n', '\r']) {
        format!("\"{}\"", cell.replace('"', "\"\""))
    } else {
        cell.to_owned()
    }
}

/// The separator, and the text without any `sep=` line.
pub fn separator_and_rows<'a>(text: &'a str, is_header: &dyn Fn(&str) -> bool) -> (char, &'a str) {
    declared_separator(text).unwrap_or_else(|| (likely_separator(text, is_header), text))
}

/// The separator that Excel's `sep=;` line declares, and the text under that line.
fn declared_separator(text: &str) -> Option<(char, &str)> {
    let (first, rest) = text.split_once('\n')?;
    let declared = first.trim_start_matches('"').to_ascii_lowercase().strip_prefix("sep=")?.chars().next()?;
    declared.is_ascii().then_some((declared, rest))
}

/// The separator that splits some early line into the most known column names.
fn likely_separator(text: &str, is_header: &dyn Fn(&str) -> bool) -> char {
    let known_names = |separator: char| {
        let in_line = |line: &str| {
            let cells = line.split(separator).take(2_000);
            cells.filter(|cell| cell.len() < 100 && is_header(cell.trim().trim_matches('"'))).count()
        };
        text.lines().take(200).map(in_line).max()
    };
    SEPARATORS.into_iter().rev().max_by_key(|&separator| known_names(separator)).unwrap_or(',')
}

/// Splits off the first cell. Returns its content and the text from the separator or line end after it, or
/// `None` for an unclosed quote.
fn next_cell(text: &str, separator: char) -> Option<(Cow<'_, str>, &str)> {
    let Some(quoted) = text.trim_start_matches(' ').strip_prefix('"') else {
        let (content, after) = text.split_at(text.find([separator, '\n']).unwrap_or(text.len()));
        return Some((content.into(), after));
    };
    let mut end = quoted.find('"')?;
    while quoted[end + 1..].starts_with('"') {
        end += 2 + quoted[end + 2..].find('"')?;
    }
    let after = quoted[end + 1..].trim_start_matches(' ');
    (after.is_empty() || after.starts_with([separator, '\n']))
        .then(|| (quoted[..end].replace("\"\"", "\"").into(), after))
}

//! An HTML table that the reader can sort, search and filter, by means of the embedded `sortable.js`. The
//! page of `rate` lists every card in one.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    Text,
    Number,
    /// One of a few words, which a menu filters by.
    Choice,
}

/// One column of a sortable table.
pub struct TableColumn {
    pub heading: &'static str,
    pub kind: ColumnKind,
    /// Whether the column is hidden on a narrow screen.
    pub is_minor: bool,
}

/// One cell of a sortable table.
#[derive(Default)]
pub struct TableCell {
    /// The value by which the cell is sorted and filtered. Empty for a blank cell.
    pub value: String,
    pub shown: Markup,
}

impl TableCell {
    pub fn text(text: &str) -> Self {
        Self { value: text.to_owned(), shown: html! { (text) } }
    }

    pub fn number(number: Option<f64>, show: impl Fn(f64) -> String) -> Self {
        number.map_or_else(Self::default, |value| Self {
            value: format!("{value:.4}"),
            shown: html! { (show(value)) },
        })
    }
}

/// Renders the table, without any column that is entirely blank. A page can hold only one such table.
pub fn table<const N: usize>(columns: &[TableColumn; N], rows: &[[TableCell; N]]) -> Markup {
    let filled: Vec<usize> =
        (0..N).filter(|&index| rows.iter().any(|row| !row[index].value.is_empty())).collect();
    let menus = filled.iter().enumerate().filter(|(_, index)| columns[**index].kind == ColumnKind::Choice);
    let menus = menus.map(|(position, &index)| {
        let choices: IndexSet<&str> = rows.iter().map(|row| row[index].value.as_str()).collect();
        (position, columns[index].heading, choices)
    });
    html! {
        form.filters hidden {
            input type="search" name="words" placeholder="Search" aria-label="Search";
            @for (position, heading, choices) in menus.filter(|(.., choices)| choices.len() > 1) {
                select name={ "column-" (position) } aria-label=(heading) {
                    option value="" { "any " (heading) }
                    @for choice in choices.iter().filter(|choice| !choice.is_empty()) { option value=(choice) { (choice) } }
                }
            }
        }
        table {
            thead { tr {
                @for column in filled.iter().map(|&index| &columns[index]) {
                    th.minor[column.is_minor].number[column.kind == ColumnKind::Number] { button { (column.heading) } }
                }
            } }
            tbody {
                @for row in rows { tr {
                    @for (column, cell) in filled.iter().map(|&index| (&columns[index], &row[index])) {
                        td.minor[column.is_minor].number[column.kind == ColumnKind::Number] data-value=(cell.value) {
                            (cell.shown)
                        }
                    }
                } }
            }
        }
        script type="module" { (PreEscaped(include_str!("sortable.js"))) }
    }
}

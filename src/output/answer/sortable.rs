//! A table on a page, which `sortable.js` lets a reader sort and filter.

use indexmap::IndexSet;
use maud::{Markup, PreEscaped, html};

#[derive(Clone, Copy, PartialEq)]
pub enum ColumnKind {
    Text,
    Number,
    /// One of a few words, which a menu filters by.
    Choice,
}

pub struct TableColumn {
    pub heading: &'static str,
    pub kind: ColumnKind,
    /// A phone leaves it out.
    pub is_minor: bool,
}

#[derive(Default)]
pub struct TableCell {
    /// What it is sorted and filtered by; empty for a blank.
    pub value: String,
    pub shown: Markup,
}

impl TableCell {
    pub fn text(text: &str) -> Self {
        Self { value: text.to_owned(), shown: html! { (text) } }
    }

    pub fn number(number: Option<f64>, show: impl Fn(f64) -> String) -> Self {
        number
            .map_or_else(Self::default, |it| Self { value: format!("{it:.4}"), shown: html! { (show(it)) } })
    }
}

/// A page can have one. A column that is all blank is left out.
pub fn table<const N: usize>(columns: &[TableColumn; N], rows: &[[TableCell; N]]) -> Markup {
    let filled: Vec<usize> = (0..N).filter(|&it| rows.iter().any(|row| !row[it].value.is_empty())).collect();
    let menus = filled.iter().enumerate().filter(|(_, it)| columns[**it].kind == ColumnKind::Choice);
    let menus = menus.map(|(position, &it)| {
        let choices: IndexSet<&str> = rows.iter().map(|row| row[it].value.as_str()).collect();
        (position, columns[it].heading, choices)
    });
    html! {
        form.filters hidden {
            input type="search" name="words" placeholder="Search" aria-label="Search";
            @for (position, heading, choices) in menus.filter(|(.., choices)| choices.len() > 1) {
                select name={ "column-" (position) } aria-label=(heading) {
                    option value="" { "any " (heading) }
                    @for choice in choices.iter().filter(|it| !it.is_empty()) { option value=(choice) { (choice) } }
                }
            }
        }
        table {
            thead { tr {
                @for column in filled.iter().map(|&it| &columns[it]) {
                    th.minor[column.is_minor].number[column.kind == ColumnKind::Number] { button { (column.heading) } }
                }
            } }
            tbody {
                @for row in rows { tr {
                    @for (column, cell) in filled.iter().map(|&it| (&columns[it], &row[it])) {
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

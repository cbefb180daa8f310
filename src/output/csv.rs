//! The writer behind every CSV result file. It gives all numbers one format, and keeps spreadsheets from
//! reading users' text as formulas. It also tells the folder which cells are numbers, for `results.xlsx`.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use crate::input::sheet::with_apostrophe;
use crate::stats::Interval;
use crate::study::{CellKind, ResultWriter, TableShape};

const MILLION: f64 = 1e6;

/// Whether the text is a number just as a spreadsheet would show it, unlike `007`, `+1` or `1e5`.
pub fn is_plain_number(text: &str) -> bool {
    const MAX_DIGITS: usize = 15;
    let shown = text.strip_suffix(".0").unwrap_or(text);
    let is_shown_so = |number: f64| number.is_finite() && number.to_string() == shown;
    text.len() <= MAX_DIGITS && text.parse().is_ok_and(is_shown_so)
}

/// Builds each row cell by cell. [`Csv::end_with`] writes the row out.
pub struct Csv<'a> {
    writer: ::csv::Writer<&'a mut dyn Write>,
    /// Where the kinds of the cells are recorded, if the table goes into the workbook.
    shape: Option<&'a mut TableShape>,
    /// A buffer that is reused for formatting each cell.
    cell: String,
    row: ::csv::ByteRecord,
    kinds: Vec<CellKind>,
}

impl<'a> Csv<'a> {
    /// Begins a table that is also a tab of the workbook. Writes the header: the space-separated `columns`, and
    /// then `more`, whose names may contain spaces.
    pub fn new(out: &'a mut ResultWriter, columns: &str, more: &[String]) -> io::Result<Self> {
        let (out, shape) = out.as_table();
        let mut csv = Self { shape: Some(shape), ..Self::outside_the_workbook(out) };
        csv.texts(columns.split_whitespace()).texts(more).end_with(&[])?;
        Ok(csv)
    }

    /// Begins rows that have no header, and get no tab in the workbook.
    pub fn outside_the_workbook(out: &'a mut dyn Write) -> Self {
        let (writer, row) = (::csv::Writer::from_writer(out), ::csv::ByteRecord::new());
        Self { writer, shape: None, cell: String::new(), row, kinds: Vec::new() }
    }

    fn push(&mut self, kind: CellKind, cell: impl Display) -> &mut Self {
        self.cell.clear();
        // Writing to a `String` can't fail.
        let _ = write!(self.cell, "{cell}");
        self.row.push_field(self.cell.as_bytes());
        self.kinds.push(kind);
        self
    }

    pub fn number(&mut self, number: impl Display) -> &mut Self {
        self.push(CellKind::Number, number)
    }

    pub fn numbers<T: Display>(&mut self, numbers: impl IntoIterator<Item = T>) -> &mut Self {
        numbers.into_iter().fold(self, Self::number)
    }

    /// Adds a number, or a blank cell for `None`.
    pub fn optional(&mut self, number: Option<impl Display>) -> &mut Self {
        match number {
            Some(number) => self.number(number),
            None => self.number(""),
        }
    }

    /// Adds text, with a leading `'` if a spreadsheet would take it for a formula.
    pub fn text(&mut self, text: &str) -> &mut Self {
        let is_number = || text.parse::<f64>().is_ok_and(f64::is_finite);
        if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number() {
            self.push(CellKind::GuardedText, format_args!("'{text}"))
        } else {
            self.push(CellKind::Text, text)
        }
    }

    /// Adds the value of a scenario's key, which may be a number or a text.
    pub fn setting(&mut self, value: &str) -> &mut Self {
        if is_plain_number(value) { self.number(value) } else { self.text(value) }
    }

    /// Adds text from a card sheet, with a leading `'` if a spreadsheet would change it in any way.
    pub fn sheet_text(&mut self, text: &str) -> &mut Self {
        let guarded = with_apostrophe(text);
        if guarded == text { self.text(text) } else { self.push(CellKind::GuardedText, guarded) }
    }

    /// Adds a cell of a card sheet, which may be a whole number or a text.
    pub fn sheet_value(&mut self, value: &str) -> &mut Self {
        if with_apostrophe(value) == value { self.setting(value) } else { self.sheet_text(value) }
    }

    pub fn texts<T: AsRef<str>>(&mut self, texts: impl IntoIterator<Item = T>) -> &mut Self {
        texts.into_iter().fold(self, |csv, text| csv.text(text.as_ref()))
    }

    /// Adds a number with six decimals, or a blank cell if it is missing or not finite.
    pub fn decimal(&mut self, value: impl Into<Option<f64>>) -> &mut Self {
        match value.into().filter(|value| value.is_finite()) {
            Some(value) => {
                self.number(format_args!("{:.6}", if value.abs() < 0.5 / MILLION { 0.0 } else { value }))
            }
            None => self.number(""),
        }
    }

    pub fn ratio(&mut self, count: u64, of: u64) -> &mut Self {
        self.decimal(count as f64 / of as f64)
    }

    /// Adds three cells: the value, and its lower and upper bounds rounded outward.
    pub fn interval(&mut self, interval: impl Into<Option<Interval>>) -> &mut Self {
        let interval = interval.into();
        // The 1e-7 keeps a bound with a rounding error, such as 1 - 1e-16, from moving out by a whole
        // millionth.
        let low = interval.map(|interval| (interval.low * MILLION + 1e-7).floor() / MILLION);
        let high = interval.map(|interval| (interval.high * MILLION - 1e-7).ceil() / MILLION);
        self.decimal(interval.map(|interval| interval.value)).decimal(low).decimal(high)
    }

    /// Ends the row with these values of a scenario's keys.
    pub fn end_with(&mut self, settings: &[String]) -> io::Result<()> {
        for value in settings {
            self.setting(value);
        }
        if let Some(shape) = &mut self.shape {
            shape.add_row(&self.kinds);
        }
        self.kinds.clear();
        let written = self.writer.write_byte_record(&self.row);
        self.row.clear();
        Ok(written?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

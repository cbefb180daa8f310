//! The writer behind every CSV result file. It gives all numbers one format, and keeps spreadsheets from
//! reading users' text as formulas.

use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use crate::stats::Interval;

const MILLION: f64 = 1e6;

/// Builds each row cell by cell. [`Csv::end_with`] writes the row out.
pub struct Csv<'a> {
    writer: ::csv::Writer<&'a mut dyn Write>,
    /// A buffer that is reused for formatting each cell.
    cell: String,
    row: ::csv::ByteRecord,
}

impl<'a> Csv<'a> {
    /// Writes the header: the space-separated `columns`, and then `more`, whose names may contain spaces.
    pub fn new(out: &'a mut dyn Write, columns: &str, more: &[String]) -> io::Result<Self> {
        let mut csv = Self::without_header(out);
        csv.texts(columns.split_whitespace()).end_with(more)?;
        Ok(csv)
    }

    pub fn without_header(out: &'a mut dyn Write) -> Self {
        Self { writer: ::csv::Writer::from_writer(out), cell: String::new(), row: ::csv::ByteRecord::new() }
    }

    pub fn number(&mut self, number: impl Display) -> &mut Self {
        self.cell.clear();
        // Writing to a `String` can't fail.
        let _ = write!(self.cell, "{number}");
        self.row.push_field(self.cell.as_bytes());
        self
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
        let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) && !is_number() { "'" } else { "" };
        self.number(format_args!("{guard}{text}"))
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

    /// Ends the row with these texts.
    pub fn end_with(&mut self, texts: &[String]) -> io::Result<()> {
        self.texts(texts);
        let written = self.writer.write_byte_record(&self.row);
        self.row.clear();
        Ok(written?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

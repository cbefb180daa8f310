//! The numbers of a summary that no table of results holds, as a small CSV file. With it, every number that a
//! summary gives can be found in some CSV file.

use std::io;

use crate::output::csv::Csv;
use crate::stats::Interval;
use crate::study::ResultWriter;

/// One row of such a file. Rates and differences of rates are fractions, as in every other file.
pub struct Figure {
    /// What was measured, such as `median_length`.
    name: &'static str,
    /// The side, card or pool that it was measured for. It is empty for the whole result.
    subject: String,
    value: FigureValue,
}

enum FigureValue {
    Count(u64),
    Exact(f64),
    Estimate(Interval),
}

impl Figure {
    pub fn count(name: &'static str, subject: &str, count: u64) -> Self {
        Self { name, subject: subject.to_owned(), value: FigureValue::Count(count) }
    }

    /// A figure that the summary gives without a margin of error.
    pub fn exact(name: &'static str, subject: &str, value: f64) -> Self {
        Self { name, subject: subject.to_owned(), value: FigureValue::Exact(value) }
    }

    pub fn estimate(name: &'static str, subject: &str, estimate: Interval) -> Self {
        Self { name, subject: subject.to_owned(), value: FigureValue::Estimate(estimate) }
    }
}

pub fn write_figures(figures: &[Figure], out: &mut ResultWriter) -> io::Result<()> {
    let mut csv = Csv::new(out, "figure subject value low high", &[])?;
    for Figure { name, subject, value } in figures {
        csv.text(name).text(subject);
        match *value {
            FigureValue::Count(count) => csv.number(count).decimal(None).decimal(None),
            FigureValue::Exact(value) => csv.decimal(value).decimal(None).decimal(None),
            FigureValue::Estimate(estimate) => csv.interval(estimate),
        };
        csv.end_with(&[])?;
    }
    csv.finish()
}

//! `results.xlsx`, which has a tab for each CSV table in a result folder.
//!
//! Several commands share a folder, so the workbook belongs to none of them. Whenever a CSV file is replaced, the
//! workbook is made again from the files that lie there. The manifest says which of their cells are numbers.

use std::fs::File;
use std::io::{self, Write};
use std::path::PathBuf;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Url, Workbook, Worksheet, XlsxError};

use super::manifest::Fingerprint;
use super::result_writer::{CellKind, MAX_TAB_CELLS, TableShape};
use super::retry;
use crate::wording::thousands;

pub const WORKBOOK: &str = "results.xlsx";
const MAX_COLUMN_PIXELS: u32 = 400;

/// Whether a file of this name is listed in the workbook.
pub fn is_csv(name: &str) -> bool {
    name.ends_with(".csv")
}

/// A CSV file that this program wrote in the folder.
pub struct CsvFile<'a> {
    pub name: &'a str,
    /// Where its bytes are, which may be under a temporary name.
    pub path: PathBuf,
    /// The hash of its bytes as they were written.
    pub fingerprint: &'a Fingerprint,
    pub shape: Option<&'a TableShape>,
}

/// Writes a tab of contents, which names every file and says why any is left out, and then a tab for each table.
pub fn write_results(files: &[CsvFile], out: &mut dyn Write) -> io::Result<()> {
    let tabs: Vec<_> = files.iter().map(tab_of).collect();
    let contents = contents(files, &tabs).map_err(io::Error::other)?;
    save([contents].into_iter().chain(tabs.into_iter().flatten()), out)
}

/// The tab of one file, or else the reason why it has none.
fn tab_of(file: &CsvFile) -> Result<Worksheet, String> {
    let shape = file.shape.ok_or("it is kept as a CSV file only")?;
    if shape.is_too_large() {
        return Err(format!("it has more than {} cells", thousands(MAX_TAB_CELLS)));
    }
    let csv = retry::open(&file.path).map_err(|_| "it could not be read")?;
    if Fingerprint::of_file(&file.path).as_ref() != Some(file.fingerprint) {
        return Err("it has been changed since Evenhand wrote it".into());
    }
    let name = file.name.trim_end_matches(".csv");
    table_tab(name, csv, shape).map_err(|cause| format!("it does not fit a tab ({cause})"))
}

fn table_tab(name: &str, csv: File, shape: &TableShape) -> Result<Worksheet, Box<dyn std::error::Error>> {
    let mut tab = Tab::new(name)?;
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(csv).into_records();
    for (record, kinds) in records.zip(shape.kinds()) {
        tab.add_row(record?.iter().zip(kinds))?;
    }
    Ok(tab.with_filters()?.finish())
}

fn contents(files: &[CsvFile], tabs: &[Result<Worksheet, String>]) -> Result<Worksheet, XlsxError> {
    let mut contents = Tab::new("contents")?;
    contents.add_row(["tab", "file", "rows", "note"].map(|heading| (heading, CellKind::Text)))?;
    for ((file, tab), row) in files.iter().zip(tabs).zip(1..) {
        let rows = file.shape.map_or(String::new(), |shape| shape.rows.saturating_sub(1).to_string());
        let note = tab.as_ref().err().map_or(String::new(), |reason| format!("Left out: {reason}."));
        let kinds = [CellKind::Text, CellKind::Text, CellKind::Number, CellKind::Text];
        contents.add_row(["", file.name, &rows, &note].into_iter().zip(kinds))?;
        if let Ok(name) = tab.as_ref().map(Worksheet::name) {
            contents.sheet.write_url(row, 0, Url::new(format!("internal:'{name}'!A1")).set_text(name))?;
        }
    }
    Ok(contents.finish())
}

/// A tab that is filled a row at a time. Its first row is a header, which is bold and stays in view.
pub struct Tab {
    sheet: Worksheet,
    rows: u32,
    last_column: u16,
}

impl Tab {
    pub fn new(name: &str) -> Result<Self, XlsxError> {
        let mut sheet = Worksheet::new();
        sheet.set_name(name)?.set_freeze_panes(1, 0)?.set_row_format(0, &Format::new().set_bold())?;
        Ok(Self { sheet, rows: 0, last_column: 0 })
    }

    /// Adds a row of cells, each as a CSV file writes it. Text never becomes a formula, a date or a number.
    pub fn add_row<'a>(
        &mut self,
        cells: impl IntoIterator<Item = (&'a str, CellKind)>,
    ) -> Result<(), XlsxError> {
        for ((cell, kind), column) in cells.into_iter().zip(0..=u16::MAX) {
            match (kind, cell.parse::<f64>()) {
                (CellKind::Number, Ok(number)) => self.sheet.write_number(self.rows, column, number)?,
                (CellKind::GuardedText, _) => {
                    self.sheet.write_string(self.rows, column, cell.strip_prefix('\'').unwrap_or(cell))?
                }
                _ => self.sheet.write_string(self.rows, column, cell)?,
            };
            self.last_column = self.last_column.max(column);
        }
        self.rows += 1;
        Ok(())
    }

    fn with_filters(mut self) -> Result<Self, XlsxError> {
        self.sheet.autofilter(0, 0, self.rows.saturating_sub(1), self.last_column)?;
        Ok(self)
    }

    /// Fits each column's width to its cells.
    pub fn finish(mut self) -> Worksheet {
        self.sheet.set_autofit_max_width(MAX_COLUMN_PIXELS).autofit();
        self.sheet
    }
}

/// Writes a workbook of these tabs. Its creation date is fixed, so that the same tabs give the same bytes.
pub fn save(tabs: impl IntoIterator<Item = Worksheet>, out: &mut dyn Write) -> io::Result<()> {
    let created = ExcelDateTime::from_ymd(2000, 1, 1).map_err(io::Error::other)?;
    let mut workbook = Workbook::new();
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    for tab in tabs {
        workbook.push_worksheet(tab);
    }
    out.write_all(&workbook.save_to_buffer().map_err(io::Error::other)?)
}

//! Excel and OpenDocument workbooks.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, Sheets, Xlsx};

use super::{Cell, Row, Tab, check_size};
use crate::error::{Error, Result};
use crate::input::limits;
use crate::wording::thousands;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const OLD_EXCEL_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(OLD_EXCEL_SIGNATURE)
}

pub fn parse(name: &str, bytes: &[u8]) -> Result<Vec<Tab>> {
    if bytes.starts_with(ZIP_SIGNATURE) {
        check_inflated_size(bytes)?;
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(unreadable)?;
    let worksheets =
        workbook.sheets_metadata().iter().filter(|tab| tab.typ == calamine::SheetType::WorkSheet);
    let tab_names: Vec<String> = worksheets.map(|tab| tab.name.clone()).collect();
    let mut tabs = Vec::new();
    for tab_name in tab_names {
        let mut grid = Grid::default();
        match &mut workbook {
            Sheets::Xlsx(excel) => grid.stream(excel, &tab_name)?,
            other => {
                let range = other.worksheet_range(&tab_name).map_err(unreadable)?;
                let (top, left) = range.start().unwrap_or_default();
                for (row, column, data) in range.used_cells() {
                    grid.add((top + row as u32, left + column as u32), data)?;
                }
            }
        }
        let rows = grid.0.into_iter().map(|(number, cells)| Row { number, cells, width: None }).collect();
        tabs.push(Tab { name: format!("{name}, tab \"{tab_name}\"").into(), rows });
    }
    Ok(tabs)
}

fn unreadable(cause: impl Display) -> Error {
    Error::new(format!("this workbook can't be read: {cause}"))
        .help("save it again as .xlsx without a password, or export it as CSV")
}

/// The sizes that the archive declares are checked first, as that is quick, and then the real ones.
fn check_inflated_size(bytes: &[u8]) -> Result<()> {
    let check = |size: u128| {
        if size <= limits::INFLATED_BYTES.into() {
            return Ok(());
        }
        let limit = limits::INFLATED_BYTES / limits::MIB;
        Err(Error::new(format!(
            "this workbook inflates to {} bytes or more: the limit is {limit} MiB",
            thousands(size)
        ))
        .help("copy the cards into a new workbook, or export them as CSV"))
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    check(archive.decompressed_size().unwrap_or(0))?;
    let mut total = 0;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(unreadable)?;
        total += io::copy(&mut part.take(limits::INFLATED_BYTES + 1 - total), &mut io::sink())
            .map_err(unreadable)?;
        check(total.into())?;
    }
    Ok(())
}

#[derive(Default)]
struct Grid(BTreeMap<u32, Vec<(u32, Cell)>>);

impl Grid {
    /// Cell by cell, so that one stray cell far down doesn't allocate the rectangle up to it.
    fn stream(&mut self, workbook: &mut Xlsx<Cursor<&[u8]>>, tab: &str) -> Result<()> {
        let mut cells = workbook.worksheet_cells_reader(tab).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            self.add(cell.get_position(), &cell.get_value().clone().into())?;
        }
        Ok(())
    }

    fn add(&mut self, (row, column): (u32, u32), data: &Data) -> Result<()> {
        let text = data.to_string().trim().to_owned();
        if text.is_empty() {
            return Ok(());
        }
        let is_date = matches!(data, Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_));
        self.0.entry(row).or_default().push((column, Cell { text, is_date }));
        check_size(self.0.len(), column as usize + 1)
    }
}

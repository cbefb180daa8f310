//! Detects a workbook's format from its bytes, and reads Excel's three formats into a [`Grid`] with
//! `calamine`. It also detects formulas that have no saved value, which would otherwise read as blanks or
//! zeros.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use calamine::{Data, Reader, SheetType, SheetVisible, Xls, XlsError, XlsOptions, Xlsb, Xlsx, XlsxError};
use zip::ZipArchive;

use super::grid::{Cell, Content, Grid, Tab};
use super::open_document;
use crate::error::{Error, Result};
use crate::input::limits;
use crate::wording::thousands;

const ZIP_SIGNATURE: &[u8] = b"PK\x03\x04";
const OLD_EXCEL_SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0";

/// The zip archive that every format but `.xls` is.
pub type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

/// Whether the bytes begin like a workbook. Anything else is read as delimited text.
pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP_SIGNATURE) || bytes.starts_with(OLD_EXCEL_SIGNATURE)
}

/// Reads every tab of a workbook. `file` is its name for messages.
pub fn parse(file: &str, bytes: &[u8]) -> Result<Vec<Tab>> {
    let mut grid = Grid::new(file);
    if bytes.starts_with(OLD_EXCEL_SIGNATURE) {
        read_xls(bytes, &mut grid)?;
        return Ok(grid.tabs);
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes))
        .map_err(|cause| unreadable(format!("it is cut short or damaged ({cause})")))?;
    check_inflated_size(&mut archive)?;
    if part(&mut archive, "META-INF/manifest.xml").contains("encryption-data") {
        return Err(locked());
    }
    let has = |part: &str| archive.index_for_name(part).is_some();
    if has("content.xml") {
        open_document::read(&mut archive, &mut grid)?;
    } else if has("xl/workbook.bin") {
        read_xlsb(bytes, &mut grid)?;
    } else if has("Index/Document.iwa") {
        return Err(Error::new("this is an Apple Numbers file").help("export it to Excel or CSV"));
    } else if has("word/document.xml") {
        return Err(Error::new("this is a Word document").help("copy its table into a spreadsheet"));
    } else {
        read_xlsx(bytes, asks_to_be_recalculated(&mut archive), &mut grid)?;
    }
    Ok(grid.tabs)
}

/// The error for a damaged workbook.
pub fn unreadable(cause: impl Display) -> Error {
    Error::new(format!("this workbook can't be read: {cause}"))
        .help("save it again as .xlsx, or export it as CSV")
}

fn locked() -> Error {
    Error::new("this workbook is locked with a password").help("save a copy without one, or export it as CSV")
}

/// The text of one file in the archive, or an empty text if there is no such file.
pub fn part(archive: &mut Archive, name: &str) -> String {
    archive.by_name(name).ok().and_then(|part| io::read_to_string(part).ok()).unwrap_or_default()
}

/// Whether an `.xlsx` tells the spreadsheet to recalculate on opening, as the libraries that write workbooks
/// do.
fn asks_to_be_recalculated(archive: &mut Archive) -> bool {
    let settings = part(archive, "xl/workbook.xml");
    ["fullCalcOnLoad=\"1\"", "fullCalcOnLoad=\"true\""].iter().any(|mark| settings.contains(mark))
}

/// Refuses an archive that unpacks to more than the limit. The declared sizes are checked first, as that is
/// quick, and then the real sizes.
fn check_inflated_size(archive: &mut Archive) -> Result<()> {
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

/// The title of each tab that is not a chart, and whether the tab is hidden.
fn worksheets<'a>(workbook: &impl Reader<Cursor<&'a [u8]>>) -> Vec<(String, bool)> {
    let tabs = workbook.sheets_metadata().iter().filter(|tab| tab.typ == SheetType::WorkSheet);
    tabs.map(|tab| (tab.name.clone(), tab.visible != SheetVisible::Visible)).collect()
}

fn add(grid: &mut Grid, position: (u32, u32), data: &Data) -> Result<()> {
    let content = match data {
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => Content::Date,
        Data::Error(_) => Content::Error,
        _ => Content::Plain,
    };
    Cell::new(position, &data.to_string(), content).map_or(Ok(()), |cell| grid.add(cell))
}

fn add_uncalculated(grid: &mut Grid, position: (u32, u32)) -> Result<()> {
    Cell::new(position, "", Content::Uncalculated).map_or(Ok(()), |cell| grid.add(cell))
}

fn read_xlsx(bytes: &[u8], asks_to_be_recalculated: bool, grid: &mut Grid) -> Result<()> {
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(|cause| match cause {
        XlsxError::FileNotFound(_) => Error::new("this is a zip archive with no workbook's parts in it")
            .help("unpack it if the sheet is inside, or else save the sheet again as .xlsx"),
        cause => unreadable(cause),
    })?;
    let has_placeholders =
        asks_to_be_recalculated && all_formulas_are_0(&mut workbook).map_err(unreadable)?;
    for (title, is_hidden) in worksheets(&workbook) {
        let merges = workbook.merge_cells_by_sheet_name(&title).map_err(unreadable)?;
        let mut cells = workbook.worksheet_cells_reader(&title).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(unreadable)? {
            let data = Data::from(cell.value);
            if cell.formula.is_some() && (has_placeholders || data == Data::Empty) {
                add_uncalculated(grid, cell.pos)?;
            } else {
                add(grid, cell.pos, &data)?;
            }
        }
        grid.end_tab(&title, is_hidden, &merges)?;
    }
    Ok(())
}

/// Whether every formula's saved value is 0 or empty. A program that writes a workbook can't calculate, so it
/// may save 0 and leave the rest to the spreadsheet.
fn all_formulas_are_0(workbook: &mut Xlsx<Cursor<&[u8]>>) -> Result<bool, XlsxError> {
    for (title, _) in worksheets(workbook) {
        let mut cells = workbook.worksheet_cells_reader(&title)?;
        while let Some(cell) = cells.next_cell_with_formula_metadata()? {
            if cell.formula.is_some() && !["", "0"].contains(&Data::from(cell.value).to_string().as_str()) {
                return Ok(false);
            }
        }
    }
    Ok(true)
}

fn read_xlsb(bytes: &[u8], grid: &mut Grid) -> Result<()> {
    let mut workbook = Xlsb::new(Cursor::new(bytes)).map_err(unreadable)?;
    for (title, is_hidden) in worksheets(&workbook) {
        let merges = workbook.merge_cells_by_sheet_name(&title).map_err(unreadable)?;
        let mut cells = workbook.worksheet_cells_reader(&title).map_err(unreadable)?;
        while let Some(cell) = cells.next_cell().map_err(unreadable)? {
            add(grid, cell.get_position(), &cell.get_value().clone().into())?;
        }
        grid.end_tab(&title, is_hidden, &merges)?;
    }
    Ok(())
}

fn open_xls(bytes: &[u8]) -> Result<Xls<Cursor<&[u8]>>> {
    // This format is read as whole rectangles, empty cells and all.
    let mut options = XlsOptions::default();
    options.max_cells = limits::CELLS as usize;
    Xls::new_with_options(Cursor::new(bytes), options).map_err(|cause| match cause {
        XlsError::Password => locked(),
        XlsError::CellLimitExceeded { requested, max } => Error::new(format!(
            "this workbook's tabs span {} cells: the limit is {}",
            thousands(requested),
            thousands(max)
        ))
        .help("delete any stray cell far from the cards (Ctrl+End finds the last), or save it as .xlsx"),
        // A locked .xlsx is wrapped in the old format.
        _ if matches!(Xlsx::new(Cursor::new(bytes)), Err(XlsxError::Password)) => locked(),
        cause => unreadable(cause),
    })
}

fn read_xls(bytes: &[u8], grid: &mut Grid) -> Result<()> {
    let mut workbook = open_xls(bytes)?;
    // A program that writes a workbook saves an empty text for every formula, and the format has no other
    // sign of that.
    let mut is_calculated = false;
    for (title, _) in worksheets(&workbook) {
        let values = workbook.worksheet_range(&title).map_err(unreadable)?;
        let has_value =
            |position| values.get_value(position).is_some_and(|data| !data.to_string().is_empty());
        is_calculated |= formula_positions(&mut workbook, &title)?.into_iter().any(has_value);
    }
    for (title, is_hidden) in worksheets(&workbook) {
        let values = workbook.worksheet_range(&title).map_err(unreadable)?;
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, data) in values.used_cells() {
            add(grid, (top + row as u32, left + column as u32), data)?;
        }
        if !is_calculated {
            for position in formula_positions(&mut workbook, &title)? {
                add_uncalculated(grid, position)?;
            }
        }
        grid.end_tab(&title, is_hidden, &workbook.merge_cells_by_sheet_name(&title).map_err(unreadable)?)?;
    }
    Ok(())
}

fn formula_positions(workbook: &mut Xls<Cursor<&[u8]>>, title: &str) -> Result<Vec<(u32, u32)>> {
    let formulas = workbook.worksheet_formula(title).map_err(unreadable)?;
    let (top, left) = formulas.start().unwrap_or_default();
    Ok(formulas.used_cells().map(|(row, column, _)| (top + row as u32, left + column as u32)).collect())
}

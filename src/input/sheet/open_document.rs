//! Reads an OpenDocument workbook (`.ods`) into a [`Grid`], by streaming its XML.
//!
//! `calamine` is not used for this format: it says nothing of merged cells, and it fills the whole rectangle
//! up to a stray cell before any limit can apply.

use std::collections::HashSet;
use std::io::BufReader;

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::grid::{Cell, Content, Grid};
use super::workbook::{Archive, part, unreadable};
use crate::error::{Error, Result};

/// The most characters that a spreadsheet lets a cell hold.
const MAX_CELL_CHARS: usize = 32_767;

/// Adds every tab of the workbook to `grid`.
pub fn read(archive: &mut Archive, grid: &mut Grid) -> Result<()> {
    if !part(archive, "mimetype").contains("spreadsheet") {
        return Err(Error::new("this OpenDocument file is not a spreadsheet").help("copy its table into one"));
    }
    let mut xml = Reader::from_reader(BufReader::new(archive.by_name("content.xml").map_err(unreadable)?));
    xml.config_mut().expand_empty_elements = true;
    let mut cursor = Cursor::default();
    let mut buffer = Vec::new();
    let mut skipped = Vec::new();
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(unreadable)? {
            // Comments and drawings have paragraphs, and even tables, that are not the cell's.
            Event::Start(tag) if tag.name().0 == "office:annotation" || tag.name().0.starts_with("draw:") => {
                xml.read_to_end_into(tag.name(), &mut skipped).map_err(unreadable)?;
            }
            Event::Start(tag) => cursor.open(&tag)?,
            Event::End(tag) => cursor.close(tag.name().0, grid)?,
            Event::Text(text) => cursor.write(&text.xml10_content()),
            Event::GeneralRef(entity) => {
                cursor
                    .write(&escape::unescape(&format!("&{};", entity.xml10_content())).map_err(unreadable)?);
            }
            Event::Eof if cursor.tab.is_some() => return Err(unreadable("it ends in the middle of a tab")),
            Event::Eof => return Ok(()),
            _ => {}
        }
    }
}

/// The state of the XML reader: the tab, row and cell that it is in.
#[derive(Default)]
struct Cursor {
    /// The name of the latest style definition.
    style: Option<String>,
    /// The styles that hide a tab.
    hidden_styles: HashSet<String>,
    /// The open tab's title, and whether the tab is hidden.
    tab: Option<(String, bool)>,
    merges: Vec<Dimensions>,
    row: u32,
    /// How many equal rows the open row stands for.
    row_repeats: u32,
    column: u32,
    cell: OpenCell,
}

/// The cell whose XML is being read.
#[derive(Default)]
struct OpenCell {
    /// How many equal cells the cell stands for.
    repeats: u32,
    /// The stored value, which may differ from the text that is shown.
    value: Option<(String, Content)>,
    has_formula: bool,
    paragraphs: Vec<String>,
    is_in_paragraph: bool,
}

impl Cursor {
    /// Handles a start tag.
    fn open(&mut self, tag: &BytesStart) -> Result<()> {
        match tag.name().0 {
            "style:style" => self.style = attribute(tag, "style:name")?,
            "style:table-properties" if attribute(tag, "table:display")?.as_deref() == Some("false") => {
                self.hidden_styles.extend(self.style.take());
            }
            "table:table" => {
                let style = attribute(tag, "table:style-name")?.unwrap_or_default();
                let title = attribute(tag, "table:name")?.unwrap_or_default();
                self.tab = Some((title, self.hidden_styles.contains(&style)));
                self.row = 0;
            }
            "table:table-row" => {
                self.row_repeats = count(tag, "table:number-rows-repeated")?;
                self.column = 0;
            }
            "table:table-cell" | "table:covered-table-cell" => self.open_cell(tag)?,
            "text:p" | "text:h" => {
                self.cell.paragraphs.push(String::new());
                self.cell.is_in_paragraph = true;
            }
            "text:s" => self.write(&" ".repeat(MAX_CELL_CHARS.min(count(tag, "text:c")? as usize))),
            "text:tab" => self.write("\t"),
            "text:line-break" => self.write("\n"),
            _ => {}
        }
        Ok(())
    }

    fn open_cell(&mut self, tag: &BytesStart) -> Result<()> {
        let rows = count(tag, "table:number-rows-spanned")?;
        let columns = count(tag, "table:number-columns-spanned")?;
        if rows > 1 || columns > 1 {
            let end = (self.row.saturating_add(rows - 1), self.column.saturating_add(columns - 1));
            self.merges.push(Dimensions { start: (self.row, self.column), end });
        }
        self.cell = OpenCell {
            repeats: count(tag, "table:number-columns-repeated")?,
            value: stored_value(tag)?,
            has_formula: attribute(tag, "table:formula")?.is_some(),
            ..OpenCell::default()
        };
        Ok(())
    }

    /// Appends text to the open paragraph, if there is one.
    fn write(&mut self, text: &str) {
        let paragraph = self.cell.paragraphs.last_mut().filter(|_| self.cell.is_in_paragraph);
        if let Some(paragraph) = paragraph.filter(|paragraph| paragraph.len() < 4 * MAX_CELL_CHARS) {
            paragraph.push_str(text);
        }
    }

    /// Handles an end tag.
    fn close(&mut self, name: &str, grid: &mut Grid) -> Result<()> {
        match name {
            "text:p" | "text:h" => self.cell.is_in_paragraph = false,
            "table:table-cell" | "table:covered-table-cell" => self.close_cell(grid)?,
            "table:table-row" => self.row = self.row.saturating_add(self.row_repeats),
            "table:table" => {
                let (title, is_hidden) = self.tab.take().unwrap_or_default();
                grid.end_tab(&title, is_hidden, &std::mem::take(&mut self.merges))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn close_cell(&mut self, grid: &mut Grid) -> Result<()> {
        let OpenCell { repeats, value, has_formula, paragraphs, .. } = std::mem::take(&mut self.cell);
        let columns = self.column..self.column.saturating_add(repeats);
        self.column = columns.end;
        let (text, content) = match value {
            Some(value) => value,
            None if has_formula && paragraphs.is_empty() => (String::new(), Content::Uncalculated),
            None => (paragraphs.join("\n"), Content::Plain),
        };
        let Some(cell) = Cell::new((self.row, columns.start), &text, content) else { return Ok(()) };
        for row in self.row..self.row.saturating_add(self.row_repeats) {
            for column in columns.clone() {
                grid.add(Cell { column, origin: (row, column), ..cell.clone() })?;
            }
        }
        Ok(())
    }
}

/// The value in a cell's attributes. `None` means that its paragraphs are its value, as they are for an error
/// such as `#REF!`.
fn stored_value(tag: &BytesStart) -> Result<Option<(String, Content)>> {
    for name in ["office:value-type", "calcext:value-type"] {
        if attribute(tag, name)?.as_deref() == Some("error") {
            return Ok(None);
        }
    }
    if let Some(number) = attribute(tag, "office:value")? {
        return Ok(Some((number.parse::<f64>().map_err(unreadable)?.to_string(), Content::Plain)));
    }
    let others = [
        ("office:date-value", Content::Date),
        ("office:time-value", Content::Date),
        ("office:boolean-value", Content::Plain),
        ("office:string-value", Content::Plain),
    ];
    for (name, content) in others {
        if let Some(value) = attribute(tag, name)? {
            return Ok(Some((value, content)));
        }
    }
    Ok(None)
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>> {
    let Some(attribute) = tag.try_get_attribute(name).map_err(unreadable)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(unreadable)?.into_owned()))
}

/// Reads an attribute that counts repeats or spans. The default is 1.
fn count(tag: &BytesStart, name: &str) -> Result<u32> {
    attribute(tag, name)?.map_or(Ok(1), |count| Ok(count.parse::<u32>().map_err(unreadable)?.max(1)))
}

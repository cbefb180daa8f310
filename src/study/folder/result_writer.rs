//! The stream that a result file is written to. For a CSV table it also records which cells are numbers and which
//! are text, because the file itself can't show that: `007` may be a card's name.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

/// The most cells that a table may have and still get a tab in the workbook, which is built in memory.
pub const MAX_TAB_CELLS: u64 = 100_000;

/// Where one result file is written. It also notes which cells of a table are numbers, for the workbook.
pub struct ResultWriter<'a> {
    out: &'a mut dyn Write,
    /// `None` unless the file is a table for the workbook.
    pub(super) shape: Option<TableShape>,
}

impl<'a> ResultWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self { out, shape: None }
    }

    /// Marks the file as a CSV table for the workbook. Each row that is written must be added to the shape too.
    pub fn as_table(&mut self) -> (&mut dyn Write, &mut TableShape) {
        (&mut *self.out, self.shape.insert(TableShape::default()))
    }
}

impl Write for ResultWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// What a cell of a CSV file holds. Its value is the letter that stands for it in the manifest.
#[derive(Clone, Copy)]
#[repr(u8)]
pub enum CellKind {
    Number = b'n',
    Text = b't',
    /// Text behind an apostrophe, which keeps a spreadsheet from misreading it and is no part of it.
    GuardedText = b'g',
}

/// The size of a CSV table and the kind of each of its cells. The header counts as a row.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct TableShape {
    pub rows: u64,
    cells: u64,
    /// Runs of rows that are alike: how many rows, and a letter for each cell. Empty if the table is too large.
    kinds: Vec<(usize, String)>,
}

impl TableShape {
    pub fn add_row(&mut self, kinds: &[CellKind]) {
        self.rows += 1;
        self.cells += kinds.len() as u64;
        if self.is_too_large() {
            return self.kinds.clear();
        }
        let letters = kinds.iter().map(|&kind| char::from(kind as u8));
        match self.kinds.last_mut() {
            Some((count, last)) if last.chars().eq(letters.clone()) => *count += 1,
            _ => self.kinds.push((1, letters.collect())),
        }
    }

    pub fn is_too_large(&self) -> bool {
        self.cells > MAX_TAB_CELLS
    }

    /// The kinds of each row's cells.
    pub fn kinds(&self) -> impl Iterator<Item = impl Iterator<Item = CellKind>> {
        let kind = |letter: u8| {
            let mut others = [CellKind::Number, CellKind::GuardedText].into_iter();
            others.find(|&kind| kind as u8 == letter).unwrap_or(CellKind::Text)
        };
        let rows = self.kinds.iter().flat_map(|(count, letters)| std::iter::repeat_n(letters, *count));
        rows.map(move |letters| letters.bytes().map(kind))
    }
}

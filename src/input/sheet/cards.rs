//! Decides which tabs and rows hold cards, and gathers the cards with all of their errors and notes. The
//! game's [`Schema`] turns each row into keys.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::grid::Tab;
use super::header::{has_numbers, headers_in};
use super::notes::Notes;
use super::schema::{NAME, ReadRow, Schema};
use super::sections::{self, Section};
use super::summary_rows::{self, SummaryStatus};
use super::{CardCheck, Entry, HIDDEN, Sheet};
use crate::error::{Error, Errors, Place, Result};
use crate::input::{Node, Table, Value, text};

/// One row that was read as a card.
struct ReadCard {
    name: String,
    /// The table that the card belongs in, such as `combatants`.
    table: &'static str,
    keys: Table,
    entry: Entry,
    /// Whether the card plays only where a scenario names it.
    is_hidden: bool,
}

/// Collects the cards, notes and errors of one file, tab by tab.
struct CardReader {
    schema: Arc<Schema>,
    check: CardCheck,
    cards: Vec<ReadCard>,
    notes: Notes,
    errors: Errors,
}

/// Reads the cards of all tabs. Hidden tabs count as visible where no visible tab has a card.
pub fn read(file: &str, mut tabs: Vec<Tab>, schema: &Arc<Schema>, check: CardCheck) -> Result<Sheet> {
    let mut sections: Vec<Vec<Section>> = tabs.iter_mut().map(|tab| sections::take(tab, schema)).collect();
    for of_a_tab in &mut sections {
        of_a_tab.retain(|section| !section.entries.is_empty());
    }
    let in_view =
        || tabs.iter().zip(&sections).filter(|(tab, _)| !tab.is_hidden).flat_map(|(_, sections)| sections);
    // The cards may lie hidden behind a tab that only shows them off.
    let nothing_in_view = in_view().next().is_none();
    let distinctive = in_view().filter(|section| section.header.is_distinctive());
    let defined: HashSet<String> =
        distinctive.flat_map(|section| &section.entries).filter_map(|entry| entry.name().ok()).collect();

    let mut reader = CardReader::new(schema.clone(), check);
    for (tab, sections) in tabs.iter().zip(sections) {
        if tab.is_hidden && !nothing_in_view {
            reader.read_hidden_tab(tab, sections);
            continue;
        }
        reader.note_rows_above_the_header(tab, sections.first());
        for section in sections {
            if reader.is_a_deck_list(&section, &defined) {
                reader.skip_deck_list(tab, &section);
            } else {
                reader.read_section(section);
            }
        }
    }
    if reader.cards.is_empty() && reader.errors.is_empty() {
        return Err(no_cards(file, &tabs, schema));
    }
    reader.finish(file)
}

impl CardReader {
    fn new(schema: Arc<Schema>, check: CardCheck) -> Self {
        Self { schema, check, cards: Vec::new(), notes: Notes::default(), errors: Errors::default() }
    }

    /// Adds a note or an error for the rows of a tab that are under no header. `first` is the tab's first
    /// section.
    fn note_rows_above_the_header(&mut self, tab: &Tab, first: Option<&Section>) {
        let remark = match (first, sections::missing_name_column_error(tab, &self.schema)) {
            (None, Some(error)) if !tab.is_hidden => return self.errors.push(error),
            (None, _) if !tab.rows.is_empty() => {
                format!(
                    "{} was skipped: it has no header row with `name` and {}.",
                    tab.name, self.schema.required_columns
                )
            }
            (Some(section), _) if tab.rows.iter().any(|row| row.cells.len() > 2 && has_numbers(row)) => {
                let row = section.header.row.number + 1;
                format!("In {}, the rows above the header in row {row} were skipped.", tab.name)
            }
            _ => return,
        };
        self.notes.remarks.insert(remark);
    }

    /// Whether a section is a deck list or an index: it has no distinctive column, and one of its rows either
    /// names a card in `defined` or fails to read as a card.
    fn is_a_deck_list(&self, section: &Section, defined: &HashSet<String>) -> bool {
        let is_no_new_card = |entry: &Entry| {
            let mut errors = Errors::default();
            (self.schema.read)(entry, &mut errors);
            !errors.is_empty() && !entry.has_only_a_name()
                || entry.name().is_ok_and(|name| defined.contains(&name))
        };
        !section.header.is_distinctive() && !defined.is_empty() && section.entries.iter().any(is_no_new_card)
    }

    fn skip_deck_list(&mut self, tab: &Tab, section: &Section) {
        let row = &section.header.row;
        let noun = self.schema.noun;
        self.notes.remarks.insert(format!(
            "In {}, the list under {} (row {}) was skipped, as it doesn't define {noun}s.",
            tab.name,
            headers_in(row),
            row.number + 1
        ));
    }

    /// Keeps the valid cards of a hidden tab as hidden cards. Designers keep old versions and scraps in such
    /// tabs, so their errors are ignored.
    fn read_hidden_tab(&mut self, tab: &Tab, sections: Vec<Section>) {
        let before = self.cards.len();
        for section in sections {
            let mut errors = Errors::default();
            section.header.check(&mut errors);
            if errors.is_empty() {
                for entry in section.entries {
                    self.keep_hidden(entry);
                }
            }
        }
        let outcome = if self.cards.len() > before {
            format!("its {}s play only where a scenario names them", self.schema.noun)
        } else {
            "it was skipped".to_owned()
        };
        self.notes.remarks.insert(format!("{} is hidden, so {outcome}.", tab.name));
    }

    /// Keeps a row as a hidden card if it is a valid card, and otherwise drops it.
    fn keep_hidden(&mut self, entry: Entry) {
        let mut errors = Errors::default();
        let reading = (self.schema.read)(&entry, &mut errors);
        if let (Ok(name), ReadRow::Card(table, keys), true) = (entry.name(), reading, errors.is_empty()) {
            let card = ReadCard { name, table, keys, entry, is_hidden: true };
            let mut alone = Table::default();
            alone.set(&[table, &card.name], card.node());
            if (self.check)(&alone).is_ok() {
                self.cards.push(card);
            }
        }
    }

    fn read_section(&mut self, section: Section) {
        section.header.check(&mut self.errors);
        self.notes.record_header(&section.header);
        let likenesses = summary_rows::classify(&section.entries);
        for (entry, likeness) in section.entries.into_iter().zip(likenesses) {
            if self.errors.keep(entry.check_width()).is_some() {
                self.read_row(entry, likeness);
            }
        }
    }

    /// Takes one row as a heading, a summary, a card that is left out, or a card.
    fn read_row(&mut self, entry: Entry, likeness: SummaryStatus) {
        let label = entry
            .merged_heading()
            .or(entry.raw_cell(NAME))
            .map_or(String::new(), |cell| cell.text.to_string());
        let can_stand_alone = self.schema.bare_name.is_some() && label.contains(char::is_alphanumeric);
        if entry.merged_heading().is_some() || entry.has_only_a_name() && !can_stand_alone {
            return self.notes.headings.push(label);
        }
        let mut errors = Errors::default();
        let ReadRow::Card(table, keys) = (self.schema.read)(&entry, &mut errors) else {
            if !label.is_empty() {
                self.notes.left_out.push(label);
            }
            return;
        };
        if likeness == SummaryStatus::Summary || likeness == SummaryStatus::NamedLikeOne && !errors.is_empty()
        {
            self.notes.summaries.push(label);
            return self.keep_hidden(entry);
        }
        let name = self.errors.keep(entry.name());
        for error in errors {
            let is_in_row =
                matches!(error.place(), Some(Place::Cell { row, .. }) if *row == entry.row.number);
            self.errors.push(match &name {
                Some(name) if is_in_row => error.note(format!("in the {} `{name}`", self.schema.noun)),
                _ => error,
            });
        }
        let Some(name) = name else { return };
        if likeness == SummaryStatus::NamedLikeOne {
            self.notes.named_like_summaries.push(name.clone());
        }
        if entry.has_only_a_name() {
            self.notes.bare_names.push(name.clone());
        }
        self.notes.record_card(&name, &entry, &keys);
        self.cards.push(ReadCard { name, table, keys, entry, is_hidden: false });
    }

    /// Checks for duplicate names, and builds the sheet. A hidden card gives way to another card of its name.
    fn finish(mut self, file: &str) -> Result<Sheet> {
        let at = Place::whole(file);
        let noun = self.schema.noun;
        let shown: HashSet<String> = self
            .cards
            .iter()
            .filter(|card| !card.is_hidden)
            .map(|card| text::normalize_name(&card.name).into())
            .collect();
        let mut tables: IndexMap<&str, Table> =
            self.schema.tables.iter().map(|table| (*table, Table::default())).collect();
        let mut entries = IndexMap::new();
        for card in self.cards {
            let first = tables.values().find_map(|cards| cards.get(&card.name));
            if card.is_hidden && (first.is_some() || shown.contains(&*text::normalize_name(&card.name))) {
                continue;
            }
            if let Some(first) = first {
                let cause = format!("two {noun}s are named `{}`; the first is at {}", card.name, first.at);
                self.errors
                    .push(card.entry.place(NAME).error(cause).help("rename one, or keep only one row"));
                continue;
            }
            tables.entry(card.table).or_default().insert(&card.name, card.node());
            entries.insert(card.name, card.entry);
        }
        let mut all = Table::default();
        for (table, cards) in tables {
            all.insert(table, Node::new_table(cards, &at));
        }
        if !self.errors.is_empty() {
            self.errors.keep((self.check)(&all));
        }
        self.errors.into_result()?;
        let unread = self.notes.unread(file, &self.schema);
        Ok(Sheet { tables: all, entries, notes: self.notes.sentences(file, &self.schema), unread })
    }
}

impl ReadCard {
    /// The card's keys as a table, placed at its name's cell.
    fn node(&self) -> Node {
        let mut keys = self.keys.clone();
        let at = self.entry.place(NAME);
        if self.is_hidden {
            keys.insert(HIDDEN, Node { value: Value::Flag(true), at: at.clone() });
        }
        Node::new_table(keys, &at)
    }
}

/// The error for a file without cards. It quotes the fullest early row, which is likely the header.
fn no_cards(file: &str, tabs: &[Tab], schema: &Schema) -> Error {
    let early_rows = tabs.iter().flat_map(|tab| tab.rows.iter().take(10));
    let likely_header = early_rows.min_by_key(|row| std::cmp::Reverse(row.unmerged().count()));
    let seen =
        likely_header.map_or(String::new(), |row| format!("; the headers seem to be {}", headers_in(row)));
    let (noun, needs) = (schema.noun, schema.required_columns);
    Place::whole(file)
        .error(format!("no {noun}s were found{seen}"))
        .help(format!("put a {noun} in each row, under a header row with `name` and {needs}"))
}

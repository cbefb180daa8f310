//! Gathers what was skipped or ignored while a sheet was read, and words it as one sentence for each kind, so
//! that nothing is dropped silently.

use indexmap::IndexSet;

use super::Entry;
use super::header::{Header, for_message};
use super::schema::Schema;
use crate::input::{Table, text};
use crate::wording::{counted, listed};

const WITHOUT_ABILITY: &str = "played without an ability";

/// Whether a note says that the cards that were played may not be the ones that the designer wrote. Notes are stored with
/// the results as plain sentences, so this goes by their words.
pub fn undermines_the_result(note: &str) -> bool {
    note.contains(WITHOUT_ABILITY)
}

/// In a header, these mark a column that says in words what a card does.
const PROSE_WORDS: [&str; 13] = [
    "ability",
    "abilities",
    "text",
    "wording",
    "rule",
    "rules",
    "description",
    "effect",
    "effects",
    "power",
    "special",
    "skill",
    "keywords",
];
/// In a header, these mark a column whose words say nothing of the rules.
const FLAVOUR_WORDS: [&str; 5] = ["flavor", "flavour", "art", "image", "lore"];

/// The names of the rows and columns that need a note, by kind.
#[derive(Default)]
pub struct Notes {
    /// Whole sentences, each about one tab or header.
    pub remarks: IndexSet<String>,
    /// Rows that were skipped as headings.
    pub headings: Vec<String>,
    /// Rows with only a name that were played, as in a roster.
    pub bare_names: Vec<String>,
    /// Rows such as `Total` that were not played.
    pub summaries: Vec<String>,
    /// Rows that were played although they are named like a summary.
    pub named_like_summaries: Vec<String>,
    /// Cards with no copies.
    pub left_out: Vec<String>,
    unread_columns: IndexSet<String>,
    /// The headers over the prose of the cards in `without_ability`.
    prose_columns: IndexSet<String>,
    /// Cards that have prose but no effect that the game can play.
    without_ability: Vec<String>,
}

impl Notes {
    /// Records the unread columns of a header.
    pub fn record_header(&mut self, header: &Header) {
        self.unread_columns.extend(header.unread().map(|cell| for_message(&cell.text)));
        for (loser, winner) in header.outranked() {
            let (tab, loser, winner) = (&header.tab, &loser.text, &winner.text);
            self.remarks.insert(format!(
                "In {tab}, `{winner}` and `{loser}` could mean the same; `{winner}` was read."
            ));
        }
    }

    /// Records a card's unread cells, and whether it has prose in place of an ability.
    pub fn record_card(&mut self, name: &str, entry: &Entry, keys: &Table) {
        let lacks_ability = entry.header.schema.ability.is_some_and(|key| keys.get(key).is_none());
        let mut has_prose = false;
        for (header, cell) in entry.unread() {
            if lacks_ability && is_prose(&header, &cell.text) {
                has_prose = true;
                self.prose_columns.insert(format!("`{header}`"));
            }
            self.unread_columns.insert(header);
        }
        if has_prose {
            self.without_ability.push(name.to_owned());
        }
    }

    /// Words all notes except those on unread columns, which [`UnreadColumns::notes`] words.
    pub fn sentences(self, file: &str, schema: &Schema) -> Vec<String> {
        let mut sentences = Vec::new();
        let mut say = |names: &[String], noun: &str, outcome: &str| {
            if !names.is_empty() {
                let count = counted(names.len(), noun);
                let verb = if names.len() == 1 { "was" } else { "were" };
                let names = listed(names.iter().map(|name| for_message(name)), "and", 8);
                sentences.push(format!("In {file}, {count} {verb} {outcome}: {names}."));
            }
        };
        let prose = listed(&self.prose_columns, "or", 4);
        let key = schema.ability.unwrap_or_default();
        let no_ability = format!("{WITHOUT_ABILITY}, because {prose} is prose and `{key}` is not filled in");
        say(&self.without_ability, schema.noun, &no_ability);
        say(&self.summaries, "row", "taken for a summary of other rows, and not ranked");
        say(&self.named_like_summaries, "row", "played, though named like a summary");
        say(&self.headings, "row", "skipped, as a row with only a name is taken for a heading");
        let bare = format!("played as {}, having only a name", schema.bare_name.unwrap_or_default());
        say(&self.bare_names, "row", &bare);
        say(&self.left_out, schema.noun, "left out, having no copies");
        sentences.extend(self.remarks);
        sentences
    }

    pub fn unread(&self, file: &str, schema: &Schema) -> UnreadColumns {
        UnreadColumns { file: file.to_owned(), columns: self.unread_columns.clone(), advice: schema.advice }
    }
}

/// The columns that the game doesn't read.
pub struct UnreadColumns {
    file: String,
    columns: IndexSet<String>,
    /// The sheet's [`Schema::advice`].
    advice: &'static [(&'static [&'static str], &'static str)],
}

impl UnreadColumns {
    /// Drops a column that was read after all. `header` is in lower case.
    pub fn forget(&mut self, header: &str) {
        self.columns.retain(|column| text::normalize_keyword(column) != header);
    }

    /// Sentences on the unread columns, other than the `read_elsewhere` ones that a command reads itself.
    pub fn notes(&self, read_elsewhere: &[&str]) -> Vec<String> {
        let columns: Vec<_> = self
            .columns
            .iter()
            .filter(|header| !read_elsewhere.contains(&&*text::normalize_keyword(header)))
            .collect();
        let mut sentences = Vec::new();
        if !columns.is_empty() {
            sentences.push(format!(
                "{} has columns that were not used: {}.",
                self.file,
                listed(&columns, "and", 20)
            ));
        }
        for column in columns {
            let advice =
                self.advice.iter().find(|(headers, _)| headers.contains(&&*text::normalize_keyword(column)));
            sentences.extend(advice.map(|(_, advice)| format!("`{column}` is not read: {advice}.")));
        }
        sentences
    }
}

/// Whether a cell under this header says in words what a card does.
pub(super) fn is_prose(header: &str, cell: &str) -> bool {
    let header = text::normalize_keyword(header);
    let has = |known: &[&str]| {
        header.split(|letter: char| !letter.is_alphabetic()).any(|word| known.contains(&word))
    };
    let says_something =
        cell.contains(char::is_alphabetic) && !["none", "n/a"].contains(&&*text::normalize_keyword(cell));
    has(&PROSE_WORDS) && !has(&FLAVOUR_WORDS) && says_something
}

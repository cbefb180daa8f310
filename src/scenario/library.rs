//! Loads the strategy files and card sheets that a scenario names. Each is read once, and a copy goes into
//! the results as [`StoredInputs`], so that the results can be replayed after the files have changed or gone.

use std::any::Any;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::built_in;
use crate::error::{Place, Result, Source};
use crate::game::{Description, Sheet, SheetSupport};
use crate::input::sheet::Entry;
use crate::input::{Node, Table, limits, parse_toml, read_toml, text};
use crate::strategy::Strategy;
use crate::strategy::learned::LearnerVersion;

/// The strategies written in Rust, by the names that scenarios use for them.
pub type Plugins = IndexMap<String, Arc<dyn Strategy>>;

/// Copies of the strategies and card sheets that a scenario names, by those names, as `run.json` holds them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StoredInputs {
    pub strategies: IndexMap<String, Json>,
    pub sheets: IndexMap<String, Json>,
}

/// The files that a scenario has loaded so far, and what else reading a scenario needs from outside its keys.
#[derive(Clone)]
pub struct Library {
    pub plugins: Plugins,
    /// The version of the learner, which is part of the key that finds a stored player. `None` stands for this
    /// program's own.
    pub learner_version: Option<LearnerVersion>,
    /// The briefly trained expert of the scenario that this one is a variant of, so that it need not train
    /// again for each variant. It is a `Learner` with its type erased.
    pub brief_expert: Option<Arc<dyn Any + Send + Sync>>,
    strategies: IndexMap<String, Node>,
    sheets: IndexMap<String, Node>,
    /// The file behind each name that is a path.
    paths: HashMap<String, PathBuf>,
    /// Whether the library was made from stored copies, in which case no file may be read.
    is_sealed: bool,
    /// Sentences for the user about what was skipped or assumed in the input.
    pub notes: Vec<String>,
    pub files_read: Vec<PathBuf>,
    /// The sheet row of each card, by the card's name.
    pub rows: IndexMap<String, Entry>,
    /// The file name and bytes of each sheet that has been read.
    pub sheet_files: Vec<(String, Arc<[u8]>)>,
    /// The headers of columns that the command reads from the rows itself, which are not reported as ignored.
    pub command_columns: &'static [&'static str],
}

impl Library {
    pub fn new(plugins: &Plugins) -> Self {
        Self {
            plugins: plugins.clone(),
            learner_version: None,
            brief_expert: None,
            strategies: IndexMap::new(),
            sheets: IndexMap::new(),
            paths: HashMap::new(),
            is_sealed: false,
            notes: Vec::new(),
            files_read: Vec::new(),
            rows: IndexMap::new(),
            sheet_files: Vec::new(),
            command_columns: &[],
        }
    }

    /// A library that serves only the stored copies and the built-in files. Errors in a copy point at `at`.
    pub fn from_stored(stored: &StoredInputs, at: &Place, plugins: &Plugins) -> Self {
        let nodes = |files: &IndexMap<String, Json>| {
            files.iter().map(|(name, json)| (name.clone(), Node::from_json(json, at))).collect()
        };
        Self {
            strategies: nodes(&stored.strategies),
            sheets: nodes(&stored.sheets),
            is_sealed: true,
            ..Self::new(plugins)
        }
    }

    /// Whether the scenario was accepted once already: it comes from a result folder, or varies another scenario.
    pub fn is_sealed(&self) -> bool {
        self.is_sealed
    }

    /// Adds a note for the user, unless the same note is there already.
    pub fn add_note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn stored(&self) -> StoredInputs {
        let json = |files: &IndexMap<String, Node>| {
            files.iter().map(|(name, node)| (name.clone(), node.to_json())).collect()
        };
        StoredInputs { strategies: json(&self.strategies), sheets: json(&self.sheets) }
    }

    /// The keys of one of the game's built-in priority lists, or `None` if it has none of that name.
    pub fn built_in_strategy(&mut self, game: &Description, name: &str) -> Result<Option<Node>> {
        let lists: Vec<_> = game.priority_lists.iter().map(|(name, text)| (*name, &**text)).collect();
        let Some((name, file)) = built_in::find(&lists, name) else { return Ok(None) };
        if !self.strategies.contains_key(name) {
            self.strategies.insert(name.to_owned(), parse_toml(Source::in_memory(name, file))?);
        }
        Ok(self.strategies.get(name).cloned())
    }

    /// The keys of the strategy file whose path is the text of `named`.
    pub fn strategy_file(&mut self, named: &Node) -> Result<Node> {
        let (name, path) = self.locate(named, "strategy")?;
        if !self.strategies.contains_key(name) {
            self.check_readable(named, &path)?;
            let keys = read_toml(&path)?;
            self.notes.extend(keys.encoding_note());
            self.strategies.insert(name.to_owned(), keys);
            self.files_read.push(path);
        }
        Ok(self.strategies[name].clone())
    }

    /// The tables of cards in the sheet that `named` names. `other_cards` holds the cards defined elsewhere
    /// in the scenario, which can affect how the sheet is read.
    pub fn sheet(&mut self, sheets: &dyn SheetSupport, named: &Node, other_cards: &Table) -> Result<Node> {
        let (name, path) = self.locate(named, "cards")?;
        if !self.sheets.contains_key(name) {
            let built_in = built_in::find(built_in::SHEETS, name).filter(|(name, _)| {
                self.is_sealed || built_in::is_reserved_sheet_name(name) || !path.is_file()
            });
            let (file, bytes): (String, Arc<[u8]>) = match built_in {
                Some((name, file)) => (name.to_owned(), file.as_bytes().into()),
                None if let Some(own) = sheets.built_in_sheet(name) => {
                    (name.to_owned(), own.as_bytes().into())
                }
                None => {
                    self.check_readable(named, &path)?;
                    self.files_read.push(path.clone());
                    let file = path.display().to_string();
                    match self.sheet_files.iter().find(|(known, _)| *known == file) {
                        Some(already_read) => already_read.clone(),
                        None => (file, text::read_bytes(&path, limits::SHEET_BYTES)?.into()),
                    }
                }
            };
            let sheet = sheets.read(&file, &bytes, other_cards);
            if self.sheet_files.iter().all(|(known, _)| *known != file) {
                self.sheet_files.push((file, bytes));
            }
            let Sheet { tables, entries, notes, unread } = sheet.map_err(|error| error.at(&named.at))?;
            if built_in.is_none() {
                self.notes.extend(notes.into_iter().chain(unread.notes(self.command_columns)));
            }
            self.rows.extend(entries);
            self.sheets.insert(name.to_owned(), Node::new_table(tables, &named.at));
        }
        Ok(self.sheets[name].clone())
    }

    /// The cards of the named sheets, skipping any sheet that has an error. The library keeps only the
    /// sheets' bytes, because a file may be a pipe that can't be read twice.
    pub fn preview_cards<'a>(
        &mut self,
        sheets: &dyn SheetSupport,
        all_named: impl Iterator<Item = &'a Node>,
        other_cards: &Table,
    ) -> Table {
        let mut scratch = self.clone();
        let mut cards = Table::default();
        for sheet in all_named.filter_map(|named| scratch.sheet(sheets, named, other_cards).ok()) {
            if let Ok(tables) = sheet.table("cards") {
                cards.overlay(tables);
            }
        }
        self.sheet_files = scratch.sheet_files;
        cards
    }

    /// Returns the name in `named` and the path that it leads to. A path is relative to where it was written,
    /// so one name could mean two files, which is an error.
    fn locate<'a>(&mut self, named: &'a Node, key: &str) -> Result<(&'a str, PathBuf)> {
        let name = named.text(key)?;
        let path = named.at.folder().join(name.replace('\\', "/"));
        let first = self.paths.entry(name.to_owned()).or_insert_with(|| path.clone());
        if *first != path && first.canonicalize().ok() != path.canonicalize().ok() {
            let cause = format!("`{name}` stands for both {} and {}", first.display(), path.display());
            return Err(named.at.error(cause).help(format!("write one of them as ./{name}")));
        }
        Ok((name, path))
    }

    fn check_readable(&self, named: &Node, path: &std::path::Path) -> Result<()> {
        if self.is_sealed {
            return Err(named
                .at
                .error(format!("these results hold no copy of `{}`", named.label()))
                .help("run the scenario again"));
        }
        if !path.exists() {
            return Err(named.at.error(format!("there is no file {}", path.display())).help(
                "a path in a scenario is relative to the scenario, and one on the command line to the working directory",
            ));
        }
        Ok(())
    }
}

//! The strategies and card sheets that a scenario names. Each is read once, and a copy goes into the
//! results, so that they can be replayed after the files have changed or gone.

use std::any::Any;
use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::built_in;
use crate::error::{Place, Result, Source};
use crate::game::{Description, Sheet, Sheets};
use crate::input::sheet::Entry;
use crate::input::{Node, Table, limits, parse_toml, read_toml, text};
use crate::strategy::Strategy;
use crate::strategy::learned::Edition;

pub type Plugins = IndexMap<String, Arc<dyn Strategy>>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stored {
    pub strategies: IndexMap<String, Json>,
    pub sheets: IndexMap<String, Json>,
}

#[derive(Clone)]
pub struct Library {
    pub plugins: Plugins,
    /// Of the learned players.
    pub edition: Edition,
    /// That of the scenario which this one varies, so that it needn't practise for each variant.
    pub brief_expert: Option<Arc<dyn Any + Send + Sync>>,
    strategies: IndexMap<String, Node>,
    sheets: IndexMap<String, Node>,
    /// The file behind each name that is a path.
    paths: HashMap<String, PathBuf>,
    /// The scenario comes from a result folder, so no file is read.
    is_sealed: bool,
    pub notes: Vec<String>,
    pub files_read: Vec<PathBuf>,
    pub rows: IndexMap<String, Entry>,
    pub sheet_files: Vec<(String, Arc<[u8]>)>,
    /// Headers that the command reads from the rows itself, so that they are not said to be left alone.
    pub own_columns: &'static [&'static str],
}

impl Library {
    pub fn new(plugins: &Plugins) -> Self {
        let (strategies, sheets, paths, notes, files_read, rows) = Default::default();
        Self {
            plugins: plugins.clone(),
            edition: Edition::current(),
            brief_expert: None,
            strategies,
            sheets,
            paths,
            is_sealed: false,
            notes,
            files_read,
            rows,
            sheet_files: Vec::new(),
            own_columns: &[],
        }
    }

    pub fn from_stored(stored: &Stored, at: &Place, plugins: &Plugins) -> Self {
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

    /// Each is said once.
    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn stored(&self) -> Stored {
        let json = |files: &IndexMap<String, Node>| {
            files.iter().map(|(name, node)| (name.clone(), node.to_json())).collect()
        };
        Stored { strategies: json(&self.strategies), sheets: json(&self.sheets) }
    }

    pub fn built_in_strategy(&mut self, game: &Description, name: &str) -> Result<Option<Node>> {
        let Some((name, file)) = built_in::find(game.lists, name) else { return Ok(None) };
        if !self.strategies.contains_key(name) {
            self.strategies.insert(name.to_owned(), parse_toml(Source::loose(name, file))?);
        }
        Ok(self.strategies.get(name).cloned())
    }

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

    /// The sheet's tables of cards.
    pub fn sheet(&mut self, sheets: &dyn Sheets, named: &Node, own: &Table) -> Result<Node> {
        let (name, path) = self.locate(named, "cards")?;
        if !self.sheets.contains_key(name) {
            let built_in = built_in::find(built_in::SHEETS, name)
                .filter(|(name, _)| self.is_sealed || built_in::is_reserved(name) || !path.is_file());
            let (file, bytes): (String, Arc<[u8]>) = match built_in {
                Some((name, file)) => (name.to_owned(), file.as_bytes().into()),
                None if let Some(own) = sheets.own_sheet(name) => (name.to_owned(), own.as_bytes().into()),
                None => {
                    self.check_readable(named, &path)?;
                    self.files_read.push(path.clone());
                    let file = path.display().to_string();
                    let glanced_at = self.sheet_files.iter().find(|(known, _)| *known == file).cloned();
                    let read = || Ok((file, text::read_bytes(&path, limits::SHEET_BYTES)?.into()));
                    glanced_at.map_or_else(read, Ok)?
                }
            };
            let sheet = sheets.read(&file, &bytes, own);
            if self.sheet_files.iter().all(|(known, _)| *known != file) {
                self.sheet_files.push((file, bytes));
            }
            let Sheet { tables, entries, notes, unread } = sheet.map_err(|error| error.at(&named.at))?;
            if built_in.is_none() {
                self.notes.extend(notes.into_iter().chain(unread.notes(self.own_columns)));
            }
            self.rows.extend(entries);
            self.sheets.insert(name.to_owned(), Node::new_table(tables, &named.at));
        }
        Ok(self.sheets[name].clone())
    }

    /// The cards of those of these sheets that can be read. Only their bytes are kept, as a file may be a pipe.
    pub fn glance_at<'a>(
        &mut self,
        sheets: &dyn Sheets,
        all_named: impl Iterator<Item = &'a Node>,
        own: &Table,
    ) -> Table {
        let (mut scratch, mut cards) = (self.clone(), Table::default());
        for sheet in all_named.filter_map(|named| scratch.sheet(sheets, named, own).ok()) {
            sheet.table("cards").into_iter().for_each(|tables| cards.overlay(tables));
        }
        self.sheet_files = scratch.sheet_files;
        cards
    }

    /// A path is relative to where it was written, so one name could mean two files.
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

//! From what users type to a checked [`Scenario`]: sweeps, families and overrides become a list of matchups
//! with compiled strategies. Everything that can fail has failed before the first game.

mod building;
pub mod built_in;
mod document;
mod expansion;
mod games;
mod library;
mod lineup;
mod outline;
mod resolve;
mod script;
mod set;
mod settings;
mod sides;
mod strategies;
mod sweep;
mod tuning;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::error::Result;
use crate::game::Description;
use crate::input::sheet::Entry;
use crate::input::{Node, Table};
use crate::playing::Dealing;
pub use building::{Build, BuildPool, Building, Wish};
pub use document::Document;
pub use expansion::WITH;
pub use games::{GAMES, GameKind, find_game, game_of};
pub use library::{Library, Plugins, Stored};
pub use lineup::change::Change;
pub use lineup::{Lineup, ReadyMatchup};
pub use outline::{Matchup, Outline, Skill, StrategyOutline};
pub use script::SCRIPT;
pub use set::{RatedSet, Rating};
pub use settings::is_a_table_of_cards;
pub use strategies::{DEFAULT_STRATEGY, SEARCH};
pub use tuning::{Aim, Tuning, in_millionths};

pub struct Scenario {
    pub game: &'static Description,
    /// The scenario's keys, with the command line's laid over them.
    pub keys: Node,
    /// The strategies and card sheets that the keys name.
    pub stored: Stored,
    pub outline: Outline,
    /// One for each sweep point.
    pub lineups: Vec<Arc<dyn Lineup>>,
    pub tuning: Tuning,
    /// What was skipped, left alone or added in the input, in whole sentences.
    pub notes: Vec<String>,
    /// The row of each card that was read from a sheet, with its cells' places and its unread columns.
    pub rows: IndexMap<String, Entry>,
    /// The sheets as they were read, each with the name that places in it have.
    pub sheet_files: Vec<(String, Arc<[u8]>)>,
    /// Every file that was read: the scenario's own, its sheets and its strategies.
    pub inputs: Vec<PathBuf>,
    plugins: Plugins,
}

impl Scenario {
    pub fn read(keys: Node, mut library: Library) -> Result<Self> {
        let keys = script::taken_in(keys, &mut library)?;
        match script::named_in(keys.table("a scenario")?)? {
            Some((script, _)) => script::resolve(*script, keys, library),
            None => games::game_of(&keys)?.resolve(keys, library),
        }
    }

    /// The scenario as it would be had the user typed other keys. It reads no file again.
    pub fn varied(&self, vary: impl FnOnce(&mut Document) -> Result<()>) -> Result<Self> {
        let mut document = Document { name: String::new(), keys: self.keys.clone() };
        vary(&mut document)?;
        let mut library = Library::from_stored(&self.stored, &self.keys.at, &self.plugins);
        library.brief_expert = self.lineups[0].brief_expert();
        Self::read(document.keys, library)
    }

    /// Its `keys`, with the files that they name written into them, so that they run anywhere.
    pub fn standing_alone(&self, mut keys: Table) -> Result<Node> {
        let at = &self.keys.at;
        let sheets_are_swept = keys.at(&["sweep", "cards"]).is_some();
        for path in [&["sweep", "cards"][..], &[WITH]] {
            let Some(named) = keys.at(path) else { continue };
            let anchored = named.map_texts(&|name| {
                named
                    .at
                    .folder()
                    .join(name)
                    .canonicalize()
                    .map_or(name.into(), |path| path.display().to_string())
            });
            keys.set(path, anchored);
        }
        if !sheets_are_swept {
            keys.remove(WITH);
        }
        keys.remove("cards");
        for sheet in self.stored.sheets.values().rev().filter(|_| !sheets_are_swept) {
            for (table, _, cards) in Node::from_json(sheet, at).table("cards")?.entries() {
                let own = keys.remove(table);
                [Some(cards.clone()), own].into_iter().flatten().for_each(|cards| keys.set(&[table], cards));
            }
        }
        for (name, strategy) in
            self.stored.strategies.iter().filter(|(name, _)| name.to_lowercase().ends_with(".toml"))
        {
            keys.set(&["strategies", name], Node::from_json(strategy, at));
        }
        Ok(Node::new_table(keys, at))
    }

    pub fn ready(&self, matchup: Matchup) -> ReadyMatchup {
        let (starter, seed) = (self.outline.starter, self.outline.seed);
        ReadyMatchup {
            lineup: self.lineups[matchup.point].clone(),
            sides: matchup.sides,
            starter,
            seed,
            dealing: Dealing::Plain,
            mirrors: Vec::new(),
            opinions: Vec::new(),
        }
    }
}

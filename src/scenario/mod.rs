//! Turns what users type into a checked [`Scenario`]: a list of matchups with compiled strategies.
//!
//! `document` finds the keys and applies the flags. `resolve` then expands the `sweep` and the `sides`, and
//! builds a [`Lineup`] for each sweep point, with a [`RunSpec`] that describes them as plain data. Every
//! error in the input is found here, before the first game.

mod building;
pub mod built_in;
mod dealt_sides;
mod document;
mod expansion;
mod experiments;
mod games;
pub mod genres;
mod library;
mod lineup;
mod rated_set;
mod resolve;
mod script;
mod settings;
mod sides;
mod skill;
mod spec;
mod strategies;
mod sweep;
mod tables;
mod targets;
mod tuning;

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::error::Result;
use crate::game::Description;
use crate::input::sheet::Entry;
use crate::input::{Node, Table};
use crate::playing::DealMode;
pub use building::{Build, BuildConstraint, BuildPool, BuildSpace};
pub use document::Document;
pub use expansion::WITH;
pub use experiments::ExperimentSpec;
pub use games::{GAMES, GameKind, find_game, game_of};
pub use library::{Library, Plugins, StoredInputs};
pub use lineup::change::Change;
pub use lineup::{Lineup, ReadyMatchup};
pub use rated_set::{RatedSet, RatingSpec};
pub use script::SCRIPT;
pub use settings::is_a_table_of_cards;
pub use skill::{ExpertSkill, ExpertTest, Flaw, TrainingRecord};
pub use spec::{Matchup, RunSpec, StrategySpec};
pub use strategies::SEARCH;
pub use tables::PLAYERS;
pub use tuning::{Aim, Tuning, in_millionths};

/// A checked scenario, whose matchups are ready to play.
pub struct Scenario {
    pub game: Description,
    /// The scenario's keys, with the command line's overrides applied.
    pub keys: Node,
    /// Copies of the strategies and card sheets that the keys name.
    pub stored: StoredInputs,
    /// The scenario as plain data, which is stored with the results.
    pub spec: RunSpec,
    /// The sides and rules of each sweep point.
    pub lineups: Vec<Arc<dyn Lineup>>,
    /// The settings under `[tune]`.
    pub tuning: Tuning,
    /// Sentences for the user about what was skipped, ignored or added in the input.
    pub notes: Vec<String>,
    /// The row of each card that was read from a sheet, with its cells' places and its unread columns.
    pub rows: IndexMap<String, Entry>,
    /// The bytes of each sheet that was read, with the file name that its cells' places refer to.
    pub sheet_files: Vec<(String, Arc<[u8]>)>,
    /// Every file that was read: the scenario's own, its sheets and its strategies.
    pub inputs: Vec<PathBuf>,
    /// The keys and changes of the first two sides, which are the pools where players build their own sides.
    first_two_sides: Vec<sides::SideDraft>,
    plugins: Plugins,
}

impl Scenario {
    /// Checks the keys, and loads the files that they name through `library`.
    pub fn read(keys: Node, mut library: Library) -> Result<Self> {
        let keys = script::embed_script(keys, &mut library)?;
        match script::load_script(keys.table("a scenario")?)? {
            Some((script, _)) => script::resolve(script, keys, library),
            None => games::game_of(&keys)?.resolve(keys, library),
        }
    }

    /// The scenario as it would be if the user had typed the keys as `vary` edits them. No file is read
    /// again.
    pub fn varied(&self, vary: impl FnOnce(&mut Document) -> Result<()>) -> Result<Self> {
        let mut document = Document { name: String::new(), keys: self.keys.clone() };
        vary(&mut document)?;
        let mut library = Library::from_stored(&self.stored, &self.keys.at, &self.plugins);
        library.brief_expert = self.lineups[0].brief_expert();
        Self::read(document.keys, library)
    }

    /// Copies the strategy files and sheets that this scenario loaded into `keys`, so that the result runs
    /// from any folder. Sheets that are swept can't be copied in, so they get absolute paths.
    pub fn self_contained_keys(&self, mut keys: Table) -> Result<Node> {
        let at = &self.keys.at;
        let sheets_are_swept = keys.get_path(&["sweep", "cards"]).is_some();
        // `WITH` is the key that names an expansion's sheets.
        for path in [&["sweep", "cards"][..], &[WITH]] {
            let Some(named) = keys.get_path(path) else { continue };
            let absolute = named.map_texts(&|name| {
                named
                    .at
                    .folder()
                    .join(name)
                    .canonicalize()
                    .map_or(name.into(), |path| path.display().to_string())
            });
            keys.set(path, absolute);
        }
        if !sheets_are_swept {
            keys.remove(WITH);
        }
        keys.remove("cards");
        for sheet in self.stored.sheets.values().rev().filter(|_| !sheets_are_swept) {
            for (table, _, cards) in Node::from_json(sheet, at).table("cards")?.entries() {
                // `set` merges tables, so the scenario's own keys go in last, to override the sheet's.
                let own = keys.remove(table);
                keys.set(&[table], cards.clone());
                if let Some(own) = own {
                    keys.set(&[table], own);
                }
            }
        }
        for (name, strategy) in
            self.stored.strategies.iter().filter(|(name, _)| name.to_lowercase().ends_with(".toml"))
        {
            keys.set(&["strategies", name], Node::from_json(strategy, at));
        }
        Ok(Node::new_table(keys, at))
    }

    /// Prepares one matchup for playing, with the scenario's seed and ordinary dealing.
    pub fn ready_matchup(&self, matchup: Matchup) -> ReadyMatchup {
        ReadyMatchup {
            lineup: self.lineups[matchup.point].clone(),
            sides: matchup.sides,
            starter: self.spec.starter,
            seed: self.spec.seed,
            dealing: DealMode::Plain,
            mirrors: Vec::new(),
            opinions: Vec::new(),
            games_per_opinion_game: 1,
        }
    }
}

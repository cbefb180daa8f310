//! Finds the strategy that a side names, and compiles it once for each set of params. `resolve` keeps one
//! [`StrategyCache`] for the whole scenario, so sides and sweep points share their compiled strategies.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Library;
use super::outline::StrategyOutline;
use crate::error::Result;
use crate::game::Design;
use crate::input::{Fields, Node, Table, limits, text};
use crate::strategy::learned::{Learned, training};
use crate::strategy::{CompiledStrategy, EXPERT, EXPLOITER, List, ListKeys, Plugin, Search};
use crate::wording::suggestion;

pub const SEARCH: &str = "search";
const DEFAULT_PLAYOUTS: i64 = 200;
/// The param that sets a learned strategy's number of training games.
pub const PRACTICE: &str = "practice";

/// A compiled strategy, and its index in [`StrategyCache::specs`].
pub type NumberedStrategy<G> = (Arc<CompiledStrategy<G>>, usize);

/// The strategies that a scenario has compiled so far.
pub struct Strategies<G: Design> {
    game: G,
    /// The priority lists that are written in the scenario itself, under `[strategies]`.
    in_place: Table,
    /// The compiled strategies, by name and by their params as TOML.
    compiled: HashMap<(String, String), NumberedStrategy<G>>,
    /// A description of each different strategy, for the results.
    pub outlines: IndexSet<StrategyOutline>,
}

impl<G: Design> Strategies<G> {
    pub fn new(game: &G) -> Self {
        Self {
            game: game.clone(),
            in_place: Table::default(),
            compiled: HashMap::new(),
            outlines: IndexSet::new(),
        }
    }

    /// Loads the scenario's `[strategies]` in place of any earlier ones, and checks them whether or not a
    /// side uses them.
    pub fn write_in_place(&mut self, scenario: &Fields) -> Result<()> {
        self.in_place = scenario.optional("strategies", Node::table)?.cloned().unwrap_or_default();
        self.compiled.retain(|(name, _), _| self.in_place.get(name).is_none());
        for (name, at, keys) in self.in_place.entries() {
            text::check_name(name).map_err(|error| error.at(at))?;
            compile(&self.game, name, keys, None)?;
        }
        Ok(())
    }

    /// Finds and compiles the strategy that `named` names. The search order is `[strategies]`, a `.toml`
    /// file, the Rust plug-ins, the built-in lists, and then `search`, `expert` and `exploiter`.
    pub fn find(
        &mut self,
        named: &Node,
        params: Option<&Node>,
        library: &mut Library,
    ) -> Result<NumberedStrategy<G>> {
        let game = &self.game;
        let name = named.name("strategy")?;
        let key = (name.clone(), params.map(Node::to_toml).unwrap_or_default());
        let is_file = self.in_place.get(&name).is_none() && name.to_lowercase().ends_with(".toml");
        let file = if is_file { Some(library.strategy_file(named)?) } else { None };
        if let Some(found) = self.compiled.get(&key) {
            return Ok(found.clone());
        }
        let own = self.in_place.get(&name).cloned().or(file);
        let strategy = if let Some(keys) = &own {
            compile(game, &name, keys, params)?
        } else if let Some(strategy) = library.plugins.get(&name) {
            if let Some(params) = params {
                Fields::new(params, "the params of a Rust strategy", &[])?;
            }
            CompiledStrategy::Plugin(Plugin::new(game, strategy.clone()))
        } else if let Some(keys) = library.built_in_strategy(game.description(), &name)? {
            compile(game, &name, &keys, params)?
        } else if text::plain(&name) == SEARCH {
            CompiledStrategy::Search(search(game, params).map_err(|error| error.at(&named.at))?)
        } else if let Some(kind) = [EXPERT, EXPLOITER].iter().position(|known| *known == text::plain(&name)) {
            if let Some(params) = params {
                Fields::new(params, &format!("the params of `{name}`"), &[PRACTICE])?;
            }
            let default_games = training(game).map_err(|error| error.at(&named.at))?.default_practice[kind];
            let training_games = practice(params, default_games)?;
            CompiledStrategy::Learned(Learned::new(game, kind == 1, training_games, None)?.into())
        } else {
            let built_in = game
                .description()
                .lists
                .iter()
                .map(|(name, _)| *name)
                .chain(game.searchable().map(|_| SEARCH))
                .chain([EXPERT, EXPLOITER]);
            let known =
                self.in_place.keys().chain(library.plugins.keys().map(String::as_str)).chain(built_in);
            return Err(game
                .description()
                .lacks(&format!("strategy `{name}`"))
                .at(&named.at)
                .help(suggestion(&name, known)));
        };
        let list = match &strategy {
            CompiledStrategy::List(list) => Some(&**list),
            other => other.as_learned().and_then(|learned| learned.lines.as_ref()),
        };
        for note in list.iter().flat_map(|list| &list.notes) {
            library.note(note.clone());
        }
        let training_games = strategy.as_learned().map(|learned| learned.practice);
        let spec = StrategyOutline {
            name,
            is_own: own.is_some(),
            reasons: strategy.reasons(game),
            practice: training_games,
        };
        let found = (Arc::new(strategy), self.outlines.insert_full(spec).0);
        self.compiled.insert(key, found.clone());
        Ok(found)
    }
}

/// Compiles one of the game's built-in priority lists, even if the user has defined another under that name.
pub fn built_in_list<G: Design>(game: &G, name: &str) -> Result<Arc<CompiledStrategy<G>>> {
    let found = game.description().lists.iter().find(|(known, _)| *known == name);
    let (_, file) = found.ok_or_else(|| game.description().lacks(&format!("strategy `{name}`")))?;
    Ok(Arc::new(CompiledStrategy::List(List::from_text(game, name, file)?.into())))
}

/// Compiles a priority list with a side's `params`. A list that falls back to `expert` becomes a learned
/// strategy.
fn compile<G: Design>(
    game: &G,
    name: &str,
    keys: &Node,
    params: Option<&Node>,
) -> Result<CompiledStrategy<G>> {
    let mut config = ListKeys::read(game, keys)?;
    if config.hands_over {
        config
            .params
            .entry(PRACTICE)
            .or_insert(training(game).map_err(|error| error.at(&keys.at))?.default_practice[0]);
    }
    if let Some(params) = params {
        config.override_params(params, name)?;
    }
    let list =
        List::compile(game, &config).map_err(|error| error.note(format!("in the strategy `{name}`")))?;
    if !config.hands_over {
        return Ok(CompiledStrategy::List(list.into()));
    }
    let declared = practice(keys.table(name)?.get("params"), training(game)?.default_practice[0])?;
    let learned = Learned::new(game, false, practice(params, declared as i64)?, Some(list))?;
    Ok(CompiledStrategy::Learned(learned.into()))
}

fn practice(params: Option<&Node>, default: i64) -> Result<u64> {
    let table = params.map(|params| params.table("params")).transpose()?;
    let games = match table.and_then(|table| table.get(PRACTICE)) {
        Some(given) => given.whole(PRACTICE, 1..=limits::PRACTICE)?,
        None => default,
    };
    Ok(games as u64)
}

fn search<G: Design>(game: &G, params: Option<&Node>) -> Result<Search<G>> {
    let playouts = match params {
        Some(params) => {
            let fields = Fields::new(params, "the params of `search`", &["playouts"])?;
            fields.whole("playouts", 1..=limits::PLAYOUTS, DEFAULT_PLAYOUTS)?
        }
        None => DEFAULT_PLAYOUTS,
    };
    Search::new(game, playouts as u32)
}

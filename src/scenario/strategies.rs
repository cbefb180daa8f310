//! Finds the strategy that a side names, and compiles each once.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Library;
use super::outline::StrategyOutline;
use crate::error::Result;
use crate::game::Design;
use crate::input::{Fields, Node, Table, limits, text};
use crate::strategy::learned::{Edition, Learned, training};
use crate::strategy::{CompiledStrategy, EXPERT, EXPLOITER, List, ListKeys, Plugin, Search};
use crate::wording::suggestion;

pub const DEFAULT_STRATEGY: &str = "greedy";
pub const SEARCH: &str = "search";
const DEFAULT_PLAYOUTS: i64 = 200;
pub const PRACTICE: &str = "practice";

/// A compiled strategy, and its position among the outlines.
pub type NumberedStrategy<G> = (Arc<CompiledStrategy<G>>, usize);

pub struct Strategies<G: Design> {
    game: G,
    in_place: Table,
    /// By name and params.
    compiled: HashMap<(String, String), NumberedStrategy<G>>,
    pub outlines: IndexSet<StrategyOutline>,
}

impl<G: Design> Strategies<G> {
    pub fn new(game: G) -> Self {
        Self { game, in_place: Table::default(), compiled: HashMap::new(), outlines: IndexSet::new() }
    }

    /// Takes up the scenario's `[strategies]`, and checks them whether or not a side uses them.
    pub fn write_in_place(&mut self, scenario: &Fields) -> Result<()> {
        self.in_place = scenario.optional("strategies", Node::table)?.cloned().unwrap_or_default();
        self.compiled.retain(|(name, _), _| self.in_place.get(name).is_none());
        for (name, at, keys) in self.in_place.entries() {
            text::check_name(name).map_err(|error| error.at(at))?;
            compile(self.game, name, keys, None, &Edition::current())?;
        }
        Ok(())
    }

    pub fn find(
        &mut self,
        named: &Node,
        params: Option<&Node>,
        library: &mut Library,
    ) -> Result<NumberedStrategy<G>> {
        let (game, name) = (self.game, named.name("strategy")?);
        let key = (name.clone(), params.map(Node::to_toml).unwrap_or_default());
        let is_file = self.in_place.get(&name).is_none() && name.to_lowercase().ends_with(".toml");
        let file = if is_file { Some(library.strategy_file(named)?) } else { None };
        if let Some(found) = self.compiled.get(&key) {
            return Ok(found.clone());
        }
        let own = self.in_place.get(&name).cloned().or(file);
        let strategy = if let Some(keys) = &own {
            compile(game, &name, keys, params, &library.edition)?
        } else if let Some(strategy) = library.plugins.get(&name) {
            params.map(|params| Fields::new(params, "the params of a Rust strategy", &[])).transpose()?;
            CompiledStrategy::Plugin(Plugin::new(game, strategy.clone()))
        } else if let Some(keys) = library.built_in_strategy(game.description(), &name)? {
            compile(game, &name, &keys, params, &library.edition)?
        } else if text::plain(&name) == SEARCH {
            CompiledStrategy::Search(search(game, params).map_err(|error| error.at(&named.at))?)
        } else if let Some(kind) = [EXPERT, EXPLOITER].iter().position(|it| *it == text::plain(&name)) {
            params
                .map(|params| Fields::new(params, &format!("the params of `{name}`"), &[PRACTICE]).map(drop))
                .transpose()?;
            let usual = training(game).map_err(|error| error.at(&named.at))?.default_practice[kind];
            let practice = practice(params, usual)?;
            CompiledStrategy::Learned(Learned::new(game, kind == 1, practice, None, &library.edition)?.into())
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
        list.iter().flat_map(|list| &list.notes).for_each(|note| library.note(note.clone()));
        let practice = strategy.as_learned().map(|learned| learned.practice);
        let outline =
            StrategyOutline { name, is_own: own.is_some(), reasons: strategy.reasons(game), practice };
        let found = (Arc::new(strategy), self.outlines.insert_full(outline).0);
        self.compiled.insert(key, found.clone());
        Ok(found)
    }
}

/// One of the game's own lists, whatever the user has defined under that name.
pub fn built_in_list<G: Design>(game: G, name: &str) -> Result<Arc<CompiledStrategy<G>>> {
    let found = game.description().lists.iter().find(|(known, _)| *known == name);
    let (_, file) = found.ok_or_else(|| game.description().lacks(&format!("strategy `{name}`")))?;
    Ok(Arc::new(CompiledStrategy::List(List::from_text(game, name, file)?.into())))
}

fn compile<G: Design>(
    game: G,
    name: &str,
    keys: &Node,
    params: Option<&Node>,
    edition: &Edition,
) -> Result<CompiledStrategy<G>> {
    let mut written = ListKeys::read(game, keys)?;
    if written.hands_over {
        written
            .params
            .entry(PRACTICE)
            .or_insert(training(game).map_err(|error| error.at(&keys.at))?.default_practice[0]);
    }
    params.map(|params| written.override_params(params, name)).transpose()?;
    let list =
        List::compile(game, &written).map_err(|error| error.note(format!("in the strategy `{name}`")))?;
    if !written.hands_over {
        return Ok(CompiledStrategy::List(list.into()));
    }
    let declared = practice(keys.table(name)?.get("params"), training(game)?.default_practice[0])?;
    let learned = Learned::new(game, false, practice(params, declared as i64)?, Some(list), edition)?;
    Ok(CompiledStrategy::Learned(learned.into()))
}

fn practice(params: Option<&Node>, default: i64) -> Result<u64> {
    let given =
        params.map(|params| params.table("params")).transpose()?.and_then(|params| params.get(PRACTICE));
    Ok(given.map_or(Ok(default), |games| games.whole(PRACTICE, 1..=limits::PRACTICE))? as u64)
}

fn search<G: Design>(game: G, params: Option<&Node>) -> Result<Search<G>> {
    let fields =
        params.map(|params| Fields::new(params, "the params of `search`", &["playouts"])).transpose()?;
    let read = |fields: Fields| fields.whole("playouts", 1..=limits::PLAYOUTS, DEFAULT_PLAYOUTS);
    Search::new(game, fields.map_or(Ok(DEFAULT_PLAYOUTS), read)? as u32)
}

//! Finds the strategy that a side names, and compiles it once for each set of params. `resolve` keeps one
//! [`StrategyCache`] for the whole scenario, so sides and sweep points share their compiled strategies.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexSet;

use super::Library;
use super::spec::StrategySpec;
use crate::error::Result;
use crate::game::GameConfig;
use crate::input::{Fields, Node, Table, limits, text};
use crate::strategy::learned::{LearnedStrategy, TrainingLength, training};
use crate::strategy::{CompiledStrategy, EXPERT, EXPLOITER, ListConfig, Plugin, PriorityList, Search};
use crate::wording::suggestion;

pub const SEARCH: &str = "search";
const DEFAULT_PLAYOUTS: i64 = 200;
/// The param that sets a learned strategy's number of training games.
pub const PRACTICE: &str = "practice";

/// A compiled strategy, and its index in [`StrategyCache::specs`].
pub type NumberedStrategy<G> = (Arc<CompiledStrategy<G>>, usize);

/// The strategies that a scenario has compiled so far.
pub struct StrategyCache<G: GameConfig> {
    game: G,
    /// The priority lists that are written in the scenario itself, under `[strategies]`.
    inline: Table,
    /// The compiled strategies, by name and by their params as TOML.
    compiled: HashMap<(String, String), NumberedStrategy<G>>,
    /// A description of each different strategy, for the results.
    pub specs: IndexSet<StrategySpec>,
}

impl<G: GameConfig> StrategyCache<G> {
    pub fn new(game: &G) -> Self {
        Self {
            game: game.clone(),
            inline: Table::default(),
            compiled: HashMap::new(),
            specs: IndexSet::new(),
        }
    }

    /// Loads the scenario's `[strategies]` in place of any earlier ones, and checks them whether or not a
    /// side uses them.
    pub fn load_inline(&mut self, scenario: &Fields) -> Result<()> {
        self.inline = scenario.optional("strategies", Node::table)?.cloned().unwrap_or_default();
        self.compiled.retain(|(name, _), _| self.inline.get(name).is_none());
        for (name, at, keys) in self.inline.entries() {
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
        let is_file = self.inline.get(&name).is_none() && name.to_lowercase().ends_with(".toml");
        let file = if is_file { Some(library.strategy_file(named)?) } else { None };
        if let Some(found) = self.compiled.get(&key) {
            return Ok(found.clone());
        }
        let own = self.inline.get(&name).cloned().or(file);
        let strategy = if let Some(keys) = &own {
            compile(game, &name, keys, params)?
        } else if let Some(strategy) = library.plugins.get(&name) {
            if let Some(params) = params {
                Fields::new(params, "the params of a Rust strategy", &[])?;
            }
            CompiledStrategy::Plugin(Plugin::new(game, strategy.clone()))
        } else if let Some(keys) = library.built_in_strategy(game.description(), &name)? {
            compile(game, &name, &keys, params)?
        } else if text::normalize_keyword(&name) == SEARCH {
            CompiledStrategy::Search(read_search(game, params).map_err(|error| error.at(&named.at))?)
        } else if let Some(kind) =
            [EXPERT, EXPLOITER].iter().position(|known| *known == text::normalize_keyword(&name))
        {
            if let Some(params) = params {
                Fields::new(params, &format!("the params of `{name}`"), &[PRACTICE])?;
            }
            let usual = TrainingLength::usual(game, kind == 1).map_err(|error| error.at(&named.at))?;
            let length = read_training_length(params, usual)?;
            CompiledStrategy::Learned(LearnedStrategy::new(game, kind == 1, length, None)?.into())
        } else {
            let built_in = game
                .description()
                .priority_lists
                .iter()
                .map(|(name, _)| *name)
                .chain(game.searchable().map(|_| SEARCH))
                .chain([EXPERT, EXPLOITER]);
            let known = self.inline.keys().chain(library.plugins.keys().map(String::as_str)).chain(built_in);
            return Err(game
                .description()
                .unsupported(&format!("strategy `{name}`"))
                .at(&named.at)
                .help(suggestion(&name, known)));
        };
        let list = match &strategy {
            CompiledStrategy::List(list) => Some(&**list),
            other => other.as_learned().and_then(|learned| learned.list.as_ref()),
        };
        for note in list.iter().flat_map(|list| &list.notes) {
            library.add_note(note.clone());
        }
        let training_games = strategy.as_learned().map(|learned| learned.training_length.games());
        let spec = StrategySpec {
            name,
            is_own: own.is_some(),
            reasons: strategy.reasons(game),
            practice: training_games,
        };
        let found = (Arc::new(strategy), self.specs.insert_full(spec).0);
        self.compiled.insert(key, found.clone());
        Ok(found)
    }
}

/// Compiles one of the game's built-in priority lists, even if the user has defined another under that name.
pub fn built_in_list<G: GameConfig>(game: &G, name: &str) -> Result<Arc<CompiledStrategy<G>>> {
    let found = game.description().priority_lists.iter().find(|(known, _)| *known == name);
    let (_, file) = found.ok_or_else(|| game.description().unsupported(&format!("strategy `{name}`")))?;
    Ok(Arc::new(CompiledStrategy::List(PriorityList::from_text(game, name, file)?.into())))
}

/// Compiles a priority list with a side's `params`. A list that falls back to `expert` becomes a learned
/// strategy.
fn compile<G: GameConfig>(
    game: &G,
    name: &str,
    keys: &Node,
    params: Option<&Node>,
) -> Result<CompiledStrategy<G>> {
    let mut config = ListConfig::read(game, keys)?;
    if config.falls_back_to_expert {
        config
            .params
            .entry(PRACTICE)
            .or_insert(training(game).map_err(|error| error.at(&keys.at))?.default_training_games[0]);
    }
    if let Some(params) = params {
        config.override_params(params, name)?;
    }
    let list = PriorityList::compile(game, &config)
        .map_err(|error| error.note(format!("in the strategy `{name}`")))?;
    if !config.falls_back_to_expert {
        return Ok(CompiledStrategy::List(list.into()));
    }
    let declared =
        read_training_length(keys.table(name)?.get("params"), TrainingLength::usual(game, false)?)?;
    let learned = LearnedStrategy::new(game, false, read_training_length(params, declared)?, Some(list))?;
    Ok(CompiledStrategy::Learned(learned.into()))
}

fn read_training_length(params: Option<&Node>, default: TrainingLength) -> Result<TrainingLength> {
    let table = params.map(|params| params.table("params")).transpose()?;
    Ok(match table.and_then(|table| table.get(PRACTICE)) {
        Some(given) => TrainingLength::Exactly(given.integer(PRACTICE, 1..=limits::TRAINING_GAMES)? as u64),
        None => default,
    })
}

fn read_search<G: GameConfig>(game: &G, params: Option<&Node>) -> Result<Search<G>> {
    let playouts = match params {
        Some(params) => {
            let fields = Fields::new(params, "the params of `search`", &["playouts"])?;
            fields.integer("playouts", 1..=limits::PLAYOUTS, DEFAULT_PLAYOUTS)?
        }
        None => DEFAULT_PLAYOUTS,
    };
    Search::new(game, playouts as u32)
}

//! Reads a scenario for `meta` and `tune --built`. A [`BuildSpace`] holds the pools that players build from,
//! and turns any two builds into a matchup for `study/meta/` to play. The pools come from a card set, or from
//! a side's `buy` (`point_buy.rs`).

mod point_buy;
mod pool;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use indexmap::IndexSet;

use super::lineup::built::ChosenCards;
use super::rated_set::{read_costs, read_pools};
use super::{Change, Library, Lineup, Matchup, ReadyMatchup, RunSpec, Scenario, game_of, tuning};
use crate::error::Result;
use crate::game::builds::BuildPart;
use crate::input::{Fields, Node, Table, Value, limits};
use crate::playing::Starter;
use crate::wording::listed;
use point_buy::Buyer;
pub use pool::{Build, BuildConstraint, BuildPool};

/// The default of `games` for `meta`.
const DEFAULT_GAMES: i64 = 20_000;

/// The builds that players may choose among, and the means to play any two against each other.
#[derive(Clone)]
pub struct BuildSpace {
    /// Two pools, or one that plays against itself.
    pub pools: Arc<[BuildPool]>,
    /// The matchup of the whole pools, which are the first two sides of its lineup.
    pub ready: ReadyMatchup,
    /// Where builds are bought, the change that each of the pool's cards stands for. Otherwise it is empty.
    changes: Arc<[Change]>,
    /// Where builds are bought, the scenario with the sample of builds that its learned players train on.
    bought_sample: Option<Arc<RunSpec>>,
}

/// Reads `meta.budget`, the only key under `[meta]`. Returns the budget and its node, if it is set.
pub fn read_budget(scenario: &Table) -> Result<Option<(f64, &Node)>> {
    let Some(keys) = scenario.get("meta") else { return Ok(None) };
    let fields = Fields::new(keys, "[meta]", &["budget"])?;
    fields.optional("budget", |node, _| Ok((tuning::read_budget(&fields)?, node)))
}

/// Why building can be studied only in games for two.
const WHY_DUELS: &str = "it plays one build against another";

impl BuildSpace {
    /// Reads a scenario's keys, and returns the checked scenario together with its pools.
    pub fn read(keys: Node, library: Library) -> Result<(Scenario, Self)> {
        let game = game_of(&keys)?;
        let budget = read_budget(keys.table("a scenario")?)?;
        let (mut scenario, building) = match (Buyer::find(&keys)?, budget) {
            (Some(_), Some((_, node))) => {
                return Err(node
                    .at
                    .error("a `buy` has a budget of its own")
                    .help("set that, and remove `meta.budget`"));
            }
            (Some(buyer), None) => buyer.read(&keys, library)?,
            (None, _) if game.is_buildable() => {
                Self::of_pools(read_pools(keys.clone(), library, DEFAULT_GAMES)?, budget)?
            }
            (None, _) => {
                let remedy = "give a side a `buy`, as in `evenhand list point-buy`";
                return Err(game.about().unsupported("pools to build from").at(&keys.at).help(remedy));
            }
        };
        if scenario.spec.precision.is_some() {
            scenario.notes.push("`precision` was ignored: `games` sets how long `meta` searches.".into());
        }
        Ok((scenario, building))
    }

    /// Makes the pools of a card set from the scenario's first two sides, with the cards' costs and the
    /// budget.
    fn of_pools(mut scenario: Scenario, budget: Option<(f64, &Node)>) -> Result<(Scenario, Self)> {
        scenario.require_duels("meta", WHY_DUELS)?;
        let lineup = scenario.lineups[0].clone();
        let mut parts = [0, 1].map(|side| lineup.parts(side));
        let offers =
            parts.iter_mut().flatten().flat_map(|part| &mut part.offers).filter(|offer| offer.cost.is_none());
        read_costs(offers.map(|offer| (&offer.name, &mut offer.cost)), &mut scenario);
        check_costs(&parts, budget.map(|(_, node)| node), &mut scenario)?;
        let name = |side: usize| &scenario.spec.points[0].sides[side].name;
        let new_cards = scenario.new_cards();
        let pools = [0, 1].map(|side| {
            let mut pool =
                BuildPool::new(name(side), parts[side].clone(), budget.map(|(budget, _)| budget), false);
            pool.new_cards =
                (0..pool.cards.len()).filter(|&card| new_cards.contains(pool.card_name(card))).collect();
            pool
        });
        for pool in &pools {
            if let Some(((budget, node), cost)) = budget.zip(pool.min_cost_over_budget()) {
                let cause =
                    format!("a budget of {budget} buys no build of {}: the cheapest costs {cost}", pool.name);
                return Err(node.at.error(cause).help("raise `meta.budget`"));
            }
        }
        let building = Self::new(&scenario, lineup, pools, Arc::default())?;
        building.note_unjudged_cards(&mut scenario);
        Ok((scenario, building))
    }

    /// Checks the pools' limits. Two pools become one if their sides and players are alike and neither always
    /// starts.
    fn new(
        scenario: &Scenario,
        lineup: Arc<dyn Lineup>,
        pools: [BuildPool; 2],
        changes: Arc<[Change]>,
    ) -> Result<Self> {
        let spec = &scenario.spec;
        let at = &scenario.keys.at;
        for pool in &pools {
            let size: usize = pool.parts.iter().map(|part| part.size).sum();
            limits::check(
                pool.cards.len(),
                limits::CARDS_TO_BUILD_FROM,
                "different cards in a pool to build from",
            )
            .and_then(|()| limits::check(size, limits::CARDS_IN_A_BUILD, "cards in a build"))
            .map_err(|error| error.at(at).help("study a part of the set"))?;
        }
        if pools.iter().all(|pool| pool.enumerate(1).is_some()) {
            return Err(at
                .error("there is only one way to build a side here, so players have nothing to choose")
                .help("offer more cards than a side takes, within any budget"));
        }
        let players = [0, 1]
            .map(|side| &spec.points[0].sides[side])
            .map(|side| (side.strategy, &side.params, side.mistakes));
        let is_symmetric = lineup.identity(0) == lineup.identity(1)
            && players[0] == players[1]
            && spec.starter == Starter::Alternate;
        let ready = ReadyMatchup { lineup, ..scenario.ready_matchup(Matchup { point: 0, sides: [0, 1] }) };
        Ok(Self {
            pools: pools[..if is_symmetric { 1 } else { 2 }].into(),
            ready,
            changes,
            bought_sample: None,
        })
    }

    /// Adds notes that name the cards which get no verdict, because they are in every build or in none.
    fn note_unjudged_cards(&self, scenario: &mut Scenario) {
        let cards = || self.pools.iter().flat_map(|pool| (0..pool.cards.len()).map(move |card| (pool, card)));
        let offered: IndexSet<&str> = cards().map(|(pool, card)| pool.card_name(card)).collect();
        let fixed = cards().filter(|(pool, card)| pool.is_in_every_build(*card));
        let fixed: IndexSet<&str> = fixed.map(|(pool, card)| pool.card_name(card)).collect();
        let outside: IndexSet<&str> =
            scenario.rows.keys().map(String::as_str).filter(|name| !offered.contains(name)).collect();
        for (names, why) in [(fixed, "every build has to take them"), (outside, "no build can take them")] {
            if !names.is_empty() {
                scenario.notes.push(format!(
                    "These cards were not judged, because {why}: {}.",
                    listed(&names, "and", 8)
                ));
            }
        }
    }

    /// The index of the pool that `pool` plays against.
    pub fn rival(&self, pool: usize) -> usize {
        self.pools.len() - 1 - pool
    }

    /// The same pools in another lineup, which may have other players or edited cards.
    pub fn with_lineup(&self, lineup: Arc<dyn Lineup>) -> Self {
        Self { ready: ReadyMatchup { lineup, ..self.ready.clone() }, ..self.clone() }
    }

    /// Whether the game accepts a build. A bought build can be affordable and still impossible, as when it
    /// takes out the same card twice.
    pub fn is_possible(&self, build: &[usize]) -> bool {
        self.changes.is_empty() || self.ready.lineup.changed(0, &self.change(build)).is_ok()
    }

    /// All the changes of a bought build, as one.
    fn change(&self, build: &[usize]) -> Change {
        build.iter().fold(Change::default(), |change, &card| change.then(&self.changes[card]))
    }

    /// The matchup of two builds, which are given by side.
    pub fn matchup(&self, builds: [&[usize]; 2], seed: u64) -> Result<ReadyMatchup> {
        let pools = &self.ready.lineup;
        let lineup = if self.changes.is_empty() {
            pools.with_builds(self.chosen(builds))
        } else {
            pools.changed(0, &self.change(builds[0]))?.changed(1, &self.change(builds[1]))?
        };
        Ok(ReadyMatchup { lineup, seed, ..self.ready.clone() })
    }

    /// Two builds, by side, in the form that the game takes them.
    fn chosen(&self, builds: [&[usize]; 2]) -> ChosenCards {
        let chosen = |pool: usize, build| self.pools[pool].by_part(build, |card| card.position);
        [chosen(0, builds[0]), chosen(self.rival(0), builds[1])]
    }

    /// Whether experts play who must be trained on builds, because they would otherwise train on dealt games.
    /// Where builds are bought, experts train on builds already.
    pub fn needs_training_on_builds(&self) -> bool {
        self.changes.is_empty() && self.ready.lineup.is_played_by_experts()
    }

    /// The same pools, with new experts that train on these pairs of builds, each given by side.
    pub fn trained_on(&self, spec: &RunSpec, matchups: &[[Build; 2]]) -> Result<Self> {
        let chosen = matchups.iter().map(|[a, b]| self.chosen([a, b])).collect();
        Ok(self.with_lineup(self.ready.lineup.with_experts_trained_on(spec, chosen)?))
    }

    /// The same pools, with learned players who repeat their usual training on the seed of `spec`.
    pub fn retrained(&self, spec: &RunSpec) -> Result<Self> {
        let training = self.bought_sample.as_deref().unwrap_or(spec);
        Ok(self.with_lineup(self.ready.lineup.retrained(&RunSpec { seed: spec.seed, ..training.clone() })?))
    }

    /// The keys of a self-contained scenario that has `builds` as its first sides, ahead of the pools. Each
    /// item of `builds` is a name for the side, the index of its pool, and the build.
    pub fn scenario_with_builds(
        &self,
        scenario: &Scenario,
        builds: &[(String, usize, &Build)],
    ) -> Result<Node> {
        let at = &scenario.keys.at;
        let mut keys = scenario.keys.table("a scenario")?.clone();
        let mut sides = Table::default();
        for (name, number, build) in builds {
            let side = if self.pools[*number].is_bought {
                bought_side(scenario, &self.pools[*number], build)?
            } else {
                self.chosen_side(scenario, *number, build)?
            };
            sides.insert(name, Node::new_table(side, at));
        }
        if let Some(own) = keys.get("sides") {
            sides.overlay(own.table("sides")?);
        }
        keys.insert("sides", Node::new_table(sides, at));
        for key in ["about", "against", "ask", "par", "tune", "meta"] {
            keys.remove(key);
        }
        scenario.self_contained_keys(keys)
    }

    /// The keys of a side that is a build of cards from the pool with index `number`. It copies the pool's keys
    /// instead of being `like` the pool, because it must not inherit all of the pool's edits.
    fn chosen_side(&self, scenario: &Scenario, number: usize, build: &Build) -> Result<Table> {
        let (lineup, draft) = (&self.ready.lineup, &scenario.first_two_sides[number]);
        let chosen = self.pools[number].by_part(build, |card| card.position);
        let mut side = draft.keys.clone();
        for key in scenario.game.alternative_keys.as_flattened() {
            side.remove(key);
        }
        for (key, value) in lineup.inherited_keys(number) {
            side.insert(key, Node::new_text(value, &draft.at));
        }
        for (key, names) in lineup.card_lists(number, &chosen) {
            side.insert(key, text_list(&names, &scenario.keys));
        }
        let mut edits = Vec::new();
        for change in &draft.changes {
            for edit in change.text("change")?.split(';').map(str::trim).filter(|edit| !edit.is_empty()) {
                if lineup.needs_edit(number, &chosen, edit)? {
                    edits.push(edit);
                }
            }
        }
        if !edits.is_empty() {
            side.insert("change", text_list(&edits, &scenario.keys));
        }
        Ok(side)
    }
}

/// The keys of a side that is `like` the buyer, with the purchases of `build`.
fn bought_side(scenario: &Scenario, pool: &BuildPool, build: &Build) -> Result<Table> {
    let mut side = Table::default();
    side.insert("like", Node::new_text(&pool.name, &scenario.keys.at));
    let edits = scenario.keys.table("a scenario")?.get_path(&["edits", &pool.name]);
    let edits = edits.into_iter().flat_map(Node::items).map(Node::label);
    let changes: Vec<String> =
        edits.chain(pool.names(build).concat().into_iter().map(str::to_owned)).collect();
    side.insert("change", text_list(&changes, &scenario.keys));
    Ok(side)
}

/// A list of texts, which has the place of `keys`.
fn text_list(texts: &[impl AsRef<str>], keys: &Node) -> Node {
    keys.with_value(Value::List(texts.iter().map(|text| Node::new_text(text.as_ref(), &keys.at)).collect()))
}

/// Refuses a budget if no card has a cost, and adds a note if some cards lack a cost or if costs go unused.
fn check_costs(parts: &[Vec<BuildPart>; 2], budget: Option<&Node>, scenario: &mut Scenario) -> Result<()> {
    let offers = || parts.iter().flatten().flat_map(|part| &part.offers);
    let free: IndexSet<&String> =
        offers().filter(|offer| offer.cost.is_none()).map(|offer| &offer.name).collect();
    let note = match (budget, offers().any(|offer| offer.cost.is_some())) {
        (Some(node), false) => {
            return Err(node
                .at
                .error("`meta.budget` caps the `cost` of a build's cards, and no card has one")
                .help("give the sheet a `cost` column, or remove the budget"));
        }
        (Some(_), true) if !free.is_empty() => {
            Some(format!("These cards have no `cost`, so they count as free: {}.", listed(free, "and", 8)))
        }
        (None, true) => Some(
            "The `cost` column was ignored. Set the key `meta.budget` to limit what a build may cost."
                .to_owned(),
        ),
        _ => None,
    };
    scenario.notes.extend(note);
    Ok(())
}

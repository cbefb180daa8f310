//! A scenario as `meta` sees it: the pools that players build from, and any two builds as a matchup.

mod bought;
mod pool;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use indexmap::IndexSet;

use super::lineup::built::ChosenCards;
use super::set::{read_costs, read_pools};
use super::{Change, Library, Lineup, Matchup, Outline, ReadyMatchup, Scenario, game_of, tuning};
use crate::error::Result;
use crate::game::builds::BuildPart;
use crate::input::{Fields, Node, Table, Value, limits};
use crate::playing::Starter;
use crate::wording::listed;
use bought::Buyer;
pub use pool::{Build, BuildPool, Wish};

const USUAL_GAMES: i64 = 20_000;

#[derive(Clone)]
pub struct Building {
    /// Two, or one that meets itself.
    pub pools: Arc<[BuildPool]>,
    /// The pools against each other, as its first two sides.
    pub ready: ReadyMatchup,
    /// Where builds are bought, the change that each card stands for.
    changes: Arc<[Change]>,
    /// Where builds are bought, the scenario with the sample of builds that its learned players train on.
    bought_sample: Option<Arc<Outline>>,
}

/// `[meta]` has no other key.
pub fn read_budget(scenario: &Table) -> Result<Option<(f64, &Node)>> {
    let Some(keys) = scenario.get("meta") else { return Ok(None) };
    let fields = Fields::new(keys, "[meta]", &["budget"])?;
    fields.optional("budget", |node, _| Ok((tuning::read_budget(&fields)?, node)))
}

impl Building {
    pub fn read(keys: Node, library: Library) -> Result<(Scenario, Self)> {
        let (game, budget) = (game_of(&keys)?, read_budget(keys.table("a scenario")?)?);
        let (mut scenario, building) = match (Buyer::find(&keys)?, budget) {
            (Some(_), Some((_, node))) => {
                return Err(node
                    .at
                    .error("a `buy` has a budget of its own")
                    .help("set that, and remove `meta.budget`"));
            }
            (Some(buyer), None) => buyer.read(&keys, library)?,
            (None, _) if game.is_buildable() => {
                Self::of_pools(read_pools(keys.clone(), library, USUAL_GAMES)?, budget)?
            }
            (None, _) => {
                let remedy = "give a side a `buy`, as in `evenhand list point-buy`";
                return Err(game.about().lacks("pools to build from").at(&keys.at).help(remedy));
            }
        };
        if scenario.outline.precision.is_some() {
            scenario.notes.push("`precision` was left alone: the effort of `meta` follows `games`.".into());
        }
        Ok((scenario, building))
    }

    fn of_pools(mut scenario: Scenario, budget: Option<(f64, &Node)>) -> Result<(Scenario, Self)> {
        let lineup = scenario.lineups[0].clone();
        let mut parts = [0, 1].map(|side| lineup.parts(side));
        let offers =
            parts.iter_mut().flatten().flat_map(|part| &mut part.offers).filter(|it| it.cost.is_none());
        read_costs(offers.map(|offer| (&offer.name, &mut offer.cost)), &mut scenario);
        check_costs(&parts, budget.map(|(_, node)| node), &mut scenario)?;
        let name = |side: usize| &scenario.outline.points[0].sides[side].name;
        let new_cards = scenario.new_cards();
        let pools = [0, 1].map(|side| {
            let mut pool = BuildPool::new(name(side), parts[side].clone(), budget.map(|it| it.0), false);
            pool.new_cards =
                (0..pool.cards.len()).filter(|&it| new_cards.contains(pool.card_name(it))).collect();
            pool
        });
        for pool in &pools {
            if let Some(((budget, node), cost)) = budget.zip(pool.cost_out_of_reach()) {
                let cause =
                    format!("a budget of {budget} buys no build of {}: the cheapest costs {cost}", pool.name);
                return Err(node.at.error(cause).help("raise `meta.budget`"));
            }
        }
        let building = Self::new(&scenario, lineup, pools, Arc::default())?;
        building.note_the_unjudged(&mut scenario);
        Ok((scenario, building))
    }

    fn new(
        scenario: &Scenario,
        lineup: Arc<dyn Lineup>,
        pools: [BuildPool; 2],
        changes: Arc<[Change]>,
    ) -> Result<Self> {
        let (outline, at) = (&scenario.outline, &scenario.keys.at);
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
        if pools.iter().all(|pool| pool.all(1).is_some()) {
            return Err(at
                .error("there is only one way to build a side here, so players have nothing to choose")
                .help("offer more cards than a side takes, within any budget"));
        }
        let players = [0, 1]
            .map(|side| &outline.points[0].sides[side])
            .map(|it| (it.strategy, &it.params, it.mistakes));
        let is_one = lineup.identity(0) == lineup.identity(1)
            && players[0] == players[1]
            && outline.starter == Starter::Alternate;
        let ready = ReadyMatchup { lineup, ..scenario.ready(Matchup { point: 0, sides: [0, 1] }) };
        Ok(Self { pools: pools[..if is_one { 1 } else { 2 }].into(), ready, changes, bought_sample: None })
    }

    fn note_the_unjudged(&self, scenario: &mut Scenario) {
        let cards = || self.pools.iter().flat_map(|pool| (0..pool.cards.len()).map(move |card| (pool, card)));
        let offered: IndexSet<&str> = cards().map(|(pool, card)| pool.card_name(card)).collect();
        let fixed = cards().filter(|(pool, card)| pool.is_in_every_build(*card));
        let fixed: IndexSet<&str> = fixed.map(|(pool, card)| pool.card_name(card)).collect();
        let outside: IndexSet<&str> =
            scenario.rows.keys().map(String::as_str).filter(|it| !offered.contains(it)).collect();
        for (names, why) in
            [(fixed, "are in every build, for want of others"), (outside, "can be in no build")]
        {
            let note = format!("These {why}, and went unjudged: {}.", listed(&names, "and", 8));
            scenario.notes.extend((!names.is_empty()).then_some(note));
        }
    }

    /// The pool that this one meets.
    pub fn rival(&self, pool: usize) -> usize {
        self.pools.len() - 1 - pool
    }

    /// The same builds, with other players or edited cards.
    pub fn in_lineup(&self, lineup: Arc<dyn Lineup>) -> Self {
        Self { ready: ReadyMatchup { lineup, ..self.ready.clone() }, ..self.clone() }
    }

    /// The rules may not allow what is affordable, such as taking out one card twice.
    pub fn is_possible(&self, build: &[usize]) -> bool {
        self.changes.is_empty() || self.ready.lineup.changed(0, &self.change(build)).is_ok()
    }

    fn change(&self, build: &[usize]) -> Change {
        build.iter().fold(Change::default(), |change, &card| change.then(&self.changes[card]))
    }

    /// `builds` are by seat.
    pub fn matchup(&self, builds: [&[usize]; 2], seed: u64) -> Result<ReadyMatchup> {
        let pools = &self.ready.lineup;
        let lineup = if self.changes.is_empty() {
            pools.built(self.chosen(builds))
        } else {
            pools.changed(0, &self.change(builds[0]))?.changed(1, &self.change(builds[1]))?
        };
        Ok(ReadyMatchup { lineup, seed, ..self.ready.clone() })
    }

    fn chosen(&self, builds: [&[usize]; 2]) -> ChosenCards {
        let chosen = |pool: usize, build| self.pools[pool].by_part(build, |card| card.position);
        [chosen(0, builds[0]), chosen(self.rival(0), builds[1])]
    }

    /// Whether it has experts who would else practise dealt games. Those who buy practise on builds already.
    pub fn needs_a_course(&self) -> bool {
        self.changes.is_empty() && self.ready.lineup.is_for_experts()
    }

    /// With experts who practise these builds, which are by seat.
    pub fn practising_on(&self, outline: &Outline, matchups: &[[Build; 2]]) -> Result<Self> {
        let chosen = matchups.iter().map(|[a, b]| self.chosen([a, b])).collect();
        Ok(self.in_lineup(self.ready.lineup.practising_on(outline, chosen)?))
    }

    /// The same pools, with learned players who repeat their usual training on the seed of `outline`.
    pub fn retrained(&self, outline: &Outline) -> Result<Self> {
        let training = self.bought_sample.as_deref().unwrap_or(outline);
        Ok(self.in_lineup(self.ready.lineup.retrained(&Outline { seed: outline.seed, ..training.clone() })?))
    }

    /// A scenario that runs anywhere, with these builds as sides ahead of the pools. Each has a name and a pool.
    pub fn as_sides(&self, scenario: &Scenario, builds: &[(String, usize, &Build)]) -> Result<Node> {
        let (at, mut keys, mut sides) =
            (&scenario.keys.at, scenario.keys.table("a scenario")?.clone(), Table::default());
        let text = |text: &str| Node::new_text(text, at);
        for (name, number, build) in builds {
            let (pool, mut side) = (&self.pools[*number], Table::default());
            side.insert("like", text(&pool.name));
            keys.at(&["edits", &pool.name])
                .into_iter()
                .for_each(|edits| side.insert("change", edits.clone()));
            for (key, value) in
                self.ready.lineup.inherited_keys(*number).into_iter().filter(|_| !pool.is_bought)
            {
                side.insert(key, text(value));
            }
            for (part, names) in pool.parts.iter().zip(pool.names(build)) {
                side.insert(part.key, scenario.keys.with(Value::List(names.into_iter().map(text).collect())));
            }
            if !pool.is_bought
                && let Some((key, names)) =
                    self.ready.lineup.draw_pile(*number, &pool.by_part(build, |card| card.position))
            {
                side.insert(
                    key,
                    scenario.keys.with(Value::List(names.iter().map(|name| text(name)).collect())),
                );
            }
            sides.insert(name, Node::new_table(side, at));
        }
        keys.get("sides")
            .map(|own| own.table("sides"))
            .transpose()?
            .into_iter()
            .for_each(|own| sides.overlay(own));
        keys.insert("sides", Node::new_table(sides, at));
        ["about", "against", "ask", "par", "tune", "meta"].into_iter().for_each(|key| drop(keys.remove(key)));
        scenario.standing_alone(keys)
    }
}

fn check_costs(parts: &[Vec<BuildPart>; 2], budget: Option<&Node>, scenario: &mut Scenario) -> Result<()> {
    let offers = || parts.iter().flatten().flat_map(|part| &part.offers);
    let free: IndexSet<&String> = offers().filter(|it| it.cost.is_none()).map(|it| &it.name).collect();
    let note = match (budget, offers().any(|offer| offer.cost.is_some())) {
        (Some(node), false) => {
            return Err(node
                .at
                .error("`meta.budget` caps the `cost` of a build's cards, and no card has one")
                .help("give the sheet a `cost` column, or remove the budget"));
        }
        (Some(_), true) if !free.is_empty() => {
            Some(format!("These have no `cost`, and were taken to be free: {}.", listed(free, "and", 8)))
        }
        (None, true) => {
            Some("No build was limited by its `cost`; --set meta.budget=N would do that.".to_owned())
        }
        _ => None,
    };
    scenario.notes.extend(note);
    Ok(())
}

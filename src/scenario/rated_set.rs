//! Prepares a set of cards for rating. From a sheet or a scenario, this module builds the scenario that
//! `rate` plays, whose sides are pools to deal from, and a [`RatingSpec`] that lists the cards in those
//! pools.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::document::generated_keys;
use super::games::game_of;
use super::{ExperimentSpec, Library, Scenario, WITH};
use crate::error::Result;
use crate::game::set::{Pool, PoolCard};
use crate::input::sheet::{Entry, as_number};
use crate::input::{Node, Table, Value, limits, text};
use crate::stats::MatchupSide;
use crate::strategy::EXPERT;
use crate::wording::{counted, listed};

/// The headers of the sheet column that gives each card's cost.
const COST_HEADERS: [&str; 1] = ["cost"];
pub(super) const DEFAULT_GAMES: i64 = 300_000;
/// The keys that define or name a scenario's own sides. They are removed when those sides are set aside.
pub const SIDE_RELATED_KEYS: [&str; 5] = ["sides", "against", "ask", "par", "edits"];

/// A set of cards that is ready for `rate`: the scenario to play, and what to rate in it.
pub struct RatedSet {
    pub scenario: Scenario,
    pub rating: RatingSpec,
}

/// The cards that a run rates. This is stored with the results.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RatingSpec {
    /// The two pools that the sides are dealt from, or one pool that meets itself. A game that doesn't deal
    /// has none, and each side then stands for one card.
    pub pools: Vec<Pool>,
    /// In a game that doesn't deal, the game's warnings about sides, by each side's index.
    pub cautions: BTreeMap<usize, String>,
    /// How many pairs of cards are counted in each pool, if a pool has too many pairs to count them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_pairs: Option<usize>,
    /// What is rated by experiment, where players pick cards or draw them in play. There are then no pools.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub experiments: Option<ExperimentSpec>,
    /// The names of a script's cards that are in none of the pools.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handed_out: Vec<String>,
}

impl RatingSpec {
    pub fn is_of_dealt_games(&self) -> bool {
        !self.pools.is_empty()
    }

    /// Whether each side stands for one card, as in a game that neither deals nor picks.
    pub fn is_of_sides(&self) -> bool {
        self.pools.is_empty() && self.experiments.is_none()
    }

    /// The cards of the pools, or those that are rated by experiment.
    pub fn cards(&self) -> impl Iterator<Item = &PoolCard> {
        let tested = self.experiments.iter().flat_map(|experiments| &experiments.cards);
        self.pools.iter().flat_map(|pool| &pool.cards).chain(tested)
    }

    /// Each pool, with the sides that are dealt from it.
    pub fn pools_with_sides(&self) -> impl Iterator<Item = (&Pool, &'static [MatchupSide])> {
        let sides: &[&[MatchupSide]] = if self.pools.len() == 1 {
            &[&MatchupSide::BOTH]
        } else {
            &[&[MatchupSide::A], &[MatchupSide::B]]
        };
        self.pools.iter().zip(sides.iter().copied())
    }

    /// Lists the pools of a scenario's first sweep point. The cards' costs are not filled in.
    pub fn for_scenario(scenario: &Scenario) -> Self {
        let Some([a, b]) = scenario.lineups[0].pools() else {
            let caution = |sides: [usize; 2]| Some((sides[0], scenario.lineups[0].caution(sides)?.text));
            return Self {
                cautions: scenario.spec.points[0].pairs().filter_map(caution).collect(),
                ..Self::default()
            };
        };
        let new_cards = scenario.new_cards();
        let describe = |card: &mut PoolCard| {
            card.is_new = new_cards.contains(card.name.as_str());
            card.text = scenario.rows.get(&card.name).and_then(Entry::rules_text);
        };
        if let Some(mut experiments) = ExperimentSpec::new(scenario, &a) {
            experiments.cards.iter_mut().for_each(describe);
            return Self { experiments: Some(experiments), ..Self::default() };
        }
        let sides = &scenario.spec.points[0].sides;
        let is_mirror = sides.get(1).is_none_or(|second| second.is_like(&sides[0]))
            && (&a.cards, &a.types) == (&b.cards, &b.types);
        let cards = a.cards.len().max(b.cards.len());
        let most_pairs = (cards * cards.saturating_sub(1) / 2 > limits::PAIRS).then_some(limits::PAIRS);
        let mut pools = if is_mirror { vec![a] } else { vec![a, b] };
        pools.iter_mut().flat_map(|pool| &mut pool.cards).for_each(describe);
        let pooled: HashSet<&String> =
            pools.iter().flat_map(|pool| &pool.cards).map(|card| &card.name).collect();
        let all = scenario.lineups[0].cards_in_play().into_iter().flat_map(|in_play| in_play.cards);
        let handed_out = all.map(|card| card.name).filter(|name| !pooled.contains(name)).collect();
        Self { most_pairs, pools, handed_out, ..Self::default() }
    }
}

impl RatedSet {
    /// Builds the scenario and the list of cards to rate, and checks that each pool is large enough to deal
    /// from.
    pub fn read(keys: Node, library: Library) -> Result<Self> {
        let has_games = keys.table("a scenario")?.get("games").is_some();
        let mut scenario = read_pools(keys, library, DEFAULT_GAMES)?;
        if scenario.spec.is_at_a_table() && scenario.spec.points[0].sides.len() > 1 {
            return Err(scenario
                .keys
                .at
                .error("unless a game is for two opponents, its cards are rated with all players alike")
                .help("remove the keys that set one side apart, or compare the sides with `run`"));
        }
        let mut rating = RatingSpec::for_scenario(&scenario);
        let staples = scenario.staples()?;
        if let Some(experiments) = &mut rating.experiments {
            experiments.staples = staples;
            if !has_games {
                scenario.fit_the_games_to_the_experiments()?;
            }
        } else if !staples.is_empty() {
            scenario.notes.push("`rate.staples` was ignored, as the script has no `picks`.".into());
        }
        for pool in &mut rating.pools {
            check_pool_size(pool, &mut scenario)?;
            read_costs(pool.cards.iter_mut().map(|card| (&card.name, &mut card.cost)), &mut scenario);
        }
        note_unrated_cards(&rating, &mut scenario);
        check_the_expansion(&rating, &scenario)?;
        Ok(Self { scenario, rating })
    }
}

/// The default keys of a scenario that studies a set, which the user's keys override.
pub fn default_keys(keys: &Node, games: i64) -> Table {
    let mut defaults = Table::default();
    defaults.insert("games", keys.with_value(Value::Integer(games)));
    defaults.insert("strategy", keys.with_value(Value::Text(EXPERT.into())));
    defaults
}

/// Builds a scenario whose sides are pools of the cards that these keys name. The user's own sides are kept
/// if they adjust the game's usual pools or are two pools themselves, and are otherwise set aside.
pub fn read_pools(keys: Node, mut library: Library, default_games: i64) -> Result<Scenario> {
    let keys = super::script::embed_script(keys, &mut library)?;
    let game = game_of(&keys)?;
    library.command_columns = &COST_HEADERS;
    let generated = generated_keys(game.sides_to_rate(&keys, &mut library)?, &keys.at)?;
    let generated = generated.table("a scenario")?;
    let mut user_keys = keys.table("a scenario")?.clone();
    let read = |layers: &[&Table]| {
        let mut all = default_keys(&keys, default_games / game.about().slowdown_factor as i64);
        for layer in layers {
            all.overlay(layer);
        }
        Scenario::read(keys.with_value(Value::Table(all)), library.clone())
    };

    let user_sides =
        user_keys.get("sides").map(|sides| sides.table("sides").cloned()).transpose()?.unwrap_or_default();
    let scenario = if user_sides.keys().all(|side| generated.get_path(&["sides", side]).is_some()) {
        read(&[generated, &user_keys])?
    } else if let Some(of_two_pools) = (user_sides.keys().count() == 2)
        .then(|| read(&[&user_keys]))
        .transpose()?
        .filter(Scenario::has_two_dealt_pools)
    {
        of_two_pools
    } else if let Some(of_one_pool) = (user_sides.keys().count() == 1)
        .then(|| read(&[&user_keys]).ok())
        .flatten()
        .filter(|scenario| scenario.spec.is_at_a_table())
    {
        of_one_pool
    } else {
        for key in SIDE_RELATED_KEYS {
            user_keys.remove(key);
            user_keys.unset(&["sweep".into(), key.into()]);
        }
        let mut scenario = read(&[generated, &user_keys])?;
        let pools = if scenario.spec.is_at_a_table() { "one pool" } else { "two pools" };
        scenario
            .notes
            .push(format!("The scenario's own sides were set aside, as they are not {pools} to deal from."));
        scenario
    };
    scenario.check_one_point()?;
    Ok(scenario)
}

fn is_dealt_from(pool: &Pool) -> bool {
    pool.types[0].undealt.is_empty() && !pool.cards.is_empty()
}

impl Scenario {
    /// Whether the scenario has exactly two sides, and each is a pool with enough cards to deal from.
    pub fn has_two_dealt_pools(&self) -> bool {
        self.spec.points[0].sides.len() == 2
            && !self.spec.is_at_a_table()
            && self.lineups[0].pools().is_some_and(|pools| pools.iter().all(is_dealt_from))
    }

    /// Returns an error if the scenario has more than one sweep point, since a set is judged under fixed
    /// rules.
    pub fn check_one_point(&self) -> Result<()> {
        let spec = &self.spec;
        let varies = |axis: &usize| {
            spec.points.iter().any(|point| point.values[*axis] != spec.points[0].values[*axis])
        };
        if spec.points.len() == 1 {
            return Ok(());
        }
        let axis = (0..spec.axes.len()).find(varies).unwrap_or(0);
        Err(self
            .keys
            .at
            .error(format!(
                "a set is judged under fixed rules, and this sweep has {}",
                counted(spec.points.len(), "point")
            ))
            .help(format!(
                "pin each swept key, as with --set '{}={}'",
                spec.axes[axis], spec.points[0].values[axis]
            )))
    }
}

/// Checks that a deal leaves some cards out, because a card is rated against the games without it. Too few
/// cards of the pool's first type is an error, and too few of another type gives a note.
fn check_pool_size(pool: &Pool, scenario: &mut Scenario) -> Result<()> {
    for (position, card_type) in pool.types.iter().enumerate() {
        if card_type.undealt.is_empty() {
            continue;
        }
        let (name, noun, rule) = (&pool.name, &card_type.noun, &card_type.rule);
        let cards = counted(card_type.undealt.len(), noun);
        let fewer = card_type.undealt.len() - 1;
        let remedy = match fewer {
            0 => format!("add {noun}s"),
            _ => format!("add {noun}s, or deal fewer with --set rules.{rule}={fewer}"),
        };
        if position == 0 {
            let cause = format!(
                "the pool `{name}` is too small to deal from: it has {cards}, so every deal is the same"
            );
            return Err(scenario.keys.at.error(cause).help(remedy));
        }
        scenario.notes.push(match card_type.dealt {
            0 => format!("The {cards} of {name} went unrated, as `{rule}` is 0."),
            _ => format!(
                "The pool {name} has too few {noun}s to deal from, so its {cards} went unrated: {remedy}."
            ),
        });
    }
    Ok(())
}

/// If the scenario has an expansion, checks that both new and old cards are dealt.
fn check_the_expansion(rating: &RatingSpec, scenario: &Scenario) -> Result<()> {
    let Some(named) = scenario.keys.table("a scenario")?.get(WITH).filter(|node| !node.items().is_empty())
    else {
        return Ok(());
    };
    let has = |is_new: bool| rating.cards().any(|card| card.is_new == is_new);
    match (has(true), has(false)) {
        (false, _) => Err(named.at.error("none of the new cards is dealt, so none can be rated").help(
            "give them `copies`, and a pool that is dealt; a side that lists its cards by name must list these too",
        )),
        (_, false) => Err(named
            .at
            .error("there are no old cards to compare the new ones with")
            .help("name the old sheet first, as in `evenhand rate base.csv --with new.csv`")),
        _ => Ok(()),
    }
}

/// Fills in each named card's cost from the sheet's `cost` column, and adds a note on costs that are not
/// numbers.
pub fn read_costs<'a>(
    cards: impl Iterator<Item = (&'a String, &'a mut Option<f64>)>,
    scenario: &mut Scenario,
) {
    let mut unreadable = Vec::new();
    for (name, cost) in cards {
        let mut cells = scenario.rows.get(name).into_iter().flat_map(|row| row.unread());
        let Some((_, cell)) =
            cells.find(|(header, _)| COST_HEADERS.contains(&&*text::normalize_keyword(header)))
        else {
            continue;
        };
        *cost = as_number(&cell.text);
        if cost.is_none() && !cell.text.chars().all(text::is_dash) {
            unreadable.push(name);
        }
    }
    if !unreadable.is_empty() {
        let note =
            format!("The `cost` of {} is not a number, and was left out.", listed(unreadable, "and", 6));
        if !scenario.notes.contains(&note) {
            scenario.notes.push(note);
        }
    }
}

/// Adds a note that lists the sheets' cards that are in no pool.
fn note_unrated_cards(rating: &RatingSpec, scenario: &mut Scenario) {
    let dealt = rating.pools.iter().flat_map(|pool| &pool.cards).map(|card| &card.name);
    let undealt = rating.pools.iter().flat_map(|pool| &pool.types).flat_map(|card_type| &card_type.undealt);
    let pooled: HashSet<&String> = dealt.chain(undealt).collect();
    let outside: Vec<_> = scenario.rows.keys().filter(|name| !pooled.contains(name)).collect();
    if !outside.is_empty() && !pooled.is_empty() {
        let remedy = match rating.handed_out.is_empty() {
            true => "",
            false => " If players buy or draft them, list that decision in the script's `picks`.",
        };
        let names = listed(outside, "and", 8);
        scenario.notes.push(format!("These are in no pool, and went unrated: {names}.{remedy}"));
    }
}

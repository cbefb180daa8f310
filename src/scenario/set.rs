//! A set of cards, as the scenario that `rate` plays and the pools that it deals from.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::document::our_keys;
use super::games::game_of;
use super::{Library, Scenario, WITH};
use crate::error::Result;
use crate::game::Seat;
use crate::game::set::Pool;
use crate::input::sheet::{Entry, as_number};
use crate::input::{Node, Table, Value, limits, text};
use crate::strategy::EXPERT;
use crate::wording::{counted, listed};

const COST: [&str; 1] = ["cost"];
const DEFAULT_GAMES: i64 = 300_000;
/// They speak of a scenario's own sides.
pub const OF_SIDES: [&str; 5] = ["sides", "against", "ask", "par", "edits"];

pub struct RatedSet {
    pub scenario: Scenario,
    pub rating: Rating,
}

/// What is rated. It is stored with the results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// Two, or one that meets itself. In a game that doesn't deal there are none, and each side stands for a card.
    pub pools: Vec<Pool>,
    /// There, what the reader should know of some sides.
    pub cautions: BTreeMap<usize, String>,
    /// Where a pool has more pairs of cards than this, only so many of each pool's are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub most_pairs: Option<usize>,
}

impl Rating {
    pub fn is_of_dealt_games(&self) -> bool {
        !self.pools.is_empty()
    }

    /// Each pool, with the seats that are dealt from it.
    pub fn seated(&self) -> impl Iterator<Item = (&Pool, &'static [Seat])> {
        let seats: &[&[Seat]] =
            if self.pools.len() == 1 { &[&Seat::BOTH] } else { &[&[Seat::A], &[Seat::B]] };
        self.pools.iter().zip(seats.iter().copied())
    }

    pub fn of(scenario: &Scenario) -> Self {
        let Some([a, b]) = scenario.lineups[0].pools() else {
            let caution = |sides: [usize; 2]| Some((sides[0], scenario.lineups[0].caution(sides)?.text));
            return Self {
                pools: Vec::new(),
                most_pairs: None,
                cautions: scenario.outline.points[0].pairs().filter_map(caution).collect(),
            };
        };
        let players = [0, 1].map(|side| &scenario.outline.points[0].sides[side]);
        let [of_a, of_b] = players.map(|side| (&side.cards, side.strategy, &side.params, side.mistakes));
        let is_one = of_a == of_b && (&a.cards, &a.types) == (&b.cards, &b.types);
        let cards = a.cards.len().max(b.cards.len());
        let most_pairs = (cards * cards.saturating_sub(1) / 2 > limits::PAIRS).then_some(limits::PAIRS);
        let (mut pools, new_cards) = (if is_one { vec![a] } else { vec![a, b] }, scenario.new_cards());
        for card in pools.iter_mut().flat_map(|pool| &mut pool.cards) {
            card.is_new = new_cards.contains(card.name.as_str());
            card.text = scenario.rows.get(&card.name).and_then(Entry::own_text);
        }
        Self { most_pairs, pools, cautions: BTreeMap::new() }
    }
}

impl RatedSet {
    pub fn read(keys: Node, library: Library) -> Result<Self> {
        let mut scenario = read_pools(keys, library, DEFAULT_GAMES)?;
        let mut rating = Rating::of(&scenario);
        for pool in &mut rating.pools {
            check_size(pool, &mut scenario)?;
            read_costs(pool.cards.iter_mut().map(|card| (&card.name, &mut card.cost)), &mut scenario);
        }
        note_the_unrated(&rating, &mut scenario);
        check_the_expansion(&rating, &scenario)?;
        Ok(Self { scenario, rating })
    }
}

/// What lies under the keys of a set's scenario.
pub fn usual_keys(keys: &Node, games: i64) -> Table {
    let mut usual = Table::default();
    usual.insert("games", keys.with(Value::Whole(games)));
    usual.insert("strategy", keys.with(Value::Text(EXPERT.into())));
    usual
}

/// The scenario whose sides are the pools of the cards that these keys name.
pub fn read_pools(keys: Node, mut library: Library, usual_games: i64) -> Result<Scenario> {
    let keys = super::script::taken_in(keys, &mut library)?;
    let game = game_of(&keys)?;
    library.own_columns = &COST;
    let ours = our_keys(game.sides_to_rate(&keys, &mut library)?, &keys.at)?;
    let (ours, mut own) = (ours.table("a scenario")?, keys.table("a scenario")?.clone());
    let read = |layers: &[&Table]| {
        let mut all = usual_keys(&keys, usual_games / game.about().slowness as i64);
        layers.iter().for_each(|layer| all.overlay(layer));
        Scenario::read(keys.with(Value::Table(all)), library.clone())
    };

    let own_sides =
        own.get("sides").map(|sides| sides.table("sides").cloned()).transpose()?.unwrap_or_default();
    let scenario = if own_sides.keys().all(|side| ours.at(&["sides", side]).is_some()) {
        read(&[ours, &own])?
    } else if let Some(of_two_pools) =
        (own_sides.keys().count() == 2).then(|| read(&[&own])).transpose()?.filter(deals_twice)
    {
        of_two_pools
    } else {
        for key in OF_SIDES {
            own.remove(key);
            own.unset(&["sweep".into(), key.into()]);
        }
        let mut scenario = read(&[ours, &own])?;
        scenario
            .notes
            .push("The scenario's own sides were set aside, as they are not two pools to deal from.".into());
        scenario
    };
    scenario.check_one_point()?;
    Ok(scenario)
}

fn deals_twice(scenario: &Scenario) -> bool {
    let deals = |pool: &Pool| pool.types[0].undealt.is_empty();
    scenario.outline.points[0].sides.len() == 2
        && scenario.lineups[0].pools().is_some_and(|pools| pools.iter().all(deals))
}

impl Scenario {
    pub fn check_one_point(&self) -> Result<()> {
        let outline = &self.outline;
        let varies = |axis: &usize| {
            outline.points.iter().any(|point| point.values[*axis] != outline.points[0].values[*axis])
        };
        if outline.points.len() == 1 {
            return Ok(());
        }
        let axis = (0..outline.axes.len()).find(varies).unwrap_or(0);
        Err(self
            .keys
            .at
            .error(format!(
                "a set is judged under fixed rules, and this sweep has {}",
                counted(outline.points.len(), "point")
            ))
            .help(format!(
                "pin each swept key, as with --set '{}={}'",
                outline.axes[axis], outline.points[0].values[axis]
            )))
    }
}

/// A card's worth is told from the games without it, so a deal must leave some out.
fn check_size(pool: &Pool, scenario: &mut Scenario) -> Result<()> {
    for (position, card_type) in pool.types.iter().enumerate().filter(|(_, it)| !it.undealt.is_empty()) {
        let (name, noun, rule) = (&pool.name, &card_type.noun, &card_type.rule);
        let (cards, fewer) = (counted(card_type.undealt.len(), noun), card_type.undealt.len() - 1);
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

fn check_the_expansion(rating: &Rating, scenario: &Scenario) -> Result<()> {
    let Some(named) = scenario.keys.table("a scenario")?.get(WITH).filter(|it| !it.items().is_empty()) else {
        return Ok(());
    };
    let has =
        |is_new: bool| rating.pools.iter().flat_map(|pool| &pool.cards).any(|card| card.is_new == is_new);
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

/// Fills in each named card's cost from the sheet.
pub fn read_costs<'a>(
    cards: impl Iterator<Item = (&'a String, &'a mut Option<f64>)>,
    scenario: &mut Scenario,
) {
    let mut unreadable = Vec::new();
    for (name, cost) in cards {
        let mut cells = scenario.rows.get(name).into_iter().flat_map(|row| row.unread());
        let Some((_, cell)) = cells.find(|(header, _)| COST.contains(&&*text::plain(header))) else {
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
        scenario.notes.extend((!scenario.notes.contains(&note)).then_some(note));
    }
}

fn note_the_unrated(rating: &Rating, scenario: &mut Scenario) {
    let dealt = rating.pools.iter().flat_map(|pool| &pool.cards).map(|card| &card.name);
    let undealt = rating.pools.iter().flat_map(|pool| &pool.types).flat_map(|card_type| &card_type.undealt);
    let pooled: HashSet<&String> = dealt.chain(undealt).collect();
    let outside: Vec<_> = scenario.rows.keys().filter(|name| !pooled.contains(name)).collect();
    if !outside.is_empty() && !pooled.is_empty() {
        scenario
            .notes
            .push(format!("These are in no pool, and went unrated: {}.", listed(outside, "and", 8)));
    }
}

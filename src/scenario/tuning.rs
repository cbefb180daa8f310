//! Reads `[tune]`, which tells the `tune` command what it may change, at what cost, and toward what aim. A
//! side's `buy` lists its priced changes in the same way, and shares the readers here.

use std::ops::RangeInclusive;

use super::sides::each::{CardNameLookup, Each};
use crate::error::{Place, Result};
use crate::input::{Fields, Node, Table, Value, limits, text};

const KEYS: [&str; 9] = ["side", "aim", "changes", "each", "cost", "budget", "length", "tries", "lock"];

/// What tuning a side seeks: a fair win rate, or the highest one within the budget.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Fair,
    Strongest,
}

/// One change that may be bought, written as for the key `change`, with its cost and its place in the input.
#[derive(Clone)]
pub struct PricedChange {
    pub change: String,
    pub cost: f64,
    pub at: Place,
}

/// The settings under `[tune]`, with defaults filled in.
pub struct Tuning {
    pub at: Place,
    /// The name of the side to tune, from `side` or else from the scenario's `ask`.
    pub side: Option<Node>,
    pub aim: Aim,
    /// The changes to choose from. `None` stands for the game's smallest changes, each at
    /// `default_step_cost`.
    pub steps: Option<Vec<PricedChange>>,
    pub default_step_cost: f64,
    /// The most that the chosen changes may cost in all.
    pub budget: f64,
    /// The acceptable range of game lengths, if the user set one.
    pub length: Option<RangeInclusive<i64>>,
    /// The most variants that the search may try.
    pub tries: usize,
    /// The cards and keys of a sheet that tuning must not change.
    pub lock: Option<Node>,
}

impl Tuning {
    pub fn read(scenario: &Fields, card_names: CardNameLookup) -> Result<Self> {
        let absent = Node::new_table(Table::default(), scenario.at);
        let fields = Fields::new(scenario.get("tune").unwrap_or(&absent), "[tune]", &KEYS)?;
        let steps =
            fields.get("changes").map(|changes| read_steps(&fields, changes, card_names)).transpose()?;
        if let (Some(each), None) = (fields.get("each"), &steps) {
            return Err(each
                .at
                .error("`each` has no `changes` to fill in")
                .help("add changes = [\"{suit} +{rank}\"], or remove `each`"));
        }
        let read_length = |node: &Node, key: &str| {
            let range = text::parse_range(&node.label()).filter(|range| !range.is_empty());
            range.ok_or_else(|| node.type_error(key, "a rising range", "length = \"15..40\""))
        };
        Ok(Self {
            at: fields.at.clone(),
            side: fields.get("side").or(scenario.get("ask")).cloned(),
            aim: fields.choice("aim", &[("fair", Aim::Fair), ("strongest", Aim::Strongest)])?,
            default_step_cost: if steps.is_some() {
                1.0
            } else {
                fields.optional("cost", read_cost)?.unwrap_or(1.0)
            },
            steps,
            lock: fields.get("lock").cloned(),
            budget: read_budget(&fields)?,
            length: fields.optional("length", read_length)?,
            tries: fields.integer("tries", 1..=limits::TRIES, 2_000)? as usize,
        })
    }
}

/// Converts a cost to whole millionths, so that sums of costs compare exactly.
pub fn in_millionths(cost: f64) -> u64 {
    (cost * 1e6).round() as u64
}

pub fn read_budget(fields: &Fields) -> Result<f64> {
    let read = |node: &Node, key: &str| {
        node.number()
            .filter(|budget| *budget >= 0.0)
            .ok_or_else(|| node.type_error(key, "a number, 0 or more", "budget = 3"))
    };
    Ok(fields.optional("budget", read)?.unwrap_or(3.0))
}

fn read_cost(node: &Node, key: &str) -> Result<f64> {
    node.number()
        .filter(|cost| *cost >= 1e-6)
        .ok_or_else(|| node.type_error(key, "a number above 0", "cost = 1 or cost = \"{rank}\""))
}

/// Reads `changes`, which is either a list of changes at one `cost` or a table of changes with their prices.
/// Each change is expanded for every combination in `each`.
pub fn read_steps(fields: &Fields, changes: &Node, card_names: CardNameLookup) -> Result<Vec<PricedChange>> {
    let each = Each::read(fields.get("each"), card_names)?;
    let priced: Vec<(&str, &Place, Option<&Node>)> = match (&changes.value, fields.get("cost")) {
        (Value::Table(_), Some(cost)) => {
            return Err(cost.at.error("`changes` has its own prices").help("remove `cost`"));
        }
        (Value::Table(prices), None) => {
            prices.entries().map(|(text, at, cost)| (text, at, Some(cost))).collect()
        }
        (_, cost) => changes
            .items()
            .iter()
            .map(|change| Ok((change.text("changes")?, &change.at, cost)))
            .collect::<Result<_>>()?,
    };
    let count = each.grid.count().saturating_mul(priced.len() as u128);
    if count == 0 {
        return Err(changes.type_error("changes", "one or more changes", "changes = [\"psyche +7\"]"));
    }
    limits::check(count, limits::TUNING_STEPS, "tuning steps")
        .map_err(|error| error.at(&changes.at).help("use fewer values"))?;
    let mut steps = Vec::new();
    for (change, at, cost) in priced {
        for substitution in each.substitutions() {
            let cost = cost.map_or(Ok(1.0), |cost| read_cost(&substitution.fill(cost), "cost"))?;
            steps.push(PricedChange { change: substitution.fill_text(change), cost, at: at.clone() });
        }
    }
    Ok(steps)
}

//! Reads `[sweep]`, which runs a scenario for every combination of some keys' values. Each swept key is an
//! axis, and each combination is a sweep point that `resolve` reads as a scenario of its own. [`pin`] lets
//! `--set` override a swept key.

use std::collections::HashSet;

use super::settings::{SWEEPABLE_KEYS, is_fixed};
use super::sides;
use super::sides::each::{Combinations, Values};
use crate::error::Result;
use crate::input::{Node, Table, Value, key_path, limits};
use crate::wording::{closest, suggestion};

/// The swept keys and their values. A scenario without `[sweep]` has no axes and one point.
#[derive(Default)]
pub struct Sweep {
    /// The path of each swept key, in the order of the lists in `grid`.
    paths: Vec<Vec<String>>,
    grid: Combinations,
}

impl Sweep {
    pub fn read(keys: &Table, card_tables: &[&str]) -> Result<Self> {
        let mut sweep = Self::default();
        let Some(table) = keys.get("sweep") else { return Ok(sweep) };
        let sweepable = [&SWEEPABLE_KEYS[..], card_tables].concat();
        for (path, node) in axes(table)? {
            let key = path[0].as_str();
            if is_fixed(key) {
                return Err(node
                    .at
                    .error(format!("`{key}` steers or judges the whole run, so it can't be swept"))
                    .help(format!("run once for each value, with --set {key}=VALUE")));
            }
            if !sweepable.contains(&key) {
                let mut remedy = suggestion(key, sweepable.iter().copied());
                if closest(key, sweepable.iter().copied()).is_none() {
                    remedy = format!(
                        "if it is a rule, write `sweep.rules.{}`; otherwise, {remedy}",
                        path.join(".")
                    );
                }
                return Err(node.at.error(format!("unknown key `{key}` in [sweep]")).help(remedy));
            }
            sides::check_for_a_misspelt_side(keys, &path, &node.at)?;
            let values = Values::read(&node)?.ok_or_else(|| {
                node.type_error(&path.join("."), "a list of values or a range", "[1, 2] or \"2..8\"")
            })?;
            sweep.paths.push(path);
            sweep.grid.0.push(values);
            limits::check(sweep.grid.count(), limits::SWEEP_POINTS, "settings in the sweep")
                .map_err(|error| error.at(&node.at).help("sweep fewer values, or fewer keys at once"))?;
            let mut seen = HashSet::new();
            if let Some(twice) = node.items().iter().find(|value| !seen.insert(value.label())) {
                return Err(twice.at.error("this value is in the sweep twice").help("remove one of the two"));
            }
        }
        Ok(sweep)
    }

    /// The dotted path of each swept key.
    pub fn axes(&self) -> Vec<String> {
        self.paths.iter().map(|path| path.join(".")).collect()
    }

    /// The number of sweep points.
    pub fn count(&self) -> u128 {
        self.grid.count()
    }

    /// Whether anything under one of these top-level keys is swept.
    pub fn touches(&self, keys: &[&str]) -> bool {
        self.paths.iter().any(|path| keys.contains(&path[0].as_str()))
    }

    /// Whether the number of sides could differ from point to point.
    pub fn may_change_the_sides(&self) -> bool {
        self.paths.iter().any(|path| match path[0].as_str() {
            "sides" => path.get(2).is_none_or(|key| key == "each" || key == "buy"),
            "rules" | "strategy" | "params" | "mistakes" | "strategies" | "edits" => false,
            _ => path.get(2).is_none_or(|key| key == "copies"),
        })
    }

    /// For each sweep point, the labels of its values, and the scenario's `keys` with those values applied.
    pub fn points(&self, keys: &Table) -> impl Iterator<Item = (Vec<String>, Table)> {
        self.grid.combinations().map(|values| {
            let mut keys = keys.clone();
            for (path, value) in self.paths.iter().zip(&values) {
                keys.set(path, value.clone());
            }
            (values.iter().map(Node::label).collect(), keys)
        })
    }
}

/// Each swept path with its values. A quoted key such as `"rules.opening"` counts as the path that it looks
/// like.
fn axes(sweep: &Node) -> Result<Vec<(Vec<String>, Node)>> {
    let leaves =
        sweep.table("sweep")?.leaves().into_iter().filter(|(_, node)| !matches!(node.value, Value::Table(_)));
    let unquoted = |path: Vec<String>| {
        [key_path(&path[0]).unwrap_or(vec![path[0].clone()]), path[1..].to_vec()].concat()
    };
    Ok(leaves.map(|(path, node)| (unquoted(path), node)).collect())
}

/// Rewrites the sweep so that `value` holds at `path` at every point. An axis for exactly that path stays,
/// with the one value, so that the results keep its column.
pub fn pin(keys: &mut Table, path: &[String], value: &Node) -> Result<()> {
    let Some(sweep) = keys.get("sweep").cloned() else { return Ok(()) };
    let mut assigned = Table::default();
    assigned.set(path, value.clone());
    let assigned = assigned.leaves();
    let mut pinned = Table::default();
    for (axis, mut values) in axes(&sweep)? {
        if axis == path {
            values = value.with_value(Value::List([value.clone()].into()));
        } else {
            for (leaf, value) in &assigned {
                match leaf.strip_prefix(axis.as_slice()) {
                    Some([]) => values = value.with_value(Value::List([value.clone()].into())),
                    Some(rest) => values = without_key(&values, rest),
                    None => {}
                }
            }
        }
        pinned.set(&axis, values);
    }
    keys.insert("sweep", sweep.with_value(Value::Table(pinned)));
    Ok(())
}

/// Removes the key at `path` from each table in a list, and drops the duplicates that this leaves.
fn without_key(tables: &Node, path: &[String]) -> Node {
    let Value::List(items) = &tables.value else { return tables.clone() };
    let mut seen = HashSet::new();
    let stripped = items.iter().cloned().map(|mut item| {
        if let Value::Table(table) = &mut item.value {
            table.unset(path);
        }
        item
    });
    tables.with_value(Value::List(stripped.filter(|item| seen.insert(item.label())).collect()))
}

//! Compares the inputs of two runs: the scenario's keys, the cards and the strategies. `diff` lists the
//! differences, and `merge` and `--resume` refuse runs that have any.

use std::fmt;

use indexmap::IndexMap;

use super::Run;
use crate::error::Place;
use crate::input::{Node, Table, Value};
use crate::scenario::{SCRIPT, WITH, is_a_table_of_cards};
use crate::wording::shortened;

/// One key whose value differs between two runs.
pub struct Difference {
    /// The key's dotted path, or a few words that name the input.
    pub path: String,
    /// The value in the old run. This and `new` are `None` where that run doesn't have the key.
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Difference {
    /// The keys whose values differ between two maps from path to value.
    pub(super) fn between(old: &IndexMap<String, String>, new: &IndexMap<String, String>) -> Vec<Self> {
        let paths = old.keys().chain(new.keys().filter(|path| !old.contains_key(*path)));
        let compared = paths.map(|path| Self {
            path: path.clone(),
            old: old.get(path).cloned(),
            new: new.get(path).cloned(),
        });
        compared.filter(|difference| difference.old != difference.new).collect()
    }

    /// Shortens a difference in a script, which is too long to show, to the first line that differs. Other
    /// differences are unchanged.
    fn with_script_shortened(self) -> Self {
        if self.path != SCRIPT {
            return self;
        }
        let (Some(old), Some(new)) = (&self.old, &self.new) else { return self };
        let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
        let is_one_line = old.lines().skip(same + 1).eq(new.lines().skip(same + 1));
        let [old, new] = [old, new].map(|text| text.lines().nth(same).map(|line| line.trim().to_owned()));
        Self {
            path: format!("the script, {} line {}", if is_one_line { "in" } else { "from" }, same + 1),
            old,
            new,
        }
    }

    /// Whether the key sets how a side plays.
    pub fn is_strategy_key(&self) -> bool {
        self.path.split('.').any(|key| ["strategy", "strategies", "params", "mistakes"].contains(&key))
    }

    /// Whether the key is a cell of a card.
    pub fn is_card_key(&self) -> bool {
        self.path.split_once('.').is_some_and(|(table, _)| is_a_table_of_cards(table))
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [old, new] = [&self.old, &self.new]
            .map(|value| value.as_ref().map_or("(not set)".into(), |value| shortened(value, 70)));
        write!(f, "{}: {old} → {new}", self.path)
    }
}

/// Every input that differs between two runs, including the version of the learner.
pub fn differences(old: &Run, new: &Run) -> Vec<Difference> {
    let learner = old.learner_version().zip(new.learner_version()).map(|(old, new)| Difference {
        path: "the learner".into(),
        old: Some(old.to_string()),
        new: Some(new.to_string()),
    });
    let differences = Difference::between(&flattened_inputs(old), &flattened_inputs(new));
    let mut differences: Vec<_> = differences.into_iter().map(Difference::with_script_shortened).collect();
    differences.extend(learner.filter(|learner| learner.old != learner.new));
    differences
}

/// The first difference that keeps the games of two runs from being counted together, in words. Returns
/// `None` where they can be.
pub fn first_mismatch(old: &Run, new: &Run) -> Option<String> {
    // A sheet may have another path on another machine, so only its contents are compared.
    let first =
        differences(old, new).into_iter().find(|difference| !["cards", WITH].contains(&&*difference.path));
    let sheets = |run: &Run| run.files.sheets.values().map(ToString::to_string).collect::<Vec<_>>();
    let is_reordered = || old.spec != new.spec || sheets(old) != sheets(new);
    first
        .map(|difference| difference.to_string())
        .or_else(|| is_reordered().then(|| "the order of the sides, values or cards".into()))
}

/// The cards of the run's sheets as keys, with the scenario's own keys laid over them.
pub(super) fn keys_with_sheets(run: &Run) -> Table {
    let at = Place::whole(&run.name);
    let mut all = Table::default();
    for keys in run.files.sheets.values().chain([&run.scenario]) {
        if let Value::Table(keys) = Node::from_json(keys, &at).value {
            all.overlay(&keys);
        }
    }
    all
}

/// Every input by its path, with the files that the scenario names as if they were written in it.
fn flattened_inputs(run: &Run) -> IndexMap<String, String> {
    let at = Place::whole(&run.name);
    let mut inputs = Table::default();
    inputs.insert("version", Node::new_text(&run.program_version, &at));
    inputs.insert("command", Node::new_text(run.command_name(), &at));
    if let Some(most) = run.rating.as_ref().and_then(|rating| rating.most_pairs) {
        inputs.insert("pairs counted", Node::new_text(&most.to_string(), &at));
    }
    inputs.overlay(&keys_with_sheets(run));
    for (name, keys) in &run.files.strategies {
        inputs.set(&["strategies", name], Node::from_json(keys, &at));
    }
    let mut flat = IndexMap::new();
    for (path, node) in inputs.leaves() {
        match &node.value {
            Value::List(lines) if path[0] == "strategies" => {
                for (line, number) in lines.iter().zip(1..) {
                    flat.insert(format!("{} line {number}", path.join(".")), line.label());
                }
            }
            Value::Table(_) if path[0] != "sides" => {}
            _ => {
                flat.insert(path.join("."), node.label());
            }
        }
    }
    // These two are compared by their resolved values, however they were written, and also where they were
    // left to their defaults.
    flat.insert("seed".into(), run.spec.seed.to_string());
    flat.insert("games".into(), run.spec.games.to_string());
    flat
}

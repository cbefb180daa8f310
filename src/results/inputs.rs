//! What differs between the inputs of two runs.

use std::fmt;

use indexmap::IndexMap;

use super::Run;
use crate::error::Place;
use crate::input::{Node, Table, Value};
use crate::scenario::{SCRIPT, WITH, is_a_table_of_cards};
use crate::wording::shortened;

pub struct Difference {
    pub path: String,
    /// `None` where the key is not given.
    pub old: Option<String>,
    pub new: Option<String>,
}

impl Difference {
    pub(super) fn between(old: &IndexMap<String, String>, new: &IndexMap<String, String>) -> Vec<Self> {
        let paths = old.keys().chain(new.keys().filter(|path| !old.contains_key(*path)));
        let compared = paths.map(|path| Self {
            path: path.clone(),
            old: old.get(path).cloned(),
            new: new.get(path).cloned(),
        });
        compared.filter(|difference| difference.old != difference.new).collect()
    }

    /// A script is too long to show, so the first line that differs stands for it.
    fn in_brief(self) -> Self {
        let (SCRIPT, Some(old), Some(new)) = (&*self.path, &self.old, &self.new) else { return self };
        let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
        let is_all = old.lines().skip(same + 1).eq(new.lines().skip(same + 1));
        let [old, new] = [old, new].map(|text| text.lines().nth(same).map(|line| line.trim().to_owned()));
        Self {
            path: format!("the script, {} line {}", if is_all { "in" } else { "from" }, same + 1),
            old,
            new,
        }
    }

    pub fn is_of_the_strategy(&self) -> bool {
        self.path.split('.').any(|key| ["strategy", "strategies", "params", "mistakes"].contains(&key))
    }

    pub fn is_of_a_card(&self) -> bool {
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

pub fn differences(old: &Run, new: &Run) -> Vec<Difference> {
    let learner = old.edition().zip(new.edition()).map(|(old, new)| Difference {
        path: "the learner".into(),
        old: Some(old.to_string()),
        new: Some(new.to_string()),
    });
    let differences = Difference::between(&flattened(old), &flattened(new));
    let mut differences: Vec<_> = differences.into_iter().map(Difference::in_brief).collect();
    differences.extend(learner.filter(|learner| learner.old != learner.new));
    differences
}

/// Why the games of two runs can't be counted together, if they can't.
pub fn first_mismatch(old: &Run, new: &Run) -> Option<String> {
    // A file may be reached by another path on another machine; what it held is compared all the same.
    let first =
        differences(old, new).into_iter().find(|difference| !["cards", WITH].contains(&&*difference.path));
    let sheets = |run: &Run| run.files.sheets.values().map(ToString::to_string).collect::<Vec<_>>();
    let is_reordered = || old.outline != new.outline || sheets(old) != sheets(new);
    first
        .map(|difference| difference.to_string())
        .or_else(|| is_reordered().then(|| "the order of the sides, values or cards".into()))
}

/// The scenario's keys, laid over the cards of its sheets.
pub(super) fn keys_with_sheets(run: &Run) -> Table {
    let (at, mut all) = (Place::whole(&run.name), Table::default());
    for keys in run.files.sheets.values().chain([&run.scenario]) {
        if let Value::Table(keys) = Node::from_json(keys, &at).value {
            all.overlay(&keys);
        }
    }
    all
}

/// Every input by its path, with the files that the scenario names as if they were written in it.
fn flattened(run: &Run) -> IndexMap<String, String> {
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
                flat.extend(
                    lines
                        .iter()
                        .zip(1..)
                        .map(|(line, number)| (format!("{} line {number}", path.join(".")), line.label())),
                );
            }
            Value::Table(_) if path[0] != "sides" => {}
            _ => drop(flat.insert(path.join("."), node.label())),
        }
    }
    // However they were written, and also where they were left to their defaults.
    flat.insert("seed".into(), run.outline.seed.to_string());
    flat.insert("games".into(), run.outline.games.to_string());
    flat
}

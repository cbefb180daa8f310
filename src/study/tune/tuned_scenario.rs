//! Makes the scenario that tuning one side writes as `tuned.toml`.
//!
//! It is the user's scenario without `[tune]`, and with the best change added under `[edits]`.

use crate::error::Result;
use crate::input::{Node, Value};
use crate::scenario::Scenario;

/// The scenario's keys with `change` added to any edits that `side` has already, including edits in a sweep.
pub fn with_change(scenario: &Scenario, side: &str, change: &str) -> Result<Node> {
    let at = &scenario.keys.at;
    let mut keys = scenario.keys.table("a scenario")?.clone();
    keys.remove("tune");
    let change = Node::new_text(change, at);
    let appended = |earlier: &Node| {
        let edits: Vec<String> = earlier
            .items()
            .iter()
            .chain([&change])
            .map(Node::label)
            .filter(|edit| !edit.is_empty())
            .collect();
        Node::new_text(&edits.join("; "), at)
    };
    keys.set(&["edits", side], keys.get_path(&["edits", side]).map_or(change.clone(), appended));
    if let Some(swept) = keys.get_path(&["sweep", "edits", side]) {
        keys.set(
            &["sweep", "edits", side],
            swept.with_value(Value::List(swept.items().iter().map(appended).collect())),
        );
    }
    scenario.self_contained_keys(keys)
}

//! The keys of the tuned scenario.

use crate::error::Result;
use crate::input::{Node, Value};
use crate::scenario::{Scenario, WITH};

/// The scenario with the change, and with the files that it names written into it, so that it runs anywhere.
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
    keys.set(&["edits", side], keys.at(&["edits", side]).map_or(change.clone(), appended));
    if let Some(swept) = keys.at(&["sweep", "edits", side]) {
        keys.set(
            &["sweep", "edits", side],
            swept.with(Value::List(swept.items().iter().map(appended).collect())),
        );
    }
    let sheets_are_swept = keys.at(&["sweep", "cards"]).is_some();
    for path in [&["sweep", "cards"][..], &[WITH]] {
        let Some(named) = keys.at(path) else { continue };
        let anchored = named.map_texts(&|name| {
            named.at.folder().join(name).canonicalize().map_or(name.into(), |path| path.display().to_string())
        });
        keys.set(path, anchored);
    }
    if !sheets_are_swept {
        keys.remove(WITH);
    }
    keys.remove("cards");
    for sheet in scenario.stored.sheets.values().rev().filter(|_| !sheets_are_swept) {
        for (table, _, cards) in Node::from_json(sheet, at).table("cards")?.entries() {
            let own = keys.remove(table);
            [Some(cards.clone()), own].into_iter().flatten().for_each(|cards| keys.set(&[table], cards));
        }
    }
    for (name, strategy) in
        scenario.stored.strategies.iter().filter(|(name, _)| name.to_lowercase().ends_with(".toml"))
    {
        keys.set(&["strategies", name], Node::from_json(strategy, at));
    }
    Ok(Node::new_table(keys, at))
}

//! The arguments that play a run again with one thing changed. Each is `None` where nothing would change, so
//! that no hint sends the user round in a circle.

use super::Run;
use crate::error::Place;
use crate::game::script::is_a_script;
use crate::input::{Node, limits, parse_assignment, toml_key};
use crate::scenario::DEFAULT_STRATEGY;
use crate::strategy::EXPERT;

impl Run {
    pub fn with_more_games(&self) -> Option<Vec<String>> {
        let games = self.outline.games.saturating_mul(10).clamp(10_000, limits::GAMES);
        (games > self.outline.games).then(|| self.with_flag("--games", games.to_string(), |_| true))
    }

    pub fn with_precision(&self, precision: f64) -> Option<Vec<String>> {
        let is_finer = self.outline.precision.is_none_or(|old| precision < old);
        is_finer.then(|| self.with_flag("--precision", precision.to_string(), |_| true))
    }

    /// `assignment` is as `--set` takes it.
    pub fn with_set(&self, assignment: &str) -> Option<Vec<String>> {
        let parse = |assignment: &str| parse_assignment("--set", assignment).ok();
        let (path, value) = parse(assignment)?;
        let keys = Node::from_json(&self.scenario, &Place::whole(&self.name));
        let path_keys: Vec<&str> = path.iter().map(String::as_str).collect();
        let assignment = match keys.table("a scenario").ok()?.at(&path_keys) {
            // An edit is meant for the side as it played, so it follows those that were made already.
            Some(earlier) if path[0] == "edits" => {
                let edits: Vec<String> = earlier.items().iter().chain([&value]).map(Node::label).collect();
                text_assignment(&path_keys, &edits.join("; "))
            }
            Some(earlier) if earlier.label() == value.label() => return None,
            _ => assignment.to_owned(),
        };
        Some(self.with_flag("--set", assignment, |earlier| parse(earlier).is_some_and(|(it, _)| it == path)))
    }

    /// For another command, whose usual strategy would refuse the params of this one's.
    pub fn with_its_strategy(&self) -> Vec<String> {
        let has_params = self.outline.all_sides().any(|it| !it.params.is_empty());
        let usual = if is_a_script(&self.outline.game.name) { EXPERT } else { DEFAULT_STRATEGY };
        let strategy = self.scenario["strategy"].as_str().unwrap_or(usual);
        // A file is never the usual strategy, and its path may be relative to the scenario.
        if !has_params || strategy.to_lowercase().ends_with(".toml") {
            return self.command.clone();
        }
        self.with_flag("--set", text_assignment(&["strategy"], strategy), |old| old.starts_with("strategy="))
    }

    /// The flag takes the place of those like it whose value `is_replaced`.
    fn with_flag(&self, flag: &str, value: String, is_replaced: impl Fn(&str) -> bool) -> Vec<String> {
        let (source, flags) = self.command.split_at(self.command.len().min(1));
        let kept =
            flags.chunks(2).filter(|pair| !matches!(pair, [it, old] if it == flag && is_replaced(old)));
        source.iter().chain(kept.flatten()).cloned().chain([flag.to_owned(), value]).collect()
    }
}

/// A `--set` that gives a key this text, with quotes only where it would be read as something else.
pub fn text_assignment(path: &[&str], text: &str) -> String {
    let path = path.iter().map(|key| toml_key(key)).collect::<Vec<_>>().join(".");
    let bare = format!("{path}={text}");
    let is_read_back =
        parse_assignment("--set", &bare).is_ok_and(|(_, value)| value.text("").is_ok_and(|it| it == text));
    if is_read_back { bare } else { format!("{path}={}", toml::Value::from(text)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_name_comes_back_from_an_assignment_as_it_went_in() {
        for name in
            ["plain name", "1e3", "true", "[x]", "\"Ace\"", "'Ace'", "{a = 1}", "a # b", "a=b", "2020-01-01"]
        {
            let (path, value) = parse_assignment("--set", &text_assignment(&["against"], name)).unwrap();
            assert_eq!((path[0].as_str(), value.text("against").unwrap()), ("against", name));
        }
    }
}

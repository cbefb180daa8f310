//! Builds the command-line arguments that play a run again with one thing changed, for the "Try:" lines of a
//! summary. A method returns `None` where nothing would change, so that no hint sends the user round in a
//! circle.

use super::Run;
use crate::error::Place;
use crate::input::{Node, limits, parse_assignment, toml_key};

impl Run {
    /// The run's arguments with ten times the games, and at least 10,000. Returns `None` at the limit on
    /// games.
    pub fn with_more_games(&self) -> Option<Vec<String>> {
        let games = self.spec.games.saturating_mul(10).clamp(10_000, limits::GAMES);
        (games > self.spec.games).then(|| self.with_flag("--games", games.to_string(), |_| true))
    }

    /// The run's arguments with this precision. Returns `None` where the run's own is already as fine.
    pub fn with_precision(&self, precision: f64) -> Option<Vec<String>> {
        let is_finer = self.spec.precision.is_none_or(|old| precision < old);
        is_finer.then(|| self.with_flag("--precision", precision.to_string(), |_| true))
    }

    /// The run's arguments with one more `--set`, whose value is `assignment`. Returns `None` where the key
    /// already has that value.
    pub fn with_set(&self, assignment: &str) -> Option<Vec<String>> {
        let parse = |assignment: &str| parse_assignment("--set", assignment).ok();
        let (path, value) = parse(assignment)?;
        let keys = Node::from_json(&self.scenario, &Place::whole(&self.name));
        let path_keys: Vec<&str> = path.iter().map(String::as_str).collect();
        let assignment = match keys.table("a scenario").ok()?.get_path(&path_keys) {
            // A new edit applies to the side as it played, so it is added after the edits that were already
            // made.
            Some(earlier) if path[0] == "edits" => {
                let edits: Vec<String> = earlier.items().iter().chain([&value]).map(Node::label).collect();
                text_assignment(&path_keys, &edits.join("; "))
            }
            Some(earlier) if earlier.label() == value.label() => return None,
            _ => assignment.to_owned(),
        };
        Some(self.with_flag("--set", assignment, |earlier| {
            parse(earlier).is_some_and(|(earlier_path, _)| earlier_path == path)
        }))
    }

    /// The run's arguments for another command. They name the strategy where the run has params, which that
    /// command's default strategy would refuse.
    pub fn with_its_strategy(&self) -> Vec<String> {
        let has_params = self.spec.all_sides().any(|it| !it.params.is_empty());
        let usual = self.spec.game.conventions().default_strategy;
        let strategy = self.scenario["strategy"].as_str().unwrap_or(usual);
        // A strategy file is never the default, so the scenario names it already, and its path may be
        // relative to the scenario.
        if !has_params || strategy.to_lowercase().ends_with(".toml") {
            return self.command.clone();
        }
        self.with_flag("--set", text_assignment(&["strategy"], strategy), |old| old.starts_with("strategy="))
    }

    /// The run's arguments with a flag and its value at the end. Each earlier use of the flag is dropped if
    /// `is_replaced` accepts its value.
    fn with_flag(&self, flag: &str, value: String, is_replaced: impl Fn(&str) -> bool) -> Vec<String> {
        let (source, flags) = self.command.split_at(self.command.len().min(1));
        let kept =
            flags.chunks(2).filter(|pair| !matches!(pair, [name, old] if name == flag && is_replaced(old)));
        source.iter().chain(kept.flatten()).cloned().chain([flag.to_owned(), value]).collect()
    }
}

/// The value of a `--set` that gives the key at `path` this text. The text is quoted only where it would
/// otherwise be read as something else.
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
    fn any_name_survives_a_round_trip_through_an_assignment() {
        for name in
            ["plain name", "1e3", "true", "[x]", "\"Ace\"", "'Ace'", "{a = 1}", "a # b", "a=b", "2020-01-01"]
        {
            let (path, value) = parse_assignment("--set", &text_assignment(&["against"], name)).unwrap();
            assert_eq!((path[0].as_str(), value.text("against").unwrap()), ("against", name));
        }
    }
}

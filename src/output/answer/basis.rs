//! The sentences that say what an answer rests on: what was played, under which house rules, and by which strategies.

use indexmap::IndexSet;

use super::skill;
use crate::output::format::capitalised;
use crate::scenario::RunSpec;
use crate::wording::{counted, listed};

/// The line that opens every result, such as `tides: 30 cards, 60,000 games of Equilibrium with the house rule toll,
/// played by the strategy cautious`. `scope` is what was compared, such as `30 cards`, and may be empty.
pub fn what_was_played(name: &str, scope: &str, games: u64, spec: &RunSpec) -> String {
    let scope = if scope.is_empty() { String::new() } else { format!("{scope}, ") };
    format!("{name}: {scope}{} of {}", counted(games, "game"), game_and_strategies(spec))
}

/// The end of [`what_was_played`], such as `Equilibrium with the house rule toll, played by the strategy cautious`.
pub fn game_and_strategies(spec: &RunSpec) -> String {
    let game = &spec.game;
    let game =
        if game.conventions().user_wrote_the_rules { game.name.clone() } else { capitalised(&game.name) };
    let noun = if strategies(spec).len() == 1 { "strategy" } else { "strategies" };
    format!("{game}{}, played by the {noun} {}", with_house_rules(spec), strategy_names(spec))
}

/// A phrase such as ` with the house rule toll`, which names the house rules that are switched on in any setting.
/// Empty if there are none.
pub fn with_house_rules(spec: &RunSpec) -> String {
    let rules = spec.points.iter().flat_map(|point| &point.rules).filter(|(_, value)| value != "off");
    let names: IndexSet<&str> = rules.filter_map(|(key, _)| key.strip_prefix("house_rules.")).collect();
    match names.len() {
        0 => String::new(),
        1 => format!(" with the house rule {}", names[0]),
        _ => format!(" with the house rules {}", listed(&names, "and", usize::MAX)),
    }
}

/// The closing note of a summary, which names the game, its rules and the strategies.
pub fn assumptions(spec: &RunSpec) -> String {
    let has_mistakes = spec.all_sides().any(|side| side.mistakes > 0.0);
    format!(
        "{}, and on how {} {}{}.",
        rule_assumptions(spec),
        strategy_names(spec),
        if strategies(spec).len() == 1 { "plays" } else { "play" },
        if has_mistakes { ", with mistakes" } else { "" }
    )
}

/// The part of the closing note that is about the rules; the caller finishes its last sentence. It names the
/// game, because a sheet may have been written for another one.
pub fn rule_assumptions(spec: &RunSpec) -> String {
    let name = &spec.game.name;
    if spec.game.conventions().user_wrote_the_rules {
        format!(
            "{}This rests on the rules as {name} has them",
            skill(spec).map_or(String::new(), |sentence| sentence + " ")
        )
    } else {
        format!("The game played was {}. This rests on our rulings", capitalised(name))
    }
}

/// The names of the strategies that played, such as `greedy and cautious`.
pub fn strategy_names(spec: &RunSpec) -> String {
    listed(strategies(spec), "and", 5)
}

fn strategies(spec: &RunSpec) -> IndexSet<&str> {
    spec.strategies_in_play().iter().map(|strategy| strategy.name.as_str()).collect()
}

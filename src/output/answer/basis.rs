//! The sentences that say what an answer rests on: what was played, under which house rules, by which strategies, and
//! how skilled the expert proved to be.

use indexmap::IndexSet;

use super::Answer;
use crate::game::script::RANDOM;
use crate::output::format::{capitalised, plus_minus, whole_percent};
use crate::scenario::{ExpertSkill, RunSpec};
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

/// A sentence on the expert's win rate against each priority list, or `None` if that was not measured.
pub fn skill(spec: &RunSpec) -> Option<String> {
    let half_width = spec.skill.iter().map(|skill| (skill.high - skill.low) / 2.0).reduce(f64::max)?;
    let scores = spec.skill.iter().map(|ExpertSkill { against, score, baseline, .. }| {
        let score = whole_percent(*score);
        match baseline.map(whole_percent) {
            Some(baseline) if spec.is_cooperative() => format!("{score} where {against} wins {baseline}"),
            Some(baseline) => format!("{score} against {against} where an equal share is {baseline}"),
            None => format!("{score} against {against}"),
        }
    });
    Some(format!("The win rate of expert is {} ({}).", listed(scores, "and", 8), plus_minus(half_width)))
}

/// An expert whose lead over `random` may be less than this has not shown any skill. One that surely trails a
/// priority list by more than this has not learned the game.
const NOTABLE_LEAD: f64 = 0.02;

/// A warning if a script's expert has not shown that it can play.
pub fn skill_warning(spec: &RunSpec) -> Option<String> {
    let baseline = |skill: &ExpertSkill| skill.baseline.unwrap_or(0.5);
    let worst = spec.skill.iter().min_by(|a, b| (a.score - baseline(a)).total_cmp(&(b.score - baseline(b))));
    match (worst, spec.skill.iter().find(|skill| skill.against == RANDOM)) {
        (Some(skill @ ExpertSkill { against, .. }), _) if skill.high < baseline(skill) - NOTABLE_LEAD => Some(format!(
            "Don't trust this result: expert loses to {against}, so it has not learned this game. \
             Train it for longer (params.practice), give the script facts, or play with {against}."
        )),
        (_, Some(random)) if random.low < baseline(random) + NOTABLE_LEAD => Some(
            "Don't trust this result: expert plays little better than random. Unless choices hardly matter in \
             this game, it has not learned it. Train it for longer (params.practice), or give the script facts."
                .to_owned(),
        ),
        _ => None,
    }
}

impl Answer<'_> {
    /// Puts the [`skill_warning`] first, if there is one.
    pub fn with_skill_warning(mut self, spec: &RunSpec) -> Self {
        self.warnings.splice(0..0, skill_warning(spec));
        self
    }
}

/// The names of the strategies that played, such as `greedy and cautious`.
pub fn strategy_names(spec: &RunSpec) -> String {
    listed(strategies(spec), "and", 5)
}

fn strategies(spec: &RunSpec) -> IndexSet<&str> {
    spec.strategies_in_play().iter().map(|strategy| strategy.name.as_str()).collect()
}
